//! Renders the README's animated SVG of the wizard: `UPDATE_DOCS=1 cargo test readme_screenshot`.

use std::fmt::Write;

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};

use crate::docs::assert_file_up_to_date;
use crate::screens::open_example_machine;

/// The keys pressed before each frame. A viewer without animation support shows the first frame.
const FRAMES: [&str; 6] = ["\nk", "j", "\n", "m", "\x1b\n\n\n\nj", "k\n\n\n"];
const SECONDS_PER_FRAME: usize = 4;
const COLUMNS: u16 = 100;
const ROWS: u16 = 27;
/// The size of a terminal cell in pixels.
const CELL_WIDTH: usize = 9;
const CELL_HEIGHT: usize = 18;
const BACKGROUND: &str = "#15181d";
const FOREGROUND: &str = "#dde1e6";

fn get_text_color(cell: &Cell) -> &'static str {
    match cell.fg {
        _ if cell.modifier.contains(Modifier::REVERSED) => BACKGROUND,
        _ if cell.modifier.contains(Modifier::DIM) => "#8b939e",
        Color::Indexed(28) => "#008700",
        Color::Indexed(32) => "#0087d7",
        Color::Indexed(166) => "#d75f00",
        Color::Indexed(196) => "#ff0000",
        _ => FOREGROUND,
    }
}

fn render_frame(buffer: &Buffer) -> String {
    let mut svg = String::new();
    for (row, cells) in buffer.content.chunks(COLUMNS.into()).enumerate() {
        let mut x = 0;
        let y = row * CELL_HEIGHT;
        for span in cells.chunk_by(|left, right| left.style() == right.style()) {
            let text: String = span.iter().map(Cell::symbol).collect();
            let width = span.len() * CELL_WIDTH;
            if span[0].modifier.contains(Modifier::REVERSED) {
                write!(
                    svg,
                    r#"<rect x="{x}" y="{y}" width="{width}" height="{}" fill="{FOREGROUND}"/>"#,
                    CELL_HEIGHT
                )
                .unwrap();
            }
            let weight = if span[0].modifier.contains(Modifier::BOLD) {
                r#" font-weight="bold""#
            } else {
                ""
            };
            // Some viewers strip leading and trailing whitespace, including no-break spaces.
            let trimmed = text.trim();
            let indent = text.len() - text.trim_start().len();
            let escaped = trimmed.replace('&', "&amp;").replace('<', "&lt;").replace(' ', "\u{a0}");
            if !trimmed.is_empty() {
                let x = x + indent * CELL_WIDTH;
                let baseline = y + 14;
                let fill = get_text_color(&span[0]);
                let length = trimmed.chars().count() * CELL_WIDTH;
                write!(svg, r#"<text x="{x}" y="{baseline}" textLength="{length}" fill="{fill}"{weight}>{escaped}</text>"#).unwrap();
            }
            x += width;
        }
        svg.push('\n');
    }
    svg
}

#[test]
fn readme_screenshot_is_up_to_date() {
    let mut wizard = open_example_machine("windows-laptop");
    wizard.resize_terminal(COLUMNS, ROWS);
    let width = usize::from(COLUMNS) * CELL_WIDTH;
    let height = usize::from(ROWS) * CELL_HEIGHT;
    let seconds = FRAMES.len() * SECONDS_PER_FRAME;
    let frame_percent = 100.0 / FRAMES.len() as f64;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-size="15" font-family="DejaVu Sans Mono, Cascadia Mono, Consolas, Menlo, monospace">
<style>g {{ opacity: 0; animation: show {seconds}s step-end infinite }} .first {{ opacity: 1 }} @keyframes show {{ 0% {{ opacity: 1 }} {frame_percent:.2}%, 100% {{ opacity: 0 }} }}</style>
<rect width="{width}" height="{height}" fill="{BACKGROUND}"/>
"#
    );
    for (index, keys) in FRAMES.into_iter().enumerate() {
        let delay = index * SECONDS_PER_FRAME;
        let class = if index == 0 { r#" class="first""# } else { "" };
        let frame = render_frame(wizard.press_keys(keys).terminal.backend().buffer());
        writeln!(svg, "<g{class} style=\"animation-delay: {delay}s\">\n{frame}</g>").unwrap();
    }
    assert_file_up_to_date("docs/wizard.svg", &(svg + "</svg>\n"));
}
