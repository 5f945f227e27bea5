#include <cudnn.h>

#include "probe.h"

#define CHECK(call)                                       \
  if (cudnnStatus_t status = (call)) {                    \
    printf("error: %s\n", cudnnGetErrorString(status));   \
    return 1;                                             \
  }

int main(int argc, char** argv) {
  const int version = static_cast<int>(cudnnGetVersion());
  const int major_scale = version >= 90000 ? 10000 : 1000;
  printf("version=%d.%d.%d\n", version / major_scale, version % major_scale / 100, version % 100);
  print_library_path("cudnnGetVersion");
  if (is_without_gpu(argc, argv)) return 0;

  // Computes y = alpha * x + beta * y on the GPU.
  float x = 7, y = 0, *device_data = NULL;
  const float alpha = 6, beta = 1;
  if (cudaError_t error = cudaMalloc(reinterpret_cast<void**>(&device_data), 2 * sizeof x)) {
    printf("error: %s\n", cudaGetErrorString(error));
    return 1;
  }
  cudaMemcpy(device_data, &x, sizeof x, cudaMemcpyHostToDevice);
  cudaMemcpy(device_data + 1, &y, sizeof y, cudaMemcpyHostToDevice);
  cudnnHandle_t handle;
  cudnnTensorDescriptor_t descriptor;
  CHECK(cudnnCreate(&handle))
  CHECK(cudnnCreateTensorDescriptor(&descriptor))
  CHECK(cudnnSetTensor4dDescriptor(descriptor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, 1, 1))
  CHECK(cudnnAddTensor(handle, &alpha, descriptor, device_data, &beta, descriptor, device_data + 1))
  cudaMemcpy(&y, device_data + 1, sizeof y, cudaMemcpyDeviceToHost);
  printf("value=%g\n", y);
}
