//! The help topics of `toolfit explain`: causes, rules, targets, settings, options and terms.

use itertools::{Itertools, chain};

use super::help_topic::{HelpTopic, HelpTopicKind};
use super::line::{StyledLine, TextStyle, compute_max_width, pad_to_width};
use super::target::{build_option_topic, build_target_topic};
use crate::base::{ParseError, eq_normalized};
use crate::catalog::{
    GlossaryTerm, SettingHelp, find_glossary_term, find_rule_description, get_cause_description,
    get_glossary_terms, get_settings_help,
};
use crate::compatibility::{
    GpuFamily, get_provenance_sources, list_cuda_releases, list_gpu_families,
};
use crate::rule_id::{CauseId, RuleId};
use crate::target::TargetRegistry;

/// Returns the first setting, cause, rule, target, term or project option that matches `name`. The
/// error suggests the closest known name.
pub fn find_help_topic(name: &str, targets: &TargetRegistry) -> Result<HelpTopic, ParseError> {
    let name = name.trim();
    if let Some(topic) = find_setting_topic(name) {
        Ok(topic)
    } else if let Ok(cause) = name.parse::<CauseId>() {
        Ok(build_cause_topic(cause, None))
    } else if let Ok(rule) = name.parse::<RuleId>() {
        Ok(build_cause_topic(rule.get_cause(), Some(rule)))
    } else if let Ok(target) = targets.find_target(name) {
        Ok(build_target_topic(target))
    } else if let Some(term) = find_glossary_term(name) {
        Ok(build_term_topic(term))
    } else {
        build_option_topic(name, targets).ok_or_else(|| create_unknown_topic_error(name, targets))
    }
}

fn create_unknown_topic_error(name: &str, targets: &TargetRegistry) -> ParseError {
    let options = targets.iter_targets().flat_map(|target| &target.options);
    let known_names = chain!(
        get_settings_help().keys().map(String::as_str),
        get_glossary_terms().iter().map(|term| term.name.as_str()),
        targets.iter_targets().map(|target| target.name.as_str()),
        CauseId::NAMES.iter().copied(),
        RuleId::NAMES.iter().copied(),
        options.map(|option| &*option.name),
    );
    ParseError::from_unknown_value(
        "cause, rule, target, setting, option or term",
        name,
        known_names,
    )
}

/// Returns all topics except those of rules and project options, which are included in the topics
/// of their causes and targets.
pub fn list_help_topics(targets: &TargetRegistry) -> Vec<HelpTopic> {
    chain!(
        get_settings_help().iter().map(|(name, help)| build_setting_topic(name, help)),
        targets.iter_targets().map(|target| build_target_topic(target)),
        CauseId::ALL.iter().map(|&cause| build_cause_topic(cause, None)),
        get_glossary_terms().iter().map(build_term_topic),
    )
    .collect()
}

/// Renders the output of `toolfit explain` without a name.
pub fn render_help_index(targets: &TargetRegistry) -> Vec<StyledLine> {
    let name_width = compute_max_width(targets.list_descriptions().map(|(name, _)| name)) + 2;
    let mut lines = vec![
        StyledLine::new(0, TextStyle::Heading, "Settings"),
        StyledLine::from_plain_text(2, get_settings_help().keys().join(", ")),
        StyledLine::default(),
        StyledLine::new(0, TextStyle::Heading, "Targets"),
    ];
    lines.extend(targets.list_descriptions().map(|(name, description)| {
        StyledLine::from_plain_text(2, pad_to_width(name, name_width))
            .with_span(TextStyle::Dim, description)
    }));
    let term_names = get_glossary_terms().iter().map(|term| &term.name).join(", ");
    lines.extend([
        StyledLine::default(),
        StyledLine::new(0, TextStyle::Heading, "Causes"),
        StyledLine::from_plain_text(2, CauseId::ALL.iter().join(", ")),
        StyledLine::default(),
        StyledLine::new(0, TextStyle::Heading, "Terms"),
        StyledLine::from_plain_text(2, term_names),
        StyledLine::default(),
        StyledLine::from_plain_text(0, "For details on any of these, or on a rule: ")
            .with_span(TextStyle::Command, "toolfit explain NAME"),
    ]);
    lines
}

