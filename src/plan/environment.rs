//! The environment of a build. It does not depend on inherited variables, and none of them can
//! override the selection.

use indexmap::IndexMap;
use itertools::Itertools;

use super::context::PlanContext;
use super::generator::get_target_cpu;
use super::installs::ResolvedInstalls;
use super::relocatable::RelocatableString;
use super::variables::render_target_variables;
use crate::base::{Cpu, HostPath, Os, Version};
use crate::component::{Compiler, InstallPart};
use crate::model::{Problem, Selection};
use crate::rules::needs_private_temp_directory;

/// Variables that would select another compiler, toolkit, architecture, header or generator.
/// `TORCH_CUDA_ARCH_LIST` affects every project that calls `find_package(Torch)`.
#[rustfmt::skip]
const CLEARED_VARIABLES: [&str; 34] = [
    "CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS",
    "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
    "CUDACXX", "CUDAHOSTCXX", "CUDAARCHS", "CUDAFLAGS",
    "CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDAToolkit_ROOT",
    "CUDA_BIN_PATH", "CUDA_INC_PATH", "CUDA_LIB_PATH", "CUDA_NVCC_EXECUTABLE",
    "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
    "TORCH_CUDA_ARCH_LIST", "BLA_VENDOR", "PYTHONHOME",
    "CMAKE_TOOLCHAIN_FILE", "CMAKE_GENERATOR", "CMAKE_GENERATOR_PLATFORM",
    "CMAKE_GENERATOR_TOOLSET", "CMAKE_GENERATOR_INSTANCE",
    "CMAKE_CONFIGURATION_TYPES", "CMAKE_BUILD_TYPE",
];

/// Variables from the developer prompt of another Visual Studio that `vcvarsall.bat` would keep.
#[rustfmt::skip]
const VCVARS_VARIABLES: [&str; 14] = [
    "INCLUDE", "EXTERNAL_INCLUDE", "LIB", "LIBPATH", "CL", "_CL_",
    "VSINSTALLDIR", "VCINSTALLDIR", "VCToolsVersion", "VCToolsInstallDir",
    "VisualStudioVersion", "VSCMD_VER", "WindowsSdkDir", "WindowsSDKVersion",
];

/// Changes to the inherited environment, in the order in which a script applies them.
#[derive(Debug, Clone, PartialEq)]
pub struct BuildEnvironment {
    /// Variables to unset. Disjoint from `variables`.
    pub cleared_variables: Vec<String>,
    pub vcvars: Option<VcvarsEnvironment>,
    pub variables: IndexMap<String, RelocatableString>,
    /// Directories to prepend to `PATH`.
    pub path_entries: Vec<HostPath>,
}

/// The `vcvarsall.bat` call that sets up the MSVC environment.
#[derive(Debug, Clone, PartialEq)]
pub struct VcvarsEnvironment {
    pub vcvarsall: HostPath,
    /// The host and target architecture, optionally followed by `-vcvars_ver`.
    pub args: Vec<String>,
    /// Variables to unset before the call.
    pub cleared_variables: &'static [&'static str],
    pub cpu: Cpu,
    pub toolset_version: Option<Version>,
}

impl BuildEnvironment {
    /// Returns the environment that any build with `selection` requires, without the variables of
    /// the target. `cuda_flags` is the value of `CUDAFLAGS`.
    pub fn new(
        problem: &Problem,
        selection: &Selection,
        installs: &ResolvedInstalls,
        build_dir: &RelocatableString,
        cuda_flags: Option<String>,
    ) -> Self {
        let msvc = installs.compiler.as_ref().and_then(Compiler::get_msvc_toolset);
        let mut environment = Self {
            cleared_variables: CLEARED_VARIABLES.map(str::to_owned).into(),
            vcvars: msvc.and_then(VcvarsEnvironment::new),
            variables: IndexMap::new(),
            path_entries: list_path_entries(installs, msvc),
        };
        environment.set_cuda_root_variables(installs);
        if let Some(flags) = cuda_flags {
            environment.set_variable("CUDAFLAGS", flags);
        }
        environment.set_linker_variables(problem, installs);
        if needs_private_temp_directory(problem, selection) {
            environment.set_variable("TEMP", build_dir.clone());
            environment.set_variable("TMP", build_dir.clone());
        }
        environment
    }

    /// Returns the result of [`Self::new`] with the variables that the target sets and clears.
    pub(super) fn for_target(context: &PlanContext, cuda_flags: Option<String>) -> Self {
        let PlanContext { problem, selection, installs, build_dir, .. } = context;
        let mut environment = Self::new(problem, selection, installs, build_dir, cuda_flags);
        for variable in render_target_variables(context, &problem.target.environment_variables) {
            environment.set_variable(&variable.name, variable.value);
        }
        for name in &problem.target.cleared_variables {
            if !environment.variables.contains_key(name.as_str()) {
                environment.cleared_variables.push(name.to_string());
            }
        }
        environment
    }

