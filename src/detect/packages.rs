//! Reads versions from the metadata of conda, pip and dpkg, which avoids running programs.

use memchr::memmem;

use super::context::DetectContext;
use crate::base::{HostPath, Version};

/// The metadata file of an installed conda package.
pub struct CondaRecord {
    pub path: HostPath,
    pub version: Version,
}

/// An installed Debian package.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct DebianPackage<'a> {
    pub name: &'a str,
    /// Without the epoch, but with the Debian revision: `15.0.6-4`.
    pub version: &'a str,
}

/// Looks up `package` in the conda environment that `prefix` belongs to.
pub fn find_conda_record(
    context: &DetectContext,
    prefix: &HostPath,
    package: &str,
) -> Option<CondaRecord> {
    let environment =
        if prefix.has_file_name("Library") { prefix.get_ancestor(1) } else { prefix.clone() };
    let directory = environment.join_path("conda-meta");
    context.read_directory(&directory).iter().find_map(|name| {
        let version = parse_package_version(name, package)?;
        Some(CondaRecord { path: directory.join_path(name), version })
    })
}

pub fn find_conda_version(
    context: &DetectContext,
    prefix: &HostPath,
    package: &str,
) -> Option<Version> {
    find_conda_record(context, prefix, package).map(|record| record.version)
}

/// Returns the version of the distribution `package` in a `site-packages` directory.
pub fn find_pip_version(
    context: &DetectContext,
    site_directory: &HostPath,
    package: &str,
) -> Option<Version> {
    let package = package.replace('-', "_");
    context
        .read_directory(site_directory)
        .iter()
        .filter(|name| name.ends_with(".dist-info") || name.ends_with(".egg-info"))
        .filter_map(|name| parse_package_version(name, &package))
        .max()
}

/// Parses a `file_name` of the form `package-1.2.3...`.
fn parse_package_version(file_name: &str, package: &str) -> Option<Version> {
    let (name, suffix) = file_name.split_at_checked(package.len())?;
    if !name.eq_ignore_ascii_case(package) {
        return None;
    }
    Version::parse_prefix(suffix.strip_prefix('-')?)
}

/// Returns the `site-packages` directory of a `root` such as `site-packages/nvidia/cu13`.
pub fn get_nvidia_wheel_site_directory(root: &HostPath) -> Option<HostPath> {
    root.get_ancestor(1).has_file_name("nvidia").then(|| root.get_ancestor(2))
}

pub fn find_debian_version(context: &DetectContext, package: &str) -> Option<Version> {
    Version::parse_prefix(list_debian_packages(context, &format!("{package}\n")).first()?.version)
}

/// Returns the alphabetically first package whose name starts with `name_prefix`.
pub fn find_debian_package<'a>(
    context: &'a DetectContext,
    name_prefix: &str,
) -> Option<DebianPackage<'a>> {
    list_debian_packages(context, name_prefix).into_iter().min()
}

/// dpkg's database is large, so only the records that match `name_prefix` are parsed.
fn list_debian_packages<'a>(
    context: &'a DetectContext,
    name_prefix: &str,
) -> Vec<DebianPackage<'a>> {
    let database = context.get_dpkg_status();
    memmem::find_iter(database.as_bytes(), &format!("Package: {name_prefix}"))
        .filter(|&offset| offset == 0 || database[..offset].ends_with('\n'))
        .filter_map(|offset| parse_debian_record(&database[offset..]))
        .collect()
}

/// Parses the record at the start of `text`. Returns `None` if the package is not installed.
fn parse_debian_record(text: &str) -> Option<DebianPackage<'_>> {
    let get_field = |prefix: &str| {
        text.lines().take_while(|line| !line.is_empty()).find_map(|line| line.strip_prefix(prefix))
    };
    if !get_field("Status: ")?.ends_with(" installed") {
        return None;
    }
    Some(DebianPackage {
        name: get_field("Package: ")?,
        version: get_field("Version: ")?.rsplit(':').next()?,
    })
}
