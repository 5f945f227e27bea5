//! The lock file (`.toolfit/PRESET/selection.toml`) keeps a selection stable between runs.

use crate::support::{Sandbox, TWO_TOOLKITS, list_data_files};

#[test]
fn newer_toolkit_does_not_replace_locked_one() {
    let sandbox = Sandbox::with_cmake_project();
    assert_eq!(
        sandbox
            .run_with_machine_file("generate --json")
            .assert_exit_code(0)
            .get_selected_version("cuda"),
        "12.9"
    );
    sandbox.write_file("../machine.toml", TWO_TOOLKITS.replace("12.4", "13.2"));
    assert_eq!(
        sandbox
            .run_with_machine_file("check --json")
            .assert_exit_code(0)
            .get_selected_version("cuda"),
        "12.9"
    );
    assert_eq!(
        sandbox
            .run_with_machine_file("check --json --fresh")
            .assert_exit_code(0)
            .get_selected_version("cuda"),
        "13.2"
    );
}

#[test]
fn new_option_changes_only_incompatible_installs() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox
        .run_with_machine_file("generate --set python=3.1 --set define.FOO=bar")
        .assert_exit_code(0);
    let output =
        sandbox.run_with_machine_file("generate --json --set cuda=12.4").assert_exit_code(0);
    assert_eq!(
        [output.get_selected_version("compiler"), output.get_selected_version("python")],
        ["12.2.0", "3.1.5"]
    );
    assert_eq!(output.get_rule_ids("note"), ["feature-dropped/changed"]);
    assert!(sandbox.read_file(".toolfit/default/cache.cmake").contains("set(FOO \"bar\""));
    // GCC 14 is compatible again, but the locked compiler still is too.
    assert_eq!(
        sandbox
            .run_with_machine_file("check --json --set cuda=12.9")
            .get_selected_version("compiler"),
        "12.2.0"
    );
}

#[test]
fn forget_removes_one_stored_option() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox
        .run_with_machine_file("generate --set define.FOO=1 --set cuda=12.4 --allow disk-full")
        .assert_exit_code(0);
    let output = sandbox
        .run_with_machine_file("generate --forget define.FOO --forget disk-full")
        .assert_exit_code(0);
    // The overview lists the stored options on one line.
    output.assert_stdout_contains("Overrides --set cuda=12.4\n");
    assert!(!sandbox.read_file(".toolfit/default/selection.toml").contains("disk-full"));
    assert!(!sandbox.read_file(".toolfit/default/cache.cmake").contains("FOO"));
    sandbox.run_with_machine_file("check --forget cude").assert_usage_error(&["cude", "`cuda`"]);
}

#[test]
fn missing_locked_install_is_an_error_with_a_fix() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    sandbox.write_file("../machine.toml", TWO_TOOLKITS.replace("12.9", "12.8"));
    let output = sandbox.run_with_machine_file("generate --json").assert_exit_code(1);
    let report = output.assert_finding("cuda-not-found/missing", &["CUDA 12.9"]).parse_json();
    assert_eq!(report["findings"][0]["fixes"][0]["set"]["cuda"], "12.8");
    sandbox.run_with_machine_file("generate --set cuda=12.8").assert_exit_code(0);
}

#[test]
fn toolkit_installed_later_is_reported_but_not_selected() {
    let sandbox = Sandbox::with_cmake_project();
    let toolkits = r#"[{ version = "12.9" }, { version = "12.4" }]"#;
    sandbox.write_file("../machine.toml", TWO_TOOLKITS.replace(toolkits, "[]"));
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    sandbox.write_file("../machine.toml", TWO_TOOLKITS);
    let output = sandbox.run_with_machine_file("check --json").assert_exit_code(0);
    assert_eq!(output.get_selected_version("cuda"), "none");
    assert_eq!(output.get_rule_ids("warning"), ["feature-dropped/stored"]);
    assert_eq!(output.parse_json()["findings"][0]["fixes"][0]["set"]["cuda"], "12.9");
}

#[test]
fn last_generated_preset_is_active_and_edits_apply() {
    let sandbox = Sandbox::with_cmake_project();
    let file = ".config/toolfit/presets/team.toml";
    sandbox.write_file(file, "format = 1\ncuda = '12.4'");
    sandbox.run_with_machine_file("generate --preset team").assert_exit_code(0);
    assert_eq!(sandbox.run_with_machine_file("check --json").get_selected_version("cuda"), "12.4");
    sandbox.write_file(file, "format = 1\ncuda = '12.9'");
    assert_eq!(sandbox.run_with_machine_file("check --json").get_selected_version("cuda"), "12.9");
}

#[test]
fn invalid_lock_file_is_reported_and_fresh_ignores_it() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file(".toolfit/default/selection.toml", "format = 1\nos = 'linux'\n<<<<<<< HEAD");
    sandbox.run_with_machine_file("check").assert_usage_error(&["selection.toml:3", "--fresh"]);
    sandbox.run_with_machine_file("check --fresh").assert_exit_code(0);
}

/// Never edit the files in `tests/format-1/`: they represent files that users have stored.
#[test]
fn format_1_files_still_load() {
    let (sandbox, files) = (Sandbox::with_cmake_project(), list_data_files("tests/format-1"));
    let destinations = [
        ("machine", "../machine.toml"),
        ("preset", ".config/toolfit/presets/team.toml"),
        ("selection", ".toolfit/team/selection.toml"),
        ("places", "../config/places.toml"),
    ];
    for (name, destination) in destinations {
        sandbox.write_file(destination, std::fs::read(&files[name]).unwrap());
    }
    sandbox.write_file(".toolfit/active", "team\n");

    let output = sandbox.run_with_machine_file("check --json").assert_exit_code(0);
    let chosen = ["compiler", "cuda", "cudnn", "python"]
        .map(|component| output.get_selected_version(component));
    assert_eq!(chosen, ["14.38.33130", "12.2", "8.9.7", "3.9.13"]);
    // The checksum is part of the format: the old file is recognized as generated, and replaced.
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    assert!(sandbox.read_file(".toolfit/team/cache.cmake").contains("set(FROM_OPTION \"1\""));
    // The stored search path does not exist, so a note names it.
    let report = sandbox.run_toolfit("detect").assert_exit_code(0).stdout;
    assert!(report.replace('\\', "/").contains("/no/such/place"), "{report}");

    sandbox.write_file("../config/targets/solver.toml", std::fs::read(&files["target"]).unwrap());
    sandbox
        .run_toolfit("explain solver")
        .assert_exit_code(0)
        .assert_stdout_contains("it uses FP8")
        .assert_stdout_contains("SOLVER_CUDA_ROOT");
    let lesson = files["lesson"].to_str().unwrap();
    sandbox
        .run_with_args("learn --plain", &[lesson])
        .assert_stdout_contains("A toolkit that is too old");
}
