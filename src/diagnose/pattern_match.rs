//! One occurrence of a pattern, and queries on the text around it.

use std::ops::Range;

use memchr::memmem;

use super::normalize::{NormalizedText, normalize_pattern, strip_ansi};
use super::patterns::LOG_PATTERNS;
use crate::catalog::{Confidence, LogSignature};
use crate::model::LogExcerpt;

/// A number of bytes on each side of a match.
#[derive(Clone, Copy)]
pub struct Window {
    pub before: usize,
    pub after: usize,
}

/// The range that is searched for a signature's `required_nearby_text` and `excluded_nearby_text`.
const NEARBY_WINDOW: Window = Window { before: 250, after: 250 };

/// The range that is searched for a signature's `context`. If the signature has one, this range
/// also applies to its `excluded_nearby_text`.
const CONTEXT_WINDOW: Window = Window { before: 110, after: 60 };

/// The part of a line that an excerpt includes.
const EXCERPT_WINDOW: Window = Window { before: 160, after: 200 };

/// The maximum distance, in normalized bytes, from `CMake Error` to a match in its message.
const MAX_CMAKE_ERROR_LENGTH: usize = 400;

/// The number of lines after `CMake Error at FILE:LINE` that are treated as its message.
const CMAKE_MESSAGE_LINE_COUNT: usize = 2;

const WARNING_LABEL: &str = ": warning: ";
const NOTE_LABEL: &str = ": note: ";

/// The part of a log that is currently in memory.
pub struct LogBlock<'a> {
    pub raw_bytes: &'a [u8],
    pub normalized: &'a NormalizedText,
    /// The number of lines that precede the block.
    pub line_offset: u64,
    pub file_name: Option<&'a str>,
}

pub struct PatternMatch<'a> {
    block: &'a LogBlock<'a>,
    /// A range of `block.normalized.text`.
    span: Range<usize>,
}

impl<'a> PatternMatch<'a> {
    pub fn new(block: &'a LogBlock<'a>, span: Range<usize>) -> Self {
        Self { block, span }
    }

    /// Returns the normalized bytes of the match and of the `window` around it.
    pub fn get_surrounding_bytes(&self, window: Window) -> &[u8] {
        let text = &self.block.normalized.text;
        let start = self.span.start.saturating_sub(window.before);
        &text[start..text.len().min(self.span.end + window.after)]
    }

    pub fn contains_any_nearby(&self, patterns: &[String], window: Window) -> bool {
        contains_any_pattern(self.get_surrounding_bytes(window), patterns)
    }

    /// Returns whether this match of `pattern_text` meets the conditions that `signature` imposes
    /// on the surrounding text.
    pub fn satisfies_conditions(&self, signature: &LogSignature, pattern_text: &str) -> bool {
        let context = signature.context.as_ref().and_then(|name| LOG_PATTERNS.contexts.get(name));
        let exclusion_window = if context.is_some() { CONTEXT_WINDOW } else { NEARBY_WINDOW };
        let required_text = &signature.required_nearby_text;
        context.is_none_or(|phrases| self.contains_any_nearby(phrases, CONTEXT_WINDOW))
            // A hash or a GUID can contain an error code by chance.
            && (!is_error_code(pattern_text) || self.has_word_boundaries())
            && (required_text.is_empty() || self.contains_any_nearby(required_text, NEARBY_WINDOW))
            && !self.contains_any_nearby(&signature.excluded_nearby_text, exclusion_window)
            && (signature.confidence == Confidence::Note
                || !(self.is_in_comment() || self.has_severity_label(WARNING_LABEL)))
            // A compiler's note names a suggested identifier, not the one that caused the error.
            && !(context.is_some() && self.has_severity_label(NOTE_LABEL))
    }

    fn has_word_boundaries(&self) -> bool {
        let is_word_char = |c: char| c.is_ascii_alphanumeric();
        !self.get_preceding_text(1).ends_with(is_word_char)
            && !self.get_trailing_text().starts_with(is_word_char)
    }

    /// Returns the offset of the match in the block's raw bytes.
    pub fn get_raw_start(&self) -> usize {
        self.block.normalized.to_raw_offset(self.block.raw_bytes, self.span.start)
    }

    fn get_raw_end(&self) -> usize {
        self.block.normalized.to_raw_offset(self.block.raw_bytes, self.span.end - 1) + 1
    }

    /// Returns up to `max_length` bytes that precede the match on the same line.
    pub fn get_preceding_text(&self, max_length: usize) -> String {
        let end = self.get_raw_start();
        let bytes = &self.block.raw_bytes[end.saturating_sub(max_length)..end];
        let line_start = memchr::memrchr(b'\n', bytes).map_or(0, |offset| offset + 1);
        strip_ansi(&bytes[line_start..])
    }

    pub fn get_matched_text(&self) -> String {
        strip_ansi(&self.block.raw_bytes[self.get_raw_start()..self.get_raw_end()])
    }

    /// Returns a bounded amount of the text after the match, which may span several lines.
    pub fn get_trailing_text(&self) -> String {
        let bytes = &self.block.raw_bytes[self.get_raw_end()..];
        strip_ansi(&bytes[..bytes.len().min(2 * EXCERPT_WINDOW.after)])
    }

