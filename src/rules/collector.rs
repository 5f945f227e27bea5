//! Collects the findings of rules.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::catalog::create_finding;
use crate::model::{Finding, FindingSubject, Fix, Problem};
use crate::rule_id::{RuleId, Severity};

/// The result of a rule: `Break` if it reported an error that `--allow` does not override.
pub type RuleFlow = ControlFlow<ErrorReported>;

/// Proof that an error was reported. Only the collector can construct it, so a rule cannot break
/// for any other reason.
#[derive(Debug, Clone, Copy)]
pub struct ErrorReported(());

/// Counts findings and optionally stores them. Messages are passed as closures, because the solver
/// needs only the counts and must not spend time on formatting.
pub struct FindingCollector<'a> {
    pub problem: &'a Problem<'a>,
    /// Includes the warnings of `problem.strict_rules`.
    pub error_count: u32,
    /// The number of warnings and unknowns.
    pub warning_count: u32,
    /// `None` if the collector only counts.
    findings: Option<Vec<Finding>>,
}

impl<'a> FindingCollector<'a> {
    pub fn new_count_only(problem: &'a Problem<'a>) -> Self {
        Self { problem, error_count: 0, warning_count: 0, findings: None }
    }

    pub fn with_messages(problem: &'a Problem<'a>) -> Self {
        Self { findings: Some(Vec::new()), ..Self::new_count_only(problem) }
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.findings.unwrap_or_default()
    }

    /// Adds a finding. An error of a rule that `--allow` selects is downgraded to a warning.
    pub fn add_finding(
        &mut self,
        severity: Severity,
        rule: RuleId,
        subjects: &[FindingSubject],
        format_message: impl FnOnce() -> String,
    ) -> RuleFlow {
        let allowed_rules = &self.problem.settings.allowed_rules;
        let is_allowed = severity == Severity::Error
            && allowed_rules.iter().any(|selector| selector.matches_rule(rule));
        let severity = if is_allowed { Severity::Warning } else { severity };
        match severity {
            Severity::Error => self.error_count += 1,
            Severity::Warning if self.problem.strict_rules.contains(&rule) => self.error_count += 1,
            Severity::Warning | Severity::Unknown => self.warning_count += 1,
            Severity::Note => {}
        }
        if let Some(findings) = &mut self.findings {
            let finding = create_finding(severity, rule, subjects, format_message());
            findings.push(Finding { is_allowed, ..finding });
        }
        if severity == Severity::Error { Break(ErrorReported(())) } else { Continue(()) }
    }

    pub fn add_error(
        &mut self,
        rule: RuleId,
        subjects: &[FindingSubject],
        format_message: impl FnOnce() -> String,
    ) -> RuleFlow {
        self.add_finding(Severity::Error, rule, subjects, format_message)
    }

    pub fn add_warning(
        &mut self,
        rule: RuleId,
        subjects: &[FindingSubject],
        format_message: impl FnOnce() -> String,
    ) {
        _ = self.add_finding(Severity::Warning, rule, subjects, format_message);
    }

    pub fn add_unknown(
        &mut self,
        rule: RuleId,
        subjects: &[FindingSubject],
        format_message: impl FnOnce() -> String,
    ) {
        _ = self.add_finding(Severity::Unknown, rule, subjects, format_message);
    }

    pub fn add_note(
        &mut self,
        rule: RuleId,
        subjects: &[FindingSubject],
        format_message: impl FnOnce() -> String,
    ) {
        _ = self.add_finding(Severity::Note, rule, subjects, format_message);
    }

    /// Calls `update` with the most recent finding, unless the collector only counts.
    pub fn update_last_finding(&mut self, update: impl FnOnce(&mut Finding)) {
        if let Some(finding) = self.findings.as_mut().and_then(|findings| findings.last_mut()) {
            update(finding);
        }
    }

    /// Sets the suggested fix of the most recent finding, unless the collector only counts.
    pub fn suggest_fix(&mut self, build_fix: impl FnOnce() -> Fix) {
        self.update_last_finding(|finding| finding.suggested_fix = Some(build_fix()));
    }
}
