//! Builds the compatibility matrix of CUDA releases against compilers or GPUs, by running the rules
//! on each pair.

use itertools::Itertools;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::arch::{check_architectures, resolve_architectures};
use super::collector::{FindingCollector, RuleFlow};
use super::cuda::check_known_release;
use super::gpu::{check_gpu_coverage, check_gpus};
use super::host_compiler::{check_host_compiler, convert_msc_ver_to_toolset};
use crate::base::{Os, Version, string_enum};
use crate::compatibility::{list_cuda_releases, list_gpu_families, list_visual_studios};
use crate::component::{Compiler, CompilerKind, Cuda, Install};
use crate::machine::{Gpu, Machine};
use crate::model::{Problem, Selection, Verdict};
use crate::settings::BuildSettings;
use crate::target::get_generic_target;

/// A glibc that every toolkit supports, so that a generic row depends only on the compiler.
const BASELINE_GLIBC: Version = Version::new([2, 17]);

string_enum! {
    /// What the rows of a matrix are.
    pub enum MatrixAxis: "grid" {
        Msvc = "msvc",
        Gcc = "gcc",
        Clang = "clang",
        Gpu = "gpu",
    }
}

impl MatrixAxis {
    pub fn list_axes_for_os(os: Os) -> &'static [Self] {
        match os {
            Os::Windows => &[Self::Msvc, Self::Gpu],
            _ => &[Self::Gcc, Self::Clang, Self::Gpu],
        }
    }
}

/// Serializes to the JSON of `toolfit grid`.
#[derive(Serialize)]
pub struct CompatibilityMatrix {
    #[serde(rename = "against")]
    pub axis: MatrixAxis,
    #[serde(rename = "cuda")]
    pub columns: Vec<MatrixColumn>,
    pub rows: Vec<MatrixRow>,
}

