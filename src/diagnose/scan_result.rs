//! What the scanner retains of a log. Its size does not depend on the size of the log.

use std::collections::{BTreeMap, BTreeSet};

use super::fact::LogFact;
use super::patterns::{FactPattern, LOG_PATTERNS};
use crate::model::LogExcerpt;

/// The first match of a signature that satisfies its conditions.
#[derive(Debug)]
pub struct SignatureMatch {
    /// The offset from the start of the input.
    pub byte_offset: u64,
    pub excerpt: LogExcerpt,
    /// The matched text and the bytes that follow it, normalized.
    pub normalized_text: String,
    pub is_in_cmake_error: bool,
}

/// One distinct value that a fact pattern yielded.
#[derive(Debug)]
pub struct FactMatch {
    /// An index into `LOG_PATTERNS.fact_patterns`.
    pub pattern_index: usize,
    pub value: String,
    pub excerpt: LogExcerpt,
}

impl FactMatch {
    pub fn get_pattern(&self) -> &'static FactPattern {
        &LOG_PATTERNS.fact_patterns[self.pattern_index]
    }

    pub fn to_fact(&self) -> LogFact {
        let FactPattern { kind, source, .. } = *self.get_pattern();
        LogFact { kind, value: self.value.clone(), source, excerpt: self.excerpt.clone() }
    }
}

/// The pattern matches of a log.
#[derive(Debug, Default)]
pub struct ScanResult {
    /// Keyed by the index into `LOG_SIGNATURES`.
    pub(super) signature_matches: BTreeMap<usize, SignatureMatch>,
    /// The marker patterns that occur anywhere in the log.
    pub(super) markers: BTreeSet<&'static str>,
    pub(super) fact_matches: Vec<FactMatch>,
    /// The lines of the first error message that is not a secondary error.
    pub(super) first_error: Option<Vec<LogExcerpt>>,
    pub(super) first_secondary_error: Option<LogExcerpt>,
    pub(super) last_failure_offset: Option<u64>,
    pub(super) last_success_offset: Option<u64>,
    pub(super) has_progress: bool,
    /// The entire input, if it fits in one block.
    pub(super) full_text: Option<Vec<u8>>,
}

impl ScanResult {
    /// Returns the first line that reports an error, excluding secondary errors.
    pub fn get_first_error(&self) -> Option<&LogExcerpt> {
        self.first_error.as_ref()?.first()
    }

    pub(super) fn contains_any_marker(&self, markers: &[String]) -> bool {
        markers.iter().any(|marker| self.markers.contains(marker.as_str()))
    }

    /// Returns whether the log has a success marker that no error follows.
    pub(super) fn has_succeeded(&self) -> bool {
        self.last_success_offset > self.last_failure_offset
    }

    /// Returns whether the log has an error that no success marker follows.
    pub(super) fn has_failed(&self) -> bool {
        self.last_failure_offset.is_some() && !self.has_succeeded()
    }

    /// Returns whether the build succeeded, and did so after `byte_offset`.
    pub(super) fn has_succeeded_after(&self, byte_offset: u64) -> bool {
        self.has_succeeded() && self.last_success_offset > Some(byte_offset)
    }
}
