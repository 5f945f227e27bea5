#include <cstdio>

__global__ void multiply(int* result, int a, int b) { *result = a * b; }

void report_cuda() {
  std::printf("CUDA      nvcc %d.%d.%d: ", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__);
  int* device_result = nullptr;
  int result = 0;
  cudaError_t error = cudaMalloc(&device_result, sizeof result);
  if (error == cudaSuccess) {
    multiply<<<1, 1>>>(device_result, 6, 7);
    error = cudaGetLastError();
  }
  if (error == cudaSuccess) error = cudaMemcpy(&result, device_result, sizeof result, cudaMemcpyDeviceToHost);
  if (error == cudaSuccess) {
    std::printf("the kernel computed 6 * 7 = %d\n", result);
  } else {
    std::printf("the kernel failed to run (%s)\n", cudaGetErrorString(error));
  }
}
