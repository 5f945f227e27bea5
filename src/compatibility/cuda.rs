//! The host compilers, architectures, system headers and drivers that each CUDA release supports.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_with::skip_serializing_none;

use super::provenance::Provenance;
use crate::base::{ArchSuffix, ComputeCapability, CudaArch, Os, Version, parse_asset, string_enum};

string_enum! {
    /// A column that a row can mark as unverified.
    pub enum CudaTableColumn: "column" {
        Msvc = "msvc",
        Gcc = "gcc",
        Clang = "clang",
        Glibc = "glibc",
    }
}

/// The host compiler versions that a CUDA release accepts. All bounds are inclusive.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HostCompilerLimits {
    pub max_gcc: Option<Version>,
    pub max_clang: Option<Version>,
    /// The lowest accepted `_MSC_VER`.
    pub min_msvc: Option<u32>,
    /// The highest accepted `_MSC_VER`.
    pub max_msvc: Option<u32>,
}

/// An NVIDIA driver version. The numbering differs between Linux and Windows.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct DriverVersions {
    linux: Version,
    windows: Version,
}

impl DriverVersions {
    fn get_for_os(self, os: Os) -> Version {
        if os == Os::Windows { self.windows } else { self.linux }
    }
}

/// A row of `assets/tables/cuda.toml`, whose header documents the columns.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CudaRelease {
    pub version: Version,
    /// Restricts the row to one nvcc build that differs from the rest of its release.
    pub only_nvcc: Option<Version>,
    /// The patch number of nvcc in each update, indexed by update number.
    #[serde(default)]
    nvcc_builds: Vec<u32>,
    pub host_compiler_limits: HostCompilerLimits,
    #[serde(default)]
    pub unverified_columns: Vec<CudaTableColumn>,
    #[serde(rename = "architectures", deserialize_with = "deserialize_arch_list")]
    pub supported_archs: Vec<CudaArch>,
    #[serde(default)]
    pub unverified_architectures: Vec<ComputeCapability>,
    pub deprecated_below: Option<ComputeCapability>,
    pub max_compatible_glibc: Option<Version>,
    pub min_incompatible_glibc: Option<Version>,
    pub min_incompatible_libstdcxx: Option<Version>,
    bundled_driver: Option<DriverVersions>,
    min_driver: Option<DriverVersions>,
    pub provenance: Provenance,
}

impl CudaRelease {
    /// Returns whether this release's nvcc can compile for `arch`.
    pub fn supports_arch(&self, arch: CudaArch) -> bool {
        arch.capability.has_virtual_arch()
            && self.supported_archs.iter().any(|supported| {
                supported.capability == arch.capability && supported.suffix == arch.suffix
            })
    }

    /// Yields each supported compute capability once, in ascending order.
    pub fn iter_capabilities(&self) -> impl Iterator<Item = ComputeCapability> {
        self.supported_archs
            .iter()
            .filter(|arch| arch.suffix == ArchSuffix::Baseline)
            .map(|arch| arch.capability)
    }

    /// Returns the driver that shipped with this release. Older drivers cannot JIT-compile its PTX.
    pub fn get_bundled_driver(&self, os: Os) -> Option<Version> {
        Some(self.bundled_driver?.get_for_os(os))
    }

    /// Returns the oldest driver that runs this release's machine code.
    pub fn get_min_driver(&self, os: Os) -> Option<Version> {
        Some(self.min_driver.or(self.bundled_driver)?.get_for_os(os))
    }
}

fn deserialize_arch_list<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<CudaArch>, D::Error> {
    CudaArch::parse_list(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CudaTable {
    release: Vec<CudaRelease>,
}

static CUDA_TABLE: LazyLock<CudaTable> = LazyLock::new(|| parse_asset("tables/cuda.toml"));

/// Returns every row, oldest first.
pub fn list_cuda_releases() -> &'static [CudaRelease] {
    &CUDA_TABLE.release
}

/// Returns the row for the `major.minor` version `release`. A row that is specific to
/// `nvcc_version` takes precedence.
pub fn find_cuda_release(
    release: Version,
    nvcc_version: Option<Version>,
) -> Option<&'static CudaRelease> {
    if release.get_precision() < 2 {
        return None;
    }
    list_cuda_releases().iter().find(|row| {
        row.version == release && (row.only_nvcc.is_none() || row.only_nvcc == nvcc_version)
    })
}

/// Returns the toolkit updates that shipped `nvcc_version`: 12.4.1 for nvcc 12.4.131.
pub fn list_cuda_updates(nvcc_version: Version) -> Vec<Version> {
    let Some(release) = find_cuda_release(nvcc_version.truncate_parts(2), None) else {
        return Vec::new();
    };
    (0..)
        .zip(&release.nvcc_builds)
        .filter(|&(_, &build)| build == nvcc_version.get_patch())
        .map(|(update, _)| {
            Version::new([nvcc_version.get_major(), nvcc_version.get_minor(), update])
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_sorted_and_have_valid_provenance() {
        let releases = list_cuda_releases();
        assert!(releases.is_sorted_by_key(|row| (row.version, row.only_nvcc.is_none())));
        for release in releases {
            release.provenance.assert_valid();
        }
    }

    #[test]
    fn row_for_an_nvcc_build_overrides_its_release() {
        for (nvcc_version, expected) in [("12.2.91", 15), ("12.2.140", 16)] {
            let row = find_cuda_release(Version::new([12, 2]), nvcc_version.parse().ok()).unwrap();
            assert_eq!(row.host_compiler_limits.max_clang, Some(Version::new([expected])));
        }
    }
}
