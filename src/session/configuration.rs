//! The requested configuration: a preset, the overrides on top of it, and the locked selection.

use std::sync::Arc;

use crate::base::{HostPath, ParseError, format_cli_option};
use crate::component::{Compiler, Component};
use crate::model::LockedSelection;
use crate::preset::Preset;
use crate::settings::{
    BuildSettings, RawSettings, SettingKey, find_changed_keys, format_set_options,
};
use crate::storage::Overrides;
use crate::target::Target;

#[derive(Clone)]
pub struct Configuration {
    pub preset: Preset,
    pub target: Arc<Target>,
    pub(super) overrides: Overrides,
    /// The result of applying `overrides` to `preset`.
    pub(super) settings: BuildSettings,
    pub(super) locked_selection: LockedSelection,
    pub(super) locked_compiler: Option<Compiler>,
    /// The paths that the user passed to this process. Detection may run programs in them even if
    /// they are inside the source directory.
    pub(super) trusted_paths: Vec<HostPath>,
}

impl Configuration {
    pub(super) fn new(preset: Preset, target: Arc<Target>, overrides: Overrides) -> Self {
        Self {
            preset,
            target,
            overrides,
            settings: BuildSettings::default(),
            locked_selection: LockedSelection::default(),
            locked_compiler: None,
            trusted_paths: Vec::new(),
        }
    }

    pub fn get_overrides(&self) -> &Overrides {
        &self.overrides
    }

    pub fn get_settings(&self) -> &BuildSettings {
        &self.settings
    }

    /// Returns the lockfile's compiler, if it is inside the source directory.
    pub fn get_locked_compiler(&self) -> Option<&Compiler> {
        self.locked_compiler.as_ref()
    }

    /// Returns the preset's settings merged with the overrides.
    pub fn get_raw_settings(&self) -> RawSettings {
        self.preset.settings.clone().into_iter().chain(self.overrides.settings.clone()).collect()
    }

    /// Formats the overrides as command-line options.
    pub fn format_override_options(&self) -> String {
        let Overrides { target, allowed_rules, search_paths, settings, .. } = &self.overrides;
        let mut options = Vec::new();
        options.extend(target.iter().map(|name| format_cli_option("--target", name)));
        options.extend(search_paths.iter().map(|path| format_cli_option("--search", path)));
        if !settings.is_empty() {
            options.push(format_set_options(settings));
        }
        options.extend(allowed_rules.iter().map(|rule| format_cli_option("--allow", rule)));
        options.join(" ")
    }

    /// Overrides the target. A different target invalidates the locked selection.
    pub fn set_target(&mut self, target: Arc<Target>) {
        if target.name != self.target.name {
            self.overrides.target = Some(target.name.clone());
            self.locked_selection = LockedSelection::default();
            self.target = target;
        }
    }

    pub fn add_search_path(&mut self, path: HostPath) {
        if !self.overrides.search_paths.contains(&path) {
            self.overrides.search_paths.push(path.clone());
        }
        self.trusted_paths.push(path);
    }

    pub fn remove_search_path(&mut self, path: &HostPath) {
        self.overrides.search_paths.retain(|search_path| search_path != path);
    }

    /// Records `overrides` that the user entered, and `settings` as the result of applying them.
    pub(super) fn add_overrides(&mut self, overrides: RawSettings, settings: BuildSettings) {
        for key in overrides.keys() {
            if let SettingKey::Component(component) = key {
                self.trusted_paths.extend(settings.get_pinned_path(*component));
                self.overrides.picked_components.remove(component);
            }
        }
        self.locked_selection.unlock_keys(overrides.keys());
        self.overrides.settings.extend(overrides);
        self.settings = settings;
    }

    /// Records that the paths in `settings` were picked from a list.
    pub(super) fn mark_picked_components(&mut self, settings: &RawSettings) {
        for &component in Component::ALL {
            if settings.contains_key(&SettingKey::Component(component))
                && self.settings.get_pinned_path(component).is_some()
            {
                self.overrides.picked_components.insert(component);
            }
        }
    }

    /// Removes the overrides and locks of every key that differs between the preset and
    /// `old_settings`, because an edit to the preset is more recent than they are.
    pub(super) fn apply_preset_edits(&mut self, old_settings: &RawSettings) {
        let edited_keys = find_changed_keys(old_settings, &self.preset.settings);
        self.overrides.settings.retain(|key, _| !edited_keys.contains(key));
        self.locked_selection.unlock_keys(&edited_keys);
    }

    /// Removes the setting, project option or rule `name`, or the search path `path` that `name`
    /// resolves to. Fails if there is no such override.
    pub(super) fn remove_override(
        &mut self,
        name: &str,
        path: &HostPath,
    ) -> Result<(), ParseError> {
        let old_overrides = self.overrides.clone();
        let key = name.parse().ok().or_else(|| self.target.find_option(name)?.get_setting_key());
        if let Some(key) = key {
            self.overrides.settings.remove(&key);
            self.locked_selection.unlock_keys([&key]);
        }
        self.overrides.allowed_rules.retain(|&rule| Ok(rule) != name.parse());
        self.remove_search_path(path);
        if self.overrides != old_overrides {
            return Ok(());
        }
        let known_names = old_overrides
            .settings
            .keys()
            .map(ToString::to_string)
            .chain(old_overrides.allowed_rules.iter().map(ToString::to_string))
            .chain(old_overrides.search_paths.iter().map(ToString::to_string));
        Err(ParseError::from_unknown_value("stored option", name, known_names))
    }
}
