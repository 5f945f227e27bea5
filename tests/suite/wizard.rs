//! End-to-end tests of the wizard in a pseudo-terminal.

use std::process::Command;

use crate::support::pty::{DOWN, ENTER, LEFT, PtySession};
use crate::support::{ProcessOutput, Sandbox, TWO_TOOLKITS};
use crate::ui_text;

fn spawn_with_machine_file(text: &str) -> (Sandbox, PtySession) {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("../machine.toml", text);
    let terminal = PtySession::spawn_toolfit(&sandbox, "--machine ../machine.toml");
    (sandbox, terminal)
}

#[test]
fn accepting_defaults_matches_generate() {
    let (sandbox, mut terminal) = spawn_with_machine_file(TWO_TOOLKITS);
    assert_eq!(terminal.accept_steps(&ui_text::WIZARD_STEPS).wait_for_exit(), 0);
    terminal.wait_for_text("build_unix.sh");
    assert_eq!(
        sandbox
            .run_with_machine_file("generate --dry-run --fresh --json")
            .assert_exit_code(0)
            .parse_json()["diff"],
        ""
    );
}

#[test]
fn step_marks_incompatible_install_with_rule() {
    let sandbox = Sandbox::with_cmake_project();
    let mut terminal = PtySession::spawn_toolfit(&sandbox, "--machine linux-workstation");
    terminal
        .accept_steps(&ui_text::WIZARD_STEPS[..2])
        .wait_for_text(ui_text::CURSOR_ON_SELECTED_CUDA_12_9)
        .wait_for_text(ui_text::WARNING_CUDA_12_4)
        .press_keys("k");
    terminal
        .wait_for_text(ui_text::CURSOR_ON_INCOMPATIBLE_CUDA_13_0)
        .wait_for_text("driver-too-old");
}

#[test]
fn navigating_back_preserves_choices() {
    let (sandbox, mut terminal) = spawn_with_machine_file(TWO_TOOLKITS);
    terminal
        .accept_steps(&ui_text::WIZARD_STEPS[..2])
        .wait_for_step("CUDA")
        .press_keys(DOWN)
        .wait_for_text(ui_text::ALSO_CHANGED_COMPILER);
    terminal.accept_steps(&ui_text::WIZARD_STEPS[2..9]).wait_for_step("Review");
    for step in ui_text::WIZARD_STEPS[..9].iter().rev() {
        terminal.press_keys(LEFT).wait_for_step(step);
    }
    terminal
        .press_keys(LEFT)
        .wait_for_text("cpu-only")
        .press_keys(LEFT)
        .wait_for_text(ui_text::CONTINUE_WITH_PROJECT)
        .press_keys(ENTER);
    assert_eq!(terminal.accept_steps(&ui_text::WIZARD_STEPS).wait_for_exit(), 0);
    assert_eq!(sandbox.run_with_machine_file("check --json").get_selected_version("cuda"), "12.4");
}

#[test]
fn disabling_gpu_requires_confirmation() {
    let (sandbox, mut terminal) =
        spawn_with_machine_file(&TWO_TOOLKITS.replace("12.9", "9.0").replace("12.4", "9.1"));
    terminal
        .accept_steps(&ui_text::WIZARD_STEPS[..3])
        .wait_for_text(ui_text::GPU_UNUSED_WARNING)
        .press_keys("c");
    assert_eq!(terminal.accept_steps(&ui_text::WIZARD_STEPS[4..]).wait_for_exit(), 0);
    assert!(sandbox.read_file(".toolfit/default/selection.toml").contains("cuda = \"off\""));
}

#[test]
fn typed_architecture_is_validated_and_fix_key_applies_fix() {
    let (sandbox, mut terminal) = spawn_with_machine_file(TWO_TOOLKITS);
    terminal
        .accept_steps(&ui_text::WIZARD_STEPS[..3])
        .wait_for_step(ui_text::ARCH_STEP)
        .press_keys("pampere\r");
    terminal
        .wait_for_text("`ampere`")
        .press_keys("\x15sm_90\r")
        .accept_steps(&ui_text::WIZARD_STEPS[4..9]);
    terminal
        .wait_for_text(ui_text::VERDICT_FAIL)
        .wait_for_text("no-kernel-image")
        .press_keys(ENTER);
    terminal
        .wait_for_text(ui_text::FIX_AVAILABLE)
        .press_keys("f")
        .wait_for_text(ui_text::VERDICT_PASS)
        .press_keys(ENTER);
    assert_eq!(terminal.wait_for_exit(), 0);
    assert!(sandbox.read_file(".toolfit/default/cache.cmake").contains("86-real"));
}

