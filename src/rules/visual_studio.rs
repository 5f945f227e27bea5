//! Checks the Visual Studio generator against the compiler, CMake and CUDA's MSBuild integration.

use std::ops::ControlFlow::Continue;

use super::collector::{FindingCollector, RuleFlow};
use crate::base::Os;
use crate::compatibility::VisualStudio;
use crate::component::{Compiler, CompilerKind, Cuda, Install, InstallPart};
use crate::machine::Machine;
use crate::model::{FindingSubject, Problem, Selection};
use crate::rule_id::RuleId;
use crate::target::BuildSystem;

/// Where the Visual Studio generator finds CUDA's MSBuild files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CudaToolsetSource {
    /// The CUDA installer has copied them into Visual Studio.
    Installed,
    /// The build is pointed at the copy in the toolkit.
    FromToolkit,
    /// The toolkit's copy is unusable, and it is unknown whether Visual Studio has them.
    Unknown,
    /// The toolkit's copy is unusable, and Visual Studio does not have them.
    Missing,
}

/// Returns `None` if the build does not need CUDA's MSBuild files.
pub fn find_cuda_toolset_source(
    problem: &Problem,
    selection: &Selection,
) -> Option<CudaToolsetSource> {
    if problem.target.uses_find_cuda {
        return None;
    }
    let cuda = selection.cuda?;
    let is_toolkit_copy_usable = !cuda.missing_parts.contains(&InstallPart::Msbuild)
        && !selection.is_cmake_older_than([3, 21])
        && cuda.path.as_ref().is_none_or(|path| !path.as_str().contains(','));
    Some(match is_integration_installed(selection.compiler?, cuda) {
        Some(true) => CudaToolsetSource::Installed,
        _ if is_toolkit_copy_usable => CudaToolsetSource::FromToolkit,
        Some(false) => CudaToolsetSource::Missing,
        None => CudaToolsetSource::Unknown,
    })
}

/// Returns whether the Visual Studio of `compiler` has the MSBuild files of `cuda`, or `None` if
/// neither install records it.
fn is_integration_installed(compiler: &Compiler, cuda: &Cuda) -> Option<bool> {
    if let Some(releases) = &compiler.cuda_integrations {
        return Some(cuda.get_release().is_some_and(|release| releases.contains(&release)));
    }
    let years = cuda.vs_integration.as_ref()?;
    let compiler_year = compiler.get_visual_studio().map(|visual_studio| visual_studio.year);
    Some(years.iter().any(|year| Some(year.get_major()) == compiler_year))
}

pub fn check_visual_studio_generator(
    collector: &mut FindingCollector,
    selection: &Selection,
) -> RuleFlow {
    let os = collector.problem.machine.os;
    if os != Os::Windows {
        collector.add_error(RuleId::UnsupportedGenerator, &[FindingSubject::Generator], || {
            format!("generator=visual-studio is not available on {}.", os.get_display_name())
        })?;
    }
    let Some(compiler) = selection.compiler else { return Continue(()) };
    let subjects = &[FindingSubject::Generator, FindingSubject::COMPILER];
    if compiler.kind != CompilerKind::Msvc {
        collector.add_error(RuleId::UnsupportedGenerator, subjects, || {
            format!("generator=visual-studio requires MSVC; found {}.", compiler.format_with_path())
        })?;
    }
    let Some(visual_studio) = compiler.get_visual_studio() else {
        return collector.add_error(RuleId::UnsupportedGenerator, subjects, || {
            format!(
                "Cannot determine the CMake generator name: the Visual Studio version of {} is \
                 unknown.",
                compiler.format_with_path()
            )
        });
    };
    check_cmake_support(collector, selection, compiler, visual_studio)?;
    check_cuda_integration(collector, selection, visual_studio)
}

