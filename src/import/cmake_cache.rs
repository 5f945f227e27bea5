//! Parses `CMakeCache.txt`, and estimates which of its entries the user set.

use super::entry::{ImportStatus, ImportedSetting, SettingOrigin};

pub fn parse_cmake_cache(text: &str) -> Vec<ImportedSetting> {
    text.lines()
        .zip(1..)
        .filter_map(|(line, number)| parse_cache_line(line.trim(), number))
        .collect()
}

/// Parses `NAME:TYPE=VALUE`.
fn parse_cache_line(line: &str, line_number: usize) -> Option<ImportedSetting> {
    if line.starts_with(['#', '/']) {
        return None;
    }
    let (typed_name, value) = line.split_once('=')?;
    let (name, type_name) = typed_name.rsplit_once(':')?;
    let origin = infer_origin(name, type_name, value);
    let mut entry = ImportedSetting::new(name, value, Some(line_number), origin);
    if matches!(type_name, "INTERNAL" | "STATIC") && name != "CMAKE_GENERATOR" {
        entry.set_status(ImportStatus::Ignored, "internal CMake cache entry");
    }
    Some(entry)
}

/// A cache does not record who set an entry. Project options, undeclared variables and compiler
/// flags other than MSVC's defaults are attributed to the user.
fn infer_origin(name: &str, type_name: &str, value: &str) -> SettingOrigin {
    let is_builtin = name.starts_with("CMAKE_");
    let has_custom_flags = is_builtin
        && name.ends_with("_FLAGS")
        && !value.contains("/DWIN32")
        && !value.contains("/machine:");
    match type_name {
        _ if value.is_empty() => SettingOrigin::Cmake,
        _ if has_custom_flags => SettingOrigin::User,
        "UNINITIALIZED" => SettingOrigin::User,
        "BOOL" if !is_builtin => SettingOrigin::User,
        "STRING" if !is_builtin => SettingOrigin::UserOrCmake,
        _ => SettingOrigin::Cmake,
    }
}
