//! Computes the value and the status of each step for the sidebar.

use itertools::Itertools;

use super::arch::should_prompt_for_gpu;
use super::options::format_options_summary;
use crate::base::join_with_and;
use crate::component::Component;
use crate::model::{Finding, FindingSubject, Problem, Selection};
use crate::ops::Evaluation;
use crate::render::RowStatus;
use crate::rule_id::{CauseCategory, Severity};
use crate::settings::SettingKey;
use crate::solve::Solution;
use crate::tui::page::{Screen, StepState, WizardStep};

pub fn build_empty_step_states() -> Vec<StepState> {
    let create_state = |step| StepState {
        step,
        value: String::new(),
        is_empty: true,
        status: RowStatus::Blank,
        is_skipped: false,
    };
    WizardStep::list_steps().into_iter().map(create_state).collect()
}

/// Returns whether `step` contains a setting that can fix `finding`.
pub fn is_fixable_in_step(step: WizardStep, finding: &Finding) -> bool {
    match step {
        WizardStep::Project => {
            finding.rule.get_cause().get_category() == CauseCategory::Project
                && finding.subjects.is_empty()
        }
        WizardStep::Component(component) => finding.has_subject(component),
        WizardStep::Arch => finding.has_subject(FindingSubject::Arch),
        WizardStep::Options => {
            let mut keys = finding.suggested_fix.iter().flat_map(|fix| fix.settings.iter_keys());
            finding.has_subject(FindingSubject::Generator)
                || keys.any(|key| !matches!(key, SettingKey::Component(_) | SettingKey::Arch))
        }
        WizardStep::Review => true,
    }
}

pub fn build_step_states(evaluation: &Evaluation) -> Vec<StepState> {
    WizardStep::list_steps().into_iter().map(|step| build_step_state(evaluation, step)).collect()
}

fn build_step_state(evaluation: &Evaluation, step: WizardStep) -> StepState {
    let problem = &evaluation.problem;
    let Solution { selection, findings } = evaluation.get_solution();
    let worst_severity = findings
        .iter()
        .find(|finding| finding.severity != Severity::Note && is_fixable_in_step(step, finding))
        .map(|finding| finding.severity);
    let is_empty = match step {
        WizardStep::Component(component) => selection.get_install(component).is_none(),
        WizardStep::Arch => selection.arch.is_empty(),
        _ => false,
    };
    let status = match worst_severity {
        None if is_empty => RowStatus::Blank,
        severity => RowStatus::from_severity(severity),
    };
    let is_skipped =
        step == WizardStep::Arch && selection.cuda.is_none() && !should_prompt_for_gpu(problem);
    StepState {
        step,
        value: format_step_value(problem, selection, step),
        is_empty,
        status,
        is_skipped,
    }
}

fn format_step_value(problem: &Problem, selection: &Selection, step: WizardStep) -> String {
    match step {
        WizardStep::Project => problem.target.name.clone(),
        WizardStep::Component(component) => format_short_label(selection, component),
        WizardStep::Arch if selection.arch.is_empty() => "none".into(),
        WizardStep::Arch => selection.arch.iter().join(" "),
        WizardStep::Options => format_options_summary(problem, selection),
        WizardStep::Review => String::new(),
    }
}

/// Returns the label of the selected install without the component's name, which is the step title.
fn format_short_label(selection: &Selection, component: Component) -> String {
    let label = selection.format_label(component);
    match label.strip_prefix(component.get_display_name()).map(str::trim) {
        Some(suffix) if !suffix.is_empty() => suffix.to_owned(),
        _ => label.replace(" OpenCL", ""),
    }
}

/// Describes the steps whose value differs, other than that of `excluded_screen`, for example
/// `Compiler to GCC 12.2.0 and cuDNN to none`. Returns `None` if there are none.
pub fn format_step_changes(
    old_steps: &[StepState],
    new_steps: &[StepState],
    excluded_screen: Option<Screen>,
) -> Option<String> {
    let mut changes = Vec::new();
    for (old, new) in old_steps.iter().zip(new_steps) {
        // An empty architecture list is implied by disabling CUDA, which is already reported.
        let is_implied = new.step == WizardStep::Arch && new.is_empty;
        if old.value != new.value && Some(Screen::Step(new.step)) != excluded_screen && !is_implied
        {
            changes.push(format!("{} to {}", new.step.get_title(), new.value));
        }
    }
    if changes.is_empty() { None } else { Some(join_with_and(changes)) }
}
