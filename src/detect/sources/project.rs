//! The virtual environments and vcpkg packages in the source directory.

use super::vcpkg::list_triplet_directories;
use crate::component::{InstallOrigin, InstallSource};
use crate::detect::context::DetectContext;
use crate::detect::location::{SearchLocation, SearchOrigin};
use crate::detect::trust::{VCPKG_INSTALLED_DIR, VENV_NAMES};

const ENVIRONMENT_MARKERS: [&str; 2] = ["pyvenv.cfg", "conda-meta/history"];

pub fn find_source_directory_locations(context: &DetectContext) -> Vec<SearchLocation> {
    let source_dir = &context.options.source_directory;
    let environments = VENV_NAMES.iter().map(|name| source_dir.join_path(name)).filter(|root| {
        ENVIRONMENT_MARKERS.iter().any(|marker| context.is_file(&root.join_path(marker)))
    });
    let triplets = list_triplet_directories(context, &source_dir.join_path(VCPKG_INSTALLED_DIR));
    SearchOrigin::new(InstallOrigin::Source(InstallSource::SourceDirectory))
        .resolve_roots(context, environments.chain(triplets))
}
