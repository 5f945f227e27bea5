//! Which presets have generated files in a source directory, and which of them is active.

use std::collections::BTreeSet;

use super::directories::Storage;
use super::files::iter_directory;
use crate::base::{InputError, PresetName};
use crate::layout::{ACTIVE_PRESET_FILE, STATE_DIR, get_lockfile_path};

pub struct PresetStatus {
    pub name: PresetName,
    pub is_active: bool,
    /// Whether the preset has a lockfile.
    pub is_generated: bool,
}

impl Storage {
    pub fn has_active_preset(&self) -> bool {
        self.get_source_path(ACTIVE_PRESET_FILE).is_some_and(|path| path.is_file())
    }

    /// Returns `None` if no preset is active.
    pub fn read_active_preset_name(&self) -> Result<Option<PresetName>, InputError> {
        let Some(document) = self.read_source_document(ACTIVE_PRESET_FILE)? else {
            return Ok(None);
        };
        // The error omits the contents, because the file could be a link to any file of the user.
        match document.text.parse() {
            Ok(name) => Ok(Some(name)),
            Err(_) => Err(document.create_error_at(0..0, "expected the name of a preset")),
        }
    }

    /// Returns every available preset: the active one, then the generated ones, then the others.
    pub fn list_presets(&self) -> Vec<PresetStatus> {
        let active_name = self.read_active_preset_name().ok().flatten();
        let generated_names = self.list_generated_presets();
        let mut statuses: Vec<PresetStatus> = self
            .get_preset_store()
            .list_names()
            .union(&generated_names)
            .map(|name| PresetStatus {
                name: name.clone(),
                is_active: active_name.as_ref() == Some(name),
                is_generated: generated_names.contains(name),
            })
            .collect();
        // Without an active preset, commands use the default one, so that is listed first.
        let first_name = active_name.unwrap_or_default();
        statuses.sort_by_key(|status| (status.name != first_name, !status.is_generated));
        statuses
    }

    fn list_generated_presets(&self) -> BTreeSet<PresetName> {
        let Some(state_dir) = self.get_source_path(STATE_DIR) else { return BTreeSet::new() };
        iter_directory(&state_dir)
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .filter(|name| {
                self.get_source_path(&get_lockfile_path(name)).is_some_and(|path| path.is_file())
            })
            .collect()
    }
}
