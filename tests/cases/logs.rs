//! One test for each entry of `tests/logs.toml`, named `logs::ENTRY`.

use std::collections::BTreeMap;

use libtest_mimic::Trial;
use serde::Deserialize;
use toolfit::diagnose::{DiagnosisContext, LogScanner, diagnose_log};
use toolfit::render::{StyledLine, render_diagnosis};

use crate::fixtures::get_repository_path;
use crate::{assert_contains_all, create_trial};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LogCase {
    log: String,
    /// Every finding, in order, as `[inferred ]SEVERITY RULE`.
    expected_findings: Vec<String>,
    /// Substrings of the first finding's message.
    #[serde(default)]
    expected_message: Vec<String>,
    /// Substrings of the rendered report.
    #[serde(default)]
    expected_output: Vec<String>,
}

pub fn collect_trials() -> Vec<Trial> {
    let text = std::fs::read_to_string(get_repository_path("tests/logs.toml")).unwrap();
    let cases: BTreeMap<String, LogCase> = toml::from_str(&text).unwrap();
    cases
        .into_iter()
        .map(|(name, case)| create_trial(format!("logs::{name}"), move || check_log_case(&case)))
        .collect()
}

fn check_log_case(case: &LogCase) {
    let diagnosis =
        diagnose_log(&LogScanner::scan_text(&case.log), DiagnosisContext::UnknownMachine);
    let lines: Vec<String> =
        render_diagnosis(&diagnosis, false).iter().map(StyledLine::to_plain_text).collect();
    let report = lines.join("\n");

    let actual_findings: Vec<String> = diagnosis
        .findings
        .iter()
        .map(|finding| {
            let prefix = if finding.is_inferred { "inferred " } else { "" };
            format!("{prefix}{} {}", finding.severity, finding.rule)
        })
        .collect();
    assert_eq!(actual_findings, case.expected_findings, "{report}");
    if !case.expected_message.is_empty() {
        assert_contains_all(&diagnosis.findings[0].message, &case.expected_message);
    }
    assert_contains_all(&report, &case.expected_output);
}
