//! The CUDA versions and GPUs that each cuDNN release supports.

use std::sync::LazyLock;

use serde::Deserialize;

use super::provenance::Provenance;
use crate::base::{ComputeCapability, Version, VersionRange, parse_asset};

/// A range of cuDNN releases with the same requirements.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CudnnSeries {
    release_range: VersionRange,
    /// The CUDA releases or major versions for which builds exist.
    pub cuda_versions: Vec<Version>,
    /// The oldest GPU that the library contains code for.
    pub min_compute: ComputeCapability,
    /// The newest supported GPU, used if the installed header does not specify it.
    pub max_compute: Option<ComputeCapability>,
    /// Whether `cuda_versions` may be incomplete and `min_compute` is unconfirmed.
    #[serde(default)]
    pub is_unverified: bool,
    pub provenance: Provenance,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CudnnTable {
    series: Vec<CudnnSeries>,
}

static CUDNN_TABLE: LazyLock<CudnnTable> = LazyLock::new(|| parse_asset("tables/cudnn.toml"));

/// Returns the series that contains `version`, or `None` if its minor version is unknown.
pub fn find_cudnn_series(version: Version) -> Option<&'static CudnnSeries> {
    if version.get_precision() < 2 {
        return None;
    }
    CUDNN_TABLE.series.iter().find(|series| series.release_range.contains_version(version))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_have_valid_provenance() {
        for series in &CUDNN_TABLE.series {
            series.provenance.assert_valid();
        }
    }
}
