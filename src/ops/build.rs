//! `toolfit build`.

use std::sync::atomic::AtomicBool;

use serde::Serialize;

use super::error::CommandError;
use super::evaluation::Evaluation;
use super::generate::write_files;
use crate::advise::CheckReport;
use crate::base::InputError;
use crate::model::Verdict;
use crate::rule_id::{RuleId, Severity};
use crate::runner::{BuildResult, ScriptEvent, run_build_script};
use crate::storage::WriteReport;

/// The stages of [`build_project`], in order.
pub enum BuildEvent<'a> {
    Checked(&'a CheckReport<'a>),
    Written(&'a WriteReport),
    Script(ScriptEvent<'a>),
}

#[derive(Serialize)]
pub struct BuildReport<'a> {
    /// Includes the findings of a failed build.
    #[serde(flatten)]
    pub check_report: CheckReport<'a>,
    #[serde(rename = "written")]
    pub written_files: Vec<String>,
    /// `None` if the script was not started.
    #[serde(rename = "build")]
    pub build_result: Option<BuildResult>,
}

/// Checks the selection and, unless the verdict is `fail`, writes the files and runs the script.
pub fn build_project<'a>(
    evaluation: &Evaluation<'a>,
    should_overwrite: bool,
    cancel_flag: &AtomicBool,
    on_event: &mut dyn FnMut(BuildEvent),
) -> Result<BuildReport<'a>, CommandError> {
    if !evaluation.session.machine_source.is_detection() {
        let message =
            "build runs only on this machine. For another machine, use `toolfit generate`";
        return Err(InputError::new("--machine", message).into());
    }
    let mut check_report = evaluation.get_check_report().clone();
    escalate_missing_project(&mut check_report);
    on_event(BuildEvent::Checked(&check_report));
    if check_report.verdict == Verdict::Fail {
        return Ok(BuildReport { check_report, written_files: Vec::new(), build_result: None });
    }
    let write_report = write_files(evaluation, should_overwrite)?;
    on_event(BuildEvent::Written(&write_report));

    let result =
        run_build(evaluation, cancel_flag, &mut |event| on_event(BuildEvent::Script(event)))?;
    check_report.findings.splice(0..0, result.findings.clone());
    check_report.verdict = Verdict::from_findings(&check_report.findings);
    Ok(BuildReport { check_report, written_files: write_report.files, build_result: Some(result) })
}

/// Runs the script that was written for `evaluation`, until it exits or `cancel_flag` is set.
pub fn run_build(
    evaluation: &Evaluation,
    cancel_flag: &AtomicBool,
    on_event: &mut dyn FnMut(ScriptEvent),
) -> Result<BuildResult, CommandError> {
    let storage = &evaluation.session.workspace.storage;
    let preset_name = &evaluation.session.configuration.preset.name;
    Ok(run_build_script(storage, preset_name, &evaluation.problem, cancel_flag, on_event)?)
}

/// Makes a missing project the first error, because a script can be generated without one but not
/// run.
fn escalate_missing_project(report: &mut CheckReport) {
    if let Some(index) =
        report.findings.iter().position(|finding| finding.rule == RuleId::NoProject)
    {
        report.findings[index].severity = Severity::Error;
        report.findings[..=index].rotate_right(1);
        report.verdict = Verdict::Fail;
    }
}
