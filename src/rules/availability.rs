//! Checks that each required component is installed, matches its setting and is complete.

use std::ops::ControlFlow::Continue;

use super::collector::{FindingCollector, RuleFlow};
use crate::base::join_with_and;
use crate::component::{Component, Install, InstallPart, RequirementLevel};
use crate::model::{FindingSubject, LockedInstall, Problem, Selection, is_cuda_dependent};
use crate::rule_id::{RuleId, Severity};
use crate::settings::{ComponentRequest, Pin, PinMatch};

pub fn check_availability(
    collector: &mut FindingCollector,
    selection: &Selection,
    component: Component,
) -> RuleFlow {
    let Some(install) = selection.get_install(component) else {
        return check_unselected_component(collector, component);
    };
    if let ComponentRequest::Pin(pin) = collector.problem.settings.get_request(component)
        && pin.match_install(install) == PinMatch::Unknown
    {
        collector.add_unknown(component.get_info().not_found_rule, &[component.into()], || {
            format!(
                "Cannot check whether {} matches {component}={pin}: its version or path is \
                 unknown.",
                install.format_with_path()
            )
        });
    }
    Continue(())
}

fn check_unselected_component(collector: &mut FindingCollector, component: Component) -> RuleFlow {
    let problem = collector.problem;
    let request = problem.settings.get_request(component);
    let level = problem.get_requirement_level(component);
    let info = component.get_info();
    let title = &problem.target.title;
    let subjects = &[FindingSubject::from(component)];

    if request.is_required() && level == RequirementLevel::Unused {
        return collector.add_error(RuleId::ConflictingSettings, subjects, || {
            format!(
                "{component}={request} is not supported: {title} does not use an installed {}.",
                info.noun_phrase
            )
        });
    }
    if *request == ComponentRequest::Off && level == RequirementLevel::Required {
        return collector.add_error(RuleId::ConflictingSettings, subjects, || {
            format!("{component}=off is not supported: {title} requires {}.", info.display_name)
        });
    }
    if let Some(locked) = find_removed_install(problem, component) {
        return collector.add_error(info.not_found_rule, subjects, || {
            describe_removed_install(problem, component, locked)
        });
    }
    if is_cuda_dependent(component)
        && request.is_required()
        && problem.is_component_off(Component::Cuda)
    {
        return report_cuda_conflict(collector, component);
    }
    if !problem.requires_component(component) {
        return Continue(());
    }
    if problem.machine.list_installs(component).is_none() {
        collector.add_unknown(info.not_found_rule, subjects, || {
            format!(
                "{} was not checked: the machine file has no `{component}` list.",
                info.display_name
            )
        });
        return Continue(());
    }
    collector.add_error(info.not_found_rule, subjects, || describe_missing(problem, component))
}

/// Reports that `component`, which depends on CUDA, is enabled while CUDA is disabled.
pub fn report_cuda_conflict(collector: &mut FindingCollector, component: Component) -> RuleFlow {
    let settings = &collector.problem.settings;
    let subjects = &[component.into(), FindingSubject::CUDA];
    collector.add_error(RuleId::ConflictingSettings, subjects, || {
        format!(
            "{component}={} conflicts with cuda={}: {} requires CUDA.",
            settings.get_request(component),
            settings.get_request(Component::Cuda),
            component.get_display_name()
        )
    })
}

/// Returns the locked install of `component` if it is known to be no longer installed.
fn find_removed_install<'a>(
    problem: &'a Problem,
    component: Component,
) -> Option<&'a LockedInstall> {
    let locked = problem.locked_selection.get_locked_install(component)?;
    let installs = problem.machine.list_installs(component)?;
    installs.into_iter().all(|install| !locked.matches_install(install)).then_some(locked)
}

fn describe_removed_install(
    problem: &Problem,
    component: Component,
    locked: &LockedInstall,
) -> String {
    let mut replacements = problem.machine.list_installs(component).unwrap_or_default();
    replacements.retain(|install| locked.has_same_location(*install));
    let alternatives = if replacements.is_empty() {
        describe_installed(problem, component)
    } else {
        format!("That path now contains {}.", join_labels(&replacements))
    };
    let path = locked.path.as_ref().map(|path| format!(" ({path})")).unwrap_or_default();
    format!(
        "{}{path} from the stored selection is no longer installed. {alternatives}",
        locked.label
    )
}

fn describe_missing(problem: &Problem, component: Component) -> String {
    let noun = component.get_info().noun_phrase;
    match problem.settings.get_request(component) {
        ComponentRequest::Pin(Pin::Path(path)) => format!(
            "No {noun} was found at {path} (expected {}). {}",
            component.describe_marker_files(problem.machine.os),
            describe_installed(problem, component)
        ),
        ComponentRequest::Pin(pin) => format!(
            "No {noun} matches {component}={pin}. {}",
            describe_installed(problem, component)
        ),
        ComponentRequest::On => format!("No {noun} was found, but {component}=on requires one."),
        _ if problem.get_requirement_level(component) == RequirementLevel::Required => {
            format!("No {noun} was found, but {} requires one.", problem.target.title)
        }
        _ => format!("No {noun} was found, but the `arch` or `cudnn` setting requires one."),
    }
}

fn describe_installed(problem: &Problem, component: Component) -> String {
    let installs = problem.machine.list_installs(component).unwrap_or_default();
    if installs.is_empty() {
        "None is installed.".to_owned()
    } else {
        format!("Installed: {}.", join_labels(&installs))
    }
}

fn join_labels(installs: &[&dyn Install]) -> String {
    join_with_and(installs.iter().map(|install| install.format_label()))
}

/// Reports an error if `install` is missing any part.
pub fn check_completeness(
    collector: &mut FindingCollector,
    rule: RuleId,
    subject: FindingSubject,
    install: &dyn Install,
) -> RuleFlow {
    check_missing_parts(collector, rule, subject, install, |_| RequirementLevel::Required)
}

/// Reports the missing parts of `install` for which `get_level` is not `Unused`: as an error if
/// one of them is `Required`, and otherwise as a warning.
pub fn check_missing_parts(
    collector: &mut FindingCollector,
    rule: RuleId,
    subject: FindingSubject,
    install: &dyn Install,
    get_level: impl Fn(InstallPart) -> RequirementLevel,
) -> RuleFlow {
    let missing_parts = install
        .get_missing_parts()
        .iter()
        .copied()
        .filter(|&part| get_level(part) != RequirementLevel::Unused);
    let Some(highest_level) = missing_parts.clone().map(&get_level).max() else {
        return Continue(());
    };
    let severity = Severity::from_confirmed(highest_level == RequirementLevel::Required);
    collector
        .add_finding(severity, rule, &[subject], || describe_missing_parts(install, missing_parts))
}

pub fn describe_missing_parts(
    install: &dyn Install,
    parts: impl Iterator<Item = InstallPart>,
) -> String {
    let parts = join_with_and(parts.map(InstallPart::describe_part));
    format!("{} is missing {parts}.", install.format_with_path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_missing_compiler_can_be_allowed() {
        for &component in Component::ALL {
            let rule = component.get_info().not_found_rule;
            assert_eq!(rule.is_allowable(), component == Component::Compiler, "{rule}");
        }
    }
}
