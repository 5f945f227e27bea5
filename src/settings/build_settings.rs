//! The complete, parsed settings of one build.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use super::arch_request::ArchRequest;
use super::component_request::ComponentRequest;
use super::map::SettingMap;
use super::pin::Pin;
use super::setting::Setting;
use super::values::{BuildType, DebugInfo, Generator, OptionalStep, RunOn};
use crate::base::HostPath;
use crate::component::Component;
use crate::rule_id::RuleSelector;

/// The value of every setting. `None` represents `auto`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct BuildSettings {
    components: [ComponentRequest; Component::ALL.len()],
    pub arch: ArchRequest,
    pub generator: Option<Generator>,
    pub build_type: BuildType,
    pub run_on: RunOn,
    pub job_count: Option<NonZeroU32>,
    /// A relative path is resolved against the source directory.
    pub build_dir: Option<HostPath>,
    pub install_prefix: Option<HostPath>,
    pub debug_info: Option<DebugInfo>,
    pub optional_steps: BTreeSet<OptionalStep>,
    pub defines: BTreeMap<String, String>,
    pub allowed_rules: Vec<RuleSelector>,
}

impl BuildSettings {
    pub fn get_request(&self, component: Component) -> &ComponentRequest {
        &self.components[component as usize]
    }

    /// Returns the path that `component` is pinned to, if any.
    pub fn get_pinned_path(&self, component: Component) -> Option<HostPath> {
        match self.get_request(component) {
            ComponentRequest::Pin(Pin::Path(path)) => Some(path.clone()),
            _ => None,
        }
    }

    pub fn apply_setting(&mut self, setting: Setting) {
        match setting {
            Setting::Component(component, request) => self.components[component as usize] = request,
            Setting::Arch(request) => self.arch = request,
            Setting::Generator(generator) => self.generator = generator,
            Setting::BuildType(build_type) => self.build_type = build_type,
            Setting::RunOn(run_on) => self.run_on = run_on,
            Setting::Jobs(job_count) => self.job_count = job_count,
            Setting::BuildDir(path) => self.build_dir = path,
            Setting::InstallPrefix(path) => self.install_prefix = path,
            Setting::DebugInfo(format) => self.debug_info = format,
            Setting::OptionalStep(step, true) => {
                self.optional_steps.insert(step);
            }
            Setting::OptionalStep(step, false) => {
                self.optional_steps.remove(&step);
            }
            Setting::Define { name, value } => {
                self.defines.insert(name, value);
            }
        }
    }

    pub fn apply_settings(&mut self, settings: &SettingMap) {
        for setting in settings.iter_settings() {
            self.apply_setting(setting.clone());
        }
    }

    /// Returns the settings that differ from their defaults.
    pub fn get_non_default_settings(&self) -> SettingMap {
        let defaults = Self::default().list_settings();
        self.list_settings().into_iter().filter(|setting| !defaults.contains(setting)).collect()
    }

    /// Returns the non-default settings that restrict what the solver can select.
    pub fn get_pinned_settings(&self) -> SettingMap {
        let is_pin = |setting: &Setting| Setting::from_unpinned_key(&setting.get_key()).is_some();
        self.get_non_default_settings().into_iter().filter(is_pin).collect()
    }

    fn list_settings(&self) -> Vec<Setting> {
        let mut settings = vec![
            Setting::Arch(self.arch.clone()),
            Setting::Generator(self.generator),
            Setting::BuildType(self.build_type),
            Setting::RunOn(self.run_on),
            Setting::Jobs(self.job_count),
            Setting::BuildDir(self.build_dir.clone()),
            Setting::InstallPrefix(self.install_prefix.clone()),
            Setting::DebugInfo(self.debug_info),
        ];
        for &component in Component::ALL {
            settings.push(Setting::Component(component, self.get_request(component).clone()));
        }
        for &step in &self.optional_steps {
            settings.push(Setting::OptionalStep(step, true));
        }
        for (name, value) in &self.defines {
            settings.push(Setting::Define { name: name.clone(), value: value.clone() });
        }
        settings
    }
}
