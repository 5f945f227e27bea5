//! Patterns that locate version numbers in the files of a source tree.

use schemars::JsonSchema;
use serde::Deserialize;

use super::constraint::ConstraintSubject;

/// The location of the project's version in `file`: the values of `macros`, or else the number
/// that follows the text `after`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VersionPattern {
    pub file: String,
    #[serde(rename = "after", default)]
    pub prefix: String,
    #[serde(default)]
    pub macros: Vec<String>,
}

/// The location of a minimum version in `file`: the number that follows the text `after`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MinimumVersionPattern {
    #[serde(rename = "of")]
    pub subject: ConstraintSubject,
    pub file: String,
    #[serde(rename = "after")]
    pub prefix: String,
}