#[derive(Serialize)]
pub struct MatrixColumn {
    pub release: Version,
    #[serde(rename = "installed")]
    pub is_installed: bool,
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct MatrixRow {
    pub label: String,
    /// The GPU models or the Visual Studio release.
    #[serde(rename = "known_as")]
    pub product_name: Option<String>,
    /// Whether the row is a compiler or GPU of the machine, checked with all its detected fields.
    #[serde(rename = "installed")]
    pub is_installed: bool,
    /// One verdict for each column.
    pub verdicts: Vec<Verdict>,
}

pub fn build_compatibility_matrix(machine: &Machine, axis: MatrixAxis) -> CompatibilityMatrix {
    let toolkits = list_matrix_toolkits(machine);
    let rows = match axis {
        MatrixAxis::Msvc => build_compiler_rows(machine, CompilerKind::Msvc, &toolkits),
        MatrixAxis::Gcc => build_compiler_rows(machine, CompilerKind::Gcc, &toolkits),
        MatrixAxis::Clang => build_compiler_rows(machine, CompilerKind::Clang, &toolkits),
        MatrixAxis::Gpu => build_gpu_rows(machine, &toolkits),
    };
    let columns = toolkits.iter().filter_map(|cuda| {
        let is_installed = machine.cuda_installs.iter().flatten().any(|other| other == cuda);
        Some(MatrixColumn { release: cuda.get_release()?, is_installed })
    });
    CompatibilityMatrix { axis, columns: columns.collect(), rows }
}

/// Returns one toolkit for each release, oldest first, preferring a complete install of `machine`.
fn list_matrix_toolkits(machine: &Machine) -> Vec<Cuda> {
    let is_complete = |cuda: &&Cuda| cuda.missing_parts.iter().all(|part| part.is_optional());
    let installed = machine.cuda_installs.iter().flatten().filter(is_complete).cloned();
    let generic = list_cuda_releases()
        .iter()
        .map(|release| Cuda { version: Some(release.version), ..Cuda::default() });
    let mut toolkits: Vec<Cuda> =
        installed.chain(generic).filter(|cuda| cuda.get_release().is_some()).collect();
    toolkits.sort_by_key(Cuda::get_release);
    toolkits.dedup_by_key(|cuda| cuda.get_release());
    toolkits
}

/// Returns the verdict of `check_toolkit` for each of `toolkits`.
fn compute_verdicts(
    machine: &Machine,
    toolkits: &[Cuda],
    check_toolkit: impl Fn(&mut FindingCollector, &Cuda) -> RuleFlow,
) -> Vec<Verdict> {
    let problem = Problem::new(machine, get_generic_target(), BuildSettings::default());
    let compute_verdict = |cuda: &Cuda| {
        let mut collector = FindingCollector::with_messages(&problem);
        check_known_release(&mut collector, cuda);
        _ = check_toolkit(&mut collector, cuda);
        Verdict::from_findings(&collector.into_findings())
    };
    toolkits.iter().map(compute_verdict).collect()
}

/// Returns every known MSVC toolset, or the major versions of GCC or Clang from the lowest maximum
/// of any CUDA release to one above the highest.
fn list_compiler_versions(kind: CompilerKind) -> Vec<Version> {
    if kind == CompilerKind::Msvc {
        return list_visual_studios()
            .iter()
            .flat_map(|release| release.min_msc_ver..=release.max_msc_ver)
            .map(convert_msc_ver_to_toolset)
            .collect();
    }
    let maximums = list_cuda_releases().iter().filter_map(|release| {
        let limits = release.host_compiler_limits;
        if kind == CompilerKind::Gcc { limits.max_gcc } else { limits.max_clang }
    });
    let (lowest, highest) =
        maximums.map(Version::get_major).minmax().into_option().unwrap_or_default();
    (lowest..=highest + 1).map(|major| Version::new([major])).collect()
}

/// Returns the rows of the installed compilers, followed by generic rows, newest first.
fn build_compiler_rows(machine: &Machine, kind: CompilerKind, toolkits: &[Cuda]) -> Vec<MatrixRow> {
    let generic_machine =
        Machine::new(if kind == CompilerKind::Msvc { Os::Windows } else { Os::Linux });
    let mut generic_rows: Vec<MatrixRow> = Vec::new();
    let mut first_label = String::new();
    for version in list_compiler_versions(kind) {
        let glibc = Some(BASELINE_GLIBC);
        let compiler = Compiler { kind, version: Some(version), glibc, ..Compiler::default() };
        let row = build_compiler_row(&generic_machine, &compiler, toolkits);
        // Consecutive versions with equal rows are merged into one range.
        if let Some(previous) = generic_rows.last_mut()
            && previous.verdicts == row.verdicts
            && previous.product_name == row.product_name
        {
            previous.label = format!("{first_label}-{version}");
        } else {
            first_label.clone_from(&row.label);
            generic_rows.push(row);
        }
    }
    let installed = machine.compilers.iter().flatten().filter(|compiler| compiler.kind == kind);
    installed
        .map(|compiler| build_compiler_row(machine, compiler, toolkits))
        .map(|row| MatrixRow { is_installed: true, ..row })
        .chain(generic_rows.into_iter().rev())
        .collect()
}

fn build_compiler_row(machine: &Machine, compiler: &Compiler, toolkits: &[Cuda]) -> MatrixRow {
    MatrixRow {
        label: compiler.format_label(),
        product_name: compiler.get_visual_studio().map(|release| format!("VS {}", release.year)),
        is_installed: false,
        verdicts: compute_verdicts(machine, toolkits, |collector, cuda| {
            check_host_compiler(collector, compiler, cuda)
        }),
    }
}

/// Returns the rows of the installed GPUs, followed by one row for each family, newest first.
fn build_gpu_rows(machine: &Machine, toolkits: &[Cuda]) -> Vec<MatrixRow> {
    let mut rows = Vec::new();
    for gpu in machine.iter_nvidia_gpus().dedup() {
        rows.push(build_gpu_row(machine.os, gpu, toolkits, true));
    }
    for family in list_gpu_families().iter().rev() {
        let gpu = Gpu {
            name: family.examples.clone(),
            compute_capability: Some(family.compute_capability),
            ..Gpu::default()
        };
        rows.push(build_gpu_row(machine.os, &gpu, toolkits, false));
    }
    rows
}

fn build_gpu_row(os: Os, gpu: &Gpu, toolkits: &[Cuda], is_installed: bool) -> MatrixRow {
    let mut machine = Machine::new(os);
    machine.gpus = Some(vec![gpu.clone()]);
    let verdicts = compute_verdicts(&machine, toolkits, |collector, cuda| {
        let arch = resolve_architectures(collector.problem, Some(cuda));
        let selection = Selection { cuda: Some(cuda), arch, ..Selection::default() };
        let arch_flow = check_architectures(collector, &selection);
        if is_installed {
            check_gpus(collector, &selection, cuda, arch_flow)
        } else {
            // A generic row assumes that a suitable driver is installed.
            check_gpu_coverage(collector, &selection)
        }
    });
    MatrixRow {
        label: gpu.compute_capability.map_or("?".into(), |capability| capability.to_string()),
        product_name: Some(gpu.name.clone()),
        is_installed,
        verdicts,
    }
}
