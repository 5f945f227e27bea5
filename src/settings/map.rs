//! A set of parsed settings, such as the changes that a fix applies or the pins that conflict.

use std::collections::{BTreeMap, btree_map};

use serde::{Deserialize, Serialize};

use super::key::SettingKey;
use super::raw::RawSettings;
use super::setting::Setting;
use crate::base::ParseError;

/// At most one [`Setting`] for each key, ordered by key. It is serialized as [`RawSettings`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "RawSettings", try_from = "RawSettings")]
pub struct SettingMap(BTreeMap<SettingKey, Setting>);

impl SettingMap {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn from_raw(settings: &RawSettings) -> Result<Self, ParseError> {
        settings.iter().map(|(key, text)| Setting::parse_value(key, text)).collect()
    }

    pub fn to_raw(&self) -> RawSettings {
        self.0.iter().map(|(key, setting)| (key.clone(), setting.format_value())).collect()
    }

    /// Adds `setting`, replacing any setting with the same key.
    pub fn insert_setting(&mut self, setting: Setting) {
        self.0.insert(setting.get_key(), setting);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains_key(&self, key: &SettingKey) -> bool {
        self.0.contains_key(key)
    }

    pub fn iter_keys(&self) -> impl Iterator<Item = &SettingKey> {
        self.0.keys()
    }

    pub fn iter_settings(&self) -> impl ExactSizeIterator<Item = &Setting> {
        self.0.values()
    }
}

impl From<Setting> for SettingMap {
    fn from(setting: Setting) -> Self {
        Self::from_iter([setting])
    }
}

impl From<SettingMap> for RawSettings {
    fn from(settings: SettingMap) -> Self {
        settings.to_raw()
    }
}

impl TryFrom<RawSettings> for SettingMap {
    type Error = ParseError;

    fn try_from(settings: RawSettings) -> Result<Self, ParseError> {
        Self::from_raw(&settings)
    }
}

impl FromIterator<Setting> for SettingMap {
    fn from_iter<I: IntoIterator<Item = Setting>>(settings: I) -> Self {
        Self(settings.into_iter().map(|setting| (setting.get_key(), setting)).collect())
    }
}

impl Extend<Setting> for SettingMap {
    fn extend<I: IntoIterator<Item = Setting>>(&mut self, settings: I) {
        for setting in settings {
            self.insert_setting(setting);
        }
    }
}

impl IntoIterator for SettingMap {
    type Item = Setting;
    type IntoIter = btree_map::IntoValues<SettingKey, Setting>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_values()
    }
}
