#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include "probe.h"

#define CHECK(status)                                                  \
  if (cl_int code = (status)) {                                        \
    printf("error: OpenCL error %d on line %d\n", code, __LINE__);     \
    return 1;                                                          \
  }

int main() {
#ifndef _WIN32
  // Windows always loads the system's ICD loader, regardless of which SDK was linked.
  print_library_path("clGetPlatformIDs");
#endif
  cl_platform_id platforms[16];
  cl_uint platform_count = 0;
  cl_device_id device = NULL;
  clGetPlatformIDs(16, platforms, &platform_count);
  for (cl_uint i = 0; i < platform_count && i < 16 && !device; ++i) clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  if (!device) {
    puts("not_run=no OpenCL driver offers a device");
    return 0;
  }

  const char* source = "__kernel void multiply_by_seven(__global int* x) { *x *= 7; }";
  cl_int status, number = 6;
  const size_t work_size = 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  CHECK(status)
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  CHECK(status)
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  CHECK(status)
  CHECK(clBuildProgram(program, 1, &device, NULL, NULL, NULL))
  cl_kernel kernel = clCreateKernel(program, "multiply_by_seven", &status);
  CHECK(status)
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof number, &number, &status);
  CHECK(status)
  CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer))
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &work_size, NULL, 0, NULL, NULL))
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof number, &number, 0, NULL, NULL))
  printf("value=%d\n", number);
}
