//! The final step: the findings, the generated files, and the actions that write or save them.

use itertools::Itertools;

use super::common::render_finding_details;
use super::file_row::build_file_row;
use super::lessons::{build_script_preview_row, build_submit_row};
use crate::advise::CheckReport;
use crate::base::{PresetName, format_cli_option};
use crate::layout::{
    ACTIVE_PRESET_FILE, BACKUPS_DIR, GITIGNORE_FILE, PRESETS_SUBDIR, TEAM_CONFIG_DIR,
};
use crate::model::{Finding, Verdict};
use crate::ops::{has_active_preset, preview_file_changes};
use crate::preset::PresetScope;
use crate::render::{
    RowStatus, StyledLine, TextStyle, render_install_plan, render_note, render_verdict,
};
use crate::rule_id::Severity;
use crate::session::Session;
use crate::storage::FileChange;
use crate::tui::context::PageContext;
use crate::tui::page::{Page, PageRow, PromptKind, RowAction};

pub fn build_review_page(context: &PageContext) -> Page {
    let report = context.evaluation.get_check_report();
    let finding_rows = report
        .findings
        .iter()
        .filter(|finding| finding.severity != Severity::Note)
        .map(|finding| build_finding_row(context, finding));
    let mut rows = Vec::new();
    if let Some(lesson) = context.get_current_lesson() {
        rows.push(build_submit_row(context, lesson));
        rows.extend(finding_rows);
        rows.extend(build_script_preview_row(context));
    } else if report.verdict == Verdict::Fail {
        rows.extend(build_install_plan_row(report));
        rows.extend(finding_rows);
        rows.extend(build_save_preset_rows());
    } else {
        let changes = preview_file_changes(&context.evaluation);
        match &changes {
            Ok(changes) => rows.extend(build_write_rows(context, changes)),
            Err(error) => {
                let lines = vec![StyledLine::from_plain_text(0, error.to_string())];
                rows.push(build_write_error_row("Cannot write the files", lines));
            }
        }
        rows.extend(finding_rows);
        rows.extend(build_install_plan_row(report));
        if context.evaluation.session.machine_source.is_detection() {
            rows.push(build_verify_row(context.evaluation.session));
        }
        rows.extend(build_save_preset_rows());
        for change in changes.iter().flatten() {
            if change.path != ACTIVE_PRESET_FILE && !change.path.ends_with(GITIGNORE_FILE) {
                rows.push(build_file_row(change));
            }
        }
    }
    Page { intro: render_verdict(report.verdict).to_plain_text(), rows, ..Page::default() }
}

fn build_write_error_row(label: &str, detail_lines: Vec<StyledLine>) -> PageRow {
    let action = RowAction::ShowMessage("No files were written. See the details.".into());
    PageRow { status: RowStatus::Error, ..PageRow::new(label, action, detail_lines) }
}

/// Renders the invocation of `subcommand` that reproduces `session` without the wizard.
fn render_equivalent_command(session: &Session, subcommand: &str) -> StyledLine {
    let workspace = &session.workspace;
    let preset = &session.configuration.preset;
    let mut arguments = vec![format!("toolfit {subcommand}")];
    if workspace.source_dir != workspace.get_current_dir() {
        arguments.push(format_cli_option("--source", &workspace.source_dir));
    }
    if let Some(name) = session.machine_source.get_file_name() {
        arguments.push(format_cli_option("--machine", name));
    }
    if preset.scope == PresetScope::File
        && let Some(path) = &preset.file_path
    {
        arguments.push(format_cli_option("--preset", path));
    } else if preset.name != PresetName::default() || has_active_preset(session) {
        arguments.push(format_cli_option("--preset", &preset.name));
    }
    arguments.push(session.configuration.format_override_options());
    StyledLine::new(0, TextStyle::Dim, "Equivalent command: ")
        .with_span(TextStyle::Command, arguments.join(" ").trim_end())
}

