//! The result of an import: a preset, and one entry for each variable of the imported file.

use serde::Serialize;
use serde_with::skip_serializing_none;

use super::format::ImportFormat;
use crate::base::string_enum;
use crate::preset::Preset;
use crate::settings::RawSettings;

pub struct ImportedPreset {
    pub format: ImportFormat,
    pub preset: Preset,
    pub entries: Vec<ImportedSetting>,
}

string_enum! {
    pub enum ImportStatus: "import status" {
        Imported = "carried",
        /// It has no effect on the build.
        Ignored = "dead",
        /// It may affect the build, but toolfit cannot translate it.
        Unsupported = "not-understood",
    }
}

/// How a variable of the imported file got its value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SettingOrigin {
    /// A script, Makefile or project file assigns it.
    Script,
    /// A script assigns it under a condition that is not evaluated.
    Conditional,
    /// It is a property of a Visual Studio project that is not specific to the toolchain.
    ProjectProperty,
    /// The user passed it to CMake.
    User,
    /// CMake detected it or assigned its default.
    Cmake,
    /// It is a cache entry that either the user or CMake may have set.
    UserOrCmake,
}

/// One variable of the imported file, and the outcome of importing it.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize)]
pub struct ImportedSetting {
    pub name: String,
    pub value: String,
    pub line: Option<usize>,
    /// `None` until the entry is translated, unless the parser has determined the status.
    #[serde(rename = "fate")]
    pub status: Option<ImportStatus>,
    /// Why the entry is ignored or unsupported, or why it is imported without `settings`.
    #[serde(rename = "why")]
    pub reason: Option<String>,
    /// The equivalent toolfit settings.
    #[serde(rename = "set", skip_serializing_if = "RawSettings::is_empty")]
    pub settings: RawSettings,
    #[serde(skip)]
    pub(super) origin: SettingOrigin,
}

impl ImportedSetting {
    pub(super) fn new(name: &str, value: &str, line: Option<usize>, origin: SettingOrigin) -> Self {
        Self {
            name: name.trim().to_owned(),
            value: value.trim().to_owned(),
            line,
            status: None,
            reason: None,
            settings: RawSettings::new(),
            origin,
        }
    }

    pub(super) fn set_status(&mut self, status: ImportStatus, reason: impl Into<String>) {
        self.status = Some(status);
        self.reason = Some(reason.into());
    }

    /// Marks the entry as ignored because `line_number` assigns the same variable.
    pub(super) fn mark_overridden(&mut self, line_number: usize) {
        self.set_status(ImportStatus::Ignored, format!("overridden on line {line_number}"));
    }

    /// Marks a default value as ignored because an earlier line assigns the same variable.
    pub(super) fn mark_unused_default(&mut self) {
        self.set_status(ImportStatus::Ignored, "the variable is already defined");
    }
}
