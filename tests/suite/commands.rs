//! The command-line interface: commands, JSON output and exit codes.

use serde_json::json;
use toolfit::base::list_preset_assets;
use toolfit::machine::list_example_machines;

use crate::support::{ProcessOutput, Sandbox, TWO_TOOLKITS};

#[test]
fn wizard_without_terminal_suggests_generate() {
    Sandbox::with_cmake_project()
        .run_toolfit("")
        .assert_exit_code(2)
        .assert_stderr_contains("toolfit generate");
}

#[test]
fn check_reports_in_json_and_writes_nothing() {
    let sandbox = Sandbox::with_cmake_project();
    let files_before = sandbox.read_all_files();
    let output = sandbox
        .run_with_machine_file("check --json --set compiler=gcc@14 --set cuda=12.4")
        .assert_exit_code(1);
    let report = output.parse_json();
    assert_eq!(report["verdict"], "fail");
    assert_eq!(
        report["selection"]["compiler"],
        json!({ "kind": "gcc", "version": "14.2.0", "glibc": "2.39" })
    );
    assert_eq!(report["selection"]["cudnn"], json!(null));
    assert_eq!(report["selection"]["arch"], json!(["86"]));
    assert_eq!(report["selection"]["generator"], "ninja");
    assert_eq!(report["findings"][0]["rule"], "host-compiler-unsupported/gcc");
    assert_eq!(report["findings"][0]["fixes"][0]["set"], json!({ "compiler": "gcc@12.2" }));
    assert_eq!((output.stderr.as_str(), sandbox.read_all_files()), ("", files_before));
}

#[test]
fn unknown_verdict_lists_checks_that_could_not_be_run() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("../machine.toml", "format = 1\nos = 'linux'");
    let report = sandbox.run_with_machine_file("check --json").assert_exit_code(0).parse_json();
    assert_eq!(report["verdict"], "unknown");
    let text = sandbox.run_with_machine_file("check").stdout;
    let verdict_line = text.lines().last().unwrap();
    for finding in report["findings"].as_array().unwrap() {
        let is_listed = verdict_line.contains(finding["rule"].as_str().unwrap());
        assert_eq!(is_listed, finding["severity"] == "unknown", "{text}");
    }
}

#[test]
fn verbose_check_gives_reason_for_each_candidate() {
    let sandbox = Sandbox::with_cmake_project();
    let report = sandbox
        .run_with_machine_file("check --verbose --json --set compiler=gcc@14")
        .assert_exit_code(0)
        .parse_json();
    let text_report = sandbox
        .run_with_machine_file("check --verbose --set compiler=gcc@14")
        .assert_exit_code(0)
        .stdout;
    let cases = [
        ("cuda", "CUDA 12.4", ["GCC", "13"]),
        ("compiler", "GCC 12.2.0", ["GCC 14.2.0", "compiler=gcc@14"]),
    ];
    for (component, label, fragments) in cases {
        let mut candidates = report["candidates"][component].as_array().unwrap().iter();
        let candidate = candidates
            .find(|candidate| candidate["install"].as_str().unwrap().starts_with(label))
            .unwrap();
        let reason = candidate["reason"].as_str().unwrap();
        assert_eq!(candidate["chosen"], false);
        assert!(fragments.iter().all(|fragment| reason.contains(fragment)), "{reason}");
        assert!(text_report.contains(reason), "{text_report}");
    }
}

#[test]
fn detect_json_has_machine_file_structure() {
    let report = Sandbox::with_cmake_project()
        .run_with_machine_file("detect --json")
        .assert_exit_code(0)
        .parse_json();
    assert_eq!((&report["format"], &report["os"]), (&json!(1), &json!("linux")));
    assert_eq!(report["cuda"], json!([{ "version": "12.9" }, { "version": "12.4" }]));
}

#[test]
fn saved_machine_file_round_trips() {
    let sandbox = Sandbox::with_cmake_project();
    let report =
        sandbox.run_toolfit("detect --json --save ../saved.toml").assert_exit_code(0).parse_json();
    assert_eq!(report["os"], std::env::consts::OS);
    let saved = sandbox
        .run_toolfit("detect --json --machine ../saved.toml")
        .assert_exit_code(0)
        .parse_json();
    assert_eq!(saved["compiler"], report["compiler"]);
}

#[test]
fn machine_directory_is_grouped_by_cause() {
    let sandbox = Sandbox::create_empty();
    let only_gcc_15 = TWO_TOOLKITS.replace("14.2.0", "15.1.0").replace("12.2.0", "15.2.0");
    for (name, text) in [("ada", TWO_TOOLKITS), ("bo", &only_gcc_15), ("cy", &only_gcc_15)] {
        sandbox.write_file(&format!("class/{name}.toml"), text);
    }
    let output = sandbox.run_toolfit("check --machine class --set cuda=on").assert_exit_code(1);
    let first_cells: Vec<&str> = output
        .stdout
        .lines()
        .filter_map(|line| line.split("  ").find(|cell| !cell.is_empty()))
        .collect();
    let group = "fail: host-compiler-unsupported (2)";
    assert_eq!(first_cells, [group, "bo.toml", "cy.toml", "pass (1)", "ada.toml"]);

    sandbox.write_file("class/di.toml", "os = linux");
    let report =
        sandbox.run_toolfit("check --machine class --json").assert_exit_code(2).parse_json();
    assert_eq!(report["machines"].as_array().unwrap().len(), 4);
}

