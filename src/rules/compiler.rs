//! Checks that the C++ compiler is complete and that the project supports it.

use std::ops::ControlFlow::Continue;

use itertools::Itertools;

use super::availability::check_missing_parts;
use super::collector::{FindingCollector, RuleFlow};
use super::constraints::check_install_constraints;
use super::dependencies::{find_visual_studio_year, list_prebuilt_dependencies};
use crate::base::{Version, join_with_and};
use crate::component::{Compiler, CompilerKind, Install, InstallPart, RequirementLevel};
use crate::model::{FindingSubject, Selection};
use crate::rule_id::RuleId;
use crate::target::ConstraintSubject;

const COMPILER_SUBJECTS: &[FindingSubject] = &[FindingSubject::COMPILER];

const VS_2015_MSC_VER: u32 = 1900;

/// The first Windows SDK whose Universal CRT is reported not to compile with Visual Studio 2015.
const FIRST_SDK_WITHOUT_VS_2015: Version = Version::new([10, 0, 26100]);

pub fn check_compiler(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    let Some(compiler) = selection.compiler else { return Continue(()) };
    if let Some(description) = compiler.describe_cross_target() {
        collector.add_error(RuleId::NoCompiler, COMPILER_SUBJECTS, || {
            format!("{} is a {description}.", compiler.format_with_path())
        })?;
    }
    let get_level = |part| match part {
        // These parts have their own findings.
        InstallPart::NativeTarget | InstallPart::Setup => RequirementLevel::Unused,
        _ => RequirementLevel::Required,
    };
    check_missing_parts(
        collector,
        RuleId::NoCompiler,
        FindingSubject::COMPILER,
        compiler,
        get_level,
    )?;
    check_visual_studio_install(collector, compiler);
    check_install_constraints(collector, ConstraintSubject::Compiler(compiler.kind), compiler)?;
    check_prebuilt_toolset(collector, compiler)
}

fn check_visual_studio_install(collector: &mut FindingCollector, compiler: &Compiler) {
    if compiler.missing_parts.contains(&InstallPart::Setup) {
        collector.add_warning(RuleId::NoCompiler, COMPILER_SUBJECTS, || {
            format!(
                "The installation of {} is incomplete. Resume it in the Visual Studio Installer, \
                 or restart Windows.",
                compiler.format_with_path()
            )
        });
    }
    if compiler.kind == CompilerKind::Msvc
        && compiler.path.is_none()
        && compiler.get_visual_studio().is_none()
    {
        collector.add_unknown(RuleId::NoCompiler, COMPILER_SUBJECTS, || {
            format!(
                "The Visual Studio version and path of {} are unknown.",
                compiler.format_label()
            )
        });
    }
    if compiler.get_msc_ver() == Some(VS_2015_MSC_VER)
        && let Some(&newest_sdk) = compiler.windows_sdks.iter().flatten().max()
        && newest_sdk >= FIRST_SDK_WITHOUT_VS_2015
    {
        collector.add_warning(RuleId::WindowsSdkTooNew, COMPILER_SUBJECTS, || {
            format!(
                "{} uses the Universal CRT of the newest Windows SDK, {newest_sdk}, which it is \
                 reported not to compile.",
                compiler.format_with_path()
            )
        });
    }
}

/// Checks that the target has prebuilt dependencies for `compiler`, if it uses any.
fn check_prebuilt_toolset(collector: &mut FindingCollector, compiler: &Compiler) -> RuleFlow {
    let problem = collector.problem;
    let archives = list_prebuilt_dependencies(problem);
    let msc_ver = compiler.get_msc_ver();
    if archives.is_empty() || archives.iter().any(|archive| Some(archive.msc_ver) == msc_ver) {
        return Continue(());
    }
    if compiler.kind == CompilerKind::Msvc && msc_ver.is_none() {
        collector.add_unknown(RuleId::NoPrebuiltDependencies, COMPILER_SUBJECTS, || {
            format!(
                "Cannot check for prebuilt dependencies: the toolset version of {} is unknown.",
                compiler.format_label()
            )
        });
        return Continue(());
    }
    collector.add_error(RuleId::NoPrebuiltDependencies, COMPILER_SUBJECTS, || {
        let years = archives.iter().filter_map(|archive| find_visual_studio_year(archive.msc_ver));
        format!(
            "{} has prebuilt dependencies only for the toolsets of Visual Studio {}; found {}.",
            problem.format_capitalized_title(),
            join_with_and(years.dedup()),
            compiler.format_with_path()
        )
    })
}
