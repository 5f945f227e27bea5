//! Snapshots of the serialized interface: the JSON Schemas, and the keys, types and enum values of
//! each command's `--json` output.
//!
//! They exclude prose and Rust type names, so neither rewording nor renaming changes them. A diff
//! in one of these snapshots is a change to a file format or to the output that scripts parse.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::support::{Sandbox, TWO_TOOLKITS, get_repository_path, list_data_files};

/// Keys whose string values come from a fixed set.
const ENUM_KEYS: &[&str] = &[
    "against",
    "cause",
    "component",
    "fate",
    "found",
    "from",
    "generator",
    "kind",
    "lacks",
    "of",
    "os",
    "rule",
    "section",
    "severity",
    "status",
    "verdict",
    "verdicts",
];

/// Keys of objects whose own keys are data or headings.
const MAP_KEYS: &[&str] = &["environment", "packages", "sections"];

/// Returns `schema` without annotations and with each `$ref` inlined from `definitions`.
/// `ancestors` holds the names of the definitions being inlined, to detect recursive types.
fn normalize_schema(schema: &Value, definitions: &Value, ancestors: &[&str]) -> Value {
    let normalize_child = |child: &Value| normalize_schema(child, definitions, ancestors);
    let keywords = match schema {
        Value::Object(keywords) => keywords,
        Value::Array(schemas) => return schemas.iter().map(normalize_child).collect(),
        _ => return schema.clone(),
    };
    let mut normalized = Map::new();
    for (keyword, value) in keywords {
        let value = match keyword.as_str() {
            "description" | "title" | "definitions" => continue,
            "$ref" => {
                let name = value.as_str().unwrap().trim_prefix("#/definitions/");
                if name == "#" || ancestors.contains(&name) {
                    json!("recursive")
                } else {
                    let ancestors = [ancestors, &[name]].concat();
                    let inlined = normalize_schema(&definitions[name], definitions, &ancestors);
                    normalized.extend(inlined.as_object().unwrap().clone());
                    continue;
                }
            }
            // schemars wraps a `$ref` in `allOf` if the field has a doc comment or a default.
            "allOf" if value.as_array().unwrap().len() == 1 => {
                normalized.extend(normalize_child(&value[0]).as_object().unwrap().clone());
                continue;
            }
            // The keys here are field names, which may be `description` or `title`.
            "properties" | "patternProperties" => {
                let fields = value.as_object().unwrap().iter();
                fields.map(|(name, field)| (name.clone(), normalize_child(field))).collect()
            }
            "const" | "default" | "examples" => value.clone(),
            _ => normalize_child(value),
        };
        normalized.insert(keyword.clone(), value);
    }
    merge_string_variants(&normalized).unwrap_or(Value::Object(normalized))
}

/// Rewrites a `oneOf` of string constants as one `enum`. schemars chooses between the two forms
/// by whether the variants have doc comments.
fn merge_string_variants(schema: &Map<String, Value>) -> Option<Value> {
    let mut values = Vec::new();
    for variant in schema.get("oneOf")?.as_array()? {
        match variant.get("const") {
            Some(value) => values.push(value.clone()),
            None => values.extend(variant.get("enum")?.as_array()?.clone()),
        }
    }
    let mut merged = schema.clone();
    merged.remove("oneOf");
    merged.insert("type".into(), "string".into());
    merged.insert("enum".into(), values.into());
    Some(merged.into())
}

/// Appends a `PATH = VALUE` line to `lines` for each subtree of `value` that fits on one line.
fn flatten_json(path: &str, value: &Value, lines: &mut Vec<String>) {
    let text = value.to_string();
    match value {
        Value::Object(fields) if text.len() > 80 => {
            for (key, field) in fields {
                flatten_json(&format!("{path}/{key}"), field, lines);
            }
        }
        Value::Array(items) if text.len() > 80 && items.iter().any(Value::is_object) => {
            for (index, item) in items.iter().enumerate() {
                flatten_json(&format!("{path}/{index}"), item, lines);
            }
        }
        _ => lines.push(format!("{path} = {text}")),
    }
}

