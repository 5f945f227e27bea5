//! Snapshots of each wizard screen, and input handling.

use std::sync::Arc;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use proptest::prelude::*;
use ratatui::style::Color;
use toolfit::base::{HostPath, Os};
use toolfit::host::{RealHost, ReplayHost};
use toolfit::render::StyledLine;
use toolfit::runner::BuildStatus;
use toolfit::session::{Session, SessionOptions, Workspace};
use toolfit::storage::{Storage, UserConfig};
use toolfit::tui::{App, TaskEvent, TaskResult};

use crate::lessons::start_lessons;
use crate::support::tui_harness::{TuiHarness, create_app};
use crate::support::{Sandbox, TWO_TOOLKITS, create_proptest_config, load_host};
use crate::ui_text;

const PROJECT: &str = "cmake_minimum_required(VERSION 3.20)\nproject(demo)";

/// Adds a project to `host` at a simulated path, so that snapshots are the same on every system.
fn add_project(mut host: ReplayHost) -> ReplayHost {
    let root = HostPath::new("/home/you/toolfit-demo");
    host.files.entry(root.join_path("CMakeLists.txt")).or_default().text = Some(PROJECT.into());
    host.current_dir = Some(root);
    host
}

pub fn open_example_machine(name: &str) -> TuiHarness {
    let options = SessionOptions { machine_file: Some(name.into()), ..SessionOptions::default() };
    TuiHarness::open_session(
        add_project(ReplayHost::new(Os::Linux)),
        UserConfig::default(),
        options,
    )
}

fn open_simulated_host(name: &str) -> TuiHarness {
    TuiHarness::open_session(
        add_project(load_host(name)),
        UserConfig::default(),
        SessionOptions::default(),
    )
}

/// For each `(title, keys)` in `frames`, presses `keys` and appends the screen under `title`.
fn capture_screens(wizard: &mut TuiHarness, frames: &[(&str, &str)]) -> String {
    let mut screens = Vec::new();
    for (title, keys) in frames {
        screens.push(format!("## {title}\n{}", wizard.press_keys(keys).get_screen_text()));
    }
    screens.join("\n")
}

#[test]
fn wizard_steps() {
    let frames = [
        ("Project", ""),
        ("Compiler incompatible with CUDA", "\nk"),
        ("CUDA", "j\n"),
        ("Architectures", "\n"),
        ("cuDNN", "\n"),
        ("BLAS", "\n"),
        ("Incompatible Python", "\nj"),
        ("OpenCL", "k\n"),
        ("Options", "\n"),
        ("Review", "\n"),
        ("File preview", "jjj"),
    ];
    insta::assert_snapshot!(capture_screens(&mut open_example_machine("windows-laptop"), &frames));
}

#[test]
fn overlay_screens() {
    let frames = [
        ("Help", "\n\n?"),
        ("Explanation and glossary", "\x1be"),
        ("Compatibility matrix", "\x1bm"),
        ("Zoomed details", "\x1bjz"),
        ("Side effects of a choice", "\x1b\n"),
        ("Filter", "/4090"),
        ("Prompt with invalid input", "\x1bpampere\n"),
        ("Quit confirmation", "\x1bq"),
        ("Undo", "nu"),
    ];
    insta::assert_snapshot!(capture_screens(
        &mut open_example_machine("linux-workstation"),
        &frames
    ));
}

#[test]
fn start_screens() {
    let frames =
        [("Presets", "\x1b"), ("Comparison", " 4d"), ("Welcome", "\x1b\x1b"), ("Examples", "G\n")];
    insta::assert_snapshot!(capture_screens(
        &mut open_example_machine("linux-workstation"),
        &frames
    ));
}

#[test]
fn machine_without_tools() {
    let mut wizard = open_example_machine("windows-bare");
    let frames = [("Nothing is installed", "\n"), ("GPU", "\n\n"), ("Review", "\t\t\t\t\t\t")];
    insta::assert_snapshot!(capture_screens(&mut wizard, &frames));
    wizard.press_keys("y").assert_screen_contains(ui_text::COPIED_FIRST_COMMAND);
    assert!(wizard.app.take_clipboard_text().unwrap().starts_with("winget install"));
}

