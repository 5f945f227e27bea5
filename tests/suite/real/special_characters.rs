//! A project that receives random values with special characters through three channels (CMake
//! define, environment variable, command argument) and writes the received values to files.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::{Sandbox, create_proptest_config};

const VALUE_COUNT: usize = 60;

/// A regular expression for strings that a shell, CMake or a CMake preset would expand.
const SPECIAL_VALUES: &str =
    r"\$HOME|\$\(id\)|%PATH%|!PATH!|%~dp0|@CMAKE_COMMAND@|\$\{HOME\}|\$env\{HOME\}";

/// Generates `VALUE_COUNT` values from the regex class `characters` and `SPECIAL_VALUES`.
pub fn generate_values(characters: &str) -> Vec<String> {
    let pattern = format!(r"x({characters}|{SPECIAL_VALUES}){{0,12}}[x\\]");
    let list =
        proptest::collection::vec(proptest::string::string_regex(&pattern).unwrap(), VALUE_COUNT);
    list.new_tree(&mut TestRunner::new(create_proptest_config(1))).unwrap().current()
}

pub struct EchoProject {
    pub sandbox: Sandbox,
    values: Vec<String>,
}

impl EchoProject {
    pub fn new(characters: &str) -> Self {
        let project =
            Self { sandbox: Sandbox::create_empty(), values: generate_values(characters) };
        project.write_preset();
        project.write_target();

        let header = "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\n".to_owned();
        let body =
            render_file_appends("define", "${D#}") + &render_file_appends("variable", "$ENV{E#}");
        project.sandbox.write_file("CMakeLists.txt", header + &body);
        project.sandbox.write_file("arguments.cmake", render_file_appends("argument", "${A#}"));
        project
    }

    fn write_preset(&self) {
        let values = self.values.iter().enumerate();
        let defines: Value =
            values.map(|(index, value)| (format!("D{index}"), json!(value))).collect();
        let preset = json!({ "format": 1, "target": "echo", "run_tests": 1, "define": defines });
        self.sandbox
            .write_file(".config/toolfit/presets/default.toml", toml::to_string(&preset).unwrap());
    }

    fn write_target(&self) {
        let mut environment = Vec::new();
        for (index, value) in self.get_values("variable").iter().enumerate() {
            environment.push(json!({ "name": format!("E{index}"), "value": value }));
        }
        let mut arguments = Vec::new();
        for (index, value) in self.get_values("argument").iter().enumerate() {
            arguments.push(format!("-DA{index}={value}"));
        }
        arguments.extend(["-P".into(), "{source}/arguments.cmake".into()]);
        let step = json!({ "name": "Echo", "switch": "run_tests", "cmake": arguments });
        let target = json!({ "format": 1, "environment": environment, "step": [step] });
        self.sandbox
            .write_file(".config/toolfit/targets/echo.toml", toml::to_string(&target).unwrap());
    }

    /// Returns the values sent through `channel`. Those in the target file have no braces, which
    /// delimit template variables there.
    fn get_values(&self, channel: &str) -> Vec<String> {
        let braces: &[char] = if channel == "define" { &[] } else { &['{', '}'] };
        self.values.iter().map(|value| value.replace(braces, "")).collect()
    }

    #[track_caller]
    pub fn assert_received(&self, channels: &[&str]) {
        for channel in channels {
            let received = self.sandbox.read_file(&format!("build-toolfit/default/{channel}"));
            assert_eq!(received.lines().collect::<Vec<_>>(), self.get_values(channel), "{channel}");
        }
    }
}

/// Returns CMake code that appends `reference` to the file `channel` once for each value, with `#`
/// replaced by the value's index.
fn render_file_appends(channel: &str, reference: &str) -> String {
    let file = format!("${{CMAKE_CURRENT_LIST_DIR}}/build-toolfit/default/{channel}");
    (0..VALUE_COUNT)
        .map(|index| {
            let reference = reference.replace('#', &index.to_string());
            format!("file(APPEND {file} \"{reference}\\n\")\n")
        })
        .collect()
}
