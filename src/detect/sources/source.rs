//! Enumerates the location sources of a host.

use std::fmt;

use super::conda::list_conda_environments;
use super::explicit::find_explicit_locations;
use super::modules::find_module_locations;
use super::path::{find_loader_path_locations, find_path_entry_locations, find_variable_locations};
use super::project::find_source_directory_locations;
use super::registry::find_registry_locations;
use super::search_paths::{expand_path_pattern, list_search_path_entries};
use super::vcpkg::{find_vcpkg_integration_locations, find_vcpkg_triplet_locations};
use super::visual_studio::{find_bundled_tool_locations, find_visual_studio_locations};
use crate::base::{HostPath, Os};
use crate::component::InstallOrigin;
use crate::detect::context::DetectContext;
use crate::detect::detector_kind::DetectorKind;
use crate::detect::location::{SearchLocation, SearchOrigin};

/// Each source is a separate job, so one that times out does not affect the others.
#[derive(Debug, Clone)]
pub enum LocationSource {
    ExplicitPath(HostPath),
    PathEntry { index: usize, directory: HostPath },
    LoaderPathEntry(HostPath),
    EnvironmentVariable { name: String, detectors: &'static [DetectorKind] },
    GlobPattern { pattern: &'static str, detectors: &'static [DetectorKind] },
    SourceDirectory,
    Conda,
    ModuleDirectory(HostPath),
    Registry,
    VisualStudioInstances,
    VcpkgIntegration,
}

pub fn list_sources(context: &DetectContext) -> Vec<LocationSource> {
    let mut sources = Vec::new();
    if context.os == Os::Windows {
        sources.extend([LocationSource::VisualStudioInstances, LocationSource::Registry]);
    }
    sources.extend(context.options.search_paths.iter().cloned().map(LocationSource::ExplicitPath));
    for (index, directory) in context.parse_path_variable("PATH").into_iter().enumerate() {
        sources.push(LocationSource::PathEntry { index, directory });
    }
    for directory in context.parse_path_variable("LD_LIBRARY_PATH") {
        sources.push(LocationSource::LoaderPathEntry(directory));
    }
    for directory in context.parse_path_variable("MODULEPATH") {
        sources.push(LocationSource::ModuleDirectory(directory));
    }
    sources.extend([
        LocationSource::SourceDirectory,
        LocationSource::Conda,
        LocationSource::VcpkgIntegration,
    ]);
    for entry in list_search_path_entries() {
        let detectors = entry.get_detectors();
        for name in entry.list_set_variables(&*context.host) {
            sources.push(LocationSource::EnvironmentVariable { name, detectors });
        }
        for pattern in entry.iter_patterns(context.os) {
            sources.push(LocationSource::GlobPattern { pattern, detectors });
        }
    }
    sources
}

impl LocationSource {
    /// Returns the locations of this source, followed by those that are nested in them.
    pub fn find_locations(&self, context: &DetectContext) -> Vec<SearchLocation> {
        let mut locations = self.find_direct_locations(context);
        let mut nested_locations = Vec::new();
        for location in &locations {
            if location.has_detector(DetectorKind::Vcpkg) {
                nested_locations.extend(find_vcpkg_triplet_locations(context, &location.path));
            }
            if context.os == Os::Windows && location.has_detector(DetectorKind::VisualStudio) {
                nested_locations.extend(find_bundled_tool_locations(context, &location.path));
            }
        }
        locations.extend(nested_locations);
        locations
    }

    fn find_direct_locations(&self, context: &DetectContext) -> Vec<SearchLocation> {
        match self {
            Self::ExplicitPath(path) => find_explicit_locations(context, path),
            Self::PathEntry { index, directory } => {
                find_path_entry_locations(context, *index, directory)
            }
            Self::LoaderPathEntry(directory) => find_loader_path_locations(context, directory),
            Self::EnvironmentVariable { name, detectors } => {
                find_variable_locations(context, name, detectors)
            }
            Self::GlobPattern { pattern, detectors } => {
                SearchOrigin::new(InstallOrigin::WellKnownPath)
                    .with_detectors(detectors)
                    .resolve_roots(context, expand_path_pattern(context, pattern))
            }
            Self::SourceDirectory => find_source_directory_locations(context),
            Self::Conda => SearchOrigin::new(InstallOrigin::CONDA)
                .resolve_roots(context, list_conda_environments(context)),
            Self::ModuleDirectory(directory) => find_module_locations(context, directory),
            Self::Registry => find_registry_locations(context),
            Self::VisualStudioInstances => find_visual_studio_locations(context),
            Self::VcpkgIntegration => find_vcpkg_integration_locations(context),
        }
    }
}

impl fmt::Display for LocationSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ExplicitPath(path) => write!(f, "{path}"),
            Self::PathEntry { directory, .. } => write!(f, "{directory} (on PATH)"),
            Self::LoaderPathEntry(directory) => write!(f, "{directory} (on LD_LIBRARY_PATH)"),
            Self::ModuleDirectory(directory) => write!(f, "{directory} (on MODULEPATH)"),
            Self::EnvironmentVariable { name, .. } => write!(f, "the path in {name}"),
            Self::GlobPattern { pattern, .. } => f.write_str(pattern),
            Self::SourceDirectory => f.write_str("the source directory"),
            Self::Conda => f.write_str("the list of conda environments"),
            Self::Registry => f.write_str("the registry"),
            Self::VisualStudioInstances => f.write_str("the list of Visual Studio instances"),
            Self::VcpkgIntegration => f.write_str("vcpkg's user-wide integration"),
        }
    }
}