fn check_cmake_support(
    collector: &mut FindingCollector,
    selection: &Selection,
    compiler: &Compiler,
    visual_studio: &VisualStudio,
) -> RuleFlow {
    let Some(cmake_version) = selection.cmake.and_then(|cmake| cmake.version) else {
        return Continue(());
    };
    let machine = collector.problem.machine;
    let year = visual_studio.year;
    let added_in = visual_studio.generator_added_in;
    let mut report_error = |rule, describe_requirement: &dyn Fn() -> String| {
        collector.add_error(rule, &[FindingSubject::Generator, FindingSubject::Cmake], || {
            format!("{}; found {}.", describe_requirement(), selection.format_cmake_name())
        })
    };
    if cmake_version.is_older_than(added_in) {
        report_error(RuleId::CmakeTooOldForGenerator, &|| {
            format!("The Visual Studio {year} generator requires CMake {added_in} or newer")
        })
    } else if let Some(removed_in) = visual_studio.generator_removed_in
        && !cmake_version.is_older_than(removed_in)
    {
        report_error(RuleId::CmakeRemovedGenerator, &|| {
            format!("The Visual Studio {year} generator was removed in CMake {removed_in}")
        })
    } else if compiler.unregistered_version.is_some() && selection.is_cmake_older_than([3, 23]) {
        report_error(RuleId::CmakeTooOldForGenerator, &|| {
            "A Visual Studio instance that is not registered with the Visual Studio Installer \
             requires CMake 3.23 or newer"
                .to_owned()
        })
    } else if selection.is_cmake_older_than([3, 12]) && has_other_default_toolset(machine, compiler)
    {
        report_error(RuleId::CmakeTooOldForGenerator, &|| {
            format!(
                "Selecting {} instead of the default toolset requires CMake 3.12 or newer",
                compiler.format_label()
            )
        })
    } else {
        Continue(())
    }
}

/// Returns whether the same Visual Studio instance defaults to a newer version of the same platform
/// toolset as `compiler`.
fn has_other_default_toolset(machine: &Machine, compiler: &Compiler) -> bool {
    let get_toolset_year =
        |compiler: &Compiler| compiler.get_toolset_visual_studio().map(|release| release.year);
    compiler.is_default_toolset != Some(true)
        && machine.compilers.iter().flatten().any(|other| {
            other.kind == compiler.kind
                && other.path == compiler.path
                && other.visual_studio == compiler.visual_studio
                && get_toolset_year(other) == get_toolset_year(compiler)
                && other.version > compiler.version
        })
}

fn check_cuda_integration(
    collector: &mut FindingCollector,
    selection: &Selection,
    visual_studio: &VisualStudio,
) -> RuleFlow {
    let problem = collector.problem;
    let (Some(cuda), Some(source)) = (selection.cuda, find_cuda_toolset_source(problem, selection))
    else {
        return Continue(());
    };
    let subjects = &[FindingSubject::Generator, FindingSubject::CUDA];
    let year = visual_studio.year;
    let describe_integration =
        || format!("The Visual Studio {year} integration of {}", cuda.format_with_path());
    match source {
        CudaToolsetSource::Installed => {}
        CudaToolsetSource::FromToolkit => {
            collector.add_note(RuleId::VsIntegration, subjects, || {
                let is_cmake = problem.target.build_system == BuildSystem::Cmake;
                format!(
                    "{} was not detected, so the build uses the MSBuild files in the toolkit{}.",
                    describe_integration(),
                    if is_cmake { " (-T cuda=PATH)" } else { "" }
                )
            })
        }
        CudaToolsetSource::Unknown => {
            collector.add_unknown(RuleId::VsIntegration, subjects, || {
                format!("{} may not be installed.", describe_integration())
            })
        }
        CudaToolsetSource::Missing if cuda.missing_parts.contains(&InstallPart::Msbuild) => {
            collector.add_error(RuleId::VsIntegration, subjects, || {
                format!(
                    "{} is not installed, and the toolkit contains no MSBuild files.",
                    describe_integration()
                )
            })?;
        }
        CudaToolsetSource::Missing => {
            let subjects =
                &[FindingSubject::Generator, FindingSubject::CUDA, FindingSubject::Cmake];
            collector.add_error(RuleId::VsIntegration, subjects, || {
                format!(
                    "{} is not installed. Using the MSBuild files in the toolkit requires a \
                     toolkit path without commas and CMake 3.21 or newer; found {}.",
                    describe_integration(),
                    selection.format_cmake_name()
                )
            })?;
        }
    }
    Continue(())
}
