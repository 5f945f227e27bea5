//! Checks the C++ compiler as nvcc's host compiler. nvcc passes host code to the compiler and
//! parses its headers, so each restricts the versions of the other.

use std::ops::ControlFlow::Continue;

use super::collector::{FindingCollector, RuleFlow};
use super::system_headers::{check_clang_libstdcxx, check_gcc_headers, check_glibc};
use super::toolkit::{find_toolkit_release, has_known_limits};
use crate::base::{Os, Version};
use crate::compatibility::{
    CudaTableColumn, HostCompilerLimits, find_stl_minimum_cuda, list_cuda_releases,
};
use crate::component::{Compiler, CompilerKind, Cuda, Install};
use crate::model::{FindingSubject, Problem};
use crate::rule_id::{RuleId, Severity};

const SUBJECTS: &[FindingSubject] = FindingSubject::COMPILER_AND_CUDA;

const VS_2017_MSC_VER: u32 = 1910;

const TABLE_SOURCE: &str = "toolfit's compatibility table";

/// An inclusive minimum or maximum version.
struct VersionBound<T> {
    value: T,
    /// Whether a violation is known to fail.
    is_confirmed: bool,
    /// The header or table that states the bound.
    source: &'static str,
}

/// How to find and report the newest version of GCC or Clang that a toolkit supports.
struct MaximumVersionRule {
    rule: RuleId,
    column: CudaTableColumn,
    get_maximum: fn(&HostCompilerLimits) -> Option<Version>,
}

const MAXIMUM_GCC: MaximumVersionRule = MaximumVersionRule {
    rule: RuleId::HostGcc,
    column: CudaTableColumn::Gcc,
    get_maximum: |limits| limits.max_gcc,
};

const MAXIMUM_CLANG: MaximumVersionRule = MaximumVersionRule {
    rule: RuleId::HostClang,
    column: CudaTableColumn::Clang,
    get_maximum: |limits| limits.max_clang,
};

pub fn check_host_compiler(
    collector: &mut FindingCollector,
    compiler: &Compiler,
    cuda: &Cuda,
) -> RuleFlow {
    if !is_supported_kind(collector.problem, compiler) {
        // The toolkit's version limits do not apply to such a compiler, even if it is allowed.
        return check_host_compiler_kind(collector, compiler);
    }
    check_pointer_width(collector, compiler, cuda)?;
    match compiler.kind {
        CompilerKind::Msvc => {
            check_msvc_version(collector, compiler, cuda)?;
            check_stl_minimum_cuda(collector, compiler, cuda)?;
        }
        CompilerKind::Gcc => {
            check_maximum_version(collector, compiler, cuda, &MAXIMUM_GCC)?;
            check_glibc(collector, compiler, cuda)?;
            check_gcc_headers(collector, compiler, cuda)?;
        }
        CompilerKind::Clang | CompilerKind::ClangCl => {
            check_maximum_version(collector, compiler, cuda, &MAXIMUM_CLANG)?;
            check_glibc(collector, compiler, cuda)?;
            check_clang_libstdcxx(collector, compiler, cuda)?;
        }
        CompilerKind::AppleClang => collector
            .add_unknown(RuleId::HostClang, SUBJECTS, || describe_unknown_support(compiler, cuda)),
    }
    Continue(())
}

fn is_supported_kind(problem: &Problem, compiler: &Compiler) -> bool {
    problem.machine.os != Os::Windows || compiler.kind == CompilerKind::Msvc
}

/// Checks the restriction that applies to every toolkit: nvcc on Windows requires MSVC.
pub fn check_host_compiler_kind(collector: &mut FindingCollector, compiler: &Compiler) -> RuleFlow {
    if is_supported_kind(collector.problem, compiler) {
        return Continue(());
    }
    // With clang-cl, some projects pass the underlying MSVC to nvcc.
    let severity = Severity::from_confirmed(compiler.kind != CompilerKind::ClangCl);
    collector.add_finding(severity, RuleId::HostKind, SUBJECTS, || {
        format!(
            "nvcc on Windows requires MSVC as the host compiler; found {}.",
            compiler.format_with_path()
        )
    })
}

