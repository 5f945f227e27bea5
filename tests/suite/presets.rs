//! `toolfit preset`, and preset inheritance with `extends`.

use serde_json::json;

use crate::support::{Sandbox, TWO_TOOLKITS};
use crate::ui_text;

const USER_PRESET_PATH: &str = "../config/presets/mine.toml";

fn write_user_preset(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write_file(&format!("../config/presets/{name}.toml"), format!("format = 1\n{text}\n"));
}

#[test]
fn list_reports_verdicts_and_invalid_presets() {
    let sandbox = Sandbox::with_cmake_project();
    write_user_preset(&sandbox, "old", "cuda = '9.0'");
    write_user_preset(&sandbox, "mine", "cuda = '12.4'");
    sandbox.run_with_machine_file("preset use mine").assert_exit_code(0);
    write_user_preset(&sandbox, "mine", "cuda = 'of'");
    write_user_preset(&sandbox, "a+b", "");
    let report =
        sandbox.run_with_machine_file("preset list --json").assert_exit_code(0).parse_json();
    let presets = report["presets"].as_array().unwrap();
    let find_preset = |name: &str| presets.iter().find(|preset| preset["name"] == name).unwrap();
    assert_eq!(
        (presets.len(), &presets[0]["name"], &presets[0]["active"]),
        (11, &json!("mine"), &json!(true))
    );
    assert!(find_preset("mine")["error"].as_str().unwrap().contains("mine.toml:2"));
    assert!(find_preset("a+b")["error"].as_str().unwrap().contains("`a+b`"));
    assert_eq!([&find_preset("old")["verdict"], &find_preset("cuda")["verdict"]], ["fail", "pass"]);

    let table = sandbox.run_with_machine_file("preset list").assert_exit_code(0).stdout;
    let row = table.lines().find(|row| row.trim_start().starts_with("mine ")).unwrap();
    assert!(row.contains("active") && row.contains(ui_text::INVALID_PRESET), "{table}");
    let wizard_output =
        sandbox.run_with_stdin("--plain --machine ../machine.toml", "3\n").assert_exit_code(0);
    wizard_output.assert_stdout_contains(&format!("mine, {}", ui_text::INVALID_PRESET));
    assert_eq!(sandbox.read_file(".toolfit/active"), "cuda\n");
}

#[test]
fn switching_preserves_other_presets_and_user_entries() {
    let sandbox = Sandbox::with_cmake_project();
    let user_presets =
        json!({ "version": 3, "configurePresets": [{ "name": "my-own", "generator": "Ninja" }] });
    sandbox.write_file("CMakeUserPresets.json", user_presets.to_string());
    sandbox.run_with_machine_file("generate --set cuda=12.4").assert_exit_code(0);
    let script = sandbox.read_file("build_unix.sh");
    let preset_script = sandbox.read_file(".toolfit/default/build_unix.sh");

    assert_eq!(
        sandbox
            .run_with_machine_file("preset use cpu-only --json")
            .assert_exit_code(0)
            .get_selected_version("cuda"),
        "none"
    );
    assert!(sandbox.read_file("build_unix.sh").contains("build-toolfit/cpu-only"));
    assert_eq!(sandbox.read_file(".toolfit/default/build_unix.sh"), preset_script);
    sandbox.run_with_machine_file("preset use default").assert_exit_code(0);
    assert_eq!(sandbox.read_file("build_unix.sh"), script);
    assert!(sandbox.read_file("CMakeUserPresets.json").contains("my-own"));
    sandbox
        .run_with_machine_file("preset use opencl --set opencl=off --set cuda=9.0")
        .assert_exit_code(1);
    assert_eq!(sandbox.read_file(".toolfit/active"), "default\n");
}

