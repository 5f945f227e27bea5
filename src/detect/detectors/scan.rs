//! Runs the detectors on search locations, and tracks how each candidate was found.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

use super::blas::BlasDetector;
use super::candidate::InstallCandidate;
use super::compiler::CompilerDetector;
use super::cuda::CudaDetector;
use super::cudnn::CudnnDetector;
use super::detector::Detector;
use super::layout::PrefixLayout;
use super::libraries::LibraryDetector;
use super::msvc::VisualStudioDetector;
use super::opencl::OpenClDetector;
use super::python::PythonDetector;
use super::tools::ToolDetector;
use super::vcpkg::VcpkgDetector;
use crate::base::{HostPath, Os};
use crate::component::{Component, InstallOrigin, Installation};
use crate::detect::context::DetectContext;
use crate::detect::detector_kind::DetectorKind;
use crate::detect::location::{LocationKind, SearchLocation};

fn get_detector(kind: DetectorKind) -> &'static dyn Detector {
    match kind {
        DetectorKind::Component(Component::Compiler) => &CompilerDetector,
        DetectorKind::Component(Component::Cuda) => &CudaDetector,
        DetectorKind::Component(Component::Cudnn) => &CudnnDetector,
        DetectorKind::Component(Component::Blas) => &BlasDetector,
        DetectorKind::Component(Component::Python) => &PythonDetector,
        DetectorKind::Component(Component::OpenCl) => &OpenClDetector,
        DetectorKind::VisualStudio => &VisualStudioDetector,
        DetectorKind::Tool => &ToolDetector,
        DetectorKind::Library => &LibraryDetector,
        DetectorKind::Vcpkg => &VcpkgDetector,
    }
}

/// The precedence of an install in a lookup through `PATH`. The lowest rank is found first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PathRank {
    path_index: usize,
    name_rank: usize,
}

/// How an install was found.
#[derive(Debug, Clone)]
pub struct InstallProvenance {
    pub origins: Vec<InstallOrigin>,
    /// `None` if neither a default program name nor the prefix of a `PATH` entry resolves to it.
    pub path_rank: Option<PathRank>,
}

impl InstallProvenance {
    pub fn merge_provenance(&mut self, other: Self) {
        self.origins.extend(other.origins);
        self.path_rank = self.path_rank.into_iter().chain(other.path_rank).min();
    }

    pub fn remove_path_origin(&mut self) {
        self.path_rank = None;
        self.origins.retain(|origin| *origin != InstallOrigin::Path);
    }
}

pub struct DetectedCandidate {
    detector: DetectorKind,
    candidate: InstallCandidate,
    provenance: InstallProvenance,
}

impl fmt::Display for DetectedCandidate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.candidate.path.fmt(f)
    }
}

pub struct DetectedInstall {
    pub installation: Installation,
    pub provenance: InstallProvenance,
}

pub fn find_candidates(
    context: &DetectContext,
    location: &SearchLocation,
) -> Vec<DetectedCandidate> {
    let scanner = LocationScanner::new(context, location);
    let mut candidates = scanner.scan_directories(
        &location.list_program_directories(context),
        &location.list_prefixes(context),
    );
    if location.kind == LocationKind::Program {
        let directory = location.path.get_ancestor(1);
        candidates.extend(scanner.scan_program(&directory, location.path.get_file_name()));
    }
    // Fixes for an install in a conda environment use conda, regardless of how it was found.
    if !candidates.is_empty() && context.is_directory(&location.path.join_path("conda-meta")) {
        for detected in &mut candidates {
            detected.provenance.origins.push(InstallOrigin::CONDA);
        }
    }
    for site_directory in location.list_site_directories(context) {
        candidates.extend(scanner.scan_wheels(&site_directory));
    }
    tracing::trace!(
        location = location.format_with_origins(),
        kind = ?location.kind,
        candidate_count = candidates.len(),
        "location searched"
    );
    candidates
}

struct LocationScanner<'a> {
    context: &'a DetectContext,
    location: &'a SearchLocation,
    /// The detectors that the origins of `location` request.
    detectors: Vec<DetectorKind>,
}

