//! `toolfit verify`.

use serde::Serialize;

use super::error::CommandError;
use super::evaluation::Evaluation;
use crate::advise::CheckReport;
use crate::base::InputError;
use crate::model::Verdict;
use crate::verify::{ProbeResult, add_probe_failures, run_probes};

#[derive(Serialize)]
pub struct VerifyReport<'a> {
    /// Includes the findings of failed probes.
    #[serde(flatten)]
    pub check_report: CheckReport<'a>,
    pub probes: Vec<ProbeResult>,
}

/// Checks the selection and runs its probes. Calls `on_result` as each probe finishes.
pub fn verify_selection<'a>(
    evaluation: &Evaluation<'a>,
    on_result: &(dyn Fn(&ProbeResult) + Sync),
) -> Result<VerifyReport<'a>, CommandError> {
    let Evaluation { session, problem, .. } = evaluation;
    if !session.machine_source.is_detection() {
        let message = "verify runs only on this machine. For another machine, use `toolfit check`";
        return Err(InputError::new("--machine", message).into());
    }
    let mut report = evaluation.get_check_report().clone();
    let host = session.workspace.host.as_ref();
    let probes = run_probes(host, problem, &report.selection, &report.findings, on_result)?;
    add_probe_failures(problem, &mut report.findings, &probes);
    report.verdict = Verdict::from_findings(&report.findings);
    Ok(VerifyReport { check_report: report, probes })
}