#[test]
fn schemas_match_snapshots() {
    for kind in ["preset", "machine", "target"] {
        let schema = Sandbox::create_empty()
            .run_toolfit(&format!("schema {kind}"))
            .assert_exit_code(0)
            .parse_json();
        let mut normalized = normalize_schema(&schema, &schema["definitions"], &[]);
        normalized.sort_all_objects();
        let mut lines = Vec::new();
        flatten_json("", &normalized, &mut lines);
        insta::assert_snapshot!(format!("schema-{kind}"), lines.join("\n"));
    }
}

/// Adds `PATH: TYPE` to `key_paths` for each scalar in `value`, or `PATH = VALUE` if `key`, the
/// last key of `path`, is one of `ENUM_KEYS`.
fn collect_key_paths(path: &str, key: &str, value: &Value, key_paths: &mut BTreeSet<String>) {
    let suffix = match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                let name = if MAP_KEYS.contains(&key) { "*" } else { name };
                collect_key_paths(&format!("{path}.{name}"), name, field, key_paths);
            }
            if !fields.is_empty() {
                return;
            }
            ": empty object".into()
        }
        Value::Array(items) => {
            for item in items {
                collect_key_paths(&format!("{path}[]"), key, item, key_paths);
            }
            if !items.is_empty() {
                return;
            }
            ": empty array".into()
        }
        Value::String(text) if ENUM_KEYS.contains(&key) => format!(" = {text}"),
        Value::String(_) => ": string".into(),
        Value::Number(_) => ": number".into(),
        Value::Bool(_) => ": boolean".into(),
        Value::Null => ": null".into(),
    };
    key_paths.insert(format!("{path}{suffix}"));
}

/// Compares the union of the key paths in `reports` with the snapshot `name`.
fn assert_key_paths(name: &str, reports: impl IntoIterator<Item = Value>) {
    let mut key_paths = BTreeSet::new();
    for report in reports {
        collect_key_paths("", "", &report, &mut key_paths);
    }
    insta::assert_snapshot!(name, Vec::from_iter(key_paths).join("\n"));
}

/// Runs each of `lines` in order, with `--json` and the sandbox's machine file.
fn collect_reports(sandbox: &Sandbox, lines: &[&str]) -> Vec<Value> {
    lines
        .iter()
        .map(|line| sandbox.run_with_machine_file(&format!("{line} --json")).parse_json())
        .collect()
}

#[test]
fn detect_json_keys() {
    let sandbox = Sandbox::create_empty();
    let hosts = list_data_files("tests/hosts");
    let reports = hosts.values().map(|path| {
        sandbox.run_with_args("detect --json --replay", &[path.to_str().unwrap()]).parse_json()
    });
    assert_key_paths("detect", reports);
}

#[test]
fn check_json_keys() {
    let sandbox = Sandbox::with_cmake_project();
    let mut reports = collect_reports(
        &sandbox,
        &[
            "check --verbose",
            "check --set compiler=gcc@14 --set cuda=12.4",
            "check --set compiler=gcc@14 --set cuda=12.4 --allow host-compiler-unsupported",
            "check --set cudnn=9",
        ],
    );
    for options in [
        "linux-workstation",
        "windows-laptop",
        "windows-bare --target darknet --set cudnn=on --set blas=on --set python=on --set opencl=on",
    ] {
        reports
            .push(sandbox.run_toolfit(&format!("check --json --machine {options}")).parse_json());
    }
    assert_key_paths("check", reports);

    sandbox.write_file("machines/valid.toml", TWO_TOOLKITS);
    sandbox.write_file("machines/invalid.toml", "os = linux");
    assert_key_paths(
        "check-directory",
        [sandbox.run_toolfit("check --json --machine machines").parse_json()],
    );
}

#[test]
fn generate_json_keys() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("build_unix.sh", "user script");
    let lines = ["generate --dry-run", "generate --force", "generate --set arch=30"];
    assert_key_paths("generate", collect_reports(&sandbox, &lines));
}