    pub(super) fn set_variable(&mut self, name: &str, value: impl Into<RelocatableString>) {
        self.cleared_variables.retain(|cleared| cleared != name);
        self.variables.insert(name.to_owned(), value.into());
    }

    fn set_cuda_root_variables(&mut self, installs: &ResolvedInstalls) {
        let Some(cuda) = &installs.cuda else { return };
        let Some(root) = &cuda.path else { return };
        self.set_variable("CUDA_PATH", root.as_str());
        self.set_variable("CUDA_HOME", root.as_str());
        // NVIDIA's MSBuild integration reads only the versioned variable.
        if installs.os == Os::Windows
            && let Some(release) = cuda.get_release()
        {
            let name = format!("CUDA_PATH_V{}_{}", release.get_major(), release.get_minor());
            self.set_variable(&name, root.as_str());
        }
    }

    fn set_linker_variables(&mut self, problem: &Problem, installs: &ResolvedInstalls) {
        let mut linker_flags = Vec::new();
        if let Some(directory) = installs.get_extra_cuda_link_directory() {
            // `LIBRARY_PATH` applies when nvcc links. CMake caches `LDFLAGS` for the build.
            self.set_variable("LIBRARY_PATH", directory.as_str());
            linker_flags.push(format!("\"-L{directory}\""));
        }
        // A shared library that is linked against the driver stub depends on the real driver
        // library, which the linker cannot find if no driver is installed.
        let has_driver = problem.machine.iter_nvidia_gpus().any(|gpu| !gpu.is_driver_missing);
        let links_driver =
            installs.cuda.is_some() && problem.target.cuda_parts.contains(&InstallPart::DriverStub);
        if installs.os == Os::Linux && links_driver && !has_driver {
            linker_flags.push("-Wl,--allow-shlib-undefined".to_owned());
        }
        if !linker_flags.is_empty() {
            self.set_variable("LDFLAGS", linker_flags.join(" "));
        }
    }
}

/// Returns the directories of the selected DLLs and compilers. `vcvarsall.bat` adds that of `msvc`.
fn list_path_entries(installs: &ResolvedInstalls, msvc: Option<&Compiler>) -> Vec<HostPath> {
    let dll_directories =
        if installs.os == Os::Windows { installs.list_runtime_dirs() } else { Vec::new() };
    let nvcc = installs.cuda.as_ref().and_then(|cuda| cuda.nvcc_path.as_ref());
    let cxx = if msvc.is_some() { None } else { installs.get_cxx_path() };
    let compiler_directories = [nvcc, cxx]
        .into_iter()
        .flatten()
        .filter_map(HostPath::get_parent)
        .filter(|directory| directory.as_str() != "/usr/bin");
    let sdk_directory = msvc.and_then(|msvc| msvc.sdk_tools_dir.clone());
    dll_directories.into_iter().chain(compiler_directories).chain(sdk_directory).unique().collect()
}

impl VcvarsEnvironment {
    /// Returns `None` if the location of `msvc` is unknown.
    fn new(msvc: &Compiler) -> Option<Self> {
        let root = msvc.path.as_ref()?;
        let cpu = get_target_cpu(msvc);
        let is_legacy = msvc.get_visual_studio().is_some_and(|release| release.year < 2017);
        let script =
            if is_legacy { "VC/vcvarsall.bat" } else { "VC/Auxiliary/Build/vcvarsall.bat" };
        let architecture = match msvc.vcvars_targets.as_deref() {
            Some([first, ..]) => first.as_str(),
            _ if cpu == Cpu::X64 => "amd64",
            _ => cpu.as_str(),
        };
        // The first releases of Visual Studio 2017 have a single toolset and no `-vcvars_ver`.
        let is_only_toolset =
            msvc.is_default_toolset == Some(true) && msvc.get_msc_ver() < Some(1912);
        let toolset_version = if is_legacy || is_only_toolset {
            None
        } else {
            msvc.version.filter(|version| version.get_precision() >= 2)
        };
        let mut args = vec![architecture.to_owned()];
        if let Some(version) = toolset_version {
            args.push(format!("-vcvars_ver={version}"));
        }
        Some(Self {
            vcvarsall: root.join_path(script),
            args,
            cleared_variables: &VCVARS_VARIABLES,
            cpu,
            toolset_version,
        })
    }
}
