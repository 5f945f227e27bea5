//! The solver's output: one install for each component, the architectures and the build tools.

use serde::Serialize;

use crate::base::{CudaArch, HostPath, Version};
use crate::component::{Blas, Compiler, Component, Cuda, Cudnn, Install, OpenCl, Python, Tool};
use crate::machine::Machine;
use crate::settings::Generator;

/// A `None` field is disabled, not found, or not listed in the machine file.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Selection<'a> {
    pub compiler: Option<&'a Compiler>,
    pub cuda: Option<&'a Cuda>,
    pub cudnn: Option<&'a Cudnn>,
    pub blas: Option<&'a Blas>,
    pub python: Option<&'a Python>,
    pub opencl: Option<&'a OpenCl>,
    pub arch: Vec<CudaArch>,
    pub generator: Generator,
    pub cmake: Option<&'a Tool>,
    /// Ninja or make.
    pub build_tool: Option<&'a Tool>,
}

impl<'a> Selection<'a> {
    pub fn get_install(&self, component: Component) -> Option<&'a dyn Install> {
        match component {
            Component::Compiler => self.compiler.map(|install| install as _),
            Component::Cuda => self.cuda.map(|install| install as _),
            Component::Cudnn => self.cudnn.map(|install| install as _),
            Component::Blas => self.blas.map(|install| install as _),
            Component::Python => self.python.map(|install| install as _),
            Component::OpenCl => self.opencl.map(|install| install as _),
        }
    }

    /// Selects the install at `index` in the list of `machine`. `None` disables `component`.
    pub fn select_install(
        &mut self,
        machine: &'a Machine,
        component: Component,
        index: Option<usize>,
    ) {
        fn get_entry<T>(list: &Option<Vec<T>>, index: Option<usize>) -> Option<&T> {
            list.as_ref()?.get(index?)
        }
        match component {
            Component::Compiler => self.compiler = get_entry(&machine.compilers, index),
            Component::Cuda => self.cuda = get_entry(&machine.cuda_installs, index),
            Component::Cudnn => self.cudnn = get_entry(&machine.cudnn_installs, index),
            Component::Blas => self.blas = get_entry(&machine.blas_installs, index),
            Component::Python => self.python = get_entry(&machine.python_installs, index),
            Component::OpenCl => self.opencl = get_entry(&machine.opencl_installs, index),
        }
    }

    /// Returns whether `install` is the selected entry of the machine's list, compared by address.
    pub fn contains_install(&self, component: Component, install: &dyn Install) -> bool {
        self.get_install(component).is_some_and(|selected| std::ptr::addr_eq(selected, install))
    }

    /// Returns the known paths of CMake and the build tool.
    pub fn list_tool_paths(&self) -> Vec<HostPath> {
        self.cmake.iter().chain(&self.build_tool).filter_map(|tool| tool.path.clone()).collect()
    }

    /// Returns the name and version of the selected install, or `none`.
    pub fn format_label(&self, component: Component) -> String {
        self.get_install(component).map_or_else(|| "none".into(), Install::format_label)
    }

    /// Returns whether CMake is known to be older than `version`.
    pub fn is_cmake_older_than<const N: usize>(&self, version: [u32; N]) -> bool {
        self.cmake
            .and_then(|cmake| cmake.version)
            .is_some_and(|cmake| cmake.is_older_than(Version::new(version)))
    }

    /// Returns the label and path of the selected CMake, or `CMake` if there is none.
    pub fn format_cmake_name(&self) -> String {
        self.cmake.map_or_else(|| "CMake".into(), Install::format_with_path)
    }
}
