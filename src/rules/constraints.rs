//! Checks versions against the constraints of the target and of the project's own files.

use std::ops::ControlFlow::Continue;

use super::collector::{FindingCollector, RuleFlow};
use super::dependencies::list_used_libraries;
use crate::base::{Version, VersionRange};
use crate::compatibility::find_known_library;
use crate::component::{Component, Install};
use crate::machine::MinimumVersion;
use crate::model::{FindingSubject, Problem, Selection};
use crate::rule_id::{LibraryRules, RuleId, Severity};
use crate::target::{ConstraintSubject, VersionConstraint};

/// The bound of a version range that a version violates.
#[derive(Clone, Copy)]
enum Violation {
    TooOld,
    TooNew,
}

impl Violation {
    /// For an unknown `version`, assumes the maximum if `range` has one.
    fn from_range(range: VersionRange, version: Option<Version>) -> Self {
        let is_too_new = version.map_or(range.max.is_some(), |known| range.is_exceeded_by(known));
        if is_too_new { Self::TooNew } else { Self::TooOld }
    }

    fn get_rule(self, subject: ConstraintSubject) -> RuleId {
        match (subject, self) {
            (ConstraintSubject::Compiler(_), Self::TooOld) => RuleId::CompilerTooOld,
            (ConstraintSubject::Compiler(_), Self::TooNew) => RuleId::CompilerTooNew,
            (ConstraintSubject::Cuda, Self::TooOld) => RuleId::CudaTooOld,
            (ConstraintSubject::Cuda, Self::TooNew) => RuleId::CudaTooNew,
            (ConstraintSubject::Cudnn, Self::TooOld) => RuleId::CudnnTooOld,
            (ConstraintSubject::Cudnn, Self::TooNew) => RuleId::CudnnTooNew,
            (ConstraintSubject::ComputeCapability, _) => RuleId::ArchMissingFeature,
            (ConstraintSubject::Python, _) => RuleId::PythonVersion,
            (ConstraintSubject::PythonPackage(_), _) => RuleId::PythonPackages,
            (ConstraintSubject::Numpy, _) => RuleId::Numpy,
            (ConstraintSubject::Cmake, _) => RuleId::CmakeTooOldForProject,
            (ConstraintSubject::Library(name), Self::TooOld) => {
                LibraryRules::from_library_name(name).not_found
            }
            (ConstraintSubject::Library(name), Self::TooNew) => {
                LibraryRules::from_library_name(name).too_new
            }
        }
    }
}

fn get_finding_subject(subject: ConstraintSubject) -> FindingSubject {
    match subject {
        ConstraintSubject::Compiler(_) => FindingSubject::COMPILER,
        ConstraintSubject::Cuda => FindingSubject::CUDA,
        ConstraintSubject::ComputeCapability => FindingSubject::Arch,
        ConstraintSubject::Cudnn => FindingSubject::CUDNN,
        ConstraintSubject::Python
        | ConstraintSubject::PythonPackage(_)
        | ConstraintSubject::Numpy => FindingSubject::PYTHON,
        ConstraintSubject::Cmake => FindingSubject::Cmake,
        ConstraintSubject::Library(name) => FindingSubject::Library(name),
    }
}

/// Returns the target's constraints on `subject` that apply to this project and OS.
pub fn list_active_constraints<'a>(
    problem: &'a Problem,
    subject: ConstraintSubject,
) -> impl Iterator<Item = &'a VersionConstraint> + 'a {
    let project_version = problem.get_project().and_then(|project| project.version);
    problem.target.version_constraints.iter().filter(move |constraint| {
        constraint.subject == subject
            && constraint.applies_to_project(project_version, problem.machine.os)
            && !is_superseded_by_project(problem, constraint)
    })
}

/// Returns whether the project states its own minimum in place of `constraint`, or does not
/// contain the code that causes it.
fn is_superseded_by_project(problem: &Problem, constraint: &VersionConstraint) -> bool {
    let Some(project) = problem.get_project() else { return false };
    (constraint.max.is_none() && find_project_minimum(problem, constraint.subject).is_some())
        || project.inapplicable_constraints.iter().any(|id| *id == constraint.format_id())
}

/// Returns the minimum version of `subject` that the project's own files state.
fn find_project_minimum<'a>(
    problem: &Problem<'a>,
    subject: ConstraintSubject,
) -> Option<&'a MinimumVersion> {
    problem.get_project()?.minimum_versions.get(subject.as_str())
}

