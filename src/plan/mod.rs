//! Turns a selection into a [`Plan`]: the variables and steps of a build. The script, the CMake
//! presets and the cache file are all rendered from one plan, so they cannot disagree.
//!
//! Each build system has one planner in `planners`. The other modules are shared by the planners
//! and do not depend on which build system is in use.

mod build_plan;
mod cache_invalidation;
mod checks;
mod context;
mod debug_info;
mod embedded_preset;
mod environment;
mod generator;
mod installs;
mod msbuild_files;
mod nvcc_flags;
mod planners;
mod relocatable;
mod stamp;
mod steps;
mod summary;
mod template_values;
mod usage;
mod variables;

pub use self::build_plan::Plan;
pub use self::cache_invalidation::CacheInvalidation;
pub use self::checks::{CheckScript, Expectation};
pub use self::environment::{BuildEnvironment, VcvarsEnvironment};
pub use self::installs::ResolvedInstalls;
pub use self::msbuild_files::{CudaBuildCustomizations, PropertySheet, RetargetedProject};
pub use self::nvcc_flags::get_nvcc_override_flags;
pub use self::planners::CacheFileRole;
pub use self::relocatable::{RelocatableSegment, RelocatableString};
pub use self::stamp::STAMP_VARIABLE;
pub use self::steps::{BuildStep, StepProgram, StepToggle};