fn build_write_rows(context: &PageContext, changes: &[FileChange]) -> Vec<PageRow> {
    let session = context.evaluation.session;
    let report = context.evaluation.get_check_report();
    let build_row = |label: &str, action: RowAction, mut lines: Vec<StyledLine>| {
        let should_build = matches!(action, RowAction::WriteFiles { should_build: true, .. });
        let subcommand = if should_build { "build" } else { "generate" };
        lines.extend([render_equivalent_command(session, subcommand), StyledLine::default()]);
        let notes = report.findings.iter().filter(|finding| finding.severity == Severity::Note);
        lines.extend(notes.map(render_note));
        PageRow {
            is_gpu_left_unused: report.selection.cuda.is_none() && context.would_leave_gpu_unused(),
            ..PageRow::new(label, action, lines)
        }
    };

    let mut conflict_lines = changes.iter().filter_map(render_write_conflict).collect_vec();
    if !conflict_lines.is_empty() {
        let error_row =
            build_write_error_row("Conflict with existing files", conflict_lines.clone());
        let backup_notice = format!("The existing files are backed up in {BACKUPS_DIR}.");
        conflict_lines.push(StyledLine::from_plain_text(0, backup_notice));
        let action = RowAction::WriteFiles { should_overwrite: true, should_build: false };
        return vec![error_row, build_row("Back up and overwrite", action, conflict_lines)];
    }
    let mut rows = vec![build_row(
        "Write the files",
        RowAction::WriteFiles { should_overwrite: false, should_build: false },
        vec![StyledLine::from_plain_text(0, "Writes the listed files and exits.")],
    )];
    if session.machine_source.is_detection() && session.workspace.project.is_some() {
        rows.push(build_row(
            "Write and build",
            RowAction::WriteFiles { should_overwrite: false, should_build: true },
            vec![StyledLine::from_plain_text(0, "Writes the files and runs the build script.")],
        ));
    }
    rows
}

fn render_write_conflict(change: &FileChange) -> Option<StyledLine> {
    let conflict = change.get_conflict()?;
    Some(StyledLine::from_plain_text(0, format!("{conflict}.")))
}

fn build_verify_row(session: &Session) -> PageRow {
    let description = "Compiles, links and runs a test program for each component. This takes a \
                       few seconds and does not modify the source directory.";
    let mut row = PageRow::from_description("Verify the toolchain", RowAction::Verify, description);
    row.detail_lines.push(render_equivalent_command(session, "verify"));
    row
}

fn build_save_preset_rows() -> [PageRow; 2] {
    let team_description = format!(
        "Saves these settings in {TEAM_CONFIG_DIR}/{PRESETS_SUBDIR}, to commit with the project."
    );
    [
        PageRow::from_description(
            "Save as a user preset",
            RowAction::OpenPrompt(PromptKind::PresetName(PresetScope::User)),
            "Saves these settings for use in all of your projects. The preset pins versions and \
             vendors, and contains only the paths that you entered.",
        ),
        PageRow::from_description(
            "Save as a team preset",
            RowAction::OpenPrompt(PromptKind::PresetName(PresetScope::Team)),
            &team_description,
        ),
    ]
}

fn build_install_plan_row(report: &CheckReport) -> Option<PageRow> {
    if report.install_plan.is_empty() {
        return None;
    }
    let action = RowAction::ShowMessage("Install these packages, then press r to rescan.".into());
    Some(PageRow::new("Required installs", action, render_install_plan(&report.install_plan)))
}

fn build_finding_row(context: &PageContext, finding: &Finding) -> PageRow {
    let fix = context.find_fix(finding);
    let hint = if fix.is_some() {
        "Press f to apply the fix, or Esc to go back."
    } else {
        "Press Esc to go back, or install the missing software and press r to rescan."
    };
    let action = RowAction::ShowMessage(hint.into());
    let mut row = PageRow::new(finding.rule.as_str(), action, render_finding_details([finding]));
    row.set_status(Some(finding));
    row.fix = fix;
    row
}
