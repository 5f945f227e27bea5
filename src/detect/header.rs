//! Parses version limits from the headers of CUDA and MSVC.

use crate::base::Version;
use crate::compatibility::HostCompilerLimits;

/// Decodes a version in the format of `CUDART_VERSION`: 12090 is 12.9.
pub fn unpack_cuda_version(packed: u32) -> Option<Version> {
    (packed >= 1000).then(|| Version::new([packed / 1000, packed % 1000 / 10]))
}

/// Parses the supported host compilers from a toolkit's `host_config.h`. Each limit is in the
/// condition that precedes an `#error`.
pub fn parse_host_compiler_limits(header: &str) -> HostCompilerLimits {
    let mut limits = HostCompilerLimits::default();
    let mut condition = "";
    for line in header.lines() {
        let Some(directive) = line.trim_start().strip_prefix('#').map(str::trim_start) else {
            continue;
        };
        if directive.starts_with("if") || directive.starts_with("elif") {
            condition = directive;
        } else if !directive.starts_with("error") {
            continue;
        } else if directive.contains("unsupported GNU version") {
            limits.max_gcc = parse_max_version(condition, "__GNUC__", "__GNUC_MINOR__");
        } else if directive.contains("unsupported clang version") {
            limits.max_clang = parse_max_version(condition, "__clang_major__", "__clang_minor__");
        } else if directive.contains("unsupported Microsoft Visual Studio version") {
            limits.max_msvc = parse_upper_bound(condition, "_MSC_VER");
            limits.min_msvc = parse_comparison_operand(condition, "_MSC_VER", "<");
        }
    }
    limits
}

fn parse_max_version(condition: &str, major_macro: &str, minor_macro: &str) -> Option<Version> {
    let major = parse_upper_bound(condition, major_macro)?;
    Some(match parse_upper_bound(condition, minor_macro) {
        Some(minor) => Version::new([major, minor]),
        None => Version::new([major]),
    })
}

/// Returns the highest value of the macro `name` for which `condition` is false.
fn parse_upper_bound(condition: &str, name: &str) -> Option<u32> {
    parse_comparison_operand(condition, name, ">")
        .or_else(|| parse_comparison_operand(condition, name, ">=")?.checked_sub(1))
}

/// Returns `N` from the first comparison `name operator N` in `condition`.
fn parse_comparison_operand(condition: &str, name: &str, operator: &str) -> Option<u32> {
    let mut operands = condition
        .split(name)
        .skip(1)
        .filter_map(|suffix| suffix.trim_start().strip_prefix(operator));
    operands.find_map(|suffix| Version::parse_prefix(suffix.trim_start())).map(Version::get_major)
}

/// Returns the oldest CUDA that MSVC's `yvals_core.h` accepts, or 0 if it has no such check.
pub fn parse_stl_minimum_cuda(header: &str) -> Option<Version> {
    let Some((_, message)) = header.split_once("expected CUDA ") else {
        return header.contains("_YVALS_CORE_H_").then_some(Version::new([0]));
    };
    let (version, suffix) = Version::split_prefix(message)?;
    // "10.1 Update 2" is an nvcc build number, which appears only in the condition.
    if suffix.starts_with(" Update")
        && let Some(build) = parse_comparison_operand(header, "__CUDACC_VER_BUILD__", "<")
    {
        return Some(Version::new([version.get_major(), version.get_minor(), build]));
    }
    Some(version)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_limits_from_error_conditions() {
        let limits = parse_host_compiler_limits(
            "#if __GNUC__ > 4 || (__GNUC__ == 4 && __GNUC_MINOR__ > 9)\n\n#error -- unsupported \
             GNU version!\n#endif\n#if (__clang_major__ >= 22)\n#error -- unsupported HOS clang \
             version!\n#endif\n#if (__clang_major__ >= 20) || ((__clang_major__ == 3) && \
             (__clang_minor__ < 3))\n#error -- unsupported clang version!\n#endif\n#if _MSC_VER < \
             1910 || _MSC_VER >= 1950\n#error -- unsupported Microsoft Visual Studio version!\n",
        );
        let expected = HostCompilerLimits {
            max_gcc: Some(Version::new([4, 9])),
            max_clang: Some(Version::new([19])),
            min_msvc: Some(1910),
            max_msvc: Some(1949),
        };
        assert_eq!(limits, expected);
    }

    #[test]
    fn ignores_commented_out_error() {
        assert_eq!(
            parse_host_compiler_limits("#if __GNUC__ > 8\n//#error -- unsupported GNU version!\n")
                .max_gcc,
            None
        );
    }

    #[test]
    fn parses_stl_minimum_cuda_with_and_without_update() {
        let parse_minimum =
            |header| parse_stl_minimum_cuda(header).map(|version| version.to_string());
        assert_eq!(
            parse_minimum("STL1002, \"expected CUDA 12.4 or newer.\"").as_deref(),
            Some("12.4")
        );
        assert_eq!(
            parse_minimum("__CUDACC_VER_BUILD__ < 243\nexpected CUDA 10.1 Update 2").as_deref(),
            Some("10.1.243")
        );
        assert_eq!(parse_minimum("#define _YVALS_CORE_H_").as_deref(), Some("0"));
        assert_eq!(parse_minimum(""), None);
    }
}
