//! Detects a project that no installable compiler and toolkit can build for the machine's GPU.

use std::borrow::Cow;

use super::install_plan::{InstallOutcome, InstallPlanner};
use crate::base::join_with_and;
use crate::catalog::create_finding;
use crate::component::Component;
use crate::machine::Gpu;
use crate::model::{Finding, FindingSubject, Problem};
use crate::rule_id::{RuleId, Severity};
use crate::settings::BuildSettings;
use crate::solve::{Solution, require_component};
use crate::target::{GENERIC_TARGET_NAME, get_generic_target};

/// Returns a finding if no install lets the target build for the GPU although a generic project
/// would build, so that the target's own constraints are the cause.
pub fn find_unsupported_gpu(
    problem: &Problem,
    install_planner: &InstallPlanner,
    solution: &Solution,
) -> Option<Finding> {
    if !may_be_unsupported(problem, solution) {
        return None;
    }
    let mut settings = BuildSettings::default();
    settings.apply_settings(&require_component(Component::Cuda));
    settings.defines.clone_from(&problem.settings.defines);
    let unpinned = Problem {
        settings: Cow::Owned(settings),
        locked_selection: Cow::default(),
        ..problem.clone()
    };
    if install_planner.solve_installs(&unpinned).outcome != InstallOutcome::ToolchainError {
        return None;
    }
    let generic = Problem { target: get_generic_target(), ..unpinned };
    if install_planner.solve_installs(&generic).outcome != InstallOutcome::Solved {
        return None;
    }
    let message = format!(
        "{} cannot be built for {}: no combination of compiler and CUDA toolkit supports both. {}",
        problem.format_capitalized_title(),
        join_with_and(problem.get_target_gpus().map(Gpu::format_label)),
        problem.target.alternative_hint.as_deref().unwrap_or("Build it for the CPU."),
    );
    let severity = Severity::from_confirmed(
        problem.requires_component(Component::Cuda) && solution.iter_errors().next().is_some(),
    );
    Some(create_finding(severity, RuleId::UnsupportedGpu, &[FindingSubject::CUDA], message))
}

/// The cheap preconditions. The generic target has no constraints that could be the cause.
fn may_be_unsupported(problem: &Problem, solution: &Solution) -> bool {
    problem.target.name != GENERIC_TARGET_NAME
        && problem.may_use_component(Component::Cuda)
        && problem.get_target_gpus().any(|gpu| gpu.compute_capability.is_some())
        && solution.findings.iter().any(|finding| {
            finding.is_error()
                || (finding.is_error_or_warning() && finding.has_subject(FindingSubject::CUDA))
        })
}
