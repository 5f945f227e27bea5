//! JSON Schemas of the user-editable files, for validation and completion in editors.
//!
//! A schema describes the canonical notation. The parsers are more lenient: they ignore letter
//! case, for example.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use crate::base::{FORMAT_VERSION, string_enum};
use crate::catalog::get_settings_help;
use crate::machine::Machine;
use crate::settings::{BuildType, DebugInfo, Generator, RunOn, SettingKey};
use crate::target::{Target, TargetRegistry};

string_enum! {
    /// A file format that has a schema.
    pub enum SchemaKind: "file kind" {
        Preset = "preset",
        Machine = "machine",
        Target = "target",
    }
}

/// Returns the schema for `kind`. The preset schema includes the project options of all `targets`.
pub fn generate_schema(kind: SchemaKind, targets: &TargetRegistry) -> Schema {
    // Draft 7 is the newest that TOML editor plugins support.
    let generator = SchemaGenerator::new(SchemaSettings::draft07());
    let mut schema = match kind {
        SchemaKind::Preset => build_preset_schema(&generator, targets),
        SchemaKind::Machine => generator.into_root_schema_for::<Machine>(),
        SchemaKind::Target => generator.into_root_schema_for::<Target>(),
    };
    RecursiveTransform(remove_null_default).transform(&mut schema);
    schema.insert("title".into(), format!("toolfit {kind} file").into());
    schema.remove("description");
    if let Some(properties) = schema.get_mut("properties") {
        properties["format"] = json!({ "const": FORMAT_VERSION });
    }
    if schema.get("required").is_none() {
        schema.insert("required".into(), json!(["format"]));
    }
    schema
}

/// TOML has no null, so an editor could not insert a null default.
fn remove_null_default(schema: &mut Schema) {
    if schema.get("default").is_some_and(Value::is_null) {
        schema.remove("default");
    }
}

/// Presets are parsed key by key, so there is no struct to derive this schema from.
fn build_preset_schema(generator: &SchemaGenerator, targets: &TargetRegistry) -> Schema {
    let mut properties = Map::new();
    let mut add_property = |name: &str, description: &str, mut schema: Value| {
        schema["description"] = description.into();
        properties.entry(name.to_ascii_lowercase()).or_insert(schema.clone());
        properties.entry(name).or_insert(schema);
    };
    let target_names: Vec<_> = targets.iter_targets().map(|target| &target.name).collect();
    add_property("description", "The purpose of the preset.", json!({ "type": "string" }));
    add_property("extends", "The preset to inherit settings from.", json!({ "type": "string" }));
    add_property(
        "target",
        "The project that the preset is for.",
        json!({ "type": "string", "examples": target_names }),
    );
    add_property(
        "allow",
        "Rules whose errors are downgraded to warnings.",
        json!({ "type": ["array", "string"] }),
    );
    add_property(
        "define",
        "Additional CMake cache variables.",
        json!({ "type": "object", "additionalProperties": build_any_value_schema() }),
    );
    for key in SettingKey::iter_builtin_keys() {
        let name = key.to_string();
        let help = get_settings_help().get(&name);
        let description = help.map(|help| format!("{} {}", help.summary, help.values));
        add_property(&name, &description.unwrap_or_default(), build_setting_schema(&key));
    }
    for option in targets.iter_targets().flat_map(|target| &target.options) {
        for name in option.list_names() {
            add_property(name, &option.description, build_any_value_schema());
        }
    }
    json_schema!({
        "$schema": generator.settings().meta_schema,
        "type": "object",
        "properties": properties,
        "patternProperties": { r"^define\.": build_any_value_schema() },
        "additionalProperties": false,
    })
}

fn build_any_value_schema() -> Value {
    json!({ "type": ["string", "number", "boolean", "array"] })
}

fn build_enum_schema_with_auto(names: &[&str]) -> Value {
    let values = [&["auto"], names].concat();
    json!({ "enum": values })
}

fn build_setting_schema(key: &SettingKey) -> Value {
    match key {
        SettingKey::Generator => build_enum_schema_with_auto(Generator::NAMES),
        SettingKey::DebugInfo => build_enum_schema_with_auto(DebugInfo::NAMES),
        SettingKey::BuildType => json!({ "enum": BuildType::ALL }),
        SettingKey::RunOn => json!({ "enum": RunOn::ALL }),
        SettingKey::Component(component) => {
            let examples = [&["auto", "on", "off"], component.get_info().kind_names].concat();
            json!({ "type": ["string", "number", "boolean"], "examples": examples })
        }
        _ => build_any_value_schema(),
    }
}
