//! Checks the CUDA toolkit's own files, and then the toolkit against the project, the host
//! compiler, the architectures and the GPUs.

use std::ops::ControlFlow::Continue;

use super::arch::check_architectures;
use super::availability::{check_missing_parts, describe_missing_parts};
use super::collector::{FindingCollector, RuleFlow};
use super::constraints::{check_find_package_version, check_version_constraints};
use super::gpu::{check_gpu_coverage, check_gpus};
use super::host_compiler::{check_host_compiler, check_host_compiler_kind};
use super::paths::check_nvcc_path;
use super::toolkit::{has_known_limits, uses_unlisted_toolkit};
use crate::base::{Os, Version};
use crate::component::{Component, Cuda, Install, InstallPart, RequirementLevel};
use crate::model::{FindingSubject, Problem, Selection};
use crate::rule_id::{RuleId, Severity};
use crate::target::ConstraintSubject;

const CUDA_SUBJECTS: &[FindingSubject] = &[FindingSubject::CUDA];

pub fn check_cuda(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    let Some(cuda) = selection.cuda else { return check_unlisted_toolkit(collector, selection) };
    check_toolkit_parts(collector, cuda)?;
    if let Some(path) = &cuda.path {
        check_nvcc_path(collector, path)?;
    }
    check_header_version(collector, cuda)?;
    check_known_release(collector, cuda);
    if collector.problem.machine.os == Os::Macos && cuda.get_release() >= Some(Version::new([11])) {
        collector.add_error(RuleId::HostKind, CUDA_SUBJECTS, || {
            format!(
                "{} does not support macOS. The last release that does is CUDA 10.2.",
                cuda.format_label()
            )
        })?;
    }

    // These failures are independent of each other, so an error skips none of the others.
    _ = check_version_constraints(collector, ConstraintSubject::Cuda, cuda.get_release(), || {
        cuda.format_with_path()
    });
    _ = check_find_package_version(collector, Component::Cuda, ConstraintSubject::Cuda, cuda);
    if let Some(compiler) = selection.compiler {
        _ = check_host_compiler(collector, compiler, cuda);
    }
    let arch_flow = check_architectures(collector, selection);
    check_gpus(collector, selection, cuda, arch_flow)
}

/// Runs the rules that are true for every toolkit, if the build uses one that is not listed.
fn check_unlisted_toolkit(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    if !uses_unlisted_toolkit(collector.problem) {
        return Continue(());
    }
    if let Some(compiler) = selection.compiler {
        _ = check_host_compiler_kind(collector, compiler);
    }
    check_architectures(collector, selection)?;
    check_gpu_coverage(collector, selection)
}

/// Reports `unknown` if the limits of `cuda` are not known. The rules that need them then report
/// nothing.
pub fn check_known_release(collector: &mut FindingCollector, cuda: &Cuda) {
    if !has_known_limits(cuda) {
        collector.add_unknown(RuleId::UnknownCuda, CUDA_SUBJECTS, || {
            format!(
                "The release of {} is not in toolfit's compatibility table, so its supported \
                 compilers, architectures and drivers are unknown.",
                cuda.format_with_path()
            )
        });
    }
}

fn check_toolkit_parts(collector: &mut FindingCollector, cuda: &Cuda) -> RuleFlow {
    let problem = collector.problem;
    check_missing_parts(collector, RuleId::CudaIncomplete, FindingSubject::CUDA, cuda, |part| {
        get_part_requirement(problem, part)
    })?;
    let Some(installed_libraries) = &cuda.extra_libraries else { return Continue(()) };
    let mut missing_libraries = problem
        .target
        .cuda_parts
        .iter()
        .copied()
        .filter(|part| part.is_extra_library() && !installed_libraries.contains(part))
        .peekable();
    if missing_libraries.peek().is_none() {
        return Continue(());
    }
    collector.add_error(RuleId::CudaIncomplete, CUDA_SUBJECTS, || {
        describe_missing_parts(cuda, missing_libraries)
    })
}

fn get_part_requirement(problem: &Problem, part: InstallPart) -> RequirementLevel {
    if !part.is_optional() || problem.target.cuda_parts.contains(&part) {
        return RequirementLevel::Required;
    }
    let project_level = problem.get_project().and_then(|project| project.cuda_parts.get(&part));
    project_level.copied().unwrap_or(RequirementLevel::Unused)
}

fn check_header_version(collector: &mut FindingCollector, cuda: &Cuda) -> RuleFlow {
    if let Some(nvcc_release) = cuda.get_release()
        && let Some(header_release) = cuda.header_version
        && !nvcc_release.matches_known_parts(header_release)
    {
        // Newer packages emit PTX that the older ptxas rejects. Older headers often work.
        let severity = Severity::from_confirmed(header_release > nvcc_release);
        collector.add_finding(severity, RuleId::MixedCuda, CUDA_SUBJECTS, || {
            format!(
                "{} mixes two CUDA releases: nvcc is {nvcc_release} and the headers are \
                 {header_release}.",
                cuda.format_with_path()
            )
        })?;
    }
    Continue(())
}
