//! Checks the source tree: its identity, its completeness, its prerequisites and its build
//! directory.

use std::ops::ControlFlow::Continue;

use super::collector::{FindingCollector, RuleFlow};
use crate::base::{HostPath, join_with_and};
use crate::component::{Component, Install, RequirementLevel};
use crate::machine::ProjectInfo;
use crate::model::{FindingSubject, Fix, FixKind, Selection};
use crate::rule_id::{RuleId, Severity};
use crate::settings::Setting;
use crate::target::{BuildSystem, GENERIC_TARGET_NAME, Target};

/// The maximum number of directories that one message lists.
const MAX_LISTED_DIRECTORIES: usize = 4;

pub fn check_operating_system(collector: &mut FindingCollector) -> RuleFlow {
    let problem = collector.problem;
    let target = problem.target;
    let os = problem.machine.os;
    if target.supports_os(os) {
        return Continue(());
    }
    collector.add_error(RuleId::UnsupportedOs, &[], || {
        let hint = target.alternative_hint.as_ref().map(|hint| format!(" {hint}"));
        format!(
            "{} supports only {}, not {}.{}",
            problem.format_capitalized_title(),
            join_with_and(target.supported_systems.iter().map(|os| os.get_display_name())),
            os.get_display_name(),
            hint.unwrap_or_default()
        )
    })
}

/// Runs the project's checks, which are independent of each other.
pub fn check_project(collector: &mut FindingCollector, selection: &Selection) {
    let problem = collector.problem;
    match problem.get_project() {
        Some(project) if project.is_present => {
            check_project_identity(collector, project);
            _ = check_submodules(collector, project);
            _ = check_git_tags(collector, project);
            _ = check_in_source_cache(collector, selection, project);
            _ = check_build_directory(collector, project);
        }
        _ => report_missing_project(collector),
    }
    _ = check_prerequisites(collector, selection, None);
    _ = check_vcpkg(collector);
    report_target_notices(collector, selection, None);
    if problem.target.build_system == BuildSystem::Pip {
        collector.add_note(RuleId::ProjectNotice, &[], || {
            format!(
                "The build installs {} into {} and replaces any installed version. It always uses \
                 the directory `build`, so changing the selection or preset causes a full rebuild.",
                problem.target.title,
                selection.python.map_or("the Python on PATH".into(), Install::format_with_path),
            )
        });
    }
}

fn report_missing_project(collector: &mut FindingCollector) {
    let problem = collector.problem;
    collector.add_note(RuleId::NoProject, &[], || {
        let location = problem.source_directory.map(|directory| format!(" in {directory}"));
        let location = location.unwrap_or_default();
        if problem.target.name == GENERIC_TARGET_NAME {
            format!("No CMake project was found{location}. Use --source to select a directory.")
        } else {
            format!(
                "No source tree was found{location}, so the newest known revision of target {} is \
                 assumed.",
                problem.target.name
            )
        }
    });
}

fn check_project_identity(collector: &mut FindingCollector, project: &ProjectInfo) {
    let target = collector.problem.target;
    let title = &target.title;
    if let Some(marker) = &project.missing_marker {
        collector.add_warning(RuleId::ProjectMismatch, &[], || {
            format!("The source tree does not appear to be {title}: it has no {marker}.")
        });
    } else if let Some(newest) = target.newest_known_version {
        if project.version.is_none_or(|version| version.is_newer_than(newest)) {
            collector.add_note(RuleId::UnknownRevision, &[], || {
                let reason = match project.version {
                    Some(version) => format!("Version {version} is newer than any known version"),
                    None => "The project's version is unknown".to_owned(),
                };
                format!("{reason}, so the rules for {title} {newest} apply.")
            });
        }
    } else if !target.known_revisions.is_empty() && !has_known_revision(project, target) {
        collector.add_note(RuleId::UnknownRevision, &[], || {
            let reason = match &project.revision {
                Some(revision) => format!("Revision {revision} is not a known revision"),
                None => "The project's revision is unknown".to_owned(),
            };
            let known_revisions = join_with_and(&target.known_revisions);
            format!("{reason}, so the rules for {title} at {known_revisions} apply.")
        });
    }
}