#[test]
fn every_example_machine_and_preset_gives_a_verdict() {
    let sandbox = Sandbox::create_empty();
    for example in list_example_machines() {
        let output = sandbox.run_with_args("check --json --machine", &[example.get_stem()]);
        assert_eq!(
            output.exit_code,
            Some((example.get_stem() == "windows-bare").into()),
            "{output:?}"
        );
    }
    for preset in list_preset_assets() {
        sandbox
            .run_with_args("check --machine linux-workstation --preset", &[preset.get_stem()])
            .assert_exit_code(0);
    }
}

#[test]
fn team_preset_overrides_user_and_built_in_presets() {
    let sandbox = Sandbox::with_cmake_project();
    let get_python_version = || {
        sandbox
            .run_with_machine_file("check --json --preset cuda")
            .assert_exit_code(0)
            .get_selected_version("python")
    };
    assert_eq!(get_python_version(), "3.10.4");
    sandbox.write_file("../config/presets/cuda.toml", "format = 1\npython = 'off'");
    assert_eq!(get_python_version(), "none");
    sandbox.write_file(".config/toolfit/presets/cuda.toml", "format = 1\npython = 3.1");
    assert_eq!(get_python_version(), "3.1.5");
}

#[test]
fn target_is_inferred_from_checkout() {
    let cases: [(&str, &[&str], &str); 7] = [
        ("OpenCV", &["modules/core/CMakeLists.txt"], "opencv"),
        ("Darknet", &["CM_version.cmake", "src-lib/CMakeLists.txt"], "darknet-hank"),
        ("other", &[], "cmake"),
        ("Caffe", &[], "caffe"),
        ("Caffe", &["cmake/WindowsDownloadPrebuiltDependencies.cmake"], "caffe-windows"),
        ("Darknet", &["include/darknet.h", "DarknetConfig.cmake.in"], "darknet"),
        ("llama.cpp", &["ggml/CMakeLists.txt"], "llama-cpp"),
    ];
    for (project, files, expected_target) in cases {
        let sandbox = Sandbox::with_cmake_project();
        sandbox.write_file("CMakeLists.txt", format!("project(\"{project}\" C CXX)"));
        for file in files {
            sandbox.write_file(file, "");
        }
        assert_eq!(
            sandbox.run_with_machine_file("detect --json").parse_json()["checkout"]["target"],
            expected_target
        );
    }
}

#[test]
fn closed_pipe_is_not_an_error_and_piped_output_has_no_color() {
    let sandbox = Sandbox::with_cmake_project();
    let command_lines =
        ["explain", "completions zsh", "schema target", "check --json", "grid", "--help"];
    for command_line in command_lines {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.build_command(&command_line.split(' ').collect::<Vec<_>>());
        let closed_output = ProcessOutput::capture_command(command.stdout(writer));
        let open_output = sandbox.run_toolfit(command_line);
        assert_eq!(
            (closed_output.exit_code, closed_output.stderr.as_str()),
            (open_output.exit_code, ""),
            "{command_line}"
        );
        assert!(!open_output.stdout.contains('\x1b'), "{command_line}");
    }
}

#[test]
fn completions_and_man_pages_list_commands() {
    let sandbox = Sandbox::create_empty();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox
            .run_toolfit(&format!("completions {shell}"))
            .assert_exit_code(0)
            .assert_stdout_contains("diagnose")
            .assert_stdout_contains("dry-run");
    }
    sandbox.run_toolfit("manual man1").assert_exit_code(0);
    assert!(sandbox.read_file("man1/toolfit.1").contains("Exit codes"));
    assert!(sandbox.read_file("man1/toolfit-preset-save.1").contains("team"));
}

#[test]
fn replay_ignores_local_state_and_configuration() {
    let sandbox = Sandbox::with_cmake_project();
    let recorded = sandbox.run_toolfit("detect --json --record ../host.toml").assert_exit_code(0);
    for file in [".toolfit/active", ".config/toolfit/targets/a.toml", "../config/places.toml"] {
        sandbox.write_file(file, "= invalid");
    }
    sandbox.run_toolfit("detect").assert_exit_code(2);
    let replayed = sandbox.run_toolfit("detect --json --replay ../host.toml").assert_exit_code(0);
    assert_eq!(replayed.parse_json(), recorded.parse_json());
}

fn generate_with_log_filter(sandbox: &Sandbox, filter: &str) -> ProcessOutput {
    let args = "generate --json --machine ../machine.toml --set define.TOKEN=secret-value";
    let mut command = sandbox.build_command(&args.split(' ').collect::<Vec<_>>());
    command.env("TOOLFIT_LOG", filter).env("API_KEY", "secret-value");
    let output = ProcessOutput::capture_command(&mut command).assert_exit_code(0);
    assert_eq!(output.parse_json()["verdict"], "pass");
    output
}

#[test]
fn log_names_preset_and_files_but_no_values() {
    let output = generate_with_log_filter(&Sandbox::with_cmake_project(), "trace")
        .assert_stderr_contains("preset=default")
        .assert_stderr_contains("define.TOKEN")
        .assert_stderr_contains("selection.toml");
    assert!(!output.stderr.contains("secret-value"), "{}", output.stderr);
}

#[test]
fn log_filter_selects_modules() {
    let sandbox = Sandbox::with_cmake_project();
    let output = generate_with_log_filter(&sandbox, "toolfit::storage=debug");
    assert!(!output.stderr.is_empty());
    assert!(output.stderr.lines().all(|line| line.contains("toolfit::storage")), "{output:?}");
    assert_eq!(generate_with_log_filter(&sandbox, "").stderr, "");
    generate_with_log_filter(&sandbox, "toolfit=invalid").assert_stderr_contains("TOOLFIT_LOG");
}
