//! Identifies the project in a directory. Only marker files are read; the tree is not traversed.

use super::git::read_git_revision;
use super::source_tree::SourceTree;
use crate::base::{HostPath, InputError};
use crate::host::{Host, HostError};
use crate::layout::CMAKE_CACHE_FILE;
use crate::machine::ProjectInfo;
use crate::project::scan_cmake_lists;
use crate::target::{GENERIC_TARGET_NAME, ProjectMarkers, Target, TargetRegistry};

/// Returns the project in `source_dir`, or `None` if the directory has no `CMakeLists.txt` and
/// matches none of `targets`.
pub fn read_project_info(
    host: &dyn Host,
    source_dir: &HostPath,
    targets: &TargetRegistry,
) -> Result<Option<ProjectInfo>, InputError> {
    let tree = SourceTree { host, root: source_dir };
    let list_file = source_dir.join_path("CMakeLists.txt");
    let (project, fallback_target) = match host.read_to_string(&list_file) {
        Ok(text) => {
            (scan_cmake_lists(&text, &|path| tree.read_file(path)), Some(GENERIC_TARGET_NAME))
        }
        Err(HostError::NotFound) => (ProjectInfo::default(), None),
        // A verdict without the requirements in this file would be unreliable.
        Err(error) => return Err(InputError::new(list_file, error)),
    };
    let Some(target_name) = find_matching_target(targets, tree, &project).or(fallback_target)
    else {
        return Ok(None);
    };
    Ok(Some(ProjectInfo {
        is_present: true,
        path: Some(source_dir.clone()),
        target: Some(target_name.to_owned()),
        revision: read_git_revision(tree),
        has_in_source_cache: tree.has_path(CMAKE_CACHE_FILE),
        ..project
    }))
}

/// Returns the name of the highest-priority target whose markers match `tree`.
fn find_matching_target<'a>(
    targets: &'a TargetRegistry,
    tree: SourceTree,
    project: &ProjectInfo,
) -> Option<&'a str> {
    // `max_by_key` returns the last maximum, so reversing resolves ties in order of precedence.
    targets
        .list_markers()
        .rev()
        .filter(|(_, markers)| find_missing_marker(markers, tree, project).is_none())
        .max_by_key(|(_, markers)| markers.priority)
        .map(|(name, _)| name)
}

/// Returns a description of the first of `markers` that is missing from `tree`.
pub fn find_missing_marker(
    markers: &ProjectMarkers,
    tree: SourceTree,
    project: &ProjectInfo,
) -> Option<String> {
    if let Some(name) = &markers.project_name
        && project.project_name.as_ref() != Some(name)
    {
        return Some(format!("project({name}) in CMakeLists.txt"));
    }
    if let Some(file) = markers.files.iter().find(|file| !tree.has_path(file)) {
        return Some(file.clone());
    }
    let marker = markers.content_marker.as_ref().filter(|marker| !tree.contains_marker(marker))?;
    Some(format!("{} in {}", marker.text, marker.file))
}

/// Returns whether `target` has markers and `source_dir` contains all of them.
pub fn matches_source_tree(
    target: &Target,
    host: &dyn Host,
    source_dir: &HostPath,
    project: &ProjectInfo,
) -> bool {
    let tree = SourceTree { host, root: source_dir };
    let markers = target.markers.as_ref();
    markers.is_some_and(|markers| find_missing_marker(markers, tree, project).is_none())
}
