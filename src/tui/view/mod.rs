//! Draws the full-screen wizard: the title bar, the sidebar, the page or a pager, and the footer.

mod footer;
mod page;
mod pager;
mod sidebar;
mod theme;
mod title_bar;
mod truncate;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::widgets::{Paragraph, Wrap};

use self::footer::Footer;
use self::page::draw_page;
use self::pager::draw_pager;
use self::sidebar::draw_sidebar;
use self::title_bar::render_title_bar;
use super::app::{App, HitAreas, InputMode};

pub use self::theme::Theme;

const MIN_COLUMNS: u16 = 60;
const MIN_ROWS: u16 = 16;

pub fn draw_app(frame: &mut Frame, app: &mut App, theme: Theme) {
    let area = frame.area();
    app.hit_areas = HitAreas {
        is_terminal_too_small: area.width < MIN_COLUMNS || area.height < MIN_ROWS,
        ..HitAreas::default()
    };
    if app.hit_areas.is_terminal_too_small {
        let text = format!(
            "The terminal is too small. Resize it to at least {MIN_COLUMNS}x{MIN_ROWS}, or press \
             Ctrl+C and run toolfit --plain."
        );
        return frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), area);
    }
    let footer = Footer::new(app, theme, area.width);
    let heights =
        [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(footer.get_height())];
    let [title_area, body_area, footer_area] = Layout::vertical(heights).areas(area);
    frame.render_widget(theme.render_line(&render_title_bar(app, area.width)), title_area);
    footer.draw_footer(frame, app, footer_area);
    if let InputMode::Pager(pager) = &mut app.mode {
        return draw_pager(frame, pager, theme, body_area);
    }
    let sidebar_width =
        if app.page.steps.is_empty() { 0 } else { (area.width / 3 + 2).clamp(23, 37) };
    let widths = [Constraint::Length(sidebar_width), Constraint::Fill(1)];
    let [sidebar_area, page_area] = Layout::horizontal(widths).areas(body_area);
    draw_sidebar(frame, app, theme, sidebar_area);
    draw_page(frame, app, theme, page_area);
}
