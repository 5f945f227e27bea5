//! Edits toolfit's entries in `CMakeUserPresets.json`, preserving all other content.

use jsonc_parser::cst::{CstArray, CstInputValue, CstRootNode};
use serde_json::Value;

use crate::base::{ChecksumStatus, Os, compute_digest};

/// The first schema version with build presets. CMake 3.20 and newer support it.
const PRESETS_SCHEMA_VERSION: u64 = 2;
const PRESET_LIST_KEYS: [&str; 2] = ["configurePresets", "buildPresets"];

/// Returns whether the presets file `text` defines or references a preset called `name`.
pub fn contains_preset_name(text: &str, name: &str) -> bool {
    text.contains(&format!("\"{name}\""))
}

/// Returns the checksum of the preset `entry`. It does not depend on formatting or key order, which
/// an editor may change.
pub fn compute_preset_checksum(entry: &Value) -> String {
    let mut entry = entry.clone();
    // `vendor` stores the checksum itself. If another tool has added a key to it, it is hashed too,
    // so that the entry counts as modified.
    if entry["vendor"].as_object().is_some_and(|vendors| vendors.len() == 1)
        && let Some(fields) = entry.as_object_mut()
    {
        fields.remove("vendor");
    }
    entry.sort_all_objects();
    compute_digest(&entry.to_string())
}

/// The reason why an existing presets file cannot be edited.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("is not a valid CMake presets file: {0}")]
pub struct MalformedPresetsError(String);

impl MalformedPresetsError {
    fn new(reason: impl ToString) -> Self {
        Self(reason.to_string())
    }
}

pub struct MergedPresets {
    pub text: String,
    /// The checksum status of the replaced entries. `Valid` if there were none.
    pub replaced_status: ChecksumStatus,
    /// The operating system that the replaced entries were generated for.
    pub replaced_os: Option<Os>,
}

/// Replaces the presets called `name` in the file content `existing` with `entries`, which are a
/// configure preset and a build preset. If `entries` is `None`, only removes them.
pub fn merge_cmake_presets(
    existing: Option<&[u8]>,
    name: &str,
    entries: Option<&[Value; 2]>,
) -> Result<MergedPresets, MalformedPresetsError> {
    let (text, _, has_invalid_bytes) = encoding_rs::UTF_8.decode(existing.unwrap_or_default());
    if has_invalid_bytes {
        return Err(MalformedPresetsError::new("invalid UTF-8"));
    }
    let text = if text.trim().is_empty() { "{}\n" } else { &text };
    // The CST parser is more lenient than CMake, so parse the text as strict JSON first.
    let original: Value = serde_json::from_str(text).map_err(MalformedPresetsError::new)?;
    let tree = CstRootNode::parse(text, &Default::default()).map_err(MalformedPresetsError::new)?;
    let root = tree
        .object_value()
        .ok_or_else(|| MalformedPresetsError::new("the top-level value is not a JSON object"))?;
    match root.get("version") {
        None => {
            root.insert(0, "version", PRESETS_SCHEMA_VERSION.into());
        }
        Some(version) if original["version"].as_u64() < Some(PRESETS_SCHEMA_VERSION) => {
            version.set_value(PRESETS_SCHEMA_VERSION.into());
        }
        Some(_) => {}
    }

    let mut replaced_status = ChecksumStatus::Valid;
    let mut replaced_os = None;
    for (index, key) in PRESET_LIST_KEYS.into_iter().enumerate() {
        let list = root
            .array_value_or_create(key)
            .ok_or_else(|| MalformedPresetsError(format!("`{key}` is not an array")))?;
        let new_entry = entries.map(|entries| &entries[index]);
        let Some(old_entry) = replace_preset_entry(&list, name, new_entry) else { continue };
        let metadata = &old_entry["vendor"]["toolfit"];
        match metadata["checksum"].as_str() {
            None => replaced_status = ChecksumStatus::Unmanaged,
            Some(checksum) if checksum != compute_preset_checksum(&old_entry) => {
                replaced_status = ChecksumStatus::Modified;
            }
            Some(_) => replaced_os = metadata["os"].as_str().and_then(|os| os.parse().ok()),
        }
    }
    Ok(MergedPresets { text: tree.to_string(), replaced_status, replaced_os })
}

/// Replaces, appends or removes the entry called `name` in `list`. Returns the previous entry.
fn replace_preset_entry(list: &CstArray, name: &str, new_entry: Option<&Value>) -> Option<Value> {
    let existing = list.elements().into_iter().find_map(|node| {
        let entry = node.to_serde_value().filter(|entry| entry["name"] == name)?;
        Some((entry, node.as_object()?))
    });
    let Some((old_entry, node)) = existing else {
        list.append(to_cst_input(new_entry?));
        return None;
    };
    match new_entry {
        // An unchanged entry keeps its formatting.
        Some(new_entry) if *new_entry == old_entry => {}
        Some(new_entry) => {
            node.replace_with(to_cst_input(new_entry));
        }
        None => node.remove(),
    }
    Some(old_entry)
}

fn to_cst_input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(boolean) => CstInputValue::Bool(*boolean),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_cst_input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(key, value)| (key.clone(), to_cst_input(value))).collect(),
        ),
    }
}
