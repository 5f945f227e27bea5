//! The settings of an imported file, grouped by their import status.

use indexmap::IndexMap;
use itertools::Itertools;

use super::line::{StyledLine, TextStyle, compute_max_width, pad_to_width};
use crate::import::{ImportStatus, ImportedSetting};

/// Longer values, such as lists of files, are truncated.
const MAX_VALUE_LENGTH: usize = 40;

/// If more settings than this have the same reason, only their names are shown.
const MAX_ASSIGNMENTS_PER_REASON: usize = 3;

pub fn render_imported_settings(entries: &[ImportedSetting]) -> Vec<StyledLine> {
    let mut lines = Vec::new();
    for (status, style, heading) in [
        (ImportStatus::Imported, TextStyle::Success, "Imported"),
        (ImportStatus::Ignored, TextStyle::Dim, "Ignored"),
        (ImportStatus::Unsupported, TextStyle::Warning, "Unsupported"),
    ] {
        let section: Vec<_> = entries.iter().filter(|entry| entry.status == Some(status)).collect();
        if section.is_empty() {
            continue;
        }
        lines.push(
            StyledLine::new(0, style, heading)
                .with_span(TextStyle::Dim, format!(" ({})", section.len())),
        );
        lines.extend(render_import_section(&section));
        lines.push(StyledLine::default());
    }
    lines
}

/// Renders the entries without a reason as a table, and then the others grouped by their reason.
fn render_import_section(entries: &[&ImportedSetting]) -> Vec<StyledLine> {
    let mut mapped_entries = Vec::new();
    let mut entries_by_reason: IndexMap<&str, Vec<&ImportedSetting>> = IndexMap::new();
    for &entry in entries {
        match entry.reason.as_deref() {
            Some(reason) => entries_by_reason.entry(reason).or_default().push(entry),
            None => mapped_entries.push(entry),
        }
    }
    let mut lines = render_mapping_table(&mapped_entries);
    for (reason, group) in entries_by_reason {
        lines.extend(render_reason_group(reason, &group));
    }
    lines
}

/// Renders each assignment next to the toolfit settings that it maps to.
fn render_mapping_table(entries: &[&ImportedSetting]) -> Vec<StyledLine> {
    let assignments = entries.iter().map(|entry| format_assignment(entry));
    let width = compute_max_width(assignments).min(2 * MAX_VALUE_LENGTH) + 2;
    let mut lines = Vec::new();
    for entry in entries {
        let settings = entry.settings.iter().map(|(key, value)| format!("{key}={value}")).join(" ");
        let settings = if settings.is_empty() { "no setting needed" } else { &settings };
        lines.push(
            StyledLine::from_plain_text(2, pad_to_width(&format_assignment(entry), width))
                .with_span(TextStyle::Dim, settings),
        );
    }
    lines
}

fn render_reason_group(reason: &str, entries: &[&ImportedSetting]) -> [StyledLine; 2] {
    let labels = if entries.len() > MAX_ASSIGNMENTS_PER_REASON {
        entries.iter().map(|entry| &entry.name).unique().join(", ")
    } else {
        entries.iter().map(|entry| format_assignment(entry)).unique().join(", ")
    };
    let prefix = if entries.len() > 1 { "Reason for each" } else { "Reason" };
    [
        StyledLine::from_plain_text(2, labels),
        StyledLine::new(4, TextStyle::Dim, format!("{prefix}: {}.", reason.trim_end_matches('.'))),
    ]
}

fn format_assignment(entry: &ImportedSetting) -> String {
    let ImportedSetting { name, value, .. } = entry;
    if value.is_empty() {
        name.clone()
    } else if value.len() <= MAX_VALUE_LENGTH {
        format!("{name}={value}")
    } else {
        format!("{name}={}...", &value[..value.floor_char_boundary(MAX_VALUE_LENGTH)])
    }
}
