//! Input above a size limit is rejected, and large input below it is accepted, in bounded memory.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{ProcessOutput, Sandbox, TOOLFIT};

/// Runs toolfit with limits of 512 MiB of address space and 60 s of CPU time.
fn run_with_limits(sandbox: &Sandbox, line: &str) -> ProcessOutput {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"ulimit -v 524288 && ulimit -t 60 && exec "$0" "$@""#, TOOLFIT]);
    shell.args(line.split(' ')).current_dir(&sandbox.checkout);
    ProcessOutput::capture_command(shell.env_clear().envs(sandbox.get_environment()))
}

fn nest_deeply(open: &str, close: &str) -> String {
    open.repeat(200_000) + &close.repeat(200_000)
}

/// Repeats `template` `count` times, with `#` replaced by the index.
fn repeat_with_index(count: usize, template: &str) -> String {
    (0..count).map(|index| template.replace('#', &index.to_string())).collect()
}

#[test]
fn infinite_file_is_rejected() {
    let sandbox = Sandbox::with_cmake_project();
    for line in ["check --machine", "check --preset", "import", "learn --plain", "detect --replay"]
    {
        run_with_limits(&sandbox, &format!("{line} /dev/zero"))
            .assert_usage_error(&["/dev/zero", "8 MiB"]);
    }
    run_with_limits(&sandbox, "diagnose /dev/zero").assert_usage_error(&["/dev/zero"]);
}

#[test]
fn symlink_to_fifo_is_not_read() {
    let files = [
        ".toolfit/active",
        ".toolfit/default/selection.toml",
        ".config/toolfit/presets/default.toml",
        ".config/toolfit/targets/a.toml",
        ".gitmodules",
        "CMakePresets.json",
    ];
    let sandbox = Sandbox::with_cmake_project();
    ProcessOutput::capture_command(Command::new("mkfifo").arg(sandbox.get_path("../pipe")))
        .assert_exit_code(0);
    for file in files.map(|file| sandbox.get_path(file)) {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        symlink(sandbox.get_path("../pipe"), file).unwrap();
    }
    sandbox.write_file("mine.json", r#"{ "configurePresets": [{ "name": "a" }] }"#);
    for line in ["check", "preset list", "import mine.json"] {
        sandbox.run_with_machine_file(line).assert_exit_code(0);
    }
    sandbox.run_with_machine_file("generate").assert_usage_error(&[".toolfit", "link"]);
}

#[test]
fn deep_nesting_and_long_lists_are_rejected() {
    let (target, json) = (".config/toolfit/targets/a.toml", nest_deeply("[", "]"));
    let xml = format!("<Project><ItemDefinitionGroup/>{}</Project>", nest_deeply("<a>", "</a>"));
    let limits = repeat_with_index(257, "[[limit]]\nof = 'cuda'\nbecause = '#'\n");
    let cases = [
        ("p.toml", format!("format = 1\narch = {json}"), "check --preset p.toml", "p.toml:2"),
        (
            "p.toml",
            format!("format = 1\n{}a = 1", "a.".repeat(200_000)),
            "check --preset p.toml",
            "p.toml",
        ),
        ("a", format!(r#"{{ "configurePresets": {json} }}"#), "import a", "recursion limit"),
        ("a", xml, "import a", "deep"),
        ("CMakeUserPresets.json", json, "generate", "recursion limit"),
        (target, format!("format = 1\n{limits}"), "check", "256"),
    ];
    for (file, text, line, fragment) in cases {
        let sandbox = Sandbox::with_cmake_project();
        sandbox.write_file(file, text);
        run_with_limits(&sandbox, &format!("{line} --machine ../machine.toml"))
            .assert_exit_code(2)
            .assert_stderr_contains(fragment);
    }
}

#[test]
fn too_many_files_are_rejected() {
    for (directory, line) in [("targets", "check"), ("presets", "preset list")] {
        let sandbox = Sandbox::with_cmake_project();
        for index in 0..257 {
            sandbox.write_file(&format!("../config/{directory}/a{index}.toml"), "format = 1");
        }
        sandbox.run_with_machine_file(line).assert_exit_code(2).assert_stderr_contains("256");
    }
}

#[test]
fn large_files_below_limits_are_accepted() {
    let subdirectories = format!("add_subdirectory({})\n", "a/".repeat(50_000)).repeat(20);
    let cases = [
        ("CMakeLists.txt", subdirectories + &nest_deeply("if(", ")"), "check"),
        (
            "p.toml",
            format!("format = 1\n{}", repeat_with_index(20_000, "define.A# = 1\n")),
            "generate --preset p.toml",
        ),
        ("a", repeat_with_index(20_000, "A#:BOOL=ON\n"), "import a"),
        ("a", format!("GPU=0\nCUDNN=0\n{}", repeat_with_index(50_000, "A#=1\n")), "import a"),
        (
            "a",
            format!("set MSVC_VERSION=14\n{}", repeat_with_index(50_000, "set A#=1\n")),
            "import a",
        ),
    ];
    for (file, text, line) in cases {
        let sandbox = Sandbox::with_cmake_project();
        sandbox.write_file(file, text);
        let output = run_with_limits(&sandbox, &format!("{line} --json --machine ../machine.toml"));
        assert!(output.parse_json()["verdict"].is_string(), "{line}");
    }
}
