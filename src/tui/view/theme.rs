//! Colors, borders and symbols. No information is conveyed by color alone.

use ratatui::style::{Color, Modifier, Style};
use ratatui::symbols::border;
use ratatui::text::{self, Span};
use ratatui::widgets::Block;

use crate::host::Host;
use crate::render::{RowStatus, StyledLine, TextStyle};

const ASCII_BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

#[derive(Debug, Clone, Copy)]
pub struct Theme {
    pub has_color: bool,
    /// Restricts the output to ASCII and the 16 ANSI colors, for legacy consoles.
    pub is_ascii: bool,
}

impl Theme {
    pub fn from_environment(host: &dyn Host, is_ascii_requested: bool) -> Self {
        let get_var = |name: &str| host.get_env_var(name);
        let supports_unicode = if cfg!(windows) {
            get_var("WT_SESSION").or(get_var("TERM_PROGRAM")).is_some()
        } else {
            let locale =
                get_var("LC_ALL").or(get_var("LC_CTYPE")).or(get_var("LANG")).unwrap_or_default();
            locale.to_ascii_lowercase().contains("utf")
                && get_var("TERM").as_deref() != Some("linux")
        };
        Self {
            has_color: get_var("NO_COLOR").is_none(),
            is_ascii: is_ascii_requested || !supports_unicode,
        }
    }

    fn get_style(self, text_style: TextStyle) -> Style {
        let modifier = match text_style {
            TextStyle::Heading | TextStyle::Error => Modifier::BOLD,
            TextStyle::Dim => Modifier::DIM,
            _ => Modifier::empty(),
        };
        Style { fg: self.get_color(text_style), ..Style::new().add_modifier(modifier) }
    }

    fn get_color(self, text_style: TextStyle) -> Option<Color> {
        if !self.has_color {
            return None;
        }
        // The palette colors have medium brightness, to be legible on dark and light backgrounds.
        let (ansi_color, palette_index) = match text_style {
            TextStyle::Success => (Color::Green, 28),
            TextStyle::Warning => (Color::Magenta, 166),
            TextStyle::Error => (Color::Red, 196),
            TextStyle::Command => (Color::Cyan, 32),
            TextStyle::Plain | TextStyle::Heading | TextStyle::Dim => return None,
        };
        Some(if self.is_ascii { ansi_color } else { Color::Indexed(palette_index) })
    }

    pub fn render_line(self, line: &StyledLine) -> text::Line<'static> {
        let spans = line
            .spans
            .iter()
            .map(|span| Span::styled(span.text.clone(), self.get_style(span.style)));
        [Span::raw(" ".repeat(line.indent))].into_iter().chain(spans).collect()
    }

    pub fn render_text(self, style: TextStyle, text: &str) -> text::Line<'static> {
        self.render_line(&StyledLine::new(0, style, text))
    }

    pub fn render_lines(self, lines: &[StyledLine]) -> Vec<text::Line<'static>> {
        lines.iter().map(|line| self.render_line(line)).collect()
    }

    pub fn build_block(self) -> Block<'static> {
        let border_set = if self.is_ascii { ASCII_BORDER } else { border::ROUNDED };
        Block::new()
            .border_set(border_set)
            .border_style(self.get_style(TextStyle::Dim))
            .title_style(Style::reset())
    }

    /// Returns a symbol that is one column wide.
    pub fn get_status_symbol(self, status: RowStatus) -> &'static str {
        match status {
            RowStatus::Ok if self.is_ascii => "+",
            RowStatus::Ok => "\u{2713}",
            RowStatus::Error => "x",
            RowStatus::Warning => "!",
            RowStatus::Unknown => "?",
            RowStatus::Blank | RowStatus::Completed => " ",
        }
    }

    pub fn get_up_down_label(self) -> &'static str {
        if self.is_ascii { "j/k" } else { "\u{2191}\u{2193}" }
    }
}
