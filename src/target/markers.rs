//! The marker files by which a source tree is recognized as a target.

use schemars::JsonSchema;
use serde::Deserialize;

/// A source tree matches the target if it has all of these markers.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectMarkers {
    /// The name in CMake's `project()` command.
    #[serde(rename = "project")]
    pub project_name: Option<String>,
    /// Files or directories that must exist.
    pub files: Vec<String>,
    /// A file, and a substring that it must contain.
    #[serde(rename = "contains")]
    #[schemars(with = "Option<[String; 2]>")]
    pub content_marker: Option<ContentMarker>,
    /// If several targets match, the highest priority wins. Ties are resolved in the order
    /// checkout, user, built-in.
    pub priority: i8,
}

/// A substring of a file in the source tree, written as `[file, text]` in a target file.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(from = "[String; 2]")]
pub struct ContentMarker {
    pub file: String,
    pub text: String,
}

impl From<[String; 2]> for ContentMarker {
    fn from([file, text]: [String; 2]) -> Self {
        Self { file, text }
    }
}
