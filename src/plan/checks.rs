//! The checks that run after the configure step, to confirm that the project uses the selection.

use super::context::PlanContext;
use super::relocatable::RelocatableString;
use super::template_values::render_template;
use super::variables::CacheVariable;
use crate::base::HostPath;
use crate::component::{Compiler, CompilerKind, Component};
use crate::rule_id::RuleId;
use crate::target::{CheckLocation, ConfigureCheck, GENERIC_TARGET_NAME, Target};

#[derive(Debug, Clone, PartialEq)]
pub struct CheckScript {
    pub expectations: Vec<Expectation>,
    /// Whether the user has downgraded failures to warnings with `--allow`.
    pub is_warning_only: bool,
}

/// An expected property of the configured build directory.
#[derive(Debug, Clone, PartialEq)]
pub enum Expectation {
    /// The version of the compiler for the CMake language `language` starts with `version`.
    CompilerVersion { language: &'static str, version: String },
    /// The project enables the CUDA language or finds a toolkit. A failure is only a warning unless
    /// `is_required` is set.
    CudaUsed { is_required: bool },
    /// The cache entry `name` has the boolean value `expected`.
    BooleanEntry { name: String, expected: bool },
    /// The cache entry `name` refers to the path `expected`.
    PathEntry { name: String, expected: RelocatableString },
    /// The text at `location` contains one of `expected_values`.
    ContainsAny {
        subject: String,
        location: CheckLocation,
        expected_values: Vec<RelocatableString>,
    },
}

/// Returns the checks for the compilers, for `variables`, and those that the target defines.
pub fn build_check_script(context: &PlanContext, variables: &[CacheVariable]) -> CheckScript {
    let problem = context.problem;
    let mut expectations = list_compiler_expectations(context);
    expectations.extend(
        variables
            .iter()
            .filter(|variable| is_checked_variable(problem.target, &variable.name))
            .filter_map(build_variable_expectation),
    );
    for check in &problem.target.configure_checks {
        if context.evaluate_condition(&check.condition) {
            expectations.extend(build_target_expectation(context, check));
        }
    }
    let mut allowed_rules = problem.settings.allowed_rules.iter();
    let is_warning_only =
        allowed_rules.any(|selector| selector.matches_rule(RuleId::SelectionNotApplied));
    CheckScript { expectations, is_warning_only }
}

/// Compilers are compared by version, because one Windows path has several representations.
fn list_compiler_expectations(context: &PlanContext) -> Vec<Expectation> {
    let mut expectations = Vec::new();
    if let Some(version) = context.selection.compiler.and_then(format_compiler_version) {
        expectations.push(Expectation::CompilerVersion { language: "CXX", version });
    }
    if let Some(cuda) = context.selection.cuda {
        if let Some(release) = cuda.get_release() {
            let version = release.to_string();
            expectations.push(Expectation::CompilerVersion { language: "CUDA", version });
        }
        // The generic target selects any installed toolkit, although most projects do not use it.
        let is_required = context.problem.requires_component(Component::Cuda)
            || context.problem.target.name != GENERIC_TARGET_NAME;
        expectations.push(Expectation::CudaUsed { is_required });
    }
    expectations
}

/// Returns the expected prefix of `CMAKE_CXX_COMPILER_VERSION`.
fn format_compiler_version(compiler: &Compiler) -> Option<String> {
    if compiler.kind == CompilerKind::Msvc {
        let msc_ver = compiler.get_msc_ver()?;
        Some(format!("{}.{}", msc_ver / 100, msc_ver % 100))
    } else {
        Some(compiler.version?.get_major().to_string())
    }
}

/// Returns whether `name` is a variable of `target` that passes the selection to the project.
fn is_checked_variable(target: &Target, name: &str) -> bool {
    !name.starts_with("CMAKE_DISABLE_") && target.has_selection_variable(name)
}

/// Only booleans and single absolute paths are checked, because projects reformat other values.
fn build_variable_expectation(variable: &CacheVariable) -> Option<Expectation> {
    let name = variable.name.clone();
    match variable.value.to_plain_string().as_str() {
        "ON" => Some(Expectation::BooleanEntry { name, expected: true }),
        "OFF" => Some(Expectation::BooleanEntry { name, expected: false }),
        path if HostPath::new(path).is_absolute() && !path.contains(';') => {
            Some(Expectation::PathEntry { name, expected: variable.value.clone() })
        }
        _ => None,
    }
}

/// Returns `None` if none of the expected values of `check` is known.
fn build_target_expectation(context: &PlanContext, check: &ConfigureCheck) -> Option<Expectation> {
    let templates = check.expected_values.iter();
    let expected_values: Vec<_> =
        templates.filter_map(|template| render_template(context, template)).collect();
    (!expected_values.is_empty()).then(|| Expectation::ContainsAny {
        subject: check.subject.clone(),
        location: check.location.clone(),
        expected_values,
    })
}
