//! The inputs that all parts of a plan are computed from.

use super::generator::CmakeGenerator;
use super::installs::ResolvedInstalls;
use super::nvcc_flags::{get_nvcc_override_flags, list_gencode_flags, needs_gencode_flags};
use super::relocatable::RelocatableString;
use crate::base::{Asset, PresetName, list_assets};
use crate::layout::{get_default_build_dir, get_preset_directory};
use crate::model::{Finding, Problem, Selection};
use crate::rules::list_required_patches;
use crate::target::{Condition, TemplateVariable};

pub struct PlanContext<'a> {
    pub problem: &'a Problem<'a>,
    pub selection: &'a Selection<'a>,
    preset_name: &'a PresetName,
    pub installs: ResolvedInstalls,
    pub generator: CmakeGenerator,
    /// The nvcc flags that suppress the errors overridden by `--allow`.
    pub nvcc_override_flags: Vec<String>,
    pub build_dir: RelocatableString,
    pub job_count: Option<u32>,
    pub patches: Vec<Asset>,
    /// Escapes the value of a template variable for the build system. The default is the identity.
    pub escape_template_value: fn(TemplateVariable, RelocatableString) -> RelocatableString,
}

impl<'a> PlanContext<'a> {
    pub fn new(
        problem: &'a Problem,
        selection: &'a Selection,
        findings: &[Finding],
        preset_name: &'a PresetName,
    ) -> Self {
        let installs = ResolvedInstalls::from_selection(problem, selection);
        Self {
            problem,
            selection,
            preset_name,
            generator: CmakeGenerator::new(problem, selection, &installs),
            installs,
            nvcc_override_flags: get_nvcc_override_flags(selection, findings),
            build_dir: resolve_build_dir(problem, preset_name),
            job_count: problem.compute_job_count(selection.cuda.is_some()),
            patches: collect_patches(problem, selection),
            escape_template_value: |_, value| value,
        }
    }

    pub fn evaluate_condition(&self, condition: &Condition) -> bool {
        self.problem.evaluate_condition(condition, self.selection)
    }

    /// Returns the path of `file_name` in the directory of the preset's generated files.
    pub fn get_generated_file_path(&self, file_name: &str) -> RelocatableString {
        RelocatableString::from_source_relative(get_preset_directory(self.preset_name))
            .join_path(file_name)
    }

    /// Returns the flags for CMake's CUDA language support, or `None` if there are none. They are
    /// passed in `CUDAFLAGS`, which adds to CMake's defaults; `CMAKE_CUDA_FLAGS` replaces them.
    pub fn format_cuda_flags(&self) -> Option<String> {
        if self.problem.target.uses_find_cuda {
            return None;
        }
        let flags = if needs_gencode_flags(self.selection) {
            self.list_nvcc_flags()
        } else {
            self.nvcc_override_flags.clone()
        };
        (!flags.is_empty()).then(|| flags.join(" "))
    }

    /// Returns the `-gencode` flags, followed by `nvcc_override_flags`.
    pub fn list_nvcc_flags(&self) -> Vec<String> {
        list_gencode_flags(self.selection).chain(self.nvcc_override_flags.iter().cloned()).collect()
    }
}

fn resolve_build_dir(problem: &Problem, preset_name: &PresetName) -> RelocatableString {
    if let Some(directory) = problem.target.build_system.get_required_build_dir() {
        RelocatableString::from_source_relative(directory)
    } else if let Some(directory) = &problem.settings.build_dir {
        RelocatableString::from_path(directory)
    } else {
        RelocatableString::from_source_relative(get_default_build_dir(preset_name))
    }
}

/// Returns the patches for violated version constraints, and the target's applicable hooks.
fn collect_patches(problem: &Problem, selection: &Selection) -> Vec<Asset> {
    let mut file_names = list_required_patches(problem, selection);
    for hook in &problem.target.hooks {
        if problem.evaluate_condition(&hook.condition, selection) {
            file_names.push(&hook.file);
        }
    }
    // Compare stems, because a patch may include a file with another extension.
    let mut patches = list_assets("compat");
    patches.retain(|patch| {
        file_names.iter().any(|name| name.split('.').next() == patch.file_name.split('.').next())
    });
    patches
}
