//! The parts of a plan that depend on the build system.

use crate::plan::cache_invalidation::CacheInvalidation;
use crate::plan::checks::CheckScript;
use crate::plan::context::PlanContext;
use crate::plan::environment::BuildEnvironment;
use crate::plan::msbuild_files::{PropertySheet, RetargetedProject};
use crate::plan::steps::BuildStep;
use crate::plan::variables::CacheVariable;

/// How the generated `cache.cmake` is passed to CMake.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CacheFileRole {
    /// With `cmake -C`.
    InitialCache,
    /// As `CMAKE_TOOLCHAIN_FILE`, to a CMake that another program runs. That program compiles
    /// directly after configuring, so the file also schedules the check script.
    ToolchainFile,
}

/// The result of a planner. Fields without a comment are described at their counterparts in `Plan`.
pub struct PlannerOutput {
    /// The name of the build tool in the summary.
    pub tool_name: String,
    /// The cache variables, without the stamp.
    pub variables: Vec<CacheVariable>,
    pub environment: BuildEnvironment,
    pub steps: Vec<BuildStep>,
    pub ignored_variables: Vec<String>,
    pub cache_invalidation: CacheInvalidation,
    pub cache_file_role: Option<CacheFileRole>,
    pub check_script: Option<CheckScript>,
    pub has_cmake_presets: bool,
    pub property_sheet: Option<PropertySheet>,
    pub retargeted_project: Option<RetargetedProject>,
    /// The subdirectory of the target's program directory that the build writes executables to.
    pub program_subdirectory: &'static str,
}

impl PlannerOutput {
    /// Returns the output for a build that needs no generated files other than its scripts.
    pub fn new(
        context: &PlanContext,
        variables: Vec<CacheVariable>,
        environment: BuildEnvironment,
        steps: Vec<BuildStep>,
    ) -> Self {
        let target = context.problem.target;
        let option_names = target.options.iter().flat_map(|option| option.list_names());
        Self {
            tool_name: target.build_system.to_string(),
            variables,
            environment,
            steps,
            ignored_variables: option_names.map(str::to_owned).collect(),
            cache_invalidation: CacheInvalidation::OBJECT_FILES,
            cache_file_role: None,
            check_script: None,
            has_cmake_presets: false,
            property_sheet: None,
            retargeted_project: None,
            program_subdirectory: "",
        }
    }
}
