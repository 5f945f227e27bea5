//! The sources of search locations: `PATH`, environment variables, the registry, package managers
//! and well-known paths.

mod conda;
mod explicit;
mod modules;
mod path;
mod project;
mod registry;
mod search_paths;
mod source;
mod vcpkg;
mod visual_studio;

pub use self::source::list_sources;
