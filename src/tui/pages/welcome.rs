//! The welcome screen for a directory without a project, and the list of example machines.

use crate::base::{Asset, TextDocument};
use crate::machine::{Machine, list_example_machines};
use crate::model::FixKind;
use crate::ops::EXAMPLE_DIR;
use crate::render::{StyledLine, TextStyle, render_install_instructions, render_inventory};
use crate::rule_id::RuleId;
use crate::tui::context::PageContext;
use crate::tui::page::{Page, PageRow, PromptKind, RowAction, Screen, WizardStep};

/// The preselected example, which demonstrates the most features and has a valid selection.
const DEFAULT_EXAMPLE: &str = "windows-laptop";

pub fn build_welcome_page(context: &PageContext) -> Page {
    let session = context.evaluation.session;
    let missing_tool_lines = render_missing_tools(context);
    let build_row = |label: &str, action: RowAction, description: &str| {
        let mut row = PageRow::from_description(label, action, description);
        row.detail_lines.push(StyledLine::default());
        row.detail_lines.extend(missing_tool_lines.iter().cloned());
        row
    };
    let mut rows = vec![
        build_row(
            "Open a source directory",
            RowAction::OpenPrompt(PromptKind::SourceDirectory),
            "Enter the path of a directory that contains a CMakeLists.txt.",
        ),
        build_row(
            "Extract the sample project",
            RowAction::OpenPrompt(PromptKind::SampleDirectory),
            "A three-file project that uses CUDA, cuDNN, BLAS, Python and OpenCL if they are \
             available, and prints what it was built with.",
        ),
        build_row(
            "Try an example machine",
            RowAction::Navigate(Screen::Examples),
            "Runs the wizard on a simulated machine, so nothing has to be installed. For short \
             lessons on simulated machines, run toolfit learn.",
        ),
    ];
    let mut intro = "toolfit selects a compatible compiler and libraries, and generates the build \
                     script."
        .to_owned();
    // Preselect the sample project if the machine can build it, and otherwise the examples.
    let mut initial_row_index = if missing_tool_lines.is_empty() { 1 } else { 2 };
    if session.has_project() {
        let source_dir = &session.workspace.source_dir;
        let label = format!("Continue with {}", source_dir.get_file_name());
        let action = RowAction::Navigate(Screen::Step(WizardStep::Project));
        rows.insert(0, PageRow::from_description(label, action, source_dir.as_str()));
        initial_row_index = 0;
    } else {
        intro += " This directory contains no CMake project.";
    }
    Page { title: "Welcome".into(), intro, rows, initial_row_index, ..Page::default() }
}

/// Renders the install instructions for CMake, a compiler or a generator that this machine lacks.
fn render_missing_tools(context: &PageContext) -> Vec<StyledLine> {
    let mut lines = Vec::new();
    if !context.evaluation.session.machine_source.is_detection() {
        return lines;
    }
    let findings = context.evaluation.get_check_report().findings.iter().filter(|finding| {
        finding.is_error()
            && matches!(finding.rule, RuleId::NoCmake | RuleId::NoCompiler | RuleId::NoGenerator)
    });
    for finding in findings {
        lines.push(StyledLine::new(0, TextStyle::Warning, &finding.message));
        for fix in finding.fixes.iter().filter(|fix| fix.kind == FixKind::Install) {
            let instructions = fix.install_steps.iter().flat_map(render_install_instructions);
            lines.extend(instructions.map(|line| line.with_extra_indent(2)));
        }
    }
    lines
}

pub fn build_examples_page() -> Page {
    let rows: Vec<PageRow> = list_example_machines().iter().filter_map(build_example_row).collect();
    let default_index =
        rows.iter().position(|row| matches!(row.action, RowAction::OpenExample(DEFAULT_EXAMPLE)));
    Page {
        title: "Example machines".into(),
        intro: format!(
            "These simulated machines are checked with the same rules as a real one. The \
             generated files are written to ./{EXAMPLE_DIR}."
        ),
        initial_row_index: default_index.unwrap_or(0),
        rows,
        ..Page::default()
    }
}

fn build_example_row(example: &Asset) -> Option<PageRow> {
    let name = example.get_stem();
    let machine = Machine::from_document(&TextDocument::new(name, example.text)).ok()?;
    let description = machine.description.as_deref().unwrap_or_default();
    let mut row = PageRow::from_description(name, RowAction::OpenExample(name), description);
    row.detail_lines.push(StyledLine::default());
    row.detail_lines.extend(render_inventory(&machine, None));
    Some(row)
}