#[test]
fn save_stores_options_and_preserves_comments() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate --set python=3.1").assert_exit_code(0);
    sandbox
        .run_toolfit("preset save mine --preset cuda --set arch=86 --allow disk-full")
        .assert_exit_code(0);
    let saved = "format = 1\nextends = \"cuda\"\nallow = [\"disk-full\"]\narch = \"86\"\n";
    assert_eq!(sandbox.read_file(USER_PRESET_PATH), saved);

    sandbox.write_file(
        USER_PRESET_PATH,
        saved.replace("arch = \"86\"", "# The lab's GPUs\narch = 86 # so far"),
    );
    sandbox
        .run_toolfit("preset save mine --set arch=89 --set define.A=1 --forget disk-full")
        .assert_exit_code(0);
    let expected = "format = 1\nextends = \"cuda\"\n# The lab's GPUs\narch = \"89\" # so far\n\n\
                    [define]\nA = \"1\"\n";
    assert_eq!(sandbox.read_file(USER_PRESET_PATH), expected);
    let report =
        sandbox.run_with_machine_file("preset show mine --json").assert_exit_code(0).parse_json();
    assert_eq!(
        report["settings"],
        json!({ "cuda": "on", "cudnn": "off", "arch": "89", "define.A": "1" })
    );
}

#[test]
fn team_preset_does_not_extend_user_preset() {
    let sandbox = Sandbox::with_cmake_project();
    write_user_preset(&sandbox, "mine", "cuda = '12.4'");
    sandbox
        .run_toolfit("preset save ours --team --preset mine --set python=./venv")
        .assert_exit_code(0);
    let saved = sandbox.read_file(".config/toolfit/presets/ours.toml");
    assert_eq!(saved, "format = 1\ncuda = \"12.4\"\npython = \"./venv\"\n");
    let shadowed = sandbox.run_toolfit("preset save ours --set jobs=1").assert_exit_code(0);
    shadowed.assert_stdout_contains(ui_text::TEAM_PRESET_TAKES_PRECEDENCE);
}

