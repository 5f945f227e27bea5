//! The step for the remaining settings: the generator, the build type, the project's options and
//! the optional steps of the script.

use itertools::Itertools;

use super::common::{build_setting_page, render_finding_details};
use crate::cmake::is_cmake_truthy;
use crate::model::{Finding, Problem, Selection};
use crate::render::{RowStatus, StyledLine, TextStyle, describe_option_values, pad_to_width};
use crate::settings::{
    BuildType, DebugInfo, Generator, OptionalStep, RunOn, Setting, SettingKey, SettingMap,
};
use crate::target::{BuildSystem, OptionKind, ProjectOption};
use crate::tui::context::PageContext;
use crate::tui::page::{Page, PageRow, PromptKind, RowAction};

const NAME_WIDTH: usize = 16;

/// Formats the sidebar value, such as `Release ninja +2`, where 2 counts the other settings.
pub fn format_options_summary(problem: &Problem, selection: &Selection) -> String {
    let settings = &problem.settings;
    let tool = match problem.target.build_system {
        BuildSystem::Cmake => selection.generator.as_str(),
        build_system => build_system.as_str(),
    };
    let setting_count = settings.defines.len()
        + settings.optional_steps.len()
        + usize::from(settings.debug_info.is_some())
        + usize::from(settings.job_count.is_some())
        + usize::from(settings.build_dir.is_some())
        + usize::from(settings.install_prefix.is_some());
    match setting_count {
        0 => format!("{} {tool}", settings.build_type),
        _ => format!("{} {tool} +{setting_count}", settings.build_type),
    }
}

pub fn build_options_page(context: &PageContext) -> Page {
    let problem = &context.evaluation.problem;
    let selection = &context.evaluation.get_solution().selection;
    let continue_row =
        PageRow::from_description("Continue", RowAction::Continue, "Keep the current options.");
    let mut rows = vec![PageRow { is_current: true, ..continue_row }];
    rows.extend(build_setting_rows(problem, selection));
    for (option, variable) in problem.target.list_variable_options() {
        rows.push(build_project_option_row(problem, option, variable));
    }
    for &step in OptionalStep::ALL.iter().filter(|&&step| problem.has_step(step, selection)) {
        let is_enabled = problem.settings.optional_steps.contains(&step);
        rows.push(build_checkbox_row(
            &step.get_env_var_name(),
            Some(is_enabled),
            Setting::OptionalStep(step, !is_enabled),
            render_setting_summary(&SettingKey::OptionalStep(step)),
        ));
    }
    rows.push(build_define_row(problem));
    let intro =
        format!("Build options for {}. The defaults suit most builds.", problem.target.title);
    Page { intro, rows, ..Page::default() }
}

fn render_setting_summary(key: &SettingKey) -> Vec<StyledLine> {
    vec![StyledLine::from_plain_text(0, build_setting_page(key).intro)]
}

/// Builds a row for each built-in setting that applies to the build system and the compiler.
fn build_setting_rows(problem: &Problem, selection: &Selection) -> Vec<PageRow> {
    let settings = &problem.settings;
    let build_system = problem.target.build_system;
    let mut rows = Vec::new();
    if build_system.get_required_generator().is_none() {
        let values = prepend_auto_value(Generator::ALL);
        let mut row = build_enum_row(Setting::Generator, settings.generator, &values);
        if settings.generator.is_none() {
            row.annotation += &format!(" ({})", selection.generator);
        }
        rows.push(row);
    }
    rows.push(build_enum_row(Setting::BuildType, settings.build_type, BuildType::ALL));
    if selection.compiler.is_some_and(|compiler| compiler.get_msvc_toolset().is_some()) {
        let values = prepend_auto_value(DebugInfo::ALL);
        rows.push(build_enum_row(Setting::DebugInfo, settings.debug_info, &values));
    }
    let mut jobs_row = build_text_row(&Setting::Jobs(settings.job_count));
    if settings.job_count.is_none()
        && let Some(job_count) = problem.compute_job_count(selection.cuda.is_some())
    {
        jobs_row.annotation += &format!(" ({job_count})");
    }
    rows.push(jobs_row);
    rows.push(build_enum_row(Setting::RunOn, settings.run_on, RunOn::ALL));
    if build_system.get_required_build_dir().is_none() {
        rows.push(build_text_row(&Setting::BuildDir(settings.build_dir.clone())));
    }
    if build_system == BuildSystem::Cmake {
        rows.push(build_text_row(&Setting::InstallPrefix(settings.install_prefix.clone())));
    }
    rows
}

fn prepend_auto_value<T: Copy>(values: &[T]) -> Vec<Option<T>> {
    std::iter::once(None).chain(values.iter().copied().map(Some)).collect()
}

/// Builds the row that displays `setting`, and opens a prompt for a new value.
fn build_text_row(setting: &Setting) -> PageRow {
    let key = setting.get_key();
    let row = PageRow::new(
        pad_to_width(&key.to_string(), NAME_WIDTH),
        RowAction::OpenPrompt(PromptKind::Setting(key.clone())),
        render_setting_summary(&key),
    );
    PageRow { annotation: setting.format_value(), ..row }
        .with_lazy_evaluation(move |context, row| evaluate_text_row(context, &key, row))
}

