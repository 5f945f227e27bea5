//! The compatibility tables in `assets/tables/` and the list of known libraries. Limits that
//! detection reads from an install take precedence over the tables.

mod cuda;
mod cudnn;
mod gpus;
mod headers;
mod libraries;
mod msvc;
mod provenance;

pub use self::cuda::{
    CudaRelease, CudaTableColumn, HostCompilerLimits, find_cuda_release, list_cuda_releases,
    list_cuda_updates,
};
pub use self::cudnn::find_cudnn_series;
pub use self::gpus::{GpuFamily, find_capability_by_gpu_name, find_gpu_family, list_gpu_families};
pub use self::headers::{HeaderIncompatibility, find_header_incompatibility};
pub use self::libraries::{
    KnownLibrary, find_known_library, find_known_python_package, list_known_libraries,
    list_known_python_packages,
};
pub use self::msvc::{StlMinimumCuda, VisualStudio, find_stl_minimum_cuda, list_visual_studios};
pub use self::provenance::get_provenance_sources;
