//! The use cases, which the command line and the wizard share. Each command has its own file.
//!
//! Most commands take three steps: [`open_session`] reads the options, [`DetectedSession`] adds the
//! machine's inventory, and [`Evaluation`] solves it. A function such as [`generate_files`] then
//! takes the evaluation and returns a report, which serializes to the command's JSON.

mod build;
mod check;
mod detect;
mod detection;
mod diagnose;
mod error;
mod evaluation;
mod generate;
mod import;
mod lessons;
mod matrix;
mod open;
mod path_completion;
mod presets;
mod reference;
mod selection_rows;
mod verify;

pub use self::build::{BuildEvent, build_project, run_build};
pub use self::check::{
    ComponentCandidates, MachineDirectoryReport, check_machine_directory, check_selection,
    find_machine_directory,
};
pub use self::detect::{DetectReport, DetectRequest, detect_machine};
pub use self::detection::{DetectedSession, add_project_info, detect_installs, save_search_path};
pub use self::diagnose::diagnose_input;
pub use self::error::CommandError;
pub use self::evaluation::Evaluation;
pub use self::generate::{
    GenerateMode, GenerateOutcome, generate_files, preview_file_changes, preview_script,
};
pub use self::import::{ImportRequest, import_file};
pub use self::lessons::{Lesson, LessonEntry, load_lessons, select_lesson, simulate_install};
pub use self::matrix::build_matrices;
pub use self::open::{
    EXAMPLE_DIR, create_example_options, extract_sample, has_active_preset, open_fallback_session,
    open_local_storage, open_local_workspace, open_session, open_storage_at, require_project,
};
pub use self::path_completion::complete_path;
pub use self::presets::{
    ComparisonSection, PresetComparison, PresetComparisonRow, PresetDraft, PresetEntry,
    PresetListReport, PresetReport, SaveReport, detect_preset_pair, has_user_preset, list_presets,
    remove_preset, save_preset, switch_to_preset,
};
pub use self::reference::{ManualPage, build_schema, load_targets, write_manual};
pub use self::selection_rows::{SelectionRow, build_selection_rows};
pub use self::verify::verify_selection;
