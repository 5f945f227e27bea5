//! Installs that are not components: build tools, third-party libraries and vcpkg roots.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::install::{Install, format_with_version, impl_common_accessors};
use super::origin::InstallOrigin;
use super::part::InstallPart;
use crate::base::{HostPath, Version};

/// A build tool, such as CMake or Ninja.
pub type Tool = InstalledPackage;

/// A library that a target depends on, such as Boost.
pub type Library = InstalledPackage;

/// An installed build tool or library.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InstalledPackage {
    pub name: String,
    pub version: Option<Version>,
    /// The install prefix of a library, or the executable of a tool. A tool without a `path` is
    /// run from `PATH`.
    pub path: Option<HostPath>,
    /// The libstdc++ version in a library's conda prefix, which the library may depend on.
    pub libstdcxx: Option<Version>,
    #[serde(rename = "found", default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<InstallOrigin>,
    #[serde(rename = "lacks", default, skip_serializing_if = "Vec::is_empty")]
    pub missing_parts: Vec<InstallPart>,
}

impl Install for InstalledPackage {
    impl_common_accessors!();

    fn format_label(&self) -> String {
        let display_name = match self.name.as_str() {
            "cmake" => "CMake",
            "ninja" => "Ninja",
            other => other,
        };
        format_with_version(display_name, self.version)
    }

    fn get_version(&self) -> Option<Version> {
        self.version
    }

    fn get_required_file(&self) -> Option<&HostPath> {
        self.path.as_ref()
    }

    fn get_runtime_dir(&self) -> Option<&HostPath> {
        None
    }

    fn format_details(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A vcpkg root directory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vcpkg {
    pub path: HostPath,
    /// The triplets that have packages installed.
    #[serde(default)]
    pub triplets: Vec<String>,
}
