//! Replaces several files so that a failure leaves all of the old files.
//!
//! Staging does everything that needs disk space. Committing only renames, and a failed rename is
//! rolled back. If the process is killed between two renames, each file is still complete and has a
//! valid checksum, so the next run overwrites it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempPath;

use super::change::FileChange;
use super::error::WriteError;
use super::files::{iter_directory, read_regular_file, reject_symlinks_below};
use crate::layout::{STATE_DIR, WRITE_LOCK_FILE};

const TEMPORARY_PREFIX: &str = ".toolfit-staged-";
const RENAME_TIMEOUT: Duration = Duration::from_millis(500);
const RENAME_RETRY_INTERVAL: Duration = Duration::from_millis(10);

/// The directories that a write created. Dropping this value removes those that are empty.
#[derive(Default)]
struct CreatedDirectories(Vec<PathBuf>);

impl CreatedDirectories {
    fn create_directory(&mut self, directory: &Path) -> io::Result<()> {
        let missing: Vec<&Path> =
            directory.ancestors().take_while(|ancestor| !ancestor.exists()).collect();
        self.0.extend(missing.into_iter().rev().map(Path::to_owned));
        fs_err::create_dir_all(directory)
    }
}

impl Drop for CreatedDirectories {
    fn drop(&mut self) {
        for directory in self.0.iter().rev() {
            fs_err::remove_dir(directory).ok();
        }
    }
}

/// Serializes the writes of concurrent processes to one source directory.
pub struct WriteLock {
    _file: fs_err::File,
    /// Deletes the lock file on drop, if its directory was created only for it.
    created_file: Option<TempPath>,
    created_directories: CreatedDirectories,
}

impl WriteLock {
    pub fn acquire_lock(source_dir: &Path) -> Result<Self, WriteError> {
        let path = source_dir.join(WRITE_LOCK_FILE);
        reject_symlinks_below(source_dir, &path)?;
        let mut created_directories = CreatedDirectories::default();
        created_directories.create_directory(&source_dir.join(STATE_DIR))?;
        let file = fs_err::OpenOptions::new().create(true).append(true).read(true).open(&path)?;
        // Some network file systems do not support locks, which must not prevent writing.
        if let Err(error) = file.lock() {
            tracing::debug!(%error, "continuing without the write lock");
        }
        let is_new = !created_directories.0.is_empty();
        let created_file = if is_new { TempPath::try_from_path(path).ok() } else { None };
        Ok(Self { _file: file, created_file, created_directories })
    }

    /// Releases the lock after a successful write, and keeps its file for later processes.
    pub fn persist_lock_file(mut self) {
        if let Some(file) = self.created_file.take() {
            file.keep().ok();
        }
        self.created_directories.0.clear();
    }
}

#[derive(Default)]
pub struct StagedTransaction {
    files: Vec<StagedFile>,
    created_directories: CreatedDirectories,
}

struct StagedFile {
    path: PathBuf,
    new_file: TempPath,
    /// A copy of the old contents. `None` if `path` does not exist yet.
    rollback_file: Option<TempPath>,
}

struct CommittedFile {
    path: PathBuf,
    rollback_file: Option<TempPath>,
}

/// Writes each of `changes`, whose paths are relative to `root`, to a temporary file.
pub fn stage_changes(root: &Path, changes: &[FileChange]) -> Result<StagedTransaction, WriteError> {
    for change in changes {
        remove_stale_temporary_files(root.join(&change.path).parent().unwrap_or(root));
    }
    let mut transaction = StagedTransaction::default();
    for change in changes.iter().filter(|change| change.needs_write()) {
        let path = root.join(&change.path);
        transaction
            .stage_file(&path, change)
            .map_err(|source| WriteError::Write { path, source })?;
    }
    Ok(transaction)
}

impl StagedTransaction {
    fn stage_file(&mut self, path: &Path, change: &FileChange) -> io::Result<()> {
        let directory = path.parent().unwrap_or(path);
        self.created_directories.create_directory(directory)?;
        let rollback_file = match &change.old_contents {
            Some(contents) => Some(write_temporary_file(directory, path, contents)?),
            None => None,
        };
        let new_file = write_temporary_file(directory, path, &change.new_contents)?;
        self.files.push(StagedFile { path: path.to_owned(), new_file, rollback_file });
        Ok(())
    }

