//! Resolves the `arch` setting, and checks the architectures against the toolkit and the project.

use std::ops::ControlFlow::Continue;

use super::collector::{FindingCollector, RuleFlow};
use super::constraints::{check_version_constraints, list_active_constraints};
use super::toolkit::{find_toolkit_release, list_supported_capabilities};
use crate::base::{ArchSuffix, ComputeCapability, CudaArch, Version, join_with_and};
use crate::compatibility::{CudaRelease, list_cuda_releases};
use crate::component::{Component, Cuda, Install};
use crate::model::{FindingSubject, Problem, Selection};
use crate::rule_id::{RuleId, Severity};
use crate::settings::ArchRequest;
use crate::target::ConstraintSubject;

const ARCH_AND_CUDA_SUBJECTS: &[FindingSubject] = &[FindingSubject::Arch, FindingSubject::CUDA];

/// Returns the architectures that the `arch` setting resolves to with the toolkit `cuda`.
pub fn resolve_architectures(problem: &Problem, cuda: Option<&Cuda>) -> Vec<CudaArch> {
    if cuda.is_none() && !problem.requires_component(Component::Cuda) {
        return Vec::new();
    }
    if let ArchRequest::List(archs) = &problem.settings.arch {
        return archs.clone();
    }
    let lock = &problem.locked_selection;
    if let Some(locked_archs) = &lock.arch
        && cuda.is_some_and(|cuda| lock.contains_install(Component::Cuda, cuda))
    {
        return locked_archs.clone();
    }
    let mut supported = cuda.and_then(list_supported_capabilities).unwrap_or_default();
    supported.retain(|&capability| is_supported_by_project(problem, capability));
    let gpu_capabilities: Vec<ComputeCapability> =
        problem.get_target_gpus().filter_map(|gpu| gpu.compute_capability).collect();
    if problem.settings.arch == ArchRequest::Auto && !gpu_capabilities.is_empty() {
        return select_architectures_for_gpus(&gpu_capabilities, &supported);
    }
    let mut archs: Vec<CudaArch> = supported.into_iter().map(CudaArch::from_capability).collect();
    if let Some(newest) = archs.last_mut() {
        *newest = newest.with_ptx();
    }
    archs
}

/// Returns the closest `supported` architecture for each GPU, omitting a GPU that has none. If no
/// GPU has one, returns their own architectures, which the rules then report.
fn select_architectures_for_gpus(
    gpu_capabilities: &[ComputeCapability],
    supported: &[ComputeCapability],
) -> Vec<CudaArch> {
    let mut archs: Vec<CudaArch> =
        gpu_capabilities.iter().filter_map(|&gpu| find_closest_arch(gpu, supported)).collect();
    if archs.is_empty() {
        archs.extend(gpu_capabilities.iter().copied().map(CudaArch::from_capability));
    }
    CudaArch::normalize_arch_list(archs)
}

/// Returns the newest `supported` architecture that runs on `gpu`, with PTX if its machine code
/// does not.
fn find_closest_arch(gpu: ComputeCapability, supported: &[ComputeCapability]) -> Option<CudaArch> {
    let closest = supported
        .iter()
        .copied()
        .filter(|&capability| capability <= gpu && capability.has_virtual_arch())
        .max()?;
    let arch = CudaArch::from_capability(closest);
    Some(if closest.is_binary_compatible_with(gpu) { arch } else { arch.with_ptx() })
}

fn is_supported_by_project(problem: &Problem, capability: ComputeCapability) -> bool {
    let version = convert_capability_to_version(capability);
    list_active_constraints(problem, ConstraintSubject::ComputeCapability)
        .all(|constraint| constraint.get_version_range().contains_version(version))
}

fn convert_capability_to_version(capability: ComputeCapability) -> Version {
    Version::new([capability.get_major().into(), (capability.0 % 10).into()])
}

/// Returns the first and the last CUDA release that compile for `arch`.
pub fn find_supporting_release_range(arch: CudaArch) -> Option<(Version, Version)> {
    let mut versions = list_cuda_releases()
        .iter()
        .filter(|release| release.supports_arch(arch))
        .map(|release| release.version);
    let first = versions.next()?;
    Some((first, versions.next_back().unwrap_or(first)))
}

/// Returns the rule that explains why `cuda` does not compile for `arch`.
pub fn classify_unsupported_arch(arch: CudaArch, cuda: &Cuda) -> RuleId {
    if let Some((first, _)) = find_supporting_release_range(arch) {
        let is_too_new = cuda.get_release() < Some(first);
        return if is_too_new { RuleId::ArchTooNew } else { RuleId::ArchTooOld };
    }
    // An architecture outside the table's range may exist, so it is not reported as invalid.
    let list_capabilities = || list_cuda_releases().iter().flat_map(CudaRelease::iter_capabilities);
    if list_capabilities().all(|known| known.get_major() < arch.capability.get_major()) {
        RuleId::ArchTooNew
    } else if list_capabilities().all(|known| known > arch.capability) {
        RuleId::ArchTooOld
    } else {
        RuleId::ArchInvalid
    }
}

