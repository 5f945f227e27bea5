//! The best selection together with its findings.

use itertools::Itertools;

use super::disabled::list_disabled_findings;
use super::drift::list_drift_findings;
use super::search::{SearchResult, find_best_selection};
use crate::component::Component;
use crate::model::{Finding, Problem, Selection};
use crate::rule_id::RuleId;
use crate::rules::check_selection;

#[derive(Debug, Clone)]
pub struct Solution<'a> {
    pub selection: Selection<'a>,
    /// Sorted by severity. Within one severity, a root cause precedes its consequences.
    pub findings: Vec<Finding>,
}

impl Solution<'_> {
    /// Returns whether it has an error that `previous` does not have.
    pub fn has_new_errors_since(&self, previous: &Solution) -> bool {
        self.iter_errors()
            .any(|error| !previous.iter_errors().any(|other| other.has_same_key(error)))
    }

    pub fn iter_errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_error())
    }
}

/// Finds the lowest-cost selection and checks it. The findings have no fixes yet.
pub fn solve_problem<'a>(problem: &Problem<'a>) -> Solution<'a> {
    let SearchResult { selection, cost } = find_best_selection(problem);
    tracing::debug!(
        installs = format_selected_installs(&selection),
        arch = selection.arch.iter().join(","),
        generator = selection.generator.as_str(),
        ?cost,
        "found the best selection"
    );
    let mut findings = check_selection(problem, &selection);
    let is_os_unsupported =
        findings.iter().any(|finding| finding.rule == RuleId::UnsupportedOs && finding.is_error());
    if !is_os_unsupported {
        findings.extend(list_disabled_findings(problem, &selection));
        findings.extend(list_drift_findings(problem, &selection));
        findings.sort_by_key(|finding| finding.severity);
    }
    Solution { selection, findings }
}

fn format_selected_installs(selection: &Selection) -> String {
    Component::ALL
        .iter()
        .filter_map(|&component| selection.get_install(component))
        .map(|install| install.format_with_path())
        .join(", ")
}
