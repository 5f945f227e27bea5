//! Resolves conflicts between variables that map to the same setting.

use std::collections::BTreeMap;

use super::translation::{MappedSetting, to_raw_settings};
use crate::component::Component;
use crate::settings::{ArchRequest, ComponentRequest, Pin, RawSettings, Setting, SettingKey};

/// Of two settings with the same key, the one with the greater precedence is retained.
#[derive(PartialEq, PartialOrd)]
enum Precedence {
    /// `on` or `auto`, which leave the choice to the solver.
    Unconstrained,
    Explicit,
    /// A pin with a version, which is more portable than a path and more specific than a kind.
    Versioned,
    Disabled,
}

fn get_precedence(setting: &Setting) -> Precedence {
    match setting {
        Setting::Component(_, ComponentRequest::Off) => Precedence::Disabled,
        Setting::Component(_, ComponentRequest::Pin(Pin::Spec { version: Some(_), .. })) => {
            Precedence::Versioned
        }
        Setting::Component(_, ComponentRequest::On)
        | Setting::Arch(ArchRequest::Auto)
        | Setting::Generator(None)
        | Setting::Jobs(None)
        | Setting::BuildDir(None)
        | Setting::InstallPrefix(None)
        | Setting::DebugInfo(None) => Precedence::Unconstrained,
        _ => Precedence::Explicit,
    }
}

/// The settings of the resulting preset.
pub struct MergedSettings(BTreeMap<SettingKey, MappedSetting>);

impl MergedSettings {
    /// Merges `candidates`, which are in file order. At equal precedence the first one is
    /// retained, except that the last definition of a CMake variable wins, as it does in CMake.
    pub fn new<'a>(candidates: impl IntoIterator<Item = &'a MappedSetting>) -> Self {
        let mut merged: BTreeMap<SettingKey, MappedSetting> = BTreeMap::new();
        for candidate in candidates {
            let key = candidate.setting.get_key();
            let has_precedence = merged.get(&key).is_none_or(|current| {
                get_precedence(&candidate.setting) > get_precedence(&current.setting)
            });
            if has_precedence || matches!(key, SettingKey::Define(_)) {
                merged.insert(key, candidate.clone());
            }
        }
        let cuda = merged.get(&SettingKey::Component(Component::Cuda));
        if cuda.is_some_and(|cuda| is_disabled(&cuda.setting)) {
            merged.retain(|_, mapped| !requires_cuda(&mapped.setting));
        }
        Self(merged)
    }

    /// Returns why `candidate` does not take effect, or `None` if the merged settings imply it.
    pub fn describe_conflict(&self, candidate: &MappedSetting) -> Option<String> {
        let key = candidate.setting.get_key();
        let Some(retained) = self.0.get(&key) else { return Some("CUDA is disabled".into()) };
        let is_implied = match candidate.setting {
            Setting::Component(_, ComponentRequest::On) => !is_disabled(&retained.setting),
            // `msvc@14.38` implies `msvc`, and a path implies its parent directory.
            Setting::Component(..) => retained.text.starts_with(&candidate.text),
            _ => retained.text == candidate.text,
        };
        (!is_implied).then(|| format!("overridden by {key}={}", retained.text))
    }

    pub fn into_raw(self) -> RawSettings {
        to_raw_settings(self.0.into_values())
    }
}

fn is_disabled(setting: &Setting) -> bool {
    matches!(setting, Setting::Component(_, ComponentRequest::Off))
}

fn requires_cuda(setting: &Setting) -> bool {
    match setting {
        Setting::Arch(_) => true,
        Setting::Component(Component::Cudnn, request) => *request != ComponentRequest::Off,
        _ => false,
    }
}
