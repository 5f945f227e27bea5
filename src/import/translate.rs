//! Translates the variables of an imported file into toolfit settings.

use super::entry::{ImportStatus, ImportedSetting, SettingOrigin};
use super::format::ImportFormat;
use super::install::{infer_portable_pin, is_default_install_path};
use super::mappings::{ImportMapping, find_mappings};
use super::merge::MergedSettings;
use super::translation::Translation::{self, Ignored, Mapped, Preserved, Unsupported};
use super::translation::{MappedSetting, to_raw_settings};
use crate::base::{HostPath, Os};
use crate::cmake::eq_cmake_value;
use crate::component::{Component, RequirementLevel};
use crate::diagnose::parse_architectures;
use crate::settings::{ArchRequest, ComponentRequest, Generator, RawSettings, Setting, SettingKey};
use crate::target::{BuildSystem, ProjectOption, Target, TargetVariable, TemplateVariable};

pub struct Translator<'a> {
    pub format: ImportFormat,
    pub target: &'a Target,
    pub os: Os,
    pub path_exists: &'a dyn Fn(&HostPath) -> bool,
}

impl Translator<'_> {
    /// Assigns a status to every entry that has none, and returns the settings of the preset.
    pub fn translate_entries(&self, entries: &mut [ImportedSetting]) -> RawSettings {
        let pending: Vec<&mut ImportedSetting> =
            entries.iter_mut().filter(|entry| entry.status.is_none()).collect();
        let translations: Vec<Translation> = pending
            .iter()
            .map(|entry| self.ignore_unused_components(self.translate_entry(entry)))
            .collect();
        let merged = MergedSettings::new(translations.iter().flat_map(Translation::get_settings));
        for (entry, translation) in pending.into_iter().zip(translations) {
            apply_translation(entry, translation, &merged);
        }
        merged.into_raw()
    }

    /// Ignores a translation that only configures components that the target does not use.
    fn ignore_unused_components(&self, translation: Translation) -> Translation {
        let is_unused = |mapped: &MappedSetting| match mapped.setting {
            Setting::Component(component, _) => {
                self.target.get_requirement_level(component, self.os) == RequirementLevel::Unused
            }
            _ => false,
        };
        let settings = translation.get_settings();
        if !settings.is_empty() && settings.iter().all(is_unused) {
            Ignored(format!("{} does not use an install of this component", self.target.title))
        } else {
            translation
        }
    }

    fn translate_entry(&self, entry: &ImportedSetting) -> Translation {
        let ImportedSetting { name, value, .. } = entry;
        if value.is_empty() || value.ends_with("NOTFOUND") {
            return Ignored("the value is empty or NOTFOUND".into());
        }
        match entry.origin {
            SettingOrigin::Cmake if name == "CMAKE_INSTALL_PREFIX" && is_default_prefix(value) => {
                Ignored("the value is the default".into())
            }
            SettingOrigin::Conditional => find_mappings(entry, self.format)
                .find_map(|mapping| mapping.ignored_reason.clone())
                .map_or(Unsupported("set under a condition that is not evaluated".into()), Ignored),
            SettingOrigin::ProjectProperty if self.target.build_system == BuildSystem::Msbuild => {
                Preserved("remains in the copy of the project file that toolfit builds".into())
            }
            _ => self
                .translate_by_mapping_or_option(entry)
                .or_else(|| translate_optional_step(entry))
                .or_else(|| self.translate_by_target_variables(entry))
                .unwrap_or_else(|| translate_unknown_variable(entry)),
        }
    }

    /// The target's options take precedence over the mapping table, with two exceptions. A variable
    /// of Caffe's script may have no effect even though the option of the same name has one, and
    /// `CUDA_ARCH_NAME=Manual` only defers to `CUDA_ARCH_BIN`.
    fn translate_by_mapping_or_option(&self, entry: &ImportedSetting) -> Option<Translation> {
        let by_mapping = || {
            find_mappings(entry, self.format)
                .find_map(|mapping| self.translate_by_mapping(mapping, &entry.value))
        };
        let by_option = || Some(translate_by_option(self.find_option(entry)?, &entry.value));
        let is_caffe_script_variable =
            self.format == ImportFormat::CaffeScript && entry.origin == SettingOrigin::Script;
        if is_caffe_script_variable
            || entry.name == "CUDA_ARCH_NAME"
            || self.target.find_option(&entry.name).is_none()
        {
            by_mapping().or_else(by_option)
        } else {
            by_option().or_else(by_mapping)
        }
    }

    /// Returns the target's option that has the name of `entry` or sets a variable of that name.
    fn find_option(&self, entry: &ImportedSetting) -> Option<&ProjectOption> {
        let name = entry.name.as_str();
        // CMake variables are case-sensitive: Caffe's `python_version` is not the script's
        // `PYTHON_VERSION`.
        if let Some(option) = self.target.find_option(name)
            && (entry.origin == SettingOrigin::Script
                || option.list_names().any(|option_name| option_name == name)
                || option.get_variable_name() == Some(name))
        {
            return Some(option);
        }
        let (option, _) = self
            .target
            .list_variable_options()
            .find(|(_, variable_name)| *variable_name == name)?;
        Some(option)
    }

    fn translate_by_mapping(&self, mapping: &ImportMapping, value: &str) -> Option<Translation> {
        if let Some(reason) = &mapping.ignored_reason {
            Some(Ignored(reason.clone()))
        } else if let Some(key) = &mapping.key {
            Some(self.translate_by_key(key, value))
        } else if let Some(option_name) = &mapping.option {
            Some(translate_by_option(self.target.find_option(option_name)?, value))
        } else {
            let (_, settings) =
                mapping.values.iter().find(|(candidate, _)| eq_cmake_value(candidate, value))?;
            Some(Translation::from_settings(settings.clone()))
        }
    }

    /// Converts `value` from the syntax of the imported file into a value of `key`.
    fn translate_by_key(&self, key: &SettingKey, value: &str) -> Translation {
        if value.contains("$(") {
            return Unsupported("the value contains a variable reference".into());
        }
        let setting = match key {
            SettingKey::Component(component) => return self.translate_install(*component, value),
            SettingKey::Arch => parse_arch_request(value).map(Setting::Arch),
            SettingKey::Generator => {
                parse_generator(value).map(|generator| Setting::Generator(Some(generator)))
            }
            _ => return Translation::from_raw_value(key.clone(), value),
        };
        match setting {
            Some(setting) => Translation::from_settings([setting]),
            None => Unsupported(format!("the value is not valid for `{key}`")),
        }
    }

    /// Pins `component` to the kind or version that `value` specifies. Otherwise, pins it to the
    /// path `value` if that exists on this machine.
    fn translate_install(&self, component: Component, value: &str) -> Translation {
        if let Some(pin) = infer_portable_pin(component, value) {
            return Translation::from_settings([Setting::Component(component, pin.into())]);
        }
        let path = HostPath::new(value);
        if path.is_absolute() && !is_default_install_path(value) && (self.path_exists)(&path) {
            Translation::from_raw_value(SettingKey::Component(component), value)
        } else {
            Ignored("the value does not identify a specific install".into())
        }
    }

    fn translate_by_target_variables(&self, entry: &ImportedSetting) -> Option<Translation> {
        let variables = self.target.variables.iter().chain(&self.target.environment_variables);
        variables
            .filter(|variable| variable.list_names().any(|name| name == entry.name))
            .find_map(|variable| self.invert_target_variable(variable, &entry.value))
    }

    /// Returns the setting for which the target would assign `value` to `variable`.
    fn invert_target_variable(
        &self,
        variable: &TargetVariable,
        value: &str,
    ) -> Option<Translation> {
        use TemplateVariable::{ArchCmake, ArchNumbers, ArchTorch};

        let Some(placeholder) = variable.value.list_variables().next() else {
            let literal = variable.value.as_literal()?;
            return eq_cmake_value(literal, value).then(|| invert_variable_condition(variable));
        };
        Some(if matches!(placeholder, ArchCmake | ArchNumbers | ArchTorch) {
            self.translate_by_key(&SettingKey::Arch, value)
        } else if let Some(component) = placeholder.get_component()
            && placeholder.is_path()
            && !placeholder.is_include_directory()
        {
            self.translate_by_key(&SettingKey::Component(component), value)
        } else {
            Ignored("toolfit derives the value from the selected install".into())
        })
    }
}

