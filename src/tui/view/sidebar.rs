//! The sidebar: the state of each step, the lesson's goal and the machine's GPUs.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::{Borders, Paragraph};

use super::theme::Theme;
use super::truncate::{to_cell_count, truncate_end, wrap_lines};
use crate::render::{StyledLine, TextStyle, pad_to_width};
use crate::tui::app::App;
use crate::tui::page::{Screen, StepState};

/// The width of the longest step title plus a space.
const TITLE_WIDTH: usize = 10;

pub fn draw_sidebar(frame: &mut Frame, app: &mut App, theme: Theme, area: Rect) {
    let block = theme.build_block().borders(Borders::ALL);
    let inner = block.inner(area);
    let steps = &app.page.steps;
    let mut lines =
        steps.iter().map(|state| render_step(app, theme, state, inner.width)).collect_vec();
    lines.extend(wrap_lines(&render_goal_and_gpus(app), inner.width.saturating_sub(1)));
    frame.render_widget(Paragraph::new(theme.render_lines(&lines)).block(block), area);
    app.hit_areas.step_list =
        Rect { height: inner.height.min(to_cell_count(steps.len())), ..inner };
}

/// Renders a step. If the row under the cursor would change it, shows the new value after a `>`.
fn render_step(app: &App, theme: Theme, current_state: &StepState, width: u16) -> StyledLine {
    let step = current_state.step;
    let changed_state = app.row_preview.changed_steps.iter().find(|state| state.step == step);
    let state = changed_state.unwrap_or(current_state);
    let (title_prefix, title_style) = if app.screen == Screen::Step(step) {
        ('>', TextStyle::Heading)
    } else {
        (' ', TextStyle::Plain)
    };
    let (value_prefix, value_style) = if state.value == current_state.value {
        (' ', TextStyle::Dim)
    } else {
        ('>', TextStyle::Warning)
    };
    let title = pad_to_width(step.get_title(), TITLE_WIDTH);
    // The two prefixes and the status symbol take three columns.
    let value = truncate_end(&state.value, usize::from(width).saturating_sub(TITLE_WIDTH + 3));
    StyledLine::new(0, title_style, format!("{title_prefix}{title}"))
        .with_span(state.status.get_style(), theme.get_status_symbol(state.status))
        .with_span(value_style, format!("{value_prefix}{value}"))
}

fn render_goal_and_gpus(app: &App) -> Vec<StyledLine> {
    let mut lines = vec![StyledLine::default()];
    if let Some(progress) = &app.lesson_progress
        && let Some(lesson) = progress.get_current_lesson()
    {
        lines.extend([
            StyledLine::new(1, TextStyle::Heading, "Goal"),
            StyledLine::from_plain_text(1, &lesson.goal),
            StyledLine::default(),
        ]);
    }
    for gpu in app.machine.iter_nvidia_gpus().dedup() {
        lines.push(StyledLine::new(1, TextStyle::Dim, gpu.format_label()));
        if let Some(version) = gpu.driver_version {
            lines.push(StyledLine::new(1, TextStyle::Dim, format!("Driver {version}")));
        }
    }
    if app.machine.is_nvidia_gpu_absent() {
        lines.push(StyledLine::new(1, TextStyle::Dim, "No NVIDIA GPU"));
    }
    lines
}
