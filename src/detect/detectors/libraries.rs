//! Detects the other libraries that targets depend on, as described in `assets/libraries.toml`.

use super::candidate::{CandidateVariant, InstallCandidate};
use super::detector::Detector;
use super::layout::PrefixLayout;
use crate::base::{HostPath, Version, parse_define_number, parse_define_version};
use crate::compatibility::{KnownLibrary, find_known_library, list_known_libraries};
use crate::component::{Installation, Library};
use crate::detect::context::DetectContext;
use crate::detect::packages::{find_conda_version, find_debian_package};

pub struct LibraryDetector;

impl Detector for LibraryDetector {
    fn find_prefix_candidates(&self, layout: &PrefixLayout) -> Vec<InstallCandidate> {
        let find_candidate = |library: &'static KnownLibrary| {
            let header = layout.context.canonicalize_path(&find_marker_header(layout, library)?)?;
            let variant = CandidateVariant::Package(&library.name);
            Some(InstallCandidate::new(header, &layout.root).with_variant(variant))
        };
        list_known_libraries().iter().filter_map(find_candidate).collect()
    }

    fn inspect_candidate(
        &self,
        context: &DetectContext,
        candidate: &InstallCandidate,
    ) -> Vec<Installation> {
        inspect_library(context, candidate).map(Installation::Library).into_iter().collect()
    }
}

fn find_marker_header(layout: &PrefixLayout, library: &KnownLibrary) -> Option<HostPath> {
    if layout.include_directories.is_empty() {
        // Boost and ViennaCL can be used from an extracted source archive, which has no `include`.
        let header = layout.root.join_path(library.headers.first()?);
        return layout.context.is_file(&header).then_some(header);
    }
    library.headers.iter().flat_map(|pattern| layout.find_headers(pattern)).next()
}

/// Returns `None` if the header that contains the version cannot be read.
fn inspect_library(context: &DetectContext, candidate: &InstallCandidate) -> Option<Library> {
    let CandidateVariant::Package(name) = candidate.variant else { return None };
    let library = find_known_library(name)?;
    let header = &candidate.canonical_path;
    let prefix = &candidate.path;
    let version = if let Some(link_name) = &library.library {
        PrefixLayout::new(context, prefix)
            .find_library(link_name)
            .and_then(|file| find_library_package_version(context, &file, link_name))
    } else if let Some(packed_macro) = &library.packed_version_macro {
        let text = context.read_through_define(header, &packed_macro.name)?;
        parse_define_number(&text, &packed_macro.name).map(|number| {
            unpack_version(number, packed_macro.minor_digits, packed_macro.patch_digits)
        })
    } else {
        parse_define_version(&context.read_to_string(header)?, &library.version_macros)
    };
    Some(Library {
        name: name.to_owned(),
        version,
        path: Some(prefix.clone()),
        libstdcxx: ["libstdcxx", "libstdcxx-ng"]
            .iter()
            .find_map(|package| find_conda_version(context, prefix, package)),
        ..Library::default()
    })
}

/// With three digits each for the minor and patch versions, 3040001 is 3.40.1.
fn unpack_version(number: u32, minor_digits: u32, patch_digits: u32) -> Version {
    let minor_base = 10u32.pow(minor_digits);
    let patch_base = 10u32.pow(patch_digits);
    Version::new([
        number / patch_base / minor_base,
        number / patch_base % minor_base,
        number % patch_base,
    ])
}

/// Returns the version of a `library` whose headers contain none, from its package, its pkg-config
/// file, or the name of its symlink target.
pub fn find_library_package_version(
    context: &DetectContext,
    library: &HostPath,
    name: &str,
) -> Option<Version> {
    find_conda_version(context, &library.get_ancestor(2), name)
        .or_else(|| read_pkg_config_version(context, library, name))
        .or_else(|| parse_shared_object_version(context, library, name))
        .or_else(|| find_debian_library_version(context, library, name))
}

fn read_pkg_config_version(
    context: &DetectContext,
    library: &HostPath,
    name: &str,
) -> Option<Version> {
    let directories = [
        library.get_ancestor(1).join_path("pkgconfig"),
        library.get_ancestor(2).join_path("share/pkgconfig"),
    ];
    let file = context.find_file(&directories, &[format!("{name}.pc"), format!("lib{name}.pc")])?;
    Version::parse_after(&context.read_to_string(&file)?, "\nVersion: ")
}

fn parse_shared_object_version(
    context: &DetectContext,
    library: &HostPath,
    name: &str,
) -> Option<Version> {
    // BLIS's file names contain the ABI version, not the release.
    if name == "blis" {
        return None;
    }
    Version::parse_after(context.canonicalize_path(library)?.get_file_name(), ".so.")
        .filter(|version| version.get_precision() == 3)
}

fn find_debian_library_version(
    context: &DetectContext,
    library: &HostPath,
    name: &str,
) -> Option<Version> {
    if !library.starts_with(&HostPath::new("/usr/lib")) {
        return None;
    }
    Version::parse_prefix(find_debian_package(context, &format!("lib{name}"))?.version)
}
