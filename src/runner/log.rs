//! Retains the parts of a streamed build log that the result needs.

use std::collections::VecDeque;

use crate::catalog::create_finding;
use crate::diagnose::{DiagnosisContext, LogScanner, diagnose_log};
use crate::emit::{DONE_PREFIX, FAILED_PREFIX, STEP_PREFIX};
use crate::model::{Finding, Problem};
use crate::rule_id::{RuleId, Severity};

/// The maximum length of `tail_lines` and of `success_output`.
const MAX_EXCERPT_LINES: usize = 12;

/// Every field except `line_count` is reset at each step, so that only the failed step is diagnosed.
#[derive(Default)]
pub struct BuildLog {
    line_count: u64,
    scanner: LogScanner,
    tail_lines: VecDeque<String>,
    failure_message: Option<String>,
    /// The output from the script's success message on.
    success_output: Option<Vec<String>>,
}

pub struct BuildFailure {
    /// Not empty. The root cause is first.
    pub findings: Vec<Finding>,
    /// The end of the log, if it has no recognized error line.
    pub tail_lines: Vec<String>,
}

impl BuildLog {
    pub fn push_line(&mut self, line: &str) {
        if line.starts_with(STEP_PREFIX) {
            *self = Self {
                line_count: self.line_count,
                scanner: LogScanner::with_line_offset(self.line_count),
                ..Self::default()
            };
        } else if let Some(message) = line.strip_prefix(FAILED_PREFIX) {
            // Ninja uses the same prefix, but the script's own line is always the last.
            self.failure_message = Some(message.to_owned());
        } else if line.starts_with(DONE_PREFIX) {
            self.success_output = Some(Vec::new());
        }
        self.line_count += 1;
        self.scanner.push_bytes(line.as_bytes());
        self.scanner.push_bytes(b"\n");
        if let Some(lines) = &mut self.success_output
            && lines.len() < MAX_EXCERPT_LINES
        {
            lines.push(line.to_owned());
        }
        self.tail_lines.push_back(line.to_owned());
        self.tail_lines.retain_back(MAX_EXCERPT_LINES);
    }

    pub fn into_success_output(self) -> Vec<String> {
        self.success_output.unwrap_or_default()
    }

    pub fn diagnose_failure(self, problem: &Problem, log_path: &str) -> BuildFailure {
        let scan = self.scanner.finish_scan();
        let mut findings = diagnose_log(&scan, DiagnosisContext::KnownSelection(problem)).findings;
        findings.retain(Finding::is_error);
        if findings.is_empty() {
            findings.push(create_finding(Severity::Error, RuleId::BuildFailed, &[], String::new()));
        }
        let reason = self.failure_message.as_deref().unwrap_or("it was terminated externally");
        let summary =
            format!("The build script failed ({}). See {log_path}.", reason.trim_end_matches('.'));
        let root_cause = &mut findings[0];
        if root_cause.rule == RuleId::BuildFailed && scan.get_first_error().is_none() {
            root_cause.message = summary;
            root_cause.evidence.clear();
            BuildFailure { findings, tail_lines: self.tail_lines.into() }
        } else {
            root_cause.message = format!("{} {summary}", root_cause.message);
            BuildFailure { findings, tail_lines: Vec::new() }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Os;
    use crate::machine::Machine;
    use crate::target::get_generic_target;

    fn find_root_cause(text: &str) -> Finding {
        let mut log = BuildLog::default();
        for line in text.lines() {
            log.push_line(line);
        }
        let machine = Machine::new(Os::Linux);
        let problem = Problem::new(&machine, get_generic_target(), Default::default());
        log.diagnose_failure(&problem, "build.log").findings.remove(0)
    }

    #[test]
    fn only_failed_step_is_diagnosed() {
        let finding = find_root_cause(
            "== Configure\nunsupported GNU version\n== Build\nFAILED: a.o\ng++ -Werror error.cpp\n\
             a.cpp:1:1: error: no\nFAILED: Build",
        );
        assert_eq!(finding.rule, RuleId::BuildFailed);
        assert_eq!(finding.evidence[0].line_number, 6);
        assert!(finding.message.ends_with("The build script failed (Build). See build.log."));
    }

    #[test]
    fn known_cause_takes_precedence_over_earlier_error() {
        let text = "== Build\nCMake Error at x\nunsupported GNU version!\nFAILED: B";
        assert_eq!(find_root_cause(text).rule, RuleId::HostGcc);
    }
}
