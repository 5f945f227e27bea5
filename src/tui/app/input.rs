//! Converts key, paste and mouse events into commands.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};
use tui_input::InputRequest;
use tui_input::backend::crossterm::EventHandler;

use super::state::{App, ExitState, InputMode};
use crate::render::TextStyle;
use crate::tui::keys::{KeyCommand, find_key_command};
use crate::tui::page::{RowAction, Screen};
use crate::tui::prompt::{MAX_INPUT_BYTES, Prompt};

impl App {
    pub fn handle_event(&mut self, event: Event) {
        match (event, &mut self.pending_detection) {
            // Windows reports key releases as well as key presses.
            (Event::Key(key), _) if key.kind == KeyEventKind::Release => {}
            (Event::Key(key), _)
                if key.code.is_char('c') && key.modifiers == KeyModifiers::CONTROL =>
            {
                self.handle_interrupt()
            }
            _ if self.hit_areas.is_terminal_too_small => {}
            // Without any changes to lose, quit without waiting for detection.
            (Event::Key(key), Some(pending))
                if key.code.is_char('q')
                    && pending.buffered_events.is_empty()
                    && self.undo_stack.is_empty() =>
            {
                self.pending_effects.exit_state = Some(ExitState::default())
            }
            (event @ (Event::Key(_) | Event::Paste(_)), Some(pending)) => {
                pending.buffered_events.push(event)
            }
            (Event::Key(key), None) => self.handle_key(key),
            (Event::Paste(text), None) => self.handle_paste(&text),
            (Event::Mouse(mouse), None) => self.handle_mouse(mouse),
            _ => {}
        }
    }

    fn handle_key(&mut self, mut key: KeyEvent) {
        // Windows reports AltGr as Ctrl+Alt, and many keyboard layouts need AltGr for a backslash.
        if key.modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT) {
            key.modifiers = KeyModifiers::NONE;
        }
        self.message = None;
        let typed_number = std::mem::take(&mut self.row_list.typed_number);
        match (&mut self.mode, key.code) {
            (InputMode::Prompt(_), KeyCode::Esc) => self.mode = InputMode::Normal,
            (InputMode::Prompt(_), KeyCode::Enter) => self.submit_prompt(),
            (InputMode::Prompt(prompt), KeyCode::Tab) if prompt.accepts_path() => {
                let candidates = prompt.complete_path(&self.session.workspace);
                if !candidates.is_empty() {
                    self.set_message(TextStyle::Dim, candidates.join("  "));
                }
            }
            (InputMode::Prompt(prompt), _) => {
                prompt.input.handle_event(&Event::Key(key));
            }
            (InputMode::Confirm { action, .. }, code) => {
                let is_repeated_quit = matches!(action, RowAction::Quit) && code.is_char('q');
                self.handle_confirmation(is_repeated_quit || code.is_char('y'));
            }
            (InputMode::Filter, KeyCode::Enter) => self.mode = InputMode::Normal,
            (InputMode::Filter, KeyCode::Esc) => self.clear_filter(),
            (InputMode::Filter, code) if !matches!(code, KeyCode::Up | KeyCode::Down) => {
                self.row_list.filter.handle_event(&Event::Key(key));
                self.apply_filter();
            }
            (InputMode::Normal, KeyCode::Char(digit @ '0'..='9'))
                if self.screen == Screen::Presets =>
            {
                self.select_row_by_number(typed_number, digit as usize - '0' as usize)
            }
            _ => {
                if let Some(command) = find_key_command(key) {
                    self.execute_command(command);
                }
            }
        }
    }

    /// Moves to the row numbered `typed_number` followed by `digit`, or else to row `digit`.
    fn select_row_by_number(&mut self, typed_number: usize, digit: usize) {
        for number in [typed_number * 10 + digit, digit] {
            if let Some(position) = self.row_list.find_row_number(number) {
                self.move_cursor(position);
                self.row_list.typed_number = number;
                return;
            }
        }
    }

    /// Inserts `text` into the active input. Opens the page's prompt if there is none, because
    /// terminals report a drag-and-drop of a directory as a paste.
    fn handle_paste(&mut self, text: &str) {
        if let InputMode::Normal = self.mode
            && let Some(kind) = &self.page.prompt_kind
        {
            self.mode = InputMode::Prompt(Prompt::new(kind.clone()));
        }
        let input = match &mut self.mode {
            InputMode::Prompt(prompt) => &mut prompt.input,
            InputMode::Filter => &mut self.row_list.filter,
            _ => return,
        };
        if text.len() > MAX_INPUT_BYTES {
            let message = format!("The pasted text exceeds the limit of {MAX_INPUT_BYTES} bytes.");
            return self.set_message(TextStyle::Warning, message);
        }
        for character in text.chars().filter(|character| !character.is_control()) {
            input.handle(InputRequest::InsertChar(character));
        }
        if matches!(self.mode, InputMode::Filter) {
            self.apply_filter();
        }
    }

    fn handle_mouse(&mut self, mouse: MouseEvent) {
        let position = Position::new(mouse.column, mouse.row);
        let is_over_rows = self.hit_areas.row_list.contains(position);
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => self.handle_click(position),
            _ if !matches!(self.mode, InputMode::Normal) => {}
            MouseEventKind::ScrollUp if is_over_rows => self.execute_command(KeyCommand::Up),
            MouseEventKind::ScrollDown if is_over_rows => self.execute_command(KeyCommand::Down),
            MouseEventKind::ScrollUp => self.execute_command(KeyCommand::ScrollUp),
            MouseEventKind::ScrollDown => self.execute_command(KeyCommand::ScrollDown),
            _ => {}
        }
    }

    fn handle_click(&mut self, position: Position) {
        let areas = &self.hit_areas;
        if let Some(hint) = areas.key_hints.iter().find(|hint| hint.area.contains(position)) {
            return self.handle_key(hint.key.into());
        }
        if !matches!(self.mode, InputMode::Normal) {
            return;
        }
        if let Some(line_index) = get_line_index(areas.row_list, position) {
            let clicked_position = self.row_list.row_offset + line_index;
            if clicked_position == self.row_list.cursor {
                self.handle_key(KeyCode::Enter.into());
            } else {
                self.move_cursor(clicked_position);
            }
        } else if let Some(line_index) = get_line_index(areas.step_list, position)
            && let Some(state) = self.page.steps.get(line_index)
            && !state.is_skipped
        {
            self.navigate_to_screen(Screen::Step(state.step));
        }
    }
}

/// Returns the index of the line of `area` that contains `position`.
fn get_line_index(area: Rect, position: Position) -> Option<usize> {
    area.contains(position).then(|| usize::from(position.y - area.y))
}
