//! Builds toolfit's entries for `CMakeUserPresets.json`.

use serde_json::{Map, Value, json};

use crate::base::{Cpu, Os, join_with_and};
use crate::cmake::compute_preset_checksum;
use crate::layout::{CMD_ENVIRONMENT_FILE, format_cmake_preset_name, get_preset_file_path};
use crate::plan::{Plan, RelocatableString};

/// Returns the configure preset and the build preset for `plan`.
pub fn build_cmake_presets(plan: &Plan) -> [Value; 2] {
    let name = format_cmake_preset_name(&plan.preset_name);
    let mut build_preset =
        json!({ "name": name, "configurePreset": name, "configuration": plan.build_type.as_str() });
    if let Some(job_count) = plan.job_count {
        build_preset["jobs"] = job_count.into();
    }
    [build_configure_preset(plan, &name), build_preset].map(|mut preset| {
        let checksum = compute_preset_checksum(&preset);
        preset["vendor"] = json!({ "toolfit": { "os": plan.os, "checksum": checksum } });
        preset
    })
}

fn build_configure_preset(plan: &Plan, name: &str) -> Value {
    let mut preset = json!({
        "name": name,
        "displayName": format!("toolfit: {}", plan.preset_name),
        "description": format_description(plan),
        "generator": plan.generator.name,
        "binaryDir": render_preset_value(&plan.build_dir),
    });
    if let Some(cmake_path) = &plan.cmake_path {
        preset["cmakeExecutable"] = cmake_path.to_forward_slashes().into();
    }
    if let Some(platform) = plan.generator.platform {
        preset["architecture"] = platform.into();
        if let Some(toolset) = &plan.generator.toolset {
            preset["toolset"] = toolset.as_str().into();
        }
    } else if let Some(vcvars) = &plan.environment.vcvars {
        // CMake ignores `external` values. An IDE uses them to set up the MSVC environment.
        let cpu = if vcvars.cpu == Cpu::X64 { "x64" } else { vcvars.cpu.as_str() };
        preset["architecture"] = json!({ "value": cpu, "strategy": "external" });
        if let Some(version) = vcvars.toolset_version {
            preset["toolset"] =
                json!({ "value": format!("version={version}"), "strategy": "external" });
        }
    }
    preset["cacheVariables"] = plan
        .cache_variables
        .iter()
        .map(|variable| (variable.name.clone(), render_preset_value(&variable.value)))
        .collect();
    preset["environment"] = build_preset_environment(plan).into();
    // The variables cover every way of finding a component, and a project reads only some of them.
    preset["warnings"] = json!({ "unusedCli": false });
    preset
}

fn format_description(plan: &Plan) -> String {
    let install_rows = plan.summary_rows.iter().filter(|row| row.path.is_some());
    let installs = join_with_and(install_rows.map(|row| row.value.as_str()));
    let mut description = format!("Written by toolfit: {installs}.");
    if plan.generator.platform.is_none()
        && let Some(vcvars) = &plan.environment.vcvars
    {
        description += &format!(
            " Outside an IDE, first run {} or \"{}\" {} in the same command prompt.",
            get_preset_file_path(&plan.preset_name, CMD_ENVIRONMENT_FILE).replace('/', r"\"),
            vcvars.vcvarsall,
            vcvars.args.join(" ")
        );
    }
    description
}

fn build_preset_environment(plan: &Plan) -> Map<String, Value> {
    let environment = &plan.environment;
    let mut variables = Map::new();
    // `null` would keep the inherited value. CMake treats an empty variable as unset.
    for name in &environment.cleared_variables {
        variables.insert(name.clone(), "".into());
    }
    for (name, value) in &environment.variables {
        variables.insert(name.clone(), render_preset_value(value).into());
    }
    let separator = plan.os.get_path_list_separator();
    let path_prefix: String = environment
        .path_entries
        .iter()
        .map(|directory| format!("{}{separator}", escape_preset_macros(directory.as_str())))
        .collect();
    let path_suffix = if plan.os == Os::Windows { "" } else { ":/usr/bin:/bin" };
    variables.insert("PATH".into(), format!("{path_prefix}$penv{{PATH}}{path_suffix}").into());
    // MSBuild would use an inherited `Platform` as the target platform.
    if plan.generator.platform.is_some() {
        variables.insert("Platform".into(), "".into());
    }
    variables
}

fn escape_preset_macros(text: &str) -> String {
    text.replace('$', "${dollar}")
}

fn render_preset_value(value: &RelocatableString) -> String {
    value.render_segments(escape_preset_macros, |path| {
        format!("${{sourceDir}}/{}", escape_preset_macros(path))
    })
}
