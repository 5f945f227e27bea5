//! `toolfit check`, for one machine or for a directory of machine files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::detection::DetectedSession;
use super::evaluation::Evaluation;
use super::open::open_local_workspace;
use crate::advise::{CandidateEvaluation, CheckReport, evaluate_candidates};
use crate::base::InputError;
use crate::component::Component;
use crate::model::{Finding, Verdict};
use crate::rule_id::Severity;
use crate::session::{Session, SessionOptions, Workspace};
use crate::solve::Solution;
use crate::storage::{is_directory, list_toml_files};

#[derive(Serialize)]
pub struct SelectionReport<'a> {
    #[serde(flatten)]
    pub check_report: &'a CheckReport<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "serialize_candidates")]
    pub candidates: Vec<ComponentCandidates<'a>>,
}

pub struct ComponentCandidates<'a> {
    pub component: Component,
    pub candidates: Vec<CandidateEvaluation<'a>>,
}

/// With `should_list_candidates`, the report also explains why each other install was not selected.
pub fn check_selection<'a>(
    evaluation: &'a Evaluation,
    should_list_candidates: bool,
) -> SelectionReport<'a> {
    let check_report = evaluation.get_check_report();
    let mut report = SelectionReport { check_report, candidates: Vec::new() };
    if should_list_candidates {
        let CheckReport { selection, findings, .. } = check_report;
        let solution = Solution { selection: selection.clone(), findings: findings.clone() };
        for &component in Component::ALL {
            let candidates = evaluate_candidates(&evaluation.problem, &solution, component);
            report.candidates.push(ComponentCandidates { component, candidates });
        }
    }
    report
}

fn serialize_candidates<S: Serializer>(
    components: &[ComponentCandidates],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let to_json = |candidate: &CandidateEvaluation| {
        Some(json!({
            "install": candidate.install?.format_with_path(),
            "chosen": candidate.is_selected,
            "reason": candidate.reason,
            "set": candidate.settings,
        }))
    };
    serializer.collect_map(components.iter().map(|entry| {
        (entry.component, entry.candidates.iter().filter_map(to_json).collect::<Vec<_>>())
    }))
}

#[derive(Serialize)]
pub struct MachineDirectoryReport {
    /// The worst verdict of the valid files.
    pub verdict: Verdict,
    /// Sorted by verdict and group.
    pub machines: Vec<MachineFileResult>,
}

#[derive(Serialize)]
#[serde(transparent)]
pub struct MachineFileResult {
    /// A [`CheckReport`] borrows its machine, so it is serialized before the machine is dropped.
    json_report: Value,
    #[serde(skip)]
    pub file_name: String,
    /// `None` if the file is invalid.
    #[serde(skip)]
    pub verdict: Option<Verdict>,
    /// The verdict, and the root cause if there is one.
    #[serde(skip)]
    pub group_label: String,
    #[serde(skip)]
    pub summary: String,
}

/// Returns the value of `--machine` if it is a directory.
pub fn find_machine_directory(options: &SessionOptions) -> Option<&Path> {
    options.machine_file.as_deref().filter(|path| is_directory(path))
}

/// Checks `options` against each machine file in `directory`.
pub fn check_machine_directory(
    directory: &Path,
    options: &SessionOptions,
) -> Result<MachineDirectoryReport, InputError> {
    let files = list_toml_files(directory);
    if files.is_empty() {
        return Err(InputError::new(directory.display(), "no machine files (*.toml) were found"));
    }
    let workspace = open_local_workspace(options)?;
    // Report an invalid option once, instead of as an error of every file.
    let options_without_machine = SessionOptions { machine_file: None, ..options.clone() };
    Session::from_options(Arc::clone(&workspace), &options_without_machine)?;

    let mut machines: Vec<MachineFileResult> =
        files.into_iter().map(|file| check_machine_file(&workspace, file, options)).collect();
    machines.sort_by(|a, b| (a.verdict, &a.group_label).cmp(&(b.verdict, &b.group_label)));
    let verdict = machines.iter().filter_map(|machine| machine.verdict).min();
    Ok(MachineDirectoryReport { verdict: verdict.unwrap_or(Verdict::Unknown), machines })
}

fn check_machine_file(
    workspace: &Arc<Workspace>,
    file: PathBuf,
    options: &SessionOptions,
) -> MachineFileResult {
    let file_name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let options = SessionOptions { machine_file: Some(file), ..options.clone() };
    let detected = match Session::from_options(Arc::clone(workspace), &options) {
        Ok(session) => DetectedSession::from_session(session),
        Err(error) => {
            return MachineFileResult {
                json_report: json!({ "file": file_name, "error": error.to_string() }),
                file_name,
                verdict: None,
                group_label: "unreadable".into(),
                summary: error.to_string(),
            };
        }
    };
    let report = detected.create_evaluation().into_check_report();
    let root_cause = report.findings.first().filter(|finding| finding.severity != Severity::Note);
    let (group_label, summary) = match root_cause {
        Some(finding) => (
            format!("{}: {}", report.verdict, finding.rule.get_cause()),
            summarize_finding(finding),
        ),
        None => {
            let installs = Component::ALL
                .iter()
                .filter_map(|&component| report.selection.get_install(component));
            (report.verdict.to_string(), installs.map(|install| install.format_label()).join(", "))
        }
    };
    let mut json_report = json!(report);
    json_report["file"] = file_name.as_str().into();
    MachineFileResult {
        json_report,
        file_name,
        verdict: Some(report.verdict),
        group_label,
        summary,
    }
}

fn summarize_finding(finding: &Finding) -> String {
    match finding.fixes.first() {
        Some(fix) => format!("{} Fix: {}", finding.message, fix.summary),
        None => finding.message.clone(),
    }
}