#[test]
fn saved_selection_pins_versions_and_only_explicit_paths() {
    let sandbox = Sandbox::with_cmake_project();
    let same_version = r#"[{ version = "3.10.4", path = "/a/python" }, { version = "3.10.4", path = "/b/python" }]"#;
    let machine =
        TWO_TOOLKITS.replace(r#"[{ version = "3.10.4" }, { version = "3.1.5" }]"#, same_version);
    sandbox.write_file("../machine.toml", &machine);
    sandbox
        .run_with_stdin("--plain --machine ../machine.toml", "\n\n\n\n\n\n2\n\n\n\n")
        .assert_exit_code(0);
    assert!(
        sandbox.read_file(".toolfit/default/selection.toml").contains("python = \"/b/python\"")
    );
    // `auto` would now select 13.0 instead of the locked 12.9.
    sandbox.write_file("../machine.toml", machine.replace("12.4", "13.0"));
    sandbox.run_with_machine_file("preset save mine").assert_exit_code(0);
    assert_eq!(
        sandbox.read_file(USER_PRESET_PATH),
        "format = 1\ncuda = \"12.9\"\npython = \"3.10\"\n"
    );

    sandbox.run_with_machine_file("generate --set python=/b/python").assert_exit_code(0);
    sandbox
        .run_with_machine_file("preset save mine")
        .assert_exit_code(2)
        .assert_stderr_contains("--force");
    sandbox.run_with_machine_file("preset save mine --force").assert_exit_code(0);
    assert!(sandbox.read_file(USER_PRESET_PATH).contains("python = \"/b/python\""));
}

#[test]
fn failed_save_modifies_no_file() {
    let sandbox = Sandbox::with_cmake_project();
    write_user_preset(&sandbox, "child", "extends = 'mine'");
    for text in [&b"format = 1\ncuda = ["[..], b"format = 1 # caf\xe9\n", b"format = 1\n"] {
        sandbox.write_file(USER_PRESET_PATH, text);
        let files_before = sandbox.read_all_files();
        sandbox.run_toolfit("preset save mine --preset child").assert_exit_code(2);
        assert_eq!(sandbox.read_all_files(), files_before);
    }
    sandbox.run_toolfit("preset save ../x --set jobs=1").assert_usage_error(&["../x"]);
}

#[test]
fn preset_extends_another_or_same_name_in_outer_scope() {
    let sandbox = Sandbox::with_cmake_project();
    write_user_preset(&sandbox, "base", "target = 'caffe'\nCPU_ONLY = 1\nconfig = 'Debug'");
    write_user_preset(&sandbox, "mine", "extends = 'base'\ncuda = '12.4'");
    write_user_preset(&sandbox, "cuda", "extends = 'cuda'\njobs = 2");
    let show_preset = |name: &str| {
        sandbox
            .run_with_machine_file(&format!("preset show {name} --json"))
            .assert_exit_code(0)
            .parse_json()
    };
    assert_eq!(show_preset("mine")["settings"], json!({ "cuda": "12.4", "config": "Debug" }));
    assert_eq!(show_preset("mine")["target"], "caffe");
    assert_eq!(
        show_preset("cuda")["settings"],
        json!({ "cuda": "on", "cudnn": "off", "jobs": "2" })
    );
}

#[test]
fn extends_errors_name_missing_parent_depth_limit_and_cycle() {
    let sandbox = Sandbox::with_cmake_project();
    for index in 0..18 {
        write_user_preset(&sandbox, &format!("p{index}"), &format!("extends = 'p{}'", index + 1));
    }
    sandbox
        .run_with_machine_file("check --preset p17")
        .assert_usage_error(&["p17.toml", "extends", "`p18`"]);
    write_user_preset(&sandbox, "p18", "");
    sandbox.run_with_machine_file("check --preset p2").assert_exit_code(0);
    sandbox.run_with_machine_file("check --preset p1").assert_usage_error(&["extends", " 16"]);
    write_user_preset(&sandbox, "p18", "extends = 'p17'");
    let error =
        sandbox.run_with_machine_file("check --preset p17").assert_usage_error(&["extends"]).stderr;
    let tokens = error.split(|character: char| !character.is_alphanumeric());
    let cycle: Vec<&str> = tokens.filter(|token| ["p17", "p18"].contains(token)).collect();
    assert!(cycle.ends_with(&["p17", "p18", "p17"]), "{error}");
}

#[test]
fn diff_reports_differences() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate --preset cuda").assert_exit_code(0);
    let report = sandbox
        .run_with_machine_file("preset diff cpu-only --json")
        .assert_exit_code(0)
        .parse_json();
    let expected = json!({ "section": "chooses", "name": "CUDA", "values": ["CUDA 12.9", "none"] });
    assert!(report["differences"].as_array().unwrap().contains(&expected), "{report:#}");
    let table =
        sandbox.run_with_machine_file("preset diff debug default").assert_exit_code(0).stdout;
    assert!(
        table.lines().any(|row| row.starts_with("* config") && row.contains("Debug")),
        "{table}"
    );
}

#[test]
fn remove_deletes_only_unmodified_generated_files() {
    let sandbox = Sandbox::with_cmake_project();
    write_user_preset(&sandbox, "mine", "cuda = '12.4'");
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    let cmake_presets_before = sandbox.read_file("CMakeUserPresets.json");
    sandbox.run_with_machine_file("preset use mine").assert_exit_code(0);
    sandbox
        .write_file(".toolfit/mine/env.sh", sandbox.read_file(".toolfit/mine/env.sh") + "# edited");
    sandbox.write_file(".toolfit/mine/notes.txt", "");
    sandbox.write_file("build-toolfit/mine/weights", "");

    let report = sandbox.run_toolfit("preset remove mine --json").assert_exit_code(0).parse_json();
    assert_eq!(
        report["kept"],
        json!([".toolfit/mine/env.sh", ".toolfit/mine/notes.txt", "build-toolfit/mine"])
    );
    assert_eq!(sandbox.read_file("CMakeUserPresets.json"), cmake_presets_before);
    for removed in
        [USER_PRESET_PATH, "build_unix.sh", ".toolfit/active", ".toolfit/mine/cache.cmake"]
    {
        assert!(!sandbox.get_path(removed).exists(), "{removed}");
    }
    assert!(sandbox.get_path(".toolfit/default/build_unix.sh").exists());
    assert_eq!(
        sandbox.run_with_machine_file("preset show --json").assert_exit_code(0).parse_json()["name"],
        "default"
    );
}

