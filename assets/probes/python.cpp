#include <Python.h>

static PyObject* multiply(PyObject*, PyObject* arguments) {
  int a, b;
  return PyArg_ParseTuple(arguments, "ii", &a, &b) ? Py_BuildValue("i", a * b) : NULL;
}

static PyObject* get_header_version(PyObject*, PyObject*) { return Py_BuildValue("ii", PY_MAJOR_VERSION, PY_MINOR_VERSION); }

static PyMethodDef methods[] = {
    {"multiply", multiply, METH_VARARGS, NULL},
    {"get_header_version", get_header_version, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

#if PY_MAJOR_VERSION >= 3
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "probe_extension", NULL, -1, methods};
PyMODINIT_FUNC PyInit_probe_extension() { return PyModule_Create(&definition); }
#else
PyMODINIT_FUNC initprobe_extension() { Py_InitModule("probe_extension", methods); }
#endif
