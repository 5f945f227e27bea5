//! Runs the rules on an inferred machine to predict failures that the log has not reached.

use super::fact::{FactSource, LogFact, LogFactKind, find_fact};
use crate::advise::build_check_report;
use crate::model::{Finding, FindingSubject, Problem};
use crate::rule_id::{CauseCategory, RuleId, Severity};
use crate::solve::solve_problem;

/// Returns the incompatibilities of `problem` that `facts` support, marked as inferred.
pub fn predict_findings(problem: &Problem, facts: &[LogFact]) -> Vec<Finding> {
    let select_predictions = |findings: Vec<Finding>| -> Vec<Finding> {
        findings.into_iter().filter_map(|finding| to_prediction(finding, problem, facts)).collect()
    };
    let solution = solve_problem(problem);
    // Searching for fixes is much slower than solving, so do it only if there is a prediction.
    if select_predictions(solution.findings.clone()).is_empty() {
        return Vec::new();
    }
    select_predictions(build_check_report(problem, solution).findings)
}

/// Attaches the supporting facts to `finding`, or returns `None` if they are insufficient.
fn to_prediction(finding: Finding, problem: &Problem, facts: &[LogFact]) -> Option<Finding> {
    // A component that the log does not mention is not necessarily missing.
    let is_about_absence = matches!(
        finding.rule.get_cause().get_category(),
        CauseCategory::NotFound | CauseCategory::FeatureDisabled
    );
    let supporting_facts: Vec<&LogFact> =
        finding.subjects.iter().filter_map(|subject| find_subject_fact(subject, facts)).collect();
    if !finding.is_error_or_warning() || is_about_absence || supporting_facts.is_empty() {
        return None;
    }
    // On a detected machine, detection supplies the subjects that the log does not mention.
    let has_toolchain_fact = supporting_facts.iter().any(|fact| {
        !matches!(fact.kind, LogFactKind::Gpu | LogFactKind::Arch | LogFactKind::Driver)
    });
    let are_subjects_known = supporting_facts.len() == finding.subjects.len()
        || (problem.machine.is_detected && has_toolchain_fact);
    if !are_subjects_known {
        return None;
    }
    let is_certain = is_independent_of_project(&finding)
        && supporting_facts.iter().all(|fact| fact.source != FactSource::Prose);
    let severity = if is_certain { finding.severity } else { Severity::Warning };
    let mut evidence: Vec<_> = supporting_facts.iter().map(|fact| fact.excerpt.clone()).collect();
    evidence.dedup();
    Some(Finding { severity, is_inferred: true, evidence, ..finding })
}

fn find_subject_fact<'a>(subject: &FindingSubject, facts: &'a [LogFact]) -> Option<&'a LogFact> {
    let kinds: &[LogFactKind] = match *subject {
        FindingSubject::COMPILER => &[LogFactKind::Msvc, LogFactKind::Gcc, LogFactKind::Clang],
        FindingSubject::CUDA => &[LogFactKind::Cuda],
        FindingSubject::CUDNN => &[LogFactKind::Cudnn],
        FindingSubject::Arch => &[LogFactKind::Arch, LogFactKind::Gpu],
        FindingSubject::Driver => &[LogFactKind::Driver, LogFactKind::Gpu],
        FindingSubject::PYTHON => &[LogFactKind::Python],
        FindingSubject::Cmake => &[LogFactKind::Cmake],
        _ => &[],
    };
    kinds.iter().find_map(|&kind| find_fact(facts, kind))
}

/// Returns whether `finding` depends on neither the project's revision, which a log does not
/// state, nor the complete architecture list, of which a log often contains only a part.
fn is_independent_of_project(finding: &Finding) -> bool {
    finding.has_subject(FindingSubject::CUDA)
        && [FindingSubject::COMPILER, FindingSubject::Arch, FindingSubject::Driver]
            .into_iter()
            .any(|subject| finding.has_subject(subject))
        && !matches!(
            finding.rule,
            RuleId::NoKernelImage | RuleId::ArchMissingFeature | RuleId::UnsupportedGpu
        )
}
