//! The step that selects the target, which describes how to build the project.

use std::sync::Arc;

use itertools::Itertools;

use crate::render::{RowStatus, StyledLine, build_target_topic, render_detection_note};
use crate::rule_id::Severity;
use crate::target::{GENERIC_TARGET_NAME, Target};
use crate::tui::context::PageContext;
use crate::tui::page::{Page, PageRow, RowAction};

pub fn build_project_page(context: &PageContext) -> Page {
    let session = context.evaluation.session;
    let current_target = &session.configuration.target;
    let mut rows = session
        .workspace
        .targets
        .iter_targets()
        .sorted_by_key(|target| {
            (target.name != current_target.name, target.name != GENERIC_TARGET_NAME)
        })
        .map(|target| build_target_row(context, target))
        .collect_vec();
    // The notes of detection belong to no step, so show them in the first details that are visible.
    if let Some(first_row) = rows.first_mut() {
        let notes =
            context.evaluation.problem.machine.notes.iter().map(|note| render_detection_note(note));
        first_row.detail_lines.splice(0..0, notes);
    }
    let summary = match &session.workspace.project {
        Some(project) => {
            format!(
                "Found project {}.",
                project.project_name.as_ref().unwrap_or(&current_target.title)
            )
        }
        None => "No project was found.".to_owned(),
    };
    Page {
        intro: format!("{summary} The target defines its requirements and build variables."),
        help_text: Some(
            "Each project reads different variables and supports different versions. If your \
             project is not listed, select cmake, which sets the standard variables of CMake and \
             its Find modules."
                .into(),
        ),
        rows,
        ..Page::default()
    }
}

fn build_target_row(context: &PageContext, target: &Arc<Target>) -> PageRow {
    let session = context.evaluation.session;
    let os = context.evaluation.problem.machine.os;
    let detected_name =
        session.workspace.project.as_ref().and_then(|project| project.target.as_deref());
    let is_current = target.name == session.configuration.target.name;
    let action =
        if is_current { RowAction::Continue } else { RowAction::SelectTarget(Arc::clone(target)) };
    let mut row = PageRow {
        status: RowStatus::Ok,
        annotation: if detected_name == Some(&target.name) { "detected" } else { "" }.into(),
        is_current,
        ..PageRow::new(&target.name, action, build_target_topic(target).render_lines())
    };
    if !target.supports_os(os) {
        let message = format!("This target does not support {}.", os.get_display_name());
        add_target_problem(&mut row, Severity::Error, message);
    } else if let Some(name) = detected_name
        && !session.workspace.matches_target(target)
    {
        let message = format!("The source directory matches target {name}.");
        add_target_problem(&mut row, Severity::Warning, message);
    }
    row
}

fn add_target_problem(row: &mut PageRow, severity: Severity, message: String) {
    row.status = RowStatus::from_severity(Some(severity));
    row.detail_lines.insert(0, StyledLine::new(0, severity.into(), &message));
    row.status_reason = Some(message);
}