    /// Returns whether the match is in a comment of a pasted Makefile or cache, or in a source
    /// line that GCC quotes below a diagnostic.
    pub fn is_in_comment(&self) -> bool {
        let preceding_text = self.get_preceding_text(EXCERPT_WINDOW.before);
        let is_quoted_source = preceding_text
            .split_once(" | ")
            .is_some_and(|(line_number, _)| line_number.trim().parse::<u32>().is_ok());
        let line = preceding_text.trim_start();
        is_quoted_source || line.starts_with("//") || line.starts_with("# ")
    }

    /// Returns whether `label` precedes the match on its line, with no `error` in between.
    fn has_severity_label(&self, label: &str) -> bool {
        let line = self.get_preceding_text(EXCERPT_WINDOW.before);
        line.rfind(label) > line.rfind("error").max(line.rfind("Error"))
    }

    pub fn is_in_cmake_error(&self) -> bool {
        let start = self.span.start.saturating_sub(MAX_CMAKE_ERROR_LENGTH);
        let preceding_bytes = &self.block.normalized.text[start..self.span.start];
        let find_last = |needle: &[u8]| memmem::rfind(preceding_bytes, needle);
        // An error message ends at a warning, a status line (`--`) or the call stack.
        let message_end =
            find_last(b"cmakewarning").max(find_last(b"--")).max(find_last(b"callstack"));
        find_last(b"cmakeerror") > message_end
    }

    /// Returns whether this match of an error pattern is a diagnostic, as opposed to a part of
    /// `-Werror`, `error.cpp` or `runtime_error::what`.
    pub fn is_error_message(&self) -> bool {
        let matched_text = self.get_matched_text();
        let is_name_char = |c: char| c.is_alphanumeric() || "_-/\\.".contains(c);
        // Python's exceptions, such as `ImportError:`, match in the middle of a word.
        let is_exception = matched_text == "Error:";
        // `error C` must be the start of an MSVC error code.
        let requires_digit = matched_text.ends_with(['C', 'c']);
        (is_exception || !self.get_preceding_text(1).ends_with(is_name_char))
            && !matched_text.contains('\n')
            && self
                .get_trailing_text()
                .starts_with(|c: char| c != ':' && (!requires_digit || c.is_ascii_digit()))
            && !self.is_in_comment()
            && !self.has_severity_label(WARNING_LABEL)
            && !self.has_severity_label(NOTE_LABEL)
    }

    /// Returns whether this error only reports the failure of another command.
    pub fn is_secondary_error(&self) -> bool {
        let matched_text = self.get_matched_text();
        let line_count =
            if matched_text.starts_with("CMake") { 1 + CMAKE_MESSAGE_LINE_COUNT } else { 1 };
        let mut message = self.get_preceding_text(EXCERPT_WINDOW.before) + &matched_text;
        message.extend(self.get_trailing_text().split_inclusive('\n').take(line_count));
        contains_any_pattern(&normalize_pattern(&message), &LOG_PATTERNS.secondary_errors)
    }

    /// Returns the line that contains the match, truncated to [`EXCERPT_WINDOW`].
    pub fn build_excerpt(&self) -> LogExcerpt {
        let preceding_text = self.get_preceding_text(EXCERPT_WINDOW.before);
        let is_start_truncated =
            self.get_preceding_text(EXCERPT_WINDOW.before + 1).len() > preceding_text.len();
        let trailing_text = self.get_trailing_text();
        let rest_of_line = trailing_text.lines().next().unwrap_or_default();
        let get_ellipsis = |is_truncated| if is_truncated { "..." } else { "" };
        let text = [
            get_ellipsis(is_start_truncated),
            preceding_text.trim_start(),
            &self.get_matched_text().replace('\n', " "),
            &rest_of_line[..rest_of_line.floor_char_boundary(EXCERPT_WINDOW.after)],
            get_ellipsis(rest_of_line.len() > EXCERPT_WINDOW.after),
        ]
        .concat();
        let preceding_bytes = &self.block.raw_bytes[..self.get_raw_start()];
        let line_index = memchr::memchr_iter(b'\n', preceding_bytes).count() as u64;
        LogExcerpt {
            file: self.block.file_name.map(str::to_owned),
            line_number: self.block.line_offset + line_index + 1,
            text: text.trim().to_owned(),
        }
    }

    /// Returns the line that contains the match. If it ends with a colon, as the location line of
    /// a CMake error does, also returns the lines of the message below it.
    pub fn build_message_excerpts(&self) -> Vec<LogExcerpt> {
        let first = self.build_excerpt();
        let mut excerpts = vec![first.clone()];
        if first.text.ends_with(':') {
            let trailing_text = self.get_trailing_text();
            let lines = trailing_text.lines().map(str::trim).zip(first.line_number..);
            for (text, line_number) in lines.skip(1).take(CMAKE_MESSAGE_LINE_COUNT) {
                if text.is_empty() || text.contains("Call Stack") {
                    break;
                }
                excerpts.push(LogExcerpt { line_number, text: text.into(), ..first.clone() });
            }
        }
        excerpts
    }
}

fn contains_any_pattern(normalized_text: &[u8], patterns: &[String]) -> bool {
    patterns
        .iter()
        .any(|pattern| memmem::find(normalized_text, &normalize_pattern(pattern)).is_some())
}

/// Returns whether `text` has the form of `C1060` or `LNK1112`.
fn is_error_code(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_uppercase()).parse::<u16>().is_ok()
}
