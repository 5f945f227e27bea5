//! The project, its selection, and the options that override the preset.

use super::findings::render_check_report;
use super::line::{StyledLine, TextStyle, compute_max_width, pad_to_width};
use crate::advise::CheckReport;
use crate::ops::{Evaluation, SelectionRow, build_selection_rows};
use crate::session::Session;

pub(super) const TITLE_WIDTH: usize = 10;

pub fn render_overview(evaluation: &Evaluation) -> Vec<StyledLine> {
    let rows = build_selection_rows(&evaluation.problem, &evaluation.get_check_report().selection);
    render_overview_from_rows(evaluation.session, &rows)
}

pub fn render_overview_and_report(
    evaluation: &Evaluation,
    report: &CheckReport,
) -> Vec<StyledLine> {
    [render_overview(evaluation), render_check_report(report)].concat()
}

pub(super) fn render_overview_from_rows(
    session: &Session,
    rows: &[SelectionRow],
) -> Vec<StyledLine> {
    let values_with_path = rows.iter().filter(|row| row.path.is_some()).map(|row| &row.value);
    let value_width = compute_max_width(values_with_path) + 2;
    let mut lines = vec![render_project_heading(session)];
    for row in rows {
        let title = pad_to_width(row.title, TITLE_WIDTH);
        lines.push(match &row.path {
            Some(path) => {
                StyledLine::from_plain_text(2, title + &pad_to_width(&row.value, value_width))
                    .with_span(TextStyle::Dim, path.as_str())
            }
            None => StyledLine::from_plain_text(2, title).with_span(TextStyle::Plain, &row.value),
        });
    }
    let options = session.configuration.format_override_options();
    if !options.is_empty() {
        let title = pad_to_width("Overrides", TITLE_WIDTH);
        lines.push(StyledLine::from_plain_text(2, title).with_span(TextStyle::Dim, options));
    }
    lines
}

fn render_project_heading(session: &Session) -> StyledLine {
    let Session { workspace, machine_source, configuration } = session;
    let project_name = workspace.project.as_ref().map_or("No project", |project| {
        project.project_name.as_ref().unwrap_or(&configuration.target.title)
    });
    let machine = machine_source.get_file_name().map(|name| format!(", machine {name}"));
    let details = format!(
        " (target {}, preset {}{})",
        configuration.target.name,
        configuration.preset.name,
        machine.unwrap_or_default()
    );
    StyledLine::new(0, TextStyle::Heading, project_name).with_span(TextStyle::Plain, details)
}
