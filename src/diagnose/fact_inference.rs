//! Reduces the fact matches of a log to at most one fact of each kind.

use std::cmp::Reverse;

use itertools::Itertools;

use super::fact::{LogFact, LogFactKind};
use super::scan_result::{FactMatch, ScanResult};
use crate::base::{CudaArch, Version};
use crate::compatibility::find_capability_by_gpu_name;

/// Returns the facts that the scanned log states. For each kind, only the matches from the most
/// reliable source are used; if their values conflict, that fact is omitted.
pub fn infer_facts(scan: &ScanResult) -> Vec<LogFact> {
    LogFactKind::ALL.iter().filter_map(|&kind| infer_fact(scan, kind)).collect()
}

fn infer_fact(scan: &ScanResult, kind: LogFactKind) -> Option<LogFact> {
    let matches: Vec<&FactMatch> = scan
        .fact_matches
        .iter()
        .filter(|fact_match| {
            let pattern = fact_match.get_pattern();
            pattern.kind == kind && !scan.contains_any_marker(&pattern.suppressed_by)
        })
        .min_set_by_key(|fact_match| fact_match.get_pattern().source);
    match kind {
        // Each nvcc option names one architecture, so the result is the union of all matches.
        LogFactKind::Arch => {
            let values = matches.iter().map(|fact_match| &fact_match.value).join(" ");
            let value = CudaArch::parse_list(&values).ok()?.iter().join(" ");
            Some(LogFact { value, ..matches.first()?.to_fact() })
        }
        // A fork also matches the patterns of its upstream project, so forks are listed first.
        LogFactKind::Target => {
            Some(matches.iter().min_by_key(|fact_match| fact_match.pattern_index)?.to_fact())
        }
        _ => {
            let longest =
                matches.iter().min_by_key(|fact_match| Reverse(fact_match.value.len()))?;
            matches
                .iter()
                .all(|other| are_values_consistent(kind, &other.value, &longest.value))
                .then(|| longest.to_fact())
        }
    }
}

/// Returns whether two values can describe the same thing, as `12.4` and `12.4.131` do.
fn are_values_consistent(kind: LogFactKind, left: &str, right: &str) -> bool {
    if kind == LogFactKind::Gpu {
        return find_capability_by_gpu_name(left) == find_capability_by_gpu_name(right);
    }
    match (left.parse::<Version>(), right.parse()) {
        (Ok(left), Ok(right)) => left.matches_known_parts(right),
        _ => left == right,
    }
}
