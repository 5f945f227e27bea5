//! The Aho-Corasick automaton that finds all built-in patterns in one pass.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::Anchored;
use aho_corasick::automaton::{Automaton, StateID};
use aho_corasick::dfa::DFA;

use super::fact::FactSource;
use super::normalize::normalize_pattern;
use super::patterns::{LOG_PATTERNS, LOG_SIGNATURES};
use crate::catalog::get_cause_description;
use crate::rule_id::CauseId;

#[derive(Clone, Copy)]
pub enum PatternKind {
    /// Contains an index into [`LOG_SIGNATURES`].
    Signature(usize),
    /// Contains an index into `LOG_PATTERNS.fact_patterns`.
    Fact(usize),
    /// A signature, fact pattern or cause depends on whether this occurs anywhere in the log.
    Marker,
    Error,
    SecondaryError,
    Success,
    Progress,
}

#[derive(Clone, Copy)]
pub struct Pattern {
    /// The literal from the asset file, not normalized.
    pub text: &'static str,
    pub kind: PatternKind,
}

fn list_patterns() -> Vec<Pattern> {
    let mut patterns = Vec::new();
    let mut add_patterns = |texts: &'static [String], kind| {
        patterns.extend(texts.iter().map(|text| Pattern { text, kind }));
    };
    for (index, (_, signature)) in LOG_SIGNATURES.iter().enumerate() {
        add_patterns(&signature.patterns, PatternKind::Signature(index));
        add_patterns(&signature.required_log_text, PatternKind::Marker);
        add_patterns(&signature.suppressed_by, PatternKind::Marker);
    }
    for (index, fact_pattern) in LOG_PATTERNS.fact_patterns.iter().enumerate() {
        add_patterns(&fact_pattern.prefixes, PatternKind::Fact(index));
        add_patterns(&fact_pattern.suppressed_by, PatternKind::Marker);
    }
    for &cause in CauseId::ALL {
        add_patterns(&get_cause_description(cause).suppressed_by, PatternKind::Marker);
    }
    add_patterns(&LOG_PATTERNS.errors, PatternKind::Error);
    add_patterns(&LOG_PATTERNS.secondary_errors, PatternKind::SecondaryError);
    add_patterns(&LOG_PATTERNS.success_markers, PatternKind::Success);
    add_patterns(&LOG_PATTERNS.progress_markers, PatternKind::Progress);
    patterns
}

/// Returns the patterns for every block but the first. Prose is expected only at the start of a
/// file, so its fact patterns are excluded.
fn list_continuation_patterns() -> Vec<Pattern> {
    let mut patterns = list_patterns();
    patterns.retain(|pattern| match pattern.kind {
        PatternKind::Fact(index) => LOG_PATTERNS.fact_patterns[index].source != FactSource::Prose,
        _ => true,
    });
    patterns
}

/// Returns the literals that every block of a log is searched for, not normalized.
pub fn list_pattern_literals() -> Vec<&'static str> {
    list_continuation_patterns().iter().map(|pattern| pattern.text).collect()
}

/// Returns a 16-bit multiplicative hash.
fn hash_four_gram(bytes: &[u8; 4]) -> usize {
    (u32::from_ne_bytes(*bytes).wrapping_mul(0x9E37_79B9) >> 16) as usize
}

pub struct PatternIndex {
    automaton: DFA,
    start_state: StateID,
    /// Indexed by the automaton's pattern ID.
    patterns: Vec<Pattern>,
}

impl PatternIndex {
    /// Returns the shared index for every block of a file but the first.
    pub fn get_continuation_index() -> &'static Self {
        static INDEX: LazyLock<PatternIndex> =
            LazyLock::new(|| PatternIndex::new(list_continuation_patterns()));
        &INDEX
    }

    /// Builds an index that is valid only for `normalized_text`. It omits every pattern with a
    /// 4-gram that the text does not contain, because building the full automaton would dominate
    /// the run time for a short log.
    pub fn from_first_block(normalized_text: &[u8]) -> Self {
        let mut is_hash_present = vec![false; 1 << 16];
        for bytes in normalized_text.array_windows() {
            is_hash_present[hash_four_gram(bytes)] = true;
        }
        let mut patterns = list_patterns();
        patterns.retain(|pattern| {
            normalize_pattern(pattern.text)
                .array_windows()
                .all(|bytes| is_hash_present[hash_four_gram(bytes)])
        });
        Self::new(patterns)
    }

    /// # Panics
    /// If the built-in patterns exceed the automaton's size limit, which does not depend on input.
    fn new(patterns: Vec<Pattern>) -> Self {
        let automaton = DFA::builder()
            .prefilter(false)
            .build(patterns.iter().map(|pattern| normalize_pattern(pattern.text)))
            .expect("the built-in patterns should fit in a DFA");
        let start_state = automaton
            .start_state(Anchored::No)
            .expect("a DFA should support unanchored searches by default");
        Self { automaton, start_state, patterns }
    }

    /// Returns the span and the pattern of every match, including overlapping ones, ordered by
    /// end offset.
    pub fn find_matches(&self, normalized_text: &[u8]) -> Vec<(Range<usize>, Pattern)> {
        // State transitions are bound by memory latency, so the text is split into lanes whose
        // transitions are interleaved. That is about twice as fast as the library's search.
        const LANE_COUNT: usize = 4;
        let automaton = &self.automaton;
        let lane_length = normalized_text.len().div_ceil(LANE_COUNT);
        let mut states = [self.start_state; LANE_COUNT];
        let mut matches = Vec::new();
        // A lane continues into the next one to complete the matches that start near its end.
        for step in 0..lane_length + automaton.max_pattern_len() {
            for (lane, state) in states.iter_mut().enumerate() {
                let offset = lane * lane_length + step;
                // No pattern contains a zero byte, so it is safe as padding.
                let byte = *normalized_text.get(offset).unwrap_or(&0);
                *state = automaton.next_state(Anchored::No, *state, byte);
                if automaton.is_match(*state) {
                    std::hint::cold_path();
                    for match_index in 0..automaton.match_len(*state) {
                        let pattern_id = automaton.match_pattern(*state, match_index);
                        let start = offset + 1 - automaton.pattern_len(pattern_id);
                        if start < (lane + 1) * lane_length {
                            matches.push((start..offset + 1, self.patterns[pattern_id]));
                        }
                    }
                }
            }
        }
        matches.sort_by_key(|(span, _)| (span.end, span.start));
        matches
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interleaved_search_equals_library_search() {
        let full_text = normalize_pattern(
            "x fatal error C1083: cudnn.h: No such file, nvcc fatal: error: C1060",
        );
        let index = PatternIndex::from_first_block(&full_text);
        for length in 0..=full_text.len() {
            let text = &full_text[..length];
            let library_matches = index.automaton.try_find_overlapping_iter(text.into()).unwrap();
            itertools::assert_equal(
                index.find_matches(text).into_iter().map(|(span, _)| span),
                library_matches.map(|library_match| library_match.range()),
            );
        }
    }
}
