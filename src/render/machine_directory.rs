//! The results for a directory of machine files, grouped by root cause.

use super::line::{StyledLine, TextStyle, compute_max_width, pad_to_width};
use super::status::RowStatus;
use crate::ops::MachineDirectoryReport;

pub fn render_machine_directory(report: &MachineDirectoryReport) -> Vec<StyledLine> {
    let name_width = compute_max_width(report.machines.iter().map(|result| &result.file_name)) + 2;
    let mut lines = Vec::new();
    for group in report.machines.chunk_by(|left, right| left.group_label == right.group_label) {
        let status = group[0].verdict.map_or(RowStatus::Error, RowStatus::from_verdict);
        lines.push(
            StyledLine::new(0, status.get_style(), &group[0].group_label)
                .with_span(TextStyle::Dim, format!(" ({})", group.len())),
        );
        lines.extend(group.iter().map(|result| {
            StyledLine::from_plain_text(2, pad_to_width(&result.file_name, name_width))
                .with_span(TextStyle::Plain, &result.summary)
        }));
    }
    lines
}
