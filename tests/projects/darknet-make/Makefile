# A mock of the original darknet, which builds in its source directory by default.
GPU = 0
CC = false
NVCC = false
ARCH = -arch=sm_20
OBJDIR = ./
EXEC = darknet
OBJECTS = $(OBJDIR)darknet.o

ifeq ($(GPU), 1)
OBJECTS += $(OBJDIR)kernel.o
LIBRARIES = -lcudart -lstdc++
endif

$(EXEC): $(OBJECTS)
	$(CC) $^ -o $@ $(LIBRARIES)

$(OBJDIR)darknet.o: examples/darknet.c
	$(CC) -DGPU=$(GPU) -c $< -o $@

$(OBJDIR)kernel.o: examples/kernel.cu
	$(NVCC) $(ARCH) -c $< -o $@
