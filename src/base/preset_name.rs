//! Validated preset names.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::parse_error::ParseError;
use super::string_enum::impl_serde_via_string;

const MAX_NAME_LENGTH: usize = 64;

/// A lowercase preset name. It is used as a directory name, so it must be valid on every system.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PresetName(String);

impl PresetName {
    /// Returns the stem of `path`, with spaces replaced by hyphens.
    pub fn from_file_path(path: &Path) -> Result<Self, ParseError> {
        path.file_stem().unwrap_or_default().to_string_lossy().replace(' ', "-").parse()
    }
}

impl Default for PresetName {
    fn default() -> Self {
        Self("default".into())
    }
}

impl FromStr for PresetName {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let name = text.trim().to_ascii_lowercase();
        if !has_valid_syntax(&name) {
            return Err(ParseError(format!(
                "invalid preset name `{text}`: use up to {MAX_NAME_LENGTH} letters and digits, \
                 optionally separated by `.`, `_` or `-`"
            )));
        }
        if is_reserved_name(&name) {
            return Err(ParseError(format!(
                "invalid preset name `{text}`: the name is reserved by toolfit or Windows"
            )));
        }
        Ok(Self(name))
    }
}

fn has_valid_syntax(name: &str) -> bool {
    name.len() <= MAX_NAME_LENGTH
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
        && name.starts_with(char::is_alphanumeric)
        && name.ends_with(char::is_alphanumeric)
}

/// Returns whether `name` could collide with another entry of `.toolfit/` or a Windows device name.
fn is_reserved_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    let device_name = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    ["active", "backups"].contains(&name)
        || name.ends_with(".toml")
        || ["con", "prn", "aux", "nul", "com", "lpt"].contains(&device_name)
}

impl fmt::Display for PresetName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl_serde_via_string!(PresetName);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rejects_path_traversal_and_reserved_names() {
        for name in [
            "..", "../x", "a/b", r"a\b", ".hidden", "", "a.", "NUL", "com1.x", "backups", "a b",
            "é", "a.toml",
        ] {
            assert!(name.parse::<PresetName>().is_err(), "{name}");
        }
    }
}
