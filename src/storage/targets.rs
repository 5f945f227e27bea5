//! Loads the team's and the user's target files.

use std::path::{Path, PathBuf};

use super::directories::Storage;
use super::documents::read_document;
use super::files::list_toml_files;
use crate::base::{InputError, PresetName};
use crate::layout::TARGETS_SUBDIR;
use crate::target::{TargetDocument, TargetRegistry};

const MAX_TARGET_FILES: usize = 256;

impl Storage {
    /// Returns the built-in targets together with the team's and the user's.
    pub fn load_targets(&self) -> Result<TargetRegistry, InputError> {
        let directories =
            [self.get_team_config_path(TARGETS_SUBDIR), self.get_user_config_path(TARGETS_SUBDIR)];
        let files: Vec<PathBuf> =
            directories.iter().flatten().flat_map(|directory| list_toml_files(directory)).collect();
        if let Some(file) = files.get(MAX_TARGET_FILES) {
            let message = format!("the number of target files exceeds {MAX_TARGET_FILES}");
            return Err(InputError::new(file.display(), message));
        }
        let documents = files.iter().map(|file| read_target_document(file));
        TargetRegistry::from_documents(documents.collect::<Result<_, _>>()?)
    }
}

fn read_target_document(file: &Path) -> Result<TargetDocument, InputError> {
    let Ok(name) = PresetName::from_file_path(file) else {
        let message = "a target name may contain only letters, digits, `.`, `_` and `-`";
        return Err(InputError::new(file.display(), message));
    };
    Ok(TargetDocument { name: name.to_string(), document: read_document(file)? })
}
