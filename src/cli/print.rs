//! Writes to standard output and standard error, with color only on a terminal. Write errors are
//! ignored, so that a closed pipe (`toolfit detect | head`) does not fail the command.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::args::OutputFormatArgs;
use crate::base::sanitize_control_chars;
use crate::render::{StyledLine, StyledSpan, TextStyle};

/// Text is wrapped at this column even in a wider terminal, because longer lines are hard to read.
const MAX_WIDTH: usize = 120;

fn get_ansi_style(style: TextStyle) -> Style {
    match style {
        TextStyle::Plain => Style::new(),
        TextStyle::Heading => Style::new().bold(),
        TextStyle::Dim => Style::new().dimmed(),
        TextStyle::Success => AnsiColor::Green.on_default(),
        TextStyle::Warning => AnsiColor::Yellow.on_default(),
        TextStyle::Error => AnsiColor::Red.on_default().bold(),
        TextStyle::Command => AnsiColor::Cyan.on_default(),
    }
}

/// Returns the column at which to wrap. Output to a file or a pipe is not wrapped, so that it can be
/// searched.
fn get_wrap_width(stream: &impl IsTerminal) -> usize {
    if stream.is_terminal()
        && let Ok((column_count @ 1.., _)) = crossterm::terminal::size()
    {
        usize::from(column_count).min(MAX_WIDTH)
    } else {
        usize::MAX
    }
}

fn format_styled_lines(lines: &[StyledLine], width: usize) -> String {
    let mut output = String::new();
    for line in lines.iter().flat_map(|line| line.wrap_to_width(width, false)) {
        output += &" ".repeat(line.indent);
        for StyledSpan { style, text } in &line.spans {
            let style = get_ansi_style(*style);
            output += &format!("{style}{text}{style:#}");
        }
        output.push('\n');
    }
    output
}

pub fn print_lines(lines: &[StyledLine]) {
    let text = format_styled_lines(lines, get_wrap_width(&io::stdout()));
    anstream::stdout().write_all(text.as_bytes()).ok();
}

pub fn print_lines_to_stderr(lines: &[StyledLine]) {
    let text = format_styled_lines(lines, get_wrap_width(&io::stderr()));
    anstream::stderr().write_all(text.as_bytes()).ok();
}

pub fn print_error(error: &dyn Display) {
    writeln!(
        anstream::stderr(),
        "{0}error:{0:#} {1}",
        get_ansi_style(TextStyle::Error),
        sanitize_control_chars(&error.to_string())
    )
    .ok();
}

/// Prints `text` without wrapping, styling or sanitizing it.
pub fn print_raw_text(text: &str) {
    io::stdout().write_all(text.as_bytes()).ok();
}

pub fn print_json(value: &impl Serialize) {
    match serde_json::to_string_pretty(value) {
        Ok(text) => print_raw_text(&(text + "\n")),
        Err(error) => print_error(&error),
    }
}

/// Prints `report` as JSON if `--json` was passed, and otherwise the result of `render_lines`.
pub fn print_report(
    format: &OutputFormatArgs,
    report: &impl Serialize,
    render_lines: impl FnOnce() -> Vec<StyledLine>,
) {
    if format.json { print_json(report) } else { print_lines(&render_lines()) }
}
