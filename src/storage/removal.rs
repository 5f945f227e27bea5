//! Removes a preset's files, except those that the user added or modified.

use std::path::Path;

use serde::Serialize;

use super::directories::Storage;
use super::error::WriteError;
use super::files::{iter_directory, reject_symlinks_below};
use super::transaction::{WriteLock, replace_files};
use crate::base::{ChecksumStatus, Os, PresetName, decode_bytes, verify_checksum};
use crate::cmake::{contains_preset_name, merge_cmake_presets};
use crate::layout::{
    ACTIVE_PRESET_FILE, LOG_FILE, PATCHES_SUBDIR, STATE_DIR, USER_PRESETS_FILE,
    format_cmake_preset_name, get_preset_directory, get_preset_file_path, get_script_name,
};
use crate::preset::PresetScope;

/// The JSON of `preset remove`.
#[derive(Debug, Default, Serialize)]
pub struct RemovalReport {
    #[serde(rename = "removed")]
    pub removed_items: Vec<String>,
    #[serde(rename = "kept")]
    pub kept_items: Vec<String>,
}

impl RemovalReport {
    fn remove_file(&mut self, path: &Path, display_name: String) -> Result<(), WriteError> {
        fs_err::remove_file(path).map_err(WriteError::Remove)?;
        tracing::debug!(path = %path.display(), "removed file");
        self.removed_items.push(display_name);
        Ok(())
    }
}

impl Storage {
    /// Removes the generated files of the preset `name`, and its file in `scope` if there is one.
    pub fn remove_preset(
        &self,
        name: &PresetName,
        scope: PresetScope,
    ) -> Result<RemovalReport, WriteError> {
        let source_dir = self.require_source_dir()?;
        let patches_dir = source_dir.join(get_preset_file_path(name, PATCHES_SUBDIR));
        reject_symlinks_below(source_dir, &patches_dir)?;
        let preset_file = self.get_preset_store().find_file(name, scope);
        if let Some(file) = &preset_file
            && scope == PresetScope::Team
        {
            reject_symlinks_below(source_dir, file)?;
        }
        let has_state = source_dir.join(STATE_DIR).is_dir();
        let _lock = if has_state { Some(WriteLock::acquire_lock(source_dir)?) } else { None };
        let is_active = self.read_active_preset_name().ok().flatten().as_ref() == Some(name);

        let mut report = RemovalReport::default();
        self.remove_cmake_presets(&format_cmake_preset_name(name), &mut report)?;
        let log_file = get_preset_file_path(name, LOG_FILE);
        for file in list_preset_files(source_dir, name, is_active) {
            if file == log_file || self.has_valid_checksum(&file) {
                report.remove_file(&source_dir.join(&file), file)?;
            } else {
                report.kept_items.push(file);
            }
        }
        // These calls fail, as intended, for a directory that still contains a file.
        fs_err::remove_dir(patches_dir).ok();
        fs_err::remove_dir(source_dir.join(get_preset_directory(name))).ok();
        if is_active {
            report.remove_file(&source_dir.join(ACTIVE_PRESET_FILE), ACTIVE_PRESET_FILE.into())?;
        }
        if let Some(file) = preset_file {
            report.remove_file(&file, file.display().to_string())?;
        }
        Ok(report)
    }

    fn has_valid_checksum(&self, relative: &str) -> bool {
        let contents = self.read_existing_file(relative).ok().flatten();
        contents
            .is_some_and(|bytes| verify_checksum(&decode_bytes(&bytes)) == ChecksumStatus::Valid)
    }

    fn remove_cmake_presets(
        &self,
        name: &str,
        report: &mut RemovalReport,
    ) -> Result<(), WriteError> {
        let Some(contents) = self.read_existing_file(USER_PRESETS_FILE)? else { return Ok(()) };
        if !contains_preset_name(&decode_bytes(&contents), name) {
            return Ok(());
        }
        let display_name = format!("{name} in {USER_PRESETS_FILE}");
        // If a user's entry inherits from `name`, removing `name` would invalidate the whole file.
        if let Ok(merged) = merge_cmake_presets(Some(&contents), name, None)
            && merged.replaced_status == ChecksumStatus::Valid
            && !contains_preset_name(&merged.text, name)
        {
            replace_files(self.require_source_dir()?, [(USER_PRESETS_FILE, merged.text.as_str())])?;
            report.removed_items.push(display_name);
        } else {
            report.kept_items.push(display_name);
        }
        Ok(())
    }
}

/// Returns the sorted relative paths in the directory of the preset `name`, and the top-level build
/// script if the preset `is_active`.
fn list_preset_files(source_dir: &Path, name: &PresetName, is_active: bool) -> Vec<String> {
    let patches_dir = get_preset_file_path(name, PATCHES_SUBDIR);
    let mut files = Vec::new();
    for directory in [&patches_dir, &get_preset_directory(name)] {
        for entry in iter_directory(&source_dir.join(directory)) {
            files.push(format!("{directory}/{}", entry.file_name().display()));
        }
    }
    files.retain(|file| *file != patches_dir);
    for script in [Os::Windows, Os::Linux].map(get_script_name) {
        // The top-level script for the other operating system may belong to another preset.
        let has_preset_copy = source_dir.join(get_preset_file_path(name, script)).exists();
        if is_active && has_preset_copy && source_dir.join(script).exists() {
            files.push(script.to_owned());
        }
    }
    files.sort();
    files
}