#[test]
fn large_and_ascii_terminals() {
    let mut wizard = open_simulated_host("ubuntu-workstation");
    let large =
        wizard.resize_terminal(160, 50).skip_to_step("CUDA").press_keys("j").get_screen_text();
    wizard.theme.is_ascii = true;
    let ascii = wizard.resize_terminal(80, 24).get_screen_text();
    assert!(ascii.is_ascii());
    insta::assert_snapshot!(format!("{large}\n{ascii}"));
}

#[test]
fn installs_appear_during_detection() {
    let host = add_project(load_host("ubuntu-workstation"));
    let app = create_app(host, UserConfig::default(), SessionOptions::default());
    let mut wizard = TuiHarness::without_running_tasks(app);
    for _ in 0..2 {
        wizard.app.handle_task_event(TaskEvent::InstallFound {
            label: "CUDA 12.4".into(),
            path: "/usr/local/cuda-12.4".into(),
        });
    }
    wizard.draw_frame();
    insta::assert_snapshot!(wizard.get_screen_text());
}

#[test]
fn log_follows_output_until_scrolled() {
    let mut wizard = open_simulated_host("ubuntu-workstation");
    wizard
        .skip_to_step("Review")
        .press_keys("/verify\n")
        .app
        .handle_event(Event::Key(KeyCode::Enter.into()));
    wizard.app.take_task().unwrap();
    let append_lines = |wizard: &mut TuiHarness, line_numbers: std::ops::Range<u32>| {
        for number in line_numbers {
            wizard.app.handle_task_event(TaskEvent::LogLine(StyledLine::from_plain_text(
                0,
                format!("line {number} \x1b[2J"),
            )));
        }
        wizard.run_pending_tasks();
    };
    append_lines(&mut wizard, 0..100);
    wizard.assert_screen_contains("line 99").press_keys("K");
    append_lines(&mut wizard, 100..200);
    let running = wizard.press_keys("q\x1b").assert_screen_contains("line 80").get_screen_text();
    let lines = vec![StyledLine::from_plain_text(0, "Why it failed.")];
    wizard.app.handle_task_event(TaskEvent::Finished(Box::new(TaskResult {
        status: BuildStatus::Failed,
        lines,
        findings: Vec::new(),
    })));
    insta::assert_snapshot!(format!("{running}\n{}", wizard.run_pending_tasks().get_screen_text()));
}

#[test]
fn host_without_gpu_prompts_for_target_gpu() {
    let mut wizard = open_simulated_host("cluster");
    wizard.press_keys("\n\n\n").assert_screen_contains(ui_text::TARGET_GPU_PROMPT);
    insta::assert_snapshot!(wizard.get_screen_text());
    wizard
        .press_keys("pA100, H100\n")
        .assert_screen_contains(ui_text::ALSO_CHANGED_CUDA)
        .assert_screen_contains("80 90");
    let screen = wizard.skip_to_step("Options").get_screen_text();
    assert!(
        screen.lines().any(|row| row.contains("run_on") && row.contains("elsewhere")),
        "{screen}"
    );
}

#[test]
fn small_terminal_shows_notice_until_resized() {
    let mut wizard = open_example_machine("macbook");
    let before = wizard.get_screen_text();
    wizard
        .resize_terminal(40, 10)
        .assert_screen_contains(ui_text::TERMINAL_TOO_SMALL)
        .press_keys("\n\n");
    assert_eq!(wizard.resize_terminal(80, 24).get_screen_text(), before);
}

#[test]
fn disabling_color_preserves_text() {
    let mut wizard = open_example_machine("linux-workstation");
    let has_color = |wizard: &TuiHarness| {
        wizard.terminal.backend().buffer().content.iter().any(|cell| cell.fg != Color::Reset)
    };
    let before = wizard.skip_to_step("CUDA").get_screen_text();
    assert!(has_color(&wizard));
    wizard.theme.has_color = false;
    assert_eq!(wizard.run_pending_tasks().get_screen_text(), before);
    assert!(!has_color(&wizard));
}

