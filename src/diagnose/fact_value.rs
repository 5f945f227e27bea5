//! Parses the value of a fact from the text around a pattern match.

use itertools::Itertools;

use super::fact::{FactSource, LogFactKind};
use super::pattern_match::PatternMatch;
use super::patterns::FactPattern;
use crate::base::{CudaArch, Version};
use crate::compatibility::find_capability_by_gpu_name;

const MAX_GPU_NAME_WORDS: usize = 4;

/// Returns the value that `pattern` yields at `prefix_match`, a match of one of its prefixes.
pub fn extract_fact_value(pattern: &FactPattern, prefix_match: &PatternMatch) -> Option<String> {
    if let Some(constant) = &pattern.value {
        return Some(constant.clone());
    }
    let is_identifier_char = |c: char| c.is_alphanumeric() || c == '_';
    if pattern.source == FactSource::Prose
        && prefix_match.get_preceding_text(1).ends_with(is_identifier_char)
    {
        return None;
    }
    let prefix = prefix_match.get_matched_text();
    let trailing_text = prefix_match.get_trailing_text();
    let line = trailing_text.lines().next().unwrap_or_default();
    match pattern.kind {
        LogFactKind::Gpu => parse_gpu_name(&format!("{prefix}{line}")),
        // A prefix such as `-arch=sm_` is followed by a single architecture.
        LogFactKind::Arch if prefix.ends_with('_') => {
            let code = line.split(|c: char| !c.is_alphanumeric()).next()?;
            Some(code.parse::<CudaArch>().ok()?.to_string())
        }
        LogFactKind::Arch => Some(parse_architectures(line.split('<').next()?)?.iter().join(" ")),
        _ => Some(extract_version(pattern, &trailing_text)?.to_string()),
    }
}

/// Returns the shortest prefix of `text` that is the name of a known GPU.
fn parse_gpu_name(text: &str) -> Option<String> {
    // Reports often omit the space after a three-letter series, as in `RTX3080`.
    let has_joined_number = text.find(|c: char| c.is_ascii_digit()) == Some(3);
    let (series, rest) = text.split_at(if has_joined_number { 3 } else { 0 });
    let words: Vec<&str> = [series, rest]
        .iter()
        .flat_map(|part| part.split(|c: char| !c.is_alphanumeric()))
        .filter(|word| !word.is_empty())
        .take(MAX_GPU_NAME_WORDS)
        .collect();
    let name = (1..=words.len())
        .map(|word_count| words[..word_count].join(" "))
        .find(|name| find_capability_by_gpu_name(name).is_some())?;
    Some(name.trim_prefix("GeForce ").to_owned())
}

/// Parses a list of CUDA architectures in the syntax of CMake, Visual Studio or nvcc's options.
/// Stops at the first token that is not an architecture, and returns `None` for an empty list.
pub fn parse_architectures(text: &str) -> Option<Vec<CudaArch>> {
    let tokens = text
        .split([',', ';', ' ', '"', '[', ']', '=', '\\', '\t'])
        .filter(|token| !["", "-gencode", "--generate-code"].contains(token));
    // `compute_86` requests PTX, except where it is only the virtual architecture that machine
    // code is compiled from: after `arch=`, and in Visual Studio's `compute_86,sm_86`.
    let mut is_virtual_arch = text.contains(",sm_") && !text.contains("code=");
    let mut archs = Vec::new();
    for token in tokens {
        match token {
            "arch" | "-arch" => is_virtual_arch = true,
            "code" => is_virtual_arch = false,
            _ => {
                let Ok(arch) = token.parse::<CudaArch>() else { break };
                archs.push(CudaArch { has_ptx: arch.has_ptx && !is_virtual_arch, ..arch });
            }
        }
    }
    Some(CudaArch::normalize_arch_list(archs)).filter(|archs| !archs.is_empty())
}

/// Parses the version at the start of `text`. Rejects an implausible or truncated version, and
/// a range such as `11.0+`.
fn extract_version(pattern: &FactPattern, text: &str) -> Option<Version> {
    let separators: &[char] = match pattern.source {
        FactSource::Prose => &[' ', ':', '=', 'v', 'V', '('],
        FactSource::Tool | FactSource::Path => &[' ', '"'],
    };
    let mut lines = text.lines();
    let (version, rest) = Version::split_prefix(lines.next()?.trim_start_matches(separators))?;
    let is_truncated =
        rest.trim_matches('.').is_empty() && lines.next().is_some_and(is_version_continuation);
    let is_range = ["+", " or ", " and ", ".x"].iter().any(|suffix| rest.starts_with(suffix));
    (is_plausible_version(pattern.kind, version) && !is_truncated && !is_range).then_some(version)
}

/// Returns whether `line` may start with the rest of a version that the console wrapped, as
/// opposed to a line prefix such as `12>` or a timestamp.
fn is_version_continuation(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && !line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['>', '-', ':'])
}

fn is_plausible_version(kind: LogFactKind, version: Version) -> bool {
    let major = version.get_major();
    let has_minor = version.get_precision() > 1;
    match kind {
        LogFactKind::Cuda => (5..30).contains(&major) && has_minor,
        LogFactKind::Cudnn => major < 10 && has_minor,
        LogFactKind::Python => (2..=3).contains(&major) && has_minor,
        LogFactKind::Gcc | LogFactKind::Clang => (3..40).contains(&major),
        LogFactKind::Driver => major > 100,
        _ => has_minor,
    }
}
