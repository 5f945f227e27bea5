//! The table of variables for which no target declares an option: `assets/imports.toml`.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::entry::{ImportedSetting, SettingOrigin};
use super::format::ImportFormat;
use crate::base::parse_asset;
use crate::settings::{SettingKey, SettingMap};

/// One row of the table. The header of `assets/imports.toml` documents its keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImportMapping {
    format: Option<ImportFormat>,
    names: Vec<String>,
    #[serde(default)]
    pub values: IndexMap<String, SettingMap>,
    pub key: Option<SettingKey>,
    pub option: Option<String>,
    pub ignored_reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ImportMappingFile {
    mappings: Vec<ImportMapping>,
}

static IMPORT_MAPPINGS: LazyLock<Vec<ImportMapping>> =
    LazyLock::new(|| parse_asset::<ImportMappingFile>("imports.toml").mappings);

/// Returns the rows that apply to `entry`, which comes from a file in `format`. A row for a
/// particular format describes that file's variables, not those that it passes to CMake.
pub fn find_mappings(
    entry: &ImportedSetting,
    format: ImportFormat,
) -> impl Iterator<Item = &'static ImportMapping> {
    IMPORT_MAPPINGS.iter().filter(move |mapping| {
        let is_file_variable =
            mapping.format == Some(format) && entry.origin != SettingOrigin::User;
        (mapping.format.is_none() || is_file_variable)
            && mapping.names.iter().any(|name| name.eq_ignore_ascii_case(&entry.name))
    })
}
