//! Checks the user's cache variables and settings against the selection.

use crate::base::{Version, join_with_and};
use crate::component::{Compiler, Component, Cuda, Install};
use crate::model::{FindingSubject, Fix, FixKind, Selection};
use crate::rule_id::RuleId;
use crate::rules::collector::FindingCollector;
use crate::settings::{ArchRequest, DebugInfo, Generator, Setting};
use crate::target::Target;

/// In these double-byte code pages, a byte of UTF-8 text can consume the following line break.
const DOUBLE_BYTE_CODE_PAGES: [u32; 4] = [932, 936, 949, 950];

pub fn check_definitions(collector: &mut FindingCollector, selection: &Selection) {
    check_overridden_variables(collector);
    check_ignored_settings(collector, selection);
    if selection.compiler.and_then(Compiler::get_msvc_toolset).is_some() {
        check_debug_info(collector, selection);
        check_code_page(collector);
    } else if let Some(format) = collector.problem.settings.debug_info {
        collector.add_note(RuleId::ConflictingSettings, &[], || {
            format!("debug_info={format} has no effect: it applies only to MSVC.")
        });
    }
}

fn check_overridden_variables(collector: &mut FindingCollector) {
    let problem = collector.problem;
    let overrides: Vec<String> = problem
        .settings
        .defines
        .keys()
        .filter(|name| is_set_from_selection(problem.target, name))
        .map(|name| format!("define.{name}"))
        .collect();
    if !overrides.is_empty() {
        collector.add_warning(RuleId::SelectionOverridden, &[], || {
            format!(
                "The selection is overridden by {}, which the verdict does not cover.",
                join_with_and(&overrides)
            )
        });
    }
}

/// Returns whether `target` sets the variable `name` from the selection and has no option for it.
fn is_set_from_selection(target: &Target, name: &str) -> bool {
    target.has_selection_variable(name)
        && target.list_variable_options().all(|(_, option_variable)| option_variable != name)
}

fn check_ignored_settings(collector: &mut FindingCollector, selection: &Selection) {
    let problem = collector.problem;
    if matches!(problem.settings.arch, ArchRequest::List(_))
        && selection.cuda.is_none()
        && problem.is_component_off(Component::Cuda)
    {
        collector.add_note(RuleId::ConflictingSettings, &[FindingSubject::Arch], || {
            format!("arch={} has no effect with cuda=off.", problem.settings.arch)
        });
    }
    for &step in &problem.settings.optional_steps {
        if !problem.has_step(step, selection) {
            collector.add_warning(RuleId::ConflictingSettings, &[], || {
                format!(
                    "{step}=1 has no effect: this build of {} has no such step.",
                    problem.target.title
                )
            });
        }
    }
}

fn check_code_page(collector: &mut FindingCollector) {
    let problem = collector.problem;
    if let Some(code_page) = problem.machine.code_page
        && DOUBLE_BYTE_CODE_PAGES.contains(&code_page)
        && !problem.settings.defines.values().any(|value| value.contains("utf-8"))
    {
        collector.add_note(RuleId::CodePage, &[], || {
            format!(
                "MSVC reads source files in code page {code_page}. If UTF-8 files cause warning \
                 C4819 and syntax errors, add /utf-8 to define.CMAKE_CXX_FLAGS."
            )
        });
    }
}

fn check_debug_info(collector: &mut FindingCollector, selection: &Selection) {
    const PDB_LIMITATION: &str = "A compiler cache cannot cache object files that share a PDB file";
    let problem = collector.problem;
    let Some(format) = problem.resolve_debug_info(selection) else { return };
    if problem.settings.debug_info.is_none() {
        collector.add_note(RuleId::PdbWithCache, &[], || {
            format!("{PDB_LIMITATION}, so debug information is embedded in them (/Z7).")
        });
    } else if format == DebugInfo::Pdb && problem.has_compiler_cache() {
        collector.add_warning(RuleId::PdbWithCache, &[], || {
            format!("{PDB_LIMITATION}, which debug_info=pdb (/Zi) produces.")
        });
        collector.suggest_fix(|| {
            Fix::from_setting(
                FixKind::Switch,
                "Embed debug information in the object files (/Z7).",
                Setting::DebugInfo(Some(DebugInfo::Embedded)),
            )
        });
    }
    if format != DebugInfo::Pdb
        && selection.generator == Generator::VisualStudio
        && !problem.target.uses_find_cuda
        && let Some(cuda) = selection.cuda
    {
        check_zi_templates(collector, cuda, format);
    }
}

/// Reports MSBuild files that hard-code `/Zi`, as those before CUDA 11.8 can.
fn check_zi_templates(collector: &mut FindingCollector, cuda: &Cuda, format: DebugInfo) {
    match cuda.zi_templates.as_deref() {
        Some([]) => {}
        Some(_) => collector.add_note(RuleId::PdbWithCache, &[], || {
            format!(
                "The MSBuild files of {} hard-code /Zi, so a property sheet overrides them for \
                 debug_info={format}.",
                cuda.format_label()
            )
        }),
        None if cuda.get_release() >= Some(Version::new([11, 8])) => {}
        None => collector.add_unknown(RuleId::PdbWithCache, &[], || {
            format!(
                "The MSBuild files of {} were not read. They may hard-code /Zi and ignore \
                 debug_info={format}.",
                cuda.format_label()
            )
        }),
    }
}