/// Returns the files of `assets/compat/` that work around the constraints that `selection`
/// violates.
pub fn list_required_patches<'a>(problem: &'a Problem, selection: &Selection) -> Vec<&'a str> {
    let mut patches = Vec::new();
    let mut add_patches = |subject, install: &dyn Install| {
        let Some(version) = install.get_version() else { return };
        for constraint in list_active_constraints(problem, subject) {
            if !constraint.get_version_range().contains_version(version) {
                patches.extend(constraint.patch.as_deref());
            }
        }
    };
    for (dependency, library) in list_used_libraries(problem) {
        if let Some(library) = library
            && let Some(known) = find_known_library(&dependency.name)
        {
            add_patches(ConstraintSubject::Library(&known.name), library);
        }
    }
    if let Some(compiler) = selection.compiler {
        add_patches(ConstraintSubject::Compiler(compiler.kind), compiler);
    }
    if let Some(cudnn) = selection.cudnn {
        add_patches(ConstraintSubject::Cudnn, cudnn);
    }
    patches
}

pub fn check_install_constraints(
    collector: &mut FindingCollector,
    subject: ConstraintSubject,
    install: &dyn Install,
) -> RuleFlow {
    check_version_constraints(collector, subject, install.get_version(), || {
        install.format_with_path()
    })
}

/// Checks `version` against every constraint on `subject`. `describe_actual` returns the name of
/// the install or architecture that has `version`.
pub fn check_version_constraints(
    collector: &mut FindingCollector,
    subject: ConstraintSubject,
    version: Option<Version>,
    describe_actual: impl Fn() -> String,
) -> RuleFlow {
    let problem = collector.problem;
    let subjects = &[get_finding_subject(subject)];
    if let Some(minimum) = find_project_minimum(problem, subject)
        && version.is_some_and(|version| version.is_older_than(minimum.version))
    {
        collector.add_error(Violation::TooOld.get_rule(subject), subjects, || {
            format!(
                "{} requires {} {} or newer; found {}.",
                minimum.file,
                subject.get_title(),
                minimum.version,
                describe_actual()
            )
        })?;
    }
    for constraint in list_active_constraints(problem, subject) {
        let range = constraint.get_version_range();
        if version.is_some_and(|version| range.contains_version(version)) {
            continue;
        }
        let rule = Violation::from_range(range, version).get_rule(subject);
        let describe_constraint = || {
            format!(
                "{} requires {} {range}, because {}.",
                problem.format_capitalized_title(),
                subject.get_title(),
                constraint.reason
            )
        };
        if version.is_none() {
            collector.add_unknown(rule, subjects, || {
                format!(
                    "{} The version of {} is unknown.",
                    describe_constraint(),
                    describe_actual()
                )
            });
            // One finding covers every constraint on the same unknown version.
            break;
        }
        if let Some(patch) = &constraint.patch {
            collector.add_note(rule, subjects, || {
                format!(
                    "{} toolfit applies the workaround {patch} for {}.",
                    describe_constraint(),
                    describe_actual()
                )
            });
            continue;
        }
        let severity = Severity::from_confirmed(constraint.is_fatal());
        let flow = collector.add_finding(severity, rule, subjects, || {
            format!("{} Found {}.", describe_constraint(), describe_actual())
        });
        collector.update_last_finding(|finding| {
            finding.expected_output.clone_from(&constraint.expected_output);
        });
        flow?;
    }
    Continue(())
}

/// Checks `install` against the version range of the project's `find_package` calls.
pub fn check_find_package_version(
    collector: &mut FindingCollector,
    component: Component,
    subject: ConstraintSubject,
    install: &dyn Install,
) -> RuleFlow {
    if let Some(project) = collector.problem.get_project()
        && let Some(&range) = project.required_versions.get(&component)
        && let Some(version) = install.get_version()
        && !range.contains_version(version)
    {
        let rule = Violation::from_range(range, Some(version)).get_rule(subject);
        collector.add_error(rule, &[component.into()], || {
            format!(
                "find_package in CMakeLists.txt requires {} {range}; found {}.",
                subject.get_title(),
                install.format_with_path()
            )
        })?;
    }
    Continue(())
}
