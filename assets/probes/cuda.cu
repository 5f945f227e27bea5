// Checks that nvcc can compile the host compiler's C++ standard library headers.
#include <string>

#include "probe.h"

__global__ void multiply(int* result, int a, int b) { *result = a * b; }

int main(int argc, char** argv) {
  printf("version=%d.%d\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  if (is_without_gpu(argc, argv)) return 0;

  int device_count = 0, result = 0;
  cudaError_t error = cudaGetDeviceCount(&device_count);
  // One working GPU is sufficient: `toolfit check` warns about GPUs that the build does not support.
  for (int device = 0; device < device_count && result == 0; ++device) {
    int* device_result = NULL;
    error = cudaSetDevice(device);
    if (error == cudaSuccess) error = cudaMalloc(&device_result, sizeof result);
    if (error == cudaSuccess) {
      multiply<<<1, 1>>>(device_result, 6, 7);
      error = cudaGetLastError();
    }
    if (error == cudaSuccess) error = cudaMemcpy(&result, device_result, sizeof result, cudaMemcpyDeviceToHost);
  }
  if (error != cudaSuccess) {
    printf("error: %s\n", cudaGetErrorString(error));
    return 1;
  }
  printf("value=%d\n", result);
}
