//! The nvcc flags that a selection implies.

use crate::base::{ArchSuffix, Version};
use crate::model::{Finding, Selection};
use crate::rule_id::RuleId;

/// Returns the vendor-provided flags that disable the version checks behind those `findings` that
/// the user has overridden with `--allow`.
pub fn get_nvcc_override_flags(selection: &Selection, findings: &[Finding]) -> Vec<String> {
    let can_allow_compiler =
        selection.cuda.is_some_and(|cuda| cuda.get_release() >= Some(Version::new([11])));
    findings
        .iter()
        .filter(|finding| finding.is_allowed)
        .filter_map(|finding| match finding.rule {
            RuleId::HostGcc | RuleId::HostClang | RuleId::HostMsvc if can_allow_compiler => {
                Some("-allow-unsupported-compiler")
            }
            RuleId::StlMinimumCuda => Some("-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH"),
            _ => None,
        })
        .map(str::to_owned)
        .collect()
}

/// Returns whether the architectures must be passed as `-gencode` flags. CMake added
/// `CMAKE_CUDA_ARCHITECTURES` in 3.18, and support for the suffixes `a` and `f` much later.
pub fn needs_gencode_flags(selection: &Selection) -> bool {
    selection.is_cmake_older_than([3, 18])
        || selection.arch.iter().any(|arch| arch.suffix != ArchSuffix::Baseline)
}

pub fn list_gencode_flags(selection: &Selection) -> impl Iterator<Item = String> {
    selection.arch.iter().flat_map(|arch| arch.format_gencode_flags())
}
