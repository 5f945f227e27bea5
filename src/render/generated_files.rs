//! The result of `toolfit generate`: the written files or their diffs, and the command to run next.

use super::line::{StyledLine, TextStyle};
use crate::base::{Os, join_with_and, quote_posix};
use crate::layout::{get_preset_directory, get_script_name};
use crate::ops::GenerateOutcome;
use crate::session::Session;
use crate::storage::{FileChange, WriteReport};

pub fn render_generate_outcome(session: &Session, outcome: &GenerateOutcome) -> Vec<StyledLine> {
    match outcome {
        GenerateOutcome::Skipped => vec![StyledLine::from_plain_text(0, "No files were written.")],
        GenerateOutcome::Written(report) => {
            [render_write_result(session, report), render_build_instructions(session)].concat()
        }
        GenerateOutcome::DryRun(changes) => render_dry_run(changes),
        GenerateOutcome::Script(_) => Vec::new(),
    }
}

fn render_dry_run(changes: &[FileChange]) -> Vec<StyledLine> {
    let mut lines = Vec::new();
    for change in changes.iter().filter(|change| change.needs_write()) {
        lines.push(StyledLine::default());
        lines.extend(render_file_diff(change));
    }
    let summary = if lines.is_empty() {
        "All files are up to date."
    } else {
        "Dry run: no files were written."
    };
    lines.push(StyledLine::default());
    for conflict in changes.iter().filter_map(FileChange::get_conflict) {
        let warning = format!("{conflict}. Overwriting it requires --force.");
        lines.push(StyledLine::new(0, TextStyle::Warning, warning));
    }
    lines.push(StyledLine::from_plain_text(0, summary));
    lines
}

/// Lists the top-level files by name, and the other files by their directory.
pub fn render_write_result(session: &Session, report: &WriteReport) -> Vec<StyledLine> {
    let top_level_files = report.files.iter().filter(|path| !path.contains('/')).cloned();
    let preset_dir = format!("{}/", get_preset_directory(&session.configuration.preset.name));
    let paths = join_with_and(top_level_files.chain([preset_dir]));
    let mut lines = vec![
        StyledLine::new(0, TextStyle::Success, "Wrote ")
            .with_span(TextStyle::Plain, format!("{paths} in {}", session.workspace.source_dir)),
    ];
    for path in &report.backup_paths {
        lines.push(StyledLine::from_plain_text(0, format!("Saved a backup as {path}")));
    }
    if report.is_cache_cleared {
        let message = "Cleared the CMake cache, which was created for another selection or \
                       directory.";
        lines.push(StyledLine::from_plain_text(0, message));
    }
    lines
}

fn render_build_instructions(session: &Session) -> Vec<StyledLine> {
    let os = session.get_os();
    let (label, command) = if session.machine_source.get_file_name().is_some() {
        ("On that machine, build with: ", get_script_name(os).to_owned())
    } else {
        ("Build with: ", format_script_command(session))
    };
    let mut lines =
        vec![StyledLine::from_plain_text(0, label).with_span(TextStyle::Command, command)];
    if os == Os::Windows
        && let Some(project_script) = &session.configuration.target.project_script
    {
        let note = format!("Do not run the project's {project_script}: it ignores this selection.");
        lines.push(StyledLine::new(0, TextStyle::Dim, note));
    }
    lines
}

/// Returns the shell command that runs the build script. Uses a relative path if the script is
/// inside the current directory.
fn format_script_command(session: &Session) -> String {
    let os = session.get_os();
    let script_path = session.workspace.source_dir.join_path(get_script_name(os));
    let current_dir = session.workspace.host.get_current_dir();
    let relative_path = current_dir.and_then(|directory| script_path.strip_prefix(&directory));
    match (os, relative_path) {
        (Os::Windows, Some(path)) if !path.contains([' ', '&']) => format!(r".\{path}"),
        (Os::Windows, _) => format!("\"{script_path}\""),
        (_, Some(path)) => quote_posix(&format!("./{path}")),
        (_, None) => quote_posix(script_path.as_str()),
    }
}

/// Colors added and removed lines, unless the file is new.
pub fn render_file_diff(change: &FileChange) -> Vec<StyledLine> {
    let is_new_file = change.old_contents.is_none();
    let render_line = |text: &str| {
        let style = match text.chars().next() {
            Some('+') if !is_new_file => TextStyle::Success,
            Some('-') if !is_new_file => TextStyle::Error,
            _ => TextStyle::Plain,
        };
        StyledLine::new(0, style, text).without_wrapping()
    };
    change.format_diff().lines().map(render_line).collect()
}
