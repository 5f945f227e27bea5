//! The list of lessons, and the introduction and summary of a lesson.

use super::file_row::build_file_row;
use super::steps::is_fixable_in_step;
use crate::model::{Finding, FindingSubject};
use crate::ops::{Lesson, LessonEntry, preview_script};
use crate::render::{RowStatus, StyledLine, TextStyle, render_inventory};
use crate::tui::context::PageContext;
use crate::tui::page::{Page, PageRow, RowAction, Screen, WizardStep};

pub fn build_lesson_list_page(context: &PageContext) -> Page {
    let Some(progress) = context.lesson_progress else { return Page::default() };
    let entries = progress.entries.iter().enumerate();
    Page {
        title: "Lessons".into(),
        intro:
            "Each lesson is a failing build on a simulated machine. Fix it in the wizard, which \
                runs the same checks as for a real build. No files are written."
                .into(),
        initial_row_index: progress.find_next_lesson_index().unwrap_or(0),
        rows: entries
            .map(|(index, entry)| build_lesson_row(index, entry, progress.is_passed(index)))
            .collect(),
        ..Page::default()
    }
}

fn build_lesson_row(index: usize, entry: &LessonEntry, is_passed: bool) -> PageRow {
    match &entry.lesson {
        Ok(lesson) => {
            let label = format!("{} {}", index + 1, lesson.title);
            PageRow {
                status: if is_passed { RowStatus::Completed } else { RowStatus::Blank },
                ..PageRow::from_description(label, RowAction::StartLesson(index), &lesson.scenario)
            }
        }
        Err(error) => {
            let label = format!("{} {}", index + 1, entry.name);
            let message = error.to_string();
            PageRow {
                status: RowStatus::Error,
                annotation: "invalid".into(),
                status_reason: Some(message.clone()),
                ..PageRow::from_description(
                    label,
                    RowAction::ShowMessage(message.clone()),
                    &message,
                )
            }
        }
    }
}

pub fn build_lesson_intro_page(context: &PageContext) -> Page {
    let Some(lesson) = context.get_current_lesson() else { return Page::default() };
    let mut lines = Vec::new();
    if let Some(output) = &lesson.initial_finding.expected_output {
        lines.extend([
            StyledLine::from_plain_text(0, "Error output:"),
            StyledLine::new(2, TextStyle::Error, output),
            StyledLine::default(),
        ]);
    }
    let instructions = "Fix the steps marked x or !, then submit in the Review step. To see a \
                        solution, press f to apply the suggested fix.";
    lines.extend([render_goal(lesson), StyledLine::from_plain_text(0, instructions)]);
    let first_screen = Screen::Step(find_first_step(&lesson.initial_finding));
    Page {
        title: lesson.title.clone(),
        intro: lesson.scenario.clone(),
        rows: vec![
            PageRow::new("Start", RowAction::Navigate(first_screen), lines),
            PageRow::new(
                "Machine details",
                RowAction::ShowMessage("Press z to view the details full-screen.".into()),
                render_inventory(context.evaluation.problem.machine, None),
            ),
        ],
        ..Page::default()
    }
}

/// Returns the step of the first subject of `finding` that has one, or else the first step that can
/// fix it.
fn find_first_step(finding: &Finding) -> WizardStep {
    let subject_step = finding.subjects.iter().find_map(|subject| match subject {
        FindingSubject::Arch => Some(WizardStep::Arch),
        _ => subject.get_component().map(WizardStep::Component),
    });
    subject_step
        .or_else(|| {
            WizardStep::list_steps().into_iter().find(|&step| is_fixable_in_step(step, finding))
        })
        .unwrap_or(WizardStep::Review)
}

fn render_goal(lesson: &Lesson) -> StyledLine {
    StyledLine::new(0, TextStyle::Heading, "Goal: ").with_span(TextStyle::Plain, &lesson.goal)
}

/// Builds the first row of the review in a lesson, which checks the user's solution.
pub fn build_submit_row(context: &PageContext, lesson: &Lesson) -> PageRow {
    let action = RowAction::Navigate(Screen::LessonSummary);
    let mut row = PageRow::new("Submit", action, vec![render_goal(lesson)]);
    if let Some(reason) = lesson.get_failure_reason(&context.evaluation) {
        row.action =
            RowAction::ShowMessage("Not solved. Press Esc to go back, or u to undo.".into());
        row.detail_lines.push(
            StyledLine::new(0, TextStyle::Warning, "Not solved: ")
                .with_span(TextStyle::Plain, &reason),
        );
        row.status_reason = Some(reason);
    }
    row
}

/// Builds the row that previews the build script, which a lesson never writes.
pub fn build_script_preview_row(context: &PageContext) -> Option<PageRow> {
    let change = preview_script(&context.evaluation)?;
    Some(PageRow { annotation: "preview".into(), ..build_file_row(&change) })
}

pub fn build_lesson_summary_page(context: &PageContext) -> Page {
    let Some(progress) = context.lesson_progress else { return Page::default() };
    let Some(lesson) = progress.get_current_lesson() else { return Page::default() };
    let command = format!("toolfit explain {}", lesson.initial_finding.rule.get_cause());
    let lines = vec![
        StyledLine::new(0, TextStyle::Heading, "Original problem"),
        StyledLine::from_plain_text(0, &lesson.initial_finding.message),
        StyledLine::default(),
        StyledLine::new(0, TextStyle::Dim, "Details: ").with_span(TextStyle::Command, command),
    ];
    let mut rows = Vec::new();
    if let Some(index) = progress.find_next_lesson_index() {
        rows.push(PageRow::new("Next lesson", RowAction::StartLesson(index), lines.clone()));
    }
    rows.push(PageRow::new("All lessons", RowAction::Navigate(Screen::Lessons), lines.clone()));
    rows.push(PageRow::new("Quit", RowAction::Quit, lines));
    Page {
        title: "Lesson solved".into(),
        intro: lesson.explanation.clone(),
        rows,
        ..Page::default()
    }
}
