//! The rules that check a selection.
//!
//! Each rule belongs to one [`SolverSlot`] and may read only that slot and its ancestors, so that
//! the solver can search the subtrees independently. The rules in `global` belong to no slot.
//!
//! An *error* means that the build or the program will fail. An unconfirmed failure is at most a
//! *warning*, and a check that lacks its input is *unknown*.
//!
//! Functions named `check_*` and `report_*` take the [`FindingCollector`] as their first parameter.
//! They return a `RuleFlow` if other checks depend on them: `Break` means that an error was
//! reported, so `?` skips the checks whose findings would only be its consequences. An unknown fact
//! never breaks; it skips only the check that needs it. Functions named `find_*` and `list_*` are
//! lookups: they report nothing, and return `None` or an empty list if there is no result.

mod arch;
mod availability;
mod blas;
mod check;
mod collector;
mod compiler;
mod constraints;
mod cuda;
mod cudnn;
mod dependencies;
mod global;
mod gpu;
mod host_compiler;
mod linking;
mod matrix;
mod opencl;
mod paths;
mod project;
mod python;
mod slot;
mod system_headers;
mod toolkit;
mod tools;
mod visual_studio;

pub use self::arch::{
    classify_unsupported_arch, find_supporting_release_range, resolve_architectures,
};
pub use self::check::{check_selection, check_slot};
pub use self::collector::FindingCollector;
pub use self::constraints::list_required_patches;
pub use self::dependencies::{find_conflicting_runtime, list_used_libraries};
pub use self::matrix::{CompatibilityMatrix, MatrixAxis, MatrixRow, build_compatibility_matrix};
pub use self::paths::needs_private_temp_directory;
pub use self::python::list_missing_python_packages;
pub use self::slot::SolverSlot;
pub use self::toolkit::{find_toolkit_release, list_supported_capabilities};
pub use self::visual_studio::{CudaToolsetSource, find_cuda_toolset_source};
