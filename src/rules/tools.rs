//! Checks CMake and the build tool against the project and the CUDA toolkit.

use std::ops::ControlFlow::Continue;

use super::availability::check_completeness;
use super::collector::{FindingCollector, RuleFlow};
use super::project::report_target_notices;
use super::toolkit::uses_unlisted_toolkit;
use super::visual_studio::check_visual_studio_generator;
use crate::base::Version;
use crate::component::{Compiler, Cuda, Install, InstallPart, Tool};
use crate::model::{FindingSubject, Selection};
use crate::rule_id::RuleId;
use crate::settings::Generator;
use crate::target::BuildSystem;

const CMAKE_SUBJECTS: &[FindingSubject] = &[FindingSubject::Cmake];
const GENERATOR_SUBJECTS: &[FindingSubject] = &[FindingSubject::Generator];

pub fn check_tools(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    let problem = collector.problem;
    let build_system = problem.target.build_system;
    if let Some(required) = build_system.get_required_generator()
        && required != selection.generator
    {
        collector.add_error(RuleId::UnsupportedGenerator, GENERATOR_SUBJECTS, || {
            format!(
                "{} requires generator={required}, not {}.",
                problem.format_capitalized_title(),
                selection.generator
            )
        })?;
    }
    if build_system.runs_cmake() {
        // An error in CMake does not cause one in the generator, so both are reported.
        _ = check_cmake(collector, selection);
    }
    report_target_notices(collector, selection, Some(FindingSubject::Generator));
    match selection.generator {
        Generator::VisualStudio => check_visual_studio_generator(collector, selection),
        // MSVC includes NMake.
        Generator::Make if selection.compiler.and_then(Compiler::get_msvc_toolset).is_some() => {
            Continue(())
        }
        _ => check_build_tool(collector, selection),
    }
}

fn check_cmake(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    let problem = collector.problem;
    let Some(cmake) = selection.cmake else {
        if problem.machine.is_tool_absent("cmake") {
            return collector
                .add_error(RuleId::NoCmake, CMAKE_SUBJECTS, || "CMake was not found.".to_owned());
        }
        collector.add_unknown(RuleId::NoCmake, CMAKE_SUBJECTS, || {
            "The machine file has no `tool` list. The script runs CMake and the build tool from \
             PATH."
                .to_owned()
        });
        return Continue(());
    };
    check_completeness(collector, RuleId::NoCmake, FindingSubject::Cmake, cmake)?;
    match cmake.version {
        Some(version) => check_cmake_version(collector, selection, cmake, version)?,
        None => collector.add_unknown(RuleId::CmakeTooOldForProject, CMAKE_SUBJECTS, || {
            "The CMake version is unknown.".to_owned()
        }),
    }
    Continue(())
}

fn check_cmake_version(
    collector: &mut FindingCollector,
    selection: &Selection,
    cmake: &Tool,
    version: Version,
) -> RuleFlow {
    let problem = collector.problem;
    let uses_cuda = selection.cuda.is_some() || uses_unlisted_toolkit(problem);
    let cuda_minimum =
        if uses_cuda { problem.target.minimum_cmake_version_with_cuda } else { None };
    if let Some(minimum) = problem.get_minimum_cmake_version().max(cuda_minimum)
        && version.is_older_than(minimum)
    {
        collector.add_error(RuleId::CmakeTooOldForProject, CMAKE_SUBJECTS, || {
            format!(
                "{} requires CMake {minimum} or newer; found {}.",
                problem.format_capitalized_title(),
                cmake.format_with_path()
            )
        })?;
    }
    if version.get_major() >= 4 && problem.has_removed_policies() {
        collector.add_note(RuleId::CmakePolicies, CMAKE_SUBJECTS, || {
            format!(
                "{} has removed compatibility with CMake before 3.5, so toolfit sets \
                 CMAKE_POLICY_VERSION_MINIMUM=3.5.",
                cmake.format_label()
            )
        });
    }
    if selection.is_cmake_older_than([3, 20]) && problem.target.build_system == BuildSystem::Cmake {
        collector.add_note(RuleId::CmakeTooOldForPresets, CMAKE_SUBJECTS, || {
            format!(
                "{} does not support build presets, so CMakeUserPresets.json is not generated.",
                cmake.format_label()
            )
        });
    }
    if let Some(cuda) = selection.cuda {
        check_cmake_cuda_support(collector, selection, cuda);
    }
    Continue(())
}

fn check_cmake_cuda_support(collector: &mut FindingCollector, selection: &Selection, cuda: &Cuda) {
    let problem = collector.problem;
    let subjects = &[FindingSubject::Cmake, FindingSubject::CUDA];
    let uses_find_cuda = problem.target.uses_find_cuda;
    let release = cuda.get_release();
    if uses_find_cuda
        && release >= Some(Version::new([10]))
        && selection.is_cmake_older_than([3, 12, 2])
    {
        collector.add_warning(RuleId::CmakeTooOldForCuda, subjects, || {
            format!(
                "FindCUDA in {} requires cublas_device, which {} no longer includes. CMake 3.12.2 \
                 fixes this.",
                selection.format_cmake_name(),
                cuda.format_label()
            )
        });
    } else if !uses_find_cuda && selection.is_cmake_older_than([3, 8]) {
        collector.add_warning(RuleId::CmakeTooOldForCuda, subjects, || {
            format!(
                "The CUDA language requires CMake 3.8 or newer; found {}.",
                selection.format_cmake_name()
            )
        });
    } else if problem.get_minimum_cmake_version() >= Some(Version::new([3, 25]))
        && selection.is_cmake_older_than([3, 25, 2])
        && (release >= Some(Version::new([12, 9]))
            || cuda.missing_parts.contains(&InstallPart::Cublas))
    {
        collector.add_warning(RuleId::CmakeTooOldForCuda, subjects, || {
            format!(
                "find_package(CUDAToolkit) in {} fails without nvToolsExt, which {} does not \
                 include. CMake 3.25.2 fixes this.",
                selection.format_cmake_name(),
                cuda.format_label()
            )
        });
    }
}

fn check_build_tool(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    if let Some(tool) = selection.build_tool {
        return check_completeness(collector, RuleId::NoGenerator, FindingSubject::Generator, tool);
    }
    let machine = collector.problem.machine;
    let name = selection.generator.as_str();
    if machine.is_tool_absent(name) {
        collector.add_error(RuleId::NoGenerator, GENERATOR_SUBJECTS, || {
            format!("The build tool {name} was not found.")
        })?;
    } else if machine.tools.is_some() {
        collector.add_unknown(RuleId::NoGenerator, GENERATOR_SUBJECTS, || {
            format!("The machine file does not list the build tool {name}.")
        });
    }
    Continue(())
}
