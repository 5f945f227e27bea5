//! The search paths that the user specified.

use crate::base::HostPath;
use crate::component::{InstallOrigin, InstallSource};
use crate::detect::context::DetectContext;
use crate::detect::location::{LocationKind, SearchLocation, SearchOrigin, is_prefix_subdirectory};
use crate::host::FileType;

/// `path` may be a program, a library, an install root, a subdirectory of a root such as `bin`, or
/// a directory of roots.
pub fn find_explicit_locations(context: &DetectContext, path: &HostPath) -> Vec<SearchLocation> {
    let origin = SearchOrigin::new(InstallOrigin::Explicit(path.clone()));
    let mut locations = Vec::new();
    match context.get_file_type(path) {
        None => {}
        Some(FileType::File) => {
            locations.extend(origin.resolve_location(context, LocationKind::Program, path));
            let enclosing_locations =
                SearchOrigin::new(InstallOrigin::Source(InstallSource::ExplicitFileSibling))
                    .resolve_directory_and_prefix(context, &path.get_ancestor(1));
            locations.extend(
                enclosing_locations
                    .into_iter()
                    .filter(|location| location.kind == LocationKind::Prefix),
            );
        }
        Some(FileType::Directory) => {
            locations.extend(origin.resolve_location(context, LocationKind::InstallRoot, path));
            locations.extend(origin.resolve_location(
                context,
                LocationKind::ProgramDirectory,
                path,
            ));
            if is_prefix_subdirectory(path) {
                let prefix = path.get_ancestor(1);
                locations.extend(origin.resolve_location(context, LocationKind::Prefix, &prefix));
            } else if !is_install_root(context, path) {
                let mut children = context.expand_glob(path, "*");
                children.retain(|child| context.is_directory(child));
                locations.extend(origin.resolve_roots(context, children));
            }
        }
    }
    locations
}

fn is_install_root(context: &DetectContext, directory: &HostPath) -> bool {
    ["bin", "include", "VC"].iter().any(|name| context.is_directory(&directory.join_path(name)))
}
