GPU=1
CUDNN ?= 1 # why
ARCH= -gencode arch=compute_61,code=sm_61 \
 -gencode arch=compute_75,code=[sm_75,compute_75]
ifeq ($(GPU), 1)
CC+=x
endif
NVCC=/usr/local/cuda-11.8/bin/nvcc
