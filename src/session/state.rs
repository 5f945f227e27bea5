//! [`Session`], and the operations that need more than one of its parts.

use std::borrow::Cow;
use std::sync::Arc;

use super::configuration::Configuration;
use super::machine_source::MachineSource;
use super::workspace::Workspace;
use crate::base::{HostPath, Os, ParseError};
use crate::component::Component;
use crate::detect::DetectOptions;
use crate::machine::Machine;
use crate::model::{LockedSelection, Problem};
use crate::preset::Preset;
use crate::settings::{BuildSettings, ComponentRequest, Pin, RawSettings, SettingKey, SettingMap};

/// The input of every command. Cloning it is cheap enough for the wizard's undo stack.
#[derive(Clone)]
pub struct Session {
    pub workspace: Arc<Workspace>,
    pub machine_source: MachineSource,
    pub configuration: Configuration,
}

impl Session {
    /// Returns the operating system of the machine to build on.
    pub fn get_os(&self) -> Os {
        match self.machine_source.get_file_machine() {
            Some(machine) => machine.os,
            None => self.workspace.host.get_os(),
        }
    }

    /// Returns whether there is something to build: a project in the source directory, an explicit
    /// target, or a machine file.
    pub fn has_project(&self) -> bool {
        self.workspace.project.is_some()
            || self.configuration.overrides.target.is_some()
            || self.configuration.preset.target.is_some()
            || !self.machine_source.is_detection()
    }

    pub fn build_detect_options(&self) -> DetectOptions {
        let Configuration { overrides, settings, trusted_paths, .. } = &self.configuration;
        let saved_paths = self.machine_source.get_saved_search_paths();
        let mut options = DetectOptions::new(self.workspace.source_dir.clone());
        options.search_paths = [&overrides.search_paths, saved_paths].concat();
        options.search_paths.extend(
            Component::ALL.iter().filter_map(|&component| settings.get_pinned_path(component)),
        );
        options.search_paths.sort();
        options.search_paths.dedup();
        options.trusted_paths = [trusted_paths, saved_paths].concat();
        options
    }

    /// Returns whether detection gives the same result for `self` and `other`.
    pub fn has_same_search_paths(&self, other: &Self) -> bool {
        !self.machine_source.is_detection()
            || self.build_detect_options() == other.build_detect_options()
    }

    pub fn build_problem<'a>(&'a self, machine: &'a Machine) -> Problem<'a> {
        let is_detected = self.machine_source.is_detection();
        Problem {
            machine,
            target: &self.configuration.target,
            settings: Cow::Borrowed(&self.configuration.settings),
            locked_selection: Cow::Borrowed(&self.configuration.locked_selection),
            unmanaged_cache_directory: if is_detected { self.find_unmanaged_cache() } else { None },
            source_directory: is_detected.then_some(&self.workspace.source_dir),
            strict_rules: Vec::new(),
        }
    }

    /// Returns the non-default build directory, if it has a CMake cache that toolfit did not create.
    fn find_unmanaged_cache(&self) -> Option<HostPath> {
        let Configuration { target, settings, .. } = &self.configuration;
        let required_dir = target.build_system.get_required_build_dir().map(HostPath::new);
        let build_dir = required_dir.or_else(|| settings.build_dir.clone())?;
        let build_dir = build_dir.to_absolute(&self.workspace.source_dir);
        self.workspace.storage.contains_unmanaged_cache(&build_dir).then_some(build_dir)
    }

    /// Applies `--set name=value`, where `name` is a setting key or an option of the target.
    pub fn apply_assignment(&mut self, name: &str, value: &str) -> Result<(), ParseError> {
        let resolve_path = |path: &str| {
            if self.machine_source.is_detection() {
                self.workspace.resolve_user_path(path)
            } else {
                HostPath::new(path)
            }
        };
        let pins = self.configuration.settings.get_pinned_settings().to_raw();
        let settings =
            self.configuration.target.translate_assignment(name, value, &pins, &resolve_path)?;
        self.apply_settings(&settings)
    }

