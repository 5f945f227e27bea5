//! Three tests for each simulated host in `tests/hosts/`, named `hosts::HOST::TEST`.

use std::sync::Arc;

use libtest_mimic::Trial;
use toolfit::advise::solve_with_fixes;
use toolfit::base::TextDocument;
use toolfit::component::Component;
use toolfit::detect::{DetectOptions, detect_installs};
use toolfit::host::{Host, RecordingHost, ReplayHost};
use toolfit::machine::Machine;
use toolfit::rule_id::{RuleId, Severity};
use toolfit::target::TargetRegistry;

use crate::create_trial;
use crate::fixtures::{build_problem, list_data_files, load_host};

/// The value of an unrelated environment variable in the host files.
const PASSWORD: &str = "hunter2";

pub fn collect_trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for host_name in list_data_files("tests/hosts").into_keys() {
        let mut add_trial = |test_name: &str, test: fn(&str)| {
            let host_name = host_name.clone();
            trials.push(create_trial(format!("hosts::{host_name}::{test_name}"), move || {
                test(&host_name)
            }));
        };
        add_trial("matches_snapshot", check_snapshot);
        add_trial("recording_replays", check_recording);
        add_trial("saved_file_is_anonymous_and_equivalent", check_saved_file);
    }
    trials
}

fn detect_machine(host: Arc<dyn Host>) -> Machine {
    let options = DetectOptions::new(host.get_current_dir().unwrap());
    detect_installs(host, &options).machine
}

fn check_snapshot(host_name: &str) {
    let machine = detect_machine(Arc::new(load_host(host_name)));
    insta::assert_snapshot!(host_name, toml::to_string(&machine).unwrap());
}

fn check_recording(host_name: &str) {
    let recorder = Arc::new(RecordingHost::new(Arc::new(load_host(host_name))));
    let expected = detect_machine(recorder.clone());
    let recording =
        TextDocument::new(host_name, toml::to_string(&recorder.get_recording()).unwrap());
    assert!(!recording.text.contains(PASSWORD));
    assert_eq!(detect_machine(Arc::new(ReplayHost::from_document(&recording).unwrap())), expected);
}

fn check_saved_file(host_name: &str) {
    let host = load_host(host_name);
    let home = host.get_home_dir();
    let detected = detect_machine(Arc::new(host));
    let text = detected.to_shareable_toml(home.as_ref()).unwrap();
    for secret in ["ada", "李明", PASSWORD] {
        assert!(!text.contains(secret), "the saved file contains {secret:?}:\n{text}");
    }
    let saved = Machine::from_document(&TextDocument::new(host_name, text)).unwrap();
    for target in TargetRegistry::get_built_in_targets().iter_targets() {
        let name = &target.name;
        assert_eq!(solve_target(&saved, name), solve_target(&detected, name), "target {name}");
    }
}

/// Returns the findings and the label of each selected install.
fn solve_target(machine: &Machine, target: &str) -> (Vec<(RuleId, Severity)>, Vec<String>) {
    let result = solve_with_fixes(&build_problem(machine, target, &["jobs=auto"]));
    let findings = result.findings.iter().map(|finding| (finding.rule, finding.severity));
    let labels = Component::ALL.iter().map(|&component| result.selection.format_label(component));
    (findings.collect(), labels.collect())
}
