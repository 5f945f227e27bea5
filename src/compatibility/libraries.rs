//! The libraries and Python packages that a target can depend on.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::parse_asset;

/// A row of `assets/libraries.toml`, whose header documents the fields.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownLibrary {
    pub name: String,
    pub headers: Vec<String>,
    #[serde(default)]
    pub version_macros: Vec<String>,
    pub packed_version_macro: Option<PackedVersionMacro>,
    pub library: Option<String>,
    pub package_names: PackageNames,
}

/// A macro that encodes a whole version as one decimal integer.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PackedVersionMacro {
    pub name: String,
    /// The number of decimal digits of the minor version.
    pub minor_digits: u32,
    /// The number of decimal digits of the patch version.
    pub patch_digits: u32,
}

/// The packages that provide a library, by package manager.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PackageNames {
    pub apt: String,
    pub conda: String,
    pub brew: String,
    pub vcpkg: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LibraryTable {
    python_packages: Vec<String>,
    library: Vec<KnownLibrary>,
}

static LIBRARY_TABLE: LazyLock<LibraryTable> = LazyLock::new(|| parse_asset("libraries.toml"));

pub fn list_known_libraries() -> &'static [KnownLibrary] {
    &LIBRARY_TABLE.library
}

pub fn find_known_library(name: &str) -> Option<&'static KnownLibrary> {
    list_known_libraries().iter().find(|library| library.name == name)
}

pub fn list_known_python_packages() -> &'static [String] {
    &LIBRARY_TABLE.python_packages
}

pub fn find_known_python_package(name: &str) -> Option<&'static str> {
    list_known_python_packages().iter().map(String::as_str).find(|known| *known == name)
}