fn has_known_revision(project: &ProjectInfo, target: &Target) -> bool {
    project.revision.as_ref().is_some_and(|revision| {
        target.known_revisions.iter().any(|prefix| revision.starts_with(prefix.as_str()))
    })
}

fn check_submodules(collector: &mut FindingCollector, project: &ProjectInfo) -> RuleFlow {
    let empty = &project.empty_submodules;
    let missing = &project.missing_subdirectories;
    if !empty.is_empty() {
        let is_required = collector.problem.target.submodules == Some(RequirementLevel::Required)
            || missing.iter().any(|directory| empty.contains(directory));
        let severity = Severity::from_confirmed(is_required);
        collector.add_finding(severity, RuleId::MissingSubmodules, &[], || {
            format!(
                "Git submodules are not initialized: {}. Run: git submodule update --init \
                 --recursive",
                format_directories(empty)
            )
        })?;
    } else if !missing.is_empty() {
        // The project may download or generate these directories before it adds them.
        collector.add_warning(RuleId::MissingSubmodules, &[], || {
            format!(
                "add_subdirectory refers to directories without a CMakeLists.txt: {}.",
                format_directories(missing)
            )
        });
    }
    Continue(())
}

fn format_directories(directories: &[String]) -> String {
    match directories.split_at_checked(MAX_LISTED_DIRECTORIES) {
        Some((listed, omitted)) if !omitted.is_empty() => {
            format!("{} and {} more", listed.join(", "), omitted.len())
        }
        _ => join_with_and(directories),
    }
}

fn check_git_tags(collector: &mut FindingCollector, project: &ProjectInfo) -> RuleFlow {
    let problem = collector.problem;
    if project.has_git_tags != Some(false) {
        return Continue(());
    }
    collector.add_error(RuleId::MissingPrerequisite, &[], || {
        format!(
            "{} reads its version from git tags, and the source tree has none. Clone it with git, \
             or in a shallow clone run: git fetch --unshallow --tags",
            problem.format_capitalized_title()
        )
    })
}

fn check_in_source_cache(
    collector: &mut FindingCollector,
    selection: &Selection,
    project: &ProjectInfo,
) -> RuleFlow {
    // From 3.13 on, the script passes `-S` and `-B`, and CMake ignores the in-source cache.
    if project.has_in_source_cache
        && collector.problem.target.build_system == BuildSystem::Cmake
        && selection.is_cmake_older_than([3, 13])
    {
        collector.add_error(RuleId::UnmanagedCache, &[], || {
            "The source directory contains a CMakeCache.txt, so CMake before 3.13 would do an \
             in-source build. Delete that file."
                .to_owned()
        })?;
    }
    Continue(())
}

/// Checks that the target's build system can use the `build_dir` setting.
fn check_build_directory(collector: &mut FindingCollector, project: &ProjectInfo) -> RuleFlow {
    let problem = collector.problem;
    let target = problem.target;
    let Some(build_dir) = &problem.settings.build_dir else { return Continue(()) };
    let is_outside = |root: &HostPath| !build_dir.to_absolute(root).starts_with(root);
    let is_safe_for_make = |c: char| c.is_alphanumeric() || "/._-+".contains(c);
    let reason = match target.build_system {
        BuildSystem::Pip => "it always builds in the directory `build`",
        BuildSystem::Make if !build_dir.as_str().chars().all(is_safe_for_make) => {
            "make supports only letters, digits and / . _ - + in paths"
        }
        _ if target.needs_git_tags && project.path.as_ref().is_some_and(is_outside) => {
            "it runs git in the build directory, which must be inside the source tree"
        }
        _ => return Continue(()),
    };
    let flow = collector.add_error(RuleId::ConflictingSettings, &[], || {
        format!("build_dir={build_dir} is not supported for {}: {reason}.", target.title)
    });
    collector.suggest_fix(build_default_directory_fix);
    flow
}

