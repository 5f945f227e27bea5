//! One test for each case in `tests/scenarios/`, named `scenarios::FILE::CASE`. A case gives a
//! machine and settings, and the expected result of solving them.

use std::collections::BTreeMap;

use itertools::Itertools;
use libtest_mimic::Trial;
use serde::Deserialize;
use toolfit::advise::solve_with_fixes;
use toolfit::base::HostPath;
use toolfit::component::Component;
use toolfit::emit::render_files;
use toolfit::host::ReplayHost;
use toolfit::plan::Plan;
use toolfit::render::{StyledLine, render_check_report};
use toolfit::rule_id::{RuleId, Severity};
use toolfit::scan::read_project_info;
use toolfit::settings::RawSettings;
use toolfit::target::TargetRegistry;

use crate::fixtures::{build_problem, list_data_files, parse_machine};
use crate::{assert_contains_all, create_trial};

#[derive(Deserialize)]
struct ScenarioFile {
    /// The machine file that each case starts from.
    base: toml::Table,
    case: BTreeMap<String, Scenario>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Scenario {
    /// Fields that override those of the base machine.
    machine: toml::Table,
    /// Fields to remove from the base machine, which makes them unknown.
    unknown_fields: Vec<String>,
    /// The content of the project's `CMakeLists.txt`.
    cmake_lists: Option<String>,
    target: Option<String>,
    /// The arguments of `--set`.
    set: Vec<String>,
    /// The arguments of `--allow`.
    allow: Vec<String>,
    /// Every finding except the notes, in order, as `SEVERITY RULE`.
    expected_findings: Vec<String>,
    /// A subset of the notes' rule ids.
    expected_notes: Vec<String>,
    /// Every fix of the first finding, in order, as `KIND KEY=VALUE...`.
    expected_fixes: Option<Vec<String>>,
    /// Maps a component, `arch` or `generator` to the label of the selected value.
    expected_selection: BTreeMap<String, String>,
    /// The minimal set of conflicting settings, as `KEY=VALUE...`.
    expected_conflict: Option<String>,
    /// Substrings of the first finding's message.
    expected_message: Vec<String>,
    /// Substrings of the summary of the first finding's first fix.
    expected_fix_summary: Vec<String>,
    /// A substring of the name of each step of the install plan, in order.
    expected_installs: Option<Vec<String>>,
    /// Substrings of the rendered report.
    expected_output: Vec<String>,
    /// Substrings of the generated files.
    expected_files: Vec<String>,
}

pub fn collect_trials() -> Vec<Trial> {
    let coverage_name = "scenarios::every_rule_has_a_scenario".to_owned();
    let mut trials = vec![create_trial(coverage_name, check_rule_coverage)];
    for (name, scenario) in load_scenarios() {
        trials.push(create_trial(format!("scenarios::{name}"), move || check_scenario(&scenario)));
    }
    trials
}

fn load_scenarios() -> BTreeMap<String, Scenario> {
    let mut scenarios = BTreeMap::new();
    for (file_stem, path) in list_data_files("tests/scenarios") {
        let text = std::fs::read_to_string(&path).unwrap();
        let file: ScenarioFile = toml::from_str(&text)
            .unwrap_or_else(|error| panic!("failed to parse {}: {error}", path.display()));
        for (name, mut scenario) in file.case {
            scenario.machine = file.base.clone().into_iter().chain(scenario.machine).collect();
            for field in &scenario.unknown_fields {
                scenario.machine.remove(field);
            }
            scenarios.insert(format!("{file_stem}::{name}"), scenario);
        }
    }
    scenarios
}

fn format_settings(settings: &RawSettings) -> String {
    settings.iter().map(|(key, value)| format!("{key}={value}")).join(" ")
}

fn check_scenario(scenario: &Scenario) {
    let mut machine = parse_machine(&scenario.machine.to_string());
    if let Some(text) = &scenario.cmake_lists {
        let mut host = ReplayHost::new(machine.os);
        let root = HostPath::new("/src");
        host.files.entry(root.join_path("CMakeLists.txt")).or_default().text = Some(text.clone());
        machine.project_info =
            read_project_info(&host, &root, TargetRegistry::get_built_in_targets()).unwrap();
    }
    let mut problem =
        build_problem(&machine, scenario.target.as_deref().unwrap_or("cmake"), &scenario.set);
    problem.settings.to_mut().allowed_rules =
        scenario.allow.iter().map(|rule| rule.parse().unwrap()).collect();
    let result = solve_with_fixes(&problem);
    let selection = &result.selection;
    let findings = &result.findings;
    let report = render_check_report(&result).iter().map(StyledLine::to_plain_text).join("\n");

    let (notes, non_notes): (Vec<_>, Vec<_>) =
        findings.iter().partition(|finding| finding.severity == Severity::Note);
    let actual_findings: Vec<String> =
        non_notes.iter().map(|finding| format!("{} {}", finding.severity, finding.rule)).collect();
    assert_eq!(actual_findings, scenario.expected_findings, "{report}");
    for rule_id in &scenario.expected_notes {
        assert!(
            notes.iter().any(|note| note.rule.to_string() == *rule_id),
            "no note {rule_id} in:\n{report}"
        );
    }
    if let Some(expected_fixes) = &scenario.expected_fixes {
        let actual_fixes: Vec<String> = findings[0]
            .fixes
            .iter()
            .map(|fix| {
                format!("{} {}", fix.kind, format_settings(&fix.settings.to_raw()))
                    .trim()
                    .to_owned()
            })
            .collect();
        assert_eq!(&actual_fixes, expected_fixes, "{report}");
    }
    for (key, expected_label) in &scenario.expected_selection {
        let actual_label = match key.as_str() {
            "arch" => selection.arch.iter().join(","),
            "generator" => selection.generator.to_string(),
            component => selection.format_label(component.parse::<Component>().unwrap()),
        };
        assert_eq!(&actual_label, expected_label, "{report}");
    }
    if let Some(expected_conflict) = &scenario.expected_conflict {
        assert_eq!(
            &format_settings(&result.conflicting_settings.to_raw()),
            expected_conflict,
            "{report}"
        );
    }
    if let Some(expected_installs) = &scenario.expected_installs {
        assert_eq!(result.install_plan.len(), expected_installs.len(), "{report}");
        for (step, expected_name) in result.install_plan.iter().zip(expected_installs) {
            assert!(step.name.contains(expected_name), "{report}");
        }
    }
    if !scenario.expected_message.is_empty() {
        assert_contains_all(&findings[0].message, &scenario.expected_message);
    }
    if !scenario.expected_fix_summary.is_empty() {
        assert_contains_all(&findings[0].fixes[0].summary, &scenario.expected_fix_summary);
    }
    assert_contains_all(&report, &scenario.expected_output);

    let files =
        render_files(&Plan::new(&problem, selection, findings, &Default::default())).unwrap();
    let generated_text: String = files.iter().map(|file| file.contents.as_str()).collect();
    assert_contains_all(&generated_text, &scenario.expected_files);
}

fn check_rule_coverage() {
    // A scenario cannot trigger these: they need a lock file, a build directory, a probe or a log.
    let tested_elsewhere = [
        RuleId::DisabledByLock,
        RuleId::LockedInstallReplaced,
        RuleId::OutdatedFiles,
        RuleId::UnmanagedCache,
        RuleId::ProbeFailed,
        RuleId::SelectionNotApplied,
        RuleId::BuildFailed,
        RuleId::MixedToolsets,
        RuleId::NoWindowsSdk,
        RuleId::NoSettings,
        RuleId::MakefileIgnored,
        RuleId::ZiPropertySheet,
        RuleId::ShellMismatch,
        RuleId::DisabledSilently,
    ];
    let mut covered: Vec<RuleId> = tested_elsewhere.into();
    for scenario in load_scenarios().values() {
        for finding in scenario.expected_findings.iter().chain(&scenario.expected_notes) {
            covered.push(finding.rsplit(' ').next().unwrap().parse().unwrap());
        }
    }
    let uncovered: Vec<_> = RuleId::ALL.iter().filter(|rule| !covered.contains(rule)).collect();
    assert!(uncovered.is_empty(), "rules without a scenario: {uncovered:?}");
}
