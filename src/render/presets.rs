//! One preset, the list of presets, and the comparison of two presets.

use itertools::Itertools;

use super::findings::render_check_report;
use super::line::{StyledLine, TextStyle, compute_max_width, pad_to_width};
use super::overview::{TITLE_WIDTH, render_overview_from_rows};
use super::status::RowStatus;
use crate::base::join_with_and;
use crate::ops::{
    ComparisonSection, PresetComparison, PresetComparisonRow, PresetEntry, PresetReport, SaveReport,
};
use crate::session::Session;
use crate::storage::RemovalReport;

const VERDICT_WIDTH: usize = 8;

/// Renders the output of `preset show`.
pub fn render_preset_details(session: &Session, report: &PresetReport) -> Vec<StyledLine> {
    let description = report.description.map(|text| format!(": {text}")).unwrap_or_default();
    let mut lines = vec![
        StyledLine::new(0, TextStyle::Heading, report.name.to_string())
            .with_span(TextStyle::Plain, description),
    ];
    lines.extend(render_preset_summary(report).into_iter().map(|line| line.with_extra_indent(2)));
    lines.push(StyledLine::default());
    lines.extend(render_overview_from_rows(session, &report.selection_rows));
    lines.extend(render_check_report(&report.check_report));
    lines
}

/// Renders where the preset is defined, and its settings.
pub fn render_preset_summary(report: &PresetReport) -> Vec<StyledLine> {
    let scope = match report.file {
        Some(file) => format!("{} ({file})", report.scope),
        None => report.scope.to_string(),
    };
    let mut lines = vec![render_field("Scope", &scope)];
    if let Some(parent) = report.extends {
        lines.push(render_field("Extends", &parent.to_string()));
    }
    let settings = report.list_requested_settings();
    let settings = settings.iter().map(|(key, value)| format!("{key}={value}")).join(" ");
    let settings = if settings.is_empty() { "none (every setting is auto)" } else { &settings };
    lines.push(render_field("Requested", settings));
    lines
}

/// Renders the preset's selection without paths.
pub fn render_preset_selection(report: &PresetReport) -> Vec<StyledLine> {
    report.selection_rows.iter().map(|row| render_field(row.title, &row.value)).collect()
}

fn render_field(title: &str, value: &str) -> StyledLine {
    StyledLine::new(0, TextStyle::Dim, pad_to_width(title, TITLE_WIDTH))
        .with_span(TextStyle::Plain, value)
}

pub fn get_preset_status_label(preset: &PresetEntry) -> &'static str {
    if preset.is_active {
        "active"
    } else if preset.is_generated {
        "written"
    } else {
        ""
    }
}

pub fn render_preset_table(presets: &[PresetEntry]) -> Vec<StyledLine> {
    let name_width = compute_max_width(presets.iter().map(|preset| &preset.name)) + 2;
    let status_width = compute_max_width(presets.iter().map(get_preset_status_label)) + 1;
    let render_message = |message: &str| {
        StyledLine::new(name_width + status_width + VERDICT_WIDTH, TextStyle::Dim, message)
    };
    let mut lines = Vec::new();
    for preset in presets {
        let line = StyledLine::new(0, TextStyle::Heading, pad_to_width(&preset.name, name_width))
            .with_span(
                TextStyle::Plain,
                pad_to_width(get_preset_status_label(preset), status_width),
            );
        match &preset.load_result {
            Ok(detected) => {
                let report = PresetReport::new(detected);
                let verdict = report.check_report.verdict;
                let style = RowStatus::from_verdict(verdict).get_style();
                lines.push(
                    line.with_span(style, pad_to_width(verdict.as_str(), VERDICT_WIDTH))
                        .with_span(TextStyle::Plain, report.description.unwrap_or_default()),
                );
                lines.extend(report.get_root_cause_message().map(render_message));
            }
            Err(error) => {
                lines
                    .push(line.with_span(TextStyle::Error, pad_to_width("invalid", VERDICT_WIDTH)));
                lines.push(render_message(&error.to_string()));
            }
        }
    }
    lines
}

pub fn render_preset_comparison(comparison: &PresetComparison) -> Vec<StyledLine> {
    let PresetComparison { presets, rows } = comparison;
    let [left_name, right_name] = presets.each_ref().map(|preset| preset.name.to_string());
    let name_width = compute_max_width(rows.iter().map(|row| &row.name)).max(8) + 2;
    let left_values = rows.iter().map(|row| get_cell_text(row, 0));
    let left_width = compute_max_width(left_values.chain([left_name.as_str()])) + 3;
    let mut lines = Vec::new();
    for section in rows.chunk_by(|left, right| left.section == right.section) {
        let title = match section[0].section {
            ComparisonSection::Requested => "Requested",
            ComparisonSection::Resolved => "Resolved",
        };
        let heading = pad_to_width(title, name_width + 2)
            + &pad_to_width(&left_name, left_width)
            + &right_name;
        lines.push(StyledLine::new(0, TextStyle::Heading, heading).without_wrapping());
        for row in section {
            let (marker, style) = if row.has_difference() {
                ("* ", TextStyle::Plain)
            } else {
                ("  ", TextStyle::Dim)
            };
            let left_cells = pad_to_width(&row.name, name_width)
                + &pad_to_width(get_cell_text(row, 0), left_width);
            lines.push(
                StyledLine::new(0, TextStyle::Warning, marker)
                    .with_span(style, left_cells)
                    .with_span(style, get_cell_text(row, 1)),
            );
        }
        lines.push(StyledLine::default());
    }
    for preset in presets {
        if let Some(message) = preset.get_root_cause_message() {
            let label = format!("{}: ", preset.name);
            lines.push(StyledLine::from_plain_text(0, label).with_span(TextStyle::Dim, message));
        }
    }
    lines.push(StyledLine::new(0, TextStyle::Dim, "* marks a difference."));
    lines
}

fn get_cell_text(row: &PresetComparisonRow, preset_index: usize) -> &str {
    row.values[preset_index].as_deref().unwrap_or("-")
}

pub fn render_saved_file(report: &SaveReport) -> Vec<StyledLine> {
    let mut lines = vec![
        StyledLine::new(0, TextStyle::Success, "Saved ")
            .with_span(TextStyle::Plain, report.file.display().to_string()),
    ];
    if report.is_shadowed {
        let warning = "In this checkout, the team's preset of that name takes precedence.";
        lines.push(StyledLine::new(0, TextStyle::Warning, warning));
    }
    lines
}

pub fn render_removal_result(report: &RemovalReport) -> Vec<StyledLine> {
    let mut lines = Vec::new();
    for (style, label, items) in [
        (TextStyle::Success, "Removed ", &report.removed_items),
        (TextStyle::Warning, "Kept ", &report.kept_items),
    ] {
        if !items.is_empty() {
            lines.push(
                StyledLine::new(0, style, label).with_span(TextStyle::Plain, join_with_and(items)),
            );
        }
    }
    lines
}
