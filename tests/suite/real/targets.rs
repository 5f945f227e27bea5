//! Runs each target's script on its mock project with real CMake, make and nvcc.

use std::fs;
use std::process::Command;

use super::get_tools_dir;
use crate::support::{ProcessOutput, Sandbox};
use crate::ui_text;

/// The mock projects need neither the real projects' libraries nor the complete toolkit.
const OPTIONS: &str = "--set run_on=elsewhere --set arch=89 --set cuda=12.9 --set compiler=gcc@12 \
                       --allow library-not-found --allow boost-python-name \
                       --allow cuda-not-found/incomplete --allow python-incomplete/packages";

fn run_build(sandbox: &Sandbox, extra_options: &str) -> ProcessOutput {
    sandbox.run_with_args(
        &format!("build --verbose {OPTIONS} {extra_options} --search"),
        &[&get_tools_dir()],
    )
}

fn run_program(sandbox: &Sandbox, program: &str) -> ProcessOutput {
    ProcessOutput::capture_command(Command::new(sandbox.get_path(program)).env_clear())
}

#[test]
#[ignore = "needs CMake, a toolkit, OpenBLAS and Python"]
fn caffe_steps_run_in_order_and_environment_only_toggles_steps() {
    let sandbox = Sandbox::with_mock_project("caffe");
    let options = "--set blas=openblas --set PYTHON_EXE=/usr/bin/python3 --set RUN_LINT=1";
    let first = run_build(&sandbox, options)
        .assert_exit_code(0)
        .assert_stdout_contains("lint ran")
        .assert_stdout_contains("export PYTHONPATH=");
    assert!(!first.stdout.contains("tests ran"));
    assert_eq!(
        sandbox.read_file("build-toolfit/default/seen.txt"),
        "Open Manual 89 shared=ON python=3"
    );

    let mut script = Command::new(sandbox.get_path("build_unix.sh"));
    let variables =
        [("RUN_LINT", "0"), ("RUN_TESTS", "1"), ("RUN_INSTALL", "1"), ("CPU_ONLY", "1")];
    let second = ProcessOutput::capture_command(script.env_clear().envs(variables))
        .assert_exit_code(0)
        .assert_stdout_contains("no work to do");
    let second = second
        .assert_stderr_contains("WARNING: CPU_ONLY")
        .assert_stdout_contains("Python tests ran in /usr/bin/python3");
    let steps: Vec<&str> =
        second.stdout.lines().filter_map(|line| line.strip_prefix("== ")).collect();
    assert_eq!(steps, ["Configure", "Check", "Build", "Tests", "Python tests", "Install"]);
    run_program(&sandbox, "build-toolfit/default/install/bin/caffe")
        .assert_stdout_contains("mock caffe");
    ProcessOutput::capture_command(
        Command::new("shellcheck").arg(sandbox.get_path("build_unix.sh")),
    )
    .assert_exit_code(0);
}

#[test]
#[ignore = "needs CMake, a toolkit and OpenBLAS"]
fn configuration_mismatch_stops_build_before_compiling() {
    let sandbox = Sandbox::with_mock_project("caffe");
    sandbox.write_file("drop-cuda", "");
    sandbox.write_file("swap-blas", "");
    let stopped = run_build(&sandbox, "--set blas=openblas --set python=off").assert_exit_code(1);
    let stopped = stopped
        .assert_stdout_contains("error: feature-dropped/not-taken")
        .assert_stdout_contains(ui_text::CHECK_CUDA_DISABLED);
    assert!(
        !stopped
            .assert_stdout_contains("OpenBLAS_LIB")
            .assert_stdout_contains("/somewhere/else")
            .stdout
            .contains("== Build")
    );
    run_program(&sandbox, "build_unix.sh")
        .assert_exit_code(1)
        .assert_stderr_contains("FAILED: Check");
    run_build(&sandbox, "--allow feature-dropped/not-taken")
        .assert_exit_code(0)
        .assert_stdout_contains("/somewhere/else");
}

#[test]
#[ignore = "needs CMake, two Pythons and a toolkit"]
fn generic_project_must_use_selected_compiler_python_and_toolkit() {
    let sandbox = Sandbox::with_sample("checkout");
    sandbox.write_file(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_CXX_COMPILER /usr/bin/g++-11)\n\
         project(demo CXX)\nset(Python3_EXECUTABLE /usr/bin/python3)\nfind_package(Python3)",
    );
    let stopped = run_build(&sandbox, "--set python=3.12")
        .assert_exit_code(1)
        .assert_stdout_contains(ui_text::CHECK_CUDA_UNUSED);
    stopped
        .assert_stdout_contains(ui_text::CHECK_COMPILER_IS_GCC_11)
        .assert_stdout_contains("[/usr/bin/python3]");
}

#[test]
#[ignore = "needs CMake, a toolkit and cuDNN, on a processor with AVX2"]
fn darknet_keeps_half_precision_and_avx() {
    let sandbox = Sandbox::with_mock_project("darknet");
    run_build(&sandbox, "--set cudnn=on").assert_exit_code(0);
    run_program(&sandbox, "build-toolfit/default/darknet")
        .assert_stdout_contains("darknet with: half avx2.");
    run_build(&sandbox, "--set ENABLE_CUDNN=0 --set ENABLE_SSE_AND_AVX_FLAGS=0")
        .assert_exit_code(0);
    run_program(&sandbox, "build-toolfit/default/darknet").assert_stdout_contains("darknet with:.");
}

#[test]
#[ignore = "needs make, a toolkit and two compilers"]
fn make_builds_out_of_tree_and_rebuilds_for_new_selection() {
    let sandbox = Sandbox::with_mock_project("darknet-make");
    run_build(&sandbox, "--set cudnn=off")
        .assert_exit_code(0)
        .assert_stdout_contains("arch=compute_89,code=sm_89");
    run_program(&sandbox, "build-toolfit/default/darknet").assert_stdout_contains("GPU=1 GCC 12");
    run_build(&sandbox, "").assert_exit_code(0).assert_stdout_contains("is up to date");
    run_build(&sandbox, "--set GPU=0 --set compiler=gcc@11").assert_exit_code(0);
    run_program(&sandbox, "build-toolfit/default/darknet").assert_stdout_contains("GPU=0 GCC 11");
    assert!(!sandbox.get_path("darknet").exists() && !sandbox.get_path("darknet.o").exists());
}

#[test]
#[ignore = "needs CMake, a toolkit, cuDNN, OpenBLAS and Python"]
fn pytorch_receives_exact_paths_and_is_checked_before_compiling() {
    let sandbox = Sandbox::with_mock_project("pytorch");
    sandbox.write_file("build/CMakeCache.txt", "unmanaged");
    let options = "--set python=3.12 --set blas=openblas@0.3.21 --set MAX_JOBS=1";
    run_build(&sandbox, options)
        .assert_exit_code(1)
        .assert_stdout_contains("cache-or-generator-mismatch/cache");
    fs::remove_dir_all(sandbox.get_path("build")).unwrap();

    let built = run_build(&sandbox, options)
        .assert_exit_code(0)
        .assert_stdout_contains("compiling with 1 jobs for 8.9");
    built
        .assert_stdout_contains("BLAS OpenBLAS from /usr/lib/")
        .assert_stdout_contains("-c 'import torch'");
    sandbox.write_file("drop-cudnn", "");
    let stopped = run_build(&sandbox, "--set blas=off")
        .assert_exit_code(1)
        .assert_stdout_contains(ui_text::CHECK_CUDNN_DISABLED);
    assert!(stopped.stdout.contains("BLAS Eigen") && !stopped.stdout.contains("compiling with"));
}
