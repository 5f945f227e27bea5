//! `toolfit build`, with shell scripts that mock CMake and Ninja.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::pty::PtySession;
use crate::support::{ProcessOutput, Sandbox};
use crate::ui_text;

/// Creates a project whose mock `cmake --build` runs the shell code `build_commands`.
pub fn create_mock_build(build_commands: &str) -> Sandbox {
    let sandbox = Sandbox::with_cmake_project();
    let cmake = format!(
        "case $1 in\n--version) echo cmake version 3.28.1 ;;\n--build) {build_commands} ;;\n*) echo -- $1 ;;\nesac"
    );
    sandbox.write_script("../first/bin/cmake", &cmake);
    sandbox.write_script("../first/bin/ninja", "echo 1.11.1");
    sandbox
}

/// Lets the build start with any compiler, or with none.
const OPTIONS: &str = "--allow build-tools-not-found --set cuda=off";

pub fn run_build(sandbox: &Sandbox, extra_options: &str) -> ProcessOutput {
    sandbox.run_toolfit(&format!("build {OPTIONS} {extra_options}"))
}

#[test]
fn successful_build_prints_build_directory_and_keeps_log() {
    let sandbox = create_mock_build(r"printf '[1/2] compile-a\n\377 [2/2] \033[2Jcompile-b\n'");
    let build_dir = sandbox.get_path("build-toolfit/default");
    let output = run_build(&sandbox, "")
        .assert_exit_code(0)
        .assert_stderr_contains("Configure")
        .assert_stdout_contains(build_dir.to_str().unwrap());
    assert!(!output.stdout.contains("compile-a"));
    let log = std::fs::read(sandbox.get_path(".toolfit/default/build.log")).unwrap();
    assert!(log.windows(8).any(|bytes| bytes == b"\xff [2/2] "));
    assert!(
        !run_build(&sandbox, "--verbose")
            .assert_stdout_contains("[1/2] compile-a")
            .stdout
            .contains('\x1b')
    );

    let report = run_build(&sandbox, "--json").assert_exit_code(0).parse_json();
    assert_eq!(report["build"]["status"], "passed");
    assert_eq!(report["build"]["log"], ".toolfit/default/build.log");
}

#[test]
fn failed_build_is_diagnosed() {
    let sandbox =
        create_mock_build("echo 'host_config.h:1: error: unsupported GNU version!'; exit 1");
    let output = run_build(&sandbox, "--json").assert_exit_code(1);
    assert_eq!(output.get_rule_ids("error"), ["host-compiler-unsupported/gcc"]);
    assert_eq!(output.parse_json()["build"]["step"], "Build");
    assert_eq!(output.parse_json()["verdict"], "fail");

    let sandbox = create_mock_build("seq 5000; echo 'a.cpp:3:1: error: odd'; seq 5000; exit 1");
    run_build(&sandbox, "")
        .assert_exit_code(1)
        .assert_stdout_contains("a.cpp:3:1: error: odd")
        .assert_stdout_contains("error: build-failed");
}

#[test]
fn build_requires_checkout_and_local_machine() {
    let sandbox = Sandbox::create_empty();
    let output = sandbox.run_toolfit("build --json --target caffe").assert_exit_code(1);
    assert_eq!(output.get_rule_ids("error")[0], "project-unsupported/no-checkout");
    assert!(output.parse_json()["build"].is_null());
    assert_eq!(std::fs::read_dir(&sandbox.checkout).unwrap().count(), 0);
    Sandbox::with_cmake_project()
        .run_with_machine_file("build")
        .assert_usage_error(&["--machine", "toolfit generate"]);
}

#[test]
fn build_does_not_wait_for_background_process() {
    let sandbox = create_mock_build("sleep 600 & echo $! >../../server");
    run_build(&sandbox, "").assert_exit_code(0);
    ProcessOutput::capture_command(
        Command::new("/bin/sh").arg("-c").arg(format!("kill {}", sandbox.read_file("server"))),
    )
    .assert_exit_code(0);
}

#[test]
fn ctrl_c_terminates_process_tree() {
    // Like Ninja, the mock starts its child in a new process group. The child ignores both signals.
    let child = r#"trap "" TERM INT; echo $$ >../../child; echo [1/4] a; exec sleep 600"#;
    let sandbox = create_mock_build(&format!("exec bash -mc '$0 -c \"$1\" & wait' sh '{child}'"));
    let mut terminal = PtySession::spawn_toolfit(&sandbox, &format!("build {OPTIONS}"));
    assert_eq!(
        terminal
            .wait_for_text("25%")
            .press_keys("\x03")
            .wait_for_text(ui_text::BUILD_CANCELLED)
            .wait_for_exit(),
        130
    );

    wait_for_process_exit(&sandbox.read_file("child"));
}

fn wait_for_process_exit(process_id: &str) {
    let is_running = || {
        let mut ps = Command::new("ps");
        ps.args(["-o", "stat=", "-p", process_id.trim()]).stderr(Stdio::null());
        ProcessOutput::capture_command(&mut ps).stdout.starts_with(|state| state != 'Z')
    };
    let start = Instant::now();
    while is_running() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "process {process_id} is still running after 60 s"
        );
    }
}

#[test]
fn wizard_streams_build_log_and_cancels_build() {
    let sandbox = create_mock_build(
        "echo $$ >../../pid; echo '[1/2] halfway'; until [ -e ../../go ]; do sleep 0.02; done",
    );
    let mut terminal = PtySession::spawn_toolfit(&sandbox, OPTIONS);
    terminal
        .wait_for_text(ui_text::PROJECT_DETECTED)
        .press_keys(&"\t".repeat(9))
        .wait_for_text(ui_text::WRITE_AND_BUILD)
        .press_keys("j\r");
    terminal
        .wait_for_text("[1/2] halfway")
        .wait_for_text("50%")
        .press_keys("x")
        .wait_for_text(ui_text::BUILD_CANCELLED);
    wait_for_process_exit(&sandbox.read_file("pid"));

    sandbox.write_file("go", "");
    terminal.press_keys("h\r").wait_for_text(ui_text::BUILD_SUCCEEDED);
    assert_eq!(terminal.press_keys("q").wait_for_exit(), 0);
    terminal.wait_for_text("build-toolfit/default");
}

#[test]
fn wizard_applies_fix_for_failed_build() {
    let sandbox = create_mock_build(
        "echo 'c++: fatal error: Killed signal terminated program cc1plus'; exit 1",
    );
    let mut terminal = PtySession::spawn_toolfit(&sandbox, &format!("{OPTIONS} --set jobs=2"));
    terminal
        .wait_for_text(ui_text::PROJECT_DETECTED)
        .press_keys(&"\t".repeat(9))
        .wait_for_text(ui_text::WRITE_AND_BUILD)
        .press_keys("j\r");
    terminal.wait_for_text("error: out-of-memory").wait_for_text(ui_text::HINT_FIX).press_keys("f");
    assert_eq!(
        terminal.wait_for_text(ui_text::JOBS_FIX_APPLIED).press_keys("\r").wait_for_exit(),
        0
    );
    assert!(sandbox.read_file(".toolfit/default/selection.toml").contains("jobs = \"1\""));
}