fn build_term_topic(term: &GlossaryTerm) -> HelpTopic {
    HelpTopic::new(HelpTopicKind::Term, &term.name, &term.definition, [])
}

/// A dotted `key` such as `define.NAME` has the topic of its prefix.
fn find_setting_topic(key: &str) -> Option<HelpTopic> {
    let prefix = key.split_once('.').map_or(key, |(prefix, _)| prefix);
    let (name, help) = get_settings_help().iter().find(|(name, _)| eq_normalized(name, prefix))?;
    Some(build_setting_topic(name, help))
}

fn build_setting_topic(name: &str, help: &SettingHelp) -> HelpTopic {
    let details = help.details.as_ref().or_else(|| Some(&find_glossary_term(name)?.definition));
    let gpu_families = if name == "arch" {
        list_gpu_families().iter().map(describe_gpu_family).collect()
    } else {
        Vec::new()
    };
    HelpTopic::new(
        HelpTopicKind::Setting,
        name,
        &help.summary,
        [
            ("Details", details.into_iter().cloned().collect()),
            ("Values", vec![help.values.clone()]),
            ("CUDA architectures", gpu_families),
        ],
    )
}

/// Returns the architecture number, example GPUs and the range of CUDA releases that support them.
fn describe_gpu_family(gpu_family: &GpuFamily) -> String {
    let GpuFamily { compute_capability, examples, name, .. } = gpu_family;
    let mut cuda_versions = list_cuda_releases()
        .iter()
        .filter(|release| release.iter_capabilities().contains(compute_capability))
        .map(|release| release.version);
    let cuda_range = match cuda_versions.next() {
        Some(first) => format!("; CUDA {first} to {}", cuda_versions.next_back().unwrap_or(first)),
        None => String::new(),
    };
    format!("{}: {examples} ({name}{cuda_range})", compute_capability.0)
}

/// Builds the topic of `cause` with all its rules, or the topic of `only_rule` if that is given.
fn build_cause_topic(cause: CauseId, only_rule: Option<RuleId>) -> HelpTopic {
    let mut error_messages = Vec::new();
    let mut rule_items = Vec::new();
    for &rule in RuleId::ALL {
        if rule.get_cause() == cause
            && only_rule.is_none_or(|only_rule| only_rule == rule)
            && let Some(rule_help) = find_rule_description(rule)
        {
            error_messages.extend(rule_help.expected_output.clone());
            rule_items.push(format!("{rule}: {}", rule_help.description));
        }
    }
    error_messages.dedup();
    let (kind, name) = match only_rule {
        Some(rule) => (HelpTopicKind::Rule, rule.as_str()),
        None => (HelpTopicKind::Cause, cause.as_str()),
    };
    let cause_help = get_cause_description(cause);
    let sources = cause_help.sources.iter().filter_map(|key| get_provenance_sources().get(key));
    HelpTopic::new(
        kind,
        name,
        &cause_help.description,
        [
            ("Error messages", error_messages),
            ("How to fix", vec![cause_help.fix.clone()]),
            ("Rules", rule_items),
            ("Sources", sources.cloned().collect()),
        ],
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::SettingKey;

    #[test]
    fn every_setting_rule_cause_and_target_has_a_topic() {
        let targets = TargetRegistry::get_built_in_targets();
        let names = chain!(
            SettingKey::iter_builtin_keys().map(|key| key.to_string()),
            RuleId::ALL.iter().map(ToString::to_string),
            CauseId::ALL.iter().map(ToString::to_string),
            targets.iter_targets().map(|target| target.name.clone()),
        );
        for name in names {
            let topic = find_help_topic(&name, targets).unwrap();
            assert_eq!(topic.name, name);
            assert!(!topic.description.is_empty() && !topic.sections.is_empty(), "{name}");
        }
    }

    #[test]
    fn dotted_keys_and_project_options_have_topics() {
        let targets = TargetRegistry::get_built_in_targets();
        for (name, expected_kind) in
            [("define.X", HelpTopicKind::Setting), ("use_index64", HelpTopicKind::Option)]
        {
            let topic = find_help_topic(name, targets).unwrap();
            assert_eq!(topic.kind, expected_kind);
            assert!(!topic.description.is_empty() && !topic.sections.is_empty(), "{name}");
        }
    }
}
