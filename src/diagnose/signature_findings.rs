//! Converts signature matches into findings.

use std::cmp::Reverse;

use super::arch::{classify_rejected_arch, diagnose_missing_arch_feature};
use super::fact::{LogFact, LogFactKind, parse_fact};
use super::patterns::LOG_SIGNATURES;
use super::scan_result::{ScanResult, SignatureMatch};
use crate::base::Version;
use crate::catalog::{Confidence, LogSignature, SignatureFix, create_finding};
use crate::model::{Finding, Fix, Problem};
use crate::rule_id::{RuleId, Severity};

/// A signature that occurs in the log, with the rule that it reports.
struct MatchedSignature<'a> {
    rule: RuleId,
    signature: &'static LogSignature,
    occurrence: &'a SignatureMatch,
}

/// Returns one finding for each cause whose signature occurs in the log, ordered by severity and
/// then by position.
pub fn collect_signature_findings(
    scan: &ScanResult,
    facts: &[LogFact],
    problem: &Problem,
) -> Vec<Finding> {
    let mut candidates = Vec::new();
    for matched in list_matched_signatures(scan) {
        if let Some(finding) = matched.build_finding(matched.get_severity(scan), facts, problem) {
            candidates.push((matched.signature.confidence, finding));
        }
    }
    // A reliable error makes warnings and low-confidence errors redundant.
    let is_reliable_error = |(confidence, finding): &(Confidence, Finding)| {
        *confidence != Confidence::Low && finding.is_error()
    };
    if candidates.iter().any(is_reliable_error) {
        candidates.retain(|candidate @ (confidence, _)| {
            is_reliable_error(candidate) || *confidence == Confidence::Note
        });
    }
    candidates.sort_by_key(|(_, finding)| finding.severity);

    let mut findings = Vec::new();
    for (_, candidate) in candidates {
        if !findings.iter().any(|finding| are_duplicates(finding, &candidate)) {
            findings.push(candidate);
        }
    }
    findings
}

/// Returns the applicable signatures in log order, at most one for each offset.
fn list_matched_signatures(scan: &ScanResult) -> Vec<MatchedSignature<'_>> {
    let mut matches: Vec<MatchedSignature> = scan
        .signature_matches
        .iter()
        .map(|(&index, occurrence)| {
            let (rule, signature) = LOG_SIGNATURES[index];
            MatchedSignature { rule, signature, occurrence }
        })
        .filter(|matched| matched.is_applicable(scan))
        .collect();
    // A general and a specific signature can match the same message. Prefer the higher
    // confidence, then the longer pattern.
    matches.sort_by_key(|MatchedSignature { signature, occurrence, .. }| {
        (occurrence.byte_offset, signature.confidence, Reverse(occurrence.normalized_text.len()))
    });
    matches.dedup_by_key(|matched| matched.occurrence.byte_offset);
    matches
}

fn are_duplicates(left: &Finding, right: &Finding) -> bool {
    left.is_error_or_warning() == right.is_error_or_warning()
        && (left.rule.get_cause() == right.rule.get_cause() || left.evidence == right.evidence)
}

impl MatchedSignature<'_> {
    /// Evaluates the conditions that depend on the whole log. A match inside a CMake error is
    /// never suppressed.
    fn is_applicable(&self, scan: &ScanResult) -> bool {
        let LogSignature { required_log_text, suppressed_by, confidence, .. } = self.signature;
        let has_required_text =
            required_log_text.is_empty() || scan.contains_any_marker(required_log_text);
        let is_suppressed =
            scan.contains_any_marker(suppressed_by) || *confidence == Confidence::FatalOnly;
        has_required_text && (self.occurrence.is_in_cmake_error || !is_suppressed)
    }

    fn get_severity(&self, scan: &ScanResult) -> Severity {
        match self.signature.confidence {
            Confidence::Note => Severity::Note,
            Confidence::NonFatal if !self.occurrence.is_in_cmake_error => Severity::Warning,
            _ => Severity::from_confirmed(!scan.has_succeeded_after(self.occurrence.byte_offset)),
        }
    }

    /// Returns the finding for this match, or `None` if `facts` rule out its cause. Some messages
    /// have several possible causes, which `facts` and `problem` distinguish.
    fn build_finding(
        &self,
        severity: Severity,
        facts: &[LogFact],
        problem: &Problem,
    ) -> Option<Finding> {
        let mut rule = self.rule;
        let mut message = self.signature.message.clone();
        let mut fixes: Vec<Fix> = self.signature.fix.iter().map(SignatureFix::to_fix).collect();
        let text = &self.occurrence.normalized_text;
        if let Some(required) = self.signature.required_arch {
            (message, fixes) = diagnose_missing_arch_feature(&message, required, facts)?;
        } else if rule == RuleId::ArchTooOld {
            (rule, message) = classify_rejected_arch(text, facts);
        } else if rule == RuleId::CmakeTooOldForCuda
            && text.contains("dialect")
            && parse_fact::<Version>(facts, LogFactKind::Cuda)
                .is_some_and(|version| version.get_major() < 11)
        {
            rule = RuleId::CudaTooOld;
            message = "This CUDA version does not support the requested C++ standard.".into();
        } else if rule == RuleId::DriverTooOld && problem.machine.is_nvidia_gpu_absent() {
            rule = RuleId::NoNvidiaGpu;
            message =
                "The program reports a driver error, but this machine has no NVIDIA GPU.".into();
        } else if rule == RuleId::NoNvidiaGpu && problem.get_target_gpus().next().is_some() {
            rule = RuleId::NoDriver;
            message = "CUDA does not detect the GPU: the driver is not loaded, or the GPU is not \
                       visible to the process."
                .into();
            fixes.clear();
        }
        Some(Finding {
            evidence: vec![self.occurrence.excerpt.clone()],
            fixes,
            expected_output: None,
            ..create_finding(severity, rule, &[], message)
        })
    }
}
