//! Builds with the platform's native compiler: MSVC, Apple Clang or GCC. Unlike the tests in
//! `real`, these also run on Windows and macOS.

use std::env::consts::{EXE_SUFFIX, OS};
use std::process::Command;

use crate::support::{ProcessOutput, Sandbox, TOOLFIT};

const NATIVE_COMPILER: &str = cfg_select! {
    windows => "msvc",
    target_os = "macos" => "apple-clang",
    _ => "gcc",
};

/// The platform's default CMake generator.
const NATIVE_GENERATOR: &str = if cfg!(windows) { "visual-studio" } else { "make" };

/// Builds a toolfit command that inherits the environment, so that it finds the installed tools.
fn build_toolfit_command(sandbox: &Sandbox, command_line: &str) -> Command {
    let mut command = Command::new(TOOLFIT);
    command.args(command_line.split_whitespace()).current_dir(&sandbox.checkout);
    command.args(["--set", &format!("compiler={NATIVE_COMPILER}")]);
    command.env("TOOLFIT_CONFIG_DIR", sandbox.get_path("../config"));
    command
}

/// Runs the built sample. On Windows, calls the generated `env.cmd` first.
fn run_sample(sandbox: &Sandbox) -> ProcessOutput {
    let program = ["sample", "Release/sample"]
        .map(|name| format!("build-toolfit/default/{name}{EXE_SUFFIX}"))
        .into_iter()
        .find(|program| sandbox.get_path(program).exists())
        .unwrap();
    let mut command =
        Command::new(if OS == "windows" { "cmd".into() } else { sandbox.get_path(&program) });
    if OS == "windows" {
        let lines = format!("call .toolfit/default/env.cmd\r\n{program}\r\n");
        sandbox.write_file("run.cmd", lines.replace('/', r"\"));
        command.args(["/c", "run.cmd"]);
    }
    ProcessOutput::capture_command(command.current_dir(&sandbox.checkout)).assert_exit_code(0)
}

#[test]
#[ignore = "needs this system's compiler, CMake, Ninja and Python"]
fn sample_builds_with_each_generator() {
    for generator in ["ninja", NATIVE_GENERATOR] {
        let sandbox = Sandbox::with_sample("Jürgen's (x86) project");
        let options = format!("--set generator={generator} --set python=on --set opencl=off");
        ProcessOutput::capture_command(&mut build_toolfit_command(
            &sandbox,
            &format!("build --verbose {options}"),
        ))
        .assert_exit_code(0);
        run_sample(&sandbox).assert_stdout_contains("Python    3.");
        ProcessOutput::capture_command(&mut build_toolfit_command(&sandbox, "verify"))
            .assert_exit_code(0);
    }
}

#[test]
#[ignore = "needs this system's compiler and CMake"]
fn cmake_preset_builds_without_developer_prompt() {
    let sandbox = Sandbox::with_sample("checkout");
    let options = format!("--set generator={NATIVE_GENERATOR} --set python=off --set opencl=off");
    ProcessOutput::capture_command(&mut build_toolfit_command(
        &sandbox,
        &format!("generate {options}"),
    ))
    .assert_exit_code(0);
    for args in ["--preset toolfit-default", "--build --preset toolfit-default"] {
        ProcessOutput::capture_command(
            Command::new("cmake").args(args.split(' ')).current_dir(&sandbox.checkout),
        )
        .assert_exit_code(0);
    }
    run_sample(&sandbox).assert_stdout_contains("Compiler");
}

#[cfg(not(target_os = "macos"))]
#[test]
#[ignore = "needs a toolkit in the directory TOOLFIT_TEST_TOOLS"]
fn sample_builds_with_cuda() {
    let sandbox = Sandbox::with_sample("checkout");
    let options =
        "--set cuda=on --set cudnn=off --set opencl=off --set run_on=elsewhere --set arch=86";
    let mut build = build_toolfit_command(&sandbox, &format!("build --verbose {options}"));
    ProcessOutput::capture_command(
        build.arg("--search").arg(std::env::var("TOOLFIT_TEST_TOOLS").unwrap()),
    )
    .assert_exit_code(0);
    run_sample(&sandbox).assert_stdout_contains("nvcc 1");
}
