//! Records the results of host operations as a [`ReplayHost`] that returns the same results.

use std::sync::{Arc, Mutex};

use super::command::{CommandOutput, HostCommand, HostProgram};
use super::error::HostError;
use super::interface::{BinaryInfo, FileType, Host, HostResources, RegistryKey};
use super::replay::{FileEntry, RecordedOutput, ReplayHost};
use crate::base::{Cpu, HostPath, Os, lock_mutex};

pub struct RecordingHost {
    host: Arc<dyn Host>,
    recording: Mutex<ReplayHost>,
}

impl RecordingHost {
    pub fn new(host: Arc<dyn Host>) -> Self {
        let mut recording = ReplayHost::new(host.get_os());
        recording.cpu = Some(host.get_cpu());
        recording.current_dir = host.get_current_dir();
        Self { host, recording: Mutex::new(recording) }
    }

    pub fn get_recording(&self) -> ReplayHost {
        lock_mutex(&self.recording).clone()
    }

    /// Records the symlinks in `path`, then stores `result` in the entry of the resolved path:
    /// a value through `update_entry`, an error as its message.
    fn record_path_access<T>(
        &self,
        path: &HostPath,
        result: Result<T, HostError>,
        update_entry: impl FnOnce(&mut FileEntry, &T),
    ) -> Result<T, HostError> {
        if matches!(result, Err(HostError::NotFound)) {
            return result;
        }
        let resolved = self.record_symlinks(path);
        let is_directory = self.host.get_file_type(&resolved) == Ok(FileType::Directory);
        let mut recording = lock_mutex(&self.recording);
        let entry = recording.files.entry(resolved).or_default();
        if is_directory {
            entry.directory_entries.get_or_insert_default();
        }
        match &result {
            Ok(value) => update_entry(entry, value),
            Err(error) => entry.error_message = Some(error.to_string()),
        }
        result
    }

    /// Records each component of `path` that is a symlink, and returns the resolved path.
    fn record_symlinks(&self, path: &HostPath) -> HostPath {
        let mut resolved = path.get_root();
        for name in path.get_components() {
            let next =
                if name == ".." { resolved.get_ancestor(1) } else { resolved.join_path(name) };
            resolved = self.host.canonicalize_path(&next).unwrap_or_else(|_| next.clone());
            if resolved != next {
                lock_mutex(&self.recording).files.entry(next).or_default().symlink_target =
                    Some(resolved.clone());
            }
        }
        resolved
    }
}

impl Host for RecordingHost {
    fn is_local(&self) -> bool {
        self.host.is_local()
    }

    fn get_os(&self) -> Os {
        self.host.get_os()
    }

    fn get_cpu(&self) -> Cpu {
        self.host.get_cpu()
    }

    fn get_current_dir(&self) -> Option<HostPath> {
        self.host.get_current_dir()
    }

    fn get_env_var(&self, name: &str) -> Option<String> {
        let value = self.host.get_env_var(name)?;
        lock_mutex(&self.recording).env_vars.insert(name.to_owned(), value.clone());
        Some(value)
    }

    /// A variable is recorded only when its value is read.
    fn list_env_var_names(&self, prefix: &str) -> Vec<String> {
        self.host.list_env_var_names(prefix)
    }

    fn get_file_type(&self, path: &HostPath) -> Result<FileType, HostError> {
        self.record_path_access(path, self.host.get_file_type(path), |_, _| {})
    }

    fn canonicalize_path(&self, path: &HostPath) -> Result<HostPath, HostError> {
        self.record_path_access(path, self.host.canonicalize_path(path), |_, _| {})
    }

    fn read_directory(&self, directory: &HostPath) -> Result<Vec<String>, HostError> {
        self.record_path_access(directory, self.host.read_directory(directory), |entry, names| {
            entry.directory_entries = Some(names.clone())
        })
    }

    fn read_to_string(&self, file: &HostPath) -> Result<String, HostError> {
        self.record_path_access(file, self.host.read_to_string(file), |entry, text| {
            entry.text = Some(text.clone())
        })
    }

    fn inspect_binary(&self, file: &HostPath, symbols: &[&str]) -> Result<BinaryInfo, HostError> {
        self.record_path_access(file, self.host.inspect_binary(file, symbols), |entry, binary| {
            entry.binary = Some(binary.clone())
        })
    }

    fn read_registry_key(&self, key: &str) -> Option<RegistryKey> {
        let contents = self.host.read_registry_key(key)?;
        let mut recording = lock_mutex(&self.recording);
        recording.registry.insert(key.to_owned(), contents.values.clone());
        for subkey in &contents.subkeys {
            recording.registry.entry(format!(r"{key}\{subkey}")).or_default();
        }
        Some(contents)
    }

    fn run_command(&self, command: &HostCommand) -> Result<CommandOutput, HostError> {
        let result = self.host.run_command(command);
        let output = RecordedOutput::from_result(result.clone());
        let args = command.args.join(" ");
        match &command.program {
            HostProgram::CurrentExe => {
                lock_mutex(&self.recording).toolfit_outputs.insert(args, output);
            }
            HostProgram::Path(path) => {
                self.record_path_access(path, self.host.get_file_type(path), |entry, _| {
                    entry.command_outputs.get_or_insert_default().insert(args, output);
                })
                .ok();
            }
        }
        result
    }

    fn may_load_nvml(&self) -> bool {
        self.host.may_load_nvml()
    }

    fn get_resources(&self, directory: &HostPath) -> HostResources {
        let resources = self.host.get_resources(directory);
        lock_mutex(&self.recording).resources = resources;
        resources
    }
}