fn apply_translation(
    entry: &mut ImportedSetting,
    translation: Translation,
    merged: &MergedSettings,
) {
    match translation {
        Mapped(settings) => {
            if let Some(reason) =
                settings.iter().find_map(|mapped| merged.describe_conflict(mapped))
            {
                entry.set_status(ImportStatus::Ignored, reason);
            } else {
                entry.status = Some(ImportStatus::Imported);
                entry.settings = to_raw_settings(settings);
            }
        }
        Preserved(reason) => entry.set_status(ImportStatus::Imported, reason),
        Ignored(reason) => entry.set_status(ImportStatus::Ignored, reason),
        Unsupported(reason) => entry.set_status(ImportStatus::Unsupported, reason),
    }
}

fn translate_by_option(option: &ProjectOption, value: &str) -> Translation {
    option
        .expand_to_settings(value, &HostPath::new)
        .map_or_else(Translation::from, Translation::from_raw_settings)
}

/// Translates a variable such as `RUN_TESTS`, which has the name of a toolfit setting.
fn translate_optional_step(entry: &ImportedSetting) -> Option<Translation> {
    let key @ SettingKey::OptionalStep(_) = entry.name.parse().ok()? else { return None };
    Some(Translation::from_raw_value(key, &entry.value))
}

/// Returns the setting that satisfies the condition of `variable`, whose value is a literal.
fn invert_variable_condition(variable: &TargetVariable) -> Translation {
    let condition = &variable.condition;
    if let Some(component) = condition.with_component {
        match &condition.component_kind {
            Some(kind) => Translation::from_raw_value(SettingKey::Component(component), kind),
            None => {
                Translation::from_settings([Setting::Component(component, ComponentRequest::On)])
            }
        }
    } else if let Some(component) = condition.without_component.or(condition.excluded_component) {
        Translation::from_settings([Setting::Component(component, ComponentRequest::Off)])
    } else {
        Ignored("toolfit sets the same value".into())
    }
}

