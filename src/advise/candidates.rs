//! Evaluates each install of a component: what selecting it would cause, and why the solver did or
//! did not select it.

use std::borrow::Cow;

use crate::component::{Component, Install, InstallOrigin};
use crate::model::{Finding, Problem};
use crate::rule_id::{RuleId, Severity};
use crate::settings::{ComponentRequest, Pin, Setting, SettingMap};
use crate::solve::{Solution, solve_problem};

pub struct CandidateEvaluation<'a> {
    /// `None` is the choice to disable the component.
    pub install: Option<&'a dyn Install>,
    pub is_selected: bool,
    /// The setting that selects it.
    pub settings: SettingMap,
    /// The findings about it and the new errors and warnings that it causes, most severe first.
    pub findings: Vec<Finding>,
    /// Why it is or is not selected.
    pub reason: String,
}

/// Evaluates every install of `component`, and then disabling it, unless it is the compiler.
pub fn evaluate_candidates<'a>(
    problem: &Problem<'a>,
    solution: &Solution<'a>,
    component: Component,
) -> Vec<CandidateEvaluation<'a>> {
    let installs = problem.machine.list_installs(component).unwrap_or_default();
    let evaluate_install = |install, is_selected| {
        evaluate_candidate(problem, solution, component, install, &installs, is_selected)
    };
    let selection = &solution.selection;
    let mut evaluations: Vec<_> = installs
        .iter()
        .map(|&install| {
            evaluate_install(Some(install), selection.contains_install(component, install))
        })
        .collect();
    if component != Component::Compiler {
        evaluations.push(evaluate_install(None, selection.get_install(component).is_none()));
    }
    evaluations
}

/// Evaluates `install`, which is one of `all_installs` of `component`, or `None` to disable it.
pub fn evaluate_candidate<'a>(
    problem: &Problem<'a>,
    solution: &Solution<'a>,
    component: Component,
    install: Option<&'a dyn Install>,
    all_installs: &[&dyn Install],
    is_selected: bool,
) -> CandidateEvaluation<'a> {
    let request = match install {
        Some(install) => Pin::find_shortest_unique_pin(install, all_installs).into(),
        None => ComponentRequest::Off,
    };
    let settings = SettingMap::from(Setting::Component(component, request));
    let candidate_solution = if is_selected {
        Cow::Borrowed(solution)
    } else {
        Cow::Owned(solve_problem(&problem.with_settings(&settings)))
    };
    let is_new =
        |finding: &Finding| !solution.findings.iter().any(|other| other.has_same_key(finding));
    let findings: Vec<Finding> = candidate_solution
        .findings
        .iter()
        .filter(|finding| finding.rule != RuleId::LockedInstallReplaced)
        .filter(|finding| {
            finding.has_subject(component) || (finding.is_error_or_warning() && is_new(finding))
        })
        .cloned()
        .collect();

    let name = component.get_display_name();
    let first_issue = findings.iter().find(|finding| finding.severity != Severity::Note);
    let reason = match (first_issue, solution.selection.get_install(component)) {
        (Some(finding), _) => finding.message.clone(),
        (None, Some(selected)) if is_selected => {
            format!("Selected: {}.", describe_preference(problem, component, selected))
        }
        (None, Some(selected)) if install.is_some() => format!(
            "Compatible, but {} is preferred: {}.",
            selected.format_label(),
            describe_preference(problem, component, selected)
        ),
        (None, Some(_)) => format!("Builds without {name}."),
        (None, None) if is_selected => "Selected.".to_owned(),
        (None, None) if problem.is_component_off(component) => {
            format!("Compatible, but {component}=off is set.")
        }
        (None, None) => format!("Compatible, but {name} is disabled."),
    };
    CandidateEvaluation { install, is_selected, settings, findings, reason }
}

/// Returns the most significant of the solver's criteria that `selected` satisfies.
fn describe_preference(problem: &Problem, component: Component, selected: &dyn Install) -> String {
    let info = component.get_info();
    let origins = selected.get_origins();
    if let ComponentRequest::Pin(pin) = problem.settings.get_request(component) {
        format!("requested by {component}={pin}")
    } else if problem.locked_selection.contains_install(component, selected) {
        "in the stored selection".to_owned()
    } else if let Some(InstallOrigin::EnvVar(name)) =
        origins.iter().find(|origin| component.is_selected_by(origin))
    {
        format!("set by the environment variable {name}")
    } else if origins.contains(&InstallOrigin::FirstOnPath) {
        if info.is_program { "first on PATH" } else { "in the first prefix on PATH" }.to_owned()
    } else if info.kind_names.is_empty() {
        "newest compatible version".to_owned()
    } else {
        "newest compatible version of the preferred kind".to_owned()
    }
}
