//! Builds the preset to save, from the options or from the current selection.

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;

use crate::base::{InputError, ParseError, PresetName};
use crate::component::Component;
use crate::model::Problem;
use crate::ops::detection::DetectedSession;
use crate::ops::evaluation::Evaluation;
use crate::ops::open::{open_local_workspace, open_session};
use crate::preset::{Preset, PresetScope};
use crate::session::{Session, SessionOptions};
use crate::settings::{ComponentRequest, Setting, SettingKey, SettingMap};
use crate::solve::solve_problem;

/// A preset that has not been saved yet.
pub struct PresetDraft {
    pub preset: Preset,
    /// Provides the storage, and the target whose options the preset may use.
    pub(super) session: Session,
    /// Whether `preset` is derived from the existing file, as opposed to replacing its settings.
    pub(super) is_update: bool,
}

impl PresetDraft {
    /// Creates a draft that replaces the settings of any existing file with `preset`.
    pub fn from_replacement(session: &Session, preset: Preset) -> Self {
        Self { preset, session: session.clone(), is_update: false }
    }

    /// Builds the draft of `preset save`: from the selection options if there are any, and otherwise
    /// from the current selection. `should_keep_existing` keeps the settings of an existing preset
    /// instead of using the selection.
    pub fn from_options(
        options: &SessionOptions,
        name: &PresetName,
        scope: PresetScope,
        should_keep_existing: bool,
    ) -> Result<Self, InputError> {
        if options.has_selection_options() || options.target.is_some() {
            return Self::from_edits(options, name, scope);
        }
        let session = open_session(options)?;
        if should_keep_existing && let Some(preset) = load_saved_preset(&session, name, scope)? {
            return Ok(Self { preset, session, is_update: true });
        }
        Self::from_selection(
            &DetectedSession::from_session(session).create_evaluation(),
            name,
            scope,
        )
    }

    /// Returns the existing preset, or an empty one, with the changes in `options`.
    fn from_edits(
        options: &SessionOptions,
        name: &PresetName,
        scope: PresetScope,
    ) -> Result<Self, InputError> {
        let workspace = open_local_workspace(options)?;
        let open_preset = |preset: String| {
            let options = SessionOptions {
                preset: Some(preset),
                is_fresh: true,
                overrides_to_remove: Vec::new(),
                ..options.clone()
            };
            Session::from_options(Arc::clone(&workspace), &options)
        };
        let session = match &options.preset {
            Some(base_preset) => open_preset(base_preset.clone())?,
            // Prefer the existing preset, because `--set` may use the options of its target.
            None => open_preset(name.to_string())
                .or_else(|_| open_preset(PresetName::default().to_string()))?,
        };
        let mut preset = load_saved_preset(&session, name, scope)?.unwrap_or_else(|| Preset {
            name: name.clone(),
            scope,
            ..Preset::default()
        });
        for key_or_rule in &options.overrides_to_remove {
            remove_setting_or_rule(&mut preset, key_or_rule)
                .map_err(|error| InputError::new("--forget", error))?;
        }
        if options.preset.is_some() {
            inherit_current_preset(&session, &mut preset);
        }
        copy_overrides(&session, &mut preset);
        Ok(Self { preset, session, is_update: true })
    }

    /// Returns a preset that reproduces the selection of `evaluation` on this machine, and selects
    /// equivalent installs on other machines.
    pub fn from_selection(
        evaluation: &Evaluation,
        name: &PresetName,
        scope: PresetScope,
    ) -> Result<Self, InputError> {
        let session = evaluation.session;
        let existing = load_saved_preset(session, name, scope)?.unwrap_or_default();
        let is_update = is_current_preset(session, name, scope);
        let mut preset = if is_update {
            existing
        } else {
            let description = existing.description;
            Preset { name: name.clone(), scope, description, ..Preset::default() }
        };
        inherit_current_preset(session, &mut preset);
        copy_overrides(session, &mut preset);
        preset.settings.extend(compute_portable_pins(evaluation).to_raw());
        Ok(Self { preset, session: session.clone(), is_update })
    }
}

