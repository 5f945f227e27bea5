//! The steps of a build script, and those that several planners share.

use std::collections::BTreeMap;

use super::context::PlanContext;
use super::relocatable::RelocatableString;
use super::template_values::render_template;
use crate::base::{HostPath, string_enum};
use crate::layout::CHECK_FILE;
use crate::settings::OptionalStep;
use crate::target::{ExtraStep, StepAction, Template};

string_enum! {
    /// A program that a step runs.
    pub enum StepProgram: "program" {
        Cmake = "cmake",
        Python = "python",
        Make = "make",
        Msbuild = "msbuild",
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct BuildStep {
    pub name: String,
    pub comment: String,
    /// `None` if the step always runs.
    pub optional_step: Option<StepToggle>,
    /// `None` for the build directory.
    pub working_directory: Option<RelocatableString>,
    pub program: StepProgram,
    pub args: Vec<RelocatableString>,
}

/// The setting that enables an optional step. Its environment variable overrides the default.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepToggle {
    pub setting: OptionalStep,
    pub is_enabled_by_default: bool,
}

impl BuildStep {
    pub(super) fn new(name: &str, program: StepProgram) -> Self {
        Self {
            name: name.to_owned(),
            comment: String::new(),
            optional_step: None,
            working_directory: None,
            program,
            args: Vec::new(),
        }
    }

    pub(super) fn with_comment(self, comment: &str) -> Self {
        Self { comment: comment.to_owned(), ..self }
    }

    /// Appends `args` to the command line.
    pub(super) fn with_args(
        mut self,
        args: impl IntoIterator<Item: Into<RelocatableString>>,
    ) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Runs the step in `directory`, which is relative to the source directory.
    pub(super) fn with_working_directory(self, directory: &str) -> Self {
        Self { working_directory: Some(RelocatableString::from_source_relative(directory)), ..self }
    }

    /// Runs the step only if the environment variable for `setting` is 1.
    pub(super) fn into_optional(self, context: &PlanContext, setting: OptionalStep) -> Self {
        let is_enabled_by_default = context.problem.settings.optional_steps.contains(&setting);
        Self {
            comment: format!("Runs only if {} is 1.", setting.get_env_var_name()),
            optional_step: Some(StepToggle { setting, is_enabled_by_default }),
            ..self
        }
    }
}

/// Returns the path of each program in `steps`, or its name if the path is unknown.
pub fn resolve_step_programs(
    context: &PlanContext,
    steps: &[BuildStep],
) -> BTreeMap<StepProgram, String> {
    let get_path = |program| match program {
        StepProgram::Cmake => context.selection.cmake?.path.as_ref(),
        StepProgram::Python => context.installs.python.as_ref()?.path.as_ref(),
        StepProgram::Make => context.selection.build_tool?.path.as_ref(),
        // `vcvarsall.bat` adds the matching MSBuild to `PATH`.
        StepProgram::Msbuild => None,
    };
    steps
        .iter()
        .map(|step| {
            let command = get_path(step.program).map_or(step.program.as_str(), HostPath::as_str);
            (step.program, command.to_owned())
        })
        .collect()
}

/// Returns the step that runs the generated `check.cmake`.
pub fn plan_check_step(context: &PlanContext) -> BuildStep {
    BuildStep::new("Check", StepProgram::Cmake)
        .with_args(["-P".into(), context.get_generated_file_path(CHECK_FILE)])
        .with_comment("A project may silently disable or replace a selected dependency.")
}

/// Returns a step that runs `cmake --build` for `cmake_target`, or else for the default target.
pub fn plan_cmake_build_step(
    context: &PlanContext,
    name: &str,
    cmake_target: Option<&str>,
) -> BuildStep {
    let build_type = context.problem.settings.build_type.as_str();
    let mut step = BuildStep::new(name, StepProgram::Cmake)
        .with_args(["--build", ".", "--config", build_type]);
    if let Some(cmake_target) = cmake_target {
        step = step.with_args(["--target", cmake_target]);
    }
    if let Some(job_count) = context.job_count {
        step = step.with_args(context.generator.get_parallel_args(context.selection, job_count));
    }
    step
}

/// Returns `build_steps` with the target's applicable extra steps before and after them.
pub fn add_extra_steps(
    context: &PlanContext,
    build_steps: impl IntoIterator<Item = BuildStep>,
) -> Vec<BuildStep> {
    let plan_extra_steps = |runs_before_build: bool| {
        let steps = context.problem.target.extra_steps.iter();
        steps
            .filter(move |step| step.runs_before_build == runs_before_build)
            .filter(|step| context.evaluate_condition(&step.condition))
            .map(|step| plan_extra_step(context, step))
    };
    plan_extra_steps(true).chain(build_steps).chain(plan_extra_steps(false)).collect()
}

fn plan_extra_step(context: &PlanContext, extra_step: &ExtraStep) -> BuildStep {
    let plan_command = |program, args: &[Template], working_directory: &str| {
        BuildStep::new(&extra_step.name, program)
            .with_args(args.iter().filter_map(|arg| render_template(context, arg)))
            .with_working_directory(working_directory)
    };
    let step = match &extra_step.action {
        StepAction::BuildTarget(cmake_target) => {
            plan_cmake_build_step(context, &extra_step.name, Some(cmake_target))
        }
        StepAction::RunCmake { args, working_directory } => {
            plan_command(StepProgram::Cmake, args, working_directory)
        }
        StepAction::RunPython { args, working_directory } => {
            plan_command(StepProgram::Python, args, working_directory)
        }
    };
    step.into_optional(context, extra_step.optional_step)
}
