//! The components, and the table that describes them.

use super::blas::BlasKind;
use super::compiler::CompilerKind;
use super::opencl::OpenClKind;
use super::origin::InstallOrigin;
use crate::base::{Os, string_enum};
use crate::rule_id::RuleId;

string_enum! {
    /// A part of the toolchain for which the solver selects one install.
    pub enum Component: "component" {
        Compiler = "compiler",
        Cuda = "cuda",
        Cudnn = "cudnn",
        Blas = "blas",
        Python = "python",
        OpenCl = "opencl",
    }
}

/// The static properties of a component. [`Component::get_info`] is the table of them.
#[derive(Debug)]
pub struct ComponentInfo {
    /// The name in headings and tables.
    pub display_name: &'static str,
    /// The name of one install in a sentence.
    pub noun_phrase: &'static str,
    /// The component that this one is checked against, and therefore selected after. `None` for
    /// the root of the solver's slot tree.
    pub parent: Option<Component>,
    /// Whether the component is a program that `PATH` selects, as opposed to a library.
    pub is_program: bool,
    /// The kinds that a pin can name before `@`.
    pub kind_names: &'static [&'static str],
    /// The environment variables that select an install, in order of precedence.
    pub env_var_names: &'static [&'static str],
    /// The files that identify an install on Windows, listed in the error if none was found.
    pub windows_marker_files: &'static str,
    /// The same files on Linux and macOS.
    pub unix_marker_files: &'static str,
    /// The rule that is reported if the component is required and no install matches.
    pub not_found_rule: RuleId,
    /// The relative effort of installing the component. A build tool costs 1.
    pub install_cost: u32,
    /// The names under which CMake's `find_package` searches for it.
    pub cmake_package_names: &'static [&'static str],
    /// What a successful `verify` probe has shown.
    pub probe_success_message: &'static str,
}

impl Component {
    pub const fn get_info(self) -> &'static ComponentInfo {
        match self {
            Self::Compiler => &ComponentInfo {
                display_name: "Compiler",
                noun_phrase: "C++ compiler",
                parent: None,
                is_program: true,
                kind_names: CompilerKind::NAMES,
                env_var_names: &["CXX", "CC", "CUDAHOSTCXX"],
                windows_marker_files: r"VC\Tools\MSVC, VC\bin\cl.exe, bin\g++.exe or bin\clang-cl.exe",
                unix_marker_files: "bin/g++ or bin/clang++",
                not_found_rule: RuleId::NoCompiler,
                install_cost: 2,
                cmake_package_names: &[],
                probe_success_message: "a C++ program ran",
            },
            Self::Cuda => &ComponentInfo {
                display_name: "CUDA",
                noun_phrase: "CUDA toolkit",
                parent: Some(Self::Compiler),
                is_program: true,
                kind_names: &[],
                env_var_names: &[
                    "CUDACXX",
                    "CUDAToolkit_ROOT",
                    "CUDA_PATH",
                    "CUDA_HOME",
                    "CUDA_ROOT",
                ],
                windows_marker_files: r"bin\nvcc.exe or include\cuda_runtime_api.h",
                unix_marker_files: "bin/nvcc or include/cuda_runtime_api.h",
                not_found_rule: RuleId::NoCuda,
                install_cost: 3,
                cmake_package_names: &["CUDA", "CUDAToolkit"],
                probe_success_message: "a kernel ran on the GPU",
            },
            Self::Cudnn => &ComponentInfo {
                display_name: "cuDNN",
                noun_phrase: "cuDNN",
                parent: Some(Self::Cuda),
                is_program: false,
                kind_names: &[],
                env_var_names: &[
                    "CUDNN_ROOT",
                    "CUDNN_ROOT_DIR",
                    "CUDNN_HOME",
                    "CUDNN_PATH",
                    "CUDNN",
                ],
                windows_marker_files: r"include\cudnn_version.h or include\cudnn.h",
                unix_marker_files: "include/cudnn_version.h or include/cudnn.h",
                not_found_rule: RuleId::NoCudnn,
                install_cost: 1,
                cmake_package_names: &["CUDNN", "cuDNN"],
                probe_success_message: "a tensor operation ran on the GPU",
            },
            Self::Blas => &ComponentInfo {
                display_name: "BLAS",
                noun_phrase: "BLAS library",
                parent: Some(Self::Compiler),
                is_program: false,
                kind_names: BlasKind::NAMES,
                env_var_names: &["OpenBLAS_HOME", "OpenBLAS", "MKLROOT"],
                windows_marker_files: "openblas_config.h, mkl_version.h or blis.h in include",
                unix_marker_files: "openblas_config.h, mkl_version.h, blis.h or \
                                    atlas_buildinfo.h in include/",
                not_found_rule: RuleId::NoBlas,
                install_cost: 1,
                cmake_package_names: &["BLAS", "LAPACK"],
                probe_success_message: "a matrix multiplication gave the correct result",
            },
            Self::Python => &ComponentInfo {
                display_name: "Python",
                noun_phrase: "Python",
                parent: Some(Self::Compiler),
                is_program: true,
                kind_names: &[],
                env_var_names: &["VIRTUAL_ENV", "Python3_ROOT_DIR", "Python_ROOT_DIR"],
                windows_marker_files: r"python.exe or Scripts\python.exe",
                unix_marker_files: "bin/python3 or bin/python",
                not_found_rule: RuleId::NoPython,
                install_cost: 1,
                cmake_package_names: &[
                    "Python",
                    "Python2",
                    "Python3",
                    "PythonInterp",
                    "PythonLibs",
                ],
                probe_success_message: "an extension module was imported and called",
            },
            Self::OpenCl => &ComponentInfo {
                display_name: "OpenCL",
                noun_phrase: "OpenCL SDK",
                parent: Some(Self::Compiler),
                is_program: false,
                kind_names: OpenClKind::NAMES,
                env_var_names: &[
                    "OpenCL_ROOT",
                    "INTELOCLSDKROOT",
                    "AMDAPPSDKROOT",
                    "ATISTREAMSDKROOT",
                    "OCL_ROOT",
                ],
                windows_marker_files: r"include\CL\cl.h",
                unix_marker_files: "include/CL/cl.h",
                not_found_rule: RuleId::NoOpenCl,
                install_cost: 1,
                cmake_package_names: &["OpenCL"],
                probe_success_message: "a kernel ran on an OpenCL device",
            },
        }
    }

    pub fn get_display_name(self) -> &'static str {
        self.get_info().display_name
    }

    /// Returns the files that identify an install on `os`.
    pub fn describe_marker_files(self, os: Os) -> &'static str {
        let info = self.get_info();
        if os == Os::Windows { info.windows_marker_files } else { info.unix_marker_files }
    }

    /// Returns whether `origin` is one of this component's `env_var_names`.
    pub fn is_selected_by(self, origin: &InstallOrigin) -> bool {
        let InstallOrigin::EnvVar(name) = origin else { return false };
        self.get_info().env_var_names.contains(&name.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parents_precede_their_children() {
        for &component in Component::ALL {
            match component.get_info().parent {
                Some(parent) => assert!(parent < component, "{component}"),
                None => assert_eq!(component, Component::ALL[0]),
            }
        }
    }
}
