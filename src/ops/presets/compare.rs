//! `toolfit preset diff`.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::report::PresetReport;
use crate::base::InputError;
use crate::ops::detection::{DetectedSession, DetectionCache};
use crate::ops::open::open_local_workspace;
use crate::ops::selection_rows::SelectionRow;
use crate::session::{Session, SessionOptions};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub enum ComparisonSection {
    #[serde(rename = "asks")]
    Requested,
    #[serde(rename = "chooses")]
    Resolved,
}

#[derive(Serialize)]
pub struct PresetComparisonRow {
    pub section: ComparisonSection,
    pub name: String,
    pub values: [Option<String>; 2],
}

impl PresetComparisonRow {
    pub fn has_difference(&self) -> bool {
        self.values[0] != self.values[1]
    }
}

#[derive(Serialize)]
pub struct PresetComparison<'a> {
    pub presets: [PresetReport<'a>; 2],
    /// Every value of either preset. Only the rows that differ are serialized.
    #[serde(rename = "differences", serialize_with = "serialize_differences")]
    pub rows: Vec<PresetComparisonRow>,
}

fn serialize_differences<S: Serializer>(
    rows: &[PresetComparisonRow],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows.iter().filter(|row| row.has_difference()))
}

impl<'a> PresetComparison<'a> {
    pub fn new(sessions: [&'a DetectedSession; 2]) -> Self {
        let presets = sessions.map(PresetReport::new);
        let mut values: IndexMap<_, [Option<String>; 2]> = IndexMap::new();
        let mut set_value = |section, name: &str, side: usize, value: String| {
            values.entry((section, name.to_owned())).or_default()[side] = Some(value);
        };
        for (side, preset) in presets.iter().enumerate() {
            set_value(ComparisonSection::Requested, "target", side, preset.target.to_owned());
            for (key, value) in preset.list_requested_settings() {
                set_value(ComparisonSection::Requested, &key, side, value);
            }
        }
        for (side, preset) in presets.iter().enumerate() {
            for row in &preset.selection_rows {
                set_value(
                    ComparisonSection::Resolved,
                    row.title,
                    side,
                    format_unique_value(row, &presets),
                );
            }
        }
        for (side, preset) in presets.iter().enumerate() {
            let verdict = preset.check_report.verdict.to_string();
            set_value(ComparisonSection::Resolved, "Verdict", side, verdict);
        }
        let rows = values
            .into_iter()
            .map(|((section, name), values)| PresetComparisonRow { section, name, values })
            .collect();
        Self { presets, rows }
    }
}

/// Appends the path to the value of `row` if another install in `presets` has the same label.
fn format_unique_value(row: &SelectionRow, presets: &[PresetReport]) -> String {
    let mut all_rows = presets.iter().flat_map(|preset| &preset.selection_rows);
    match &row.path {
        Some(path) if all_rows.any(|other| other.value == row.value && other.path != row.path) => {
            format!("{} ({path})", row.value)
        }
        _ => row.value.clone(),
    }
}

/// Opens two `presets`, where `None` is the active one. Runs detection only once if their search
/// paths are equal.
pub fn detect_preset_pair(
    options: &SessionOptions,
    presets: [Option<&String>; 2],
) -> Result<[DetectedSession; 2], InputError> {
    let workspace = open_local_workspace(options)?;
    let open_preset = |preset: Option<&String>| {
        let options = SessionOptions { preset: preset.cloned(), ..options.clone() };
        Session::from_options(Arc::clone(&workspace), &options)
    };
    let first = open_preset(presets[0])?;
    let second = open_preset(presets[1])?;
    let mut cache = DetectionCache::default();
    Ok([cache.detect_session(first), cache.detect_session(second)])
}
