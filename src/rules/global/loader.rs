//! Checks that the dynamic loader finds the selected libraries, and no other copy first.

use crate::base::{HostPath, Os, join_with_and};
use crate::component::{Blas, Component, Install, InstallOrigin, OpenCl, Python};
use crate::machine::Machine;
use crate::model::{FindingSubject, Fix, FixKind, Selection};
use crate::rule_id::RuleId;
use crate::rules::collector::FindingCollector;
use crate::settings::{Pin, Setting};

pub fn check_dynamic_loading(collector: &mut FindingCollector, selection: &Selection) {
    if let Some(blas) = selection.blas {
        check_blas_loader_path(collector, blas);
        if let Some(python) = selection.python {
            check_blas_in_python_prefix(collector, blas, python);
        }
    }
    if let Some(opencl) = selection.opencl {
        check_opencl_loader(collector, selection, opencl);
    }
    check_search_path(collector, selection);
}

/// Adds a note for the selected libraries that are outside the loader's default search path.
fn check_search_path(collector: &mut FindingCollector, selection: &Selection) {
    let machine = collector.problem.machine;
    let is_path_origin =
        |origin: &InstallOrigin| matches!(origin, InstallOrigin::FirstOnPath | InstallOrigin::Path);
    // The origins of a Python describe its interpreter, not its library. The C++ run-time library
    // and the OpenCL ICD loader have their own rules.
    let labels = join_with_and(
        Component::ALL
            .iter()
            .filter(|component| {
                !matches!(component, Component::Compiler | Component::Python | Component::OpenCl)
            })
            .filter_map(|&component| selection.get_install(component))
            .filter(|install| !install.get_origins().iter().any(is_path_origin))
            .map(Install::format_label),
    );
    if machine.is_detected && !labels.is_empty() {
        collector.add_note(RuleId::RunPath, &[], || match machine.os {
            Os::Windows => format!(
                "The DLLs of {labels} are not on PATH. Call the preset's env.cmd before you run \
                 the built programs."
            ),
            _ => format!("RPATH is set for {labels}, outside the default library search path."),
        });
    }
}

fn check_blas_loader_path(collector: &mut FindingCollector, blas: &Blas) {
    let is_on_loader_path = |blas: &Blas| blas.origins.contains(&InstallOrigin::LoaderPath);
    let mut installs = collector.problem.machine.blas_installs.iter().flatten();
    if !is_on_loader_path(blas)
        && let Some(other) =
            installs.find(|other| other.kind == blas.kind && is_on_loader_path(other))
    {
        collector.add_warning(RuleId::RuntimeShadowed, &[FindingSubject::BLAS], || {
            format!(
                "{} is on LD_LIBRARY_PATH and would be loaded instead of {}.",
                other.format_with_path(),
                blas.format_with_path()
            )
        });
    }
}

/// Returns a BLAS in the library directory of `python`, unless that is a system directory.
fn find_blas_in_prefix<'a>(machine: &'a Machine, python: &Python) -> Option<&'a Blas> {
    if python.runtime_dir.as_ref()?.is_system_library_directory() {
        return None;
    }
    machine.blas_installs.iter().flatten().find(|blas| blas.runtime_dir == python.runtime_dir)
}

/// A conda Python adds its prefix to the RPATH, which precedes the system directories.
fn check_blas_in_python_prefix(collector: &mut FindingCollector, blas: &Blas, python: &Python) {
    let machine = collector.problem.machine;
    let Some(other) = find_blas_in_prefix(machine, python) else { return };
    // ATLAS uses the generic name libcblas, which conda also gives to its own BLAS.
    let has_same_file_name = other.kind == blas.kind || !blas.interface_libraries.is_empty();
    let is_system_library =
        blas.runtime_dir.as_ref().is_some_and(HostPath::is_system_library_directory);
    if !has_same_file_name || !is_system_library {
        return;
    }
    let subjects = &[FindingSubject::BLAS, FindingSubject::PYTHON];
    collector.add_warning(RuleId::RuntimeShadowed, subjects, || {
        format!(
            "{} is in the library directory of {} and would be loaded instead of {}.",
            other.format_with_path(),
            python.format_label(),
            blas.format_with_path()
        )
    });
    let replacement = machine
        .python_installs
        .iter()
        .flatten()
        .filter(|candidate| find_blas_in_prefix(machine, candidate).is_none())
        .min_by_key(|candidate| candidate.missing_parts.len());
    if let Some(replacement) = replacement {
        collector.suggest_fix(|| {
            let installs = machine.list_installs(Component::Python).unwrap_or_default();
            let pin = Pin::find_shortest_unique_pin(replacement, &installs);
            Fix::from_setting(
                FixKind::Switch,
                format!("Use {} (already installed).", replacement.format_label()),
                Setting::Component(Component::Python, pin.into()),
            )
        });
    }
}

/// Warns if conda's ICD loader, which finds only the drivers in its own prefix, shadows the
/// system's. NVIDIA's loader reads the system's driver list, so it is not reported.
fn check_opencl_loader(collector: &mut FindingCollector, selection: &Selection, opencl: &OpenCl) {
    let get_directory = |sdk: &OpenCl| sdk.library.as_ref()?.get_parent();
    if !get_directory(opencl).is_some_and(|directory| directory.is_system_library_directory()) {
        return;
    }
    let precedes_system = |directory: HostPath| {
        !directory.is_system_library_directory()
            && Component::ALL
                .iter()
                .filter_map(|&component| selection.get_install(component)?.get_runtime_dir())
                .any(|runtime_dir| *runtime_dir == directory)
    };
    let conda_loader = collector.problem.machine.opencl_installs.iter().flatten().find(|other| {
        other.origins.contains(&InstallOrigin::CONDA)
            && get_directory(other).is_some_and(precedes_system)
    });
    if let Some(conda_loader) = conda_loader {
        collector.add_warning(RuleId::RuntimeShadowed, &[FindingSubject::OPENCL], || {
            format!(
                "{} is on the RPATH and would be loaded instead of {}.",
                conda_loader.format_with_path(),
                opencl.format_with_path()
            )
        });
    }
}
