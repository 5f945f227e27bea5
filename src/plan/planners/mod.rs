//! One planner for each build system.

mod cmake;
mod make;
mod msbuild;
mod output;
mod pip;

use self::output::PlannerOutput;
use super::context::PlanContext;
use crate::target::BuildSystem;

pub use self::output::CacheFileRole;

/// Runs the planner for the build system of the target. A planner may replace
/// `context.escape_template_value`.
pub fn plan_build_system(context: &mut PlanContext) -> PlannerOutput {
    match context.problem.target.build_system {
        BuildSystem::Cmake => cmake::plan_build(context),
        BuildSystem::Pip => pip::plan_build(context),
        BuildSystem::Make => make::plan_build(context),
        BuildSystem::Msbuild => msbuild::plan_build(context),
    }
}
