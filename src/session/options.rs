//! The options that every command accepts.

use std::path::PathBuf;

use crate::base::PresetName;

/// The unparsed values of the options.
#[derive(Debug, Clone, Default)]
pub struct SessionOptions {
    pub source_dir: Option<String>,
    pub target: Option<String>,
    pub machine_file: Option<PathBuf>,
    pub search_paths: Vec<String>,
    /// A preset name or the path of a preset file.
    pub preset: Option<String>,
    /// Each has the form `KEY=VALUE`.
    pub assignments: Vec<String>,
    pub allowed_rules: Vec<String>,
    /// Each is a setting key, rule or search path to remove from the lockfile's overrides.
    pub overrides_to_remove: Vec<String>,
    /// Whether to ignore the lockfile.
    pub is_fresh: bool,
}

impl SessionOptions {
    /// Returns options for the same project and machine, whose only selection option is `preset`.
    pub fn with_only_preset(&self, preset: &PresetName) -> Self {
        Self {
            source_dir: self.source_dir.clone(),
            target: self.target.clone(),
            machine_file: self.machine_file.clone(),
            search_paths: self.search_paths.clone(),
            preset: Some(preset.to_string()),
            ..Self::default()
        }
    }

    /// Returns whether `--preset`, `--set`, `--allow`, `--forget` or `--fresh` was passed.
    pub fn has_selection_options(&self) -> bool {
        let lists = [&self.assignments, &self.allowed_rules, &self.overrides_to_remove];
        self.preset.is_some() || self.is_fresh || lists.iter().any(|list| !list.is_empty())
    }
}
