//! `toolfit preset show`.

use itertools::Itertools;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::advise::CheckReport;
use crate::base::{HostPath, PresetName};
use crate::model::Verdict;
use crate::ops::detection::DetectedSession;
use crate::ops::selection_rows::{SelectionRow, build_selection_rows};
use crate::preset::PresetScope;
use crate::rule_id::RuleSelector;
use crate::settings::RawSettings;

/// A preset, and the result of checking it against a machine.
#[skip_serializing_none]
#[derive(Serialize)]
pub struct PresetReport<'a> {
    pub name: &'a PresetName,
    pub description: Option<&'a str>,
    #[serde(rename = "from")]
    pub scope: PresetScope,
    pub file: Option<&'a HostPath>,
    pub extends: Option<&'a PresetName>,
    pub target: &'a str,
    /// Includes inherited settings and the lockfile's overrides.
    pub settings: RawSettings,
    #[serde(rename = "allow")]
    pub allowed_rules: &'a [RuleSelector],
    #[serde(flatten)]
    pub check_report: CheckReport<'a>,
    #[serde(skip)]
    pub selection_rows: Vec<SelectionRow>,
}

impl<'a> PresetReport<'a> {
    pub fn new(detected: &'a DetectedSession) -> Self {
        let configuration = &detected.session.configuration;
        let preset = &configuration.preset;
        let evaluation = detected.create_evaluation();
        let selection = &evaluation.get_check_report().selection;
        Self {
            name: &preset.name,
            description: preset.description.as_deref(),
            scope: preset.scope,
            file: preset.file_path.as_ref(),
            extends: preset.extends.as_ref(),
            target: &configuration.target.name,
            settings: configuration.get_raw_settings(),
            allowed_rules: &configuration.get_settings().allowed_rules,
            selection_rows: build_selection_rows(&evaluation.problem, selection),
            check_report: evaluation.into_check_report(),
        }
    }

    /// Returns the key and value of each setting, and of `allow`.
    pub fn list_requested_settings(&self) -> Vec<(String, String)> {
        let mut settings: Vec<_> =
            self.settings.iter().map(|(key, value)| (key.to_string(), value.clone())).collect();
        if !self.allowed_rules.is_empty() {
            settings.push(("allow".into(), self.allowed_rules.iter().join(", ")));
        }
        settings
    }

    /// Returns `None` if the verdict is `pass`.
    pub fn get_root_cause_message(&self) -> Option<&str> {
        let finding = self.check_report.findings.first()?;
        (self.check_report.verdict != Verdict::Pass).then_some(&finding.message)
    }
}
