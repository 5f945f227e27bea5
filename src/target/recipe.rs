//! The variables, hooks and usage instructions that a target adds to the generated files.

use std::ops::Deref;

use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Condition;
use super::identifier::Identifier;
use super::template::Template;

/// A variable, or several with the same value. It is set only if `when` is true and every template
/// variable in `value` is known.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TargetVariable {
    pub name: Identifier,
    /// Additional variables that are set to the same value.
    #[serde(rename = "also", default)]
    pub aliases: Vec<Identifier>,
    pub value: Template,
    /// The comment above the variable in `cache.cmake`.
    #[serde(rename = "why")]
    pub comment: Option<String>,
    #[serde(rename = "when", default)]
    pub condition: Condition,
}

impl TargetVariable {
    pub fn list_names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(Deref::deref)
    }

    /// Returns whether the value is derived from the selection, as opposed to being a constant
    /// default that the user may override.
    pub fn depends_on_selection(&self) -> bool {
        self.value.list_variables().next().is_some() || self.condition.depends_on_component()
    }
}

/// A file in `assets/compat/` that CMake includes directly after the `project()` command.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectHook {
    pub file: String,
    #[serde(rename = "when", default)]
    pub condition: Condition,
}

/// Instructions for running the build output. The script prints them after a successful build.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct UsageTemplate {
    /// The directory of the executables, relative to the build directory.
    #[serde(rename = "programs")]
    pub program_directory: Option<String>,
    /// Additional directories for `PATH` on Windows.
    #[serde(rename = "dlls")]
    pub dll_directories: Vec<Template>,
    /// An example command line.
    #[serde(rename = "example")]
    pub example_command: Vec<String>,
    /// The Python module that the project builds.
    #[serde(rename = "module")]
    pub python_module: Option<Identifier>,
    /// The directory that contains `module`, if the build does not install it.
    pub python_path: Option<Template>,
}