/// Breaks if `selection.arch` does not compile. Without a toolkit, checks only the project.
pub fn check_architectures(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    check_project_support(collector, &selection.arch)?;
    let release = selection.cuda.and_then(find_toolkit_release);
    if let Some(cuda) = selection.cuda {
        check_toolkit_support(collector, cuda, release, &selection.arch)?;
    }
    check_suffix_support(collector, &selection.arch)?;
    if let Some(cuda) = selection.cuda
        && let Some(oldest) = selection.arch.first()
        && release.and_then(|release| release.deprecated_below) > Some(oldest.capability)
    {
        collector.add_note(RuleId::ArchTooOld, &[FindingSubject::Arch], || {
            format!(
                "{} supports sm_{}, but nvcc warns that it is deprecated.",
                cuda.format_label(),
                oldest.format_code()
            )
        });
    }
    Continue(())
}

fn check_project_support(collector: &mut FindingCollector, archs: &[CudaArch]) -> RuleFlow {
    let problem = collector.problem;
    // The oldest can violate a minimum and the newest a maximum. The fallback covers a minimum
    // from the project's own files, which `is_supported_by_project` does not read.
    let unsupported = archs.iter().find(|arch| !is_supported_by_project(problem, arch.capability));
    let Some(&arch) = unsupported.or(archs.first()) else { return Continue(()) };
    let flow = check_version_constraints(
        collector,
        ConstraintSubject::ComputeCapability,
        Some(convert_capability_to_version(arch.capability)),
        || describe_arch(problem, arch),
    );
    if flow.is_break() {
        collector.update_last_finding(|finding| finding.subjects = ARCH_AND_CUDA_SUBJECTS.to_vec());
    }
    flow
}

/// Reports one finding for each rule that explains an unsupported entry of `archs`.
fn check_toolkit_support(
    collector: &mut FindingCollector,
    cuda: &Cuda,
    release: Option<&CudaRelease>,
    archs: &[CudaArch],
) -> RuleFlow {
    let is_supported = |arch: CudaArch| match (&cuda.architectures, release) {
        // The list that nvcc prints omits the `a` and `f` variants.
        (Some(capabilities), _) => capabilities.contains(&arch.capability),
        (None, Some(release)) => release.supports_arch(arch),
        (None, None) => true,
    };
    let mut unsupported: Vec<CudaArch> =
        archs.iter().copied().filter(|&arch| !is_supported(arch)).collect();
    if unsupported.is_empty() {
        return Continue(());
    }
    let mut result = Continue(());
    for rule in [RuleId::ArchInvalid, RuleId::ArchTooOld, RuleId::ArchTooNew] {
        let archs_of_rule: Vec<CudaArch> = unsupported
            .extract_if(.., |arch| classify_unsupported_arch(*arch, cuda) == rule)
            .collect();
        let flow = report_unsupported_archs(collector, rule, cuda, &archs_of_rule);
        if flow.is_break() {
            result = flow;
        }
    }
    result
}

fn report_unsupported_archs(
    collector: &mut FindingCollector,
    rule: RuleId,
    cuda: &Cuda,
    archs: &[CudaArch],
) -> RuleFlow {
    let problem = collector.problem;
    let Some(&first_arch) = archs.first() else { return Continue(()) };
    let is_unverified = find_toolkit_release(cuda).is_some_and(|release| {
        archs.iter().all(|arch| release.unverified_architectures.contains(&arch.capability))
    });
    let severity = Severity::from_confirmed(!is_unverified);
    let flow = collector.add_finding(severity, rule, ARCH_AND_CUDA_SUBJECTS, || {
        let toolkit = cuda.format_with_path();
        let names = join_with_and(archs.iter().map(|&arch| describe_arch(problem, arch)));
        match (rule, find_supporting_release_range(first_arch)) {
            (RuleId::ArchTooOld, Some((_, last))) => format!(
                "{toolkit} no longer supports {names}. The last release that does is CUDA {last}."
            ),
            (RuleId::ArchTooNew, Some((first, _))) => {
                format!("{toolkit} does not support {names}. Support starts with CUDA {first}.")
            }
            (RuleId::ArchInvalid, _) => {
                format!("Invalid CUDA architecture: no CUDA release supports {names}.")
            }
            _ => format!("{toolkit} does not support {names}."),
        }
    });
    collector.update_last_finding(|finding| {
        finding.expected_output = Some(format!(
            "nvcc fatal   : Unsupported gpu architecture 'compute_{}'",
            first_arch.format_code()
        ));
    });
    flow
}

fn check_suffix_support(collector: &mut FindingCollector, archs: &[CudaArch]) -> RuleFlow {
    let problem = collector.problem;
    if problem.target.needs_numeric_architectures
        && let Some(arch) = archs.iter().find(|arch| arch.suffix != ArchSuffix::Baseline)
    {
        collector.add_error(RuleId::ArchInvalid, &[FindingSubject::Arch], || {
            format!(
                "{} accepts only numeric CUDA architectures and would drop the suffix of sm_{}.",
                problem.format_capitalized_title(),
                arch.format_code()
            )
        })?;
    }
    Continue(())
}

/// Returns the label of the GPU that `arch=auto` derived `arch` from, or else `sm_XY`.
fn describe_arch(problem: &Problem, arch: CudaArch) -> String {
    match problem.get_target_gpus().find(|gpu| gpu.compute_capability == Some(arch.capability)) {
        Some(gpu) if problem.settings.arch == ArchRequest::Auto => gpu.format_label(),
        _ => format!("sm_{}", arch.format_code()),
    }
}
