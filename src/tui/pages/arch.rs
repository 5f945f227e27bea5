//! The step that selects the CUDA architectures to compile for.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::common::{build_setting_page, find_current_row_index, render_finding_details};
use crate::base::{ComputeCapability, CudaArch, join_with_and};
use crate::compatibility::{find_gpu_family, list_gpu_families};
use crate::component::{Component, InstallPart};
use crate::machine::Gpu;
use crate::model::{Finding, FindingSubject, Problem};
use crate::render::{StyledLine, render_note};
use crate::rule_id::{RuleId, Severity};
use crate::rules::list_supported_capabilities;
use crate::settings::{ArchRequest, RunOn, Setting, SettingKey, SettingMap};
use crate::tui::context::PageContext;
use crate::tui::page::{Page, PageRow, PromptKind, RowAction};

/// Returns whether the machine has a usable toolkit but no GPU, like a cluster's login node.
pub fn should_prompt_for_gpu(problem: &Problem) -> bool {
    let mut toolkits = problem.machine.cuda_installs.iter().flatten();
    problem.machine.is_nvidia_gpu_absent()
        && toolkits.any(|cuda| !cuda.missing_parts.contains(&InstallPart::Nvcc))
        && problem.may_use_component(Component::Cuda)
}

/// Returns the settings that selecting a toolkit or an architecture implies: `run_on=elsewhere` on
/// a machine without an NVIDIA GPU.
pub fn build_run_on_settings(problem: &Problem) -> SettingMap {
    if problem.runs_without_nvidia_gpu() {
        Setting::RunOn(RunOn::Elsewhere).into()
    } else {
        SettingMap::new()
    }
}

fn build_arch_settings(context: &PageContext, request: ArchRequest) -> SettingMap {
    let implied_settings = build_run_on_settings(&context.evaluation.problem);
    implied_settings.into_iter().chain([Setting::Arch(request)]).collect()
}

pub fn build_arch_page(context: &PageContext) -> Page {
    let problem = &context.evaluation.problem;
    let selection = &context.evaluation.get_solution().selection;
    let gpu_names = join_with_and(problem.get_target_gpus().map(Gpu::format_label));
    let auto_label = match selection.cuda {
        None => "None (build without CUDA)".to_owned(),
        Some(_) if gpu_names.is_empty() => "Auto: any GPU".to_owned(),
        Some(_) => format!("Auto: {gpu_names}"),
    };
    let mut rows = vec![
        build_arch_request_row(context, ArchRequest::Auto, auto_label),
        build_arch_request_row(context, ArchRequest::All, "All supported architectures".into()),
        build_custom_list_row(context),
    ];
    // With `auto`, the local GPUs start checked, so that checking another row adds to them.
    let checked_archs: &[CudaArch] = match &problem.settings.arch {
        ArchRequest::List(archs) => archs,
        ArchRequest::Auto if !gpu_names.is_empty() => &selection.arch,
        _ => &[],
    };
    let mut capabilities: BTreeSet<ComputeCapability> =
        list_gpu_families().iter().map(|family| family.compute_capability).collect();
    if let Some(supported) = selection.cuda.and_then(list_supported_capabilities) {
        capabilities.extend(supported);
    }
    for &capability in capabilities.iter().rev() {
        rows.push(build_capability_row(context, checked_archs, capability));
    }

    let mut page = build_setting_page(&SettingKey::Arch);
    if should_prompt_for_gpu(problem) {
        let question = "Found a CUDA toolkit but no GPU. Which GPU will run the program?";
        page.intro = format!("{question} {}", page.intro);
    }
    Page {
        initial_row_index: find_current_row_index(&rows),
        prompt_kind: Some(PromptKind::Architectures),
        rows,
        ..page
    }
}

fn build_custom_list_row(context: &PageContext) -> PageRow {
    match &context.evaluation.problem.settings.arch {
        request @ ArchRequest::List(_) => {
            build_arch_request_row(context, request.clone(), format!("Custom list: {request}"))
        }
        _ => PageRow::from_description(
            "Custom list",
            RowAction::OpenPrompt(PromptKind::Architectures),
            "Enter GPU names or architectures, or toggle the rows below with Space.",
        ),
    }
}