#[test]
fn typed_path_is_validated_and_saved() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_script("../my gcc/bin/g++", "echo 'gcc version 9.9.9'");
    sandbox.write_file("../empty/README", "");
    let mut terminal = PtySession::spawn_toolfit(&sandbox, "");
    terminal
        .accept_steps(&ui_text::WIZARD_STEPS[..1])
        .wait_for_text(ui_text::HINT_PATH)
        .press_keys("p../empty\r")
        .wait_for_text("bin/g++");
    terminal
        .press_keys("p../my gcc\r")
        .wait_for_text(ui_text::CURSOR_ON_SELECTED_GCC_9_9_9)
        .press_keys("qq");
    assert_eq!(terminal.wait_for_exit(), 0);
    sandbox
        .run_toolfit("detect --source ..")
        .assert_exit_code(0)
        .assert_stdout_contains("GCC 9.9.9");
}

#[test]
fn accepting_defaults_does_not_overwrite_user_script() {
    let (sandbox, mut terminal) = spawn_with_machine_file(TWO_TOOLKITS);
    sandbox.write_file("build_unix.sh", "mine");
    terminal
        .accept_steps(&ui_text::WIZARD_STEPS)
        .wait_for_text(ui_text::WRITE_BLOCKED)
        .press_keys(DOWN)
        .press_keys(ENTER);
    assert_eq!(terminal.wait_for_exit(), 0);
    assert_eq!(sandbox.read_file(".toolfit/backups/1/build_unix.sh"), "mine");
}

#[test]
fn example_machine_generates_files_without_checkout() {
    let sandbox = Sandbox::create_empty();
    let mut terminal = PtySession::spawn_toolfit(&sandbox, "");
    terminal
        .wait_for_text(ui_text::TRY_EXAMPLE_MACHINE)
        .press_keys("G\r")
        .wait_for_text(">  windows-laptop")
        .press_keys(ENTER);
    assert_eq!(terminal.accept_steps(&ui_text::WIZARD_STEPS).wait_for_exit(), 0);
    assert!(sandbox.read_file("toolfit-example/build_win.cmd").contains("vcvarsall.bat"));
}

#[test]
fn welcome_screen_extracts_sample_or_opens_directory() {
    let sandbox = Sandbox::create_empty();
    sandbox.write_file("mine/CMakeLists.txt", "project(mine)");
    let mut terminal = PtySession::spawn_toolfit(&sandbox, "");
    terminal
        .wait_for_text(ui_text::EXTRACT_SAMPLE)
        .press_keys("gj\r")
        .wait_for_text(ui_text::EXTRACT_PROMPT)
        .press_keys(ENTER);
    terminal
        .wait_for_text(&format!("{} toolfit-sample", ui_text::PROJECT_DESCRIPTION))
        .press_keys("hh")
        .wait_for_text(ui_text::CONTINUE_WITH_PROJECT);
    terminal
        .press_keys("j\rnowhere\r")
        .wait_for_text(ui_text::NO_PROJECT_IN_DIRECTORY)
        .press_keys("\x15mine\r");
    terminal.wait_for_text(&format!("{} mine", ui_text::PROJECT_DESCRIPTION)).press_keys("q");
    assert_eq!(terminal.wait_for_exit(), 0);
    assert!(sandbox.read_file("toolfit-sample/kernel.cu").contains("__global__"));
}

#[test]
fn missing_cmake_prints_install_command() {
    let sandbox = Sandbox::with_cmake_project();
    let mut terminal = PtySession::spawn_toolfit(&sandbox, "--machine windows-bare");
    terminal
        .accept_steps(&ui_text::WIZARD_STEPS[..2])
        .wait_for_text(ui_text::HINT_CPU_ONLY)
        .press_keys("c")
        .accept_steps(&ui_text::WIZARD_STEPS[4..9]);
    terminal
        .wait_for_text(ui_text::INSTALL_PLAN_ROW)
        .wait_for_text(ui_text::INSTALL_PLAN_HEADING)
        .press_keys("qq");
    assert_eq!(terminal.wait_for_exit(), 0);
    terminal.wait_for_text("winget install Kitware.CMake --version");
}

#[test]
fn first_frame_is_drawn_before_detection_finishes() {
    let sandbox = Sandbox::with_cmake_project();
    let gate = sandbox.get_path("../gate");
    let blocking_script =
        format!("until [ -e '{}' ]; do sleep 0.01; done; echo 'gcc version 9.9.9'", gate.display());
    sandbox.write_script("../slow/bin/g++", &blocking_script);
    let mut terminal = PtySession::spawn_toolfit(&sandbox, "--search ../slow");
    terminal.wait_for_text(ui_text::DETECTION_IN_PROGRESS).press_keys(ENTER);
    sandbox.write_file("../gate", "");
    terminal.wait_for_step("Compiler").wait_for_text(ui_text::HINT_PATH);
}

#[test]
fn terminal_is_restored_after_ctrl_c_and_sigterm() {
    let (sandbox, mut terminal) = spawn_with_machine_file(TWO_TOOLKITS);
    let before = sandbox.read_all_files();
    assert_eq!(
        terminal.wait_for_text(ui_text::PROJECT_DESCRIPTION).press_keys("\x03").wait_for_exit(),
        130
    );
    assert_eq!(sandbox.read_all_files(), before);

    let (_sandbox, mut terminal) = spawn_with_machine_file(TWO_TOOLKITS);
    let kill = format!(
        "kill -TERM {}",
        terminal.wait_for_text(ui_text::PROJECT_DESCRIPTION).get_process_id()
    );
    ProcessOutput::capture_command(Command::new("/bin/sh").args(["-c", &kill])).assert_exit_code(0);
    assert_eq!(terminal.wait_for_exit(), 130);
}

