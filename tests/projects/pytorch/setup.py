"""A mock of PyTorch's setup.py: passes some environment variables to CMake and installs nothing."""

import os
import subprocess

python_min_version = (3, 9, 0)

forwarded = [name for name in os.environ if name.startswith(("USE_", "BUILD_", "CMAKE_", "BLAS"))]
options = [f"-D{name}={os.environ[name]}" for name in forwarded]
subprocess.check_call(["cmake", "-S", ".", "-B", "build", *options])
print("compiling with", os.environ["MAX_JOBS"], "jobs for", os.environ.get("TORCH_CUDA_ARCH_LIST"))
