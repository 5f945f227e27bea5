//! Target-specific checks that the configure step has applied the selection.

use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Condition;
use super::identifier::Identifier;
use super::template::Template;
use crate::base::ParseError;

/// A validated `proof` entry: the text at `location` must contain one of `expected_values`.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "RawConfigureCheck")]
pub struct ConfigureCheck {
    pub subject: String,
    pub location: CheckLocation,
    pub expected_values: Vec<Template>,
    pub condition: Condition,
}

/// The output of the configure step that a [`ConfigureCheck`] reads.
#[derive(Debug, Clone, PartialEq)]
pub enum CheckLocation {
    /// A path relative to the build directory. The check fails if the file does not exist.
    File(String),
    /// A CMake cache entry. The check passes if the entry does not exist.
    CacheEntry(Identifier),
}

/// A check that runs after the configure step. It has exactly one of `file` and `entry`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ConfigureCheck")]
pub(super) struct RawConfigureCheck {
    /// The name of the checked feature, for the failure message.
    #[serde(rename = "what")]
    subject: String,
    /// A file relative to the build directory. It must exist.
    file: Option<String>,
    /// A CMake cache entry. It is checked only if it exists.
    #[serde(rename = "entry")]
    cache_entry: Option<Identifier>,
    /// The file or cache entry must contain one of these substrings.
    #[serde(rename = "holds")]
    expected_values: Vec<Template>,
    #[serde(rename = "when", default)]
    condition: Condition,
}

impl TryFrom<RawConfigureCheck> for ConfigureCheck {
    type Error = ParseError;

    fn try_from(raw: RawConfigureCheck) -> Result<Self, ParseError> {
        let RawConfigureCheck { subject, file, cache_entry, expected_values, condition } = raw;
        let location = match (file, cache_entry) {
            (Some(file), None) => CheckLocation::File(file),
            (None, Some(name)) => CheckLocation::CacheEntry(name),
            _ => {
                return Err(ParseError(format!(
                    "the `proof` for {subject} must have exactly one of `file` and `entry`"
                )));
            }
        };
        Ok(Self { subject, location, expected_values, condition })
    }
}
