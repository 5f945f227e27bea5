//! Writing is atomic across all generated files, and never overwrites the user's changes.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::ui_text;

fn read_cmake_presets(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read_file("CMakeUserPresets.json")).unwrap()
}

#[test]
fn generate_lists_written_files_and_is_idempotent() {
    let sandbox = Sandbox::with_cmake_project();
    let written = json!([
        "build_unix.sh",
        "CMakeUserPresets.json",
        ".toolfit/default/build_unix.sh",
        ".toolfit/default/env.sh",
        ".toolfit/default/cache.cmake",
        ".toolfit/default/check.cmake",
        ".toolfit/default/selection.toml",
        ".toolfit/active",
        ".toolfit/.gitignore",
        "build-toolfit/.gitignore",
    ]);
    assert_eq!(
        sandbox.run_with_machine_file("generate --json").assert_exit_code(0).parse_json()["written"],
        written
    );
    let before = sandbox.read_all_files();
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    assert_eq!(
        sandbox.run_with_machine_file("generate --dry-run --json").assert_exit_code(0).parse_json()
            ["diff"],
        ""
    );
    assert_eq!(sandbox.read_all_files(), before);
}

#[test]
fn error_dry_run_and_print_write_nothing() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    let before = sandbox.read_all_files();
    let report = sandbox
        .run_with_machine_file("generate --json --set arch=30")
        .assert_exit_code(1)
        .parse_json();
    assert_eq!(report["written"], json!([]));
    sandbox
        .run_with_machine_file("generate --dry-run --set cuda=12.4")
        .assert_exit_code(0)
        .assert_stdout_contains("+export CUDA_HOME=");
    sandbox
        .run_with_machine_file("generate --print --set cuda=off")
        .assert_exit_code(0)
        .assert_stdout_contains("#!/bin/sh");
    assert_eq!(sandbox.read_all_files(), before);
}

#[test]
fn conflicting_file_aborts_generate() {
    let cases = [
        ("build_unix.sh", "make all", ui_text::FILE_UNMANAGED),
        ("CMakeUserPresets.json", "{ \"version\": 3,", ui_text::INVALID_CMAKE_PRESETS),
        (
            "CMakeUserPresets.json",
            r#"{ "configurePresets": [{ "name": "toolfit-default" }] }"#,
            ui_text::FILE_UNMANAGED,
        ),
    ];
    for (file, text, reason) in cases {
        let sandbox = Sandbox::with_cmake_project();
        sandbox.write_file(file, text);
        let before = sandbox.read_all_files();
        sandbox.run_with_machine_file("generate").assert_usage_error(&[file, reason, "--force"]);
        assert_eq!(sandbox.read_all_files(), before);
    }
}

#[test]
fn force_keeps_every_backup() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    let edited = sandbox.read_file("build_unix.sh") + "echo mine\n";
    sandbox.write_file("build_unix.sh", &edited);
    sandbox.run_with_machine_file("generate").assert_usage_error(&[
        "build_unix.sh",
        ui_text::FILE_MODIFIED,
        "--force",
    ]);
    sandbox.run_with_machine_file("generate --force").assert_exit_code(0);
    sandbox.write_file("build_unix.sh", "second");
    sandbox.run_with_machine_file("generate --force").assert_exit_code(0);
    assert_eq!(sandbox.read_file(".toolfit/backups/1/build_unix.sh"), edited);
    assert_eq!(sandbox.read_file(".toolfit/backups/2/build_unix.sh"), "second");
}

#[test]
fn files_for_another_os_are_not_replaced() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_toolfit("generate --machine windows-laptop").assert_exit_code(0);
    sandbox.run_with_machine_file("generate").assert_usage_error(&["Windows", "--force"]);
}

