//! Checks that the built program runs on this machine's GPUs and NVIDIA driver.

use std::ops::ControlFlow::Continue;

use itertools::Itertools;

use super::collector::{FindingCollector, RuleFlow};
use super::toolkit::{find_toolkit_release, has_known_limits, list_supported_capabilities};
use crate::base::{CodeKind, Version, join_with_and};
use crate::compatibility::CudaRelease;
use crate::component::{Cuda, Install};
use crate::machine::Gpu;
use crate::model::{FindingSubject, Fix, FixKind, Selection};
use crate::rule_id::{RuleId, Severity};
use crate::settings::{ArchRequest, RunOn, Setting};

const DRIVER_SUBJECTS: &[FindingSubject] = &[FindingSubject::Driver, FindingSubject::CUDA];
const PTX_SUBJECTS: &[FindingSubject] =
    &[FindingSubject::Driver, FindingSubject::CUDA, FindingSubject::Arch];

/// `arch_flow` is the result of checking that `selection.arch` compiles.
pub fn check_gpus(
    collector: &mut FindingCollector,
    selection: &Selection,
    cuda: &Cuda,
    arch_flow: RuleFlow,
) -> RuleFlow {
    let problem = collector.problem;
    if problem.runs_without_nvidia_gpu() {
        report_missing_gpu(collector);
        return Continue(());
    }
    if arch_flow.is_continue() {
        _ = check_gpu_coverage(collector, selection);
    } else if problem.settings.arch == ArchRequest::Auto {
        // The toolkit does not support the GPU, so a driver error would only be a consequence.
        return arch_flow;
    }
    check_driver(collector, selection, cuda)
}

fn report_missing_gpu(collector: &mut FindingCollector) {
    let other_gpus = collector.problem.machine.gpus.as_deref().unwrap_or_default();
    collector.add_warning(RuleId::NoNvidiaGpu, &[FindingSubject::CUDA], || {
        let found = if other_gpus.is_empty() {
            String::new()
        } else {
            format!(", only {}", join_with_and(other_gpus.iter().map(Gpu::format_label)))
        };
        format!(
            "This machine has no NVIDIA GPU{found}. The program will build, but its CUDA code \
             cannot run here."
        )
    });
    collector.suggest_fix(|| {
        let setting = Setting::RunOn(RunOn::Elsewhere);
        Fix::from_setting(FixKind::Switch, "Build for another machine.", setting)
    });
}

/// Returns the best kind of code in `selection.arch` that runs on `gpu`.
fn find_best_code_kind(selection: &Selection, gpu: &Gpu) -> Option<CodeKind> {
    let capability = gpu.compute_capability?;
    selection.arch.iter().filter_map(|arch| arch.get_code_kind_for(capability)).min()
}

fn runs_only_ptx(selection: &Selection, gpu: &Gpu) -> bool {
    find_best_code_kind(selection, gpu) == Some(CodeKind::Ptx)
}

/// Checks that `selection.arch` includes machine code or PTX for every target GPU.
pub fn check_gpu_coverage(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    let problem = collector.problem;
    if let Some(gpu) = problem.get_target_gpus().find(|gpu| gpu.compute_capability.is_none()) {
        collector.add_unknown(RuleId::NoKernelImage, &[FindingSubject::Arch], || {
            format!("The compute capability of {} is unknown.", gpu.format_label())
        });
    }
    let has_no_code = |gpu: &Gpu| {
        gpu.compute_capability.is_some() && find_best_code_kind(selection, gpu).is_none()
    };
    // The list is empty if `arch=all` cannot be resolved, because the toolkit is unknown.
    if !selection.arch.is_empty() && problem.get_target_gpus().any(has_no_code) {
        let severity = Severity::from_confirmed(problem.get_target_gpus().all(has_no_code));
        let subjects = &[FindingSubject::Arch, FindingSubject::CUDA];
        collector.add_finding(severity, RuleId::NoKernelImage, subjects, || {
            let gpus = problem.get_target_gpus().filter(|gpu| has_no_code(gpu));
            format!(
                "A program built for arch={} has no kernel image for {}. Machine code (cubin) runs \
                 only within its major compute capability, and PTX only on the same or newer GPUs.",
                selection.arch.iter().join(","),
                join_with_and(gpus.map(Gpu::format_label))
            )
        })?;
    }
    check_ptx_fallback(collector, selection);
    Continue(())
}

