//! `toolfit preset`. `preset use` is `generate` with `--preset`.

mod compare;
mod draft;
mod list;
mod remove;
mod report;
mod save;

pub use self::compare::{
    ComparisonSection, PresetComparison, PresetComparisonRow, detect_preset_pair,
};
pub use self::draft::PresetDraft;
pub use self::list::{PresetEntry, PresetListReport, list_presets};
pub use self::remove::{has_user_preset, remove_preset};
pub use self::report::PresetReport;
pub use self::save::{SaveReport, save_preset, switch_to_preset};
