//! One setting with its parsed value.

use std::fmt;
use std::num::NonZeroU32;

use super::arch_request::ArchRequest;
use super::component_request::ComponentRequest;
use super::key::SettingKey;
use super::values::{BuildType, DebugInfo, Generator, OptionalStep, RunOn};
use crate::base::{HostPath, ParseError, eq_normalized};
use crate::cmake::parse_cmake_bool;
use crate::component::Component;

/// A key and its parsed value. `None` represents `auto`.
#[derive(Debug, Clone, PartialEq)]
pub enum Setting {
    Component(Component, ComponentRequest),
    Arch(ArchRequest),
    Generator(Option<Generator>),
    BuildType(BuildType),
    RunOn(RunOn),
    Jobs(Option<NonZeroU32>),
    BuildDir(Option<HostPath>),
    InstallPrefix(Option<HostPath>),
    DebugInfo(Option<DebugInfo>),
    OptionalStep(OptionalStep, bool),
    Define { name: String, value: String },
}

impl Setting {
    /// Parses `text`, the value in `--set KEY=VALUE`.
    pub fn parse_value(key: &SettingKey, text: &str) -> Result<Self, ParseError> {
        if text.contains(char::is_control) {
            return Err(ParseError(format!(
                "{text:?} contains a control character. In a TOML file, put a Windows path in \
                 single quotes"
            )));
        }
        let value = text.trim();
        Ok(match key {
            SettingKey::Component(component) => Self::Component(
                *component,
                ComponentRequest::parse_for_component(*component, value)?,
            ),
            SettingKey::Arch => Self::Arch(value.parse()?),
            SettingKey::Generator => {
                Self::Generator(parse_choice_or_auto("generator", value, Generator::ALL)?)
            }
            SettingKey::BuildType => Self::BuildType(value.parse()?),
            SettingKey::RunOn => Self::RunOn(value.parse()?),
            SettingKey::Jobs => Self::Jobs(parse_job_count_or_auto(value)?),
            SettingKey::BuildDir => Self::BuildDir(parse_path_or_auto(value)?),
            SettingKey::InstallPrefix => Self::InstallPrefix(parse_path_or_auto(value)?),
            SettingKey::DebugInfo => {
                Self::DebugInfo(parse_choice_or_auto("debug_info value", value, DebugInfo::ALL)?)
            }
            SettingKey::OptionalStep(step) => {
                let is_enabled = parse_cmake_bool(value).ok_or_else(|| {
                    ParseError::from_unknown_value("value", value, ["1", "0", "on", "off"])
                })?;
                Self::OptionalStep(*step, is_enabled)
            }
            SettingKey::Define(name) => Self::Define { name: name.clone(), value: text.to_owned() },
        })
    }

    /// Returns the setting that leaves `key` to the solver, or `None` if the solver does not
    /// select it.
    pub fn from_unpinned_key(key: &SettingKey) -> Option<Self> {
        match key {
            SettingKey::Component(component) => {
                Some(Self::Component(*component, ComponentRequest::Auto))
            }
            SettingKey::Arch => Some(Self::Arch(ArchRequest::Auto)),
            SettingKey::Generator => Some(Self::Generator(None)),
            _ => None,
        }
    }

    /// Returns the setting that disables the boolean CMake variable `name`.
    pub fn from_disabled_variable(name: &str) -> Self {
        Self::Define { name: name.to_owned(), value: "OFF".into() }
    }

    pub fn get_key(&self) -> SettingKey {
        match self {
            Self::Component(component, _) => SettingKey::Component(*component),
            Self::Arch(_) => SettingKey::Arch,
            Self::Generator(_) => SettingKey::Generator,
            Self::BuildType(_) => SettingKey::BuildType,
            Self::RunOn(_) => SettingKey::RunOn,
            Self::Jobs(_) => SettingKey::Jobs,
            Self::BuildDir(_) => SettingKey::BuildDir,
            Self::InstallPrefix(_) => SettingKey::InstallPrefix,
            Self::DebugInfo(_) => SettingKey::DebugInfo,
            Self::OptionalStep(step, _) => SettingKey::OptionalStep(*step),
            Self::Define { name, .. } => SettingKey::Define(name.clone()),
        }
    }

