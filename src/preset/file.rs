//! Parsing a preset file, and resolving its inherited settings and project options.

use toml::de::DeValue;

use super::scope::PresetScope;
use crate::base::{HostPath, InputError, ParseError, PresetName, TextDocument};
use crate::rule_id::RuleSelector;
use crate::settings::{RawSettings, Setting, SettingKey, SettingMap};
use crate::target::{Target, TargetRegistry, is_builtin_setting};

/// The top-level keys that describe the preset itself and are not settings.
const METADATA_KEYS: [&str; 4] = ["description", "extends", "target", "allow"];

/// A named set of settings.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Preset {
    pub name: PresetName,
    pub scope: PresetScope,
    pub file_path: Option<HostPath>,
    pub description: Option<String>,
    pub extends: Option<PresetName>,
    pub target: Option<String>,
    pub allowed_rules: Vec<RuleSelector>,
    pub settings: RawSettings,
    /// Options whose meaning depends on the target. [`Self::resolve_settings`] consumes them.
    pub unresolved_options: Vec<UnresolvedOption>,
    /// The preset that `extends` names. [`Self::resolve_settings`] consumes it.
    pub parent: Option<Box<Preset>>,
}

/// An assignment to a project option, such as `CPU_ONLY = 1`, before the target is known.
#[derive(Debug, Clone, PartialEq)]
pub struct UnresolvedOption {
    pub name: String,
    pub value: String,
    /// The file and line, for error messages.
    location: String,
}

impl Preset {
    /// Parses `document`. The project options of any of the `targets` are valid keys.
    pub fn from_document(
        name: PresetName,
        document: &TextDocument,
        targets: &TargetRegistry,
    ) -> Result<Self, InputError> {
        let mut preset = Self { name, ..Self::default() };
        for (key, value) in document.parse_table(&["define"])?.get_ref() {
            let add_location = |error: ParseError| document.create_error_at(value.span(), error);
            match (key.get_ref().as_ref(), value.get_ref()) {
                ("format", _) => {}
                ("define", DeValue::Table(defines)) => {
                    for (name, value) in defines {
                        let key = format!("define.{}", name.get_ref());
                        preset
                            .add_setting(&key, value.get_ref(), targets)
                            .map_err(|error| document.create_error_at(value.span(), error))?;
                    }
                }
                (key, toml_value)
                    if !METADATA_KEYS.contains(&key)
                        && is_project_option(key, toml_value, targets) =>
                {
                    preset.unresolved_options.push(UnresolvedOption {
                        name: key.to_owned(),
                        value: format_setting_value(toml_value, ",").map_err(add_location)?,
                        location: document.format_location(value.span()),
                    });
                }
                (key, value) => preset.add_entry(key, value, targets).map_err(add_location)?,
            }
        }
        Ok(preset)
    }

    /// Inherits the settings and allowed rules of `parent`, and translates `unresolved_options`
    /// into settings for `target`. `resolve_path` makes a path value absolute.
    pub fn resolve_settings(
        &mut self,
        target: &Target,
        resolve_path: &dyn Fn(&str) -> HostPath,
    ) -> Result<(), InputError> {
        if let Some(mut parent) = self.parent.take() {
            parent.resolve_settings(target, resolve_path)?;
            parent.settings.append(&mut self.settings);
            parent.allowed_rules.retain(|rule| !self.allowed_rules.contains(rule));
            parent.allowed_rules.append(&mut self.allowed_rules);
            self.settings = parent.settings;
            self.allowed_rules = parent.allowed_rules;
        }
        for option in std::mem::take(&mut self.unresolved_options) {
            let add_location = |error| InputError::new(&option.location, error);
            let settings = target
                .translate_assignment(&option.name, &option.value, &self.settings, resolve_path)
                .map_err(add_location)?;
            // Validate the values here, while their location is known.
            SettingMap::from_raw(&settings).map_err(add_location)?;
            self.settings.extend(settings);
        }
        Ok(())
    }

    /// Stores a top-level entry whose `key` is one of [`METADATA_KEYS`] or a setting key.
    fn add_entry(
        &mut self,
        key: &str,
        value: &DeValue,
        targets: &TargetRegistry,
    ) -> Result<(), ParseError> {
        let format_value = || format_setting_value(value, " ");
        match key {
            "description" => self.description = Some(format_value()?),
            "extends" => self.extends = Some(format_value()?.parse()?),
            "target" => self.target = Some(targets.find_target(&format_value()?)?.name.clone()),
            "allow" => {
                self.allowed_rules =
                    format_value()?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
            }
            _ => self.add_setting(key, value, targets)?,
        }
        Ok(())
    }

    fn add_setting(
        &mut self,
        key: &str,
        value: &DeValue,
        targets: &TargetRegistry,
    ) -> Result<(), ParseError> {
        let option_names = targets
            .iter_targets()
            .flat_map(|target| &target.options)
            .map(|option| option.name.to_string());
        let other_keys = METADATA_KEYS.into_iter().map(String::from).chain(option_names);
        let key = SettingKey::parse_with_suggestions(key, other_keys)?;
        // A cache variable takes a CMake list.
        let separator = if matches!(key, SettingKey::Define(_)) { ";" } else { "," };
        let value = format_setting_value(value, separator)?;
        Setting::parse_value(&key, &value)?;
        self.settings.insert(key, value);
        Ok(())
    }
}

fn is_project_option(name: &str, value: &DeValue, targets: &TargetRegistry) -> bool {
    !format_setting_value(value, ",").is_ok_and(|value| is_builtin_setting(name, &value))
        && targets.iter_targets().any(|target| target.find_option(name).is_some())
}

/// Returns `value` in the syntax of `--set`, with the items of an array joined by `separator`.
fn format_setting_value(value: &DeValue, separator: &str) -> Result<String, ParseError> {
    match value {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Integer(number) => Ok(number.to_string()),
        DeValue::Boolean(true) => Ok("ON".into()),
        DeValue::Boolean(false) => Ok("OFF".into()),
        DeValue::Array(items) => Ok(items
            .iter()
            .map(|item| format_setting_value(item.get_ref(), separator))
            .collect::<Result<Vec<_>, _>>()?
            .join(separator)),
        other => Err(ParseError(format!(
            "expected a string, number, boolean or array, found a {}",
            other.type_str()
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_preset(text: &str) -> Result<Preset, InputError> {
        Preset::from_document(
            PresetName::default(),
            &TextDocument::new("p.toml", format!("format = 1\n{text}")),
            TargetRegistry::get_built_in_targets(),
        )
    }

    #[test]
    fn toml_values_are_converted_to_strings() {
        let typed = "CUDA = 12.10\narch = [86, 8.9]\njobs = 4\ndefine.Use_X = true";
        let quoted = "cuda = '12.10'\narch = '86,8.9'\njobs = '4'\n[define]\nUse_X = 'ON'";
        assert_eq!(parse_preset(typed).unwrap(), parse_preset(quoted).unwrap());
        assert_eq!(parse_preset("'Define.Use_X' = 1"), parse_preset("define.Use_X = 1"));
    }

    #[test]
    fn errors_report_the_line_and_a_suggestion() {
        for (text, expected) in [
            ("\nblas = 'mlk'", "p.toml:3: unknown value `mlk`. Did you mean `mkl`?"),
            ("descripton = 'x'", "p.toml:2: unknown key `descripton`. Did you mean `description`?"),
        ] {
            let message = parse_preset(text).unwrap_err().to_string();
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