/// Translates a variable that neither the target nor the mapping table describes.
fn translate_unknown_variable(entry: &ImportedSetting) -> Translation {
    match entry.origin {
        SettingOrigin::Script | SettingOrigin::Conditional | SettingOrigin::ProjectProperty => {
            Unsupported("toolfit has no equivalent setting".into())
        }
        SettingOrigin::Cmake => {
            Ignored("CMake detects the value or assigns its default when it configures".into())
        }
        SettingOrigin::UserOrCmake => Unsupported(
            "the value may be a default or user-defined. To keep it, pass --set define.NAME=VALUE"
                .into(),
        ),
        // Parsing the key rejects invalid and reserved variable names.
        SettingOrigin::User => match format!("define.{}", entry.name).parse() {
            Ok(key) => Translation::from_raw_value(key, &entry.value),
            Err(error) => Translation::from(error),
        },
    }
}

fn parse_arch_request(value: &str) -> Option<ArchRequest> {
    let lowercase_value = value.to_ascii_lowercase();
    if lowercase_value == "native" {
        Some(ArchRequest::Auto)
    } else if lowercase_value.starts_with("all") {
        Some(ArchRequest::All)
    } else {
        // Caffe's `21(20)` is sm_21 machine code that is compiled from compute_20.
        let value = value.replace("21(20)", "20").replace("sm_21", "sm_20");
        parse_architectures(&value).map(ArchRequest::List)
    }
}

/// Classifies the name of a CMake generator, such as `Unix Makefiles`.
fn parse_generator(name: &str) -> Option<Generator> {
    let name = name.to_ascii_lowercase();
    if name.contains("ninja") {
        Some(Generator::Ninja)
    } else if name.contains("visual studio") {
        Some(Generator::VisualStudio)
    } else if name.contains("makefiles") {
        Some(Generator::Make)
    } else {
        None
    }
}

/// Returns whether `path` is CMake's default install prefix, or the `install` subdirectory of the
/// old build directory that some projects default to.
fn is_default_prefix(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    path == "/usr/local" || path.starts_with("c:/program files") || path.ends_with("/install")
}
