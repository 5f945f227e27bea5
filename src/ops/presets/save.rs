//! Saves a preset. `preset save`, `import --save` and the wizard share this overwrite policy.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::draft::PresetDraft;
use crate::base::{InputError, PresetName};
use crate::ops::error::CommandError;
use crate::session::Session;
use crate::settings::RawSettings;
use crate::storage::read_document_if_exists;

#[derive(Serialize)]
pub struct SaveReport {
    pub name: PresetName,
    pub file: PathBuf,
    pub extends: Option<PresetName>,
    pub settings: RawSettings,
    /// Whether the team's preset with the same name takes precedence in this source directory.
    #[serde(skip)]
    pub is_shadowed: bool,
}

/// Validates `draft` and writes its file. Replacing the settings of an existing file fails with
/// [`CommandError::PresetExists`] unless `should_overwrite` is set.
pub fn save_preset(draft: PresetDraft, should_overwrite: bool) -> Result<SaveReport, CommandError> {
    let PresetDraft { preset, session, is_update } = draft;
    let workspace = &session.workspace;
    let presets = workspace.storage.get_preset_store();
    let scopes = presets.find_scopes(&preset.name);
    if scopes.contains(&preset.scope) && !is_update && !should_overwrite {
        return Err(CommandError::PresetExists(preset.name));
    }
    let file = presets.get_save_path(&preset.name, preset.scope)?;
    presets.load_parents(preset.clone(), &workspace.targets)?;
    let text = preset.update_toml(
        read_document_if_exists(&file)?,
        &session.configuration.target,
        &workspace.targets,
        &|path| workspace.resolve_preset_path(path),
    )?;
    presets.write_file(&file, preset.scope, &text)?;
    Ok(SaveReport {
        is_shadowed: scopes.first().is_some_and(|&scope| scope < preset.scope),
        name: preset.name,
        file,
        extends: preset.extends,
        settings: preset.settings,
    })
}

/// Continues `session` with the preset `name`, which its selection was just saved as.
pub fn switch_to_preset(session: &mut Session, name: &PresetName) -> Result<(), InputError> {
    let to_input_error = |error| InputError::new(format!("preset {name}"), error);
    let workspace = Arc::clone(&session.workspace);
    let presets = workspace.storage.get_preset_store();
    let Some(mut preset) = presets.load_preset(name, &workspace.targets)? else {
        return Err(to_input_error(presets.create_unknown_preset_error(name)));
    };
    preset.resolve_settings(&session.configuration.target, &|path| {
        workspace.resolve_preset_path(path)
    })?;
    session.use_saved_preset(preset).map_err(to_input_error)
}
