//! Checks cuDNN's own files, and then cuDNN against the project, the toolkit and the GPUs.

use std::ops::ControlFlow::Continue;

use super::availability::{check_completeness, report_cuda_conflict};
use super::collector::{FindingCollector, RuleFlow};
use super::constraints::check_install_constraints;
use super::linking::check_link_compatibility;
use super::toolkit::uses_unlisted_toolkit;
use crate::base::{ComputeCapability, Version, join_with_and};
use crate::compatibility::find_cudnn_series;
use crate::component::{Component, Cuda, Cudnn, Install, InstallOrigin};
use crate::machine::Gpu;
use crate::model::{FindingSubject, Selection};
use crate::rule_id::{RuleId, Severity};
use crate::target::ConstraintSubject;

const CUDNN_SUBJECTS: &[FindingSubject] = &[FindingSubject::CUDNN];
const CUDNN_AND_CUDA_SUBJECTS: &[FindingSubject] = &[FindingSubject::CUDNN, FindingSubject::CUDA];

pub fn check_cudnn(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    let problem = collector.problem;
    let Some(cudnn) = selection.cudnn else { return Continue(()) };
    if selection.cuda.is_none() {
        if problem.is_component_off(Component::Cuda)
            || !problem.requires_component(Component::Cudnn)
        {
            return report_cuda_conflict(collector, Component::Cudnn);
        }
        if !uses_unlisted_toolkit(problem) {
            // The CUDA slot has reported the missing toolkit, which is the root cause.
            return Continue(());
        }
    }
    check_completeness(collector, RuleId::CudnnIncomplete, FindingSubject::CUDNN, cudnn)?;
    check_runtime_version(collector, cudnn)?;
    check_install_constraints(collector, ConstraintSubject::Cudnn, cudnn)?;
    let include_dir = cudnn.include_dir.as_ref();
    check_link_compatibility(collector, selection, FindingSubject::CUDNN, cudnn, include_dir)?;
    if let Some(cuda) = selection.cuda {
        check_toolkit_version(collector, cudnn, cuda)?;
    }
    check_gpu_support(collector, cudnn)?;
    check_shadowing(collector, cudnn, selection.cuda);
    Continue(())
}

fn check_runtime_version(collector: &mut FindingCollector, cudnn: &Cudnn) -> RuleFlow {
    let Some(runtime_version) = cudnn.runtime_version else { return Continue(()) };
    let severity = Severity::from_confirmed(
        cudnn.version.is_some_and(|header| header.get_major() != runtime_version.get_major()),
    );
    collector.add_finding(severity, RuleId::CudnnMixed, CUDNN_SUBJECTS, || {
        format!(
            "cuDNN version mismatch: the header is from {}, but the library is {runtime_version}.",
            cudnn.format_with_path()
        )
    })
}

/// From CUDA 11 on, one cuDNN build supports every toolkit of the same major version.
fn is_compatible_toolkit(built_for: Version, toolkit: Version) -> bool {
    if built_for.get_major() >= 11 {
        built_for.get_major() == toolkit.get_major()
    } else {
        built_for.matches_known_parts(toolkit)
    }
}

fn check_toolkit_version(collector: &mut FindingCollector, cudnn: &Cudnn, cuda: &Cuda) -> RuleFlow {
    // The CUDA slot reports an unknown release.
    let Some(toolkit) = cuda.get_release() else { return Continue(()) };
    let series = cudnn.version.and_then(find_cudnn_series);
    // The CUDA versions that this install may have been built for.
    let (candidates, is_verified) = match (&cudnn.cuda_version, series) {
        (None, Some(series)) => (series.cuda_versions.as_slice(), !series.is_unverified),
        (detected, _) => (detected.as_slice(), true),
    };
    let may_match = candidates.iter().any(|&built_for| is_compatible_toolkit(built_for, toolkit));
    if may_match && is_verified && candidates.len() == 1 {
        return Continue(());
    }
    if may_match || candidates.is_empty() {
        collector.add_unknown(RuleId::CudnnCudaMismatch, CUDNN_AND_CUDA_SUBJECTS, || {
            format!("The CUDA version that {} was built for is unknown.", cudnn.format_with_path())
        });
        return Continue(());
    }
    // Before CUDA 11, a build for another minor release sometimes works.
    let has_same_major = candidates.iter().any(|other| other.get_major() == toolkit.get_major());
    let severity = Severity::from_confirmed(is_verified && !has_same_major);
    collector.add_finding(severity, RuleId::CudnnCudaMismatch, CUDNN_AND_CUDA_SUBJECTS, || {
        let relation =
            if cudnn.cuda_version.is_some() { "was built for" } else { "is available only for" };
        format!(
            "{} {relation} CUDA {}; found {}.",
            cudnn.format_with_path(),
            join_with_and(candidates),
            cuda.format_with_path()
        )
    })
}

