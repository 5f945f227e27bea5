//! Searches a log for the built-in patterns one block at a time, in bounded memory.

use std::collections::BTreeMap;
use std::{io, mem};

use super::fact_value::extract_fact_value;
use super::index::{Pattern, PatternIndex, PatternKind};
use super::normalize::NormalizedText;
use super::pattern_match::{LogBlock, PatternMatch, Window};
use super::patterns::{LOG_PATTERNS, LOG_SIGNATURES};
use super::scan_result::{FactMatch, ScanResult, SignatureMatch};
use crate::catalog::Confidence;

const BLOCK_SIZE: usize = 256 << 10;

/// A match within this many bytes of the end of a block is deferred to the next block. Blocks
/// overlap by twice this size, so that every match is evaluated with the text on both sides of it.
const BLOCK_MARGIN: usize = 4 << 10;

/// Further matches of a fact pattern are skipped after this many.
const MAX_FACT_MATCH_COUNT: usize = 200;

/// The range that is searched for a fact pattern's `excluded_nearby_text`.
const FACT_EXCLUSION_WINDOW: Window = Window { before: 80, after: 80 };

/// The range that [`SignatureMatch::normalized_text`] retains.
const SIGNATURE_TEXT_WINDOW: Window = Window { before: 0, after: 40 };

/// A streaming log scanner. Pass the input to [`Self::push_bytes`] or [`io::Write`], then call
/// [`Self::finish_scan`].
#[derive(Default)]
pub struct LogScanner {
    result: ScanResult,
    /// Keyed by the index of the fact pattern.
    fact_match_counts: BTreeMap<usize, usize>,
    file_name: Option<String>,
    buffer: Vec<u8>,
    /// A field so that its allocation is reused for every block.
    normalized: NormalizedText,
    /// The number of lines of the current file that precede `buffer`.
    line_offset: u64,
    /// The number of bytes, of all files, that precede `buffer`.
    byte_offset: u64,
    /// Whether `buffer` starts with the end of the previous block.
    is_continuation: bool,
}

impl LogScanner {
    /// Creates a scanner for the part of a file that follows its first `line_offset` lines.
    pub fn with_line_offset(line_offset: u64) -> Self {
        Self { line_offset, ..Self::default() }
    }

    pub fn scan_text(text: &str) -> ScanResult {
        let mut scanner = Self::default();
        scanner.push_bytes(text.as_bytes());
        scanner.finish_scan()
    }

    /// Starts the next file of a multi-file input. Its excerpts are labeled with `file_name`.
    pub fn begin_file(&mut self, file_name: String) {
        self.scan_block(true);
        self.file_name = Some(file_name);
        self.line_offset = 0;
        self.is_continuation = false;
    }

    pub fn push_bytes(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(BLOCK_SIZE) {
            self.buffer.extend(chunk);
            if self.buffer.len() >= BLOCK_SIZE {
                self.scan_block(false);
            }
        }
    }

    pub fn finish_scan(mut self) -> ScanResult {
        if self.byte_offset == 0 {
            self.result.full_text = Some(self.buffer.clone());
        }
        self.scan_block(true);
        self.result
    }

    /// Records the matches in `buffer`, then drains it except for the overlap with the next block.
    fn scan_block(&mut self, is_end_of_file: bool) {
        let raw_bytes = mem::take(&mut self.buffer);
        let mut normalized = mem::take(&mut self.normalized);
        normalized.normalize_bytes(&raw_bytes);

        let first_block_index;
        let (index, start) = if self.is_continuation {
            let start = normalized.to_normalized_offset(BLOCK_MARGIN / 2);
            (PatternIndex::get_continuation_index(), start)
        } else {
            first_block_index = PatternIndex::from_first_block(&normalized.text);
            (&first_block_index, 0)
        };
        let end = if is_end_of_file {
            normalized.text.len()
        } else {
            normalized.to_normalized_offset(raw_bytes.len() - BLOCK_MARGIN)
        };
        let file_name = self.file_name.clone();
        let block = LogBlock {
            raw_bytes: &raw_bytes,
            normalized: &normalized,
            line_offset: self.line_offset,
            file_name: file_name.as_deref(),
        };
        for (span, pattern) in index.find_matches(&normalized.text) {
            if (start..end).contains(&span.start) {
                self.record_match(&PatternMatch::new(&block, span), pattern);
            }
        }

        let overlap = if is_end_of_file { 0 } else { 2 * BLOCK_MARGIN };
        let consumed_length = raw_bytes.len() - overlap;
        self.line_offset +=
            memchr::memchr_iter(b'\n', &raw_bytes[..consumed_length]).count() as u64;
        self.byte_offset += consumed_length as u64;
        self.is_continuation = true;
        self.normalized = normalized;
        self.buffer = raw_bytes;
        self.buffer.drain(..consumed_length);
    }