/// Reports a GPU that runs only PTX: as a warning if the toolkit has no machine code for it, and as
/// a note if the `arch` setting requests PTX.
fn check_ptx_fallback(collector: &mut FindingCollector, selection: &Selection) {
    let problem = collector.problem;
    let list_ptx_gpus = || problem.get_target_gpus().filter(|gpu| runs_only_ptx(selection, gpu));
    if let Some(cuda) = selection.cuda
        && let Some(gpu) = list_ptx_gpus().find(|gpu| is_machine_code_unavailable(cuda, gpu))
    {
        collector.add_warning(RuleId::PtxOnly, &[FindingSubject::CUDA], || {
            format!(
                "{} cannot generate machine code for {}. The driver JIT-compiles PTX at the first \
                 run, which is slow, and cuBLAS or cuDNN may fail.",
                cuda.format_with_path(),
                gpu.format_label()
            )
        });
    } else if problem.settings.arch != ArchRequest::Auto
        && let Some(gpu) = list_ptx_gpus().next()
    {
        collector.add_note(RuleId::PtxOnly, &[FindingSubject::Arch], || {
            format!(
                "The program contains only PTX for {}, which the driver JIT-compiles at the first \
                 run.",
                gpu.format_label()
            )
        });
    }
}

/// Returns whether `cuda` is known to generate no machine code that runs on `gpu`.
fn is_machine_code_unavailable(cuda: &Cuda, gpu: &Gpu) -> bool {
    let Some(gpu_capability) = gpu.compute_capability else { return false };
    list_supported_capabilities(cuda).is_some_and(|supported| {
        !supported.iter().any(|capability| capability.is_binary_compatible_with(gpu_capability))
    })
}

fn check_driver(collector: &mut FindingCollector, selection: &Selection, cuda: &Cuda) -> RuleFlow {
    let problem = collector.problem;
    // Prefer the oldest known driver version, then an unknown version, then a missing driver.
    let gpu = problem.get_target_gpus().min_by_key(|gpu| {
        (gpu.is_driver_missing, gpu.driver_version.is_none(), gpu.driver_version)
    });
    let Some(gpu) = gpu else { return Continue(()) };
    if gpu.is_driver_missing {
        collector.add_warning(RuleId::NoDriver, &[FindingSubject::Driver], || {
            format!(
                "No NVIDIA driver is loaded for {}. The program will build, but cannot use the \
                 GPU.",
                gpu.format_label()
            )
        });
        return Continue(());
    }
    let Some(release) = find_toolkit_release(cuda) else {
        // Without known limits, `check_known_release` has reported the toolkit already.
        if has_known_limits(cuda) {
            report_unknown_minimum_driver(collector, cuda);
        }
        return Continue(());
    };
    let Some(minimum) = release.get_min_driver(problem.machine.os) else {
        report_unknown_minimum_driver(collector, cuda);
        return Continue(());
    };
    let Some(driver) = gpu.driver_version else {
        collector.add_unknown(RuleId::DriverTooOld, DRIVER_SUBJECTS, || {
            format!(
                "The NVIDIA driver version is unknown. {} requires {minimum} or newer.",
                cuda.format_label()
            )
        });
        return Continue(());
    };
    if !driver.is_older_than(minimum) {
        return check_ptx_driver(collector, selection, cuda, release, driver);
    }
    let severity = Severity::from_confirmed(!cuda.is_forward_compatible);
    collector.add_finding(severity, RuleId::DriverTooOld, DRIVER_SUBJECTS, || {
        format!(
            "{} requires NVIDIA driver {minimum} or newer; found {driver} for {}.",
            cuda.format_with_path(),
            gpu.format_label()
        )
    })
}

fn report_unknown_minimum_driver(collector: &mut FindingCollector, cuda: &Cuda) {
    collector.add_unknown(RuleId::DriverTooOld, DRIVER_SUBJECTS, || {
        format!("The minimum NVIDIA driver version for {} is unknown.", cuda.format_label())
    });
}

/// Checks that `driver` can JIT-compile the toolkit's PTX, if a GPU runs only PTX.
fn check_ptx_driver(
    collector: &mut FindingCollector,
    selection: &Selection,
    cuda: &Cuda,
    release: &CudaRelease,
    driver: Version,
) -> RuleFlow {
    let problem = collector.problem;
    let Some(gpu) = problem.get_target_gpus().find(|gpu| runs_only_ptx(selection, gpu)) else {
        return Continue(());
    };
    let Some(minimum) = release.get_bundled_driver(problem.machine.os) else {
        collector.add_unknown(RuleId::DriverTooOldForPtx, PTX_SUBJECTS, || {
            format!(
                "The minimum NVIDIA driver version that JIT-compiles PTX from {} is unknown.",
                cuda.format_label()
            )
        });
        return Continue(());
    };
    if !driver.is_older_than(minimum) {
        return Continue(());
    }
    // An earlier driver of the same branch may differ only in bug fixes.
    let is_older_branch = driver.get_major() < minimum.get_major();
    let severity = Severity::from_confirmed(is_older_branch && !cuda.is_forward_compatible);
    collector.add_finding(severity, RuleId::DriverTooOldForPtx, PTX_SUBJECTS, || {
        format!(
            "The program contains only PTX for {}, and PTX from {} requires NVIDIA driver \
             {minimum} or newer; found {driver}.",
            gpu.format_label(),
            cuda.format_with_path()
        )
    })
}