fn check_gpu_support(collector: &mut FindingCollector, cudnn: &Cudnn) -> RuleFlow {
    let series = cudnn.version.and_then(find_cudnn_series);
    if let Some(series) = series {
        check_minimum_capability(collector, cudnn, series.min_compute, !series.is_unverified)?;
    }
    if let Some(maximum) = cudnn.max_compute.or(series.and_then(|series| series.max_compute)) {
        check_maximum_capability(collector, cudnn, maximum);
    }
    Continue(())
}

/// Reports an error if `minimum` is verified and excludes every target GPU, and otherwise a warning
/// if it excludes any.
fn check_minimum_capability(
    collector: &mut FindingCollector,
    cudnn: &Cudnn,
    minimum: ComputeCapability,
    is_verified: bool,
) -> RuleFlow {
    let problem = collector.problem;
    let is_too_old =
        |gpu: &Gpu| gpu.compute_capability.is_some_and(|capability| capability < minimum);
    if !problem.get_target_gpus().any(is_too_old) {
        return Continue(());
    }
    let severity =
        Severity::from_confirmed(is_verified && problem.get_target_gpus().all(is_too_old));
    collector.add_finding(severity, RuleId::CudnnGpuMismatch, CUDNN_SUBJECTS, || {
        let old_gpus = problem.get_target_gpus().filter(|gpu| is_too_old(gpu));
        format!(
            "{} requires compute capability {minimum} or newer; found {}.",
            cudnn.format_with_path(),
            join_with_and(old_gpus.map(Gpu::format_label))
        )
    })
}

fn check_maximum_capability(
    collector: &mut FindingCollector,
    cudnn: &Cudnn,
    maximum: ComputeCapability,
) {
    let newer_gpu = collector.problem.get_target_gpus().find(|gpu| {
        gpu.compute_capability
            .is_some_and(|capability| capability.get_major() > maximum.get_major())
    });
    if let Some(gpu) = newer_gpu {
        collector.add_warning(RuleId::CudnnGpuMismatch, CUDNN_SUBJECTS, || {
            format!(
                "{} supports compute capability up to {maximum} and may not run on {}.",
                cudnn.format_with_path(),
                gpu.format_label()
            )
        });
    }
}

/// Warns if another release takes precedence: its header from the toolkit's include directory, or
/// its library from `LD_LIBRARY_PATH`.
fn check_shadowing(collector: &mut FindingCollector, cudnn: &Cudnn, cuda: Option<&Cuda>) {
    let installs = collector.problem.machine.cudnn_installs.iter().flatten();
    let mut other_releases = installs.filter(|other| {
        other.path != cudnn.path
            && (other.version != cudnn.version || other.cuda_version != cudnn.cuda_version)
    });
    let is_on_loader_path = |install: &Cudnn| install.origins.contains(&InstallOrigin::LoaderPath);
    // The library's file name contains only the major version.
    let get_major = |install: &Cudnn| install.version.map(Version::get_major);

    if let Some(Cuda { include_dir: toolkit_include @ Some(_), .. }) = cuda
        && let Some(other) =
            other_releases.clone().find(|other| other.include_dir == *toolkit_include)
    {
        collector.add_warning(RuleId::CudnnShadowed, CUDNN_SUBJECTS, || {
            format!(
                "{} is in the CUDA toolkit's include directory and may shadow the header of {}.",
                other.format_label(),
                cudnn.format_with_path()
            )
        });
    } else if !is_on_loader_path(cudnn)
        && let Some(other) = other_releases
            .find(|other| is_on_loader_path(other) && get_major(other) == get_major(cudnn))
    {
        collector.add_warning(RuleId::CudnnShadowed, CUDNN_SUBJECTS, || {
            format!(
                "{} is on LD_LIBRARY_PATH and would be loaded instead of {}.",
                other.format_with_path(),
                cudnn.format_with_path()
            )
        });
    }
}
