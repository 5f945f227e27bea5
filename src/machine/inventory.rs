//! The installs, GPUs and resources of one machine.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::gpu::Gpu;
use super::project_info::ProjectInfo;
use crate::base::{Cpu, FORMAT_VERSION, HostPath, Os};
use crate::component::{
    Blas, Compiler, Component, Cuda, Cudnn, Install, Library, OpenCl, OpenClDriver, Python, Tool,
    Vcpkg,
};

/// The contents of a machine file. `docs/machine-files.md` describes each field.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Machine {
    #[serde(rename = "format")]
    format_version: u32,
    pub os: Os,
    pub description: Option<String>,
    /// Whether `toolfit detect` wrote the file. If so, a tool or library that is not listed is
    /// absent.
    #[serde(rename = "detected", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_detected: bool,
    pub cpu: Option<Cpu>,
    /// The Linux distribution and version from `/etc/os-release`, such as `debian 12`.
    pub distribution: Option<String>,
    #[serde(rename = "wsl")]
    pub is_wsl: Option<bool>,
    #[serde(rename = "cores")]
    pub core_count: Option<u32>,
    pub memory_mib: Option<u64>,
    pub disk_free_mib: Option<u64>,
    #[serde(rename = "temp")]
    pub temp_dir: Option<HostPath>,
    pub code_page: Option<u32>,
    /// The Visual Studio developer command prompt that detection ran in, if any.
    pub vs_prompt: Option<String>,
    /// Problems that occurred during detection.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(rename = "checkout")]
    pub project_info: Option<ProjectInfo>,
    /// The environment variables that point to installs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub environment: BTreeMap<String, String>,
    #[serde(rename = "compiler")]
    pub compilers: Option<Vec<Compiler>>,
    #[serde(rename = "cuda")]
    pub cuda_installs: Option<Vec<Cuda>>,
    #[serde(rename = "cudnn")]
    pub cudnn_installs: Option<Vec<Cudnn>>,
    #[serde(rename = "gpu")]
    pub gpus: Option<Vec<Gpu>>,
    #[serde(rename = "blas")]
    pub blas_installs: Option<Vec<Blas>>,
    #[serde(rename = "python")]
    pub python_installs: Option<Vec<Python>>,
    #[serde(rename = "opencl")]
    pub opencl_installs: Option<Vec<OpenCl>>,
    #[serde(rename = "opencl_driver")]
    pub opencl_drivers: Option<Vec<OpenClDriver>>,
    #[serde(rename = "tool")]
    pub tools: Option<Vec<Tool>>,
    #[serde(rename = "library")]
    pub libraries: Option<Vec<Library>>,
    #[serde(rename = "vcpkg")]
    pub vcpkg_installs: Option<Vec<Vcpkg>>,
}

impl Machine {
    /// Returns a machine for which only `os` is known.
    pub fn new(os: Os) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            os,
            description: None,
            is_detected: false,
            cpu: None,
            distribution: None,
            is_wsl: None,
            core_count: None,
            memory_mib: None,
            disk_free_mib: None,
            temp_dir: None,
            code_page: None,
            vs_prompt: None,
            notes: Vec::new(),
            project_info: None,
            environment: BTreeMap::new(),
            compilers: None,
            cuda_installs: None,
            cudnn_installs: None,
            gpus: None,
            blas_installs: None,
            python_installs: None,
            opencl_installs: None,
            opencl_drivers: None,
            tools: None,
            libraries: None,
            vcpkg_installs: None,
        }
    }

    /// Returns every install of `component`, or `None` if its installs are unknown.
    pub fn list_installs(&self, component: Component) -> Option<Vec<&dyn Install>> {
        fn to_trait_objects<T: Install>(installs: &Option<Vec<T>>) -> Option<Vec<&dyn Install>> {
            Some(installs.as_ref()?.iter().map(|install| install as &dyn Install).collect())
        }
        match component {
            Component::Compiler => to_trait_objects(&self.compilers),
            Component::Cuda => to_trait_objects(&self.cuda_installs),
            Component::Cudnn => to_trait_objects(&self.cudnn_installs),
            Component::Blas => to_trait_objects(&self.blas_installs),
            Component::Python => to_trait_objects(&self.python_installs),
            Component::OpenCl => to_trait_objects(&self.opencl_installs),
        }
    }

    pub fn iter_nvidia_gpus(&self) -> impl Iterator<Item = &Gpu> {
        self.gpus.iter().flatten().filter(|gpu| gpu.is_nvidia())
    }

    /// Returns whether the machine is known to have no NVIDIA GPU.
    pub fn is_nvidia_gpu_absent(&self) -> bool {
        self.gpus.is_some() && self.iter_nvidia_gpus().next().is_none()
    }

    pub fn find_tools<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Tool> {
        self.tools.iter().flatten().filter(move |tool| tool.name.eq_ignore_ascii_case(name))
    }

    /// Returns whether the tool `name` is known to be absent. A hand-written list usually includes
    /// CMake and Ninja but rarely make, so an unlisted make is unknown.
    pub fn is_tool_absent(&self, name: &str) -> bool {
        let Some(tools) = &self.tools else { return false };
        let is_list_complete = self.is_detected || tools.is_empty() || name != "make";
        is_list_complete && self.find_tools(name).next().is_none()
    }

    pub fn find_libraries<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Library> {
        self.libraries
            .iter()
            .flatten()
            .filter(move |library| library.name.eq_ignore_ascii_case(name))
    }

    /// Returns whether the library `name` is known to be absent. A non-empty hand-written list is
    /// assumed to be incomplete.
    pub fn is_library_absent(&self, name: &str) -> bool {
        let Some(libraries) = &self.libraries else { return false };
        let is_list_complete = self.is_detected || libraries.is_empty();
        is_list_complete && self.find_libraries(name).next().is_none()
    }
}
