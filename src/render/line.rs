//! Lines of styled text, and their wrapping.

use unicode_width::UnicodeWidthStr;

use crate::base::sanitize_control_chars;
use crate::rule_id::Severity;

/// A hanging indent must leave at least this many columns for the text.
const MIN_HANGING_TEXT_WIDTH: usize = 30;

/// The role of a span, which determines its color. The text must be understandable without color.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextStyle {
    Plain,
    Heading,
    Dim,
    Success,
    Warning,
    Error,
    /// A command or option to type. It is not wrapped, so that it can be copied.
    Command,
}

impl From<Severity> for TextStyle {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Error,
            Severity::Warning | Severity::Unknown => Self::Warning,
            Severity::Note => Self::Dim,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct StyledSpan {
    pub style: TextStyle,
    pub text: String,
}

/// One line of output. Its constructors sanitize control characters, so text from an untrusted file
/// cannot inject terminal escape sequences.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StyledLine {
    pub indent: usize,
    pub spans: Vec<StyledSpan>,
}

impl StyledLine {
    pub fn new(indent: usize, style: TextStyle, text: impl AsRef<str>) -> Self {
        Self { indent, spans: Vec::new() }.with_span(style, text)
    }

    pub fn from_plain_text(indent: usize, text: impl AsRef<str>) -> Self {
        Self::new(indent, TextStyle::Plain, text)
    }

    pub fn with_span(mut self, style: TextStyle, text: impl AsRef<str>) -> Self {
        let text = sanitize_control_chars(&text.as_ref().replace(['\n', '\t'], " ")).into_owned();
        self.spans.push(StyledSpan { style, text });
        self
    }

    /// Disables wrapping, by appending an empty [`TextStyle::Command`] span.
    pub fn without_wrapping(self) -> Self {
        self.with_span(TextStyle::Command, "")
    }

    /// Returns the command at the end of the line, if there is one.
    pub fn get_command(&self) -> Option<&str> {
        let StyledSpan { style, text } = self.spans.last()?;
        (*style == TextStyle::Command && !text.is_empty()).then_some(text)
    }

    pub fn with_extra_indent(mut self, column_count: usize) -> Self {
        self.indent += column_count;
        self
    }

    pub fn to_plain_text(&self) -> String {
        " ".repeat(self.indent)
            + &self.spans.iter().map(|span| span.text.as_str()).collect::<String>()
    }

    /// Wraps the last span so that each line has at most `width` columns. Continuation lines are
    /// aligned with the start of that span if enough columns remain there; otherwise the whole span
    /// moves to the next line.
    ///
    /// `break_words` also splits long words, commands and lines marked by [`Self::without_wrapping`].
    /// It is for a screen that would truncate them.
    pub fn wrap_to_width(&self, width: usize, break_words: bool) -> Vec<Self> {
        let Some((last_span, prefix_spans)) = self.spans.split_last() else {
            return vec![self.clone()];
        };
        let prefix = Self { indent: self.indent, spans: prefix_spans.to_vec() };
        let StyledSpan { style, text } = last_span;
        let is_command = *style == TextStyle::Command;
        if break_words && is_command && text.is_empty() && prefix_spans.len() == 1 {
            return prefix.wrap_to_width(width, true);
        }
        if (is_command && !break_words) || self.to_plain_text().width() <= width {
            return vec![self.clone()];
        }

        let start_column = prefix.to_plain_text().width();
        let min_text_width = compute_max_width(text.split(' ')).max(MIN_HANGING_TEXT_WIDTH);
        let has_hanging_indent = prefix_spans.is_empty()
            || (!is_command && start_column + min_text_width <= width)
            || (break_words && start_column * 4 <= width);
        let indent = if has_hanging_indent { start_column } else { self.indent + 2 };
        let options = textwrap::Options::new(width.saturating_sub(indent).max(1))
            .break_words(break_words)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let mut segments = textwrap::wrap(text.trim_start(), options).into_iter();
        let first_line = if has_hanging_indent {
            prefix.with_span(*style, segments.next().unwrap_or_default())
        } else {
            prefix
        };
        let mut lines = vec![first_line];
        lines.extend(segments.map(|segment| Self::new(indent, *style, segment)));
        lines
    }
}

/// Appends spaces to `text` until it occupies `width` terminal columns.
pub fn pad_to_width(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Returns the width of the widest of `texts` in terminal columns, or 0 if there is none.
pub fn compute_max_width<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> usize {
    texts.into_iter().map(|text| text.as_ref().width()).max().unwrap_or(0)
}
