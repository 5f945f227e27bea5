message(FATAL_ERROR "This mock requires CUDA 12.6 or above.")