#[test]
fn user_cmake_presets_are_preserved() {
    let sandbox = Sandbox::with_cmake_project();
    let user_preset = r#"{"name":"mine",   "generator":"Ninja"}"#;
    sandbox.write_file(
        "CMakeUserPresets.json",
        format!(r#"{{"version":6,"configurePresets":[{user_preset}]}}"#),
    );
    for preset in ["default", "cpu-only", "default"] {
        sandbox.run_with_machine_file(&format!("generate --preset {preset}")).assert_exit_code(0);
    }
    assert!(sandbox.read_file("CMakeUserPresets.json").contains(user_preset));
    let file = read_cmake_presets(&sandbox);
    let names: Vec<_> =
        file["configurePresets"].as_array().unwrap().iter().map(|entry| &entry["name"]).collect();
    assert_eq!(json!(names), json!(["mine", "toolfit-default", "toolfit-cpu-only"]));
    assert_eq!((&file["version"], file["buildPresets"].as_array().unwrap().len()), (&json!(6), 2));
}

#[test]
fn unwritable_file_leaves_all_files_unchanged() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    std::fs::remove_file(sandbox.get_path(".toolfit/default/cache.cmake")).unwrap();
    sandbox.write_file(".toolfit/default/cache.cmake/child", "");
    let before = sandbox.read_all_files();
    sandbox
        .run_with_machine_file("generate --force --set cuda=12.4")
        .assert_usage_error(&["cache.cmake"]);
    assert_eq!(sandbox.read_all_files(), before);
}

#[test]
fn changed_selection_clears_cmake_cache() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    let selection_hash =
        &read_cmake_presets(&sandbox)["configurePresets"][0]["cacheVariables"]["TOOLFIT_SELECTION"];
    let cache = "build-toolfit/default/CMakeCache.txt";
    sandbox.write_file(
        cache,
        format!("TOOLFIT_SELECTION:STRING={}", selection_hash.as_str().unwrap()),
    );
    sandbox.write_file("build-toolfit/default/model.weights", "user data");

    sandbox.run_with_machine_file("generate --set jobs=3").assert_exit_code(0);
    assert!(sandbox.get_path(cache).exists());
    sandbox
        .run_with_machine_file("generate --set cuda=12.4")
        .assert_exit_code(0)
        .assert_stdout_contains(ui_text::CACHE_CLEARED);
    assert!(!sandbox.get_path(cache).exists());
    assert!(sandbox.get_path("build-toolfit/default/model.weights").exists());
}

#[test]
fn cache_copied_from_another_checkout_is_cleared() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    let cache = sandbox.read_file(".toolfit/default/cache.cmake")
        + "CMAKE_CACHEFILE_DIR:INTERNAL=/old/build";
    sandbox.write_file("build-toolfit/default/CMakeCache.txt", cache);
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    assert!(!sandbox.get_path("build-toolfit/default/CMakeCache.txt").exists());
}

#[test]
fn unmanaged_cache_is_an_error_and_is_kept() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("build/CMakeCache.txt", "CMAKE_GENERATOR:INTERNAL=Xcode");
    let output = sandbox.run_toolfit("generate --json --set build_dir=build").assert_exit_code(1);
    assert!(output.get_rule_ids("error").contains(&"cache-or-generator-mismatch/cache".into()));
    assert!(sandbox.get_path("build/CMakeCache.txt").exists());
}

#[cfg(unix)]
#[test]
fn writes_do_not_follow_symlinks_out_of_checkout() {
    for link in ["build_unix.sh", ".toolfit", "build-toolfit"] {
        let sandbox = Sandbox::with_cmake_project();
        sandbox.write_file("../outside/default/CMakeCache.txt", "user data");
        std::os::unix::fs::symlink("../outside", sandbox.get_path(link)).unwrap();
        let before = sandbox.read_all_files();
        sandbox.run_with_machine_file("generate --force").assert_usage_error(&[link, "link"]);
        assert_eq!(sandbox.read_all_files(), before);
    }
}