#[test]
fn preset_json_keys() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("../config/presets/invalid.toml", "format = 1\ncuda = 'of'");
    sandbox.write_file("../file.toml", "format = 1");
    let commands: [(&str, &[&str]); 6] = [
        (
            "save",
            &[
                "preset save mine --preset cuda --set jobs=2 --allow disk-full --description text",
                "preset save shared --team --set cuda=12.4",
            ],
        ),
        ("use", &["preset use mine"]),
        ("list", &["preset list"]),
        ("show", &["preset show mine", "preset show ../file.toml"]),
        ("diff", &["preset diff mine cpu-only"]),
        ("remove", &["preset remove mine"]),
    ];
    for (name, lines) in commands {
        assert_key_paths(&format!("preset-{name}"), collect_reports(&sandbox, lines));
    }
}

#[test]
fn diagnose_json_keys() {
    let sandbox = Sandbox::with_cmake_project();
    let text = std::fs::read_to_string(get_repository_path("tests/logs.toml")).unwrap();
    let cases: toml::Table = toml::from_str(&text).unwrap();
    let mut reports = Vec::new();
    for name in [
        "inferred_error_and_ignored_makefile",
        "prose_versions_only_warn",
        "intrinsic_with_gpu_name",
        "successful_build",
        "unknown_failure",
    ] {
        reports.push(
            sandbox
                .run_with_stdin("diagnose - --json", cases[name]["log"].as_str().unwrap())
                .parse_json(),
        );
    }
    sandbox.write_file(
        "build/CMakeCache.txt",
        "CMAKE_CUDA_ARCHITECTURES:STRING=35\nCUDA_VERSION:STRING=12.4\n",
    );
    reports.push(sandbox.run_toolfit("diagnose build --json").parse_json());
    assert_key_paths("diagnose", reports);
}

#[test]
fn import_json_keys() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("old.cmd", "set MSVC_VERSION=12\nset MSVC_VERSION=14\nset UNKNOWN=1\n");
    let mut reports = collect_reports(&sandbox, &["import old.cmd --save old"]);
    for path in list_data_files("tests/fuzz-seeds/imports").values() {
        let line = "import --json --machine ../machine.toml";
        reports.push(sandbox.run_with_args(line, &[path.to_str().unwrap()]).parse_json());
    }
    assert_key_paths("import", reports);
}

#[test]
fn grid_json_keys() {
    let sandbox = Sandbox::create_empty();
    let reports = ["linux-workstation", "windows-laptop"]
        .map(|machine| sandbox.run_with_args("grid --json --machine", &[machine]).parse_json());
    assert_key_paths("grid", reports);
}

#[test]
fn explain_json_keys() {
    let sandbox = Sandbox::create_empty();
    let topics = ["", "no-kernel-image", "cudnn-mismatch/gpu", "caffe", "jobs", "USE_NCCL", "ptx"];
    assert_key_paths(
        "explain",
        topics.map(|topic| sandbox.run_toolfit(&format!("explain --json {topic}")).parse_json()),
    );
}

/// Parses a report on the local machine, and removes the fields that depend on its installs. The
/// snapshot of `check` covers those.
#[cfg(unix)]
fn parse_local_report(output: &crate::support::ProcessOutput) -> Value {
    let mut report = output.parse_json();
    for key in ["verdict", "selection", "findings"] {
        assert!(report.as_object_mut().unwrap().remove(key).is_some(), "no {key} in {output:?}");
    }
    report.as_object_mut().unwrap().retain(|key, _| key != "shopping_list" && key != "conflict");
    report
}

#[cfg(unix)]
#[test]
fn build_json_keys() {
    use crate::build_command::{create_mock_build, run_build};

    let reports = ["true", "echo output; exit 1"]
        .map(|commands| parse_local_report(&run_build(&create_mock_build(commands), "--json")));
    assert_key_paths("build", reports);
}

#[cfg(unix)]
#[test]
fn verify_json_keys() {
    let sandbox = crate::build_command::create_mock_build("echo 'No space left on device'; exit 1");
    sandbox.write_script("../gcc/bin/g++", "echo 'gcc version 9.9.9'");
    let output = sandbox.run_toolfit("verify --json --search ../gcc --set compiler=gcc@9.9.9 --set cuda=off --set blas=off --set python=off --set opencl=off");
    assert_key_paths("verify", [parse_local_report(&output)]);
}
