# toolfit's sample project. It uses CUDA, cuDNN, BLAS, Python and OpenCL if their cache variables
# are set, and prints the versions that it was built with. It does not search for them itself.
cmake_minimum_required(VERSION 3.18...4.0)
project(toolfit-sample LANGUAGES C CXX)

add_executable(sample main.cpp)
target_compile_features(sample PRIVATE cxx_std_11)
install(TARGETS sample)

if(CMAKE_CUDA_COMPILER OR CMAKE_GENERATOR_TOOLSET MATCHES "cuda=")
  enable_language(CUDA)
  target_sources(sample PRIVATE kernel.cu)
  target_compile_definitions(sample PRIVATE WITH_CUDA)
  if(CUDNN_LIBRARY)
    target_include_directories(sample SYSTEM PRIVATE ${CUDNN_INCLUDE_DIR} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    target_link_libraries(sample PRIVATE ${CUDNN_LIBRARY})
    target_compile_definitions(sample PRIVATE WITH_CUDNN)
  endif()
endif()

if(BLAS_LIBRARIES)
  find_package(BLAS REQUIRED)
  target_link_libraries(sample PRIVATE ${BLAS_LIBRARIES})
  target_compile_definitions(sample PRIVATE "WITH_BLAS=\"${BLA_VENDOR}\"")
endif()

if(Python_INCLUDE_DIR AND Python_LIBRARY)
  find_package(Python REQUIRED COMPONENTS Interpreter Development)
  target_link_libraries(sample PRIVATE Python::Python)
  target_compile_definitions(sample PRIVATE WITH_PYTHON)
endif()

if(OpenCL_LIBRARY)
  find_package(OpenCL REQUIRED)
  target_link_libraries(sample PRIVATE OpenCL::OpenCL)
  target_compile_definitions(sample PRIVATE WITH_OPENCL CL_TARGET_OPENCL_VERSION=120)
endif()
