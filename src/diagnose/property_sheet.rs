//! Reports how an MSBuild property sheet changes the debug options of nvcc's host compiler.

use super::normalize::strip_ansi;
use crate::catalog::create_finding;
use crate::model::{Finding, Fix, FixKind, LogExcerpt};
use crate::rule_id::{RuleId, Severity};
use crate::settings::{DebugInfo, Setting};

const HOST_TEMPLATE_TAG: &str = "<HostCommandLineTemplate>";

/// Bounds the search for a tag that is not commented out, which is quadratic.
const MAX_TAG_COUNT: usize = 64;

const MAX_EXCERPT_CHARS: usize = 200;

/// Returns a note if `raw_bytes` overrides the host compiler's debug information format. It does
/// not use an XML parser, because sheets that are copied from web pages are often malformed.
pub fn analyze_property_sheet(raw_bytes: &[u8]) -> Option<Finding> {
    memchr::memmem::find(raw_bytes, HOST_TEMPLATE_TAG.as_bytes())?;
    let text = strip_ansi(raw_bytes);
    let is_commented_out =
        |offset: usize| text[..offset].rfind("<!--") > text[..offset].rfind("-->");
    let (tag_offset, _) = text
        .match_indices(HOST_TEMPLATE_TAG)
        .take(MAX_TAG_COUNT)
        .find(|&(offset, _)| !is_commented_out(offset))?;
    let template = text[tag_offset + HOST_TEMPLATE_TAG.len()..].split('<').next()?;
    if template.contains("[DebugInformationFormat]") {
        return None;
    }

    let has_zi = template.contains("/Zi");
    let (effect, debug_info) = if has_zi {
        (
            "passes /Zi to nvcc's host compiler in every build, which prevents compiler caching",
            DebugInfo::Embedded,
        )
    } else if template.contains("/Z7") {
        ("passes /Z7 instead of /Zi to nvcc's host compiler", DebugInfo::Embedded)
    } else {
        ("removes /Zi from the options of nvcc's host compiler", DebugInfo::None)
    };
    let summary = if has_zi {
        "Generate a property sheet without /Zi from the installed CUDA toolkit."
    } else {
        "Generate an equivalent property sheet from the installed CUDA toolkit."
    };
    let first_line: String = template.lines().next()?.chars().take(MAX_EXCERPT_CHARS).collect();
    let excerpt = LogExcerpt {
        file: None,
        line_number: text[..tag_offset].matches('\n').count() as u64 + 1,
        text: format!("{HOST_TEMPLATE_TAG}{first_line}"),
    };
    let fix = Fix::from_setting(FixKind::Switch, summary, Setting::DebugInfo(Some(debug_info)));
    let message = format!("This property sheet {effect}.");
    Some(Finding {
        evidence: vec![excerpt],
        fixes: vec![fix],
        ..create_finding(Severity::Note, RuleId::ZiPropertySheet, &[], message)
    })
}
