//! The step of one component, which lists each detected install with its compatibility.

use itertools::Itertools;

use super::arch::build_run_on_settings;
use super::common::{build_setting_page, find_current_row_index, render_finding_details};
use crate::advise::CandidateEvaluation;
use crate::component::{Component, Install, RequirementLevel};
use crate::model::FixKind;
use crate::render::{
    RowStatus, StyledLine, TextStyle, format_install_details, format_origins,
    render_install_instructions, render_note,
};
use crate::rule_id::Severity;
use crate::settings::{SettingKey, SettingMap};
use crate::tui::context::PageContext;
use crate::tui::page::{Page, PageRow, PromptKind, RowAction};

pub fn build_component_page(context: &PageContext, component: Component) -> Page {
    let problem = &context.evaluation.problem;
    let selection = &context.evaluation.get_solution().selection;
    let installs = problem.machine.list_installs(component).unwrap_or_default();
    let mut rows = Vec::new();
    for (index, install) in installs.into_iter().enumerate() {
        let annotation = match install.get_path() {
            Some(path) => path.to_string(),
            None => install.format_details().into_iter().join(", "),
        };
        rows.push(PageRow {
            annotation,
            is_current: selection.contains_install(component, install),
            ..build_candidate_row(install.format_label(), component, Some(index))
        });
    }
    let is_unselected = selection.get_install(component).is_none();
    let is_missing = is_unselected && problem.requires_component(component);
    if is_missing {
        rows.push(build_not_found_row(context, component));
    }
    if component != Component::Compiler {
        let label = format!("Without {}", component.get_display_name());
        let row = build_candidate_row(label, component, None);
        rows.push(PageRow { is_current: is_unselected && !is_missing, ..row });
    }
    let can_search_paths = context.evaluation.session.machine_source.is_detection();
    Page {
        initial_row_index: find_current_row_index(&rows),
        prompt_kind: can_search_paths.then_some(PromptKind::InstallPath(component)),
        rows,
        ..build_setting_page(&SettingKey::Component(component))
    }
}

/// Builds the row of the install at `install_index`. For `None`, the row disables `component`.
fn build_candidate_row(
    label: String,
    component: Component,
    install_index: Option<usize>,
) -> PageRow {
    PageRow::new(label, RowAction::Continue, Vec::new()).with_lazy_evaluation(
        move |context, row| evaluate_candidate_row(context, component, install_index, row),
    )
}

/// Builds the placeholder row for a required `component` that has no matching install.
fn build_not_found_row(context: &PageContext, component: Component) -> PageRow {
    let evaluation = &context.evaluation;
    let findings = evaluation
        .get_solution()
        .findings
        .iter()
        .filter(|finding| finding.has_subject(component))
        .map(|finding| evaluation.get_finding_with_fixes(finding))
        .collect_vec();
    let mut lines = render_finding_details(findings.iter().copied());
    if findings.iter().all(|finding| finding.fixes.is_empty()) {
        lines.extend(render_install_suggestions(context, component));
    }
    PageRow {
        status: RowStatus::from_severity(findings.iter().map(|finding| finding.severity).min()),
        is_current: true,
        status_reason: findings.first().map(|finding| finding.message.clone()),
        ..PageRow::new("Not found", RowAction::Continue, lines)
    }
}

fn evaluate_candidate_row(
    context: &PageContext,
    component: Component,
    install_index: Option<usize>,
    row: &mut PageRow,
) {
    let problem = &context.evaluation.problem;
    let installs = problem.machine.list_installs(component).unwrap_or_default();
    let install = install_index.and_then(|index| installs.get(index).copied());
    let implied_settings = if component == Component::Cuda && install.is_some() && !row.is_current {
        build_run_on_settings(problem)
    } else {
        SettingMap::new()
    };
    let candidate = context.evaluation.evaluate_candidate(
        component,
        install,
        row.is_current,
        &implied_settings,
    );

    row.set_status(candidate.findings.first().filter(|finding| finding.severity != Severity::Note));
    row.detail_lines = render_candidate_details(context, component, &candidate);
    row.is_gpu_left_unused =
        component == Component::Cuda && install.is_none() && context.would_leave_gpu_unused();
    if row.is_gpu_left_unused {
        // Disabling CUDA has its own key, so do not also offer it as a fix.
        row.fix.take_if(|fix| fix.kind == FixKind::Disable);
    }
    if !row.is_current {
        let settings = candidate.settings.into_iter().chain(implied_settings).collect();
        row.action = RowAction::ApplyAndContinue(settings);
    } else if install.is_some() {
        row.subject = Some(component.into());
    }
}