    fn record_match(&mut self, pattern_match: &PatternMatch, pattern: Pattern) {
        match pattern.kind {
            PatternKind::Signature(index) => {
                self.record_signature_match(pattern_match, index, pattern.text);
            }
            PatternKind::Fact(index) => self.record_fact_match(pattern_match, index),
            PatternKind::Marker => {
                self.result.markers.insert(pattern.text);
            }
            PatternKind::Error => self.record_error_match(pattern_match),
            PatternKind::SecondaryError => {
                self.result
                    .first_secondary_error
                    .get_or_insert_with(|| pattern_match.build_excerpt());
                self.result.last_failure_offset = Some(self.get_input_offset(pattern_match));
            }
            PatternKind::Success => {
                self.result.last_success_offset = Some(self.get_input_offset(pattern_match));
            }
            PatternKind::Progress => self.result.has_progress = true,
        }
    }

    fn record_error_match(&mut self, pattern_match: &PatternMatch) {
        if !pattern_match.is_error_message() {
            return;
        }
        if self.result.first_error.is_none() && !pattern_match.is_secondary_error() {
            self.result.first_error = Some(pattern_match.build_message_excerpts());
        }
        self.result.last_failure_offset = Some(self.get_input_offset(pattern_match));
    }

    /// Keeps the first match of each signature. If the signature is fatal only inside a CMake
    /// error, the first match inside one replaces it.
    fn record_signature_match(
        &mut self,
        pattern_match: &PatternMatch,
        signature_index: usize,
        pattern_text: &str,
    ) {
        let (_, signature) = LOG_SIGNATURES[signature_index];
        let should_record =
            self.result.signature_matches.get(&signature_index).is_none_or(|previous| {
                matches!(signature.confidence, Confidence::NonFatal | Confidence::FatalOnly)
                    && !previous.is_in_cmake_error
                    && pattern_match.is_in_cmake_error()
            });
        if should_record && pattern_match.satisfies_conditions(signature, pattern_text) {
            let normalized_bytes = pattern_match.get_surrounding_bytes(SIGNATURE_TEXT_WINDOW);
            let signature_match = SignatureMatch {
                byte_offset: self.get_input_offset(pattern_match),
                excerpt: pattern_match.build_excerpt(),
                normalized_text: String::from_utf8_lossy(normalized_bytes).into_owned(),
                is_in_cmake_error: pattern_match.is_in_cmake_error(),
            };
            self.result.signature_matches.insert(signature_index, signature_match);
        }
    }

    fn record_fact_match(&mut self, pattern_match: &PatternMatch, pattern_index: usize) {
        let pattern = &LOG_PATTERNS.fact_patterns[pattern_index];
        let match_count = self.fact_match_counts.entry(pattern_index).or_default();
        *match_count += 1;
        if *match_count > MAX_FACT_MATCH_COUNT
            || pattern_match
                .contains_any_nearby(&pattern.excluded_nearby_text, FACT_EXCLUSION_WINDOW)
            || pattern_match.is_in_comment()
        {
            return;
        }
        let Some(value) = extract_fact_value(pattern, pattern_match) else { return };
        let matches = &mut self.result.fact_matches;
        if !matches.iter().any(|other| other.pattern_index == pattern_index && other.value == value)
        {
            matches.push(FactMatch {
                pattern_index,
                value,
                excerpt: pattern_match.build_excerpt(),
            });
        }
    }

    /// Returns the offset of `pattern_match` from the start of the input.
    fn get_input_offset(&self, pattern_match: &PatternMatch) -> u64 {
        self.byte_offset + pattern_match.get_raw_start() as u64
    }
}

impl io::Write for LogScanner {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push_bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
