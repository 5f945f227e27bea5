//! Scrollable full-screen text: the help, the glossary, the compatibility matrix or a build log.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use itertools::Itertools;

use super::context::find_applicable_fix;
use super::keys::KEY_BINDINGS;
use super::page::Page;
use super::task::TaskResult;
use crate::catalog::{find_terms_in_text, get_glossary_terms};
use crate::machine::Machine;
use crate::model::Fix;
use crate::ops::build_matrices;
use crate::render::{StyledLine, TextStyle, pad_to_width, render_compatibility_matrices};
use crate::rules::MatrixAxis;
use crate::runner::BuildStatus;

/// The scrollback limit. The log file retains the complete output of a build.
const MAX_PAGER_LINES: usize = 10_000;
const KEY_COLUMN_WIDTH: usize = 17;

#[derive(Default)]
pub struct Pager {
    pub title: String,
    pub lines: VecDeque<StyledLine>,
    /// The index of the first visible line, or `None` to follow the end of the output.
    pub scroll_offset: Option<usize>,
    /// The `scroll_offset` at which the last line is visible. Updated on each draw.
    pub max_scroll_offset: usize,
    /// The number of visible terminal rows. Updated on each draw.
    pub viewport_height: usize,
    /// The progress or the result of the task, which is shown after the title.
    pub status: Option<StyledLine>,
    pub running_task: Option<RunningTask>,
    pub fix: Option<Fix>,
}

/// The background task that is appending lines to a pager.
pub enum RunningTask {
    Verify,
    Build { cancel_flag: Arc<AtomicBool> },
}

impl Pager {
    pub fn new(title: impl Into<String>, lines: Vec<StyledLine>) -> Self {
        Self { title: title.into(), lines: lines.into(), scroll_offset: Some(0), ..Self::default() }
    }

    pub fn from_task(title: &str, task: RunningTask, lines: Vec<StyledLine>) -> Self {
        Self { scroll_offset: None, running_task: Some(task), ..Self::new(title, lines) }
    }

    pub fn push_line(&mut self, line: StyledLine) {
        self.lines.push_back(line);
        if self.lines.len() > MAX_PAGER_LINES {
            self.lines.pop_front();
            self.scroll_offset = self.scroll_offset.map(|offset| offset.saturating_sub(1));
        }
    }

    /// Appends the lines of `result`, and scrolls to the end.
    pub fn finish_task(&mut self, result: &TaskResult) {
        let has_passed = result.status == BuildStatus::Passed;
        // The result of a successful build repeats the final lines of the script's output.
        let last_lines = self.lines.iter().rev().take(result.lines.len());
        let last_lines = last_lines.map(StyledLine::to_plain_text).collect_vec();
        for line in &result.lines {
            let is_duplicate =
                has_passed && !line.spans.is_empty() && last_lines.contains(&line.to_plain_text());
            if !is_duplicate {
                self.push_line(line.clone());
            }
        }
        let style = if has_passed { TextStyle::Success } else { TextStyle::Error };
        self.status = Some(StyledLine::new(0, style, result.status.as_str()));
        self.scroll_offset = None;
        self.running_task = None;
        let mut errors = result.findings.iter().filter(|finding| finding.is_error());
        self.fix = errors.find_map(|finding| find_applicable_fix(finding, false));
    }

    /// Scrolls down by `delta` lines. Reaching the end resumes following the output.
    pub fn scroll_lines(&mut self, delta: isize) {
        let offset =
            self.scroll_offset.unwrap_or(self.max_scroll_offset).saturating_add_signed(delta);
        self.scroll_offset = (offset < self.max_scroll_offset).then_some(offset);
    }

    pub fn build_key_help() -> Self {
        let mut lines = KEY_BINDINGS
            .iter()
            .map(|binding| render_help_entry(&binding.key_names.join(" "), binding.help_text))
            .collect_vec();
        lines.extend([
            render_help_entry("1, 2, 3", "Move to the preset with that number"),
            render_help_entry(
                "Mouse",
                "Click a row, step or key hint; click a row twice to select",
            ),
            StyledLine::default(),
            render_help_entry("ok", "Compatible"),
            render_help_entry("warn  !", "Expected to build, but has a warning"),
            render_help_entry("?", "Unknown: a check could not be run"),
            render_help_entry("fail  x", "Incompatible. You can still select it to see the error"),
            render_help_entry("*", "The current selection"),
        ]);
        Self::new("Keys", lines)
    }

    /// Shows the help text of `page` and the glossary. The terms that occur in that text or in
    /// `detail_lines` are listed first.
    pub fn build_page_help(page: &Page, detail_lines: &[StyledLine]) -> Self {
        let mut lines = Vec::new();
        for paragraph in std::iter::once(&page.intro).chain(&page.help_text) {
            lines.extend([StyledLine::from_plain_text(0, paragraph), StyledLine::default()]);
        }
        let text = lines.iter().chain(detail_lines).map(StyledLine::to_plain_text).join(" ");
        let used_terms = find_terms_in_text(&text);
        lines.extend(used_terms.iter().flat_map(|term| term.render_lines()));
        lines.push(StyledLine::new(0, TextStyle::Dim, "Other glossary terms:"));
        lines.push(StyledLine::default());
        for term in get_glossary_terms() {
            if used_terms.iter().all(|used_term| used_term.name != term.name) {
                lines.extend(term.render_lines());
            }
        }
        Self::new(&page.title, lines)
    }

    /// Shows the compiler matrices before the GPU matrix, unless `is_gpu_matrix_first`.
    pub fn build_compatibility_matrices(machine: &Machine, is_gpu_matrix_first: bool) -> Self {
        let mut axes = MatrixAxis::list_axes_for_os(machine.os).to_vec();
        if is_gpu_matrix_first {
            axes.rotate_right(1);
        }
        let matrices = build_matrices(machine, &axes).matrices;
        Self::new("Compatibility matrix", render_compatibility_matrices(&matrices))
    }
}

fn render_help_entry(key_names: &str, help_text: &str) -> StyledLine {
    StyledLine::new(2, TextStyle::Heading, pad_to_width(key_names, KEY_COLUMN_WIDTH))
        .with_span(TextStyle::Plain, help_text)
}