fn render_candidate_details(
    context: &PageContext,
    component: Component,
    candidate: &CandidateEvaluation,
) -> Vec<StyledLine> {
    let evaluation = &context.evaluation;
    let problem = &evaluation.problem;
    let (notes, mut non_notes): (Vec<_>, Vec<_>) =
        candidate.findings.iter().partition(|finding| finding.severity == Severity::Note);
    if candidate.is_selected {
        for finding in &mut non_notes {
            *finding = evaluation.get_finding_with_fixes(finding);
        }
    }
    let mut lines = render_finding_details(non_notes.iter().copied());
    let is_disabled_row = candidate.install.is_none();
    if candidate.is_selected && problem.get_requirement_level(component) == RequirementLevel::Unused
    {
        let noun = component.get_info().noun_phrase;
        let text = format!("Target {} does not use an installed {noun}.", problem.target.name);
        lines.push(StyledLine::from_plain_text(0, text));
    } else if is_disabled_row
        && component == Component::Cudnn
        && evaluation.get_solution().selection.cuda.is_none()
    {
        lines.push(StyledLine::from_plain_text(0, "cuDNN requires CUDA, which is disabled."));
    } else if is_disabled_row
        && candidate.is_selected
        && !problem.is_component_off(component)
        && non_notes.iter().all(|finding| finding.fixes.is_empty())
    {
        lines.extend(render_install_suggestions(context, component));
    } else if non_notes.is_empty() {
        lines.push(StyledLine::from_plain_text(0, &candidate.reason));
    }
    if let Some(install) = candidate.install {
        lines.extend(render_install_fields(install));
    }
    lines.extend(notes.into_iter().map(render_note));
    lines
}

fn render_install_fields(install: &dyn Install) -> impl Iterator<Item = StyledLine> {
    let info = format_install_details(install);
    let fields = [
        ("Path   ", install.get_path().map(ToString::to_string).unwrap_or_default()),
        ("Origin ", format_origins(install)),
        ("Info   ", info),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_empty()).map(|(label, value)| {
        StyledLine::new(0, TextStyle::Dim, label).with_span(TextStyle::Plain, value)
    })
}

/// Renders the install instructions for a `component` that has no compatible install.
fn render_install_suggestions(context: &PageContext, component: Component) -> Vec<StyledLine> {
    let problem = &context.evaluation.problem;
    let is_unnecessary = component == Component::Cuda
        && problem.runs_without_nvidia_gpu()
        && !problem.requires_component(component);
    let mut lines = Vec::new();
    if problem.machine.list_installs(component).is_some_and(|installs| installs.is_empty()) {
        let text = format!("No {} was found.", component.get_info().noun_phrase);
        lines.push(StyledLine::from_plain_text(0, text));
        if is_unnecessary {
            let text = "CUDA is not needed, because this machine has no NVIDIA GPU.";
            lines.push(StyledLine::from_plain_text(0, text));
        }
    }
    if is_unnecessary {
        return lines;
    }
    for step in context.evaluation.suggest_installs(component) {
        lines.push(
            StyledLine::new(0, TextStyle::Success, "To enable it, install ")
                .with_span(TextStyle::Plain, &step.name),
        );
        let instructions = render_install_instructions(&step);
        lines.extend(instructions.into_iter().map(|line| line.with_extra_indent(2)));
    }
    lines
}
