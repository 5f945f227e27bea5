//! Finds, loads and writes preset files, and resolves `extends`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::directories::Storage;
use super::documents::read_document;
use super::error::WriteError;
use super::files::{list_toml_files, reject_symlinks_below};
use super::transaction::replace_files;
use crate::base::{HostPath, InputError, ParseError, PresetName, TextDocument, list_preset_assets};
use crate::layout::PRESETS_SUBDIR;
use crate::preset::{Preset, PresetScope};
use crate::target::TargetRegistry;

const MAX_EXTENDS_DEPTH: usize = 16;

/// The team's, the user's and the built-in presets, in that order of precedence.
#[derive(Debug, Clone, Copy)]
pub struct PresetStore<'a> {
    storage: &'a Storage,
}

struct PresetFile {
    scope: PresetScope,
    path: PathBuf,
}

impl Storage {
    pub fn get_preset_store(&self) -> PresetStore<'_> {
        PresetStore { storage: self }
    }
}

impl PresetStore<'_> {
    fn get_directory(self, scope: PresetScope) -> Option<PathBuf> {
        match scope {
            PresetScope::Team => self.storage.get_team_config_path(PRESETS_SUBDIR),
            PresetScope::User => self.storage.get_user_config_path(PRESETS_SUBDIR),
            PresetScope::File | PresetScope::BuiltIn | PresetScope::Stored => None,
        }
    }

    /// Returns every preset file, in order of precedence.
    fn iter_files(self) -> impl Iterator<Item = PresetFile> {
        [PresetScope::Team, PresetScope::User].into_iter().flat_map(move |scope| {
            let paths = self.get_directory(scope).map(|directory| list_toml_files(&directory));
            paths.into_iter().flatten().map(move |path| PresetFile { scope, path })
        })
    }

    fn iter_files_named(self, name: &PresetName) -> impl Iterator<Item = PresetFile> {
        self.iter_files()
            .filter(move |file| PresetName::from_file_path(&file.path).as_ref() == Ok(name))
    }

    /// Returns the existing file of the preset `name` in `scope`.
    pub fn find_file(self, name: &PresetName, scope: PresetScope) -> Option<PathBuf> {
        self.iter_files_named(name).find(|file| file.scope == scope).map(|file| file.path)
    }

    /// Returns the path to which the preset `name` is saved in `scope`.
    pub fn get_save_path(
        self,
        name: &PresetName,
        scope: PresetScope,
    ) -> Result<PathBuf, InputError> {
        self.find_file(name, scope)
            .or_else(|| Some(self.get_directory(scope)?.join(format!("{name}.toml"))))
            .ok_or_else(|| {
                let message = "no configuration directory was found. Set TOOLFIT_CONFIG_DIR";
                InputError::new(format!("preset {name}"), message)
            })
    }

    /// Returns the scopes that define the preset `name`, in order of precedence.
    pub fn find_scopes(self, name: &PresetName) -> Vec<PresetScope> {
        let file_scopes = self.iter_files_named(name).map(|file| file.scope);
        file_scopes.chain(find_built_in_preset(name).map(|_| PresetScope::BuiltIn)).collect()
    }

    pub fn list_names(self) -> BTreeSet<PresetName> {
        let file_names = self.iter_files().map(|file| PresetName::from_file_path(&file.path));
        let built_in_names = list_preset_assets().into_iter().map(|asset| asset.get_stem().parse());
        file_names.chain(built_in_names).flatten().collect()
    }

    /// Returns each file whose stem is not a valid preset name, with the reason.
    pub fn iter_misnamed_files(self) -> impl Iterator<Item = (PathBuf, ParseError)> {
        self.iter_files().filter_map(|file| {
            let error = PresetName::from_file_path(&file.path).err()?;
            Some((file.path, error))
        })
    }

    pub fn create_unknown_preset_error(self, name: &PresetName) -> ParseError {
        let known_names = self.list_names();
        let known_names = known_names.iter().map(ToString::to_string);
        ParseError::from_unknown_value("preset", &name.to_string(), known_names)
    }

    /// Loads the preset `name` with the highest precedence, and the presets that it extends.
    pub fn load_preset(
        self,
        name: &PresetName,
        targets: &TargetRegistry,
    ) -> Result<Option<Preset>, InputError> {
        let preset = self.load_after_scope(name, PresetScope::File, targets)?;
        preset.map(|preset| self.load_parents(preset, targets)).transpose()
    }

    /// Loads the first preset `name` whose precedence is lower than that of `scope`.
    fn load_after_scope(
        self,
        name: &PresetName,
        scope: PresetScope,
        targets: &TargetRegistry,
    ) -> Result<Option<Preset>, InputError> {
        if let Some(file) = self.iter_files_named(name).find(|file| file.scope > scope) {
            return read_preset_path(name, file.scope, &file.path, targets).map(Some);
        }
        let Some(document) = find_built_in_preset(name) else { return Ok(None) };
        let preset = Preset::from_document(name.clone(), &document, targets)?;
        Ok(Some(Preset { scope: PresetScope::BuiltIn, ..preset }))
    }

    /// Reads the preset `name` in `scope`, without the presets that it extends.
    pub fn read_saved_preset(
        self,
        name: &PresetName,
        scope: PresetScope,
        targets: &TargetRegistry,
    ) -> Result<Option<Preset>, InputError> {
        let file = self.find_file(name, scope);
        file.map(|file| read_preset_path(name, scope, &file, targets)).transpose()
    }

    /// Returns `preset` with its chain of parents. A preset that extends its own name refers to the
    /// preset of that name in the next scope.
    pub fn load_parents(
        self,
        preset: Preset,
        targets: &TargetRegistry,
    ) -> Result<Preset, InputError> {
        let mut chain = vec![preset];
        while let Some(child) = chain.last()
            && let Some(name) = &child.extends
        {
            let location = child
                .file_path
                .as_ref()
                .map_or_else(|| child.name.to_string(), ToString::to_string);
            let scope = if *name == child.name { child.scope } else { PresetScope::File };
            let Some(parent) = self.load_after_scope(name, scope, targets)? else {
                let error = self.create_unknown_preset_error(name);
                return Err(InputError::new(location, format!("extends: {error}")));
            };
            if chain.iter().any(|preset| preset.name == parent.name && preset.scope == parent.scope)
            {
                let names = chain.iter().chain([&parent]).map(|preset| &preset.name).join(" -> ");
                return Err(InputError::new(location, format!("cycle in `extends`: {names}")));
            }
            if chain.len() > MAX_EXTENDS_DEPTH {
                let message = format!(
                    "`extends` chain of `{}` exceeds the maximum depth of {MAX_EXTENDS_DEPTH}",
                    chain[0].name
                );
                return Err(InputError::new(location, message));
            }
            chain.push(parent);
        }
        Ok(chain.into_iter().rev().reduce(attach_parent).unwrap_or_default())
    }

    /// Writes a preset file in `scope`. Follows a symbolic link only outside the source directory.
    pub fn write_file(self, path: &Path, scope: PresetScope, text: &str) -> Result<(), WriteError> {
        if scope == PresetScope::Team {
            reject_symlinks_below(self.storage.require_source_dir()?, path)?;
        }
        let path = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        replace_files(path.parent().unwrap_or(&path), [(file_name.as_ref(), text)])
    }
}

