//! The lockfile, `.toolfit/PRESET/selection.toml`: the requested settings and the resolved
//! selection.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::directories::Storage;
use crate::base::{
    CHECKSUM_PREFIX, CudaArch, FORMAT_VERSION, HostPath, InputError, Os, PresetName,
    insert_checksum,
};
use crate::component::{Compiler, Component, RequirementLevel};
use crate::layout::get_lockfile_path;
use crate::model::{LockedInstall, LockedSelection, Problem, Selection, is_cuda_dependent};
use crate::preset::{Preset, PresetScope};
use crate::rule_id::RuleSelector;
use crate::settings::{Generator, RawSettings, SettingMap};

const HEADER: &str = "# The requested settings and the resolved selection. Later commands reuse them; --fresh \
     ignores them.";

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lockfile {
    #[serde(rename = "format")]
    format_version: u32,
    pub os: Os,
    /// The value of `--machine`. `selection` is valid only for that machine.
    #[serde(rename = "machine")]
    pub machine_file: Option<String>,
    #[serde(rename = "asked", default)]
    pub overrides: Overrides,
    #[serde(rename = "preset", default)]
    pub preset_snapshot: PresetSnapshot,
    #[serde(rename = "chosen", default)]
    pub selection: LockfileSelection,
}

/// The command-line options and wizard choices that apply on top of the preset.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    pub target: Option<String>,
    #[serde(rename = "allow")]
    pub allowed_rules: Vec<RuleSelector>,
    #[serde(rename = "search")]
    pub search_paths: Vec<HostPath>,
    /// The components whose path in `settings` comes from a list in the wizard, and was not typed.
    #[serde(rename = "picked", skip_serializing_if = "BTreeSet::is_empty")]
    pub picked_components: BTreeSet<Component>,
    #[serde(rename = "set")]
    pub settings: RawSettings,
}

/// The preset at the time of writing, which is used to detect later edits to it.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PresetSnapshot {
    /// The preset's path, if `--preset` was a path.
    pub file: Option<HostPath>,
    pub target: Option<String>,
    #[serde(rename = "allow")]
    pub allowed_rules: Vec<RuleSelector>,
    #[serde(rename = "set")]
    pub settings: RawSettings,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LockfileSelection {
    pub target: Option<String>,
    pub generator: Option<Generator>,
    #[serde(rename = "arch")]
    pub architectures: Option<Vec<CudaArch>>,
    #[serde(rename = "tools")]
    pub tool_paths: Vec<HostPath>,
    #[serde(rename = "without")]
    pub disabled_components: Vec<Component>,
    #[serde(rename = "with")]
    pub installs: BTreeMap<Component, LockedInstall>,
    /// Detection runs a compiler inside the source tree only when the user passes its path, so later
    /// commands read its properties from this field.
    #[serde(rename = "compiler_in_checkout")]
    pub compiler_in_source_tree: Option<Compiler>,
}

impl Storage {
    /// Returns `None` if `preset` has no lockfile.
    pub fn load_lockfile(&self, preset: &PresetName) -> Result<Option<Lockfile>, InputError> {
        let Some(document) = self.read_source_document(&get_lockfile_path(preset))? else {
            return Ok(None);
        };
        let lockfile: Lockfile = document.parse_as(&["set"]).map_err(|error| InputError {
            message: format!("{}. --fresh ignores this file", error.message),
            ..error
        })?;
        SettingMap::from_raw(&lockfile.overrides.settings)
            .map_err(|error| InputError::new(&document.name, error))?;
        Ok(Some(lockfile))
    }
}

impl Lockfile {
    pub fn new(
        problem: &Problem,
        selection: &Selection,
        source_dir: &HostPath,
        machine_file: Option<&str>,
        overrides: &Overrides,
        preset: &Preset,
    ) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            os: problem.machine.os,
            machine_file: machine_file.map(str::to_owned),
            overrides: overrides.clone(),
            preset_snapshot: PresetSnapshot::from_preset(preset),
            selection: LockfileSelection::new(problem, selection, source_dir),
        }
    }

    pub fn to_toml(&self) -> Result<String, toml::ser::Error> {
        Ok(insert_checksum(&format!("{HEADER}\n# {CHECKSUM_PREFIX}\n{}", toml::to_string(self)?)))
    }
}

impl LockfileSelection {
    fn new(problem: &Problem, selection: &Selection, source_dir: &HostPath) -> Self {
        let mut installs = BTreeMap::new();
        let mut disabled_components = Vec::new();
        for &component in Component::ALL {
            if problem.get_requirement_level(component) == RequirementLevel::Unused {
                continue;
            }
            // Without CUDA, the absence of cuDNN is a consequence and not a choice to lock.
            let is_implied = is_cuda_dependent(component) && selection.cuda.is_none();
            if let Some(install) = selection.get_install(component) {
                installs.insert(component, LockedInstall::from_install(install));
            } else if !problem.requires_component(component) && !is_implied {
                disabled_components.push(component);
            }
        }
        let compiler_in_source_tree = selection.compiler.filter(|compiler| {
            compiler.path.as_ref().is_some_and(|path| path.starts_with(source_dir))
        });
        Self {
            target: Some(problem.target.name.clone()),
            generator: Some(selection.generator),
            architectures: (!selection.arch.is_empty()).then(|| selection.arch.clone()),
            tool_paths: selection.list_tool_paths(),
            disabled_components,
            installs,
            compiler_in_source_tree: compiler_in_source_tree.cloned(),
        }
    }

    pub fn to_locked_selection(&self) -> LockedSelection {
        let disabled = self.disabled_components.iter().map(|&component| (component, None));
        let installed =
            self.installs.iter().map(|(&component, install)| (component, Some(install.clone())));
        LockedSelection {
            components: disabled.chain(installed).collect(),
            arch: self.architectures.clone(),
            generator: self.generator,
            tool_paths: self.tool_paths.clone(),
            is_frozen: true,
        }
    }
}

impl PresetSnapshot {
    fn from_preset(preset: &Preset) -> Self {
        Self {
            file: if preset.scope == PresetScope::File { preset.file_path.clone() } else { None },
            target: preset.target.clone(),
            allowed_rules: preset.allowed_rules.clone(),
            settings: preset.settings.clone(),
        }
    }

    /// Reconstructs a preset whose file no longer exists.
    pub fn to_preset(&self, name: PresetName) -> Preset {
        Preset {
            name,
            scope: PresetScope::Stored,
            target: self.target.clone(),
            allowed_rules: self.allowed_rules.clone(),
            settings: self.settings.clone(),
            ..Preset::default()
        }
    }
}
