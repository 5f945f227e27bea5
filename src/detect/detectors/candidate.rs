//! A possible install that a detector has found but not yet inspected.

use crate::base::HostPath;
use crate::component::BlasKind;
use crate::detect::visual_studio_instance::VisualStudioInstance;

#[derive(Debug, Clone)]
pub struct InstallCandidate {
    /// Together with `variant`, identifies the install regardless of how it was found.
    pub canonical_path: HostPath,
    pub variant: CandidateVariant,
    /// The program, or the prefix, at which the candidate was found.
    pub path: HostPath,
    /// For a program that has one of its default names, the index of that name: `python3` is 0 and
    /// `python` is 1. `None` for a name such as `python3.12`, which is not run by default.
    pub name_rank: Option<usize>,
    pub visual_studio_instance: Option<VisualStudioInstance>,
}

/// Distinguishes installs that can have the same canonical path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum CandidateVariant {
    Default,
    /// Clang's MSVC-compatible driver, which may be a symlink to `clang`.
    ClangCl,
    Blas(BlasKind),
    /// The subdirectory, named after a CUDA version, that cuDNN's Windows installer creates.
    CudaSubdirectory(String),
    /// The tool or library with this name.
    Package(&'static str),
}

impl InstallCandidate {
    pub fn new(canonical_path: HostPath, path: &HostPath) -> Self {
        Self {
            canonical_path,
            variant: CandidateVariant::Default,
            path: path.clone(),
            name_rank: None,
            visual_studio_instance: None,
        }
    }

    pub fn with_variant(self, variant: CandidateVariant) -> Self {
        Self { variant, ..self }
    }

    /// Sets `name_rank` to the index of `name` in `default_names`.
    pub fn with_name_rank(self, name: &str, default_names: &[&str]) -> Self {
        Self { name_rank: default_names.iter().position(|default| *default == name), ..self }
    }
}
