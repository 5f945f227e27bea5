//! Checks the Python interpreter with its headers, library, NumPy, Boost.Python and packages.

use std::ops::ControlFlow::Continue;

use super::availability::check_missing_parts;
use super::collector::{FindingCollector, RuleFlow};
use super::constraints::{
    check_find_package_version, check_install_constraints, check_version_constraints,
};
use super::dependencies::{
    find_visual_studio_year, has_bundled_libraries, list_prebuilt_dependencies, list_used_libraries,
};
use super::linking::check_link_compatibility;
use crate::base::{Os, Version, join_with_and};
use crate::compatibility::find_known_python_package;
use crate::component::{Compiler, Component, Install, InstallPart, Python, RequirementLevel};
use crate::machine::PythonBuildBackend;
use crate::model::{FindingSubject, Fix, FixKind, Problem, Selection};
use crate::rule_id::RuleId;
use crate::settings::{BuildType, Setting};
use crate::target::{BuildSystem, ConstraintSubject, PythonRequirements};

const PYTHON_SUBJECTS: &[FindingSubject] = &[FindingSubject::PYTHON];

/// The name of both the Python package and the C++ library.
const PROTOBUF: &str = "protobuf";

/// The Python packages that an install is known to be missing.
pub struct MissingPythonPackages<'a> {
    /// The packages that the build needs.
    pub build: Vec<&'a str>,
    /// The packages that importing the built bindings needs.
    pub runtime: Vec<&'a str>,
}

impl<'a> MissingPythonPackages<'a> {
    pub fn into_names(mut self) -> Vec<&'a str> {
        self.build.append(&mut self.runtime);
        self.build
    }
}

/// How the build uses the parts of a Python install.
struct PythonUsage<'a> {
    /// `None` if the target's Python bindings are disabled.
    requirements: Option<&'a PythonRequirements>,
    headers: RequirementLevel,
    numpy: RequirementLevel,
    /// Whether the project is known to run only the interpreter. Otherwise it may link libpython.
    is_interpreter_only: bool,
}

impl<'a> PythonUsage<'a> {
    fn from_problem(problem: &Problem<'a>) -> Self {
        let project = problem.get_project();
        let requirements = find_python_requirements(problem);
        let headers = if requirements.is_some_and(|requirements| requirements.needs_headers) {
            RequirementLevel::Required
        } else {
            project.and_then(|project| project.python_headers).unwrap_or(RequirementLevel::Unused)
        };
        let numpy = requirements
            .and_then(|requirements| requirements.numpy)
            .max(project.and_then(|project| project.numpy))
            .unwrap_or(RequirementLevel::Unused);
        let is_interpreter_only = headers == RequirementLevel::Unused
            && problem.is_required_by_project(Component::Python);
        Self { requirements, headers, numpy, is_interpreter_only }
    }

    fn needs_boost(&self) -> bool {
        self.requirements.is_some_and(|requirements| requirements.needs_boost)
    }

    fn get_part_requirement(&self, part: InstallPart, os: Os) -> RequirementLevel {
        match part {
            // On Linux, only a program that embeds Python links libpython.
            InstallPart::Library if os == Os::Linux && !self.needs_boost() => {
                self.headers.min(RequirementLevel::Optional)
            }
            InstallPart::Headers | InstallPart::Library => self.headers,
            InstallPart::Numpy => self.numpy,
            _ => RequirementLevel::Unused,
        }
    }
}

/// Returns the target's Python requirements, unless its bindings are disabled.
fn find_python_requirements<'a>(problem: &Problem<'a>) -> Option<&'a PythonRequirements> {
    let requirements = &problem.target.python_requirements;
    let enable_variable = requirements.enable_variable.as_ref();
    enable_variable.is_none_or(|name| !problem.is_variable_off(name)).then_some(requirements)
}

