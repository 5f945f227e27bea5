//! The output of `toolfit diagnose`.

use super::findings::{format_excerpt_location, render_finding};
use super::line::{StyledLine, TextStyle, compute_max_width, pad_to_width};
use crate::diagnose::{Diagnosis, LogFact};
use crate::rule_id::Severity;

const FACT_KIND_WIDTH: usize = 8;

/// `has_machine` is whether the fixes were computed from the installs of a known machine.
pub fn render_diagnosis(diagnosis: &Diagnosis, has_machine: bool) -> Vec<StyledLine> {
    let mut lines = Vec::new();
    for finding in &diagnosis.findings {
        lines.extend(render_finding(finding, &[]));
        lines.push(StyledLine::default());
    }
    if !diagnosis.inferred_facts.is_empty() {
        lines.extend(render_inferred_facts(&diagnosis.inferred_facts));
        lines.push(StyledLine::default());
    }
    let has_only_notes =
        diagnosis.findings.iter().all(|finding| finding.severity == Severity::Note);
    lines.push(if has_only_notes {
        StyledLine::new(0, TextStyle::Success, "No failure was found in the input.")
    } else if has_machine {
        StyledLine::from_plain_text(0, "To apply a fix, pass its options to `toolfit generate`.")
    } else {
        StyledLine::from_plain_text(
            0,
            "If the input is from this machine, pass --here for fixes that use its installs.",
        )
    });
    lines
}

fn render_inferred_facts(facts: &[LogFact]) -> Vec<StyledLine> {
    let value_width = compute_max_width(facts.iter().map(|fact| &fact.value)) + 2;
    let mut lines = vec![StyledLine::new(0, TextStyle::Heading, "Inferred from the input")];
    for LogFact { kind, value, source, excerpt } in facts {
        let cells =
            pad_to_width(kind.as_str(), FACT_KIND_WIDTH) + &pad_to_width(value, value_width);
        let evidence =
            format!("{}, {}", source.describe_source(), format_excerpt_location(excerpt));
        lines.push(StyledLine::from_plain_text(2, cells).with_span(TextStyle::Dim, evidence));
    }
    lines
}
