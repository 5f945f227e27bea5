//! Notes on changes of the machine since the files were generated that are not errors.

use crate::catalog::create_finding;
use crate::component::Component;
use crate::model::{Finding, Problem, Selection};
use crate::rule_id::{RuleId, Severity};

pub fn list_drift_findings(problem: &Problem, selection: &Selection) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Component::ALL
        .iter()
        .filter_map(|&component| find_install_drift(problem, selection, component))
        .collect();
    if let Some(tools) = &problem.machine.tools {
        for path in &problem.locked_selection.tool_paths {
            if tools.iter().all(|tool| tool.path.as_ref() != Some(path)) {
                let message = format!("The generated script runs {path}, which was not found.");
                findings.push(create_finding(Severity::Note, RuleId::OutdatedFiles, &[], message));
            }
        }
    }
    findings
}

/// Returns a note if the locked install of `component` still exists, but is no longer selected or
/// was updated in place.
fn find_install_drift(
    problem: &Problem,
    selection: &Selection,
    component: Component,
) -> Option<Finding> {
    let locked = problem.locked_selection.get_locked_install(component)?;
    let installs = problem.machine.list_installs(component)?;
    let install = installs.into_iter().find(|install| locked.matches_install(*install))?;
    let create_note =
        |rule, message| create_finding(Severity::Note, rule, &[component.into()], message);
    if !selection.get_install(component).is_some_and(|selected| locked.matches_install(selected)) {
        let message = format!(
            "{} from the stored selection is no longer compatible. The new selection is {}.",
            locked.label,
            selection.format_label(component)
        );
        Some(create_note(RuleId::LockedInstallReplaced, message))
    } else if locked.version != install.get_version() {
        let message = format!(
            "{} changed to {} after the files were generated. Regenerating them clears the CMake \
             cache.",
            locked.label,
            install.format_with_path()
        );
        Some(create_note(RuleId::OutdatedFiles, message))
    } else {
        None
    }
}
