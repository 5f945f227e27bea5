//! Strings with placeholders for properties of the selection.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::{ParseError, string_enum};
use crate::component::Component;

/// A string with template variables in braces, such as `{cuda.root}/bin`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Template(pub Vec<TemplateSegment>);

#[derive(Debug, Clone)]
pub enum TemplateSegment {
    Literal(String),
    Variable(TemplateVariable),
}

impl Template {
    /// Returns the text of a template that has no variables.
    pub fn as_literal(&self) -> Option<&str> {
        if let [TemplateSegment::Literal(text)] = self.0.as_slice() { Some(text) } else { None }
    }

    pub fn list_variables(&self) -> impl Iterator<Item = TemplateVariable> {
        self.0.iter().filter_map(|segment| match segment {
            TemplateSegment::Variable(variable) => Some(*variable),
            TemplateSegment::Literal(_) => None,
        })
    }
}

impl TryFrom<String> for Template {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        let mut segments = Vec::new();
        // Splitting at braces alternates between literal text and variable names.
        for (index, part) in text.split(['{', '}']).enumerate() {
            if part.is_empty() {
                continue;
            }
            segments.push(if index % 2 == 0 {
                TemplateSegment::Literal(part.to_owned())
            } else {
                TemplateSegment::Variable(part.parse()?)
            });
        }
        Ok(Self(segments))
    }
}

string_enum! {
    /// A property of the selection that a [`Template`] can refer to.
    pub enum TemplateVariable: "template variable" {
        SourceDir = "source",
        BuildDir = "build",
        /// The directory for make's object files. The script clears it when the selection changes.
        ObjectDir = "objects",
        BuildType = "config",
        JobCount = "jobs",
        CCompiler = "compiler.c",
        CxxCompiler = "compiler.cxx",
        /// GCC's `-I` flags for the toolkit and cuDNN. May be empty.
        IncludeFlags = "flags.include",
        /// GCC's `-L` flags for the toolkit and cuDNN, and the RPATH flags. May be empty.
        LinkFlags = "flags.link",
        /// The major and minor version, such as `12.9`.
        CudaRelease = "cuda.release",
        CudaRoot = "cuda.root",
        /// The parent of the include directory, which is the only root that `FindCUDA` accepts.
        CudaTargetRoot = "cuda.target_root",
        CudaNvcc = "cuda.nvcc",
        CudaLibrary = "cuda.library",
        CudaLibraryDir = "cuda.library_dir",
        /// Unknown with MSVC, which nvcc finds on `PATH`.
        CudaHostCompiler = "cuda.host_compiler",
        /// A list such as `86-real;89`, or `OFF` if `-gencode` flags specify the architectures.
        ArchCmake = "arch.cmake",
        /// A list such as `86;89`.
        ArchNumbers = "arch.numbers",
        /// The architectures with PTX, such as `89`. May be empty.
        ArchPtx = "arch.ptx",
        /// A list in the format of `TORCH_CUDA_ARCH_LIST`, such as `8.6;8.9+PTX`.
        ArchTorch = "arch.torch",
        /// nvcc's flags for the architectures and for `--allow`, separated by spaces.
        ArchFlags = "arch.flags",
        /// The flags that `--allow` adds, as a CMake list. Unknown if there are none.
        NvccOverrides = "cuda.overrides",
        /// The `-gencode` flags and the flags that `--allow` adds, as a CMake list.
        NvccFlags = "cuda.flags",
        CudnnRoot = "cudnn.root",
        CudnnInclude = "cudnn.include",
        CudnnLibrary = "cudnn.library",
        CudnnLibraryDir = "cudnn.library_dir",
        BlasRoot = "blas.root",
        BlasInclude = "blas.include",
        BlasLibrary = "blas.library",
        BlasLibraryDir = "blas.library_dir",
        /// All libraries to link, as a CMake list.
        BlasLibraries = "blas.libraries",
        /// The value of `BLA_VENDOR` for `FindBLAS`.
        BlasVendor = "blas.vendor",
        /// The integer size in bytes: 4 or 8.
        BlasIntegerBytes = "blas.integer_bytes",
        LapackeInclude = "blas.lapacke_include",
        PythonExecutable = "python.executable",
        PythonMajor = "python.major",
        /// The major and minor version, such as `3.12`.
        PythonRelease = "python.release",
        PythonInclude = "python.include",
        PythonLibrary = "python.library",
        NumpyInclude = "numpy.include",
        NumpyVersion = "numpy.version",
        OpenClInclude = "opencl.include",
        OpenClLibrary = "opencl.library",
        VcpkgToolchain = "vcpkg.toolchain",
    }
}

impl TemplateVariable {
    /// Returns the component whose install determines the value.
    pub fn get_component(self) -> Option<Component> {
        use TemplateVariable::*;
        match self {
            CCompiler | CxxCompiler => Some(Component::Compiler),
            CudaRelease | CudaRoot | CudaTargetRoot | CudaNvcc | CudaLibrary | CudaLibraryDir
            | NvccOverrides | NvccFlags => Some(Component::Cuda),
            CudnnRoot | CudnnInclude | CudnnLibrary | CudnnLibraryDir => Some(Component::Cudnn),
            BlasRoot | BlasInclude | BlasLibrary | BlasLibraryDir | BlasLibraries | BlasVendor
            | BlasIntegerBytes | LapackeInclude => Some(Component::Blas),
            PythonExecutable | PythonMajor | PythonRelease | PythonInclude | PythonLibrary => {
                Some(Component::Python)
            }
            OpenClInclude | OpenClLibrary => Some(Component::OpenCl),
            SourceDir | BuildDir | ObjectDir | BuildType | JobCount | IncludeFlags | LinkFlags
            | CudaHostCompiler | ArchCmake | ArchNumbers | ArchPtx | ArchTorch | ArchFlags
            | NumpyInclude | NumpyVersion | VcpkgToolchain => None,
        }
    }

    /// Returns whether the value is a path that identifies an install. A compiler is identified by
    /// its C++ driver, so this is false for `CCompiler`.
    pub fn is_path(self) -> bool {
        use TemplateVariable::*;
        let is_program =
            matches!(self, CxxCompiler | CudaNvcc | CudaHostCompiler | PythonExecutable);
        let is_root = matches!(self, CudaRoot | CudaTargetRoot | CudnnRoot | BlasRoot);
        let is_library_directory =
            matches!(self, CudaLibraryDir | CudnnLibraryDir | BlasLibraryDir);
        let is_library = matches!(
            self,
            CudaLibrary
                | CudnnLibrary
                | BlasLibrary
                | BlasLibraries
                | PythonLibrary
                | OpenClLibrary
        );
        is_program || is_root || is_library_directory || is_library || self.is_include_directory()
    }

    pub fn is_include_directory(self) -> bool {
        use TemplateVariable::*;
        matches!(
            self,
            CudnnInclude
                | BlasInclude
                | LapackeInclude
                | PythonInclude
                | NumpyInclude
                | OpenClInclude
        )
    }

    /// Returns whether the value is a list of shell arguments, which must not be quoted again.
    pub fn is_argument_list(self) -> bool {
        matches!(self, Self::ArchFlags | Self::IncludeFlags | Self::LinkFlags)
    }
}
