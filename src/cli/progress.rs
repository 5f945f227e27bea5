//! Displays the progress of a build on standard error. On a terminal, one line is redrawn. Otherwise
//! a new line is printed for each step, and for each 10% of progress at most once per second.

use std::io::{IsTerminal, stderr};
use std::time::Duration;

use crossterm::cursor::MoveToColumn;
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};

use super::print::print_lines_to_stderr;
use crate::render::{StyledLine, render_build_progress};
use crate::runner::BuildProgress;

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

pub struct ProgressDisplay {
    is_enabled: bool,
    can_redraw: bool,
    last_update: DisplayedProgress,
}

#[derive(Default)]
struct DisplayedProgress {
    step_name: String,
    /// The completed fraction, in tenths.
    decile: u8,
    elapsed: Duration,
}

impl ProgressDisplay {
    pub fn new(is_enabled: bool) -> Self {
        Self {
            is_enabled,
            can_redraw: is_enabled && stderr().is_terminal(),
            last_update: DisplayedProgress::default(),
        }
    }

    pub fn update_progress(&mut self, progress: &BuildProgress) {
        let decile = (progress.completed_fraction.unwrap_or(0.0) * 10.0) as u8;
        let interval = progress.elapsed.saturating_sub(self.last_update.elapsed);
        let is_due = if self.can_redraw {
            interval >= REDRAW_INTERVAL
        } else {
            decile != self.last_update.decile && interval >= Duration::from_secs(1)
        };
        let is_new_step = self.last_update.step_name != progress.step_name;
        if !self.is_enabled || progress.step_name.is_empty() || !(is_due || is_new_step) {
            return;
        }
        let step_name = progress.step_name.clone();
        self.last_update = DisplayedProgress { step_name, decile, elapsed: progress.elapsed };
        let line = render_build_progress(progress);
        if self.can_redraw {
            // Truncate the line, because a wrapped line cannot be redrawn.
            let width =
                terminal::size().map_or(80, |(columns, _)| usize::from(columns.max(20))) - 1;
            let text: String = line.to_plain_text().chars().take(width).collect();
            execute!(stderr(), MoveToColumn(0), Print(text), Clear(ClearType::UntilNewLine)).ok();
        } else {
            print_lines_to_stderr(&[line]);
        }
    }

    pub fn print_line(&self, line: StyledLine) {
        self.clear_line();
        print_lines_to_stderr(&[line]);
    }

    pub fn clear_line(&self) {
        if self.can_redraw {
            execute!(stderr(), MoveToColumn(0), Clear(ClearType::UntilNewLine)).ok();
        }
    }
}