    /// Returns the text that [`Self::parse_value`] parses into this setting.
    pub fn format_value(&self) -> String {
        match self {
            Self::Component(_, request) => request.to_string(),
            Self::Arch(request) => request.to_string(),
            Self::Generator(generator) => format_value_or_auto(generator),
            Self::BuildType(build_type) => build_type.to_string(),
            Self::RunOn(run_on) => run_on.to_string(),
            Self::Jobs(job_count) => format_value_or_auto(job_count),
            Self::BuildDir(path) | Self::InstallPrefix(path) => format_value_or_auto(path),
            Self::DebugInfo(format) => format_value_or_auto(format),
            Self::OptionalStep(_, is_enabled) => u8::from(*is_enabled).to_string(),
            Self::Define { value, .. } => value.clone(),
        }
    }
}

/// Formats as `KEY=VALUE`.
impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.get_key(), self.format_value())
    }
}

fn format_value_or_auto(value: &Option<impl ToString>) -> String {
    value.as_ref().map_or_else(|| "auto".into(), ToString::to_string)
}

fn parse_path_or_auto(text: &str) -> Result<Option<HostPath>, ParseError> {
    if eq_normalized(text, "auto") {
        Ok(None)
    } else if text.is_empty() {
        Err(ParseError("the path is empty: expected a directory or `auto`".into()))
    } else {
        text.parse().map(Some)
    }
}

fn parse_job_count_or_auto(text: &str) -> Result<Option<NonZeroU32>, ParseError> {
    if eq_normalized(text, "auto") {
        return Ok(None);
    }
    text.parse().map(Some).map_err(|_| {
        ParseError(format!("invalid job count `{text}`: expected a positive integer or `auto`"))
    })
}

/// Parses `text` as one of `choices`, or as `None` for `auto`. `noun` names the value in an error.
fn parse_choice_or_auto<T: Copy + fmt::Display>(
    noun: &str,
    text: &str,
    choices: &[T],
) -> Result<Option<T>, ParseError> {
    let choice = choices.iter().copied().find(|choice| eq_normalized(&choice.to_string(), text));
    if choice.is_some() || eq_normalized(text, "auto") {
        return Ok(choice);
    }
    let valid_values = choices.iter().map(T::to_string).chain(["auto".into()]);
    Err(ParseError::from_unknown_value(noun, text, valid_values))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Generates values that are valid for at least one key, in canonical and other notations.
    fn generate_value() -> impl Strategy<Value = String> {
        prop_oneof![
            "(?i-u)auto|on|off|none|yes|all|ninja|visual_studio|debug|elsewhere|pdb",
            r"((gcc|msvc|mkl|nvidia)[@-])?v?[0-9]{1,2}(\.[0-9]{1,3}){0,2}",
            r"((sm_|compute_)?[2-9]\.?[0-9][af]?(\+ptx)?[,; ]){1,3}",
            r"(/|~/|\.\./|C:\\)([a-z][a-z ]{0,4}[a-z]/){1,3}",
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn formatted_value_parses_to_the_same_setting(text in generate_value()) {
            for key in SettingKey::iter_builtin_keys().chain([SettingKey::Define("A".into())]) {
                if let Ok(setting) = Setting::parse_value(&key, &text) {
                    prop_assert_eq!(&setting.get_key(), &key);
                    let reparsed = Setting::parse_value(&key, &setting.format_value());
                    prop_assert_eq!(reparsed, Ok(setting));
                }
            }
        }
    }

    #[test]
    fn invalid_values_report_the_cause() {
        for (key, value, expected) in [
            ("blas", "openblass", "Did you mean `openblas`?"),
            ("cuda", "of", "Did you mean `off`?"),
            ("arch", "al", "Did you mean `all`?"),
            ("generator", "ninjja", "Did you mean `ninja`?"),
            ("generator", "atuo", "Did you mean `auto`?"),
            ("config", "relase", "Did you mean `Release`?"),
            ("compiler", "off", "cannot be off"),
            ("jobs", "0", "invalid job count `0`"),
        ] {
            let message = Setting::parse_value(&key.parse().unwrap(), value).unwrap_err().0;
            assert!(message.contains(expected), "{key}={value}: {message}");
        }
    }
}
