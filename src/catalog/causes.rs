//! The description and the log signatures of each cause, from `assets/causes/CAUSE.toml`. Findings,
//! `diagnose`, `explain`, the wizard and `docs/rules.md` all use this text.

use std::sync::OnceLock;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::base::{ComputeCapability, parse_asset, string_enum};
use crate::component::Component;
use crate::model::{Finding, FindingSubject, Fix, FixKind};
use crate::rule_id::{CauseId, RuleId, Severity};
use crate::settings::SettingMap;

/// The contents of one file in `assets/causes/`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cause {
    pub description: String,
    /// General advice that applies to every rule of the cause.
    pub fix: String,
    /// Keys of `assets/tables/sources.toml`.
    pub sources: Vec<String>,
    /// The component that the build did not find.
    pub missing_component: Option<Component>,
    /// The component for which an older install would fix the failure.
    pub too_new_component: Option<Component>,
    /// If a log contains one of these, the build passed the step at which this cause fails, so
    /// the cause is not predicted from the versions in the log.
    #[serde(default)]
    pub suppressed_by: Vec<String>,
    /// Keyed by the part of the rule id after the slash, which is empty if the id has no slash.
    pub rules: IndexMap<String, RuleDescription>,
    #[serde(default, rename = "signature")]
    pub signatures: Vec<LogSignature>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleDescription {
    /// What the rule checks.
    pub description: String,
    /// What the failing tool prints.
    pub expected_output: Option<String>,
}

/// Tool output that identifies a cause. See also `docs/diagnose.md`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LogSignature {
    /// The key in [`Cause::rules`] of the rule to report.
    rule_detail: String,
    pub message: String,
    /// The signature matches where any of these literals occurs.
    pub patterns: Vec<String>,
    /// The name of a list in `assets/log-patterns.toml`. One of its phrases must be next to the
    /// match.
    pub context: Option<String>,
    /// If not empty, one of these must occur near the match.
    pub required_nearby_text: Vec<String>,
    /// None of these may occur near the match.
    pub excluded_nearby_text: Vec<String>,
    /// If not empty, one of these must occur anywhere in the log.
    pub required_log_text: Vec<String>,
    /// A match outside a CMake error is discarded if one of these occurs anywhere in the log.
    pub suppressed_by: Vec<String>,
    pub confidence: Confidence,
    /// The compute capability that introduced the instruction that the patterns name.
    pub required_arch: Option<ComputeCapability>,
    pub fix: Option<SignatureFix>,
}

/// A fix that applies on any machine.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignatureFix {
    kind: FixKind,
    summary: String,
    settings: SettingMap,
}

impl SignatureFix {
    pub fn to_fix(&self) -> Fix {
        Fix {
            kind: self.kind,
            summary: self.summary.clone(),
            settings: self.settings.clone(),
            install_steps: Vec::new(),
        }
    }
}

string_enum! {
    /// How reliably a signature identifies the cause of a failure.
    #[derive(Default)]
    pub enum Confidence: "confidence" {
        #[default]
        High = "high",
        /// Other causes produce the same output, so it is reported only if none of them is found.
        Low = "low",
        /// The build may continue. It is an error inside a CMake error and a warning elsewhere.
        NonFatal = "non-fatal",
        /// It is an error inside a CMake error and is ignored elsewhere.
        FatalOnly = "fatal-only",
        /// It is reported as a note, even inside a comment or a warning.
        Note = "note",
    }
}

/// Each file is parsed on first use, because most commands need only one or two.
static CAUSES: [OnceLock<Cause>; CauseId::ALL.len()] = [const { OnceLock::new() }; _];

pub fn get_cause_description(cause: CauseId) -> &'static Cause {
    CAUSES[cause as usize].get_or_init(|| parse_asset(&format!("causes/{cause}.toml")))
}

pub fn find_rule_description(rule: RuleId) -> Option<&'static RuleDescription> {
    get_cause_description(rule.get_cause()).rules.get(rule.get_detail())
}

/// Returns the signatures of all causes, each with the rule that it reports.
pub fn list_signatures() -> impl Iterator<Item = (RuleId, &'static LogSignature)> {
    RuleId::ALL.iter().flat_map(|&rule| {
        get_cause_description(rule.get_cause())
            .signatures
            .iter()
            .filter(move |signature| signature.rule_detail == rule.get_detail())
            .map(move |signature| (rule, signature))
    })
}

/// Creates a finding without fixes. An error or a warning includes the expected output of `rule`
/// and the general advice of its cause.
pub fn create_finding(
    severity: Severity,
    rule: RuleId,
    subjects: &[FindingSubject],
    message: String,
) -> Finding {
    let mut finding = Finding {
        rule,
        severity,
        message,
        evidence: Vec::new(),
        is_inferred: false,
        expected_output: None,
        advice: None,
        is_allowed: false,
        fixes: Vec::new(),
        subjects: subjects.to_vec(),
        suggested_fix: None,
    };
    if severity <= Severity::Warning {
        finding.expected_output =
            find_rule_description(rule).and_then(|description| description.expected_output.clone());
        finding.advice = Some(get_cause_description(rule.get_cause()).fix.clone());
    }
    finding
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::list_assets;
    use crate::compatibility::get_provenance_sources;

    fn iter_causes() -> impl Iterator<Item = &'static Cause> {
        CauseId::ALL.iter().copied().map(get_cause_description)
    }

    #[test]
    fn cause_files_describe_exactly_the_declared_rules() {
        for &rule in RuleId::ALL {
            assert!(find_rule_description(rule).is_some(), "{rule} has no description");
        }
        assert_eq!(list_assets("causes").len(), CauseId::ALL.len());
        assert_eq!(iter_causes().map(|cause| cause.rules.len()).sum::<usize>(), RuleId::ALL.len());
    }

    #[test]
    fn every_signature_names_a_rule_of_its_cause() {
        let signature_count: usize = iter_causes().map(|cause| cause.signatures.len()).sum();
        assert_eq!(list_signatures().count(), signature_count);
    }

    #[test]
    fn every_cause_cites_known_sources() {
        for &cause in CauseId::ALL {
            let sources = &get_cause_description(cause).sources;
            assert!(!sources.is_empty(), "{cause} has no source");
            for source in sources {
                assert!(get_provenance_sources().contains_key(source), "{cause}: {source}");
            }
        }
    }
}
