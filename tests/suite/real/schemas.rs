//! Checks the JSON Schemas with an independent validator.

use std::process::Command;

use serde_json::Value;

use crate::support::{ProcessOutput, Sandbox, get_repository_path, list_data_files};

fn run_validator(schema: &Value, toml_files: impl IntoIterator<Item = String>) -> ProcessOutput {
    let (sandbox, mut python) = (Sandbox::create_empty(), Command::new("/usr/bin/python3"));
    sandbox.write_file("schema", schema.to_string());
    python.args(["-m", "jsonschema", "--output=pretty", "schema"]);
    for (index, text) in toml_files.into_iter().enumerate() {
        sandbox.write_file(&index.to_string(), toml::from_str::<Value>(&text).unwrap().to_string());
        python.arg(format!("--instance={index}"));
    }
    ProcessOutput::capture_command(python.current_dir(&sandbox.checkout))
}

#[test]
#[ignore = "needs Python's jsonschema"]
fn schemas_accept_valid_files_and_reject_invalid_ones() {
    let kinds = [
        ("preset", "presets", ["format = 1\ncudda = 'on'", "format = 1\nconfig = 'Fast'"]),
        (
            "machine",
            "assets/machines",
            ["format = 1", "format = 1\nos = 'linux'\ncompiler = [{ kind = 'icc' }]"],
        ),
        ("target", "assets/targets", ["format = 2", "format = 1\nlimit = [{ of = 'cuda' }]"]),
    ];
    for (kind, directory, invalid_texts) in kinds {
        let schema = Sandbox::create_empty()
            .run_toolfit(&format!("schema {kind}"))
            .assert_exit_code(0)
            .parse_json();
        let stored = get_repository_path(&format!("tests/format-1/{kind}.toml"));
        let files = list_data_files(directory).into_values().chain([stored]);
        run_validator(&schema, files.map(|file| std::fs::read_to_string(file).unwrap()))
            .assert_exit_code(0);
        for text in invalid_texts {
            run_validator(&schema, [text.into()])
                .assert_exit_code(1)
                .assert_stderr_contains("ValidationError");
        }
    }
}

#[test]
#[ignore = "needs Python's jsonschema"]
fn saved_files_conform_to_schemas() {
    let sandbox = Sandbox::with_mock_project("caffe");
    sandbox.run_toolfit("detect --save here.toml").assert_exit_code(0);
    sandbox
        .run_with_machine_file(
            "preset save mine --set USE_LMDB=0 --set define.A=b --allow disk-full",
        )
        .assert_exit_code(0);
    for (kind, file) in [("machine", "here.toml"), ("preset", "../config/presets/mine.toml")] {
        let schema = sandbox.run_toolfit(&format!("schema {kind}")).parse_json();
        run_validator(&schema, [sandbox.read_file(file)]).assert_exit_code(0);
    }
}
