//! Version constraints on the dependencies of a project.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

use super::markers::ContentMarker;
use crate::base::{Os, ParseError, Version, VersionRange, impl_serde_via_string};
use crate::compatibility::{list_known_libraries, list_known_python_packages};
use crate::component::CompilerKind;

/// The range of versions of a dependency that the project can be built with.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VersionConstraint {
    #[serde(rename = "of")]
    pub subject: ConstraintSubject,
    /// Both bounds are inclusive: `max = "12"` includes 12.9.
    pub min: Option<Version>,
    pub max: Option<Version>,
    /// The reason, as a clause that follows "because".
    #[serde(rename = "because")]
    pub reason: String,
    /// The error that the build prints if the constraint is violated.
    #[serde(rename = "prints")]
    pub expected_output: Option<String>,
    /// A violation is not known to fail the build, so it is reported as a warning.
    #[serde(rename = "unverified", default)]
    pub is_unverified: bool,
    /// A patch file in `assets/compat/` that removes the constraint.
    #[serde(rename = "cure")]
    pub patch: Option<String>,
    /// A file, and the text in it that causes the constraint. The constraint does not apply to a
    /// fork whose file lacks the text.
    #[serde(rename = "caused_by")]
    #[schemars(with = "Option<[String; 2]>")]
    pub cause_marker: Option<ContentMarker>,
    /// A file, and text in it that shows that a fork has fixed the cause.
    #[serde(rename = "mended_by")]
    #[schemars(with = "Option<[String; 2]>")]
    pub fix_marker: Option<ContentMarker>,
    /// The first project version that the constraint applies to. If the project version is
    /// unknown, the newest is assumed.
    #[serde(rename = "since")]
    min_project_version: Option<Version>,
    /// The last project version that the constraint applies to.
    #[serde(rename = "until")]
    max_project_version: Option<Version>,
    os: Option<Os>,
    /// The provenance of the constraint: a key of toolfit's table of sources, or free text.
    #[serde(default)]
    pub source: String,
}

impl VersionConstraint {
    /// Returns whether the constraint applies on `os`. An unknown `project_version` is treated as
    /// the newest version.
    pub fn applies_to_project(&self, project_version: Option<Version>, os: Os) -> bool {
        let is_too_old = self.min_project_version.is_some_and(|minimum| {
            project_version.is_some_and(|version| version.is_older_than(minimum))
        });
        let is_too_new = self.max_project_version.is_some_and(|maximum| {
            project_version.is_none_or(|version| version.is_newer_than(maximum))
        });
        !is_too_old && !is_too_new && self.os.is_none_or(|required_os| required_os == os)
    }

    /// Returns whether a violation is an error. A Python package affects only parts of the build
    /// output, so violating its constraint is always a warning.
    pub fn is_fatal(&self) -> bool {
        !self.is_unverified && !matches!(self.subject, ConstraintSubject::PythonPackage(_))
    }

    /// Returns a string that identifies this constraint within its target.
    pub fn format_id(&self) -> String {
        format!("{} {}", self.subject, self.get_version_range())
    }

    pub fn get_version_range(&self) -> VersionRange {
        VersionRange { min: self.min, max: self.max, exclusive_max: None }
    }

    /// Returns the project versions that the constraint applies to, as a phrase with a leading
    /// space, or an empty string if it applies to all versions.
    pub fn format_project_versions(&self) -> String {
        match (self.min_project_version, self.max_project_version) {
            (Some(since), Some(until)) => format!(" in versions {since} to {until}"),
            (Some(since), None) => format!(" since version {since}"),
            (None, Some(until)) => format!(" up to version {until}"),
            (None, None) => String::new(),
        }
    }
}

/// The dependency that a version constraint applies to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ConstraintSubject {
    Compiler(CompilerKind),
    Cuda,
    ComputeCapability,
    Cudnn,
    Python,
    Numpy,
    /// Valid only in a `floor` entry.
    Cmake,
    Library(&'static str),
    PythonPackage(&'static str),
}

impl ConstraintSubject {
    fn list_subjects() -> impl Iterator<Item = Self> {
        let compilers = CompilerKind::ALL.iter().copied().map(Self::Compiler);
        // These are lazy and come last, so most targets load without parsing the library table.
        let libraries = std::iter::once_with(list_known_libraries)
            .flatten()
            .map(|library| Self::Library(&library.name));
        let packages = std::iter::once_with(list_known_python_packages).flatten();
        compilers
            .chain([
                Self::Cuda,
                Self::ComputeCapability,
                Self::Cudnn,
                Self::Python,
                Self::Numpy,
                Self::Cmake,
            ])
            .chain(libraries)
            .chain(packages.map(|name| Self::PythonPackage(name)))
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Compiler(kind) => kind.as_str(),
            Self::Cuda => "cuda",
            Self::ComputeCapability => "arch",
            Self::Cudnn => "cudnn",
            Self::Python => "python",
            Self::Numpy => "numpy",
            Self::Cmake => "cmake",
            Self::Library(name) | Self::PythonPackage(name) => name,
        }
    }

    pub fn get_title(self) -> &'static str {
        match self {
            Self::Compiler(kind) => kind.get_display_name(),
            Self::Cuda => "CUDA",
            Self::ComputeCapability => "compute capability",
            Self::Cudnn => "cuDNN",
            Self::Python => "Python",
            Self::Numpy => "NumPy",
            Self::Cmake => "CMake",
            Self::Library(name) | Self::PythonPackage(name) => name,
        }
    }
}

impl FromStr for ConstraintSubject {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::list_subjects().find(|known| known.as_str() == text).ok_or_else(|| {
            ParseError::from_unknown_value("subject", text, Self::list_subjects().map(Self::as_str))
        })
    }
}

impl fmt::Display for ConstraintSubject {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl_serde_via_string!(ConstraintSubject);