/// Shows the findings whose suggested fix changes the setting `key`.
fn evaluate_text_row(context: &PageContext, key: &SettingKey, row: &mut PageRow) {
    let findings = context.evaluation.get_solution().findings.iter();
    let findings = findings
        .filter(|finding| finding.suggested_fix.iter().any(|fix| fix.settings.contains_key(key)))
        .collect_vec();
    if let Some(finding) = findings.first() {
        row.status = RowStatus::from_severity(Some(finding.severity));
    }
    row.fix = findings.iter().find_map(|finding| context.find_fix(finding));
    row.detail_lines.extend(render_finding_details(findings));
}

/// Builds the row of a setting for which Enter cycles through `values`.
fn build_enum_row<T: Copy + PartialEq>(
    create_setting: fn(T) -> Setting,
    current_value: T,
    values: &[T],
) -> PageRow {
    let index = values.iter().position(|&value| value == current_value).unwrap_or(0);
    let next_value = values.get(index + 1).or(values.first()).copied().unwrap_or(current_value);
    let next_setting = create_setting(next_value);
    let key = next_setting.get_key();
    let key_hint = format!("Enter changes it to {}.", next_setting.format_value());
    let mut lines = render_setting_summary(&key);
    lines.push(StyledLine::new(0, TextStyle::Dim, key_hint));
    let label = pad_to_width(&key.to_string(), NAME_WIDTH);
    let row = PageRow::new(label, RowAction::ApplySettings(next_setting.into()), lines);
    PageRow { annotation: create_setting(current_value).format_value(), ..row }
        .with_lazy_evaluation(evaluate_option_row)
}

fn build_project_option_row(problem: &Problem, option: &ProjectOption, variable: &str) -> PageRow {
    let value = problem.get_variable_value(variable);
    let lines = vec![
        StyledLine::from_plain_text(0, &option.description),
        StyledLine::new(0, TextStyle::Dim, describe_option_values(option)),
    ];
    if option.kind == OptionKind::Boolean {
        let is_enabled = value.map(is_cmake_truthy);
        let toggled_setting = Setting::Define {
            name: variable.to_owned(),
            value: if is_enabled == Some(false) { "ON" } else { "OFF" }.into(),
        };
        return build_checkbox_row(&option.name, is_enabled, toggled_setting, lines);
    }
    let prompt_kind = PromptKind::ProjectOption {
        name: option.name.to_string(),
        is_path: option.kind == OptionKind::Path,
    };
    let row = PageRow::new(&*option.name, RowAction::OpenPrompt(prompt_kind), lines);
    PageRow { annotation: value.unwrap_or("not set").into(), ..row }
}

/// Builds the row that sets any cache variable. Its details list those that have no row.
fn build_define_row(problem: &Problem) -> PageRow {
    let action = RowAction::OpenPrompt(PromptKind::Define);
    let description = "Sets any other CMake cache variable, like -DNAME=VALUE.";
    let mut row = PageRow::from_description("Other CMake variable", action, description);
    for (name, value) in &problem.settings.defines {
        if problem.target.list_variable_options().all(|(_, variable)| variable != name) {
            row.detail_lines.push(StyledLine::from_plain_text(2, format!("{name}={value}")));
        }
    }
    row
}

/// Builds a checkbox. `is_checked` is `None` if the project's default applies.
fn build_checkbox_row(
    name: &str,
    is_checked: Option<bool>,
    toggled_setting: Setting,
    detail_lines: Vec<StyledLine>,
) -> PageRow {
    let (mark, annotation) = match is_checked {
        Some(true) => ('x', ""),
        Some(false) => (' ', ""),
        None => ('?', "project default"),
    };
    let settings = SettingMap::from(toggled_setting);
    let row = PageRow {
        annotation: annotation.into(),
        toggle_settings: Some(settings.clone()),
        ..PageRow::new(format!("[{mark}] {name}"), RowAction::ApplySettings(settings), detail_lines)
    };
    row.with_lazy_evaluation(evaluate_option_row)
}

/// Shows the errors and warnings that the action of `row` would fix or cause.
fn evaluate_option_row(context: &PageContext, row: &mut PageRow) {
    let RowAction::ApplySettings(settings) = &row.action else { return };
    let evaluation = context.evaluation.with_settings(settings);
    let old_findings = &context.evaluation.get_solution().findings;
    let new_findings = &evaluation.get_solution().findings;
    let fixed_findings = subtract_findings(old_findings, new_findings);
    let caused_findings = subtract_findings(new_findings, old_findings);
    // `run_on=elsewhere` suppresses many findings but is rarely the intended fix, so mark that row
    // only for a finding that has a suggested fix.
    let is_run_on = settings.contains_key(&SettingKey::RunOn);
    if let Some(finding) =
        fixed_findings.iter().find(|finding| !is_run_on || finding.suggested_fix.is_some())
    {
        row.set_status(Some(finding));
    }
    for (verb, findings) in [("fix", fixed_findings), ("cause", caused_findings)] {
        if !findings.is_empty() {
            let heading =
                StyledLine::new(0, TextStyle::Heading, format!("Changing it would {verb}:"));
            row.detail_lines.extend([StyledLine::default(), heading]);
            row.detail_lines.extend(render_finding_details(findings));
        }
    }
}

/// Returns the errors and warnings in `findings` that have no equivalent in `excluded`.
fn subtract_findings<'f>(findings: &'f [Finding], excluded: &[Finding]) -> Vec<&'f Finding> {
    findings
        .iter()
        .filter(|finding| finding.is_error_or_warning())
        .filter(|finding| !excluded.iter().any(|other| other.has_same_key(finding)))
        .collect()
}
