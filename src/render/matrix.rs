//! The compatibility matrices of `toolfit grid`, laid out for 80 columns.

use itertools::Itertools;

use super::line::{StyledLine, TextStyle, pad_to_width};
use super::status::RowStatus;
use crate::model::Verdict;
use crate::rules::{CompatibilityMatrix, MatrixAxis, MatrixRow};

const LABEL_WIDTH: usize = 13;
const CELL_WIDTH: usize = 2;
const LEGEND: &str = "+ compatible   ! may fail   ? unknown   . incompatible   * on this machine";

pub fn render_compatibility_matrices(matrices: &[CompatibilityMatrix]) -> Vec<StyledLine> {
    let mut lines = vec![StyledLine::from_plain_text(0, LEGEND)];
    for matrix in matrices {
        lines.extend([StyledLine::default(), render_matrix_title(matrix.axis)]);
        lines.extend(render_column_headers(matrix));
        lines.extend(matrix.rows.iter().map(|row| render_matrix_row(matrix.axis, row)));
    }
    lines
}

fn render_matrix_title(axis: MatrixAxis) -> StyledLine {
    let (title, note) = match axis {
        MatrixAxis::Msvc => ("CUDA and MSVC toolsets", ""),
        MatrixAxis::Gcc => ("CUDA and GCC", ""),
        MatrixAxis::Clang => ("CUDA and Clang", ""),
        MatrixAxis::Gpu => ("CUDA and GPUs", " (! is PTX only; a * row also checks the driver)"),
    };
    StyledLine::new(0, TextStyle::Heading, title).with_span(TextStyle::Dim, note)
}

/// Renders the major and the minor CUDA versions on separate lines, and marks the installed ones.
fn render_column_headers(matrix: &CompatibilityMatrix) -> Vec<StyledLine> {
    let columns = &matrix.columns;
    let major_versions: String = columns
        .chunk_by(|left, right| left.release.get_major() == right.release.get_major())
        .map(|series| {
            pad_to_width(&series[0].release.get_major().to_string(), CELL_WIDTH * series.len())
        })
        .collect();
    let minor_versions: String = columns
        .iter()
        .map(|column| pad_to_width(&column.release.get_minor().to_string(), CELL_WIDTH))
        .collect();
    let mut lines = vec![
        render_header_line("CUDA major", &major_versions),
        render_header_line("     minor", &minor_versions),
    ];
    if columns.iter().any(|column| column.is_installed) {
        let markers: String =
            columns.iter().map(|column| if column.is_installed { "* " } else { "  " }).collect();
        lines.push(render_header_line("", &markers));
    }
    lines
}

fn render_header_line(label: &str, cells: &str) -> StyledLine {
    StyledLine::new(1, TextStyle::Dim, pad_to_width(label, LABEL_WIDTH))
        .with_span(TextStyle::Heading, cells.trim_end())
}

fn render_matrix_row(axis: MatrixAxis, row: &MatrixRow) -> StyledLine {
    let label: String = format_row_label(axis, row).chars().take(LABEL_WIDTH - 1).collect();
    let (marker, label_style) =
        if row.is_installed { ("*", TextStyle::Heading) } else { (" ", TextStyle::Plain) };
    let mut line =
        StyledLine::new(0, label_style, format!("{marker}{}", pad_to_width(&label, LABEL_WIDTH)));
    for &verdict in &row.verdicts {
        line = line.with_span(
            get_cell_style(verdict),
            pad_to_width(get_verdict_symbol(verdict), CELL_WIDTH),
        );
    }
    line.without_wrapping()
}

fn format_row_label(axis: MatrixAxis, row: &MatrixRow) -> String {
    match (axis, &row.product_name) {
        (MatrixAxis::Gpu, Some(names)) => format!("{:>4} {}", row.label, shorten_gpu_name(names)),
        // The title already says "MSVC".
        (MatrixAxis::Msvc, _) => row.label.split(' ').skip(1).join(" "),
        _ => row.label.clone(),
    }
}

/// Returns up to two words of the first of the comma-separated `names`, without its brand.
fn shorten_gpu_name(names: &str) -> String {
    let first_name = names.split_once(',').map_or(names, |(first_name, _)| first_name);
    first_name
        .split_whitespace()
        .filter(|word| !["NVIDIA", "GeForce", "Jetson"].contains(word))
        .take(2)
        .filter(|word| *word != "series")
        .join(" ")
}

fn get_verdict_symbol(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "+",
        Verdict::Warn => "!",
        Verdict::Unknown => "?",
        Verdict::Fail => ".",
    }
}

/// Incompatible cells are dimmed instead of red, so that the compatible ones stand out.
fn get_cell_style(verdict: Verdict) -> TextStyle {
    match verdict {
        Verdict::Fail => TextStyle::Dim,
        _ => RowStatus::from_verdict(verdict).get_style(),
    }
}
