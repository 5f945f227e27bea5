//! Draws a pager over the whole screen.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::{Borders, Paragraph};

use super::theme::Theme;
use super::truncate::wrap_lines;
use crate::render::{StyledLine, TextStyle};
use crate::tui::pager::Pager;

/// Draws `pager` without side borders, so that a text selection contains only its lines.
pub fn draw_pager(frame: &mut Frame, pager: &mut Pager, theme: Theme, area: Rect) {
    let mut title = StyledLine::new(1, TextStyle::Heading, format!("{} ", pager.title));
    if let Some(status) = &pager.status {
        title = title.with_span(TextStyle::Plain, " ");
        title.spans.extend(status.clone().with_span(TextStyle::Plain, " ").spans);
    }
    let block = theme
        .build_block()
        .borders(Borders::TOP | Borders::BOTTOM)
        .title(theme.render_line(&title));
    let inner = block.inner(area);

    pager.viewport_height = inner.height.into();
    pager.max_scroll_offset = pager.lines.len().saturating_sub(count_last_page_lines(pager, inner));
    let offset = pager.scroll_offset.unwrap_or(usize::MAX).min(pager.max_scroll_offset);
    // Wrap only the visible lines, so that the cost of a frame is independent of the log's length.
    let lines =
        wrap_lines(pager.lines.iter().skip(offset).take(pager.viewport_height), inner.width);

    let scroll_hint = if offset < pager.max_scroll_offset {
        format!(" line {} of {}, PgDn for more ", offset + 1, pager.lines.len())
    } else if offset > 0 {
        " PgUp for more ".to_owned()
    } else {
        String::new()
    };
    let block = block.title_bottom(theme.render_text(TextStyle::Dim, &scroll_hint).right_aligned());
    frame.render_widget(Paragraph::new(theme.render_lines(&lines)).block(block), area);
}

/// Returns how many of the final lines of `pager` fit into `area` after wrapping, at least 1.
fn count_last_page_lines(pager: &Pager, area: Rect) -> usize {
    let mut total_height = 0;
    let visible_lines = pager.lines.iter().rev().take_while(|&line| {
        total_height += wrap_lines([line], area.width).len();
        total_height <= usize::from(area.height)
    });
    visible_lines.count().max(1)
}
