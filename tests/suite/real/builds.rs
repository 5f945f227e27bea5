//! Runs the generated files with real CMake, and then the built programs.

use std::path::Path;
use std::process::Command;

use toolfit::base::Os;
use toolfit::target::TargetRegistry;

use super::special_characters::EchoProject;
use super::{get_tool_path, get_tools_dir};
use crate::support::pty::PtySession;
use crate::support::{ProcessOutput, Sandbox, TWO_TOOLKITS};
use crate::ui_text;

const GPU_OPTIONS: &str = "--set run_on=elsewhere --set arch=86";

/// Environment variables that break or alter the build unless the generated files override them.
const CONFLICTING_VARIABLES: [(&str, &str); 8] = [
    ("CC", "/bin/false"),
    ("CXX", "/bin/false"),
    ("CXXFLAGS", "--no-such-flag"),
    ("CUDACXX", "/bin/false"),
    ("CUDAHOSTCXX", "/bin/false"),
    ("CUDAARCHS", "30"),
    ("NVCC_PREPEND_FLAGS", "--no-such-flag"),
    ("CMAKE_GENERATOR", "Xcode"),
];

/// Creates a command with an empty environment, like `env -i`.
fn create_isolated_command(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.env_clear().current_dir("/");
    command
}

fn generate_with_tools(sandbox: &Sandbox, options: &str) -> ProcessOutput {
    sandbox
        .run_with_args(&format!("generate {options} --search"), &[&get_tools_dir()])
        .assert_exit_code(0)
}

fn run_script(sandbox: &Sandbox) -> ProcessOutput {
    ProcessOutput::capture_command(
        create_isolated_command(sandbox.get_path("build_unix.sh")).envs(CONFLICTING_VARIABLES),
    )
}

fn run_preset(sandbox: &Sandbox, cmake: impl AsRef<Path>, variables: &[(&str, &str)]) {
    for args in ["--preset toolfit-default", "--build --preset toolfit-default"] {
        let mut cmake = create_isolated_command(&cmake);
        cmake.args(args.split(' ')).envs(variables.iter().copied()).current_dir(&sandbox.checkout);
        ProcessOutput::capture_command(&mut cmake).assert_exit_code(0);
    }
}

fn run_sample(sandbox: &Sandbox) -> ProcessOutput {
    let mut sample = create_isolated_command(sandbox.get_path("build-toolfit/default/sample"));
    ProcessOutput::capture_command(sample.env("POCL_CACHE_DIR", sandbox.get_path("../pocl")))
        .assert_exit_code(0)
}

fn remove_build_directory(sandbox: &Sandbox) {
    std::fs::remove_dir_all(sandbox.get_path("build-toolfit/default")).unwrap();
}

#[test]
#[ignore = "needs CMake, Ninja, OpenBLAS, Python and OpenCL from Debian"]
fn wizard_defaults_generate_working_script_and_preset() {
    let sandbox = Sandbox::with_sample("checkout");
    let steps =
        ["Project", "Compiler", "CUDA", "cuDNN", "BLAS", "Python", "OpenCL", "Options", "Review"];
    assert_eq!(PtySession::spawn_toolfit(&sandbox, "").accept_steps(&steps).wait_for_exit(), 0);
    let assert_all_components = |output: ProcessOutput| {
        output
            .assert_stdout_contains("OpenBLAS: (1 2 3) . (4 5 6) = 32")
            .assert_stdout_contains("Python    3.")
            .assert_stdout_contains("Portable Computing")
    };

    ProcessOutput::capture_command(&mut create_isolated_command(sandbox.get_path("build_unix.sh")))
        .assert_exit_code(0);
    assert_all_components(run_sample(&sandbox));
    remove_build_directory(&sandbox);
    run_preset(&sandbox, "/usr/bin/cmake", &[]);
    assert_all_components(run_sample(&sandbox));
    ProcessOutput::capture_command(
        Command::new("shellcheck").arg(sandbox.get_path("build_unix.sh")),
    )
    .assert_exit_code(0);
}

