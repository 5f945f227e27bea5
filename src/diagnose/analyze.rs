//! Combines the failures that a log contains with those that the rules predict.

use serde::Serialize;

use super::context::DiagnosisContext;
use super::fact::LogFact;
use super::fact_inference::infer_facts;
use super::fixes::{describe_path_variables, suggest_fixes, suggest_install};
use super::inferred_machine::InferredMachine;
use super::predictions::predict_findings;
use super::property_sheet::analyze_property_sheet;
use super::scan_result::ScanResult;
use super::signature_findings::collect_signature_findings;
use crate::advise::solve_with_fixes;
use crate::catalog::{create_finding, get_cause_description};
use crate::model::{Finding, Problem, Verdict};
use crate::rule_id::{RuleId, Severity};

/// The JSON output of `toolfit diagnose`.
#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub verdict: Verdict,
    /// The root cause is first.
    pub findings: Vec<Finding>,
    /// What the log states about the machine that produced it.
    #[serde(rename = "inferred")]
    pub inferred_facts: Vec<LogFact>,
}

/// Returns the findings for a scanned log.
pub fn diagnose_log(scan: &ScanResult, context: DiagnosisContext) -> Diagnosis {
    let facts = infer_facts(scan);
    let local_problem = match context {
        DiagnosisContext::LocalMachine(problem) => Some(problem),
        DiagnosisContext::UnknownMachine | DiagnosisContext::KnownSelection(_) => None,
    };
    let machine = InferredMachine::new(&facts, local_problem.map(|problem| problem.machine));
    let (problem, mut predicted) = if let DiagnosisContext::KnownSelection(problem) = context {
        (problem.clone(), solve_with_fixes(problem).findings)
    } else {
        let problem = machine.build_problem(local_problem.map(|problem| problem.target));
        let predicted = predict_findings(&problem, &facts);
        (problem, predicted)
    };
    predicted.retain(Finding::is_error_or_warning);

    let mut findings = collect_signature_findings(scan, &facts, &problem);
    for finding in findings.iter_mut().filter(|finding| finding.is_error_or_warning()) {
        if !merge_prediction(finding, &mut predicted) {
            add_suggested_fixes(finding, context, &problem, &machine);
        }
    }

    let has_known_error = findings.iter().any(Finding::is_error);
    // A build that compiled without errors refutes any prediction from version numbers.
    let has_compiled = scan.has_succeeded() || (scan.has_progress && !scan.has_failed());
    if has_known_error || !has_compiled {
        findings.extend(predicted.into_iter().filter(|finding| {
            let cause = get_cause_description(finding.rule.get_cause());
            finding.is_inferred && !scan.contains_any_marker(&cause.suppressed_by)
        }));
    }
    if scan.has_failed() && !has_known_error {
        findings.push(build_unknown_failure_finding(scan));
    }
    findings.extend(scan.full_text.as_deref().and_then(analyze_property_sheet));
    findings.sort_by_key(|finding| finding.severity);
    Diagnosis { verdict: Verdict::from_findings(&findings), findings, inferred_facts: facts }
}

/// If `predicted` contains a finding with the same cause, moves its details into `finding` and
/// returns true. A prediction is more specific: it names the versions, and its fixes are verified.
fn merge_prediction(finding: &mut Finding, predicted: &mut Vec<Finding>) -> bool {
    // The signature's message names the missing instruction, which the rule cannot know.
    if finding.rule == RuleId::ArchMissingFeature {
        return false;
    }
    let cause = finding.rule.get_cause();
    let Some(index) = predicted.iter().position(|other| other.rule.get_cause() == cause) else {
        return false;
    };
    let prediction = predicted.remove(index);
    finding.rule = prediction.rule;
    finding.message = prediction.message;
    finding.fixes = prediction.fixes;
    finding.subjects = prediction.subjects;
    true
}

/// Adds fixes to a finding that the rules did not predict.
fn add_suggested_fixes(
    finding: &mut Finding,
    context: DiagnosisContext,
    problem: &Problem,
    machine: &InferredMachine,
) {
    let cause = get_cause_description(finding.rule.get_cause());
    match context {
        DiagnosisContext::UnknownMachine => {}
        DiagnosisContext::LocalMachine(_) => {
            if let Some(component) = cause.missing_component {
                finding.fixes = suggest_install(component, problem);
            } else if let Some(component) = cause.too_new_component
                // An older install can be suggested only if the log identifies the one that failed.
                && machine.is_pinned(component)
            {
                finding.fixes = suggest_fixes(finding.rule, finding.fixes.clone(), problem);
            }
        }
        DiagnosisContext::KnownSelection(_) => {
            finding.fixes = suggest_fixes(finding.rule, finding.fixes.clone(), problem);
            // toolfit configured this build, so the project's path variables are already set.
            return;
        }
    }
    if let Some(target) = machine.get_target()
        && let Some(component) = cause.missing_component
        && let Some(description) = describe_path_variables(target, component)
    {
        finding.message = format!("{} {description}", finding.message);
    }
}

fn build_unknown_failure_finding(scan: &ScanResult) -> Finding {
    let (message, evidence) = match &scan.first_error {
        Some(lines) => ("The build failed with an unrecognized error.", lines.clone()),
        None => (
            "The input only reports that a command failed. The original error is earlier in the \
             full log.",
            scan.first_secondary_error.iter().cloned().collect(),
        ),
    };
    Finding {
        evidence,
        ..create_finding(Severity::Error, RuleId::BuildFailed, &[], message.into())
    }
}