/// Checks that the build directory has no CMake cache from another tool or source directory.
pub fn check_unmanaged_cache(collector: &mut FindingCollector) -> RuleFlow {
    let problem = collector.problem;
    let Some(directory) = &problem.unmanaged_cache_directory else { return Continue(()) };
    let flow = collector.add_error(RuleId::UnmanagedCache, &[], || {
        format!(
            "{directory} contains a CMakeCache.txt that toolfit did not create for this source \
             directory. Its cached values would override the selection."
        )
    });
    if problem.target.build_system.get_required_build_dir().is_none() {
        collector.suggest_fix(build_default_directory_fix);
    }
    flow
}

fn build_default_directory_fix() -> Fix {
    Fix::from_setting(FixKind::Switch, "Use the default build directory.", Setting::BuildDir(None))
}

/// Checks the target's prerequisites whose condition names `component`. They are checked in the
/// slot of that component, so that the solver can disable it. `None` checks all the others.
pub fn check_prerequisites(
    collector: &mut FindingCollector,
    selection: &Selection,
    component: Option<Component>,
) -> RuleFlow {
    let problem = collector.problem;
    let Some(project) = problem.get_project() else { return Continue(()) };
    let subject = component.map(FindingSubject::from);
    for prerequisite in &problem.target.prerequisites {
        // An empty submodule has its own finding.
        if prerequisite.condition.with_component == component
            && let Some(searched_paths) = project.missing_prerequisites.get(&prerequisite.name)
            && !project.empty_submodules.contains(searched_paths)
            && problem.evaluate_condition(&prerequisite.condition, selection)
        {
            collector.add_error(RuleId::MissingPrerequisite, subject.as_slice(), || {
                let purpose = component.map(|used| format!(" for {}", used.get_display_name()));
                format!(
                    "{} requires {}{}, but {} was not found in {searched_paths}. {}",
                    problem.format_capitalized_title(),
                    prerequisite.name,
                    purpose.unwrap_or_default(),
                    prerequisite.marker_file,
                    prerequisite.hint
                )
            })?;
        }
    }
    Continue(())
}

fn check_vcpkg(collector: &mut FindingCollector) -> RuleFlow {
    let problem = collector.problem;
    if !problem.target.needs_vcpkg || problem.get_variable_value("CMAKE_TOOLCHAIN_FILE").is_some() {
        return Continue(());
    }
    let title = problem.format_capitalized_title();
    match problem.machine.vcpkg_installs.as_deref() {
        Some([]) => collector.add_error(RuleId::MissingPrerequisite, &[], || {
            format!("{title} requires vcpkg for its libraries, but no vcpkg root was found.")
        })?,
        Some(_) => {}
        None => collector.add_unknown(RuleId::MissingPrerequisite, &[], || {
            format!("{title} requires vcpkg, and the machine file has no `vcpkg` list.")
        }),
    }
    Continue(())
}

/// Reports the target's notices that have `subject`. The subject of a notice whose condition names
/// a generator is the generator: it is reported in the tools slot, so that the solver can select
/// another one. The other notices have no subject.
pub fn report_target_notices(
    collector: &mut FindingCollector,
    selection: &Selection,
    subject: Option<FindingSubject>,
) {
    let problem = collector.problem;
    for notice in &problem.target.notices {
        let notice_subject = notice.condition.generator.map(|_| FindingSubject::Generator);
        if notice_subject == subject && problem.evaluate_condition(&notice.condition, selection) {
            let severity = notice.severity.unwrap_or(Severity::Note);
            _ = collector.add_finding(severity, RuleId::ProjectNotice, subject.as_slice(), || {
                notice.text.clone()
            });
        }
    }
}
