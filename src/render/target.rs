//! The help topics of targets and of their project options.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::help_topic::{HelpTopic, HelpTopicKind};
use crate::base::{Os, join_with_and};
use crate::compatibility::get_provenance_sources;
use crate::component::{Component, RequirementLevel};
use crate::target::{
    LibraryDependency, OptionKind, ProjectOption, Target, TargetRegistry, VersionConstraint,
};

pub fn build_target_topic(target: &Target) -> HelpTopic {
    let systems = target.supported_systems.iter().map(|os| os.get_display_name());
    let notices = target.notices.iter().map(|notice| notice.text.clone());
    let options = target.options.iter().map(|option| {
        format!("{}: {} {}", option.name, option.description, describe_option_values(option))
    });
    HelpTopic::new(
        HelpTopicKind::Target,
        &target.name,
        if target.description.is_empty() { &target.title } else { &target.description },
        [
            ("Operating systems", vec![join_with_and(systems)]),
            ("Components", vec![format_components(target)]),
            ("Version constraints", list_version_constraints(target)),
            ("Libraries", vec![join_with_and(target.libraries.iter().map(format_library))]),
            ("Notes", notices.collect()),
            ("Options for --set", options.collect()),
            ("Variables that toolfit sets", vec![format_variable_names(target)]),
            ("Sources", list_constraint_sources(target)),
        ],
    )
}

/// Lists the components that `target` uses on its first supported operating system.
fn format_components(target: &Target) -> String {
    let os = target.supported_systems.first().copied().unwrap_or(Os::Linux);
    Component::ALL
        .iter()
        .filter_map(|&component| match target.get_requirement_level(component, os) {
            RequirementLevel::Unused => None,
            level => Some(format!("{} ({level})", component.get_display_name())),
        })
        .join(", ")
}

fn list_version_constraints(target: &Target) -> Vec<String> {
    let mut items: Vec<_> =
        target.version_constraints.iter().map(format_version_constraint).collect();
    if let Some(version) = target.minimum_cmake_version {
        items.push(format!("CMake {version} or newer, unless the project sets another minimum."));
    }
    items
}

fn format_version_constraint(constraint: &VersionConstraint) -> String {
    let note = if constraint.patch.is_some() {
        " toolfit applies a workaround for other versions."
    } else if constraint.is_fatal() {
        ""
    } else {
        " Other versions cause only a warning."
    };
    format!(
        "{} {}{}, because {}.{note}",
        constraint.subject.get_title(),
        constraint.get_version_range(),
        constraint.format_project_versions(),
        constraint.reason
    )
}

fn format_library(library: &LibraryDependency) -> String {
    match &library.enable_variable {
        Some(variable) => format!("{} (with {variable})", library.name),
        None => library.name.clone(),
    }
}

fn format_variable_names(target: &Target) -> String {
    let groups = target.variables.iter().chain(&target.environment_variables);
    groups.flat_map(|group| group.list_names()).sorted().dedup().join(", ")
}

/// A constraint's `source` is either a key of the provenance table or a literal citation.
fn list_constraint_sources(target: &Target) -> Vec<String> {
    let sources: BTreeSet<&String> = target
        .version_constraints
        .iter()
        .map(|constraint| &constraint.source)
        .map(|source| get_provenance_sources().get(source).unwrap_or(source))
        .collect();
    sources.into_iter().cloned().collect()
}

/// Builds the topic of the project option `name`, in which targets that give it the same values are
/// grouped. Returns `None` if no target has that option.
pub(super) fn build_option_topic(name: &str, targets: &TargetRegistry) -> Option<HelpTopic> {
    let first_option = targets.iter_targets().find_map(|target| target.find_option(name))?;
    let mut target_names_by_values: IndexMap<String, Vec<&str>> = IndexMap::new();
    for target in targets.iter_targets() {
        if let Some(option) = target.find_option(name) {
            let values = describe_option_values(option);
            target_names_by_values.entry(values).or_default().push(&target.name);
        }
    }
    let items = target_names_by_values
        .iter()
        .map(|(values, target_names)| format!("{}: {values}", target_names.join(", ")));
    Some(HelpTopic::new(
        HelpTopicKind::Option,
        &first_option.name,
        &first_option.description,
        [("Targets", items.collect())],
    ))
}

/// Returns sentences that state the accepted values of `option`, its default and its aliases.
pub fn describe_option_values(option: &ProjectOption) -> String {
    let mut text = describe_accepted_values(option);
    if let Some(default) = describe_default_value(option) {
        text += &format!("; {default}");
    }
    text.push('.');
    if !option.aliases.is_empty() {
        text += &format!(" Also called {}.", join_with_and(&option.aliases));
    }
    text
}

fn describe_accepted_values(option: &ProjectOption) -> String {
    let Some(key) = option.get_setting_key() else {
        return option
            .value_settings
            .iter()
            .map(|(value, settings)| match settings.as_str() {
                "" => format!("{value} has no effect"),
                _ => format!("{value} means {settings}"),
            })
            .join("; ");
    };
    if option.get_variable_name().is_none() {
        return format!("Alias of {key}");
    }
    match option.kind {
        OptionKind::Boolean => "1 or 0".into(),
        OptionKind::Text => "A string".into(),
        OptionKind::Path => "A path".into(),
    }
}

fn describe_default_value(option: &ProjectOption) -> Option<String> {
    match (option.get_default_value(Os::Linux), option.get_default_value(Os::Windows)) {
        (Some(linux), Some(windows)) if linux == windows => Some(format!("{linux} by default")),
        (Some(linux), Some(windows)) => Some(format!("{linux} by default, {windows} on Windows")),
        (None, Some(windows)) => Some(format!("{windows} by default on Windows")),
        (_, None) => None,
    }
}
