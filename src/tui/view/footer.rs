//! The footer: the status message, the input field and the key hints.

use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::widgets::Paragraph;
use tui_input::Input;
use unicode_width::UnicodeWidthStr;

use super::theme::Theme;
use super::truncate::{to_cell_count, truncate_end, wrap_lines};
use crate::render::{StyledLine, TextStyle};
use crate::tui::app::{App, InputMode, KeyHintArea};
use crate::tui::keys::{KEY_BINDINGS, KeyBinding, KeyCommand};

/// The height is fixed, so that the layout does not shift when the set of hints changes.
const KEY_HINT_LINE_COUNT: u16 = 2;
const KEY_HINT_SPACING: u16 = 2;
const MAX_MESSAGE_LINES: usize = 3;

struct KeyHint {
    key: KeyCode,
    key_name: &'static str,
    label: &'static str,
}

impl KeyHint {
    fn new(key: KeyCode, key_name: &'static str, label: &'static str) -> Self {
        Self { key, key_name, label }
    }
}

struct InputField {
    label: String,
    input: Input,
}

pub struct Footer {
    theme: Theme,
    message_lines: Vec<StyledLine>,
    input_field: Option<InputField>,
    key_hints: Vec<KeyHint>,
}

impl Footer {
    pub fn new(app: &App, theme: Theme, width: u16) -> Self {
        let message = match &app.mode {
            InputMode::Confirm { question, .. } => {
                Some(StyledLine::new(0, TextStyle::Warning, question))
            }
            _ => app.message.clone(),
        };
        let mut message_lines = wrap_lines(&message.map(|line| line.with_extra_indent(1)), width);
        message_lines.truncate(MAX_MESSAGE_LINES);
        let input_field = match &app.mode {
            InputMode::Prompt(prompt) => {
                Some(InputField { label: prompt.get_label(), input: prompt.input.clone() })
            }
            InputMode::Filter => {
                Some(InputField { label: "Filter".into(), input: app.row_list.filter.clone() })
            }
            _ => None,
        };
        Self { theme, message_lines, input_field, key_hints: list_key_hints(app, theme) }
    }

    fn get_section_heights(&self) -> [u16; 3] {
        let input_height = u16::from(self.input_field.is_some());
        [to_cell_count(self.message_lines.len()), input_height, KEY_HINT_LINE_COUNT]
    }

    pub fn get_height(&self) -> u16 {
        self.get_section_heights().iter().sum()
    }

    pub fn draw_footer(mut self, frame: &mut Frame, app: &mut App, area: Rect) {
        let [message_area, input_area, keys_area] =
            Layout::vertical(self.get_section_heights().map(Constraint::Length)).areas(area);
        frame.render_widget(
            Paragraph::new(self.theme.render_lines(&self.message_lines)),
            message_area,
        );
        self.draw_input_field(frame, input_area);
        // Remove hints from the end until they fit, but keep the last two: help and quit.
        let hint_areas = loop {
            if let Some(hint_areas) = compute_hint_areas(&self.key_hints, keys_area) {
                break hint_areas;
            }
            self.key_hints.remove(self.key_hints.len().saturating_sub(3));
        };
        for (area, hint) in hint_areas.into_iter().zip(self.key_hints) {
            let line = StyledLine::new(0, TextStyle::Heading, hint.key_name)
                .with_span(TextStyle::Dim, format!(" {}", hint.label));
            frame.render_widget(self.theme.render_line(&line), area);
            app.hit_areas.key_hints.push(KeyHintArea { area, key: hint.key });
        }
    }

    fn draw_input_field(&self, frame: &mut Frame, area: Rect) {
        let Some(InputField { label, input }) = &self.input_field else { return };
        let label = format!(" {}: ", truncate_end(label, usize::from(area.width) * 2 / 3));
        let widths = [Constraint::Length(to_cell_count(label.width())), Constraint::Fill(1)];
        let [label_area, value_area] = Layout::horizontal(widths).areas(area);
        frame.render_widget(self.theme.render_text(TextStyle::Heading, &label), label_area);
        let scroll_offset = input.visual_scroll(usize::from(value_area.width).saturating_sub(1));
        let value = Paragraph::new(self.theme.render_text(TextStyle::Plain, input.value()));
        frame.render_widget(value.scroll((0, to_cell_count(scroll_offset))), value_area);
        let column = to_cell_count(input.visual_cursor().saturating_sub(scroll_offset));
        frame.set_cursor_position((value_area.x.saturating_add(column), value_area.y));
    }
}

/// Lays out `hints` from left to right with wrapping. Returns `None` if they overflow `area`.
fn compute_hint_areas(hints: &[KeyHint], area: Rect) -> Option<Vec<Rect>> {
    let mut hint_areas = Vec::new();
    let mut x = 1;
    let mut y = area.y;
    for hint in hints {
        let width = to_cell_count(hint.key_name.width() + 1 + hint.label.width());
        if x + width > area.width {
            x = 1;
            y += 1;
        }
        if y >= area.bottom() {
            return None;
        }
        hint_areas.push(Rect::new(x, y, width, 1));
        x += width + KEY_HINT_SPACING;
    }
    Some(hint_areas)
}

fn list_key_hints(app: &App, theme: Theme) -> Vec<KeyHint> {
    match &app.mode {
        InputMode::Prompt(prompt) => {
            let mut hints = vec![
                KeyHint::new(KeyCode::Enter, "Enter", "confirm"),
                KeyHint::new(KeyCode::Esc, "Esc", "cancel"),
            ];
            if prompt.accepts_path() {
                hints.push(KeyHint::new(KeyCode::Tab, "Tab", "complete"));
            }
            hints
        }
        InputMode::Filter => vec![
            KeyHint::new(KeyCode::Enter, "Enter", "apply filter"),
            KeyHint::new(KeyCode::Esc, "Esc", "clear filter"),
        ],
        InputMode::Confirm { .. } => vec![
            KeyHint::new(KeyCode::Char('y'), "y", "yes"),
            KeyHint::new(KeyCode::Char('n'), "n", "no"),
        ],
        InputMode::Normal | InputMode::Pager(_) => {
            KEY_BINDINGS.iter().filter_map(|binding| build_key_hint(app, theme, binding)).collect()
        }
    }
}

fn build_key_hint(app: &App, theme: Theme, binding: &KeyBinding) -> Option<KeyHint> {
    let label = app.get_command_state(binding.command).get_label()?;
    let key_name = match binding.command {
        KeyCommand::Up => theme.get_up_down_label(),
        _ => binding.key_names.first()?,
    };
    Some(KeyHint::new(*binding.keys.first()?, key_name, label))
}
