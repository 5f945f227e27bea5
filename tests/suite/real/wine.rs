//! Runs `toolfit.exe` under Wine with the Windows builds of CMake, Ninja, CUDA, cuDNN and Python.
//! Visual Studio is the mock in `tests/mock-msvc/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use portable_pty::CommandBuilder;
use serde_json::{Value, json};

use super::get_tool_path;
use super::special_characters::EchoProject;
use crate::support::pty::PtySession;
use crate::support::{ProcessOutput, Sandbox, TOOLFIT, get_repository_path};
use crate::ui_text;

const TARGET: &str = "x86_64-pc-windows-msvc";
const VISUAL_STUDIO_DIR: &str = r"C:\Program Files (x86)\R&D 100%!\VS";
const OLDER_TOOLSET: &str = "--set compiler=msvc@14.38";

/// The path of `toolfit.exe`. Initialization builds it and sets up Wine's `C:` drive and registry.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    // Unlike `cargo build`, this shares its artifacts with the test run under Wine.
    let mut cargo = Command::new(env!("CARGO"));
    ProcessOutput::capture_command(
        cargo.args(["test", "--no-run", "--target", TARGET]).current_dir(get_repository_path("")),
    )
    .assert_exit_code(0);
    install_mock_visual_studio();
    let entries = [
        (r"HKCU\Software\Python\ContinuumAnalytics\3.12\InstallPath", "/ve", r"C:\rig\python"),
        (
            r"HKLM\Software\NVIDIA Corporation\GPU Computing Toolkit\CUDA\v13.5",
            "/v InstallDir",
            r"C:\rig\cuda\nvidia\cu13",
        ),
    ];
    for (key, name, value) in entries {
        let mut reg = Command::new("wine");
        ProcessOutput::capture_command(
            reg.args(["reg", "add", key]).args(name.split(' ')).args(["/d", value, "/f"]),
        )
        .assert_exit_code(0);
    }
    Path::new(TOOLFIT).ancestors().nth(2).unwrap().join(TARGET).join("debug/toolfit.exe")
});

fn to_unix_path(path: &str) -> PathBuf {
    get_tool_path("rig/prefix/drive_c").join(path[3..].replace('\\', "/"))
}

fn write_to_drive_c(path: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(to_unix_path(path).parent().unwrap()).unwrap();
    fs::write(to_unix_path(path), bytes).unwrap();
}

/// The real vswhere finds no instance under Wine, so detection finds the mock by its `state.json`.
fn install_mock_visual_studio() {
    let mock_exe = get_tool_path("rig/mock-msvc.exe");
    let wine_dir = get_tool_path("rig");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--target", TARGET]);
    rustc.arg(format!("-Clinker={}", wine_dir.join("bin/rig-lld-link").display()));
    ProcessOutput::capture_command(
        rustc.arg(get_repository_path("tests/mock-msvc/tools.rs")).arg("-o").arg(&mock_exe),
    )
    .assert_exit_code(0);
    for toolset in ["14.38.33130", "14.44.35207"]
        .map(|name| format!(r"{VISUAL_STUDIO_DIR}\VC\Tools\MSVC\{name}"))
    {
        write_to_drive_c(
            &format!(r"{toolset}\include\yvals_core.h"),
            "expected CUDA 12.4 or newer",
        );
        for name in ["cl", "link", "lib", "rc", "mt"] {
            write_to_drive_c(
                &format!(r"{toolset}\bin\Hostx64\x64\{name}.exe"),
                fs::read(&mock_exe).unwrap(),
            );
        }
    }

    let libgcc = ProcessOutput::capture_command(
        Command::new("x86_64-w64-mingw32-g++-win32").arg("-print-libgcc-file-name"),
    );
    let gcc = format!("Z:{}", Path::new(&libgcc.stdout).parent().unwrap().display());
    let mingw = "Z:/usr/x86_64-w64-mingw32";
    let includes = format!(
        "{gcc}/include/c++;{gcc}/include/c++/x86_64-w64-mingw32;C:/rig/clang/ziglang/lib/include;{mingw}/include"
    );
    let vcvarsall =
        fs::read_to_string(get_repository_path("tests/mock-msvc/vcvarsall.bat")).unwrap();
    let vcvarsall = vcvarsall
        .replace("@ROOT@", &VISUAL_STUDIO_DIR.replace('%', "%%"))
        .replace("@INCLUDE@", &includes)
        .replace("@LIB@", &format!("{mingw}/lib;{gcc}"));
    write_to_drive_c(
        &format!(r"{VISUAL_STUDIO_DIR}\VC\Auxiliary\Build\vcvarsall.bat"),
        vcvarsall.replace('\n', "\r\n"),
    );

    let state = json!({ "installationPath": VISUAL_STUDIO_DIR, "installationVersion": "17.14.0" });
    write_to_drive_c(
        r"C:\ProgramData\Microsoft\VisualStudio\Packages\_Instances\mock\state.json",
        state.to_string(),
    );
    write_to_drive_c(
        r"C:\Program Files (x86)\Windows Kits\10\Include\10.0.22621.0\um\Windows.h",
        "",
    );
    let vswhere = fs::read(to_unix_path(r"C:\rig\vswhere\Library\bin\vswhere.exe")).unwrap();
    write_to_drive_c(
        r"C:\Program Files (x86)\Microsoft Visual Studio\Installer\vswhere.exe",
        vswhere,
    );
}

