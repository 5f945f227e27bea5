//! The results of scanning a project's source tree.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::base::{HostPath, Version, VersionRange, string_enum};
use crate::component::{Component, InstallPart, RequirementLevel};

/// The properties of a source tree. A machine file includes them so that it produces the same
/// findings without access to the source tree.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectInfo {
    /// Whether a source tree was scanned. A hand-written machine file may specify only `target`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_present: bool,
    pub path: Option<HostPath>,
    pub target: Option<String>,
    /// The commit that is checked out.
    pub revision: Option<String>,
    /// The name in CMake's `project()`.
    #[serde(rename = "project")]
    pub project_name: Option<String>,
    /// The project's version, if its target defines how to read it.
    pub version: Option<Version>,
    pub cmake_minimum: Option<Version>,
    /// The CMake policy version, which a `min...max` range raises above `cmake_minimum`.
    pub cmake_policies: Option<Version>,
    /// The components without which the configure step fails.
    #[serde(rename = "requires", skip_serializing_if = "Vec::is_empty")]
    pub required_components: Vec<Component>,
    /// Whether the project uses Python's headers and library in addition to the interpreter.
    pub python_headers: Option<RequirementLevel>,
    pub numpy: Option<RequirementLevel>,
    pub lapack: Option<RequirementLevel>,
    /// The versions that the project's `find_package` calls require.
    #[serde(rename = "versions", skip_serializing_if = "BTreeMap::is_empty")]
    pub required_versions: BTreeMap<Component, VersionRange>,
    /// The optional parts of the CUDA toolkit that the project links.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub cuda_parts: BTreeMap<InstallPart, RequirementLevel>,
    /// The minimum versions that the project declares, by constraint subject.
    #[serde(rename = "floors", skip_serializing_if = "BTreeMap::is_empty")]
    pub minimum_versions: BTreeMap<String, MinimumVersion>,
    /// The target's version constraints whose cause is absent from this source tree.
    #[serde(rename = "mended", skip_serializing_if = "Vec::is_empty")]
    pub inapplicable_constraints: Vec<String>,
    /// The path of each prerequisite of the target.
    #[serde(rename = "places", skip_serializing_if = "BTreeMap::is_empty")]
    pub prerequisite_paths: BTreeMap<String, String>,
    /// The path that was searched for each missing prerequisite.
    #[serde(rename = "missing", skip_serializing_if = "BTreeMap::is_empty")]
    pub missing_prerequisites: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub empty_submodules: Vec<String>,
    /// Directories that the project always adds to the build, but that contain no `CMakeLists.txt`.
    #[serde(rename = "absent_folders", skip_serializing_if = "Vec::is_empty")]
    pub missing_subdirectories: Vec<String>,
    pub has_git_tags: Option<bool>,
    /// Whether the source directory contains the `CMakeCache.txt` of an in-source build.
    #[serde(rename = "holds_cache", skip_serializing_if = "std::ops::Not::not")]
    pub has_in_source_cache: bool,
    pub python_build: Option<PythonBuildBackend>,
    /// The marker that identifies the target's source trees, if this tree does not contain it.
    #[serde(rename = "lacks_marker")]
    pub missing_marker: Option<String>,
}

/// A minimum version that a project declares.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MinimumVersion {
    pub version: Version,
    /// The file that declares it.
    pub file: String,
}

string_enum! {
    /// How a Python package is built from source.
    pub enum PythonBuildBackend: "Python build backend" {
        /// By running `setup.py` directly. The other variants are build backends that pip invokes.
        SetupPy = "setup.py",
        Setuptools = "setuptools",
        ScikitBuild = "scikit-build",
    }
}