fn is_current_preset(session: &Session, name: &PresetName, scope: PresetScope) -> bool {
    let current = &session.configuration.preset;
    current.name == *name && current.scope == scope
}

/// Loads the preset `name` in `scope`, without the settings that it inherits.
fn load_saved_preset(
    session: &Session,
    name: &PresetName,
    scope: PresetScope,
) -> Result<Option<Preset>, InputError> {
    let workspace = &session.workspace;
    let mut preset =
        workspace.storage.get_preset_store().read_saved_preset(name, scope, &workspace.targets)?;
    if let Some(preset) = &mut preset {
        let target = &session.configuration.target;
        preset.resolve_settings(target, &|path| workspace.resolve_preset_path(path))?;
    }
    Ok(preset)
}

/// Bases `draft` on the preset of `session`. Uses `extends` only if that preset is available
/// wherever `draft` is, and otherwise copies its settings.
fn inherit_current_preset(session: &Session, draft: &mut Preset) {
    if is_current_preset(session, &draft.name, draft.scope) {
        return;
    }
    let current = &session.configuration.preset;
    let is_built_in = current.scope == PresetScope::BuiltIn;
    if is_built_in && current.settings.is_empty() {
        draft.extends = None;
    } else if is_built_in || current.scope == draft.scope {
        draft.extends = Some(current.name.clone());
    } else {
        draft.settings.extend(current.settings.clone());
        draft.allowed_rules.extend(&current.allowed_rules);
        draft.target = current.target.clone().or(draft.target.take());
    }
}

fn copy_overrides(session: &Session, draft: &mut Preset) {
    let overrides = session.configuration.get_overrides();
    draft.settings.extend(overrides.settings.clone());
    draft.allowed_rules =
        draft.allowed_rules.iter().chain(&overrides.allowed_rules).copied().unique().collect();
    draft.target = overrides.target.clone().or(draft.target.take());
    if draft.scope != PresetScope::Team {
        return;
    }
    // Use relative paths, because each team member has a different source directory.
    for key in overrides.settings.keys() {
        if let SettingKey::Component(component) = key
            && let Some(path) = session.configuration.get_settings().get_pinned_path(*component)
            && let Some(relative) = path.strip_prefix(&session.workspace.source_dir)
        {
            draft.settings.insert(key.clone(), format!("./{}", relative.replace('\\', "/")));
        }
    }
}

/// Returns a pin without a path for each component that was picked by its path, or whose selection
/// depends on the lockfile.
fn compute_portable_pins(evaluation: &Evaluation) -> SettingMap {
    let selection = &evaluation.get_solution().selection;
    let create_pin = |component: Component| {
        let install = selection.get_install(component);
        Setting::Component(
            component,
            install.map_or(ComponentRequest::Off, ComponentRequest::from_install),
        )
    };
    let picked_components = &evaluation.session.configuration.get_overrides().picked_components;
    let mut pins: SettingMap = picked_components
        .iter()
        .copied()
        .filter(|&component| selection.get_install(component).is_some())
        .map(create_pin)
        .collect();
    for &component in Component::ALL {
        let unlocked =
            Problem { locked_selection: Cow::default(), ..evaluation.problem.with_settings(&pins) };
        if solve_problem(&unlocked).selection.format_label(component)
            != selection.format_label(component)
        {
            pins.insert_setting(create_pin(component));
        }
    }
    pins
}

fn remove_setting_or_rule(preset: &mut Preset, name: &str) -> Result<(), ParseError> {
    let old_preset = preset.clone();
    preset.settings.retain(|key, _| name.parse().as_ref() != Ok(key));
    preset.allowed_rules.retain(|&rule| name.parse() != Ok(rule));
    if *preset != old_preset {
        return Ok(());
    }
    let keys = preset.settings.keys().map(ToString::to_string);
    let known_names = keys.chain(preset.allowed_rules.iter().map(ToString::to_string));
    Err(ParseError::from_unknown_value("key or rule of the preset", name, known_names))
}
