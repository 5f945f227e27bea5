//! The selection of an earlier `generate`, which later commands preserve.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::selection::Selection;
use crate::base::{CudaArch, HostPath, Version};
use crate::component::{Component, Install};
use crate::settings::{Generator, SettingKey};

/// The stored selection. The solver changes it only to resolve an error or to apply a new setting.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct LockedSelection {
    /// A `None` value records that the component was disabled.
    pub components: BTreeMap<Component, Option<LockedInstall>>,
    pub arch: Option<Vec<CudaArch>>,
    pub generator: Option<Generator>,
    /// The paths of CMake and the build tool. They are preferred, and a missing one is no error.
    pub tool_paths: Vec<HostPath>,
    /// Whether no setting has changed since it was stored, in which case no entry may be replaced.
    /// Otherwise the solver may replace the entries that have become incompatible.
    pub is_frozen: bool,
}

impl LockedSelection {
    /// Locks the installs of `selection` without freezing them.
    pub fn from_selection(selection: &Selection) -> Self {
        let mut locked = Self::default();
        for &component in Component::ALL {
            if let Some(install) = selection.get_install(component) {
                locked.components.insert(component, Some(LockedInstall::from_install(install)));
            }
        }
        locked
    }

    /// Removes the entries that the settings with `keys` override. Any key clears `is_frozen`.
    pub fn unlock_keys<'k>(&mut self, keys: impl IntoIterator<Item = &'k SettingKey>) {
        for key in keys {
            self.is_frozen = false;
            match key {
                SettingKey::Component(component) => {
                    self.components.remove(component);
                }
                SettingKey::Arch | SettingKey::RunOn => self.arch = None,
                SettingKey::Generator => self.generator = None,
                _ => {}
            }
        }
    }

    pub fn get_locked_install(&self, component: Component) -> Option<&LockedInstall> {
        self.components.get(&component)?.as_ref()
    }

    /// Returns whether the selection was stored with `component` disabled.
    pub fn is_component_disabled(&self, component: Component) -> bool {
        matches!(self.components.get(&component), Some(None))
    }

    /// Returns whether `install` is the locked install of `component`.
    pub fn contains_install(&self, component: Component, install: &dyn Install) -> bool {
        self.get_locked_install(component).is_some_and(|locked| locked.matches_install(install))
    }
}

/// The fields that identify an install in a later detection.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LockedInstall {
    pub label: String,
    pub kind: Option<String>,
    pub version: Option<Version>,
    pub path: Option<HostPath>,
}

impl LockedInstall {
    pub fn from_install(install: &dyn Install) -> Self {
        Self {
            label: install.format_label(),
            kind: install.get_kind_name().map(str::to_owned),
            version: install.get_version(),
            path: install.get_unique_path().cloned(),
        }
    }

    /// Returns whether `install` has the same kind and location, as after an in-place update. The
    /// location of an MSVC toolset is its Visual Studio directory.
    pub fn has_same_location(&self, install: &dyn Install) -> bool {
        let (Some(locked_path), Some(install_path)) = (&self.path, install.get_path()) else {
            return false;
        };
        self.kind.as_deref() == install.get_kind_name() && locked_path.starts_with(install_path)
    }

    /// Returns whether `install` is the locked one. With the same path, an update that keeps the
    /// major and minor version still matches.
    pub fn matches_install(&self, install: &dyn Install) -> bool {
        let precision = if self.path.is_some() { 2 } else { usize::MAX };
        let truncate =
            |version: Option<Version>| version.map(|version| version.truncate_parts(precision));
        self.kind.as_deref() == install.get_kind_name()
            && self.path.as_ref() == install.get_unique_path()
            && truncate(self.version) == truncate(install.get_version())
    }
}
