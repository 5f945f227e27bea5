//! GPUs and their drivers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::base::{ComputeCapability, Version, string_enum};
use crate::compatibility::find_capability_by_gpu_name;

string_enum! {
    pub enum GpuVendor: "GPU vendor" {
        Nvidia = "nvidia",
        Amd = "amd",
        Intel = "intel",
        Apple = "apple",
        Other = "other",
    }
}

/// The words in a GPU name that identify a vendor other than NVIDIA.
const VENDOR_KEYWORDS: [(&str, GpuVendor); 7] = [
    ("amd", GpuVendor::Amd),
    ("radeon", GpuVendor::Amd),
    ("intel", GpuVendor::Intel),
    ("iris", GpuVendor::Intel),
    ("arc", GpuVendor::Intel),
    ("uhd", GpuVendor::Intel),
    ("apple", GpuVendor::Apple),
];

/// An installed GPU.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Gpu {
    pub name: String,
    pub vendor: Option<GpuVendor>,
    #[serde(rename = "compute")]
    pub compute_capability: Option<ComputeCapability>,
    #[serde(rename = "driver")]
    pub driver_version: Option<Version>,
    /// Whether the operating system lists the GPU but the NVIDIA driver is not loaded for it.
    #[serde(rename = "no_driver", skip_serializing_if = "std::ops::Not::not")]
    pub is_driver_missing: bool,
}

impl Gpu {
    /// Infers an unspecified vendor and compute capability from `name`, and converts a Windows
    /// driver version to NVIDIA's numbering.
    pub fn infer_missing_fields(&mut self) {
        self.vendor = self.vendor.or_else(|| infer_vendor(&self.name));
        if self.is_nvidia() && self.compute_capability.is_none() {
            self.compute_capability = find_capability_by_gpu_name(&self.name);
        }
        self.driver_version = self
            .driver_version
            .map(|version| convert_windows_driver_version(version).unwrap_or(version));
    }

    /// A GPU with an unknown vendor is assumed to be an NVIDIA GPU.
    pub fn is_nvidia(&self) -> bool {
        self.vendor.is_none_or(|vendor| vendor == GpuVendor::Nvidia)
    }

    /// Returns the name and compute capability: `GeForce RTX 3080 (8.6)`.
    pub fn format_label(&self) -> String {
        let name = if self.name.is_empty() { "the GPU" } else { &self.name };
        self.compute_capability
            .map_or_else(|| name.to_owned(), |capability| format!("{name} ({capability})"))
    }
}

fn infer_vendor(name: &str) -> Option<GpuVendor> {
    name.split(|c: char| !c.is_alphanumeric())
        .find_map(|word| {
            VENDOR_KEYWORDS.iter().find(|(keyword, _)| keyword.eq_ignore_ascii_case(word))
        })
        .map(|&(_, vendor)| vendor)
}

/// Converts the four-part version that Device Manager shows to NVIDIA's version, which is its last
/// five digits: 31.0.15.5222 is 552.22. Returns `None` if `version` has another format.
fn convert_windows_driver_version(version: Version) -> Option<Version> {
    let fourth_part: u32 = version.to_string().split('.').nth(3)?.parse().ok()?;
    if fourth_part >= 10_000 {
        return None;
    }
    let digits = version.get_patch() % 10 * 10_000 + fourth_part;
    format!("{}.{:02}", digits / 100, digits % 100).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_device_manager_driver_versions() {
        for (version, expected) in [
            ("31.0.15.5222", Some("552.22")),
            ("30.0.15.105", Some("501.05")),
            ("535.104.05", None),
        ] {
            let converted = convert_windows_driver_version(version.parse().unwrap());
            assert_eq!(converted.map(|version| version.to_string()).as_deref(), expected);
        }
    }
}