/// Both lists of the result are empty if the packages of `python` are unknown.
pub fn list_missing_python_packages<'a>(
    problem: &Problem<'a>,
    python: &Python,
) -> MissingPythonPackages<'a> {
    let backend = problem.get_project().and_then(|project| project.python_build);
    let backend_packages: &[&str] = match backend {
        None => &[],
        Some(PythonBuildBackend::SetupPy) => &["setuptools"],
        Some(PythonBuildBackend::Setuptools) => &["pip", "setuptools"],
        Some(PythonBuildBackend::ScikitBuild) => &["pip", "scikit-build-core"],
    };
    let build_packages = problem.target.python_requirements.build_packages.iter();
    let runtime_packages = find_python_requirements(problem)
        .into_iter()
        .flat_map(|requirements| &requirements.runtime_packages);
    let is_missing = |name: &&str| {
        python.packages.as_ref().is_some_and(|installed| !installed.contains_key(*name))
    };
    MissingPythonPackages {
        build: backend_packages
            .iter()
            .copied()
            .chain(build_packages.map(String::as_str))
            .filter(is_missing)
            .collect(),
        runtime: runtime_packages.map(String::as_str).filter(is_missing).collect(),
    }
}

pub fn check_python(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    let problem = collector.problem;
    let Some(python) = selection.python else { return Continue(()) };
    let subject = FindingSubject::PYTHON;
    check_missing_parts(collector, RuleId::PythonIncomplete, subject, python, |part| match part {
        InstallPart::Program => RequirementLevel::Required,
        _ => RequirementLevel::Unused,
    })?;
    check_install_constraints(collector, ConstraintSubject::Python, python)?;
    check_find_package_version(collector, Component::Python, ConstraintSubject::Python, python)?;
    check_prebuilt_python_version(collector, selection, python)?;
    check_externally_managed(collector, python)?;

    let usage = PythonUsage::from_problem(problem);
    check_missing_parts(collector, RuleId::PythonIncomplete, subject, python, |part| {
        usage.get_part_requirement(part, problem.machine.os)
    })?;
    if !usage.is_interpreter_only {
        check_link_compatibility(collector, selection, subject, python, None)?;
    }
    check_boost_python(collector, python, &usage)?;
    if usage.numpy != RequirementLevel::Unused
        && let Some(version) = python.numpy_version
    {
        check_version_constraints(collector, ConstraintSubject::Numpy, Some(version), || {
            format!("NumPy {version} in {}", python.format_with_path())
        })?;
    }
    check_missing_packages(collector, python)?;
    check_package_versions(collector, python, &usage);
    check_debug_library(collector, selection, python, &usage);
    Continue(())
}

/// Checks that a prebuilt archive exists for `python`. The compiler slot reports a compiler that
/// has no archive at all.
fn check_prebuilt_python_version(
    collector: &mut FindingCollector,
    selection: &Selection,
    python: &Python,
) -> RuleFlow {
    let problem = collector.problem;
    let msc_ver = selection.compiler.and_then(Compiler::get_msc_ver);
    let (Some(msc_ver), Some(version)) = (msc_ver, python.version) else { return Continue(()) };
    let supported: Vec<Version> = list_prebuilt_dependencies(problem)
        .iter()
        .filter(|archive| archive.msc_ver == msc_ver)
        .map(|archive| archive.python_version)
        .collect();
    if supported.is_empty() || supported.iter().any(|&other| version.matches_known_parts(other)) {
        return Continue(());
    }
    let subjects = &[FindingSubject::PYTHON, FindingSubject::COMPILER];
    collector.add_error(RuleId::NoPrebuiltDependencies, subjects, || {
        let toolset = find_visual_studio_year(msc_ver)
            .map_or(format!("_MSC_VER {msc_ver}"), |year| format!("Visual Studio {year}"));
        format!(
            "With {toolset}, {} has prebuilt dependencies only for Python {}; found {}.",
            problem.target.title,
            join_with_and(&supported),
            python.format_with_path()
        )
    })
}

fn check_externally_managed(collector: &mut FindingCollector, python: &Python) -> RuleFlow {
    if collector.problem.target.build_system != BuildSystem::Pip || !python.is_externally_managed {
        return Continue(());
    }
    collector.add_error(RuleId::PythonExternallyManaged, PYTHON_SUBJECTS, || {
        format!(
            "The build runs pip install, but {} is an externally managed environment (PEP 668).",
            python.format_with_path()
        )
    })
}

