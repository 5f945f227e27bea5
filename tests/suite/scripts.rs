//! The content of the generated files.

use crate::support::Sandbox;

fn generate_files(options: &str) -> Sandbox {
    let sandbox = Sandbox::create_empty();
    sandbox.write_file("CMakeLists.txt", "project(demo)");
    sandbox.run_toolfit(&format!("generate {options}")).assert_exit_code(0);
    sandbox
}

#[test]
fn windows_files_match_snapshots() {
    let sandbox = generate_files("--machine windows-laptop");
    insta::assert_snapshot!("build_win.cmd", sandbox.read_file("build_win.cmd"));
    insta::assert_snapshot!("windows-presets.json", sandbox.read_file("CMakeUserPresets.json"));
}

#[test]
fn linux_files_match_snapshots() {
    let sandbox = generate_files("--machine linux-workstation");
    insta::assert_snapshot!("build_unix.sh", sandbox.read_file("build_unix.sh"));
    insta::assert_snapshot!("linux-cache.cmake", sandbox.read_file(".toolfit/default/cache.cmake"));
}

#[test]
fn caffe_cache_files_match_snapshots() {
    let generate_cache =
        |options| generate_files(options).read_file(".toolfit/default/cache.cmake");
    insta::assert_snapshot!("caffe", generate_cache("--machine linux-workstation --target caffe"));
    insta::assert_snapshot!(
        "caffe-windows",
        generate_cache("--machine windows-2015 --target caffe-windows")
    );
}

/// A changed stamp clears the build directory of every user who upgrades. To recompute a value after
/// editing an example machine or a target, run release 0.1.0 on the edited file.
#[test]
fn stamps_match_those_of_release_0_1_0() {
    for (machine, options, expected_stamp) in [
        ("linux-workstation", "", "21ad070d9b96cc9d"),
        ("linux-workstation", "--target caffe", "bd0ee4d3df5d960f"),
        ("linux-workstation", "--target pytorch", "ab09d46a172ecd77"),
        ("linux-workstation", "--target darknet-make", "b5f7ae65bf0194bd"),
        (
            "linux-workstation",
            "--set cuda=off --set python=off --set define.FOO=1",
            "a9f3469447428204",
        ),
        ("macbook", "--target llama-cpp", "db4a39d7f2a598e0"),
        ("windows-2015", "--target caffe-windows", "731d3fe33135ff56"),
        ("windows-laptop", "", "92826a02d08e7f15"),
        ("windows-laptop", "--target darknet-sln", "3a1eee1767e112da"),
        (
            "windows-laptop",
            "--set generator=visual-studio --set debug_info=embedded",
            "c82359b3e820e43c",
        ),
    ] {
        Sandbox::create_empty()
            .run_toolfit(&format!("generate --print --machine {machine} {options}"))
            .assert_exit_code(0)
            .assert_stdout_contains(expected_stamp);
    }
}

#[test]
fn print_outputs_only_the_script() {
    let output = Sandbox::create_empty()
        .run_toolfit("generate --machine windows-laptop --print")
        .assert_exit_code(0);
    let (script, preset) = output.stdout.rsplit_once("exit /b %TF_CODE%\r\n\r\n").unwrap();
    assert!(script.starts_with("@echo off\r\n"));
    assert!(preset.lines().all(|line| line.starts_with("rem ")));
    assert_eq!(output.stderr, "");
}

#[test]
fn batch_files_follow_cmd_syntax_restrictions() {
    let sandbox = Sandbox::with_cmake_project();
    let setting = r"build_dir=D:\Jürgen\R&D (x86) 100%!";
    sandbox
        .run_with_args("generate --machine windows-laptop --set", &[setting])
        .assert_exit_code(0);
    let script = sandbox.read_file("build_win.cmd");
    assert!(script.contains(r#"set "TF_BUILD=D:\Jürgen\R&D (x86) 100%%!""#));
    let (header, _) = script.split_once("chcp 65001").unwrap();
    assert!(header.is_ascii() && header.contains("DisableDelayedExpansion"));

    for text in [script, sandbox.read_file(".toolfit/default/env.cmd")] {
        assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
        assert!(!text.lines().any(|line| line.ends_with('(') || line.starts_with("if errorlevel")));
    }
}