    /// Applies `overrides` that the user entered, and trusts the paths in them.
    pub fn apply_settings(&mut self, overrides: &RawSettings) -> Result<(), ParseError> {
        let overrides = self.resolve_paths(overrides, Workspace::resolve_user_path);
        let settings = self.merge_settings(self.configuration.settings.clone(), &overrides)?;
        self.configuration.add_overrides(overrides, settings);
        Ok(())
    }

    /// Like [`Self::apply_settings`], for `overrides` that the user picked from a list.
    pub fn apply_choice(&mut self, overrides: &RawSettings) -> Result<(), ParseError> {
        self.apply_settings(overrides)?;
        self.configuration.mark_picked_components(overrides);
        Ok(())
    }

    /// Replaces the preset with one that has no file, and discards the locked selection.
    pub fn use_temporary_preset(&mut self, preset: Preset) -> Result<(), ParseError> {
        if let Some(name) = &preset.target {
            self.configuration.target = Arc::clone(self.workspace.targets.find_target(name)?);
        }
        self.configuration.preset = preset;
        self.configuration.locked_selection = LockedSelection::default();
        self.recompute_settings()
    }

    /// Replaces the preset with `preset`, into which the overrides were just saved. Keeps the
    /// overrides for picked paths, which a saved preset omits.
    pub fn use_saved_preset(&mut self, preset: Preset) -> Result<(), ParseError> {
        let overrides = &mut self.configuration.overrides;
        overrides.settings.retain(|key, _| {
            matches!(key, SettingKey::Component(component)
                if overrides.picked_components.contains(component))
        });
        overrides.allowed_rules.clear();
        self.configuration.preset = preset;
        self.recompute_settings()
    }

    /// Computes the settings from the preset and the overrides. Their paths do not become trusted,
    /// because both may come from files in the source directory.
    pub(super) fn recompute_settings(&mut self) -> Result<(), ParseError> {
        let Configuration { preset, overrides, .. } = &self.configuration;
        let mut merged = self.resolve_paths(&preset.settings, Workspace::resolve_preset_path);
        merged.extend(self.resolve_paths(&overrides.settings, Workspace::resolve_user_path));
        let mut settings = self.merge_settings(BuildSettings::default(), &merged)?;
        settings.allowed_rules =
            [preset.allowed_rules.as_slice(), &overrides.allowed_rules].concat();
        self.configuration.settings = settings;
        Ok(())
    }

    /// Returns `settings` with `changes` applied and validated.
    fn merge_settings(
        &self,
        mut settings: BuildSettings,
        changes: &RawSettings,
    ) -> Result<BuildSettings, ParseError> {
        settings.apply_settings(&SettingMap::from_raw(changes)?);
        if let Some(build_dir) = &settings.build_dir
            && self.workspace.is_inside_directory(build_dir)
        {
            return Err(ParseError(format!(
                "`build_dir` must not be the source directory ({}) or one of its ancestors, \
                 because CMake would overwrite the project's files",
                self.workspace.source_dir
            )));
        }
        Ok(settings)
    }

    /// Returns `settings` with absolute paths. Paths on a machine file's machine are unchanged.
    fn resolve_paths(
        &self,
        settings: &RawSettings,
        resolve_path: fn(&Workspace, &str) -> HostPath,
    ) -> RawSettings {
        let mut resolved = settings.clone();
        for (key, value) in &mut resolved {
            if self.machine_source.is_detection() && needs_absolute_path(key, value) {
                *value = resolve_path(&self.workspace, value).to_string();
            }
        }
        resolved
    }
}

fn needs_absolute_path(key: &SettingKey, value: &str) -> bool {
    match key {
        SettingKey::Component(component) => matches!(
            ComponentRequest::parse_for_component(*component, value.trim()),
            Ok(ComponentRequest::Pin(Pin::Path(_)))
        ),
        // These remain relative to the source directory, so that it can be moved.
        SettingKey::BuildDir | SettingKey::InstallPrefix => value.starts_with('~'),
        _ => false,
    }
}
