//! Resolves the libraries and the prebuilt dependencies that a target uses besides the components.

use std::cmp::Ordering;

use crate::base::Os;
use crate::compatibility::list_visual_studios;
use crate::component::{InstallOrigin, Library};
use crate::model::{Problem, Selection};
use crate::target::{LibraryDependency, PrebuiltDependencies};

/// Returns each library that the build requires, with the install that CMake would find first.
pub fn list_used_libraries<'a>(
    problem: &'a Problem,
) -> impl Iterator<Item = (&'a LibraryDependency, Option<&'a Library>)> {
    let is_bundled = has_bundled_libraries(problem);
    problem
        .target
        .libraries
        .iter()
        .filter(move |dependency| {
            (dependency.is_installed_separately || !is_bundled)
                && is_dependency_enabled(problem, dependency)
        })
        .map(|dependency| {
            let installs = problem.machine.find_libraries(&dependency.name);
            (dependency, installs.min_by_key(|library| get_search_rank(library)))
        })
}

fn is_dependency_enabled(problem: &Problem, dependency: &LibraryDependency) -> bool {
    dependency.enabling_component.is_none_or(|component| !problem.is_component_off(component))
        && dependency.enable_variable.as_ref().is_none_or(|name| !problem.is_variable_off(name))
}

/// Returns the origin that orders `library` in CMake's search. A library that only a package
/// manager knows sorts last.
fn get_search_rank(library: &Library) -> &InstallOrigin {
    match library.origins.iter().min() {
        None | Some(InstallOrigin::Source(_)) => &InstallOrigin::Hypothetical,
        Some(origin) => origin,
    }
}

/// Returns the used library whose prefix contains the newest libstdc++, and how that major version
/// compares with the compiler's. The prefix is on the RPATH, so programs load that libstdc++.
pub fn find_conflicting_runtime<'a>(
    problem: &'a Problem,
    selection: &Selection,
) -> Option<(&'a Library, Ordering)> {
    let library = list_used_libraries(problem)
        .filter_map(|(_, library)| library)
        .max_by_key(|library| library.libstdcxx)?;
    let library_major = library.libstdcxx?.get_major();
    let compiler_major = selection.compiler?.libstdcxx?.get_major();
    Some((library, library_major.cmp(&compiler_major)))
}

/// Returns the prebuilt dependency archives that the build selects from, or an empty slice if it
/// uses none.
pub fn list_prebuilt_dependencies<'a>(problem: &Problem<'a>) -> &'a [PrebuiltDependencies] {
    let enable_variable = problem.target.prebuilt_dependencies_variable.as_ref();
    let is_enabled = problem.machine.os == Os::Windows
        && enable_variable.is_none_or(|name| !problem.is_variable_off(name));
    if is_enabled { &problem.target.prebuilt_dependencies } else { &[] }
}

/// Returns whether a prebuilt archive or vcpkg provides the libraries.
pub fn has_bundled_libraries(problem: &Problem) -> bool {
    problem.target.needs_vcpkg || !list_prebuilt_dependencies(problem).is_empty()
}

/// Returns the year of the Visual Studio whose first toolset has `msc_ver`, which is how prebuilt
/// archives are identified.
pub fn find_visual_studio_year(msc_ver: u32) -> Option<u32> {
    let releases = list_visual_studios();
    releases.iter().find(|release| release.min_msc_ver == msc_ver).map(|release| release.year)
}
