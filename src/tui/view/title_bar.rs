//! The top line: the source directory, the preset and the machine file.

use unicode_width::UnicodeWidthStr;

use super::truncate::truncate_start;
use crate::render::{StyledLine, TextStyle};
use crate::tui::app::App;
use crate::tui::page::Screen;

const PREFIX: &str = " toolfit  ";
const MAX_MACHINE_NAME_WIDTH: usize = 24;

pub fn render_title_bar(app: &App, width: u16) -> StyledLine {
    let line = StyledLine::new(0, TextStyle::Heading, PREFIX);
    if let Some(progress) = &app.lesson_progress {
        let title = match progress.get_current_lesson() {
            Some(lesson) if app.screen != Screen::Lessons => format!("Lesson: {}", lesson.title),
            _ => "learn".to_owned(),
        };
        return line.with_span(TextStyle::Plain, title);
    }
    let session = &app.session;
    let mut suffix = String::new();
    if let Screen::Step(_) = app.screen {
        suffix += &format!("  preset {}", session.configuration.preset.name);
    }
    if let Some(name) = session.machine_source.get_file_name() {
        suffix += &format!("  machine {}", truncate_start(name, MAX_MACHINE_NAME_WIDTH));
    }
    let path_width = usize::from(width).saturating_sub(PREFIX.len() + suffix.width() + 1);
    let source_dir = truncate_start(session.workspace.source_dir.as_str(), path_width);
    line.with_span(TextStyle::Plain, source_dir).with_span(TextStyle::Dim, suffix)
}
