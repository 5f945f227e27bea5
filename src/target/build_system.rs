//! The build systems that a target can use, and the tables that configure them.

use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Condition;
use super::identifier::Identifier;
use crate::base::{ParseError, string_enum};
use crate::settings::Generator;

string_enum! {
    /// The build system that the generated script invokes.
    #[derive(Default)]
    pub enum BuildSystem: "driver" {
        #[default]
        Cmake = "cmake",
        /// pip or `setup.py`, which run CMake in the `build` subdirectory of the source directory.
        Pip = "pip",
        Make = "make",
        Msbuild = "msbuild",
    }
}

impl BuildSystem {
    /// Returns whether the build runs CMake, directly or through pip.
    pub fn runs_cmake(self) -> bool {
        match self {
            Self::Cmake | Self::Pip => true,
            Self::Make | Self::Msbuild => false,
        }
    }

    /// Returns the only supported generator, or `None` if the generator can be selected.
    pub fn get_required_generator(self) -> Option<Generator> {
        match self {
            Self::Cmake => None,
            Self::Pip => Some(Generator::Ninja),
            Self::Make => Some(Generator::Make),
            Self::Msbuild => Some(Generator::VisualStudio),
        }
    }

    /// Returns the only supported build directory, relative to the source directory, or `None` if
    /// any directory can be used.
    pub fn get_required_build_dir(self) -> Option<&'static str> {
        match self {
            Self::Pip => Some("build"),
            Self::Cmake | Self::Make | Self::Msbuild => None,
        }
    }
}

/// How a Python package is built with `driver = "pip"`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PipPackage {
    /// Install in editable mode (`pip install -e`). The default is true.
    #[serde(rename = "editable")]
    pub is_editable: bool,
    /// A `define.NAME` setting whose name has one of these prefixes is also exported as an
    /// environment variable, for a `setup.py` that reads it before CMake runs.
    pub export_prefixes: Vec<String>,
}

impl Default for PipPackage {
    fn default() -> Self {
        Self { is_editable: true, export_prefixes: Vec::new() }
    }
}

/// The Visual Studio project for `driver = "msbuild"`. toolfit builds a retargeted copy of it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MsbuildProject {
    /// The `.vcxproj` file, two directories below the source directory.
    #[serde(rename = "project")]
    pub path: String,
    /// Preprocessor macros that the project defines unconditionally.
    #[serde(default)]
    pub macros: Vec<ConditionalMacro>,
    /// Library directories that precede those of the project. MSBuild expands `$(...)` in them.
    #[serde(default)]
    pub library_dirs: Vec<String>,
}

/// A preprocessor macro that is removed from the project unless `when` is true.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConditionalMacro {
    pub name: Identifier,
    #[serde(rename = "when")]
    pub condition: Condition,
}

impl MsbuildProject {
    pub fn get_file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Checks that `path` is two directories deep. The copy is written to `.toolfit/PRESET`, and
    /// the relative paths in it remain valid only at the same depth.
    pub(super) fn validate_path(&self) -> Result<(), ParseError> {
        let stem = self.get_file_name().strip_suffix(".vcxproj").unwrap_or_default();
        let component_count = self.path.split('/').filter(|name| !name.starts_with('.')).count();
        if component_count == 3 && stem.parse::<Identifier>().is_ok() {
            return Ok(());
        }
        Err(ParseError(format!(
            "`msbuild.project` ({}) must have the form DIRECTORY/DIRECTORY/NAME.vcxproj",
            self.path
        )))
    }
}
