//! The [`Plan`] type, and its assembly from the output of a planner.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::cache_invalidation::CacheInvalidation;
use super::checks::CheckScript;
use super::context::PlanContext;
use super::embedded_preset::build_embedded_preset;
use super::environment::BuildEnvironment;
use super::generator::CmakeGenerator;
use super::msbuild_files::{PropertySheet, RetargetedProject};
use super::planners::{CacheFileRole, plan_build_system};
use super::relocatable::RelocatableString;
use super::stamp::{STAMP_VARIABLE, compute_stamp};
use super::steps::{BuildStep, StepProgram, resolve_step_programs};
use super::summary::{SummaryRow, build_summary_rows, format_project_options, get_project_name};
use super::usage::{UsageInstructions, build_usage_instructions};
use super::variables::CacheVariable;
use crate::base::{Asset, HostPath, Os, PresetName};
use crate::model::{Finding, Problem, Selection};
use crate::preset::Preset;
use crate::rule_id::RuleId;
use crate::settings::BuildType;
use crate::target::BuildSystem;

/// Everything that the generated files contain, independent of their formats.
#[derive(Debug, Clone)]
pub struct Plan {
    pub os: Os,
    pub preset_name: PresetName,
    /// Contains only characters that are safe in the comments of a script.
    pub project_name: String,
    pub build_system: BuildSystem,
    pub summary_rows: Vec<SummaryRow>,
    /// The values of the target's options, as `NAME=VALUE`.
    pub project_options: Vec<String>,
    /// The rules whose errors the user has overridden with `--allow`.
    pub allowed_rules: Vec<RuleId>,
    /// Options that the project's own script reads from the environment. The generated script
    /// ignores them, and warns if one is set.
    pub ignored_variables: Vec<String>,
    /// Files of the selected installs. The script stops if one of them no longer exists.
    pub required_files: Vec<HostPath>,
    pub environment: BuildEnvironment,
    /// `None` if CMake is looked up on `PATH`.
    pub cmake_path: Option<HostPath>,
    /// The path of each program that a step runs, or its name if it is looked up on `PATH`.
    pub programs: BTreeMap<StepProgram, String>,
    pub generator: CmakeGenerator,
    pub build_type: BuildType,
    pub job_count: Option<u32>,
    pub build_dir: RelocatableString,
    /// Whether the user or the build system chose `build_dir`. If so, it may contain files that
    /// toolfit did not generate.
    pub is_custom_build_dir: bool,
    pub cache_variables: Vec<CacheVariable>,
    /// `None` if the build does not run CMake, so that no cache file is generated.
    pub cache_file_role: Option<CacheFileRole>,
    /// A digest that changes whenever the contents of the build directory must not be reused.
    pub stamp: String,
    pub cache_invalidation: CacheInvalidation,
    pub steps: Vec<BuildStep>,
    pub check_script: Option<CheckScript>,
    /// The files in `assets/compat/` that the project is configured with.
    pub patches: Vec<Asset>,
    pub property_sheet: Option<PropertySheet>,
    pub retargeted_project: Option<RetargetedProject>,
    pub usage: UsageInstructions,
    pub has_cmake_presets: bool,
    /// A preset that reproduces the selection.
    pub embedded_preset: Preset,
}

impl Plan {
    /// Plans the build of `selection`. Of `findings`, only those overridden by `--allow` are used.
    pub fn new(
        problem: &Problem,
        selection: &Selection,
        findings: &[Finding],
        preset_name: &PresetName,
    ) -> Self {
        let mut context = PlanContext::new(problem, selection, findings, preset_name);
        let output = plan_build_system(&mut context);
        let build_system = problem.target.build_system;

        let mut cache_variables = output.variables;
        let project_options = format_project_options(problem.target, &cache_variables);
        let stamp = compute_stamp(&context, &cache_variables, &output.environment);
        cache_variables.push(
            CacheVariable::new(STAMP_VARIABLE, stamp.as_str())
                .with_comment("Identifies the selection that this cache was configured for."),
        );
        let mut required_files = context.installs.list_required_files();
        if let Some(vcvars) = &output.environment.vcvars {
            required_files.push(vcvars.vcvarsall.clone());
        }
        let allowed_findings = findings.iter().filter(|finding| finding.is_allowed);
        Self {
            os: problem.machine.os,
            preset_name: preset_name.clone(),
            project_name: get_project_name(problem).to_owned(),
            build_system,
            summary_rows: build_summary_rows(&context, &output.tool_name),
            project_options,
            allowed_rules: allowed_findings.map(|finding| finding.rule).dedup().collect(),
            ignored_variables: output.ignored_variables,
            required_files,
            environment: output.environment,
            cmake_path: selection.cmake.and_then(|cmake| cmake.path.clone()),
            programs: resolve_step_programs(&context, &output.steps),
            build_type: problem.settings.build_type,
            job_count: context.job_count,
            is_custom_build_dir: problem.settings.build_dir.is_some()
                || build_system.get_required_build_dir().is_some(),
            cache_variables,
            cache_file_role: output.cache_file_role,
            stamp,
            cache_invalidation: output.cache_invalidation,
            steps: output.steps,
            check_script: output.check_script,
            property_sheet: output.property_sheet,
            retargeted_project: output.retargeted_project,
            usage: build_usage_instructions(&context, output.program_subdirectory),
            has_cmake_presets: output.has_cmake_presets,
            embedded_preset: build_embedded_preset(problem, selection),
            generator: context.generator,
            build_dir: context.build_dir,
            patches: context.patches,
        }
    }
}
