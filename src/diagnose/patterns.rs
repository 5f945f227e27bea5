//! The built-in patterns that a log is searched for. `docs/diagnose.md` documents their keys.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::fact::{FactSource, LogFactKind};
use crate::base::parse_asset;
use crate::catalog::{LogSignature, list_signatures};
use crate::rule_id::RuleId;

pub static LOG_PATTERNS: LazyLock<LogPatterns> = LazyLock::new(|| parse_asset("log-patterns.toml"));

/// The signatures of all causes, each with the rule that it reports.
pub static LOG_SIGNATURES: LazyLock<Vec<(RuleId, &LogSignature)>> =
    LazyLock::new(|| list_signatures().collect());

/// The contents of `assets/log-patterns.toml`: the patterns that belong to no single cause.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LogPatterns {
    pub errors: Vec<String>,
    /// Errors that only report the failure of another command.
    pub secondary_errors: Vec<String>,
    pub success_markers: Vec<String>,
    /// Output that appears only after compilation has succeeded.
    pub progress_markers: Vec<String>,
    /// The phrase lists that [`LogSignature::context`] refers to, by name.
    pub contexts: BTreeMap<String, Vec<String>>,
    #[serde(rename = "fact")]
    pub fact_patterns: Vec<FactPattern>,
}

/// Describes how to extract one kind of fact from a log.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FactPattern {
    pub kind: LogFactKind,
    pub source: FactSource,
    /// Each of these is followed by the fact's value.
    pub prefixes: Vec<String>,
    /// A constant that is used instead of the text after the prefix.
    pub value: Option<String>,
    /// A match is discarded if one of these occurs near it.
    #[serde(default)]
    pub excluded_nearby_text: Vec<String>,
    /// All matches are discarded if one of these occurs anywhere in the log.
    #[serde(default)]
    pub suppressed_by: Vec<String>,
}