fn run_under_wine(sandbox: &Sandbox, line: &str) -> ProcessOutput {
    let mut wine = Command::new("wine");
    wine.arg(&*PROGRAM).args(line.split_whitespace()).current_dir(&sandbox.checkout);
    ProcessOutput::capture_command(
        wine.env("TOOLFIT_CONFIG_DIR", format!("Z:{}", sandbox.get_path("../config").display())),
    )
}

/// Runs `lines` as a batch file in the checkout, with conflicting compiler variables set.
fn run_batch(sandbox: &Sandbox, lines: &str) -> ProcessOutput {
    sandbox.write_file(
        "test.cmd",
        format!("@echo off\n{lines}\nexit /b %errorlevel%\n").replace('\n', "\r\n"),
    );
    let mut cmd = Command::new("wine-cmd-utf8");
    cmd.args(["/c", "test.cmd"]).current_dir(&sandbox.checkout).env("WINEPATH", "");
    let output = ProcessOutput::capture_command(cmd.envs([
        ("INCLUDE", r"C:\other"),
        ("CXX", "nothing.exe"),
        ("CL", "/bad"),
    ]));
    // Wine's cmd continues after a syntax error, whereas Windows aborts the script.
    assert!(!format!("{}{}", output.stdout, output.stderr).contains("Syntax error"), "{output:?}");
    output
}

fn create_toolset_printing_sample(directory: &str) -> Sandbox {
    let sandbox = Sandbox::with_sample(directory);
    sandbox.write_file(
        "main.cpp",
        sandbox.read_file("main.cpp").replace("report_compiler();", "std::puts(MOCK_TOOLSET);"),
    );
    sandbox
}

#[test]
#[ignore = "needs the Wine environment"]
fn detects_real_installs_and_registry_entries() {
    let machine = run_under_wine(&Sandbox::create_empty(), r"detect --json --search C:\rig\cudnn")
        .assert_exit_code(0)
        .parse_json();
    let get_only_install = |list: &str| -> &Value {
        assert_eq!(machine[list].as_array().unwrap().len(), 1, "{machine:#}");
        &machine[list][0]
    };
    let assert_prefix = |install: &Value, field: &str, prefix: &str| {
        assert!(install[field].as_str().unwrap().starts_with(prefix), "{install:#}");
    };
    let [cuda, cudnn, python] = ["cuda", "cudnn", "python"].map(get_only_install);
    assert_prefix(cuda, "nvcc", "13.5.");
    assert_eq!(cuda["found"], json!(["registry"]));
    assert_eq!(cuda["limits"]["max_msvc"], 1959);
    assert_prefix(cudnn, "version", "9.");
    assert_eq!(cudnn["lacks"], json!(["library"]));
    assert_prefix(python, "version", "3.12.");
    assert_eq!(python["found"], json!(["conda", "registry"]));
    assert_eq!(python["bits"], 64);
    assert_prefix(&machine["tool"][0], "version", "4.");
    assert_prefix(&machine["tool"][1], "name", "ninja");
    assert_prefix(&machine["compiler"][1], "version", "14.38.");
    assert_eq!(machine["compiler"][1]["found"], json!(["state.json"]));
    assert_eq!(machine["notes"], Value::Null);
}

#[test]
#[ignore = "needs the Wine environment"]
fn script_builds_with_selected_toolset() {
    let sandbox = create_toolset_printing_sample("R&D (x86) 100%! Jürgen");
    run_under_wine(&sandbox, &format!("generate {OLDER_TOOLSET}")).assert_exit_code(0);
    run_batch(&sandbox, "call build_win.cmd")
        .assert_exit_code(0)
        .assert_stdout_contains("MSVC 14.38.33130")
        .assert_stdout_contains(ui_text::SCRIPT_SUCCEEDED);
    let batch_lines = "call .toolfit\\default\\env.cmd\nbuild-toolfit\\default\\sample.exe";
    run_batch(&sandbox, batch_lines)
        .assert_exit_code(0)
        .assert_stdout_contains("14.38.33130")
        .assert_stdout_contains("Python    3.12.");

    sandbox.write_file("main.cpp", "not C++");
    let failed = run_batch(&sandbox, "call build_win.cmd")
        .assert_exit_code(1)
        .assert_stderr_contains("FAILED: Build");
    assert!(!failed.stdout.contains(ui_text::SCRIPT_SUCCEEDED));
}

