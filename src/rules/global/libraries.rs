//! Checks the libraries that a target requires besides the components.

use std::cmp::Ordering;

use crate::base::join_with_and;
use crate::compatibility::find_known_library;
use crate::component::Install;
use crate::model::{FindingSubject, Fix, FixKind, Selection};
use crate::rule_id::{LibraryRules, RuleId};
use crate::rules::collector::{FindingCollector, RuleFlow};
use crate::rules::constraints::check_install_constraints;
use crate::rules::dependencies::{find_conflicting_runtime, list_used_libraries};
use crate::settings::Setting;
use crate::target::ConstraintSubject;

pub fn check_libraries(collector: &mut FindingCollector, selection: &Selection) {
    let problem = collector.problem;
    check_cxx_runtime(collector, selection);
    let mut unlisted_names = Vec::new();
    for (dependency, library) in list_used_libraries(problem) {
        // Target validation rejects unknown libraries.
        let Some(known) = find_known_library(&dependency.name) else { continue };
        let name = known.name.as_str();
        let flow = match library {
            Some(library) => {
                check_install_constraints(collector, ConstraintSubject::Library(name), library)
            }
            None if problem.machine.is_library_absent(name) => {
                report_missing_library(collector, name)
            }
            None => {
                unlisted_names.push(name);
                continue;
            }
        };
        if flow.is_break()
            && let Some(variable) = &dependency.enable_variable
        {
            collector.suggest_fix(|| {
                let setting = Setting::from_disabled_variable(variable);
                Fix::from_setting(FixKind::Disable, format!("Build without {name}."), setting)
            });
        }
    }
    if !unlisted_names.is_empty() {
        collector.add_unknown(RuleId::NoLibrary, &[], || {
            format!(
                "The machine file does not list {}, which {} requires.",
                join_with_and(&unlisted_names),
                problem.target.title
            )
        });
    }
}

fn report_missing_library(collector: &mut FindingCollector, name: &'static str) -> RuleFlow {
    let problem = collector.problem;
    let rule = LibraryRules::from_library_name(name).not_found;
    collector.add_error(rule, &[FindingSubject::Library(name)], || {
        format!(
            "{} requires {name}, but its headers were not found.",
            problem.format_capitalized_title()
        )
    })
}

/// Reports a library whose prefix contains another major version of libstdc++ than the compiler's.
fn check_cxx_runtime(collector: &mut FindingCollector, selection: &Selection) {
    let Some((library, ordering)) = find_conflicting_runtime(collector.problem, selection) else {
        return;
    };
    let (Some(libstdcxx), Some(compiler)) = (library.libstdcxx, selection.compiler) else { return };
    let describe_runtime =
        || format!("The prefix of {} contains libstdc++ {libstdcxx}", library.format_with_path());
    match ordering {
        Ordering::Greater => collector.add_note(RuleId::RuntimeShadowed, &[], || {
            format!(
                "{}, which is newer than that of {}, so the programs are linked against it.",
                describe_runtime(),
                compiler.format_label()
            )
        }),
        // A compiler's own run-time directory is first on the RPATH, so it cannot be shadowed.
        Ordering::Less if compiler.runtime_dir.is_none() => {
            collector.add_warning(RuleId::RuntimeShadowed, &[FindingSubject::COMPILER], || {
                format!(
                    "{}, which would be loaded instead of the newer libstdc++ of {}.",
                    describe_runtime(),
                    compiler.format_label()
                )
            });
        }
        _ => {}
    }
}
