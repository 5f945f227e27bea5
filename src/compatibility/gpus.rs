//! GPU families by compute capability.

use std::sync::LazyLock;

use serde::Deserialize;

use super::provenance::Provenance;
use crate::base::{ComputeCapability, Version, parse_asset};

/// The NVIDIA GPUs that share a compute capability.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GpuFamily {
    pub compute_capability: ComputeCapability,
    /// The name of the microarchitecture, such as `Ampere`.
    pub name: String,
    /// Well-known models, for display.
    pub examples: String,
    /// Word sequences that identify a GPU by its name. `#` matches any digit.
    name_patterns: Vec<String>,
    /// The last driver branch that supports these GPUs.
    pub last_driver: Option<Version>,
    pub provenance: Provenance,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GpuTable {
    gpu: Vec<GpuFamily>,
}

static GPU_TABLE: LazyLock<GpuTable> = LazyLock::new(|| parse_asset("tables/gpus.toml"));

pub fn list_gpu_families() -> &'static [GpuFamily] {
    &GPU_TABLE.gpu
}

pub fn find_gpu_family(capability: ComputeCapability) -> Option<&'static GpuFamily> {
    list_gpu_families().iter().find(|family| family.compute_capability == capability)
}

/// Returns the compute capability of the GPU `name`, or `None` if the name is unknown or ambiguous.
pub fn find_capability_by_gpu_name(name: &str) -> Option<ComputeCapability> {
    let words: Vec<&str> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    list_gpu_families()
        .iter()
        .find(|family| family.name_patterns.iter().any(|pattern| contains_pattern(&words, pattern)))
        .map(|family| family.compute_capability)
}

/// Returns whether the words of `pattern` occur consecutively in `words`.
fn contains_pattern(words: &[&str], pattern: &str) -> bool {
    words.windows(pattern.split(' ').count()).any(|window| {
        window.iter().zip(pattern.split(' ')).all(|(word, pattern)| matches_word(word, pattern))
    })
}

fn matches_word(word: &str, pattern: &str) -> bool {
    word.len() == pattern.len()
        && word.bytes().zip(pattern.bytes()).all(|(actual, expected)| {
            actual.eq_ignore_ascii_case(&expected) || (expected == b'#' && actual.is_ascii_digit())
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_have_valid_provenance() {
        for family in list_gpu_families() {
            family.provenance.assert_valid();
        }
    }

    #[test]
    fn infers_capability_from_unambiguous_names() {
        for (name, expected) in [
            ("NVIDIA GeForce RTX 4070 Laptop GPU", Some(89)),
            ("GeForce GTX 1080 Ti", Some(61)),
            ("NVIDIA A100-SXM4-80GB", Some(80)),
            ("NVIDIA A10", Some(86)),
            ("Tesla K80", Some(37)),
            ("NVIDIA Jetson AGX Orin Developer Kit", Some(87)),
            // These model numbers are used in more than one generation.
            ("Quadro RTX 4000", None),
            ("NVIDIA RTX 5000 Ada Generation", Some(89)),
            ("GeForce GT 730", None),
        ] {
            assert_eq!(
                find_capability_by_gpu_name(name),
                expected.map(ComputeCapability),
                "{name}"
            );
        }
    }
}
