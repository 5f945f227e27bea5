// Written by toolfit: implements the three functions that Caffe selects convolution algorithms with,
// which cuDNN 8 removed, in terms of their replacements.
#pragma once

enum toolfitPreference {
  CUDNN_CONVOLUTION_FWD_SPECIFY_WORKSPACE_LIMIT,
  CUDNN_CONVOLUTION_BWD_FILTER_SPECIFY_WORKSPACE_LIMIT,
  CUDNN_CONVOLUTION_BWD_DATA_SPECIFY_WORKSPACE_LIMIT
};

// Selects the fastest algorithm whose workspace needs at most `limit` bytes.
template <class Result, class A, class B, class C, class Algorithm>
cudnnStatus_t toolfitSelectAlgorithm(
    cudnnStatus_t (*rank_algorithms)(cudnnHandle_t, A, B, cudnnConvolutionDescriptor_t, C, int, int*, Result*),
    cudnnStatus_t (*get_workspace_size)(cudnnHandle_t, A, B, cudnnConvolutionDescriptor_t, C, Algorithm, size_t*),
    cudnnHandle_t handle, A a, B b, cudnnConvolutionDescriptor_t convolution, C c, size_t limit,
    Algorithm* algorithm) {
  // By default, newer GPUs use TF32 with a 10-bit mantissa, whereas Caffe assumes full precision.
  cudnnStatus_t status = cudnnSetConvolutionMathType(convolution, CUDNN_FMA_MATH);
  if (status != CUDNN_STATUS_SUCCESS) return status;

  const int max_results = 32;
  Result results[max_results];
  int count = 0;
  status = rank_algorithms(handle, a, b, convolution, c, max_results, &count, results);
  if (status != CUDNN_STATUS_SUCCESS) return status;
  for (int i = 0; i < count; ++i) {
    size_t bytes = 0;
    *algorithm = results[i].algo;
    if (results[i].status == CUDNN_STATUS_SUCCESS &&
        get_workspace_size(handle, a, b, convolution, c, *algorithm, &bytes) == CUDNN_STATUS_SUCCESS &&
        bytes <= limit) {
      return CUDNN_STATUS_SUCCESS;
    }
  }
  return CUDNN_STATUS_NOT_SUPPORTED;
}

inline cudnnStatus_t cudnnGetConvolutionForwardAlgorithm(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x, cudnnFilterDescriptor_t w,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t y, toolfitPreference,
    size_t limit, cudnnConvolutionFwdAlgo_t* algorithm) {
  return toolfitSelectAlgorithm(
      cudnnGetConvolutionForwardAlgorithm_v7,
      cudnnGetConvolutionForwardWorkspaceSize,
      handle, x, w, convolution, y, limit, algorithm);
}

inline cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x, cudnnTensorDescriptor_t dy,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dw, toolfitPreference,
    size_t limit, cudnnConvolutionBwdFilterAlgo_t* algorithm) {
  return toolfitSelectAlgorithm(
      cudnnGetConvolutionBackwardFilterAlgorithm_v7,
      cudnnGetConvolutionBackwardFilterWorkspaceSize,
      handle, x, dy, convolution, dw, limit, algorithm);
}

inline cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm(
    cudnnHandle_t handle, cudnnFilterDescriptor_t w, cudnnTensorDescriptor_t dy,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dx, toolfitPreference,
    size_t limit, cudnnConvolutionBwdDataAlgo_t* algorithm) {
  return toolfitSelectAlgorithm(
      cudnnGetConvolutionBackwardDataAlgorithm_v7,
      cudnnGetConvolutionBackwardDataWorkspaceSize,
      handle, w, dy, convolution, dx, limit, algorithm);
}
