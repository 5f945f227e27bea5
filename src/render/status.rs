//! The status marker of a row in a list.

use super::line::TextStyle;
use crate::model::Verdict;
use crate::rule_id::Severity;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowStatus {
    /// The row has no marker.
    Blank,
    Ok,
    Unknown,
    Warning,
    Error,
    /// A lesson that the user has solved.
    Completed,
}

impl RowStatus {
    /// `worst_severity` is the highest severity among the row's findings.
    pub fn from_severity(worst_severity: Option<Severity>) -> Self {
        match worst_severity {
            Some(Severity::Error) => Self::Error,
            Some(Severity::Warning) => Self::Warning,
            Some(Severity::Unknown) => Self::Unknown,
            Some(Severity::Note) | None => Self::Ok,
        }
    }

    pub fn from_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Fail => Self::Error,
            Verdict::Warn => Self::Warning,
            Verdict::Unknown => Self::Unknown,
            Verdict::Pass => Self::Ok,
        }
    }

    pub fn get_style(self) -> TextStyle {
        match self {
            Self::Blank => TextStyle::Plain,
            Self::Ok | Self::Completed => TextStyle::Success,
            Self::Unknown | Self::Warning => TextStyle::Warning,
            Self::Error => TextStyle::Error,
        }
    }

    /// Returns a label of at most four columns.
    pub fn get_label(self) -> &'static str {
        match self {
            Self::Blank => "",
            Self::Ok => "ok",
            Self::Unknown => "?",
            Self::Warning => "warn",
            Self::Error => "fail",
            Self::Completed => "done",
        }
    }
}
