//! Findings, fixes, required installs and the verdict.

use itertools::Itertools;

use super::line::{StyledLine, TextStyle, pad_to_width};
use super::status::RowStatus;
use crate::advise::CheckReport;
use crate::base::join_with_and;
use crate::model::{Finding, Fix, InstallStep, LogExcerpt, Verdict};
use crate::ops::ComponentCandidates;
use crate::rule_id::{RuleId, Severity};
use crate::settings::format_set_options;
use crate::verify::{ProbeResult, ProbeStatus};

/// Aligns the details of a fix with the text after `Fix: `.
const FIX_DETAILS_INDENT: usize = 7;

/// Renders the findings, the conflicting settings, the required installs and the verdict.
pub fn render_check_report(report: &CheckReport) -> Vec<StyledLine> {
    let (notes, non_notes): (Vec<&Finding>, Vec<&Finding>) =
        report.findings.iter().partition(|finding| finding.severity == Severity::Note);
    let mut lines = Vec::new();
    for finding in non_notes {
        lines.push(StyledLine::default());
        lines.extend(render_finding(finding, &report.install_plan));
    }
    if !notes.is_empty() {
        lines.push(StyledLine::default());
        lines.extend(notes.into_iter().map(render_note));
    }
    if report.conflicting_settings.iter_settings().len() > 1 {
        let settings = join_with_and(report.conflicting_settings.iter_settings());
        lines.push(StyledLine::default());
        lines.push(
            StyledLine::new(0, TextStyle::Heading, "Conflicting settings: ")
                .with_span(TextStyle::Plain, settings),
        );
    }
    if !report.install_plan.is_empty() {
        lines.push(StyledLine::default());
        lines.extend(render_install_plan(&report.install_plan));
    }
    lines.push(StyledLine::default());
    lines.push(if report.verdict == Verdict::Unknown {
        render_verdict_label(report.verdict)
            .with_span(TextStyle::Plain, describe_skipped_checks(&report.findings))
    } else {
        render_verdict(report.verdict)
    });
    lines
}

/// Renders `verdict` with a one-sentence explanation.
pub fn render_verdict(verdict: Verdict) -> StyledLine {
    let explanation = match verdict {
        Verdict::Pass => "All checks passed.",
        Verdict::Unknown => "Some checks could not be run.",
        Verdict::Warn => "The build should succeed, but review the warnings.",
        Verdict::Fail => "The build or the program would fail.",
    };
    render_verdict_label(verdict).with_span(TextStyle::Plain, explanation)
}

fn render_verdict_label(verdict: Verdict) -> StyledLine {
    let style = RowStatus::from_verdict(verdict).get_style();
    StyledLine::new(0, style, format!("Verdict: {verdict}. "))
}

/// Returns a sentence that counts and lists the rules with a finding of severity `unknown`.
fn describe_skipped_checks(findings: &[Finding]) -> String {
    let rules: Vec<&str> = findings
        .iter()
        .filter(|finding| finding.severity == Severity::Unknown)
        .map(|finding| finding.rule.as_str())
        .unique()
        .collect();
    let noun = if rules.len() == 1 { "check" } else { "checks" };
    format!("{} {noun} could not be run: {}", rules.len(), rules.join(", "))
}

/// A fix whose installs are all in `install_plan` refers to that list instead of repeating the
/// instructions.
pub fn render_finding(finding: &Finding, install_plan: &[InstallStep]) -> Vec<StyledLine> {
    let allowed = if finding.is_allowed { " (allowed)" } else { "" };
    let inferred = if finding.is_inferred { " (inferred)" } else { "" };
    let label = format!("{}{allowed}{inferred}: ", finding.severity);
    let mut lines = vec![
        StyledLine::new(0, finding.severity.into(), label)
            .with_span(TextStyle::Heading, finding.rule.as_str()),
        StyledLine::from_plain_text(2, &finding.message),
    ];
    lines.extend(finding.evidence.iter().map(render_log_excerpt));
    if let Some(output) = &finding.expected_output {
        lines.push(
            StyledLine::new(2, TextStyle::Dim, "Typical error: ").with_span(TextStyle::Dim, output),
        );
    }
    lines.extend(finding.fixes.iter().flat_map(|fix| render_fix(fix, install_plan)));
    if finding.fixes.is_empty()
        && let Some(advice) = &finding.advice
    {
        lines.push(StyledLine::from_plain_text(2, advice));
    }
    lines
}

pub fn render_note(note: &Finding) -> StyledLine {
    StyledLine::new(0, TextStyle::Dim, "note: ").with_span(TextStyle::Plain, &note.message)
}

/// Renders the findings that report a change to the machine since the files were generated.
pub fn render_outdated_findings(findings: &[Finding]) -> Vec<StyledLine> {
    findings
        .iter()
        .filter(|finding| finding.rule == RuleId::OutdatedFiles)
        .map(render_note)
        .collect()
}

