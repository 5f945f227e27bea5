//! Computes how the row under the cursor would change the other steps and the script.

use itertools::Itertools;

use super::steps::{build_step_states, format_step_changes};
use crate::model::FindingSubject;
use crate::ops::Evaluation;
use crate::plan::STAMP_VARIABLE;
use crate::render::{StyledLine, TextStyle};
use crate::solve::Solution;
use crate::tui::context::PageContext;
use crate::tui::page::{Page, PageRow, RowAction, RowPreview, Screen};

pub fn build_row_preview(
    context: &PageContext,
    screen: Screen,
    page: &Page,
    row: &PageRow,
) -> RowPreview {
    let mut lines = Vec::new();
    if let Some(fix) = &row.fix {
        let label = StyledLine::new(0, TextStyle::Success, "Press f: ");
        lines.push(label.with_span(TextStyle::Plain, &fix.summary));
    }
    let mut changed_steps = Vec::new();
    let mut script_lines = Vec::new();
    if let RowAction::ApplyAndContinue(settings) | RowAction::ApplySettings(settings) = &row.action
    {
        let evaluation = context.evaluation.with_settings(settings);
        let new_steps = build_step_states(&evaluation);
        if let Some(changes) = format_step_changes(&page.steps, &new_steps, Some(screen)) {
            let label = StyledLine::new(0, TextStyle::Warning, "Also changes ");
            lines.push(label.with_span(TextStyle::Plain, changes + "."));
        }
        for (old, new) in page.steps.iter().zip(new_steps) {
            if old.value != new.value || old.status != new.status {
                changed_steps.push(new);
            }
        }
        script_lines = render_statement_diff(
            "Script changes:",
            &list_script_statements(&context.evaluation, context.evaluation.get_solution()),
            &list_script_statements(&evaluation, evaluation.get_solution()),
        );
    } else if let Some(subject) = row.subject {
        let statements = list_subject_statements(&context.evaluation, subject);
        script_lines = render_statement_diff("The script sets:", &[], &statements);
    }
    lines.extend(row.detail_lines.iter().cloned());
    while lines.last().is_some_and(|line| line.spans.is_empty()) {
        lines.pop();
    }
    let script_start_index = lines.len();
    lines.extend(script_lines);
    RowPreview { detail_lines: lines, script_start_index, changed_steps }
}

/// Returns the script statements that would be absent without the selection for `subject`.
fn list_subject_statements(evaluation: &Evaluation, subject: FindingSubject) -> Vec<String> {
    let mut reduced_solution = evaluation.get_solution().clone();
    let selection = &mut reduced_solution.selection;
    match subject.get_component() {
        Some(component) => selection.select_install(evaluation.problem.machine, component, None),
        None => selection.arch.clear(),
    }
    let other_statements = list_script_statements(evaluation, &reduced_solution);
    let mut statements = list_script_statements(evaluation, evaluation.get_solution());
    statements.retain(|statement| !other_statements.contains(statement));
    statements
}

/// Returns the arguments and variable assignments of the script, without any shell syntax.
fn list_script_statements(evaluation: &Evaluation, solution: &Solution) -> Vec<String> {
    let plan = evaluation.plan_script(solution);
    let mut statements = Vec::new();
    if let Some(vcvars) = &plan.environment.vcvars {
        statements.push(format!("{} {}", vcvars.vcvarsall.get_file_name(), vcvars.args.join(" ")));
    }
    if plan.build_system.runs_cmake() {
        statements.push(plan.generator.to_args().join(" "));
    }
    let cache_variables =
        plan.cache_variables.iter().map(|variable| (&variable.name, &variable.value));
    for (name, value) in cache_variables.chain(&plan.environment.variables) {
        if name != STAMP_VARIABLE {
            statements.push(format!("{name}={}", value.to_plain_string()));
        }
    }
    for toggle in plan.steps.iter().filter_map(|step| step.optional_step) {
        if toggle.is_enabled_by_default {
            statements.push(format!("{}=1", toggle.setting.get_env_var_name()));
        }
    }
    statements.into_iter().unique().collect()
}

/// Renders the added and removed statements under `heading`, or nothing if there are none.
fn render_statement_diff(heading: &str, old: &[String], new: &[String]) -> Vec<StyledLine> {
    let added_prefix = if old.is_empty() { "  " } else { "+ " };
    let mut lines = Vec::new();
    for statement in new.iter().filter(|statement| !old.contains(statement)) {
        let prefix = StyledLine::new(0, TextStyle::Success, added_prefix);
        lines.push(prefix.with_span(TextStyle::Plain, statement));
    }
    // A variable whose value changes is listed only with its new value.
    for statement in old {
        if new.iter().all(|other| get_statement_name(other) != get_statement_name(statement)) {
            lines.push(
                StyledLine::new(0, TextStyle::Error, "- ").with_span(TextStyle::Dim, statement),
            );
        }
    }
    if lines.is_empty() {
        return lines;
    }
    [vec![StyledLine::default(), StyledLine::new(0, TextStyle::Heading, heading)], lines].concat()
}

fn get_statement_name(statement: &str) -> &str {
    statement.split_once([' ', '=']).map_or(statement, |(name, _)| name)
}
