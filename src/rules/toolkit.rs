//! What is known about a CUDA toolkit, from its own files or from the compatibility table.

use crate::base::ComputeCapability;
use crate::compatibility::{CudaRelease, find_cuda_release};
use crate::component::{Component, Cuda};
use crate::model::Problem;

/// Returns the row of `assets/tables/cuda.toml` for `cuda`.
pub fn find_toolkit_release(cuda: &Cuda) -> Option<&'static CudaRelease> {
    find_cuda_release(cuda.get_release()?, cuda.nvcc_version)
}

/// Returns whether the supported host compilers and architectures of `cuda` are known, because
/// they were detected or because the table has its release.
pub fn has_known_limits(cuda: &Cuda) -> bool {
    (cuda.host_compiler_limits.is_some() && cuda.architectures.is_some())
        || find_toolkit_release(cuda).is_some()
}

/// Returns the compute capabilities that `cuda` compiles for, oldest first, or `None` if they are
/// unknown.
pub fn list_supported_capabilities(cuda: &Cuda) -> Option<Vec<ComputeCapability>> {
    match &cuda.architectures {
        Some(capabilities) => Some(capabilities.clone()),
        None => Some(find_toolkit_release(cuda)?.iter_capabilities().collect()),
    }
}

/// Returns whether the build uses CUDA although the machine file has no list of toolkits. The
/// rules that are true for every toolkit still apply then.
pub fn uses_unlisted_toolkit(problem: &Problem) -> bool {
    problem.machine.cuda_installs.is_none() && problem.requires_component(Component::Cuda)
}
