//! The parts that an install can be missing.

use crate::base::string_enum;

string_enum! {
    /// A part that an install can be missing.
    pub enum InstallPart: "install part" {
        Headers = "headers",
        /// The library file that is passed to the linker.
        Library = "library",
        /// The DLL or shared object that is loaded at run time.
        Runtime = "runtime",
        /// The compiler or interpreter executable. It is also missing if it fails to start.
        Program = "program",
        Cxx = "c++",
        /// The C++ standard library headers. Clang on Linux uses those of the newest GCC.
        CxxHeaders = "c++-headers",
        /// Missing from a cross-compiler, which targets another operating system or CPU.
        NativeTarget = "native-target",
        Vcvarsall = "vcvarsall",
        WindowsSdk = "windows-sdk",
        VisualStudio = "visual-studio",
        /// Missing if the Visual Studio Installer did not complete.
        Setup = "finished-setup",
        Nvcc = "nvcc",
        Nvvm = "nvvm",
        Cublas = "cublas",
        Curand = "curand",
        Cufft = "cufft",
        Cusparse = "cusparse",
        Cusolver = "cusolver",
        Npp = "npp",
        Nvrtc = "nvrtc",
        /// The CUDA C++ Core Libraries, which even `cuda_fp16.h` requires.
        Cccl = "cccl",
        /// The stub that `-lcuda` resolves to on a machine without the NVIDIA driver.
        DriverStub = "driver-stub",
        /// Names such as `libcublas.so`. pip wheels contain only `libcublas.so.13`.
        UnversionedLibraries = "link-names",
        /// The toolkit's own copy of its MSBuild integration for Visual Studio.
        Msbuild = "msbuild",
        Numpy = "numpy",
    }
}

impl InstallPart {
    /// Returns whether an install without this part is still usable for many projects.
    pub fn is_optional(self) -> bool {
        matches!(self, Self::UnversionedLibraries | Self::Msbuild | Self::Numpy)
            || self.is_cuda_library()
    }

    /// Returns whether this is a CUDA library that is packaged separately from nvcc.
    pub fn is_cuda_library(self) -> bool {
        matches!(self, Self::Cublas | Self::Curand | Self::Cccl | Self::DriverStub)
            || self.is_extra_library()
    }

    /// Returns whether this library is linked so rarely that a toolkit is complete without it.
    pub fn is_extra_library(self) -> bool {
        matches!(self, Self::Cufft | Self::Cusparse | Self::Cusolver | Self::Npp | Self::Nvrtc)
    }

    /// Returns a noun phrase that completes the sentence "X is missing ...".
    pub fn describe_part(self) -> &'static str {
        match self {
            Self::Headers => "its headers",
            Self::Library => "its link library",
            Self::Runtime => "its runtime library",
            Self::Program => "a working executable",
            Self::Cxx => "the C++ compiler",
            Self::CxxHeaders => "the C++ headers of the newest GCC (the libstdc++ -dev package)",
            Self::NativeTarget => "a native target",
            Self::Vcvarsall => "vcvarsall.bat",
            Self::WindowsSdk => "a Windows SDK",
            Self::VisualStudio => "the MSVC headers and libraries of Visual Studio",
            Self::Setup => "a completed Visual Studio Installer run",
            Self::Nvcc => "nvcc",
            Self::Nvvm => "NVVM (cicc)",
            Self::Cublas => "cuBLAS",
            Self::Curand => "cuRAND",
            Self::Cufft => "cuFFT",
            Self::Cusparse => "cuSPARSE",
            Self::Cusolver => "cuSOLVER",
            Self::Npp => "NPP",
            Self::Nvrtc => "NVRTC",
            Self::Cccl => "CCCL",
            Self::DriverStub => "libcuda.so",
            Self::UnversionedLibraries => "unversioned library names",
            Self::Msbuild => "the MSBuild integration",
            Self::Numpy => "NumPy",
        }
    }
}