fn create_mouse_event(kind: MouseEventKind, column: u16, row: u16) -> Event {
    Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
}

#[test]
fn mouse_selects_steps_rows_and_key_hints() {
    let mut wizard = open_example_machine("linux-workstation");
    let mut click_text = |text: &str, expected: &str| {
        let screen = wizard.get_screen_text();
        let (row, line) = screen.lines().enumerate().find(|(_, line)| line.contains(text)).unwrap();
        let column = line[..line.find(text).unwrap()].chars().count();
        wizard
            .send_event(create_mouse_event(
                MouseEventKind::Down(MouseButton::Left),
                column as u16,
                row as u16,
            ))
            .assert_screen_contains(expected);
    };
    click_text("CUDA  ", &ui_text::format_current_step("CUDA"));
    click_text("CUDA 12.4", ui_text::CURSOR_ON_WARNING_CUDA_12_4);
    click_text("CUDA 12.4", &ui_text::format_current_step(ui_text::ARCH_STEP));
    click_text(ui_text::HINT_UNDO, ui_text::UNDONE);
    wizard
        .send_event(create_mouse_event(MouseEventKind::ScrollUp, 40, 7))
        .assert_screen_contains(ui_text::CURSOR_ON_SELECTED_CUDA_12_9);
}

#[test]
fn key_release_is_ignored_and_alt_gr_inserts_character() {
    let mut wizard = open_simulated_host("ubuntu-workstation");
    let release =
        KeyEvent::new_with_kind(KeyCode::Enter, KeyModifiers::NONE, KeyEventKind::Release);
    wizard.send_event(Event::Key(release)).assert_screen_contains(">Project").press_keys("\np");
    let alt_gr = KeyEvent::new(KeyCode::Char('\\'), KeyModifiers::CONTROL | KeyModifiers::ALT);
    wizard.send_event(Event::Key(alt_gr)).assert_screen_contains("compiler: \\");
}

#[test]
fn path_prompt_supports_paste_and_completion() {
    let mut wizard = open_simulated_host("ubuntu-workstation");
    wizard
        .skip_to_step("CUDA")
        .send_event(Event::Paste("\"/usr/lo\r\n".into()))
        .press_keys("\t")
        .assert_screen_contains(": /usr/local/");
    // `random_input_does_not_panic` recognizes a path prompt by this hint.
    wizard.assert_screen_contains(ui_text::HINT_COMPLETE);
    wizard
        .press_keys("cu\t")
        .assert_screen_contains(": /usr/local/cuda")
        .assert_screen_contains("cuda  cuda-");
}

fn has_control_characters(screen: &str) -> bool {
    screen.contains(|character: char| character.is_control() && character != '\n')
}

/// Returns a machine file with wide characters, escape sequences, long paths and 200 Pythons.
fn build_stress_machine_file() -> String {
    let long_name = "\u{6f22}\u{5b57}".repeat(90);
    let entries: Vec<String> = (0..200)
        .map(|index| format!("{{ version = '3.{index}', path = '/{long_name}/{index}' }}"))
        .collect();
    let pythons = format!("python = [{}, ", entries.join(", "));
    TWO_TOOLKITS.replace("GeForce", "\\u001b[2J\\u009b\u{1f600}").replace("python = [", &pythons)
}

#[test]
fn special_characters_and_long_lists_preserve_layout() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("../machine.toml", build_stress_machine_file());
    let mut wizard = open_in_sandbox(&sandbox);
    for step in [ui_text::ARCH_STEP, "Python", "Review"] {
        let screen = wizard.skip_to_step(step).press_keys("Gkkkkk").get_screen_text();
        assert!(!has_control_characters(&screen));
        assert!(screen.lines().skip(2).take(18).all(|line| line.ends_with('\u{2502}')), "{screen}");
    }
}

