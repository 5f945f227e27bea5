//! The search paths that the user entered in the wizard, which apply to every source directory.

use serde::{Deserialize, Serialize};

use super::directories::Storage;
use super::documents::read_document_if_exists;
use super::error::WriteError;
use super::transaction::replace_files;
use crate::base::{FORMAT_VERSION, HostPath, InputError};
use crate::layout::SEARCH_PATHS_FILE;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SearchPathsFile {
    #[serde(rename = "format")]
    format_version: u32,
    #[serde(rename = "search", default)]
    search_paths: Vec<HostPath>,
}

impl Storage {
    pub fn load_search_paths(&self) -> Result<Vec<HostPath>, InputError> {
        if let Some(path) = self.get_user_config_path(SEARCH_PATHS_FILE)
            && let Some(document) = read_document_if_exists(path)?
        {
            return Ok(document.parse_as::<SearchPathsFile>(&[])?.search_paths);
        }
        Ok(Vec::new())
    }

    /// Appends `path` to the saved search paths. Does nothing without a configuration directory.
    pub fn save_search_path(&self, path: &HostPath) -> Result<(), WriteError> {
        let Some(config_dir) = self.get_user_config_path("") else { return Ok(()) };
        let mut search_paths = self.load_search_paths()?;
        if search_paths.contains(path) {
            return Ok(());
        }
        search_paths.push(path.clone());
        let file = SearchPathsFile { format_version: FORMAT_VERSION, search_paths };
        replace_files(&config_dir, [(SEARCH_PATHS_FILE, toml::to_string_pretty(&file)?.as_str())])
    }
}