fn check_pointer_width(
    collector: &mut FindingCollector,
    compiler: &Compiler,
    cuda: &Cuda,
) -> RuleFlow {
    if compiler.get_abi().get_pointer_width() != Some(32) {
        return Continue(());
    }
    let severity = Severity::from_confirmed(cuda.get_release() >= Some(Version::new([12])));
    collector.add_finding(severity, RuleId::BitnessMismatch, SUBJECTS, || {
        format!(
            "{} builds 32-bit programs, but the libraries of {} are 64-bit.",
            compiler.format_with_path(),
            cuda.format_label()
        )
    })
}

/// Returns the bound from the installed `host_config.h`, or else from the table. If the header was
/// read and has no such check, it was edited or nvcc checks, so the table's bound is unconfirmed.
fn find_host_compiler_bound<T>(
    cuda: &Cuda,
    column: CudaTableColumn,
    get_bound: impl Fn(&HostCompilerLimits) -> Option<T>,
) -> Option<VersionBound<T>> {
    if let Some(value) = cuda.host_compiler_limits.as_ref().and_then(&get_bound) {
        return Some(VersionBound { value, is_confirmed: true, source: "host_config.h" });
    }
    let release = find_toolkit_release(cuda)?;
    Some(VersionBound {
        value: get_bound(&release.host_compiler_limits)?,
        is_confirmed: !release.unverified_columns.contains(&column)
            && cuda.host_compiler_limits.is_none(),
        source: TABLE_SOURCE,
    })
}

/// Reports that a bound or the compiler's version is unknown, unless the whole release is unknown,
/// which has its own finding.
fn report_unknown_support(
    collector: &mut FindingCollector,
    rule: RuleId,
    compiler: &Compiler,
    cuda: &Cuda,
) {
    if has_known_limits(cuda) {
        collector.add_unknown(rule, SUBJECTS, || describe_unknown_support(compiler, cuda));
    }
}

fn describe_unknown_support(compiler: &Compiler, cuda: &Cuda) -> String {
    format!(
        "It is unknown whether {} supports {} as the host compiler.",
        cuda.format_label(),
        compiler.format_label()
    )
}

fn check_maximum_version(
    collector: &mut FindingCollector,
    compiler: &Compiler,
    cuda: &Cuda,
    limit: &MaximumVersionRule,
) -> RuleFlow {
    let maximum = find_host_compiler_bound(cuda, limit.column, limit.get_maximum);
    let (Some(version), Some(maximum)) = (compiler.version, maximum) else {
        report_unknown_support(collector, limit.rule, compiler, cuda);
        return Continue(());
    };
    if !version.is_newer_than(maximum.value) {
        return Continue(());
    }
    let severity = Severity::from_confirmed(maximum.is_confirmed);
    collector.add_finding(severity, limit.rule, SUBJECTS, || {
        format!(
            "{} supports {} up to {}, according to {}; found {}.",
            cuda.format_with_path(),
            compiler.kind.get_display_name(),
            maximum.value,
            maximum.source,
            compiler.format_with_path()
        )
    })
}

fn check_msvc_version(
    collector: &mut FindingCollector,
    compiler: &Compiler,
    cuda: &Cuda,
) -> RuleFlow {
    let Some(msc_ver) = compiler.get_msc_ver() else {
        report_unknown_support(collector, RuleId::HostMsvc, compiler, cuda);
        return Continue(());
    };
    let describe_violation = |requirement: String, source: &str| {
        format!(
            "{} {requirement}, according to {source}; found {}.",
            cuda.format_with_path(),
            compiler.format_with_path()
        )
    };
    let maximum = find_host_compiler_bound(cuda, CudaTableColumn::Msvc, |limits| limits.max_msvc);
    if let Some(maximum) = &maximum
        && msc_ver > maximum.value
    {
        let is_confirmed = maximum.is_confirmed || is_rejected_by_later_release(cuda, msc_ver);
        let severity = Severity::from_confirmed(is_confirmed);
        return collector.add_finding(severity, RuleId::HostMsvc, SUBJECTS, || {
            let toolset = convert_msc_ver_to_toolset(maximum.value);
            describe_violation(format!("supports MSVC up to {toolset}"), maximum.source)
        });
    }
    let minimum = find_host_compiler_bound(cuda, CudaTableColumn::Msvc, |limits| limits.min_msvc);
    if let Some(minimum) = &minimum
        && msc_ver < minimum.value
    {
        let severity = Severity::from_confirmed(minimum.is_confirmed);
        return collector.add_finding(severity, RuleId::HostMsvc, SUBJECTS, || {
            let toolset = convert_msc_ver_to_toolset(minimum.value);
            describe_violation(format!("requires MSVC {toolset} or newer"), minimum.source)
        });
    }
    if maximum.is_none() || (minimum.is_none() && msc_ver < VS_2017_MSC_VER) {
        report_unknown_support(collector, RuleId::HostMsvc, compiler, cuda);
    }
    Continue(())
}

