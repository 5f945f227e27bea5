// Calls each library that the build was configured with, and prints its name or version.
#ifdef WITH_PYTHON
#include <Python.h>  // Must be included before any standard header.
#endif

#include <cstdio>
#include <cstring>

#ifdef WITH_CUDNN
#include <cudnn.h>
#endif
#if defined(WITH_OPENCL) && defined(__APPLE__)
#include <OpenCL/cl.h>
#elif defined(WITH_OPENCL)
#include <CL/cl.h>
#endif

void report_cuda();

// Declared here, because the name of the CBLAS header differs between implementations.
extern "C" double cblas_ddot(int n, const double* x, int x_stride, const double* y, int y_stride);

static void report_compiler() {
#if defined(__clang__)
  std::printf("Compiler  Clang %d.%d.%d\n", __clang_major__, __clang_minor__, __clang_patchlevel__);
#elif defined(_MSC_VER)
  std::printf("Compiler  MSVC, _MSC_VER %d\n", _MSC_VER);
#else
  std::printf("Compiler  GCC %d.%d.%d\n", __GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__);
#endif
}

int main() {
  report_compiler();

#ifdef WITH_CUDA
  report_cuda();
#else
  std::puts("CUDA      none");
#endif

#ifdef WITH_CUDNN
  std::printf("cuDNN     %d.%d.%d, run-time version %zu\n", CUDNN_MAJOR, CUDNN_MINOR, CUDNN_PATCHLEVEL, cudnnGetVersion());
#else
  std::puts("cuDNN     none");
#endif

#ifdef WITH_BLAS
  const double x[] = {1, 2, 3}, y[] = {4, 5, 6};
  std::printf("BLAS      %s: (1 2 3) . (4 5 6) = %g\n", WITH_BLAS, cblas_ddot(3, x, 1, y, 1));
#else
  std::puts("BLAS      none");
#endif

#ifdef WITH_PYTHON
  const char* python = Py_GetVersion();
  std::printf("Python    %.*s\n", static_cast<int>(std::strcspn(python, " ")), python);
#else
  std::puts("Python    none");
#endif

#ifdef WITH_OPENCL
  cl_platform_id platform;
  char name[256] = "no OpenCL platform found";
  if (clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS) {
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr);
  }
  std::printf("OpenCL    %s\n", name);
#else
  std::puts("OpenCL    none");
#endif
}