fn attach_parent(parent: Preset, child: Preset) -> Preset {
    let target = child.target.clone().or_else(|| parent.target.clone());
    Preset { target, parent: Some(Box::new(parent)), ..child }
}

fn find_built_in_preset(name: &PresetName) -> Option<TextDocument> {
    let name = name.to_string();
    let asset = list_preset_assets().into_iter().find(|asset| asset.get_stem() == name)?;
    Some(TextDocument::new(asset.file_name, asset.text))
}

/// Returns whether `path`, which was given with `--preset`, still exists.
pub fn is_preset_file(path: &HostPath) -> bool {
    path.as_native_path().is_file()
}

/// Reads a file that was given with `--preset`, without the presets that it extends.
pub fn read_preset_file(
    name: &PresetName,
    path: &HostPath,
    targets: &TargetRegistry,
) -> Result<Preset, InputError> {
    read_preset_path(name, PresetScope::File, path.as_native_path(), targets)
}

fn read_preset_path(
    name: &PresetName,
    scope: PresetScope,
    path: &Path,
    targets: &TargetRegistry,
) -> Result<Preset, InputError> {
    let preset = Preset::from_document(name.clone(), &read_document(path)?, targets)?;
    Ok(Preset { scope, file_path: HostPath::from_native(path), ..preset })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_preset_loads_and_has_description() {
        let storage = Storage::default();
        let presets = storage.get_preset_store();
        assert_eq!(presets.list_names().len(), 8);
        for name in presets.list_names() {
            let preset = presets.load_preset(&name, TargetRegistry::get_built_in_targets());
            assert!(preset.unwrap().unwrap().description.is_some(), "{name}");
        }
    }
}
