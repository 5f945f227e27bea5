//! Draws a page: its introduction, its rows, and the details of the row under the cursor.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Modifier;
use ratatui::text::Line;
use ratatui::widgets::{Borders, Padding, Paragraph};
use unicode_width::UnicodeWidthStr;

use super::theme::Theme;
use super::truncate::{to_cell_count, truncate_end, truncate_start, wrap_prose};
use crate::catalog::find_terms_in_text;
use crate::render::{RowStatus, StyledLine, TextStyle, compute_max_width, pad_to_width};
use crate::tui::app::App;
use crate::tui::page::PageRow;

/// The width of `warn` plus a space. It is fixed so that the columns do not shift when a row is
/// evaluated lazily.
const STATUS_COLUMN_WIDTH: usize = 5;
/// The number of detail lines that are searched for glossary terms.
const GLOSSARY_SEARCH_LINES: usize = 12;
const MAX_FILTER_DISPLAY_WIDTH: usize = 12;

pub fn draw_page(frame: &mut Frame, app: &mut App, theme: Theme, area: Rect) {
    let title = theme.render_text(TextStyle::Heading, &format!(" {} ", app.page.title));
    let block =
        theme.build_block().borders(Borders::ALL).title(title).padding(Padding::horizontal(1));
    let inner = block.inner(area);
    let intro = wrap_prose(&StyledLine::from_plain_text(0, &app.page.intro), inner.width);
    let intro_height = (to_cell_count(intro.len()) + 1).min(inner.height / 3);
    let body_height = inner.height - intro_height;
    let has_details = app.get_selected_row().is_some();
    let max_list_height = if has_details { body_height / 2 } else { body_height };
    let list_height =
        to_cell_count(app.row_list.filtered_indices.len()).min(max_list_height).max(1);
    let heights =
        [Constraint::Length(intro_height), Constraint::Length(list_height), Constraint::Fill(1)];
    let [intro_area, list_area, detail_area] = Layout::vertical(heights).areas(inner);

    let hint = render_glossary_hint(app, usize::from(inner.width));
    frame.render_widget(block.title_bottom(theme.render_line(&hint)), area);
    frame.render_widget(Paragraph::new(theme.render_lines(&intro)), intro_area);
    draw_rows(frame, app, theme, list_area);
    if has_details {
        draw_detail_pane(frame, app, theme, detail_area, list_height);
    }
}

/// Lists the glossary terms that occur on the screen.
fn render_glossary_hint(app: &App, width: usize) -> StyledLine {
    const PREFIX: &str = " e explains ";
    let details = app.row_preview.detail_lines.iter().take(GLOSSARY_SEARCH_LINES);
    let text = format!("{} {}", app.page.intro, details.map(StyledLine::to_plain_text).join(" "));
    let names = find_terms_in_text(&text).iter().map(|term| &term.name).join(", ");
    if names.is_empty() {
        return StyledLine::default();
    }
    let names = truncate_end(&names, width.saturating_sub(PREFIX.len() + 1));
    StyledLine::new(0, TextStyle::Dim, format!("{PREFIX}{names} "))
}

fn draw_rows(frame: &mut Frame, app: &mut App, theme: Theme, area: Rect) {
    let height = usize::from(area.height);
    app.row_list.scroll_to_cursor(height);
    let row_offset = app.row_list.row_offset;
    let row_count = to_cell_count(app.row_list.filtered_indices.len());
    app.hit_areas.row_list = Rect { height: area.height.min(row_count), ..area };
    app.evaluate_rows(row_offset..row_offset + height);

    let rows = &app.page.rows;
    let row_list = &app.row_list;
    let widths = ColumnWidths::from_rows(rows, area.width.into());
    let mut lines = Vec::new();
    for (position, &index) in
        row_list.filtered_indices.iter().enumerate().skip(row_offset).take(height)
    {
        if position == row_list.cursor && app.get_selected_row().is_some() {
            let text = render_row(&rows[index], '>', &widths).to_plain_text();
            lines.push(Line::styled(pad_to_width(&text, widths.total), Modifier::REVERSED));
        } else {
            let marker = if row_list.marked_index == Some(index) { '=' } else { ' ' };
            lines.push(theme.render_line(&render_row(&rows[index], marker, &widths)));
        }
    }
    if lines.is_empty() && !rows.is_empty() {
        lines.push(theme.render_text(TextStyle::Dim, "  No matches. Esc clears the filter."));
    }
    frame.render_widget(Paragraph::new(lines), area);
}

struct ColumnWidths {
    status: usize,
    label: usize,
    total: usize,
}

impl ColumnWidths {
    fn from_rows(rows: &[PageRow], total: usize) -> Self {
        let has_status =
            rows.iter().any(|row| row.evaluator.is_some() || row.status != RowStatus::Blank);
        let labels = rows.iter().filter(|row| !row.annotation.is_empty()).map(|row| &row.label);
        Self {
            status: if has_status { STATUS_COLUMN_WIDTH } else { 0 },
            label: compute_max_width(labels).min(total * 2 / 3),
            total,
        }
    }
}

fn render_row(row: &PageRow, marker: char, widths: &ColumnWidths) -> StyledLine {
    // The marker, a space and the `*` take three columns.
    let remaining_width = widths.total.saturating_sub(widths.status + 3);
    let label = truncate_end(&pad_to_width(&row.label, widths.label), remaining_width);
    let annotation_width = remaining_width.saturating_sub(label.width() + 2);
    let is_path = row.annotation.contains(['/', '\\']) && !row.annotation.contains(": ");
    let annotation = if is_path {
        truncate_start(&row.annotation, annotation_width)
    } else {
        truncate_end(&row.annotation, annotation_width)
    };
    let (label_prefix, label_style) =
        if row.is_current { ('*', TextStyle::Heading) } else { (' ', TextStyle::Plain) };
    StyledLine::from_plain_text(0, format!("{marker} "))
        .with_span(row.status.get_style(), pad_to_width(row.status.get_label(), widths.status))
        .with_span(label_style, format!("{label_prefix}{label}"))
        .with_span(TextStyle::Dim, format!("  {annotation}"))
}

fn draw_detail_pane(frame: &mut Frame, app: &mut App, theme: Theme, area: Rect, list_height: u16) {
    let detail_lines = app.row_preview.detail_lines.iter();
    let lines = detail_lines.flat_map(|line| wrap_prose(line, area.width)).collect_vec();
    let row_list = &mut app.row_list;
    let max_offset = lines.len().saturating_sub(usize::from(area.height).saturating_sub(1));
    row_list.detail_offset = row_list.detail_offset.min(max_offset);

    let row_count = app.page.rows.len();
    let match_count = row_list.filtered_indices.len();
    let list_status = if match_count < row_count {
        let filter = truncate_end(row_list.filter.value(), MAX_FILTER_DISPLAY_WIDTH);
        format!(" {match_count} of {row_count} match \"{filter}\" ")
    } else if row_count > list_height.into() {
        format!(" row {} of {row_count} ", row_list.cursor + 1)
    } else {
        String::new()
    };
    let scroll_hint = if row_list.detail_offset < max_offset {
        " PgDn for more "
    } else if max_offset > 0 {
        " PgUp "
    } else {
        ""
    };
    let block = theme
        .build_block()
        .borders(Borders::TOP)
        .title(theme.render_text(TextStyle::Dim, &list_status))
        .title(theme.render_text(TextStyle::Dim, scroll_hint).right_aligned());
    let visible_lines = theme.render_lines(&lines[row_list.detail_offset..]);
    frame.render_widget(Paragraph::new(visible_lines).block(block), area);
}