#[test]
#[ignore = "needs CMake, and toolkits from conda-forge and PyPI"]
fn selected_toolkit_overrides_inherited_environment() {
    let sandbox = Sandbox::with_sample("checkout");
    generate_with_tools(&sandbox, &format!("{GPU_OPTIONS} --set cuda=12.9 --set compiler=gcc@11"));
    run_script(&sandbox).assert_exit_code(0);
    run_sample(&sandbox)
        .assert_stdout_contains("GCC 11.")
        .assert_stdout_contains("nvcc 12.9.")
        .assert_stdout_contains("cuDNN     9.10.");

    // Switch to the toolkit from PyPI, in the same build directory.
    generate_with_tools(&sandbox, "--set cuda=13.1 --set arch=90a,100f --set blas=mkl");
    run_preset(&sandbox, "/usr/bin/cmake", &CONFLICTING_VARIABLES);
    run_sample(&sandbox)
        .assert_stdout_contains("nvcc 13.1.")
        .assert_stdout_contains("Intel10_64_dyn: (1 2 3) . (4 5 6) = 32");
    assert!(
        sandbox.read_file("build-toolfit/default/compile_commands.json").contains("code=sm_90a")
    );
}

#[test]
#[ignore = "needs CMake and a toolkit"]
fn script_clears_cache_of_another_selection() {
    let sandbox = Sandbox::with_sample("checkout");
    let shared_options =
        "--set build_dir=build-toolfit/default --set python=off --set opencl=off --set blas=off";
    generate_with_tools(
        &sandbox,
        &format!("{shared_options} {GPU_OPTIONS} --preset cuda --set cuda=13.2"),
    );
    // The second preset inherits the search paths of the first.
    sandbox
        .run_toolfit(&format!(
            "generate {shared_options} {GPU_OPTIONS} --preset default --set cuda=12.4"
        ))
        .assert_exit_code(0);
    run_script(&sandbox).assert_exit_code(0);
    run_sample(&sandbox).assert_stdout_contains("nvcc 12.4.");
    ProcessOutput::capture_command(&mut create_isolated_command(
        sandbox.get_path(".toolfit/cuda/build_unix.sh"),
    ))
    .assert_exit_code(0);
    run_sample(&sandbox).assert_stdout_contains("nvcc 13.2.");
}

#[test]
#[ignore = "needs CMake 3.20 and 4, conda's GCC, and make"]
fn oldest_and_newest_cmake_accept_presets() {
    let sandbox = Sandbox::with_sample("checkout");
    generate_with_tools(&sandbox, "--set compiler=gcc@15 --set generator=make");
    for cmake in ["python-3.12/bin/cmake", "wheels/bin/cmake"] {
        run_preset(&sandbox, get_tool_path(cmake), &[]);
        run_sample(&sandbox)
            .assert_stdout_contains("GCC 15.")
            .assert_stdout_contains("= 32")
            .assert_stdout_contains("Python    3.12.");
        remove_build_directory(&sandbox);
    }
}

#[test]
#[ignore = "needs CMake and a toolkit"]
fn paths_with_special_characters_reach_cmake_unchanged() {
    let sandbox = Sandbox::with_sample("R&D (x86) 100%! é");
    let toolkit = sandbox.get_path("../CUDA & more (x86) 50%! ü");
    ProcessOutput::capture_command(
        Command::new("cp").arg("-a").arg(get_tool_path("cuda-12.4")).arg(&toolkit),
    )
    .assert_exit_code(0);
    let pin = format!("cuda={}", toolkit.display());
    sandbox.run_with_args(&format!("generate {GPU_OPTIONS} --set"), &[&pin]).assert_exit_code(0);
    run_script(&sandbox).assert_exit_code(0);
    run_sample(&sandbox).assert_stdout_contains("nvcc 12.4.");
    remove_build_directory(&sandbox);
    run_preset(&sandbox, "/usr/bin/cmake", &[]);
    run_sample(&sandbox).assert_stdout_contains("nvcc 12.4.");
}

#[test]
#[ignore = "needs CMake"]
fn special_characters_survive_sh_cmake_and_json() {
    let project = EchoProject::new("[ -z|~éЖ]");
    project.sandbox.run_toolfit("generate").assert_exit_code(0);
    run_script(&project.sandbox).assert_exit_code(0);
    project.assert_received(&["define", "variable", "argument"]);
    remove_build_directory(&project.sandbox);
    run_preset(&project.sandbox, "/usr/bin/cmake", &[]);
    project.assert_received(&["define", "variable"]);
}

