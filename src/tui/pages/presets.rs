//! The list of presets, each with its verdict on this machine.

use itertools::Itertools;

use super::common::render_finding_details;
use crate::layout::STATE_DIR;
use crate::ops::{PresetEntry, PresetReport};
use crate::render::{
    RowStatus, StyledLine, TextStyle, get_preset_status_label, render_outdated_findings,
    render_preset_selection, render_preset_summary,
};
use crate::rule_id::{RuleId, Severity};
use crate::tui::context::PageContext;
use crate::tui::page::{Page, PageRow, RowAction};

pub fn build_presets_page(context: &PageContext) -> Page {
    let presets = context.presets;
    let open_name = context.evaluation.session.configuration.preset.name.to_string();
    let active_index = presets.iter().position(|preset| preset.is_active);
    let open_index = presets.iter().position(|preset| preset.name == open_name);
    let rows = presets
        .iter()
        .enumerate()
        .map(|(index, preset)| build_preset_row(index, preset, active_index.is_some()));
    Page {
        title: "Presets".into(),
        intro: "A preset is a named set of settings. Each has its own script and build directory, \
                so switching back does not trigger a rebuild."
            .into(),
        help_text: Some(format!(
            "To create a preset, open an existing one, change its settings, and save it in the \
             Review step. A batch job should run the preset's own script in {STATE_DIR}, which is \
             not affected by switching presets."
        )),
        initial_row_index: active_index.or(open_index).unwrap_or(0),
        rows: rows.collect(),
        ..Page::default()
    }
}

fn build_preset_row(index: usize, preset: &PresetEntry, has_active_preset: bool) -> PageRow {
    let action = if preset.load_result.is_err() {
        RowAction::ShowMessage("Fix the preset file, then press r to reload it.".into())
    } else if has_active_preset && !preset.is_active {
        RowAction::SwitchPreset(index)
    } else {
        RowAction::OpenPreset(index)
    };
    let description = match &preset.load_result {
        Ok(loaded) => loaded.session.configuration.preset.description.as_deref(),
        Err(_) => None,
    };
    let fields = [get_preset_status_label(preset), description.unwrap_or_default()];
    let row = PageRow {
        is_current: preset.is_active,
        annotation: fields.iter().filter(|field| !field.is_empty()).join(": "),
        ..PageRow::new(format!("{:>2} {}", index + 1, preset.name), action, Vec::new())
    };
    row.with_lazy_evaluation(move |context, row| {
        if let Some(preset) = context.presets.get(index) {
            evaluate_preset_row(preset, row);
        }
    })
}

fn evaluate_preset_row(preset: &PresetEntry, row: &mut PageRow) {
    let report = match &preset.load_result {
        Ok(detected_session) => PresetReport::new(detected_session),
        Err(error) => {
            row.status = RowStatus::Error;
            row.status_reason = Some(error.to_string());
            row.annotation = "invalid".into();
            row.detail_lines = vec![
                StyledLine::new(0, TextStyle::Error, "The preset cannot be loaded."),
                StyledLine::from_plain_text(0, error.to_string()),
            ];
            return;
        }
    };
    let findings = &report.check_report.findings;
    if findings.iter().any(|finding| finding.rule == RuleId::OutdatedFiles) {
        row.annotation = format!("{}, out of date", get_preset_status_label(preset));
    }
    row.status = RowStatus::from_verdict(report.check_report.verdict);
    row.status_reason = report.get_root_cause_message().map(str::to_owned);
    row.detail_lines = [
        render_outdated_findings(findings),
        render_finding_details(
            findings.iter().filter(|finding| finding.severity != Severity::Note),
        ),
        render_preset_selection(&report),
        render_preset_summary(&report),
    ]
    .concat();
}
