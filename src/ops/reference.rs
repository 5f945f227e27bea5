//! The inputs and outputs of `toolfit explain`, `schema` and `manual`.

use std::path::Path;

use schemars::Schema;

use super::error::CommandError;
use super::open::open_storage_at;
use crate::base::InputError;
use crate::schema::{SchemaKind, generate_schema};
use crate::storage::replace_files;
use crate::target::TargetRegistry;

pub struct ManualPage {
    pub file_name: String,
    pub text: String,
}

/// Returns the built-in targets, the user's, and those of the team in `source_dir`.
pub fn load_targets(source_dir: &Path) -> Result<TargetRegistry, InputError> {
    open_storage_at(source_dir).load_targets()
}

/// Returns the JSON Schema for `kind`, with the options of the targets for `source_dir`.
pub fn build_schema(kind: SchemaKind, source_dir: &Path) -> Result<Schema, InputError> {
    Ok(generate_schema(kind, &load_targets(source_dir)?))
}

/// Writes `pages` into `directory`, which is created if necessary.
pub fn write_manual(directory: &Path, pages: &[ManualPage]) -> Result<(), CommandError> {
    Ok(replace_files(directory, pages.iter().map(|page| (&*page.file_name, &*page.text)))?)
}
