//! The findings that rules report, and the verdict that summarizes them.

use serde::Serialize;
use serde_with::skip_serializing_none;

use super::fix::Fix;
use super::subject::FindingSubject;
use crate::base::string_enum;
use crate::component::Component;
use crate::rule_id::{RuleId, Severity};

string_enum! {
    /// The overall result of a check, worst first.
    pub enum Verdict: "verdict" {
        Fail = "fail",
        Warn = "warn",
        Unknown = "unknown",
        Pass = "pass",
    }
}

impl Verdict {
    /// Returns the verdict of the most severe of `findings`.
    pub fn from_findings(findings: &[Finding]) -> Self {
        match findings.iter().map(|finding| finding.severity).min() {
            Some(Severity::Error) => Self::Fail,
            Some(Severity::Warning) => Self::Warn,
            Some(Severity::Unknown) => Self::Unknown,
            Some(Severity::Note) | None => Self::Pass,
        }
    }
}

/// One result of a rule or of a log diagnosis.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub rule: RuleId,
    pub severity: Severity,
    pub message: String,
    /// The log lines that show the failure, or that it was inferred from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<LogExcerpt>,
    /// Whether it was inferred from the versions in a log that does not show the failure itself.
    #[serde(rename = "inferred", skip_serializing_if = "std::ops::Not::not")]
    pub is_inferred: bool,
    /// The error message that the build or the program would print.
    #[serde(rename = "prints")]
    pub expected_output: Option<String>,
    /// General advice for the cause. `fixes` are specific to this machine.
    pub advice: Option<String>,
    /// Whether `--allow` downgraded it from an error to a warning.
    #[serde(rename = "allowed", skip_serializing_if = "std::ops::Not::not")]
    pub is_allowed: bool,
    pub fixes: Vec<Fix>,
    /// The parts of the toolchain that a fix can change, the primary one first.
    #[serde(skip)]
    pub subjects: Vec<FindingSubject>,
    /// A fix that the rule proposes. It is added to `fixes` only after it has been validated.
    #[serde(skip)]
    pub suggested_fix: Option<Fix>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LogExcerpt {
    /// The name of the log file, if more than one was read.
    pub file: Option<String>,
    #[serde(rename = "line")]
    pub line_number: u64,
    pub text: String,
}

impl Finding {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn is_error_or_warning(&self) -> bool {
        self.severity <= Severity::Warning
    }

    /// Returns whether both have the same rule and subjects, regardless of their messages.
    pub fn has_same_key(&self, other: &Self) -> bool {
        self.rule == other.rule && self.subjects == other.subjects
    }

    pub fn has_subject(&self, subject: impl Into<FindingSubject>) -> bool {
        self.subjects.contains(&subject.into())
    }

    /// Returns the subjects that are components, in order.
    pub fn iter_components(&self) -> impl Iterator<Item = Component> {
        self.subjects.iter().filter_map(|subject| subject.get_component())
    }
}
