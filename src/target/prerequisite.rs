//! Directories that a build requires besides the source tree.

use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Condition;
use super::identifier::Identifier;

/// A directory inside or next to the source tree that the build requires.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Prerequisite {
    /// The name of the prerequisite in messages.
    #[serde(rename = "what")]
    pub name: String,
    /// Candidate directories, relative to the source directory. `{version}` expands to the version
    /// of the project.
    #[serde(rename = "places")]
    pub search_paths: Vec<String>,
    /// A file or subdirectory that identifies the directory.
    #[serde(rename = "holds")]
    pub marker_file: String,
    /// The variable that receives the path. If the user defines it, `places` is ignored.
    pub variable: Option<Identifier>,
    /// Instructions for obtaining the prerequisite.
    #[serde(rename = "cure")]
    pub hint: String,
    #[serde(rename = "when", default)]
    pub condition: Condition,
}
