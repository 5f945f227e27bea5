//! Creates a [`Session`] from the options, the preset and the lockfile.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::configuration::Configuration;
use super::machine_source::MachineSource;
use super::options::SessionOptions;
use super::state::Session;
use super::workspace::Workspace;
use crate::base::{HostPath, InputError, ParseError, PresetName};
use crate::machine::Machine;
use crate::preset::{Preset, PresetScope};
use crate::storage::{Lockfile, Overrides, is_preset_file, read_preset_file};
use crate::target::{GENERIC_TARGET_NAME, Target, get_generic_target};

impl Session {
    /// Reads only a few small files, and does not run detection.
    pub fn from_options(
        workspace: Arc<Workspace>,
        options: &SessionOptions,
    ) -> Result<Self, InputError> {
        let machine_source = MachineSource::from_options(options, &workspace.storage)?;
        let configuration = load_configuration(&workspace, &machine_source, options)?;
        let mut session = Self { workspace, machine_source, configuration };
        session.recompute_settings().map_err(|error| {
            InputError::new(format!("preset {}", session.configuration.preset.name), error)
        })?;
        session.apply_options(options)?;

        let Workspace { host, source_dir, .. } = &*session.workspace;
        if options.source_dir.is_some()
            && !session.has_project()
            && host.get_file_type(source_dir).is_err()
        {
            return Err(InputError::new("--source", format!("{source_dir} does not exist")));
        }
        // Log only the keys, because the value of a `define.` setting may be a secret.
        tracing::debug!(
            %source_dir,
            preset = %session.configuration.preset.name,
            scope = %session.configuration.preset.scope,
            target = %session.configuration.target.name,
            machine_file = session.machine_source.get_file_name(),
            setting_keys = session.configuration.get_raw_settings().keys().join(","),
            "opened session"
        );
        Ok(session)
    }

    /// Creates a session for a simulated `machine`, with no source directory and no file access.
    pub fn from_machine(name: &str, machine: Machine, target: Arc<Target>) -> Self {
        Self {
            workspace: Workspace::create_simulated(machine.os, HostPath::new(&target.name)),
            machine_source: MachineSource::File { name: name.to_owned(), machine: machine.into() },
            configuration: Configuration::new(Preset::default(), target, Overrides::default()),
        }
    }

    /// Applies `--set`, `--allow` and `--search`.
    fn apply_options(&mut self, options: &SessionOptions) -> Result<(), InputError> {
        for assignment in &options.assignments {
            let result = match assignment.split_once('=') {
                Some((name, value)) => self.apply_assignment(name, value),
                None => Err(ParseError("expected KEY=VALUE, such as cuda=12.4".into())),
            };
            result.map_err(|error| InputError::new(format!("--set {assignment}"), error))?;
        }
        let configuration = &mut self.configuration;
        for rule in &options.allowed_rules {
            let selector = rule.parse().map_err(|error| InputError::new("--allow", error))?;
            if !configuration.overrides.allowed_rules.contains(&selector) {
                configuration.overrides.allowed_rules.push(selector);
                configuration.settings.allowed_rules.push(selector);
            }
        }
        for path in &options.search_paths {
            let path = self.workspace.resolve_user_path(path);
            if let Err(error) = self.workspace.host.get_file_type(&path) {
                return Err(InputError::new("--search", format!("{path}: {error}")));
            }
            configuration.add_search_path(path);
        }
        Ok(())
    }
}

/// Loads the preset and its lockfile, and applies `--target` and `--forget`.
fn load_configuration(
    workspace: &Workspace,
    machine_source: &MachineSource,
    options: &SessionOptions,
) -> Result<Configuration, InputError> {
    let (mut preset, lockfile) = load_preset_and_lockfile(workspace, options)?;
    let machine = machine_source.get_file_machine();
    // Windows and WSL can share a source directory, but not a lockfile.
    let os = machine.map_or_else(|| workspace.host.get_os(), |machine| machine.os);
    let lockfile = lockfile.filter(|lockfile| lockfile.os == os);

    let mut overrides = Overrides::default();
    if let Some(lockfile) = &lockfile {
        overrides = lockfile.overrides.clone();
        if lockfile.preset_snapshot.target != preset.target {
            overrides.target = None;
        }
    } else if !options.is_fresh {
        overrides.search_paths = read_active_search_paths(workspace).unwrap_or_default();
    }
    let target = select_target(workspace, machine, options, &overrides, &preset)?;
    if options.target.is_some() {
        overrides.target = Some(target.name.clone());
    }
    preset.resolve_settings(&target, &|path| workspace.resolve_preset_path(path))?;

    let mut configuration = Configuration::new(preset, target, overrides);
    if let Some(Lockfile { machine_file, selection, preset_snapshot, .. }) = &lockfile {
        let is_selection_reused = machine_file.as_deref() == machine_source.get_file_name()
            && selection.target.as_ref() == Some(&configuration.target.name);
        tracing::debug!(preset = %configuration.preset.name, is_selection_reused, "using lockfile");
        if is_selection_reused {
            configuration.locked_selection = selection.to_locked_selection();
            configuration.locked_compiler = selection.compiler_in_source_tree.clone();
        }
        configuration.apply_preset_edits(&preset_snapshot.settings);
    }
    for name in &options.overrides_to_remove {
        configuration
            .remove_override(name, &workspace.resolve_user_path(name))
            .map_err(|error| InputError::new("--forget", error))?;
    }
    Ok(configuration)
}

