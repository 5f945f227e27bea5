//! The description of each setting, from `assets/settings.toml`.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::base::parse_asset;

/// The help text of one setting.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SettingHelp {
    pub summary: String,
    pub details: Option<String>,
    /// A description of the accepted values.
    pub values: String,
}

/// Returns the help text of each setting, by setting key.
pub fn get_settings_help() -> &'static IndexMap<String, SettingHelp> {
    static SETTINGS_HELP: LazyLock<IndexMap<String, SettingHelp>> =
        LazyLock::new(|| parse_asset("settings.toml"));
    &SETTINGS_HELP
}
