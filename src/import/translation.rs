//! The outcome of translating one variable of an imported file.

use crate::base::ParseError;
use crate::settings::{RawSettings, Setting, SettingKey};

/// A setting, and the text of its value in the preset.
#[derive(Clone)]
pub struct MappedSetting {
    pub setting: Setting,
    /// A value that is copied from the imported file keeps its original form, such as `ON` for `1`.
    pub text: String,
}

/// Every variant but `Mapped` contains the reason that is shown to the user.
pub enum Translation {
    Mapped(Vec<MappedSetting>),
    /// The variable remains in effect without a setting.
    Preserved(String),
    Ignored(String),
    Unsupported(String),
}

impl Translation {
    pub fn from_settings(settings: impl IntoIterator<Item = Setting>) -> Self {
        let mapped = settings
            .into_iter()
            .map(|setting| MappedSetting { text: setting.format_value(), setting });
        Self::Mapped(mapped.collect())
    }

    /// Parses values that are copied from the imported file. An invalid one is `Unsupported`.
    pub fn from_raw_settings(settings: RawSettings) -> Self {
        let mapped: Result<_, ParseError> = settings
            .into_iter()
            .map(|(key, text)| {
                Ok(MappedSetting { setting: Setting::parse_value(&key, &text)?, text })
            })
            .collect();
        mapped.map_or_else(Self::from, Self::Mapped)
    }

    pub fn from_raw_value(key: SettingKey, text: &str) -> Self {
        Self::from_raw_settings(RawSettings::from([(key, text.to_owned())]))
    }

    pub fn get_settings(&self) -> &[MappedSetting] {
        match self {
            Self::Mapped(settings) => settings,
            Self::Preserved(_) | Self::Ignored(_) | Self::Unsupported(_) => &[],
        }
    }
}

impl From<ParseError> for Translation {
    fn from(error: ParseError) -> Self {
        Self::Unsupported(error.to_string())
    }
}

pub fn to_raw_settings(settings: impl IntoIterator<Item = MappedSetting>) -> RawSettings {
    settings.into_iter().map(|mapped| (mapped.setting.get_key(), mapped.text)).collect()
}