/// Returns the search paths of the active preset. A preset without a lockfile inherits them, because
/// the installed software does not depend on the preset.
fn read_active_search_paths(workspace: &Workspace) -> Option<Vec<HostPath>> {
    let name = workspace.storage.read_active_preset_name().ok()?.unwrap_or_default();
    let lockfile = workspace.storage.load_lockfile(&name).ok()??;
    (lockfile.os == workspace.host.get_os()).then_some(lockfile.overrides.search_paths)
}

/// The lockfile is `None` with `--fresh`.
fn load_preset_and_lockfile(
    workspace: &Workspace,
    options: &SessionOptions,
) -> Result<(Preset, Option<Lockfile>), InputError> {
    let Workspace { storage, targets, .. } = workspace;
    let to_input_error = |error: ParseError| InputError::new("--preset", error);
    let file = options.preset.as_deref().and_then(|value| parse_preset_path(workspace, value));
    let name = match (&file, &options.preset) {
        (Some(file), _) => {
            PresetName::from_file_path(Path::new(file.get_file_name())).map_err(to_input_error)?
        }
        (None, Some(name)) => name.parse().map_err(to_input_error)?,
        (None, None) => storage.read_active_preset_name()?.unwrap_or_default(),
    };
    let lockfile = match storage.load_lockfile(&name) {
        Err(_) if options.is_fresh => None,
        result => result?,
    };

    let presets = storage.get_preset_store();
    let file =
        file.or_else(|| find_locked_preset_file(workspace, lockfile.as_ref()?, &name, options));
    let preset = if let Some(file) = file {
        presets.load_parents(read_preset_file(&name, &file, targets)?, targets)?
    } else if let Some(preset) = presets.load_preset(&name, targets)? {
        preset
    } else if let Some(lockfile) = &lockfile {
        lockfile.preset_snapshot.to_preset(name)
    } else {
        return Err(to_input_error(presets.create_unknown_preset_error(&name)));
    };
    Ok((preset, if options.is_fresh { None } else { lockfile }))
}

/// Returns the path that `value` of `--preset` denotes, or `None` if it is a preset name.
fn parse_preset_path(workspace: &Workspace, value: &str) -> Option<HostPath> {
    if !value.contains(['/', '\\']) && !value.to_ascii_lowercase().ends_with(".toml") {
        return None;
    }
    let path = HostPath::new(value);
    // The file is on this machine, so a simulated host's current directory does not apply to it.
    Some(if workspace.host.is_local() {
        path.to_absolute(&workspace.get_current_dir())
    } else {
        path
    })
}

/// Returns the preset file that `lockfile` was written for. `name` refers to that file until
/// `--preset` requests `name` and another preset has that name.
fn find_locked_preset_file(
    workspace: &Workspace,
    lockfile: &Lockfile,
    name: &PresetName,
    options: &SessionOptions,
) -> Option<HostPath> {
    let file = lockfile.preset_snapshot.file.clone().filter(is_preset_file)?;
    let scopes = workspace.storage.get_preset_store().find_scopes(name);
    let is_superseded = options.preset.is_some()
        && scopes.iter().any(|&scope| options.is_fresh || scope != PresetScope::BuiltIn);
    (!is_superseded).then_some(file)
}

/// Returns the first target that is specified, or else the generic CMake target.
fn select_target(
    workspace: &Workspace,
    machine: Option<&Machine>,
    options: &SessionOptions,
    overrides: &Overrides,
    preset: &Preset,
) -> Result<Arc<Target>, InputError> {
    let project = workspace.project.as_ref().or_else(|| machine?.project_info.as_ref());
    let sources = [
        ("--target", options.target.as_ref()),
        ("the stored selection", overrides.target.as_ref()),
        ("the preset", preset.target.as_ref()),
        ("the machine file", project.and_then(|project| project.target.as_ref())),
    ];
    for (location, name) in sources {
        if let Some(name) = name {
            let target = workspace.targets.find_target(name);
            return target.cloned().map_err(|error| InputError::new(location, error));
        }
    }
    let generic_target = workspace.targets.find_target(GENERIC_TARGET_NAME);
    Ok(Arc::clone(generic_target.unwrap_or_else(|_| get_generic_target())))
}