impl<'a> LocationScanner<'a> {
    fn new(context: &'a DetectContext, location: &'a SearchLocation) -> Self {
        let mut detectors = DetectorKind::list_all().to_vec();
        detectors.retain(|&kind| location.has_detector(kind));
        Self { context, location, detectors }
    }

    fn scan_directories(
        &self,
        program_directories: &[HostPath],
        prefixes: &[HostPath],
    ) -> Vec<DetectedCandidate> {
        let mut candidates = Vec::new();
        for directory in program_directories {
            let names = self.context.read_directory(directory);
            candidates.extend(names.iter().filter_map(|name| self.scan_program(directory, name)));
        }
        for prefix in prefixes {
            let layout = PrefixLayout::new(self.context, prefix);
            for &kind in &self.detectors {
                for candidate in get_detector(kind).find_prefix_candidates(&layout) {
                    candidates.push(self.add_provenance(kind, candidate));
                }
            }
        }
        candidates
    }

    fn scan_program(&self, directory: &HostPath, file_name: &str) -> Option<DetectedCandidate> {
        let name: Cow<str> = match self.context.os {
            Os::Windows => file_name.to_ascii_lowercase().strip_suffix(".exe")?.to_owned().into(),
            _ => file_name.into(),
        };
        self.detectors.iter().find_map(|&kind| {
            let candidate =
                get_detector(kind).find_program_candidate(self.context, directory, &name)?;
            Some(self.add_provenance(kind, candidate))
        })
    }

    /// Scans the NVIDIA and CMake wheels in `site_directory`.
    fn scan_wheels(&self, site_directory: &HostPath) -> Vec<DetectedCandidate> {
        let prefixes = self.context.expand_glob(site_directory, "nvidia/cu*");
        let program_directories: Vec<HostPath> = prefixes
            .iter()
            .map(|prefix| prefix.join_path("bin"))
            .chain(self.context.expand_glob(site_directory, "cmake/data/bin"))
            .collect();
        let mut candidates = self.scan_directories(&program_directories, &prefixes);
        for detected in &mut candidates {
            // The environment may be on PATH, but the directories of its packages are not.
            detected.provenance.remove_path_origin();
            detected.provenance.origins.push(InstallOrigin::PIP);
        }
        candidates
    }

    fn add_provenance(
        &self,
        detector: DetectorKind,
        mut candidate: InstallCandidate,
    ) -> DetectedCandidate {
        let origins: Vec<_> = self.location.iter_origins(detector).collect();
        let path_index = origins.iter().filter_map(|origin| origin.path_index).min();
        let name_rank = if detector.is_library() { Some(0) } else { candidate.name_rank };
        let provenance = InstallProvenance {
            origins: origins.iter().map(|origin| origin.install_origin.clone()).collect(),
            path_rank: path_index
                .zip(name_rank)
                .map(|(path_index, name_rank)| PathRank { path_index, name_rank }),
        };
        candidate.visual_studio_instance.clone_from(&self.location.visual_studio_instance);
        DetectedCandidate { detector, candidate, provenance }
    }
}

/// Combines the candidates that are the same install, and sorts them.
pub fn merge_candidates(
    candidates: impl Iterator<Item = DetectedCandidate>,
) -> Vec<DetectedCandidate> {
    let mut merged = BTreeMap::new();
    for detected in candidates {
        let InstallCandidate { canonical_path, variant, .. } = &detected.candidate;
        match merged.entry((detected.detector, canonical_path.clone(), variant.clone())) {
            Entry::Vacant(entry) => {
                entry.insert(detected);
            }
            Entry::Occupied(entry) => {
                let existing = entry.into_mut();
                existing.provenance.merge_provenance(detected.provenance);
                if existing.candidate.visual_studio_instance.is_none() {
                    existing.candidate.visual_studio_instance =
                        detected.candidate.visual_studio_instance;
                }
            }
        }
    }
    merged.into_values().collect()
}

pub fn inspect_candidate(
    context: &DetectContext,
    detected: &DetectedCandidate,
) -> Vec<DetectedInstall> {
    get_detector(detected.detector)
        .inspect_candidate(context, &detected.candidate)
        .into_iter()
        .map(|installation| DetectedInstall {
            installation,
            provenance: detected.provenance.clone(),
        })
        .collect()
}
