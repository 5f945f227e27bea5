//! vcpkg roots and the install prefixes of their triplets.

use super::search_paths::expand_path_pattern;
use crate::base::{HostPath, Os};
use crate::component::{Component, InstallOrigin, InstallSource};
use crate::detect::context::DetectContext;
use crate::detect::detector_kind::DetectorKind;
use crate::detect::location::{LocationKind, SearchLocation, SearchOrigin};

const TRIPLET_DETECTORS: &[DetectorKind] = &[
    DetectorKind::Component(Component::Blas),
    DetectorKind::Component(Component::OpenCl),
    DetectorKind::Library,
];

fn create_origin(detectors: &'static [DetectorKind]) -> SearchOrigin {
    SearchOrigin::new(InstallOrigin::Source(InstallSource::Vcpkg)).with_detectors(detectors)
}

/// Returns the root that `vcpkg integrate install` registered.
pub fn find_vcpkg_integration_locations(context: &DetectContext) -> Vec<SearchLocation> {
    let pattern = match context.os {
        Os::Windows => r"%LOCALAPPDATA%\vcpkg\vcpkg.path.txt",
        _ => "~/.vcpkg/vcpkg.path.txt",
    };
    let roots = expand_path_pattern(context, pattern)
        .into_iter()
        .filter_map(|file| context.read_to_string(&file))
        .map(|text| HostPath::new(text.trim()))
        .filter(HostPath::is_absolute);
    create_origin(&[DetectorKind::Vcpkg]).resolve_roots(context, roots)
}

/// If `root` is a vcpkg root, returns it and its installed triplets.
pub fn find_vcpkg_triplet_locations(
    context: &DetectContext,
    root: &HostPath,
) -> Vec<SearchLocation> {
    if !context.is_file(&root.join_path(".vcpkg-root")) {
        return Vec::new();
    }
    let root_location =
        create_origin(&[DetectorKind::Vcpkg]).resolve_location(context, LocationKind::Prefix, root);
    let triplets = list_triplet_directories(context, &root.join_path("installed"));
    let triplet_locations = create_origin(TRIPLET_DETECTORS).resolve_roots(context, triplets);
    root_location.into_iter().chain(triplet_locations).collect()
}

/// Returns the subdirectories of `installed_dir` that contain headers.
pub fn list_triplet_directories(
    context: &DetectContext,
    installed_dir: &HostPath,
) -> Vec<HostPath> {
    let include_directories = context.expand_glob(installed_dir, "*/include");
    include_directories.iter().map(|directory| directory.get_ancestor(1)).collect()
}
