//! `toolfit preset remove`.

use crate::base::{InputError, PresetName, join_with_and};
use crate::layout::{get_default_build_dir, get_preset_directory};
use crate::ops::error::CommandError;
use crate::preset::PresetScope;
use crate::storage::{RemovalReport, Storage};

pub fn has_user_preset(storage: &Storage, name: &PresetName) -> bool {
    storage.get_preset_store().find_file(name, PresetScope::User).is_some()
}

/// Removes the generated files of the preset `name`, and its file in `scope`. The preset need not be
/// valid.
pub fn remove_preset(
    storage: &Storage,
    name: &PresetName,
    scope: PresetScope,
) -> Result<RemovalReport, CommandError> {
    let presets = storage.get_preset_store();
    let scopes = presets.find_scopes(name);
    if let Some(reason) = find_removal_blocker(storage, name, scope, &scopes)? {
        return Err(InputError::new("nothing was removed", reason).into());
    }
    let mut report = storage.remove_preset(name, scope)?;
    // The build directory may contain hours of compilation, and the user's own files.
    let build_dir = get_default_build_dir(name);
    if storage.has_source_path(&build_dir) {
        report.kept_items.push(build_dir);
    }
    let other_files = scopes.into_iter().filter(|&other| other != scope);
    let other_files = other_files.filter_map(|other| presets.find_file(name, other));
    report.kept_items.extend(other_files.map(|file| file.display().to_string()));
    Ok(report)
}

/// Returns why `name`, which is defined in `scopes`, cannot be removed from `scope`.
fn find_removal_blocker(
    storage: &Storage,
    name: &PresetName,
    scope: PresetScope,
    scopes: &[PresetScope],
) -> Result<Option<String>, InputError> {
    let presets = storage.get_preset_store();
    if !scopes.contains(&scope) && !storage.has_source_path(&get_preset_directory(name)) {
        return Ok(Some(match scopes.first() {
            Some(PresetScope::Team) => {
                format!("{name} is a team preset. To delete it, pass --team")
            }
            Some(PresetScope::User) => {
                format!("{name} is a user preset. To delete it, omit --team")
            }
            Some(_) => format!("{name} is built in, and has no generated files in this checkout"),
            None => presets.create_unknown_preset_error(name).0,
        }));
    }
    if scopes != [scope] {
        return Ok(None);
    }
    let targets = storage.load_targets()?;
    let children = join_with_and(presets.list_names().into_iter().filter(|other| {
        let preset = presets.load_preset(other, &targets).ok().flatten();
        preset.is_some_and(|preset| preset.extends.as_ref() == Some(name))
    }));
    Ok((!children.is_empty()).then(|| format!("{name} is extended by {children}")))
}