#[test]
#[ignore = "needs the Wine environment"]
fn cmake_preset_builds_after_env_script() {
    let sandbox = create_toolset_printing_sample("checkout");
    run_under_wine(&sandbox, "generate --set python=off --set opencl=off").assert_exit_code(0);
    assert!(sandbox.read_file("CMakeUserPresets.json").contains(r".toolfit\\default\\env.cmd"));
    let cmake = r"C:\rig\cmake\cmake\data\bin\cmake.exe";
    let lines = format!(
        "call .toolfit\\default\\env.cmd\n{cmake} --preset toolfit-default\n\
         {cmake} --build --preset toolfit-default\nbuild-toolfit\\default\\sample.exe"
    );
    run_batch(&sandbox, &lines).assert_exit_code(0).assert_stdout_contains("14.44.35207");
}

#[test]
#[ignore = "needs the Wine environment"]
fn script_fails_on_missing_toolset_or_file() {
    let sandbox = Sandbox::with_cmake_project();
    LazyLock::force(&PROGRAM);
    let compiler = format!(
        "compiler = [{{ kind = 'msvc', version = '14.30.1', path = '{VISUAL_STUDIO_DIR}' }}]"
    );
    sandbox.write_file("../machine.toml", format!("format = 1\nos = 'windows'\n{compiler}"));
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    run_batch(&sandbox, "call build_win.cmd")
        .assert_exit_code(1)
        .assert_stderr_contains(ui_text::SCRIPT_VCVARS_FAILED);
    sandbox.run_toolfit("generate --machine windows-laptop").assert_exit_code(0);
    run_batch(&sandbox, "call build_win.cmd")
        .assert_exit_code(1)
        .assert_stderr_contains(r#"nvcc.exe" "#);
}

#[test]
#[ignore = "needs the Wine environment"]
fn verify_runs_probes_through_cmd() {
    let verify = format!("verify --json {OLDER_TOOLSET} --set opencl=off");
    let report =
        run_under_wine(&Sandbox::with_sample("checkout"), &verify).assert_exit_code(0).parse_json();
    let probes = report["probes"].as_array().unwrap().iter();
    let outcomes: Vec<_> = probes.map(|probe| [&probe["component"], &probe["status"]]).collect();
    assert_eq!(json!(outcomes), json!([["compiler", "passed"], ["python", "passed"]]));
}

#[test]
#[ignore = "needs the Wine environment"]
fn wizard_accepts_defaults_under_wine() {
    let sandbox = Sandbox::with_sample("checkout");
    let mut wizard = CommandBuilder::new("wine-tui");
    wizard.arg(&*PROGRAM);
    wizard.cwd(&sandbox.checkout);
    wizard.env("TOOLFIT_ASSUME_TERMINAL", "1");
    // Wine starts reading keyboard input only some time after the first frame.
    PtySession::spawn_command(wizard)
        .wait_for_text(ui_text::PROJECT_DETECTED)
        .accept_steps(&ui_text::WIZARD_STEPS)
        .wait_for_text(ui_text::WROTE_WINDOWS_SCRIPT);
    assert!(sandbox.read_file("build_win.cmd").contains("-vcvars_ver=14.44.35207"));
}

#[test]
#[ignore = "needs the Wine environment"]
fn caffe_windows_builds_with_selected_debug_info() {
    let sandbox = Sandbox::with_mock_project("caffe");
    sandbox.write_file("cmake/WindowsDownloadPrebuiltDependencies.cmake", "");
    let options = "--set debug_info=embedded --set RUN_TESTS=1 --set python=on --set cuda=off \
                   --allow python-prebuilt-mismatch --allow python-incomplete";
    let output =
        run_under_wine(&sandbox, &format!("build --verbose {options}")).assert_exit_code(0);
    output
        .assert_stdout_contains("tests ran")
        .assert_stdout_contains(r"Python tests ran in C:\rig\python")
        .assert_stdout_contains(r#"set "PYTHONPATH="#);
    assert!(sandbox.read_file("build-toolfit/default/compile_commands.json").contains("-Z7"));

    let batch_lines = "set USE_NCCL=1\nset RUN_TESTS=0\nset RUN_LINT=1\ncall build_win.cmd";
    let output = run_batch(&sandbox, batch_lines)
        .assert_exit_code(0)
        .assert_stderr_contains("WARNING: USE_NCCL")
        .assert_stdout_contains("lint ran");
    assert!(!output.stdout.contains("tests ran"));
    sandbox.write_file("main.cpp", "not C++");
    let report = run_under_wine(&sandbox, "build --json").assert_exit_code(1).parse_json();
    assert_eq!(report["build"]["status"], "failed");
    assert_eq!(report["build"]["step"], "Build");
}

#[test]
#[ignore = "needs the Wine environment"]
fn special_characters_survive_cmd() {
    // The class excludes the double quote, which `generate` rejects.
    let project = EchoProject::new("[ !#-z|~éЖ]");
    run_under_wine(&project.sandbox, "generate").assert_exit_code(0);
    run_batch(&project.sandbox, "call build_win.cmd").assert_exit_code(0);
    project.assert_received(&["define", "variable", "argument"]);
}