#[test]
fn options_step_lists_project_options() {
    let sandbox = Sandbox::with_mock_project("darknet");
    let mut terminal = PtySession::spawn_toolfit(&sandbox, "--machine ../machine.toml");
    terminal.accept_steps(&ui_text::WIZARD_STEPS[..8]);
    terminal.wait_for_step("Options").press_keys("/avx\r").wait_for_text("AVX2");
    terminal.press_keys(" ").wait_for_text("[ ] ENABLE_SSE_AND_AVX_FLAGS").press_keys("\t");
    assert_eq!(terminal.accept_steps(&["Review"]).wait_for_exit(), 0);
    assert!(sandbox.read_file("build_unix.sh").contains("ENABLE_SSE_AND_AVX_FLAGS=OFF"));
}

#[test]
fn configured_checkout_opens_preset_list() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate --set cuda=12.4").assert_exit_code(0);
    for (row, active) in [("2 cpu-only", "cpu-only\n"), ("2 default", "default\n")] {
        let mut terminal = PtySession::spawn_toolfit(&sandbox, "--machine ../machine.toml");
        assert_eq!(terminal.wait_for_text(row).press_keys("2\r").wait_for_exit(), 0);
        assert_eq!(sandbox.read_file(".toolfit/active"), active);
    }
    assert_eq!(sandbox.run_with_machine_file("check --json").get_selected_version("cuda"), "12.4");

    let mut terminal = PtySession::spawn_toolfit(&sandbox, "--machine ../machine.toml");
    terminal
        .wait_for_text("2 cpu-only")
        .press_keys("2x")
        .wait_for_text(ui_text::REMOVE_CPU_ONLY_PROMPT)
        .press_keys("y");
    assert_eq!(
        terminal.wait_for_text(ui_text::REMOVED_CPU_ONLY).press_keys("q").wait_for_exit(),
        0
    );
    assert!(!sandbox.get_path(".toolfit/cpu-only").exists());
}

#[test]
fn review_shows_diff_and_saves_preset() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    let mut terminal = PtySession::spawn_toolfit(&sandbox, "--machine ../machine.toml");
    terminal
        .wait_for_text(ui_text::HINT_EDIT_PRESET)
        .press_keys(ENTER)
        .accept_steps(&ui_text::WIZARD_STEPS[..2])
        .wait_for_step("CUDA")
        .press_keys(DOWN);
    terminal
        .accept_steps(&ui_text::WIZARD_STEPS[2..9])
        .wait_for_step("Review")
        .press_keys("/cache.cmake\rz")
        .wait_for_text("-set(ENV{CUDA_PATH}");
    terminal.press_keys("hhgj\rolder\r").wait_for_text("preset older").press_keys(ENTER);
    assert_eq!(terminal.wait_for_exit(), 0);
    assert_eq!(sandbox.read_file("../config/presets/older.toml"), "format = 1\ncuda = \"12.4\"\n");
    assert_eq!(sandbox.read_file(".toolfit/active"), "older\n");
}

#[test]
fn plain_mode_works_without_terminal() {
    let sandbox = Sandbox::with_cmake_project();
    let run_plain =
        |input: &str| sandbox.run_with_stdin("--plain --machine ../machine.toml", input);
    run_plain("\n\n").assert_usage_error(&[ui_text::INPUT_ENDED]);
    let output =
        run_plain("\n\n9\n?\nz2\n2\nu\n2\np\nRTX 3080, A100\n\n\n\n\n\n\n").assert_exit_code(0);
    assert!(!output.stdout.contains('\x1b'));
    let output = output
        .assert_stdout_contains(ui_text::INVALID_CHOICE)
        .assert_stdout_contains(ui_text::PLAIN_COMPATIBLE_CUDA_12_4)
        .assert_stdout_contains(ui_text::UNDONE);
    output.assert_stdout_contains(ui_text::ALSO_CHANGED_COMPILER).assert_stdout_contains(" 80 86");
    assert!(sandbox.read_file("build_unix.sh").contains("g++-12"));
    assert!(sandbox.read_file(".toolfit/default/cache.cmake").contains("80-real;86-real"));
}

#[test]
fn log_is_printed_after_full_screen_wizard_exits() {
    let sandbox = Sandbox::with_cmake_project();
    let mut command = PtySession::build_toolfit_command(&sandbox, "--machine ../machine.toml");
    command.env("TOOLFIT_LOG", "toolfit::storage=debug");
    let mut terminal = PtySession::spawn_command(command);
    assert_eq!(terminal.accept_steps(&ui_text::WIZARD_STEPS).wait_for_exit(), 0);
    // Output that was printed on the alternate screen would be gone by now.
    terminal.wait_for_text("DEBUG");
}
