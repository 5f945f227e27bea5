//! GCC headers that some nvcc releases cannot compile.

use std::sync::LazyLock;

use serde::Deserialize;

use super::provenance::Provenance;
use crate::base::{Version, VersionRange, parse_asset};

/// A GCC header that nvcc fails to compile, although the CUDA release accepts that GCC version.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeaderIncompatibility {
    cuda_range: VersionRange,
    gcc_range: VersionRange,
    pub header: String,
    /// Whether most programs include `header`.
    #[serde(default)]
    pub is_common: bool,
    pub provenance: Provenance,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HeaderTable {
    incompatibility: Vec<HeaderIncompatibility>,
}

static HEADER_TABLE: LazyLock<HeaderTable> =
    LazyLock::new(|| parse_asset("tables/header-incompatibilities.toml"));

pub fn find_header_incompatibility(
    cuda_version: Version,
    gcc_version: Version,
) -> Option<&'static HeaderIncompatibility> {
    HEADER_TABLE.incompatibility.iter().find(|row| {
        row.cuda_range.contains_version(cuda_version) && row.gcc_range.contains_version(gcc_version)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_have_valid_provenance() {
        for incompatibility in &HEADER_TABLE.incompatibility {
            incompatibility.provenance.assert_valid();
        }
    }
}