pub(super) fn format_excerpt_location(excerpt: &LogExcerpt) -> String {
    match &excerpt.file {
        Some(file) => format!("{file}:{}", excerpt.line_number),
        None => format!("line {}", excerpt.line_number),
    }
}

fn render_log_excerpt(excerpt: &LogExcerpt) -> StyledLine {
    StyledLine::new(2, TextStyle::Dim, format!("{} | ", format_excerpt_location(excerpt)))
        .with_span(TextStyle::Plain, &excerpt.text)
}

fn render_fix(fix: &Fix, install_plan: &[InstallStep]) -> Vec<StyledLine> {
    let is_in_plan = !fix.install_steps.is_empty()
        && fix.install_steps.iter().all(|step| install_plan.contains(step));
    let reference = if is_in_plan { " See the required installs." } else { "" };
    let mut lines = vec![
        StyledLine::new(2, TextStyle::Success, "Fix: ")
            .with_span(TextStyle::Plain, format!("{}{reference}", fix.summary)),
    ];
    if !is_in_plan {
        let instructions = fix.install_steps.iter().flat_map(render_install_instructions);
        lines.extend(instructions.map(|line| line.with_extra_indent(FIX_DETAILS_INDENT)));
    }
    if !fix.settings.is_empty() {
        let options = format_set_options(&fix.settings.to_raw());
        lines.push(StyledLine::new(FIX_DETAILS_INDENT, TextStyle::Command, options));
    }
    lines
}

pub fn render_install_plan(steps: &[InstallStep]) -> Vec<StyledLine> {
    let mut lines = vec![StyledLine::new(0, TextStyle::Heading, "Required installs, in order:")];
    for (index, step) in steps.iter().enumerate() {
        lines.push(StyledLine::from_plain_text(2, format!("{}. {}", index + 1, step.name)));
        let instructions = render_install_instructions(step);
        lines.extend(instructions.into_iter().map(|line| line.with_extra_indent(5)));
    }
    lines
}

/// Renders the instructions of `step`, and its per-user alternative if it has one.
pub fn render_install_instructions(step: &InstallStep) -> Vec<StyledLine> {
    let label = if step.needs_administrator {
        "As administrator: "
    } else {
        "Without administrator rights: "
    };
    let mut lines = vec![render_instruction(label, &step.instructions)];
    if let Some(instructions) = &step.per_user_instructions {
        lines.push(render_instruction("Without administrator rights: ", instructions));
    }
    lines
}

/// `instruction` is a sentence if it starts with an uppercase letter, and otherwise a shell command.
fn render_instruction(label: &str, instruction: &str) -> StyledLine {
    let is_sentence = instruction.starts_with(char::is_uppercase);
    let style = if is_sentence { TextStyle::Plain } else { TextStyle::Command };
    StyledLine::new(0, TextStyle::Dim, label).with_span(style, instruction)
}

/// Renders each install of a component, with the reason why it was or was not selected. Returns no
/// lines if the component has no install.
pub fn render_candidates(report: &ComponentCandidates) -> Vec<StyledLine> {
    let mut lines = Vec::new();
    for candidate in &report.candidates {
        let Some(install) = candidate.install else { continue };
        let worst_severity = candidate.findings.first().map(|finding| finding.severity);
        let status = RowStatus::from_severity(worst_severity);
        lines.push(
            StyledLine::new(2, status.get_style(), pad_to_width(status.get_label(), 5))
                .with_span(TextStyle::Plain, install.format_with_path()),
        );
        lines.push(StyledLine::new(7, TextStyle::Dim, &candidate.reason));
    }
    if lines.is_empty() {
        return lines;
    }
    let heading = StyledLine::new(0, TextStyle::Heading, report.component.get_display_name());
    [vec![StyledLine::default(), heading], lines].concat()
}

/// Includes the probe's output only if no known cause explains the failure.
pub fn render_probe_result(result: &ProbeResult) -> Vec<StyledLine> {
    let (style, status) = match result.status {
        ProbeStatus::Passed => (TextStyle::Success, "passed"),
        ProbeStatus::Failed => (TextStyle::Error, "failed"),
        ProbeStatus::NotRun => (TextStyle::Warning, "not run"),
    };
    let cause = result.cause.map(|cause| format!(" [{cause}]")).unwrap_or_default();
    let mut lines = vec![
        StyledLine::from_plain_text(2, pad_to_width(result.component.get_display_name(), 10))
            .with_span(style, pad_to_width(status, 9))
            .with_span(TextStyle::Plain, format!("{}{cause}", result.detail)),
    ];
    if result.cause.is_none()
        && let Some(output) = &result.output
    {
        lines.extend(output.lines().map(|line| StyledLine::new(6, TextStyle::Dim, line)));
    }
    lines
}