/// Returns whether a later CUDA release is confirmed to reject `msc_ver` as too new, which confirms
/// the table's unverified maximum for `cuda`.
fn is_rejected_by_later_release(cuda: &Cuda, msc_ver: u32) -> bool {
    cuda.host_compiler_limits.is_none()
        && list_cuda_releases().iter().any(|release| {
            Some(release.version) > cuda.get_release()
                && !release.unverified_columns.contains(&CudaTableColumn::Msvc)
                && release.host_compiler_limits.max_msvc < Some(msc_ver)
        })
}

/// Converts `_MSC_VER` to the toolset version: 1939 to 14.39, and 1800 to 12.0.
pub fn convert_msc_ver_to_toolset(msc_ver: u32) -> Version {
    if msc_ver >= 1900 {
        Version::new([14, msc_ver - 1900])
    } else {
        Version::new([(msc_ver / 100).saturating_sub(6), 0])
    }
}

/// Returns the oldest CUDA that the MSVC STL of `compiler` accepts.
fn find_stl_bound(compiler: &Compiler) -> Option<VersionBound<Version>> {
    if let Some(value) = compiler.min_cuda {
        return Some(VersionBound { value, is_confirmed: true, source: "yvals_core.h" });
    }
    let row = find_stl_minimum_cuda(compiler.get_msc_ver()?)?;
    Some(VersionBound {
        value: row.min_cuda,
        is_confirmed: !row.is_unverified,
        source: TABLE_SOURCE,
    })
}

fn check_stl_minimum_cuda(
    collector: &mut FindingCollector,
    compiler: &Compiler,
    cuda: &Cuda,
) -> RuleFlow {
    let Some(nvcc) = cuda.nvcc_version.or(cuda.get_release()) else { return Continue(()) };
    let Some(minimum) = find_stl_bound(compiler) else {
        // `check_msvc_version` reports an unknown toolset version.
        if compiler.get_msc_ver().is_some() {
            collector.add_unknown(RuleId::StlMinimumCuda, SUBJECTS, || {
                format!(
                    "The minimum CUDA version for the STL of {} is unknown.",
                    compiler.format_label()
                )
            });
        }
        return Continue(());
    };
    if nvcc.is_older_than(minimum.value) {
        let severity = Severity::from_confirmed(minimum.is_confirmed);
        collector.add_finding(severity, RuleId::StlMinimumCuda, SUBJECTS, || {
            let build = cuda.nvcc_version.map(|version| format!(" with nvcc {version}"));
            format!(
                "The STL of {} requires CUDA {} or newer, according to {}; found {}{}.",
                compiler.format_with_path(),
                minimum.value,
                minimum.source,
                cuda.format_with_path(),
                build.unwrap_or_default()
            )
        })?;
    } else if nvcc.matches_known_parts(minimum.value)
        && nvcc.get_precision() < minimum.value.get_precision()
    {
        collector.add_unknown(RuleId::StlMinimumCuda, SUBJECTS, || {
            format!(
                "The STL of {} requires nvcc {} or newer, and the nvcc build of {} is unknown.",
                compiler.format_label(),
                minimum.value,
                cuda.format_label()
            )
        });
    }
    Continue(())
}
