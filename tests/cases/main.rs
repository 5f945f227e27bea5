//! Data-driven tests. Each entry of `tests/scenarios/` and `tests/logs.toml`, and each file in
//! `tests/hosts/`, is a separate test: `cargo test --test cases -- --list` lists them, and
//! `cargo test NAME` runs one.
#![allow(clippy::unwrap_used)]

#[path = "../suite/support/fixtures.rs"]
mod fixtures;
mod hosts;
mod logs;
mod scenarios;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    let mut trials = scenarios::collect_trials();
    trials.extend(logs::collect_trials());
    trials.extend(hosts::collect_trials());
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// Wraps `test`, which reports a failure by panicking.
fn create_trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, move || {
        test();
        Ok(())
    })
}

#[track_caller]
fn assert_contains_all(text: &str, fragments: &[String]) {
    for fragment in fragments {
        assert!(text.contains(fragment), "{fragment:?} not in:\n{text}");
    }
}
