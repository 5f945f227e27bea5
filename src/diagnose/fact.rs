//! Properties of the machine that produced a log.

use std::str::FromStr;

use serde::Serialize;

use crate::base::string_enum;
use crate::model::LogExcerpt;

string_enum! {
    pub enum LogFactKind: "fact kind" {
        Os = "os",
        Target = "target",
        Msvc = "msvc",
        Gcc = "gcc",
        Clang = "clang",
        Cuda = "cuda",
        Arch = "arch",
        Cudnn = "cudnn",
        Gpu = "gpu",
        Driver = "driver",
        Python = "python",
        Cmake = "cmake",
    }
}

string_enum! {
    /// The kind of text that a fact was extracted from, most reliable first.
    pub enum FactSource: "fact source" {
        Tool = "tool",
        Path = "path",
        Prose = "words",
    }
}

impl FactSource {
    pub fn describe_source(self) -> &'static str {
        match self {
            Self::Tool => "from tool output",
            Self::Path => "from a path or name",
            Self::Prose => "from free-form text",
        }
    }
}

/// One inferred property, with the log line that supports it.
#[derive(Debug, Clone, Serialize)]
pub struct LogFact {
    #[serde(rename = "of")]
    pub kind: LogFactKind,
    pub value: String,
    #[serde(rename = "from")]
    pub source: FactSource,
    #[serde(flatten)]
    pub excerpt: LogExcerpt,
}

pub fn find_fact(facts: &[LogFact], kind: LogFactKind) -> Option<&LogFact> {
    facts.iter().find(|fact| fact.kind == kind)
}

/// Returns the value of the fact of this `kind`, or `None` if it is absent or not a valid `T`.
pub fn parse_fact<T: FromStr>(facts: &[LogFact], kind: LogFactKind) -> Option<T> {
    find_fact(facts, kind)?.value.parse().ok()
}
