//! Reads the properties of a source tree that its target refers to.

use std::collections::BTreeMap;

use super::git::{has_git_tags, list_empty_submodules};
use super::recognize::find_missing_marker;
use super::source_tree::SourceTree;
use crate::base::{HostPath, Version, parse_define_version};
use crate::component::RequirementLevel;
use crate::host::Host;
use crate::machine::{MinimumVersion, ProjectInfo, PythonBuildBackend};
use crate::target::{BuildSystem, ConstraintSubject, Prerequisite, Target, VersionConstraint};

/// The number of characters after a prefix that are examined for a version.
const MAX_VERSION_LENGTH: usize = 20;

/// Fills in the fields of `project` that depend on `target`. `defines` contains the user's
/// `define.NAME` settings, which can override the location of a prerequisite.
pub fn inspect_source_tree(
    host: &dyn Host,
    source_dir: &HostPath,
    target: &Target,
    defines: &BTreeMap<String, String>,
    project: &mut ProjectInfo,
) {
    let tree = SourceTree { host, root: source_dir };
    project.version = read_project_version(target, tree);
    record_minimum_versions(target, tree, project);
    project.inapplicable_constraints = target
        .version_constraints
        .iter()
        .filter(|constraint| is_fixed_in_source_tree(constraint, tree))
        .map(VersionConstraint::format_id)
        .collect();
    for prerequisite in &target.prerequisites {
        record_prerequisite(prerequisite, tree, defines, project);
    }
    if target.submodules.is_some_and(|level| level != RequirementLevel::Unused) {
        project.empty_submodules = list_empty_submodules(tree);
    }
    project.has_git_tags = if target.needs_git_tags { has_git_tags(tree) } else { None };
    project.python_build =
        (target.build_system == BuildSystem::Pip).then(|| detect_python_build_backend(tree));
    project.missing_marker =
        target.markers.as_ref().and_then(|markers| find_missing_marker(markers, tree, project));
}

/// Returns the first version in `text` that directly follows `prefix`.
fn find_version_after(text: &str, prefix: &str) -> Option<Version> {
    text.match_indices(prefix).find_map(|(offset, _)| {
        let suffix: String =
            text[offset + prefix.len()..].chars().take(MAX_VERSION_LENGTH).collect();
        // Python code writes version 3.9 as the tuple `(3, 9)`.
        Version::parse_prefix(&suffix.replace(", ", "."))
    })
}

fn read_project_version(target: &Target, tree: SourceTree) -> Option<Version> {
    target.version_patterns.iter().find_map(|pattern| {
        let text = tree.read_file(&pattern.file)?;
        match pattern.macros.as_slice() {
            [] => find_version_after(&text, &pattern.prefix),
            macros => parse_define_version(&text, macros),
        }
    })
}

fn record_minimum_versions(target: &Target, tree: SourceTree, project: &mut ProjectInfo) {
    for pattern in &target.minimum_version_patterns {
        let Some(text) = tree.read_file(&pattern.file) else { continue };
        let Some(version) = find_version_after(&text, &pattern.prefix) else { continue };
        if pattern.subject == ConstraintSubject::Cmake {
            project.cmake_minimum = Some(version);
        } else {
            let minimum = MinimumVersion { version, file: pattern.file.clone() };
            project.minimum_versions.insert(pattern.subject.to_string(), minimum);
        }
    }
}

/// Records in `project` where `prerequisite` was found, or else which paths were searched.
fn record_prerequisite(
    prerequisite: &Prerequisite,
    tree: SourceTree,
    defines: &BTreeMap<String, String>,
    project: &mut ProjectInfo,
) {
    let Prerequisite { name, search_paths, marker_file, variable, .. } = prerequisite;
    let version = project.version.map(|version| version.to_string()).unwrap_or_default();
    let user_paths = variable.as_ref().and_then(|variable| defines.get(variable.as_str()));
    let candidates: Vec<String> = match user_paths {
        Some(list) => list.split(';').map(str::to_owned).collect(),
        None => search_paths.iter().map(|path| path.replace("{version}", &version)).collect(),
    };
    // The variable may list the marker itself instead of its parent directory.
    let matching_path = candidates.iter().find(|path| {
        tree.has_path(&format!("{path}/{marker_file}"))
            || (HostPath::new(path).has_file_name(marker_file) && tree.has_path(path))
    });
    match matching_path {
        Some(path) => project.prerequisite_paths.insert(name.clone(), path.clone()),
        None => project.missing_prerequisites.insert(name.clone(), candidates.join(", ")),
    };
}

fn detect_python_build_backend(tree: SourceTree) -> PythonBuildBackend {
    let text = tree.read_file("pyproject.toml").unwrap_or_default();
    match text.lines().find(|line| line.starts_with("build-backend")) {
        Some(line) if line.contains("scikit_build_core") => PythonBuildBackend::ScikitBuild,
        Some(line) if !line.contains("__legacy__") => PythonBuildBackend::Setuptools,
        _ => PythonBuildBackend::SetupPy,
    }
}

/// Returns whether `tree` is a fork that has removed or fixed the cause of `constraint`.
fn is_fixed_in_source_tree(constraint: &VersionConstraint, tree: SourceTree) -> bool {
    let is_cause_removed = constraint
        .cause_marker
        .as_ref()
        .is_some_and(|marker| tree.has_path(&marker.file) && !tree.contains_marker(marker));
    is_cause_removed
        || constraint.fix_marker.as_ref().is_some_and(|marker| tree.contains_marker(marker))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_version_after_prefix_is_parsed() {
        for (text, prefix, expected) in [
            ("2.6.0a0\n", "", Some("2.6.0")),
            ("needs CUDA here, needs CUDA 12.6 or", "needs CUDA ", Some("12.6")),
            ("min = (3, 9, 0)", "min = (", Some("3.9.0")),
            ("needs CUDA", "needs CUDA", None),
        ] {
            let version = find_version_after(text, prefix).map(|version| version.to_string());
            assert_eq!(version.as_deref(), expected, "{text}");
        }
    }
}
