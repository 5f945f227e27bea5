//! Translates the `debug_info` setting into CMake variables and MSBuild metadata.

use super::context::PlanContext;
use super::msbuild_files::ItemMetadata;
use super::relocatable::RelocatableString;
use super::variables::{CacheVariable, VariableGroup};
use crate::settings::{BuildType, DebugInfo};

/// Returns the MSVC flag for `format`, with a leading space.
fn get_debug_info_flag(format: DebugInfo) -> &'static str {
    match format {
        DebugInfo::None => "",
        DebugInfo::Embedded => " /Z7",
        DebugInfo::Pdb => " /Zi",
    }
}

/// Returns the CMake variables for `debug_info`. `msbuild_globals` is the value of
/// `CMAKE_VS_GLOBALS`, if the setting also requires a property sheet.
pub fn build_debug_info_variables(
    context: &PlanContext,
    msbuild_globals: Option<RelocatableString>,
) -> Vec<CacheVariable> {
    let selection = context.selection;
    let Some(format) = context.problem.resolve_debug_info(selection) else {
        return Vec::new();
    };
    // `FindCUDA` passes the C++ flags to nvcc's host compiler, and ignores the format variable.
    let supports_format_variable = selection.cmake.is_some_and(|cmake| cmake.version.is_some())
        && !selection.is_cmake_older_than([3, 25])
        && !(context.problem.target.uses_find_cuda && selection.cuda.is_some());
    let format_name = match format {
        DebugInfo::Embedded if supports_format_variable => "Embedded",
        DebugInfo::Pdb if supports_format_variable => "ProgramDatabase",
        _ => "",
    };
    let mut group =
        VariableGroup::new(format!("debug_info={format}. Also applies to nvcc's host compiler."));
    group.add_variable("CMAKE_MSVC_DEBUG_INFORMATION_FORMAT", format_name);
    group.add_variable("CMAKE_POLICY_DEFAULT_CMP0141", "NEW");
    group.add_if_some("CMAKE_VS_GLOBALS", msbuild_globals);
    if !supports_format_variable {
        add_compiler_flags(context, format, &mut group);
    }
    group.into_variables()
}

/// Adds CMake's default MSVC flags for the build type, with `/Zi` replaced according to `format`.
fn add_compiler_flags(context: &PlanContext, format: DebugInfo, group: &mut VariableGroup) {
    let build_type = context.problem.settings.build_type;
    let (default_flags, defines) = match build_type {
        BuildType::Release => ("/MD /O2 /Ob2", " -DNDEBUG"),
        BuildType::RelWithDebInfo => ("/MD /O2 /Ob1", " -DNDEBUG"),
        BuildType::Debug => ("/MDd /Ob0 /Od /RTC1", ""),
    };
    let flags = format!("{default_flags}{}", get_debug_info_flag(format));
    let suffix = build_type.as_str().to_uppercase();
    for language in ["C", "CXX"] {
        group
            .add_variable(&format!("CMAKE_{language}_FLAGS_{suffix}"), format!("{flags}{defines}"));
    }
    if context.selection.cuda.is_some() && !context.problem.target.uses_find_cuda {
        let nvcc_flags = format!("-Xcompiler=\"{}\"{defines}", flags.replace('/', "-"));
        group.add_variable(&format!("CMAKE_CUDA_FLAGS_{suffix}"), nvcc_flags);
    }
}

/// Returns the MSBuild item metadata for `debug_info`.
pub fn build_debug_info_metadata(context: &PlanContext) -> Vec<ItemMetadata> {
    const FORMAT_METADATA: &str = "DebugInformationFormat";

    let Some(format) = context.problem.resolve_debug_info(context.selection) else {
        return Vec::new();
    };
    let format_name = match format {
        DebugInfo::None => "None",
        DebugInfo::Embedded => "OldStyle",
        DebugInfo::Pdb => "ProgramDatabase",
    };
    let mut metadata =
        vec![ItemMetadata::from_expression("ClCompile", FORMAT_METADATA, format_name)];
    let zi_templates =
        context.selection.cuda.and_then(|cuda| cuda.zi_templates.as_deref()).unwrap_or_default();
    if zi_templates.is_empty() {
        metadata.push(ItemMetadata::from_expression(
            "CudaCompile",
            FORMAT_METADATA,
            "InheritFromHost",
        ));
    }
    // MSBuild has already expanded each command line template into the next, so redefine them all.
    for template in zi_templates {
        let text = template.text.replace(" /Zi", get_debug_info_flag(format));
        metadata.push(ItemMetadata::from_expression(&template.item_type, &template.name, &text));
    }
    metadata
}
