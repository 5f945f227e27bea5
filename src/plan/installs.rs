//! The selected installs, with default values for the paths that a machine file omits.

use itertools::Itertools;

use crate::base::{HostPath, Os, quote_posix};
use crate::component::{
    Blas, Compiler, Component, Cuda, Cudnn, DefaultPaths, Install, OpenCl, Python,
};
use crate::model::{Problem, Selection};

#[derive(Debug, Clone)]
pub struct ResolvedInstalls {
    pub os: Os,
    pub compiler: Option<Compiler>,
    pub cuda: Option<Cuda>,
    pub cudnn: Option<Cudnn>,
    pub blas: Option<Blas>,
    pub python: Option<Python>,
    pub opencl: Option<OpenCl>,
    /// The paths of CMake and of Ninja or make.
    pub tool_paths: Vec<HostPath>,
}

impl ResolvedInstalls {
    pub fn from_selection(problem: &Problem, selection: &Selection) -> Self {
        let os = problem.machine.os;
        let cuda = selection.cuda.map(|cuda| cuda.with_default_paths(os));
        // NVIDIA's OpenCL SDK is part of a toolkit, even if CUDA is not selected.
        let opencl_toolkit = cuda.clone().or_else(|| {
            Some(problem.machine.cuda_installs.as_ref()?.first()?.with_default_paths(os))
        });
        Self {
            os,
            compiler: selection.compiler.map(|compiler| compiler.with_default_paths(os)),
            cudnn: selection.cudnn.map(|cudnn| {
                cudnn.with_default_toolkit_path(os, cuda.as_ref()).with_default_paths(os)
            }),
            blas: selection.blas.map(|blas| blas.with_default_paths(os)),
            python: selection.python.map(|python| python.with_default_paths(os)),
            opencl: selection.opencl.map(|opencl| {
                opencl.with_default_toolkit_path(opencl_toolkit.as_ref()).with_default_paths(os)
            }),
            cuda,
            tool_paths: selection.list_tool_paths(),
        }
    }

    pub fn get_install(&self, component: Component) -> Option<&dyn Install> {
        match component {
            Component::Compiler => self.compiler.as_ref().map(|install| install as _),
            Component::Cuda => self.cuda.as_ref().map(|install| install as _),
            Component::Cudnn => self.cudnn.as_ref().map(|install| install as _),
            Component::Blas => self.blas.as_ref().map(|install| install as _),
            Component::Python => self.python.as_ref().map(|install| install as _),
            Component::OpenCl => self.opencl.as_ref().map(|install| install as _),
        }
    }

    /// Returns the C++ compiler executable. It is `None` for MSVC from a machine file, which is
    /// invoked as `cl`.
    pub fn get_cxx_path(&self) -> Option<&HostPath> {
        self.compiler.as_ref()?.get_required_file()
    }

    /// Returns the argument for nvcc's `-ccbin`. On Windows, nvcc uses the compiler on `PATH`, and
    /// rejects a `-ccbin` that writes the same path differently.
    pub fn get_cuda_host_compiler(&self) -> Option<&HostPath> {
        if self.cuda.is_some() && self.os != Os::Windows { self.get_cxx_path() } else { None }
    }

    /// Returns the toolkit's library directory if the linker would not search it. pip installs the
    /// libraries in `lib` whereas nvcc searches `lib64`, and CMake truncates nvcc's implicit link
    /// directories at a space.
    pub(super) fn get_extra_cuda_link_directory(&self) -> Option<HostPath> {
        if self.os != Os::Linux {
            return None;
        }
        let cuda = self.cuda.as_ref()?;
        let directory = cuda.library.as_ref()?.get_parent()?;
        let is_pip_layout = directory == cuda.path.as_ref()?.join_path("lib");
        (is_pip_layout || directory.as_str().contains(' ')).then_some(directory)
    }

    /// Returns shell-quoted `-I` flags. cuDNN comes first, because the toolkit's directory may
    /// contain another cuDNN.
    pub(super) fn list_include_flags(&self) -> impl Iterator<Item = String> {
        let cudnn = self.cudnn.as_ref().and_then(|cudnn| cudnn.include_dir.as_ref());
        let cuda = self.cuda.as_ref().and_then(|cuda| cuda.include_dir.as_ref());
        cudnn.into_iter().chain(cuda).map(|directory| quote_posix(&format!("-I{directory}")))
    }

    /// Returns shell-quoted `-L` flags for cuDNN and the toolkit, followed by the RPATH flags.
    pub(super) fn list_link_flags(&self) -> impl Iterator<Item = String> {
        let cudnn = self.cudnn.as_ref().and_then(|cudnn| cudnn.library.as_ref()?.get_parent());
        let cuda = self.cuda.as_ref().and_then(|cuda| cuda.library.as_ref()?.get_parent());
        let stubs = cuda.as_ref().map(|directory| directory.join_path("stubs"));
        let search_flags =
            [cudnn, cuda, stubs].into_iter().flatten().map(|path| format!("-L{path}"));
        let rpath_flags =
            self.list_runtime_dirs().into_iter().map(|path| format!("-Wl,-rpath,{path}"));
        search_flags.chain(rpath_flags).map(|flag| quote_posix(&flag))
    }

    /// Returns one file of each install and tool, by which a script detects that it was removed.
    pub(super) fn list_required_files(&self) -> Vec<HostPath> {
        let files = Component::ALL
            .iter()
            .filter_map(|&component| self.get_install(component)?.get_required_file());
        files.chain(&self.tool_paths).cloned().collect()
    }

    /// Returns the non-system directories from which the built programs load shared libraries.
    /// Directories named `lib` come last, because a conda prefix may contain a conflicting version
    /// of any library.
    pub fn list_runtime_dirs(&self) -> Vec<HostPath> {
        // The pattern has no `..`, so that a new component causes a compile error here.
        let Self { os, compiler, cuda, cudnn, blas, python, opencl, tool_paths: _ } = self;
        let opencl_directory = match opencl {
            Some(opencl) if *os == Os::Linux => {
                opencl.library.as_ref().and_then(HostPath::get_parent)
            }
            _ => None,
        };
        let mut directories: Vec<HostPath> = [
            // Every conda prefix contains a libstdc++, which may be older than the compiler's.
            compiler.as_ref().and_then(|compiler| compiler.runtime_dir.clone()),
            blas.as_ref().and_then(|blas| blas.runtime_dir.clone()),
            blas.as_ref().and_then(|blas| blas.openmp_dir.clone()),
            cudnn.as_ref().and_then(|cudnn| cudnn.runtime_dir.clone()),
            cuda.as_ref().and_then(|cuda| cuda.runtime_dir.clone()),
            opencl_directory,
            python.as_ref().and_then(|python| python.runtime_dir.clone()),
        ]
        .into_iter()
        .flatten()
        .filter(|directory| !directory.is_system_library_directory())
        .unique()
        .collect();
        directories.sort_by_key(|directory| directory.has_file_name("lib"));
        directories
    }
}
