//! Explains why the solver disabled a component that the user would expect to be enabled.

use std::borrow::Cow;

use super::options::is_component_useful;
use super::search::find_best_selection;
use crate::base::join_with_and;
use crate::catalog::create_finding;
use crate::component::{Component, Install, InstallPart, RequirementLevel};
use crate::machine::Gpu;
use crate::model::{Finding, LockedSelection, Problem, Selection, is_cuda_dependent};
use crate::rule_id::{RuleId, Severity};
use crate::rules::check_selection;
use crate::settings::{ComponentRequest, Setting, SettingMap};

/// Returns the setting `COMPONENT=on`.
pub fn require_component(component: Component) -> SettingMap {
    SettingMap::from(Setting::Component(component, ComponentRequest::On))
}

pub fn list_disabled_findings(problem: &Problem, selection: &Selection) -> Vec<Finding> {
    Component::ALL
        .iter()
        .filter(|&&component| is_disabled_by_solver(problem, selection, component))
        .filter_map(|&component| explain_disabled_component(problem, selection, component))
        .collect()
}

/// Returns whether `component` is optional and not selected. A component that depends on CUDA is
/// excluded while CUDA is disabled, which has its own finding.
fn is_disabled_by_solver(problem: &Problem, selection: &Selection, component: Component) -> bool {
    *problem.settings.get_request(component) == ComponentRequest::Auto
        && !problem.requires_component(component)
        && problem.get_requirement_level(component) != RequirementLevel::Unused
        && selection.get_install(component).is_none()
        && !(is_cuda_dependent(component) && selection.cuda.is_none())
}

fn explain_disabled_component(
    problem: &Problem,
    selection: &Selection,
    component: Component,
) -> Option<Finding> {
    let installs = problem.machine.list_installs(component).unwrap_or_default();
    if !installs.iter().any(|install| is_development_install(component, *install)) {
        return if component == Component::Cuda { explain_missing_toolkit(problem) } else { None };
    }
    if !is_component_useful(problem, component) {
        let message = "CUDA is disabled because this machine has no NVIDIA GPU. To build for \
                       another machine, set cuda=on and run_on=elsewhere.";
        let subjects = [component.into()];
        return Some(create_finding(
            Severity::Note,
            RuleId::NoNvidiaGpu,
            &subjects,
            message.into(),
        ));
    }
    Some(explain_rejected_installs(problem, selection, component))
}

/// Returns whether `install` is meant for building, unlike a run-time library that a Python wheel
/// installed as a dependency.
fn is_development_install(component: Component, install: &dyn Install) -> bool {
    component == Component::Python
        || !install
            .get_missing_parts()
            .iter()
            .any(|part| matches!(part, InstallPart::Nvcc | InstallPart::Headers))
}

/// Returns a finding if a GPU stays unused because no CUDA toolkit is known.
fn explain_missing_toolkit(problem: &Problem) -> Option<Finding> {
    problem.get_target_gpus().next()?;
    let gpus = join_with_and(problem.get_target_gpus().map(Gpu::format_label));
    let (severity, reason) = match problem.machine.cuda_installs {
        Some(_) => (Severity::Warning, "No CUDA toolkit with nvcc was found"),
        None => (Severity::Unknown, "The machine file has no `cuda` list"),
    };
    let message = format!("{reason}, so the build will not use {gpus}.");
    Some(create_finding(severity, RuleId::NoToolkit, &[Component::Cuda.into()], message))
}

/// Solves again with `component` required and the other installs locked, and reports what that
/// breaks or changes.
fn explain_rejected_installs(
    problem: &Problem,
    selection: &Selection,
    component: Component,
) -> Finding {
    let locked_problem = Problem {
        locked_selection: Cow::Owned(LockedSelection::from_selection(selection)),
        ..problem.clone()
    };
    let required_problem = locked_problem.with_settings(&require_component(component));
    let alternative = find_best_selection(&required_problem).selection;
    let current_findings = check_selection(problem, selection);
    let new_error = check_selection(&required_problem, &alternative).into_iter().find(|finding| {
        finding.is_error() && !current_findings.iter().any(|other| other.has_same_key(finding))
    });

    let name = component.get_display_name();
    let label = alternative.format_label(component);
    let (rule, message) = if let Some(error) = new_error {
        (RuleId::ComponentDisabled, format!("{name} is disabled. {}", error.message))
    } else if problem.locked_selection.is_component_disabled(component) {
        let message =
            format!("{label} is now compatible, but the stored selection disables {name}.");
        (RuleId::DisabledByLock, message)
    } else {
        let replaced_labels = Component::ALL
            .iter()
            .filter(|&&other| {
                other != component
                    && alternative.format_label(other) != selection.format_label(other)
            })
            .map(|&other| selection.format_label(other));
        let replaced = join_with_and(replaced_labels);
        let message = format!("{name} is disabled: {label} is incompatible with {replaced}.");
        (RuleId::ComponentDisabled, message)
    };
    create_finding(Severity::Warning, rule, &[component.into()], message)
}
