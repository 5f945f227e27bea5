//! Writes generated files into the source directory: all or none, and without overwriting a user's
//! file unless that is requested.

use std::path::Path;

use serde_json::Value;

use super::cache::BuildDirectory;
use super::change::FileChange;
use super::directories::Storage;
use super::error::{WriteConflict, WriteError};
use super::files::reject_symlinks_below;
use super::transaction::{WriteLock, stage_changes};
use crate::base::{ChecksumStatus, Os, decode_bytes, verify_checksum};
use crate::cmake::{contains_preset_name, merge_cmake_presets};
use crate::emit::GeneratedFile;
use crate::layout::{BACKUPS_DIR, STATE_DIR, USER_PRESETS_FILE};

/// Everything that one `generate` writes.
#[derive(Debug, Clone)]
pub struct GeneratedOutput {
    pub os: Os,
    /// The operating system for which the preset's existing files were generated.
    pub previous_os: Option<Os>,
    /// Overwritten only if the existing file's checksum is valid. The build script is first.
    pub checksummed_files: Vec<GeneratedFile>,
    /// Always overwritten, because their format cannot contain a checksum.
    pub plain_files: Vec<GeneratedFile>,
    /// Written only if they do not exist.
    pub create_only_files: Vec<GeneratedFile>,
    pub cmake_preset_name: String,
    /// The configure preset and the build preset. `None` removes the existing entries.
    pub cmake_presets: Option<[Value; 2]>,
    /// `None` if the build directory is on another machine.
    pub build_directory: Option<BuildDirectory>,
}

impl GeneratedOutput {
    /// Returns the conflict with existing contents that have `status`, and were generated for
    /// `previous_os`.
    fn find_conflict(
        &self,
        status: ChecksumStatus,
        previous_os: Option<Os>,
    ) -> Option<WriteConflict> {
        match status {
            ChecksumStatus::Modified => Some(WriteConflict::Modified),
            ChecksumStatus::Unmanaged => Some(WriteConflict::Unmanaged),
            ChecksumStatus::Valid => {
                previous_os.filter(|&os| os != self.os).map(WriteConflict::OsMismatch)
            }
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct WriteReport {
    /// Every output file, including those that were already up to date.
    pub files: Vec<String>,
    pub backup_paths: Vec<String>,
    pub is_cache_cleared: bool,
}

impl Storage {
    /// Compares `output` with the existing files. Modifies nothing.
    pub fn preview_changes(&self, output: &GeneratedOutput) -> Result<Vec<FileChange>, WriteError> {
        if let Some(source_dir) = self.get_source_dir()
            && let Some(build_directory) = &output.build_directory
            && !build_directory.is_custom
        {
            reject_symlinks_below(source_dir, build_directory.path.as_native_path())?;
        }
        let mut changes = Vec::new();
        for file in &output.checksummed_files {
            let mut change = self.preview_file(file)?;
            if let Some(old_contents) = &change.old_contents {
                let status = verify_checksum(&decode_bytes(old_contents));
                change.conflict = output.find_conflict(status, output.previous_os);
            }
            changes.push(change);
        }
        if let Some(change) = self.preview_cmake_presets(output)? {
            // List it directly after the build script.
            changes.insert(changes.len().min(1), change);
        }
        for file in &output.plain_files {
            changes.push(self.preview_file(file)?);
        }
        for file in &output.create_only_files {
            let change = self.preview_file(file)?;
            if change.old_contents.is_none() {
                changes.push(change);
            }
        }
        Ok(changes)
    }

    fn preview_file(&self, file: &GeneratedFile) -> Result<FileChange, WriteError> {
        Ok(FileChange::new(&file.path, self.read_existing_file(&file.path)?, &file.contents))
    }

    /// Returns `None` if there is no entry to add or remove.
    fn preview_cmake_presets(
        &self,
        output: &GeneratedOutput,
    ) -> Result<Option<FileChange>, WriteError> {
        let name = &output.cmake_preset_name;
        let entries = output.cmake_presets.as_ref();
        let old_contents = self.read_existing_file(USER_PRESETS_FILE)?;
        let has_old_entries = old_contents
            .as_ref()
            .is_some_and(|contents| contains_preset_name(&decode_bytes(contents), name));
        if entries.is_none() && !has_old_entries {
            return Ok(None);
        }
        let (text, conflict) = match merge_cmake_presets(old_contents.as_deref(), name, entries) {
            Ok(merged) => {
                (merged.text, output.find_conflict(merged.replaced_status, merged.replaced_os))
            }
            Err(error) => {
                let text = merge_cmake_presets(None, name, entries).map(|merged| merged.text);
                (text.unwrap_or_default(), Some(WriteConflict::MalformedPresets(error)))
            }
        };
        Ok(Some(FileChange { conflict, ..FileChange::new(USER_PRESETS_FILE, old_contents, text) }))
    }

    /// Writes `output` in one transaction. With `should_overwrite`, a conflicting file is backed up
    /// and overwritten; without it, a conflict is an error.
    pub fn write_output(
        &self,
        output: &GeneratedOutput,
        should_overwrite: bool,
    ) -> Result<WriteReport, WriteError> {
        let source_dir = self.require_source_dir()?;
        let plan_changes = || {
            let changes = self.preview_changes(output)?;
            let conflicts: Vec<_> = changes.iter().filter_map(FileChange::get_conflict).collect();
            if conflicts.is_empty() || should_overwrite {
                Ok(changes)
            } else {
                Err(WriteError::Conflicts(conflicts))
            }
        };
        // Check before locking, so that a conflict creates no lock file, and again under the lock.
        plan_changes()?;
        let lock = WriteLock::acquire_lock(source_dir)?;
        let mut changes = plan_changes()?;

        let backups = plan_backups(source_dir, &changes)?;
        let mut report = WriteReport {
            files: changes.iter().map(|change| change.path.clone()).collect(),
            backup_paths: backups.iter().map(|backup| backup.path.clone()).collect(),
            is_cache_cleared: false,
        };
        changes.splice(0..0, backups);
        let transaction = stage_changes(source_dir, &changes)?;
        // Clear the cache before the commit, so that the new files never run against the old cache.
        if let Some(build_directory) = &output.build_directory {
            report.is_cache_cleared = build_directory.clear_stale_cache(source_dir)?;
        }
        transaction.commit_changes()?;
        lock.persist_lock_file();
        Ok(report)
    }
}

/// Returns a copy of each conflicting file, in the first unused numbered backup directory.
fn plan_backups(source_dir: &Path, changes: &[FileChange]) -> Result<Vec<FileChange>, WriteError> {
    let backup_dir = (1u64..)
        .map(|number| format!("{BACKUPS_DIR}/{number}"))
        .find(|directory| fs_err::symlink_metadata(source_dir.join(directory)).is_err())
        .unwrap_or_default();
    let mut backups = Vec::new();
    for change in changes.iter().filter(|change| change.conflict.is_some()) {
        let path = format!("{backup_dir}/{}", change.path.trim_prefix(&format!("{STATE_DIR}/")));
        reject_symlinks_below(source_dir, &source_dir.join(&path))?;
        let contents = change.old_contents.as_deref().unwrap_or_default();
        backups.push(FileChange::new(&path, None, contents));
    }
    Ok(backups)
}
