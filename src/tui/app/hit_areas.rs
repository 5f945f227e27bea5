//! The screen areas that respond to the mouse.

use crossterm::event::KeyCode;
use ratatui::layout::Rect;

/// The positions of the clickable elements in the most recent frame.
#[derive(Default)]
pub struct HitAreas {
    pub step_list: Rect,
    pub row_list: Rect,
    pub key_hints: Vec<KeyHintArea>,
    /// If set, the page is not drawn, so all input except Ctrl+C is ignored.
    pub is_terminal_too_small: bool,
}

/// Clicking `area` is equivalent to pressing `key`.
pub struct KeyHintArea {
    pub area: Rect,
    pub key: KeyCode,
}
