//! Settings with unparsed values.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::key::SettingKey;
use crate::base::{ParseError, format_cli_option};

/// The text of each value, in the syntax of `--set`.
pub type RawSettings = BTreeMap<SettingKey, String>;

/// Parses whitespace-separated assignments, such as `cuda=off opencl=off`.
pub fn parse_settings(text: &str) -> Result<RawSettings, ParseError> {
    let mut settings = RawSettings::new();
    for assignment in text.split_whitespace() {
        let Some((key, value)) = assignment.split_once('=') else {
            return Err(ParseError(format!("expected KEY=VALUE, found `{assignment}`")));
        };
        settings.insert(key.parse()?, value.to_owned());
    }
    Ok(settings)
}

/// Formats `settings` as command-line options: `--set cuda=12.4 --set arch=86`.
pub fn format_set_options(settings: &RawSettings) -> String {
    settings
        .iter()
        .map(|(key, value)| format_cli_option("--set", format!("{key}={value}")))
        .join(" ")
}

/// Returns the keys that were added, removed or given another value.
pub fn find_changed_keys(previous: &RawSettings, current: &RawSettings) -> BTreeSet<SettingKey> {
    let keys = previous.keys().chain(current.keys());
    keys.filter(|key| previous.get(key) != current.get(key)).cloned().collect()
}