    pub fn commit_changes(mut self) -> Result<(), WriteError> {
        let mut committed_files = Vec::new();
        for StagedFile { path, new_file, rollback_file } in std::mem::take(&mut self.files) {
            if let Err(source) = persist_with_retry(new_file, &path) {
                return Err(match roll_back_files(committed_files) {
                    Ok(()) => WriteError::Write { path, source },
                    Err(_) => WriteError::PartialWrite { path, source },
                });
            }
            tracing::debug!(path = %path.display(), "wrote file");
            committed_files.push(CommittedFile { path, rollback_file });
        }
        self.created_directories.0.clear();
        Ok(())
    }
}

/// Restores `files` in reverse order and stops at the first error. Backups are committed first, so
/// they are removed only after every other file has been restored.
fn roll_back_files(files: Vec<CommittedFile>) -> io::Result<()> {
    for CommittedFile { path, rollback_file } in files.into_iter().rev() {
        match rollback_file {
            Some(rollback_file) => persist_with_retry(rollback_file, &path)?,
            None => fs_err::remove_file(path)?,
        }
    }
    Ok(())
}

/// Removes the files that a killed process had staged in `directory`.
fn remove_stale_temporary_files(directory: &Path) {
    for entry in iter_directory(directory) {
        if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) {
            fs_err::remove_file(entry.path()).ok();
        }
    }
}

fn write_temporary_file(
    directory: &Path,
    destination: &Path,
    bytes: &[u8],
) -> io::Result<TempPath> {
    let is_script = bytes.starts_with(b"#!");
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX);
    #[cfg(unix)]
    {
        // The umask applies to this mode, as it does for any new file.
        let mode = if is_script { 0o777 } else { 0o666 };
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    }
    let mut file = builder.tempfile_in(directory)?;
    file.write_all(bytes)?;
    // Preserve the permissions, because a file with the user's own entries may be private.
    if !is_script
        && let Ok(metadata) = fs_err::metadata(destination)
        && !metadata.permissions().readonly()
    {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(file.into_temp_path())
}

/// Renames `file` to `path`. On Windows, this fails briefly while a virus scanner or another
/// process has `path` open.
fn persist_with_retry(mut file: TempPath, path: &Path) -> io::Result<()> {
    let deadline = Instant::now() + RENAME_TIMEOUT;
    while let Err(failure) = file.persist(path) {
        if failure.error.kind() != io::ErrorKind::PermissionDenied || Instant::now() > deadline {
            return Err(failure.error);
        }
        file = failure.path;
        std::thread::sleep(RENAME_RETRY_INTERVAL);
    }
    Ok(())
}

/// Writes each `(name, text)` of `files` into `directory` in one transaction, overwriting existing
/// files.
pub fn replace_files<'a>(
    directory: &Path,
    files: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<(), WriteError> {
    let mut changes = Vec::new();
    for (name, text) in files {
        changes.push(FileChange::new(name, read_regular_file(&directory.join(name)).ok(), text));
    }
    stage_changes(directory, &changes)?.commit_changes()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// Maps each name in `directory` to its contents, which are `None` for a subdirectory.
    fn read_directory_contents(directory: &Path) -> BTreeMap<String, Option<String>> {
        let mut contents = BTreeMap::new();
        for entry in iter_directory(directory) {
            let name = entry.file_name().into_string().unwrap();
            contents.insert(name, fs_err::read_to_string(entry.path()).ok());
        }
        contents
    }

    #[test]
    fn failed_rename_at_any_index_restores_old_files() {
        let names = ["a", "new/b", "c"];
        for failing_index in 0..=names.len() {
            let temp_dir = tempfile::tempdir().unwrap();
            let root = temp_dir.path();
            fs_err::write(root.join("a"), "old a").unwrap();
            fs_err::write(root.join("c"), "old c").unwrap();
            let create_change =
                |name: &str| FileChange::new(name, fs_err::read(root.join(name)).ok(), "new");
            let mut changes = names.map(create_change).to_vec();
            changes.insert(failing_index, create_change("directory"));
            fs_err::create_dir_all(root.join("directory/child")).unwrap();
            let expected = read_directory_contents(root);

            assert!(stage_changes(root, &changes).unwrap().commit_changes().is_err());
            assert_eq!(read_directory_contents(root), expected, "index {failing_index}");
        }
    }

    #[test]
    fn stale_temporary_files_are_removed() {
        let root = tempfile::tempdir().unwrap();
        fs_err::write(root.path().join(format!("{TEMPORARY_PREFIX}abc")), "partial").unwrap();
        replace_files(root.path(), [("a", "new")]).unwrap();
        assert_eq!(read_directory_contents(root.path()), [("a".into(), Some("new".into()))].into());
    }
}
