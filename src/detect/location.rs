//! A location to search for installs, and the directories that it expands to.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

use itertools::Itertools;

use super::context::DetectContext;
use super::detector_kind::DetectorKind;
use super::visual_studio_instance::VisualStudioInstance;
use crate::base::{HostPath, Os};
use crate::component::InstallOrigin;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LocationKind {
    Program,
    ProgramDirectory,
    /// An install prefix that is searched for headers and libraries.
    Prefix,
    /// An install prefix whose program directories are searched as well.
    InstallRoot,
}

/// Why a location is searched, and by which detectors.
#[derive(Debug, Clone)]
pub struct SearchOrigin {
    pub install_origin: InstallOrigin,
    pub detectors: &'static [DetectorKind],
    /// The index of the `PATH` entry that the location comes from.
    pub path_index: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct SearchLocation {
    pub path: HostPath,
    pub kind: LocationKind,
    pub origins: Vec<SearchOrigin>,
    /// Set if the Visual Studio Installer lists `path`.
    pub visual_studio_instance: Option<VisualStudioInstance>,
}

impl SearchOrigin {
    pub fn new(install_origin: InstallOrigin) -> Self {
        Self { install_origin, detectors: DetectorKind::list_all(), path_index: None }
    }

    pub fn with_detectors(self, detectors: &'static [DetectorKind]) -> Self {
        Self { detectors, ..self }
    }

    /// Returns the canonical location of `path` if it exists. A program keeps its file name, which
    /// can determine its behavior.
    pub fn resolve_location(
        &self,
        context: &DetectContext,
        kind: LocationKind,
        path: &HostPath,
    ) -> Option<SearchLocation> {
        let path = match kind {
            LocationKind::Program => context.canonicalize_parent(path)?,
            _ => context.canonicalize_path(path)?,
        };
        context.check_printable_path(&path).then(|| SearchLocation {
            path,
            kind,
            origins: vec![self.clone()],
            visual_studio_instance: None,
        })
    }

    pub fn resolve_roots(
        &self,
        context: &DetectContext,
        roots: impl IntoIterator<Item = HostPath>,
    ) -> Vec<SearchLocation> {
        roots
            .into_iter()
            .filter_map(|root| self.resolve_location(context, LocationKind::InstallRoot, &root))
            .collect()
    }

    /// Returns the locations of a program or library `directory` and of its install prefix.
    pub fn resolve_directory_and_prefix(
        &self,
        context: &DetectContext,
        directory: &HostPath,
    ) -> Vec<SearchLocation> {
        let Some(location) =
            self.resolve_location(context, LocationKind::ProgramDirectory, directory)
        else {
            return Vec::new();
        };
        // On Windows, programs are often directly in the prefix.
        let prefix = find_install_prefix(&location.path)
            .or_else(|| directory.is_windows().then(|| directory.clone()));
        let mut locations = vec![location];
        if let Some(prefix) = prefix {
            locations.extend(self.resolve_location(context, LocationKind::Prefix, &prefix));
        }
        locations
    }
}

pub fn is_prefix_subdirectory(directory: &HostPath) -> bool {
    ["bin", "Scripts", "lib", "lib64", "include"].iter().any(|name| directory.has_file_name(name))
}

/// Returns the install prefix of a `directory` such as `bin`, `lib/x64` or `bin/12.9/x64`.
pub fn find_install_prefix(directory: &HostPath) -> Option<HostPath> {
    directory.iter_ancestors().take(3).find(is_prefix_subdirectory)?.get_parent()
}

/// Combines the locations that have the same path and kind, and sorts them.
pub fn merge_locations(locations: impl Iterator<Item = SearchLocation>) -> Vec<SearchLocation> {
    let mut merged = BTreeMap::new();
    for location in locations {
        match merged.entry((location.path.clone(), location.kind)) {
            Entry::Vacant(entry) => {
                entry.insert(location);
            }
            Entry::Occupied(entry) => {
                let existing = entry.into_mut();
                existing.origins.extend(location.origins);
                if existing.visual_studio_instance.is_none() {
                    existing.visual_studio_instance = location.visual_studio_instance;
                }
            }
        }
    }
    merged.into_values().collect()
}

impl SearchLocation {
    /// Returns the origins that request `detector`.
    pub fn iter_origins(&self, detector: DetectorKind) -> impl Iterator<Item = &SearchOrigin> {
        self.origins.iter().filter(move |origin| origin.detectors.contains(&detector))
    }

    pub fn has_detector(&self, detector: DetectorKind) -> bool {
        self.iter_origins(detector).next().is_some()
    }

    pub fn format_with_origins(&self) -> String {
        let origins = self.origins.iter().map(|origin| &origin.install_origin);
        let descriptions = origins.sorted().dedup().map(InstallOrigin::describe_origin).join(", ");
        format!("{} ({descriptions})", self.path)
    }

    pub fn list_program_directories(&self, context: &DetectContext) -> Vec<HostPath> {
        let subdirectories: &[&str] = match (self.kind, context.os) {
            (LocationKind::ProgramDirectory, _) => &[""],
            (LocationKind::InstallRoot, Os::Windows) => &["", "bin", "Scripts", "Library/bin"],
            (LocationKind::InstallRoot, _) => &["bin"],
            (LocationKind::Program | LocationKind::Prefix, _) => &[],
        };
        subdirectories.iter().map(|name| self.path.join_path(name)).collect()
    }

    pub fn list_prefixes(&self, context: &DetectContext) -> Vec<HostPath> {
        if !matches!(self.kind, LocationKind::Prefix | LocationKind::InstallRoot) {
            return Vec::new();
        }
        let mut prefixes = Vec::new();
        // On Windows, conda installs everything except Python in `Library`.
        if context.os == Os::Windows {
            prefixes.push(self.path.join_path("Library"));
        }
        // Old cuDNN archives contain `cuda`; newer ones contain a directory named like the archive.
        let name = self.path.get_file_name();
        if name.starts_with("cudnn") {
            prefixes.extend([self.path.join_path("cuda"), self.path.join_path(name)]);
        }
        prefixes.retain(|prefix| context.is_directory(prefix));
        prefixes.insert(0, self.path.clone());
        prefixes
    }

    /// Returns the directories that pip may have installed packages in.
    pub fn list_site_directories(&self, context: &DetectContext) -> Vec<HostPath> {
        let patterns: &[&str] = match (self.kind, context.os) {
            (LocationKind::Program | LocationKind::ProgramDirectory, _) => &[],
            (_, Os::Windows) => &["", "Lib/site-packages"],
            _ => &["", "lib/python*/site-packages", "lib/python*/dist-packages"],
        };
        patterns.iter().flat_map(|pattern| context.expand_glob(&self.path, pattern)).collect()
    }
}

impl fmt::Display for SearchLocation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path.fmt(f)
    }
}