#[test]
#[ignore = "needs shellcheck"]
fn scripts_of_every_target_pass_shellcheck() {
    let machine = TWO_TOOLKITS.replace("3.10.4", "3.12.4");
    for target in TargetRegistry::get_built_in_targets()
        .iter_targets()
        .filter(|target| target.supports_os(Os::Linux))
    {
        let sandbox = Sandbox::create_empty();
        sandbox.write_file("../machine.toml", &machine);
        sandbox
            .run_with_machine_file(&format!("generate --target {}", target.name))
            .assert_exit_code(0);
        let scripts =
            ["build_unix.sh", ".toolfit/default/env.sh"].map(|file| sandbox.get_path(file));
        ProcessOutput::capture_command(Command::new("shellcheck").args(scripts))
            .assert_exit_code(0);
    }
}

#[test]
#[ignore = "needs CMake 4"]
fn cmake_4_builds_and_installs_an_old_project() {
    let sandbox = Sandbox::create_empty();
    let project = "cmake_minimum_required(VERSION 2.8)\nproject(old NONE)\ninstall(FILES CMakeLists.txt DESTINATION .)";
    sandbox.write_file("CMakeLists.txt", project);
    let mut generate = sandbox.build_command(&["generate"]);
    ProcessOutput::capture_command(generate.env("PATH", get_tool_path("wheels/bin")))
        .assert_exit_code(0)
        .assert_stdout_contains("CMake 4.");
    ProcessOutput::capture_command(
        create_isolated_command(sandbox.get_path("build_unix.sh")).env("RUN_INSTALL", "1"),
    )
    .assert_exit_code(0);
    assert_eq!(sandbox.read_file("build-toolfit/default/install/CMakeLists.txt"), project);
}

#[test]
#[ignore = "needs CMake"]
fn script_stops_at_first_failed_step() {
    let sandbox = Sandbox::with_sample("checkout");
    sandbox.write_script("../python/bin/python3", "echo Python 3.12.0");
    sandbox.run_toolfit("generate --set python=../python").assert_exit_code(0);
    sandbox.write_file("main.cpp", "not C++");
    let failed = run_script(&sandbox).assert_exit_code(1).assert_stderr_contains("FAILED: Build");
    assert!(!failed.stdout.contains(ui_text::SCRIPT_SUCCEEDED));
    sandbox.write_file("CMakeLists.txt", "not CMake");
    run_script(&sandbox).assert_exit_code(1).assert_stderr_contains("FAILED: Configure");
    std::fs::remove_dir_all(sandbox.get_path("../python")).unwrap();
    run_script(&sandbox).assert_exit_code(1).assert_stderr_contains("python/bin/python3");
}

#[test]
#[ignore = "needs CMake and three toolkits"]
fn switching_presets_selects_nvcc_without_rebuilding() {
    let sandbox = Sandbox::with_sample("checkout");
    for (name, cuda) in [("old", "12.4"), ("new", "12.9")] {
        let only_cuda = "--set python=off --set opencl=off --set blas=off --set cudnn=off";
        sandbox
            .run_toolfit(&format!("preset save {name} --set cuda={cuda} {GPU_OPTIONS} {only_cuda}"))
            .assert_exit_code(0);
    }
    let build_preset = |name: &str, use_script: bool, expected_nvcc: &str| {
        sandbox
            .run_with_args(&format!("preset use {name} --search"), &[&get_tools_dir()])
            .assert_exit_code(0);
        let run_cmake = |args: String| {
            ProcessOutput::capture_command(
                create_isolated_command("/usr/bin/cmake")
                    .args(args.split(' '))
                    .current_dir(&sandbox.checkout),
            )
        };
        let output = if use_script {
            run_script(&sandbox)
        } else {
            run_cmake(format!("--preset toolfit-{name}")).assert_exit_code(0);
            run_cmake(format!("--build --preset toolfit-{name}"))
        };
        ProcessOutput::capture_command(&mut create_isolated_command(
            sandbox.get_path(&format!("build-toolfit/{name}/sample")),
        ))
        .assert_stdout_contains(expected_nvcc);
        output.assert_exit_code(0)
    };
    build_preset("old", true, "nvcc 12.4.");
    build_preset("new", false, "nvcc 12.9.");
    build_preset("old", false, "nvcc 12.4.").assert_stdout_contains("no work to do");
    build_preset("new", true, "nvcc 12.9.").assert_stdout_contains("no work to do");

    sandbox.run_toolfit("preset save old --set cuda=13.2").assert_exit_code(0);
    build_preset("old", false, "nvcc 13.2.");
    sandbox.run_toolfit("preset save new --set cuda=12.4").assert_exit_code(0);
    build_preset("new", true, "nvcc 12.4.");
}
