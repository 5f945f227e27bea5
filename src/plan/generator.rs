//! CMake's generator options: `-G`, `-A` and `-T`.

use super::installs::ResolvedInstalls;
use crate::base::{Cpu, Os, Version};
use crate::component::Compiler;
use crate::model::{Problem, Selection};
use crate::rules::{CudaToolsetSource, find_cuda_toolset_source};
use crate::settings::Generator;

#[derive(Debug, Clone, PartialEq)]
pub struct CmakeGenerator {
    pub name: String,
    /// The value of `-A`. Only the Visual Studio generators have one.
    pub platform: Option<&'static str>,
    /// The value of `-T`. Only the Visual Studio generators have one.
    pub toolset: Option<String>,
}

impl CmakeGenerator {
    pub(super) fn new(
        problem: &Problem,
        selection: &Selection,
        installs: &ResolvedInstalls,
    ) -> Self {
        let compiler = installs.compiler.as_ref();
        if selection.generator == Generator::VisualStudio
            && let Some(compiler) = compiler
            && let Some(visual_studio) = compiler.get_visual_studio()
        {
            return Self {
                name: format!("Visual Studio {} {}", visual_studio.major, visual_studio.year),
                platform: Some(match get_target_cpu(compiler) {
                    Cpu::X86 => "Win32",
                    Cpu::Arm64 => "ARM64",
                    _ => "x64",
                }),
                toolset: format_toolset_spec(problem, selection, installs, compiler),
            };
        }
        let name = if selection.generator == Generator::Ninja {
            "Ninja"
        } else if problem.machine.os != Os::Windows {
            "Unix Makefiles"
        } else if compiler.is_some_and(|compiler| compiler.get_msvc_toolset().is_none()) {
            "MinGW Makefiles"
        } else {
            "NMake Makefiles"
        };
        Self { name: name.to_owned(), platform: None, toolset: None }
    }

    pub(super) fn is_visual_studio(&self) -> bool {
        self.platform.is_some()
    }

    /// Returns the command-line arguments that select this generator.
    pub fn to_args(&self) -> Vec<String> {
        let mut args = vec!["-G", &self.name];
        if let Some(platform) = self.platform {
            args.extend(["-A", platform]);
        }
        if let Some(toolset) = &self.toolset {
            args.extend(["-T", toolset]);
        }
        args.into_iter().map(str::to_owned).collect()
    }

    /// Returns the arguments of `cmake --build` for `job_count` parallel jobs. NMake has no such
    /// option, and CMake before 3.12 requires the native option of the build tool.
    pub(super) fn get_parallel_args(&self, selection: &Selection, job_count: u32) -> Vec<String> {
        if self.name.starts_with("NMake") {
            Vec::new()
        } else if !selection.is_cmake_older_than([3, 12]) {
            vec!["--parallel".into(), job_count.to_string()]
        } else if self.is_visual_studio() {
            vec!["--".into(), format!("/m:{job_count}")]
        } else {
            vec!["--".into(), format!("-j{job_count}")]
        }
    }
}

pub fn get_target_cpu(compiler: &Compiler) -> Cpu {
    compiler.cpu.unwrap_or(if compiler.pointer_width == Some(32) { Cpu::X86 } else { Cpu::X64 })
}

/// Returns the value of `-T`, with those fields that the selected CMake version supports.
fn format_toolset_spec(
    problem: &Problem,
    selection: &Selection,
    installs: &ResolvedInstalls,
    compiler: &Compiler,
) -> Option<String> {
    let mut fields = Vec::new();
    if let Some(visual_studio) = compiler.get_toolset_visual_studio() {
        fields.push(visual_studio.toolset.clone());
    }
    if let Some(version) = get_explicit_toolset_version(selection, compiler) {
        fields.push(format!("version={version}"));
    }
    // The 32-bit hosted compiler, the default up to Visual Studio 2017, runs out of memory on large
    // source files.
    let has_x64_host = compiler
        .vcvars_targets
        .as_ref()
        .is_none_or(|targets| targets.first().is_some_and(|target| target.starts_with("amd64")));
    if has_x64_host && !selection.is_cmake_older_than([3, 8]) {
        fields.push("host=x64".to_owned());
    }
    if !selection.is_cmake_older_than([3, 9])
        && let Some(cuda) = format_cuda_toolset(problem, selection, installs)
    {
        fields.push(format!("cuda={cuda}"));
    }
    (!fields.is_empty()).then(|| fields.join(","))
}

/// Returns the `version=` field of `-T`, or `None` if the toolset name is sufficient or CMake does
/// not support the field.
fn get_explicit_toolset_version(selection: &Selection, compiler: &Compiler) -> Option<Version> {
    // The platform toolset of an older Visual Studio has one version, which its name selects.
    let is_native_toolset = compiler.get_toolset_visual_studio().map(|release| release.year)
        == compiler.get_visual_studio().map(|release| release.year);
    let needs_version = is_native_toolset
        && compiler.is_default_toolset != Some(true)
        && compiler.get_msc_ver() >= Some(1910);
    if !needs_version || selection.is_cmake_older_than([3, 12]) {
        return None;
    }
    let part_count = if selection.is_cmake_older_than([3, 19, 7]) { 2 } else { 3 };
    Some(compiler.version?.truncate_parts(part_count))
}

/// Returns the `cuda=` field of `-T`: the toolkit's path if the MSBuild integration is loaded from
/// there, and otherwise its version.
fn format_cuda_toolset(
    problem: &Problem,
    selection: &Selection,
    installs: &ResolvedInstalls,
) -> Option<String> {
    let cuda = installs.cuda.as_ref()?;
    if find_cuda_toolset_source(problem, selection)? == CudaToolsetSource::FromToolkit {
        Some(cuda.path.as_ref()?.to_forward_slashes())
    } else {
        Some(cuda.get_release()?.to_string())
    }
}
