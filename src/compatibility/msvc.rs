//! Visual Studio releases and their MSVC toolsets.

use std::sync::LazyLock;

use serde::Deserialize;

use super::provenance::Provenance;
use crate::base::{HostPath, Version, parse_asset};

/// A major release of Visual Studio.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VisualStudio {
    pub year: u32,
    /// The major product version: 17 for Visual Studio 2022.
    pub major: u32,
    /// The platform toolset that this release introduced, such as `v143`.
    pub toolset: String,
    /// The lowest `_MSC_VER` of `toolset`.
    pub min_msc_ver: u32,
    /// The highest `_MSC_VER` of `toolset`.
    pub max_msc_ver: u32,
    /// The first CMake version that has a generator for this release.
    pub generator_added_in: Version,
    /// The first CMake version that no longer has that generator.
    pub generator_removed_in: Option<Version>,
    pub default_root: HostPath,
    /// MSBuild's `BuildCustomizations` directory, relative to the root. Set for 2017 and later.
    pub build_customizations: Option<String>,
    pub provenance: Provenance,
}

/// The oldest CUDA version that the standard library of a range of MSVC toolsets accepts.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StlMinimumCuda {
    min_msc_ver: u32,
    max_msc_ver: u32,
    pub min_cuda: Version,
    #[serde(default)]
    pub is_unverified: bool,
    pub provenance: Provenance,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MsvcTable {
    visual_studio: Vec<VisualStudio>,
    stl: Vec<StlMinimumCuda>,
}

static MSVC_TABLE: LazyLock<MsvcTable> = LazyLock::new(|| parse_asset("tables/msvc.toml"));

/// Returns every release, oldest first.
pub fn list_visual_studios() -> &'static [VisualStudio] {
    &MSVC_TABLE.visual_studio
}

pub fn find_stl_minimum_cuda(msc_ver: u32) -> Option<&'static StlMinimumCuda> {
    MSVC_TABLE.stl.iter().find(|row| (row.min_msc_ver..=row.max_msc_ver).contains(&msc_ver))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_have_valid_provenance() {
        for visual_studio in list_visual_studios() {
            visual_studio.provenance.assert_valid();
        }
        for row in &MSVC_TABLE.stl {
            row.provenance.assert_valid();
        }
    }
}
