//! Parses one configure preset of `CMakePresets.json` or `CMakeUserPresets.json`.

use std::collections::HashMap;
use std::path::Path;
use std::{mem, slice};

use indexmap::IndexMap;
use serde_json::Value;

use super::entry::{ImportStatus, ImportedSetting, SettingOrigin};
use super::options::ImportOptions;
use crate::base::{InputError, ParseError, TextDocument};

const MAX_INHERITED_PRESETS: usize = 64;

/// The fields of a preset that do not affect the build.
const METADATA_FIELDS: [&str; 7] =
    ["name", "displayName", "description", "hidden", "inherits", "vendor", "condition"];

/// Returns the entries of the preset `options.configuration_name`, including inherited ones. The
/// name is optional if `document` has exactly one visible preset.
pub fn read_cmake_preset(
    document: &TextDocument,
    options: &ImportOptions,
) -> Result<Vec<ImportedSetting>, InputError> {
    let mut presets = parse_configure_presets(document)?;
    let visible_names: Vec<String> = presets
        .iter()
        .filter(|preset| preset["hidden"] != true)
        .filter_map(|preset| Some(preset["name"].as_str()?.to_owned()))
        .collect();
    let name = match (options.configuration_name, visible_names.as_slice()) {
        (Some(name), _) => name,
        (None, [only_name]) => only_name,
        (None, names) => {
            let message =
                format!("contains these presets: {}. Select one with --pick", names.join(", "));
            return Err(InputError::new(&document.name, message));
        }
    };

    // `CMakeUserPresets.json` implicitly includes `CMakePresets.json`.
    let path = Path::new(&document.name);
    let project_presets_path = path.with_file_name("CMakePresets.json");
    if project_presets_path != path
        && let Some(project_presets) = (options.read_document)(&project_presets_path)?
    {
        presets.extend(parse_configure_presets(&project_presets)?);
    }
    // Reversed, so that the first of several presets with the same name is retained.
    let presets_by_name: HashMap<&str, &Value> = presets
        .iter()
        .rev()
        .filter_map(|preset| Some((preset["name"].as_str()?, preset)))
        .collect();
    if !presets_by_name.contains_key(name) {
        let error = ParseError::from_unknown_value("preset", name, &visible_names);
        return Err(InputError::new("--pick", error));
    }
    collect_inherited_entries(name, &presets_by_name)
        .map_err(|error| InputError::new(&document.name, error))
}

fn parse_configure_presets(document: &TextDocument) -> Result<Vec<Value>, InputError> {
    let mut json: Value = serde_json::from_str(&document.text)
        .map_err(|error| InputError::new(&document.name, format!("invalid JSON: {error}")))?;
    let presets = json.get_mut("configurePresets").and_then(Value::as_array_mut);
    Ok(presets.map(mem::take).unwrap_or_default())
}

/// Visits the preset `root_name` and its ancestors depth first. The first definition of a variable
/// takes precedence, as in CMake.
fn collect_inherited_entries(
    root_name: &str,
    presets_by_name: &HashMap<&str, &Value>,
) -> Result<Vec<ImportedSetting>, ParseError> {
    let mut entries = IndexMap::new();
    let mut pending_names = vec![root_name];
    let mut visited_names = Vec::new();
    while let Some(name) = pending_names.pop() {
        if visited_names.len() == MAX_INHERITED_PRESETS {
            return Err(ParseError(format!(
                "preset `{root_name}` inherits from more than {MAX_INHERITED_PRESETS} presets"
            )));
        }
        if visited_names.contains(&name) {
            continue;
        }
        visited_names.push(name);
        let preset = presets_by_name[name];
        for entry in parse_preset_fields(preset) {
            entries.entry(entry.name.clone()).or_insert(entry);
        }
        // `inherits` is a string or an array of strings.
        let inherits = &preset["inherits"];
        let parents = inherits.as_array().map_or(slice::from_ref(inherits), Vec::as_slice);
        for parent_name in parents.iter().rev().filter_map(Value::as_str) {
            if presets_by_name.contains_key(parent_name) {
                pending_names.push(parent_name);
            } else {
                let mut entry =
                    ImportedSetting::new("inherits", parent_name, None, SettingOrigin::Script);
                entry
                    .set_status(ImportStatus::Unsupported, "the preset is defined in another file");
                entries.insert(format!("inherits {parent_name}"), entry);
            }
        }
    }
    Ok(entries.into_values().collect())
}

fn parse_preset_fields(preset: &Value) -> Vec<ImportedSetting> {
    use SettingOrigin::{Script, User};

    let mut entries = Vec::new();
    for (field, value) in preset.as_object().into_iter().flatten() {
        match field.as_str() {
            "cacheVariables" => entries.extend(parse_variables(value, User)),
            "environment" => entries.extend(parse_variables(value, Script)),
            "generator" => entries.push(create_entry("CMAKE_GENERATOR", value, Script)),
            "installDir" => entries.push(create_entry("CMAKE_INSTALL_PREFIX", value, User)),
            "toolchainFile" => entries.push(create_entry("CMAKE_TOOLCHAIN_FILE", value, User)),
            "toolset" => entries.extend(split_toolset(&create_entry(field, value, Script))),
            field if METADATA_FIELDS.contains(&field) => {}
            field => entries.push(create_entry(field, value, Script)),
        }
    }
    entries
}

fn parse_variables(object: &Value, origin: SettingOrigin) -> impl Iterator<Item = ImportedSetting> {
    let variables = object.as_object().into_iter().flatten();
    variables.map(move |(name, value)| create_entry(name, value, origin))
}

/// `value` is either the value itself or an object with a `value` field.
fn create_entry(name: &str, value: &Value, origin: SettingOrigin) -> ImportedSetting {
    let value = value.get("value").unwrap_or(value);
    let text = match value {
        Value::String(text) => text,
        Value::Bool(true) => "ON",
        Value::Bool(false) => "OFF",
        Value::Null => "",
        other => &other.to_string(),
    };
    let mut entry = ImportedSetting::new(name, text, None, origin);
    let has_macro = ["${", "$env{", "$penv{"].iter().any(|prefix| text.contains(prefix));
    if value.is_null() {
        entry.set_status(ImportStatus::Ignored, "the preset unsets the variable");
    } else if has_macro && name != "binaryDir" {
        entry.set_status(ImportStatus::Unsupported, "the value contains a preset macro");
    }
    entry
}

/// Splits a toolset specification such as `v143,version=14.38,cuda=12.4` into one entry per field.
fn split_toolset(toolset: &ImportedSetting) -> Vec<ImportedSetting> {
    let create_variable =
        |name: &str, value: &str| ImportedSetting::new(name, value, None, SettingOrigin::Script);
    let parse_field = |field: &str| match field.split_once('=') {
        Some(("cuda", version)) => create_variable("CUDA_VERSION", version),
        Some(("version", version)) => {
            create_variable("CMAKE_CXX_COMPILER", &format!("MSVC/{version}"))
        }
        _ => ImportedSetting {
            name: format!("toolset {field}"),
            value: String::new(),
            ..toolset.clone()
        },
    };
    toolset.value.split(',').map(parse_field).collect()
}
