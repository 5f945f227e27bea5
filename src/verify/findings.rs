//! Converts failed probes into findings.

use super::result::{ProbeResult, ProbeStatus};
use crate::catalog::create_finding;
use crate::diagnose::suggest_fixes;
use crate::model::{Finding, Problem};
use crate::rule_id::{RuleId, Severity};

/// Adds an error to `findings` for each failure in `probes`. If the rules predicted the failure,
/// their finding becomes the error.
pub fn add_probe_failures(problem: &Problem, findings: &mut Vec<Finding>, probes: &[ProbeResult]) {
    for probe in probes.iter().filter(|probe| probe.status == ProbeStatus::Failed) {
        let rule = probe.cause.unwrap_or(RuleId::ProbeFailed);
        let predicted = findings.iter_mut().find(|finding| {
            finding.rule.get_cause() == rule.get_cause() && finding.is_error_or_warning()
        });
        if let Some(predicted) = predicted {
            predicted.severity = Severity::Error;
            predicted.is_allowed = false;
        } else {
            let name = probe.component.get_display_name();
            let message = format!("The {name} probe failed: {}", probe.detail);
            findings.push(Finding {
                expected_output: None,
                fixes: suggest_fixes(rule, Vec::new(), problem),
                ..create_finding(Severity::Error, rule, &[probe.component.into()], message)
            });
        }
    }
    findings.sort_by_key(|finding| finding.severity);
}
