//! Detects vcpkg roots and their installed triplets.

use super::candidate::InstallCandidate;
use super::detector::Detector;
use super::layout::PrefixLayout;
use crate::component::{Installation, Vcpkg};
use crate::detect::context::DetectContext;

pub struct VcpkgDetector;

impl Detector for VcpkgDetector {
    fn find_prefix_candidates(&self, layout: &PrefixLayout) -> Vec<InstallCandidate> {
        if !layout.context.is_file(&layout.root.join_path(".vcpkg-root")) {
            return Vec::new();
        }
        vec![InstallCandidate::new(layout.root.clone(), &layout.root)]
    }

    fn inspect_candidate(
        &self,
        context: &DetectContext,
        candidate: &InstallCandidate,
    ) -> Vec<Installation> {
        let root = &candidate.canonical_path;
        let triplets = context
            .expand_glob(root, "installed/*/include")
            .iter()
            .map(|directory| directory.get_ancestor(1).get_file_name().to_owned())
            .collect();
        vec![Installation::Vcpkg(Vcpkg { path: root.clone(), triplets })]
    }
}
