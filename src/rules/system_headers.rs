//! Checks that nvcc can parse the glibc and libstdc++ headers that the host compiler uses.

use std::ops::ControlFlow::Continue;

use super::collector::{FindingCollector, RuleFlow};
use super::toolkit::find_toolkit_release;
use crate::base::Os;
use crate::compatibility::{CudaTableColumn, find_header_incompatibility, list_cuda_releases};
use crate::component::{Compiler, Cuda, Install};
use crate::model::FindingSubject;
use crate::rule_id::{RuleId, Severity};

const SUBJECTS: &[FindingSubject] = FindingSubject::COMPILER_AND_CUDA;

pub fn check_glibc(collector: &mut FindingCollector, compiler: &Compiler, cuda: &Cuda) -> RuleFlow {
    let Some(release) = find_toolkit_release(cuda) else { return Continue(()) };
    let Some(glibc) = compiler.glibc else {
        if collector.problem.machine.os == Os::Linux
            && let Some(incompatible) = release.min_incompatible_glibc
        {
            collector.add_unknown(RuleId::GlibcTooNew, SUBJECTS, || {
                format!(
                    "The glibc version of {} is unknown, and {} is incompatible with glibc \
                     {incompatible} and newer.",
                    compiler.format_label(),
                    cuda.format_label()
                )
            });
        }
        return Continue(());
    };
    if let Some(incompatible) = release.min_incompatible_glibc
        && !glibc.is_older_than(incompatible)
    {
        let is_unverified = release.unverified_columns.contains(&CudaTableColumn::Glibc);
        let severity = Severity::from_confirmed(!is_unverified);
        collector.add_finding(severity, RuleId::GlibcTooNew, SUBJECTS, || {
            format!(
                "The math headers of {} conflict with glibc {incompatible} and newer; {} uses \
                 glibc {glibc}.",
                cuda.format_with_path(),
                compiler.format_with_path()
            )
        })?;
    } else if let Some(newest_tested) = release.max_compatible_glibc
        && glibc.is_newer_than(newest_tested)
    {
        collector.add_unknown(RuleId::GlibcTooNew, SUBJECTS, || {
            format!(
                "{} is known to work only up to glibc {newest_tested}; {} uses glibc {glibc}.",
                cuda.format_label(),
                compiler.format_label()
            )
        });
    }
    Continue(())
}

/// Reports a header of a supported GCC that this toolkit cannot compile.
pub fn check_gcc_headers(
    collector: &mut FindingCollector,
    compiler: &Compiler,
    cuda: &Cuda,
) -> RuleFlow {
    if let Some(cuda_release) = cuda.get_release()
        && let Some(gcc_version) = compiler.version
        && let Some(incompatibility) = find_header_incompatibility(cuda_release, gcc_version)
    {
        let severity = if incompatibility.is_common { Severity::Warning } else { Severity::Note };
        collector.add_finding(severity, RuleId::HeaderIncompatibility, SUBJECTS, || {
            format!(
                "{} supports {}, but cannot compile .cu files that include {}.",
                cuda.format_with_path(),
                compiler.format_with_path(),
                incompatibility.header
            )
        })?;
    }
    Continue(())
}

/// libstdc++ uses the builtins that the Clang version provides, which nvcc must then support too.
/// With libstdc++ 16, Clang 19 works, Clang 20 fails on some headers and Clang 21 on `<string>`.
/// For GCC, the maximum compiler version already covers its libstdc++.
pub fn check_clang_libstdcxx(
    collector: &mut FindingCollector,
    compiler: &Compiler,
    cuda: &Cuda,
) -> RuleFlow {
    let (Some(release), Some(libstdcxx), Some(clang_version)) =
        (find_toolkit_release(cuda), compiler.libstdcxx, compiler.version)
    else {
        return Continue(());
    };
    // A libstdc++ that a later release cannot parse is assumed to fail with this one too.
    let incompatible = list_cuda_releases()
        .iter()
        .filter(|other| other.version >= release.version)
        .find_map(|other| other.min_incompatible_libstdcxx);
    let Some(incompatible) = incompatible else { return Continue(()) };
    let clang_major = clang_version.get_major();
    if libstdcxx.is_older_than(incompatible)
        || (clang_major < 20 && !libstdcxx.is_newer_than(incompatible))
    {
        return Continue(());
    }
    let severity =
        Severity::from_confirmed(clang_major > 20 && release.min_incompatible_libstdcxx.is_some());
    collector.add_finding(severity, RuleId::LibstdcxxTooNew, SUBJECTS, || {
        format!(
            "{} cannot parse some headers of libstdc++ {incompatible} and newer; {} uses libstdc++ \
             {libstdcxx}.",
            cuda.format_with_path(),
            compiler.format_with_path()
        )
    })
}
