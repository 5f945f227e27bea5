//! The output of a child process, and assertions on it.

use std::process::{Command, Stdio};

use serde_json::Value;

#[derive(Debug)]
pub struct ProcessOutput {
    /// `None` if a signal terminated the process.
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl ProcessOutput {
    /// Runs `command` to completion with an empty stdin.
    pub fn capture_command(command: &mut Command) -> Self {
        Self::capture_with_stdin(command, Stdio::null())
    }

    pub fn capture_with_stdin(command: &mut Command, stdin: Stdio) -> Self {
        let output = command.stdin(stdin).output();
        let output = output.unwrap_or_else(|error| panic!("failed to spawn {command:?}: {error}"));
        Self {
            exit_code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn assert_exit_code(self, expected: i32) -> Self {
        assert_eq!(self.exit_code, Some(expected), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn assert_stdout_contains(self, expected: &str) -> Self {
        let Self { stdout, stderr, .. } = &self;
        assert!(
            stdout.contains(expected),
            "{expected:?} not in stdout:\n{stdout}\nstderr:\n{stderr}"
        );
        self
    }

    #[track_caller]
    pub fn assert_stderr_contains(self, expected: &str) -> Self {
        let Self { stdout, stderr, .. } = &self;
        assert!(
            stderr.contains(expected),
            "{expected:?} not in stderr:\n{stderr}\nstdout:\n{stdout}"
        );
        self
    }

    /// Asserts exit code 2, and that stderr contains each of `fragments`: the offending value, key
    /// or path, and any suggested replacement.
    #[track_caller]
    pub fn assert_usage_error(self, fragments: &[&str]) -> Self {
        let mut output = self.assert_exit_code(2);
        for fragment in fragments {
            output = output.assert_stderr_contains(fragment);
        }
        output
    }

    /// Asserts that the JSON report has a finding of `rule_id` whose message contains each of
    /// `fragments`.
    #[track_caller]
    pub fn assert_finding(self, rule_id: &str, fragments: &[&str]) -> Self {
        let report = self.parse_json();
        let is_match = |finding: &Value| {
            let message = finding["message"].as_str().unwrap();
            finding["rule"] == rule_id
                && fragments.iter().all(|fragment| message.contains(fragment))
        };
        let findings = &report["findings"];
        assert!(
            findings.as_array().unwrap().iter().any(is_match),
            "no finding of {rule_id} with {fragments:?} in {findings:#}"
        );
        self
    }

    /// Asserts that one entry of `notes` in the output of `detect --json` contains each of
    /// `fragments`.
    #[cfg(unix)]
    #[track_caller]
    pub fn assert_detection_note(self, fragments: &[&str]) -> Self {
        let notes: Vec<String> =
            serde_json::from_value(self.parse_json()["notes"].take()).unwrap_or_default();
        assert!(
            notes.iter().any(|note| fragments.iter().all(|fragment| note.contains(fragment))),
            "no note with {fragments:?} in {notes:#?}"
        );
        self
    }

    #[track_caller]
    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// Returns the version of the selected install of `component`, or `none`.
    pub fn get_selected_version(&self, component: &str) -> String {
        self.parse_json()["selection"][component]["version"].as_str().unwrap_or("none").to_owned()
    }

    /// Returns the rule ids of the findings with `severity`, in report order.
    pub fn get_rule_ids(&self, severity: &str) -> Vec<String> {
        let report = self.parse_json();
        let findings = report["findings"].as_array().unwrap().iter();
        findings
            .filter(|finding| finding["severity"] == severity)
            .map(|finding| finding["rule"].as_str().unwrap().to_owned())
            .collect()
    }
}