#[cfg(unix)]
#[test]
fn build_directory_cannot_resolve_to_checkout_through_symlink() {
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::with_mock_project("darknet-make");
    sandbox.write_file("build-toolfit/.gitignore", "*");
    symlink("../..", sandbox.get_path("build-toolfit/default")).unwrap();
    sandbox
        .run_with_machine_file("generate")
        .assert_usage_error(&["build-toolfit/default", "link"]);
    symlink(".", sandbox.get_path("out")).unwrap();
    for directory in ["out", "out/..", r".\"] {
        sandbox
            .run_with_machine_file(&format!("check --set build_dir={directory}"))
            .assert_usage_error(&["build_dir"]);
    }
}

#[test]
fn preset_cannot_clear_cache_of_another_checkout() {
    let sandbox = Sandbox::with_cmake_project();
    let cache = format!(
        "TOOLFIT_SELECTION:STRING=1\nCMAKE_HOME_DIRECTORY:INTERNAL={}",
        sandbox.get_path("../other").display()
    );
    sandbox.write_file("../other/build/CMakeCache.txt", cache);
    sandbox.write_file(
        ".config/toolfit/presets/default.toml",
        "format = 1\nbuild_dir = '../other/build'",
    );
    sandbox
        .run_toolfit("generate --json")
        .assert_exit_code(1)
        .assert_finding("cache-or-generator-mismatch/cache", &[]);
    sandbox
        .run_with_machine_file("generate")
        .assert_exit_code(0)
        .assert_stdout_contains("../other/build");
    assert!(sandbox.get_path("../other/build/CMakeCache.txt").exists());
}

#[test]
fn modified_or_non_utf8_cmake_presets_are_not_overwritten() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    let generated = sandbox.read_file("CMakeUserPresets.json");
    let modified = generated.replacen(r#""vendor": {"#, r#""vendor": { "an.ide": 1,"#, 1);
    let latin1 = [b"{ \"$comment\": \"caf\xe9\",", &generated.as_bytes()[1..]].concat();
    for (content, reason) in [(modified.into_bytes(), ui_text::FILE_MODIFIED), (latin1, "UTF-8")] {
        sandbox.write_file("CMakeUserPresets.json", content);
        sandbox
            .run_with_machine_file("generate --set cuda=12.4")
            .assert_usage_error(&["CMakeUserPresets.json", reason]);
    }
}

#[test]
fn concurrent_runs_do_not_interleave() {
    let sandbox = Sandbox::with_cmake_project();
    let presets = ["cpu-only", "cuda", "debug", "default"];
    std::thread::scope(|scope| {
        for preset in presets.repeat(2) {
            let sandbox = &sandbox;
            scope.spawn(move || {
                sandbox
                    .run_with_machine_file(&format!("generate --preset {preset}"))
                    .assert_exit_code(0)
            });
        }
    });
    let active = sandbox.read_file(".toolfit/active");
    assert!(
        sandbox.read_file("build_unix.sh").contains(&format!("build-toolfit/{}\"", active.trim()))
    );
    assert_eq!(
        read_cmake_presets(&sandbox)["buildPresets"].as_array().unwrap().len(),
        presets.len()
    );
    assert_eq!(sandbox.run_with_machine_file("generate --dry-run --json").parse_json()["diff"], "");
}

/// Editors and virus scanners open files without `FILE_SHARE_DELETE`.
#[cfg(windows)]
#[test]
fn locked_file_leaves_all_files_unchanged() {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARE_READ: u32 = 1;
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    let before = sandbox.read_all_files();
    for file in ["build_unix.sh", "CMakeUserPresets.json", ".toolfit/default/selection.toml"] {
        let mut options = std::fs::File::options();
        let _lock = options.read(true).share_mode(SHARE_READ).open(sandbox.get_path(file)).unwrap();
        sandbox
            .run_with_machine_file("generate --set cuda=12.4")
            .assert_usage_error(&[file.rsplit('/').next().unwrap()]);
        assert_eq!(sandbox.read_all_files(), before, "{file}");
    }
}
