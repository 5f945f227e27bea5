//! Setting keys.

use std::fmt;
use std::str::FromStr;

use super::values::OptionalStep;
use crate::base::{ParseError, eq_normalized, impl_serde_via_string};
use crate::component::Component;

/// The `KEY` in `--set KEY=VALUE`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum SettingKey {
    Component(Component),
    Arch,
    Generator,
    BuildType,
    RunOn,
    Jobs,
    BuildDir,
    InstallPrefix,
    DebugInfo,
    OptionalStep(OptionalStep),
    /// `define.NAME`: a CMake cache variable.
    Define(String),
}

/// The cache variables that would bypass the compatibility checks, each with the key to use
/// instead.
const RESERVED_CACHE_VARIABLES: [(&str, SettingKey); 8] = [
    ("CMAKE_C_COMPILER", SettingKey::Component(Component::Compiler)),
    ("CMAKE_CXX_COMPILER", SettingKey::Component(Component::Compiler)),
    ("CMAKE_CUDA_HOST_COMPILER", SettingKey::Component(Component::Compiler)),
    ("CMAKE_CUDA_COMPILER", SettingKey::Component(Component::Cuda)),
    ("CMAKE_CUDA_ARCHITECTURES", SettingKey::Arch),
    ("CMAKE_GENERATOR", SettingKey::Generator),
    ("CMAKE_BUILD_TYPE", SettingKey::BuildType),
    ("CMAKE_INSTALL_PREFIX", SettingKey::InstallPrefix),
];

impl SettingKey {
    /// Yields every key except `define.NAME`.
    pub fn iter_builtin_keys() -> impl Iterator<Item = Self> {
        let component_keys = Component::ALL.iter().copied().map(Self::Component);
        let build_keys = [
            Self::Arch,
            Self::Generator,
            Self::BuildType,
            Self::RunOn,
            Self::Jobs,
            Self::BuildDir,
            Self::InstallPrefix,
            Self::DebugInfo,
        ];
        let step_keys = OptionalStep::ALL.iter().copied().map(Self::OptionalStep);
        component_keys.chain(build_keys).chain(step_keys)
    }

    /// Parses `text`. If the key is unknown, the error can also suggest one of `other_keys`, which
    /// the caller accepts in addition to setting keys.
    pub fn parse_with_suggestions(
        text: &str,
        other_keys: impl Iterator<Item = String>,
    ) -> Result<Self, ParseError> {
        let variable_name = match text.trim().split_once('.') {
            Some((prefix, name)) if eq_normalized(prefix, "define") => {
                return Self::parse_define(name);
            }
            Some((_, name)) => name,
            None => "NAME",
        };
        Self::iter_builtin_keys()
            .find(|key| eq_normalized(&key.to_string(), text.trim()))
            .ok_or_else(|| {
                let valid_keys = Self::iter_builtin_keys()
                    .map(|key| key.to_string())
                    .chain([format!("define.{variable_name}")])
                    .chain(other_keys);
                ParseError::from_unknown_value("key", text, valid_keys)
            })
    }

    /// Parses `NAME` or CMake's `NAME:TYPE`. The type does not affect the value, so it is
    /// discarded.
    fn parse_define(text: &str) -> Result<Self, ParseError> {
        let type_suffixes = [":BOOL", ":STRING", ":PATH", ":FILEPATH"];
        let name =
            type_suffixes.iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(text);
        if let Some((_, key)) =
            RESERVED_CACHE_VARIABLES.iter().find(|(reserved, _)| *reserved == name)
        {
            return Err(ParseError(format!(
                "{name} is reserved: toolfit sets it from the selection. Use `{key}` instead"
            )));
        }
        let has_valid_chars =
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.+-".contains(&byte));
        // make would parse a name that starts with a hyphen as an option.
        if name.is_empty()
            || !has_valid_chars
            || name.starts_with('-')
            || name.starts_with("TOOLFIT_")
        {
            return Err(ParseError(format!(
                "invalid cache variable name `{name}`: use letters, digits and `_.+-`, and do not \
                 start with `-` or `TOOLFIT_`"
            )));
        }
        Ok(Self::Define(name.to_owned()))
    }
}

impl FromStr for SettingKey {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse_with_suggestions(text, std::iter::empty())
    }
}

impl fmt::Display for SettingKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Component(component) => component.as_str(),
            Self::Arch => "arch",
            Self::Generator => "generator",
            Self::BuildType => "config",
            Self::RunOn => "run_on",
            Self::Jobs => "jobs",
            Self::BuildDir => "build_dir",
            Self::InstallPrefix => "install_prefix",
            Self::DebugInfo => "debug_info",
            Self::OptionalStep(step) => step.as_str(),
            Self::Define(name) => return write!(f, "define.{name}"),
        })
    }
}

impl_serde_via_string!(SettingKey);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invalid_keys_report_the_cause() {
        for (key, expected) in [
            ("cudaa", "Did you mean `cuda`?"),
            ("define.CMAKE_CUDA_COMPILER", "Use `cuda`"),
            ("define.--directory", "invalid cache variable name"),
            ("define.A B", "invalid cache variable name"),
            ("define.", "invalid cache variable name"),
        ] {
            let message = key.parse::<SettingKey>().unwrap_err().0;
            assert!(message.contains(expected), "{key}: {message}");
        }
    }
}