#[test]
fn remove_keeps_presets_that_others_depend_on() {
    let sandbox = Sandbox::with_cmake_project();
    write_user_preset(&sandbox, "base", "");
    write_user_preset(&sandbox, "mine", "extends = 'base'");
    sandbox.write_file(".config/toolfit/presets/ours.toml", "format = 1");
    let files_before = sandbox.read_all_files();
    sandbox.run_toolfit("preset remove base").assert_usage_error(&["base", "mine"]);
    sandbox.run_toolfit("preset remove ours").assert_usage_error(&["ours", "--team"]);
    sandbox.run_toolfit("preset remove debug").assert_usage_error(&["debug", "built"]);
    assert_eq!(sandbox.read_all_files(), files_before);

    sandbox.run_with_machine_file("preset use debug").assert_exit_code(0);
    let child_preset = r#""configurePresets": [{ "name": "x", "inherits": "toolfit-debug" },"#;
    let text = sandbox
        .read_file("CMakeUserPresets.json")
        .replace(r#""configurePresets": ["#, child_preset);
    sandbox.write_file("CMakeUserPresets.json", &text);
    let report = sandbox.run_toolfit("preset remove debug --json").assert_exit_code(0).parse_json();
    assert!(report["kept"].to_string().contains("toolfit-debug"), "{report:#}");
    assert_eq!(sandbox.read_file("CMakeUserPresets.json"), text);
}

#[test]
fn machine_change_after_generate_is_reported() {
    let sandbox = Sandbox::with_cmake_project();
    let machine = r#"format = 1
        os = "windows"
        compiler = [{ kind = "msvc", version = "14.38.33130", path = 'C:\VS', c_compiler = 'C:\VS\14.38\cl.exe' }]
        python = [{ version = "3.12.1", path = 'C:\py\python.exe' }]
        tool = [{ name = "cmake", version = "3.28.3", path = 'C:\a\cmake.exe' }, { name = "ninja" }]"#;
    sandbox.write_file("../machine.toml", machine);
    sandbox.run_with_machine_file("generate").assert_exit_code(0);

    sandbox.write_file(
        "../machine.toml",
        machine.replace("3.12.1", "3.12.8").replace(r"C:\a", r"C:\b"),
    );
    const OUTDATED: &str = "cache-or-generator-mismatch/outdated";
    sandbox
        .run_with_machine_file("check --json")
        .assert_exit_code(0)
        .assert_finding(OUTDATED, &["Python 3.12.1", "Python 3.12.8"])
        .assert_finding(OUTDATED, &[r"C:\a\cmake.exe"]);
    sandbox
        .run_with_stdin("--plain --machine ../machine.toml", "q\n")
        .assert_stdout_contains(ui_text::MACHINE_CHANGED);

    sandbox.write_file("../machine.toml", machine.replace("14.38", "14.39"));
    let output = sandbox.run_with_machine_file("check --json").assert_exit_code(1);
    output.assert_finding("build-tools-not-found/compiler", &["14.38.33130", "MSVC 14.39.33130"]);
}

#[test]
fn same_name_in_another_scope_is_a_different_preset() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("preset save x --set jobs=3").assert_exit_code(0);
    sandbox.run_with_machine_file("preset save x --team --set jobs=4").assert_exit_code(0);
    sandbox.run_with_machine_file("preset use x").assert_exit_code(0);
    sandbox.run_with_machine_file("preset save x").assert_usage_error(&["--force"]);

    sandbox.write_file("../y.toml", "format = 1\ncuda = '12.4'");
    sandbox.run_with_machine_file("generate --preset ../y.toml").assert_exit_code(0);
    sandbox
        .run_with_machine_file("preset save y --preset default --set cuda=12.9")
        .assert_exit_code(0);
    assert_eq!(sandbox.run_with_machine_file("check --json").get_selected_version("cuda"), "12.4");
    assert_eq!(
        sandbox.run_with_machine_file("check --json --preset y").get_selected_version("cuda"),
        "12.9"
    );
}