fn open_in_sandbox(sandbox: &Sandbox) -> TuiHarness {
    let mut host = ReplayHost::new(toolfit::host::Host::get_os(&RealHost));
    let root = HostPath::from_native(&sandbox.checkout).unwrap();
    host.files.entry(root.join_path("CMakeLists.txt")).or_default().text = Some(PROJECT.into());
    host.current_dir = Some(root);
    let options = SessionOptions {
        machine_file: Some(sandbox.get_path("../machine.toml")),
        ..SessionOptions::default()
    };
    let user_config = UserConfig { directory: Some(sandbox.get_path("../config")) };
    let mut workspace =
        Workspace::open_directory(Arc::new(host), user_config.clone(), &options).unwrap();
    // A simulated host has no storage, so attach the sandbox to exercise the actions that write.
    Arc::get_mut(&mut workspace).unwrap().storage =
        Storage::from_local_path(&sandbox.checkout, &user_config);
    TuiHarness::new(App::new(Session::from_options(workspace, &options).unwrap(), options))
}

#[test]
fn saving_over_another_preset_requires_confirmation() {
    let sandbox = Sandbox::with_cmake_project();
    let file = "../config/presets/mine.toml";
    let old_text = "format = 1\njobs = 3\n";
    sandbox.write_file(file, old_text);
    let mut wizard = open_in_sandbox(&sandbox);
    wizard.skip_to_step("Review").press_keys("/preset\n\nmine\nn");
    assert_eq!(sandbox.read_file(file), old_text);
    wizard.press_keys("\nmine\ny").assert_screen_contains("preset mine");
    assert_eq!(sandbox.read_file(file), "format = 1\n");
}

#[test]
fn saving_shadowed_preset_keeps_current_preset() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file(".config/toolfit/presets/lab.toml", "format = 1\njobs = 3\n");
    let mut wizard = open_in_sandbox(&sandbox);
    wizard
        .skip_to_step("Review")
        .press_keys("/preset\n\nlab\n")
        .assert_screen_contains("preset default");
    assert_eq!(sandbox.read_file("../config/presets/lab.toml"), "format = 1\n");
}

fn generate_event() -> impl Strategy<Value = Event> {
    use KeyCode::*;
    let create_key_event = |code: KeyCode| Event::Key(code.into());
    let special =
        vec![Enter, Enter, Enter, Tab, Tab, Down, Down, Up, Esc, PageDown, PageUp, End, Backspace];
    let letters = "cfpodxuyezmr?qn/ 12\u{6f22}".chars().map(Char).collect::<Vec<_>>();
    let kinds = vec![MouseEventKind::Down(MouseButton::Left), MouseEventKind::ScrollDown];
    prop_oneof![
        12 => proptest::sample::select(special).prop_map(create_key_event),
        8 => proptest::sample::select(letters).prop_map(create_key_event),
        2 => (proptest::sample::select(kinds), 0..90u16, 0..30u16)
            .prop_map(|(kind, x, y)| create_mouse_event(kind, x, y)),
        1 => "[a-z \x00-\x1f\u{6f22}]{0,90}".prop_map(Event::Paste),
        2 => (50..130u16, 12..40u16).prop_map(|(columns, rows)| Event::Resize(columns, rows)),
    ]
}

proptest! {
    #![proptest_config(create_proptest_config(12))]

    #[test]
    fn random_input_does_not_panic(
        events in proptest::collection::vec(generate_event(), 100),
        tiny_size in (0..3u16, 0..3u16),
        is_lesson in proptest::bool::weighted(0.25),
    ) {
        let sandbox = Sandbox::with_cmake_project();
        let machine_file = TWO_TOOLKITS.replace("GeForce", "\\u001b[2J\u{6f22}");
        sandbox.write_file("../machine.toml", machine_file);
        let mut wizard = if is_lesson { start_lessons(None) } else { open_in_sandbox(&sandbox) };
        wizard.resize_terminal(tiny_size.0, tiny_size.1).resize_terminal(80, 24);
        for event in events {
            match event {
                Event::Resize(columns, rows) => wizard.resize_terminal(columns, rows),
                // A `/` in a path prompt could start an absolute path outside the sandbox.
                Event::Key(key) if key.code == KeyCode::Char('/')
                    && wizard.get_screen_text().contains(ui_text::HINT_COMPLETE) => continue,
                event => wizard.send_event(event),
            };
            prop_assert!(!has_control_characters(&wizard.get_screen_text()));
        }
    }
}
