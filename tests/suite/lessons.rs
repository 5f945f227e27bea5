//! `toolfit learn`.

use toolfit::ops::{load_lessons, select_lesson};
use toolfit::storage::Storage;
use toolfit::tui::App;

use crate::support::tui_harness::TuiHarness;
use crate::support::{Sandbox, get_repository_path};
use crate::ui_text;

/// The keys that solve each lesson from its first step, without the automatic fix where possible.
const SOLUTIONS: [(&str, &str); 8] = [
    ("newest-compiler", "j\n"),
    ("old-list", "g\n"),
    ("new-card", "\x1bk\n"),
    ("missing-instruction", "pGTX 970\n"),
    ("driver-and-toolkit", "j\n"),
    ("sdk-and-driver", "f"),
    ("shared-pdb", "jjj\n\n\n"),
    ("too-many-jobs", "/jobs\n\n4\n"),
];

pub fn start_lessons(first_lesson: Option<&str>) -> TuiHarness {
    let mut catalog = load_lessons(&Storage::default()).unwrap();
    let first_index = first_lesson.map(|name| select_lesson(&mut catalog, name).unwrap());
    TuiHarness::new(App::from_lessons(catalog.entries, first_index))
}

#[test]
fn every_lesson_can_be_completed() {
    assert_eq!(
        std::fs::read_dir(get_repository_path("assets/lessons")).unwrap().count(),
        SOLUTIONS.len()
    );
    let mut wizard = start_lessons(None);
    wizard.press_keys("\n");
    for (name, keys) in SOLUTIONS {
        start_lessons(Some(name))
            .press_keys("\n")
            .skip_to_step("Review")
            .press_keys("\n")
            .assert_screen_contains(ui_text::LESSON_UNSOLVED);
        wizard
            .assert_screen_contains(ui_text::LESSON_INTRO)
            .press_keys("\n")
            .press_keys(keys)
            .skip_to_step("Review");
        wizard.press_keys("\n").assert_screen_contains(ui_text::LESSON_SOLVED).press_keys("\n");
    }
    assert_eq!(wizard.get_screen_text().matches(" done ").count(), SOLUTIONS.len());
}

#[test]
fn fix_key_solves_every_lesson() {
    for (name, _) in SOLUTIONS {
        start_lessons(Some(name))
            .press_keys("\nf")
            .skip_to_step("Review")
            .press_keys("\n")
            .assert_screen_contains(ui_text::LESSON_SOLVED);
    }
}

#[test]
fn disabling_the_feature_does_not_solve_a_lesson() {
    start_lessons(Some("newest-compiler"))
        .press_keys("\n\tGc")
        .skip_to_step("Review")
        .assert_screen_contains(ui_text::LESSON_CUDA_DISABLED);
    let mut wizard = start_lessons(Some("driver-and-toolkit"));
    wizard
        .press_keys("\n")
        .skip_to_step("Options")
        .press_keys("/run_on\n\n")
        .skip_to_step("Review");
    wizard.assert_screen_contains(ui_text::LESSON_WRONG_MACHINE);
}

#[test]
fn lesson_screens() {
    let mut wizard = start_lessons(None);
    let screens = ["", "\n", "\n", "\t\t\t\t\t\t\t\t", "jf\n"]
        .map(|keys| wizard.press_keys(keys).get_screen_text());
    insta::assert_snapshot!(screens.join("\n"));
}

#[test]
fn custom_lessons_load_and_write_no_files() {
    let sandbox = Sandbox::create_empty();
    let text =
        std::fs::read_to_string(get_repository_path("assets/lessons/3-new-card.toml")).unwrap();
    let mut lesson: toml::Table = toml::from_str(&text).unwrap();
    lesson["title"] = "Custom title".into();
    sandbox.write_file("../config/lessons/custom.toml", lesson.to_string());
    // Without the pin, the lesson's machine no longer triggers its rule.
    lesson["set"].as_table_mut().unwrap().remove("cuda");
    sandbox.write_file(".config/toolfit/lessons/invalid.toml", lesson.to_string());
    let before = sandbox.read_all_files();
    sandbox
        .run_toolfit("learn --list")
        .assert_exit_code(0)
        .assert_stdout_contains("Custom title")
        .assert_stdout_contains("arch-too-new");
    sandbox
        .run_with_stdin("learn custom --plain", "\nf\n\n\n\n\n\n\n\nq\n")
        .assert_exit_code(0)
        .assert_stdout_contains(ui_text::LESSON_SOLVED);
    sandbox.run_toolfit("learn invalid").assert_usage_error(&["invalid.toml", "arch-too-new"]);
    sandbox.run_toolfit("learn new-crad").assert_usage_error(&["new-crad", "`new-card`"]);
    assert_eq!(sandbox.read_all_files(), before);
}