fn check_boost_python(
    collector: &mut FindingCollector,
    python: &Python,
    usage: &PythonUsage,
) -> RuleFlow {
    let problem = collector.problem;
    let is_missing = problem.machine.is_detected && python.boost_python.is_none();
    if !usage.needs_boost() || !is_missing || has_bundled_libraries(problem) {
        return Continue(());
    }
    let flow = collector.add_error(RuleId::BoostPython, PYTHON_SUBJECTS, || {
        format!("No Boost.Python library was found for {}.", python.format_with_path())
    });
    if let Some(variable) = &problem.target.python_requirements.enable_variable {
        collector.suggest_fix(|| {
            let setting = Setting::from_disabled_variable(variable);
            Fix::from_setting(FixKind::Disable, "Build without the Python bindings.", setting)
        });
    }
    flow
}

fn check_missing_packages(collector: &mut FindingCollector, python: &Python) -> RuleFlow {
    let missing = list_missing_python_packages(collector.problem, python);
    if !missing.build.is_empty() {
        collector.add_error(RuleId::PythonPackages, PYTHON_SUBJECTS, || {
            format!(
                "{} is missing packages that the build requires: {}.",
                python.format_with_path(),
                missing.build.join(", ")
            )
        })?;
    }
    if !missing.runtime.is_empty() {
        collector.add_warning(RuleId::PythonPackages, PYTHON_SUBJECTS, || {
            format!(
                "The bindings will build, but {} is missing packages that they import: {}.",
                python.format_with_path(),
                missing.runtime.join(", ")
            )
        });
    }
    Continue(())
}

/// Checks the version of each installed run-time package, independently of the others.
fn check_package_versions(collector: &mut FindingCollector, python: &Python, usage: &PythonUsage) {
    let (Some(requirements), Some(installed)) = (usage.requirements, &python.packages) else {
        return;
    };
    for name in &requirements.runtime_packages {
        if let Some(name) = find_known_python_package(name)
            && let Some(&version) = installed.get(name)
        {
            let subject = ConstraintSubject::PythonPackage(name);
            _ = check_version_constraints(collector, subject, Some(version), || {
                format!("{name} {version} in {}", python.format_with_path())
            });
            if name == PROTOBUF {
                check_protoc_version(collector, python, version);
            }
        }
    }
}

/// From version 4 on, the protobuf package rejects modules that protoc before 3.19 generated.
fn check_protoc_version(
    collector: &mut FindingCollector,
    python: &Python,
    package_version: Version,
) {
    if package_version.get_major() >= 4
        && let Some((_, Some(library))) = list_used_libraries(collector.problem)
            .find(|(dependency, _)| dependency.name == PROTOBUF)
        && let Some(protoc_version) = library.version
        && protoc_version.is_older_than(Version::new([3, 19]))
    {
        collector.add_warning(RuleId::PythonPackages, PYTHON_SUBJECTS, || {
            format!(
                "The bindings will build, but protobuf {package_version} in {} cannot import the \
                 modules that protoc {protoc_version} generates. Install protobuf 3.20.",
                python.format_with_path()
            )
        });
    }
}

fn check_debug_library(
    collector: &mut FindingCollector,
    selection: &Selection,
    python: &Python,
    usage: &PythonUsage,
) {
    let problem = collector.problem;
    let is_msvc_debug_build = problem.settings.build_type == BuildType::Debug
        && selection.compiler.and_then(Compiler::get_msvc_toolset).is_some();
    if !is_msvc_debug_build || python.has_debug_library == Some(true) {
        return;
    }
    let is_linked = usage.headers != RequirementLevel::Unused
        || (problem.requires_component(Component::Python) && !usage.is_interpreter_only);
    if !is_linked {
        return;
    }
    // This is not an error, because pybind11 and Boost.Python work around it.
    collector.add_warning(RuleId::PythonDebugLibrary, PYTHON_SUBJECTS, || {
        let state = if python.has_debug_library.is_some() { "does not" } else { "may not" };
        format!(
            "In a Debug build, Python.h links the debug library (pythonXY_d.lib), which {} {state} \
             have.",
            python.format_with_path()
        )
    });
    collector.suggest_fix(|| {
        Fix::from_setting(
            FixKind::Switch,
            "Use RelWithDebInfo, which also has debug information.",
            Setting::BuildType(BuildType::RelWithDebInfo),
        )
    });
}
