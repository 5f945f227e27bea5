//! The rules that belong to no slot: the source tree, the target's libraries, paths, resources, the
//! user's definitions and the environment. They run once, on the final selection, and do not affect
//! the search.

mod definitions;
mod environment;
mod libraries;
mod loader;
mod resources;

use self::definitions::check_definitions;
use self::environment::check_environment;
use self::libraries::check_libraries;
use self::loader::check_dynamic_loading;
use self::resources::check_resources;
use super::collector::FindingCollector;
use super::paths::check_build_paths;
use super::project::{check_project, check_unmanaged_cache};
use crate::model::Selection;

/// Runs every global rule. They are independent, so an error skips none of the others.
pub fn check_global_rules(collector: &mut FindingCollector, selection: &Selection) {
    check_project(collector, selection);
    check_libraries(collector, selection);
    _ = check_build_paths(collector, selection);
    check_resources(collector, selection);
    check_definitions(collector, selection);
    check_environment(collector, selection);
    check_dynamic_loading(collector, selection);
    _ = check_unmanaged_cache(collector);
}
