//! Wraps and truncates text to a number of terminal columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::base::sanitize_control_chars;
use crate::render::StyledLine;

/// The line length limit for prose, which keeps it readable in a wide terminal.
const MAX_PROSE_WIDTH: u16 = 120;

pub fn wrap_lines<'l>(
    lines: impl IntoIterator<Item = &'l StyledLine>,
    width: u16,
) -> Vec<StyledLine> {
    lines.into_iter().flat_map(|line| line.wrap_to_width(width.into(), true)).collect()
}

pub fn wrap_prose(line: &StyledLine, width: u16) -> Vec<StyledLine> {
    wrap_lines([line], width.min(MAX_PROSE_WIDTH))
}

/// Limits `text` to `width` columns by replacing its end with `..`.
pub fn truncate_end(text: &str, width: usize) -> String {
    let text = sanitize_control_chars(text);
    truncate_with_ellipsis(text.chars(), text.width(), width).collect()
}

/// Limits `text` to `width` columns by replacing its start with `..`, which suits paths.
pub fn truncate_start(text: &str, width: usize) -> String {
    let text = sanitize_control_chars(text);
    let reversed: String =
        truncate_with_ellipsis(text.chars().rev(), text.width(), width).collect();
    reversed.chars().rev().collect()
}

fn truncate_with_ellipsis(
    chars: impl Iterator<Item = char>,
    text_width: usize,
    max_width: usize,
) -> impl Iterator<Item = char> {
    let dot_count = if text_width > max_width { max_width.min(2) } else { 0 };
    let mut used_width = dot_count;
    let visible_chars = chars.take_while(move |character| {
        used_width += character.width().unwrap_or(0);
        used_width <= max_width
    });
    visible_chars.chain(std::iter::repeat_n('.', dot_count))
}

/// Converts `count` to a terminal dimension, saturating at `u16::MAX`.
pub fn to_cell_count(count: usize) -> u16 {
    u16::try_from(count).unwrap_or(u16::MAX)
}