/// Builds the checkbox of `capability`. Space toggles it in `checked_archs`. Enter selects only
/// this architecture, or keeps the whole list if the row is already checked.
fn build_capability_row(
    context: &PageContext,
    checked_archs: &[CudaArch],
    capability: ComputeCapability,
) -> PageRow {
    let is_checked = checked_archs.iter().any(|arch| arch.capability == capability);
    let arch = CudaArch::from_capability(capability);
    let mut settings = build_arch_settings(context, ArchRequest::List(vec![arch]));
    let action = if is_checked {
        RowAction::Continue
    } else {
        RowAction::ApplyAndContinue(settings.clone())
    };
    let label = format!("[{}] {:<4}", if is_checked { 'x' } else { ' ' }, capability.0);
    let family = find_gpu_family(capability);
    let row = PageRow {
        annotation: family.map(|family| family.examples.clone()).unwrap_or_default(),
        toggle_settings: Some(build_arch_settings(context, toggle_arch(checked_archs, arch))),
        compute_capability: Some(capability),
        ..PageRow::new(label, action, Vec::new())
    };
    // One entry of a longer list only has to compile, because another may cover the local GPU.
    if is_checked && checked_archs.len() > 1 {
        settings = settings.into_iter().chain([Setting::RunOn(RunOn::Elsewhere)]).collect();
    }
    let key_hint = if is_checked {
        "Space removes this architecture from the list."
    } else {
        "Enter selects only this architecture. Space adds it to the list."
    };
    row.with_lazy_evaluation(move |context, row| {
        evaluate_arch_row(context, &settings, row);
        row.detail_lines.push(StyledLine::from_plain_text(0, key_hint));
    })
}

/// Adds `toggled_arch` to `archs`, or removes all variants of it. An empty list becomes `auto`.
fn toggle_arch(archs: &[CudaArch], toggled_arch: CudaArch) -> ArchRequest {
    let mut new_archs = archs.to_vec();
    new_archs.retain(|arch| arch.capability != toggled_arch.capability);
    if new_archs.len() == archs.len() {
        new_archs.push(toggled_arch);
    }
    if new_archs.is_empty() {
        ArchRequest::Auto
    } else {
        ArchRequest::List(CudaArch::normalize_arch_list(new_archs))
    }
}

fn build_arch_request_row(context: &PageContext, request: ArchRequest, label: String) -> PageRow {
    if request == context.evaluation.problem.settings.arch {
        let row = PageRow::new(label, RowAction::Continue, Vec::new());
        return PageRow { is_current: true, subject: Some(FindingSubject::Arch), ..row }
            .with_lazy_evaluation(|context, row| {
                evaluate_arch_row(context, &SettingMap::new(), row)
            });
    }
    let settings = build_arch_settings(context, request);
    PageRow::new(label, RowAction::ApplyAndContinue(settings.clone()), Vec::new())
        .with_lazy_evaluation(move |context, row| evaluate_arch_row(context, &settings, row))
}

/// Shows the findings about the architectures, and any new problem, that result from `settings`.
fn evaluate_arch_row(context: &PageContext, settings: &SettingMap, row: &mut PageRow) {
    let old_findings = &context.evaluation.get_solution().findings;
    let evaluation = context.evaluation.with_settings(settings);
    let solution = evaluation.get_solution();
    let is_relevant = |finding: &&Finding| {
        finding.has_subject(FindingSubject::Arch)
            || finding.rule == RuleId::PtxOnly
            || (finding.is_error_or_warning()
                && !old_findings.iter().any(|old_finding| old_finding.has_same_key(finding)))
    };
    let (notes, mut non_notes): (Vec<_>, Vec<_>) = solution
        .findings
        .iter()
        .filter(is_relevant)
        .partition(|finding| finding.severity == Severity::Note);
    row.set_status(non_notes.first().copied());
    if row.is_current {
        for finding in &mut non_notes {
            *finding = context.evaluation.get_finding_with_fixes(finding);
        }
    }
    row.detail_lines = render_finding_details(non_notes);
    let summary = match solution.selection.arch.as_slice() {
        [] => "No CUDA code is compiled. To build for another machine, select its GPU.".to_owned(),
        archs => format!("CUDA architectures: {}.", archs.iter().join(", ")),
    };
    row.detail_lines.push(StyledLine::from_plain_text(0, summary));
    row.detail_lines.extend(notes.into_iter().map(render_note));
}
