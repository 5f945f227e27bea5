//! Project-specific options, under the names that the project documents. Each option expands to
//! ordinary settings, so the solver needs no knowledge of options.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::identifier::Identifier;
use crate::base::{HostPath, Os, ParseError, string_enum};
use crate::cmake::{eq_cmake_value, parse_cmake_bool};
use crate::component::Component;
use crate::settings::{
    BuildSettings, RawSettings, Setting, SettingKey, SettingMap, parse_settings,
};

string_enum! {
    /// The type of an option's value.
    #[derive(Default)]
    pub enum OptionKind: "option kind" {
        #[default]
        Boolean = "switch",
        Text = "text",
        Path = "path",
    }
}

/// A project-specific option that `--set` and presets accept.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectOption {
    pub name: Identifier,
    /// Alternative names, such as a misspelling in the project's build script.
    #[serde(rename = "also", default)]
    pub aliases: Vec<Identifier>,
    #[serde(rename = "about")]
    pub description: String,
    /// The setting that receives the value. Defaults to `define.NAME`.
    #[serde(rename = "key")]
    setting_key: Option<SettingKey>,
    #[serde(default)]
    pub kind: OptionKind,
    /// A suffix that is appended to a value of kind `path`.
    #[serde(rename = "append", default)]
    path_suffix: String,
    /// If omitted, the project's default applies.
    #[serde(rename = "default")]
    default_value: Option<String>,
    default_on_windows: Option<String>,
    /// An alternative to `key`: maps each accepted value to the settings that it expands to.
    #[serde(rename = "means", default)]
    pub value_settings: IndexMap<String, String>,
}

/// Returns whether `name=value` is a built-in setting, which takes precedence over an option of the
/// same name. The values 0 and 1 are excluded: darknet's `CUDNN=1` does not request version 1.
pub fn is_builtin_setting(name: &str, value: &str) -> bool {
    !matches!(value.trim(), "0" | "1")
        && name.parse().is_ok_and(|key: SettingKey| Setting::parse_value(&key, value).is_ok())
}

impl ProjectOption {
    pub fn list_names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(Identifier::as_str)
    }

    /// Returns the setting that receives the value, or `None` if the option has `value_settings`.
    pub fn get_setting_key(&self) -> Option<SettingKey> {
        if !self.value_settings.is_empty() {
            return None;
        }
        Some(self.setting_key.clone().unwrap_or_else(|| SettingKey::Define(self.name.to_string())))
    }

    /// Returns the variable that the option sets, or `None` if it maps to built-in settings.
    pub fn get_variable_name(&self) -> Option<&str> {
        match &self.setting_key {
            Some(SettingKey::Define(name)) => Some(name),
            None if self.value_settings.is_empty() => Some(&self.name),
            _ => None,
        }
    }

    pub fn get_default_value(&self, os: Os) -> Option<&str> {
        match &self.default_on_windows {
            Some(value) if os == Os::Windows => Some(value),
            _ => self.default_value.as_deref(),
        }
    }

    /// Returns the settings that `value` expands to. `to_absolute` resolves a relative path.
    pub fn expand_to_settings(
        &self,
        value: &str,
        to_absolute: &dyn Fn(&str) -> HostPath,
    ) -> Result<RawSettings, ParseError> {
        let format_noun = || format!("value of {}", self.name);
        let Some(key) = self.get_setting_key() else {
            let mut entries = self.value_settings.iter();
            return match entries.find(|(accepted, _)| eq_cmake_value(accepted, value)) {
                Some((_, settings)) => parse_settings(settings),
                None => {
                    let accepted = self.value_settings.keys();
                    Err(ParseError::from_unknown_value(&format_noun(), value, accepted))
                }
            };
        };
        let value = match self.kind {
            OptionKind::Boolean if self.get_variable_name().is_some() => {
                let is_enabled = parse_cmake_bool(value).ok_or_else(|| {
                    ParseError::from_unknown_value(&format_noun(), value, ["1", "0", "on", "off"])
                })?;
                if is_enabled { "ON" } else { "OFF" }.to_owned()
            }
            OptionKind::Path if value.trim().is_empty() => {
                return Err(ParseError(format!("the path for {} is empty", self.name)));
            }
            OptionKind::Path => to_absolute(value).to_forward_slashes() + &self.path_suffix,
            OptionKind::Boolean | OptionKind::Text => value.to_owned(),
        };
        Ok(RawSettings::from([(key, value)]))
    }

    /// Detection trusts, and may execute, a path that the user pins. A target file is untrusted, so
    /// an option must neither redirect a built-in setting nor pin an install by path.
    pub(super) fn validate_option(&self) -> Result<(), ParseError> {
        let name = &self.name;
        if let Some(key) = &self.setting_key
            && self
                .list_names()
                .any(|name| name.parse().is_ok_and(|named: SettingKey| named != *key))
        {
            return Err(ParseError(format!(
                "option `{name}` has the name of a setting, but its `key` is `{key}`"
            )));
        }
        let mut pins_path = self.kind == OptionKind::Path
            && matches!(self.setting_key, Some(SettingKey::Component(_)));
        for assignments in self.value_settings.values() {
            let mut settings = BuildSettings::default();
            settings.apply_settings(&SettingMap::from_raw(&parse_settings(assignments)?)?);
            pins_path |= Component::ALL
                .iter()
                .any(|&component| settings.get_pinned_path(component).is_some());
        }
        if pins_path {
            return Err(ParseError(format!("option `{name}` must not select an install by path")));
        }
        Ok(())
    }
}
