//! The [`Host`] trait and the values that it returns.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::command::{CommandOutput, HostCommand};
use super::error::HostError;
use crate::base::{Cpu, HostPath, Os, Version};

pub trait Host: Send + Sync {
    /// Returns whether the paths of this host are those of the machine that toolfit runs on.
    fn is_local(&self) -> bool;

    fn get_os(&self) -> Os;

    fn get_cpu(&self) -> Cpu;

    fn get_current_dir(&self) -> Option<HostPath>;

    /// Returns `None` if the variable is unset or empty.
    fn get_env_var(&self, name: &str) -> Option<String>;

    /// Returns the names of the environment variables that start with `prefix`.
    fn list_env_var_names(&self, prefix: &str) -> Vec<String>;

    /// Returns the type of `path`, following symlinks.
    fn get_file_type(&self, path: &HostPath) -> Result<FileType, HostError>;

    /// Returns `path` with all symlinks resolved.
    fn canonicalize_path(&self, path: &HostPath) -> Result<HostPath, HostError>;

    /// Returns the entry names in arbitrary order. Invalid Unicode is replaced with U+FFFD.
    fn read_directory(&self, directory: &HostPath) -> Result<Vec<String>, HostError>;

    /// Returns the contents of a regular file of at most 16 MiB.
    fn read_to_string(&self, file: &HostPath) -> Result<String, HostError>;

    /// Reads the headers of an executable or library, and reports which of `symbols` it contains.
    fn inspect_binary(&self, file: &HostPath, symbols: &[&str]) -> Result<BinaryInfo, HostError>;

    /// Reads a key such as `HKLM\SOFTWARE\Python`. The 32-bit view is under `WOW6432Node`.
    fn read_registry_key(&self, key: &str) -> Option<RegistryKey>;

    fn run_command(&self, command: &HostCommand) -> Result<CommandOutput, HostError>;

    /// Returns the core count, the memory size, and the free space on the disk of `directory`.
    fn get_resources(&self, directory: &HostPath) -> HostResources;

    fn get_home_dir(&self) -> Option<HostPath> {
        let name = if self.get_os() == Os::Windows { "USERPROFILE" } else { "HOME" };
        self.get_env_var(name).map(|home| HostPath::new(&home)).filter(HostPath::is_absolute)
    }

    /// An optimization of [`Self::canonicalize_path`] for a `path` whose parent is canonical.
    fn canonicalize_entry(&self, path: &HostPath) -> Result<HostPath, HostError> {
        self.canonicalize_path(path)
    }

    /// An optimization of [`Self::read_to_string`] that may stop after `byte_count` bytes.
    fn read_file_prefix(&self, file: &HostPath, _byte_count: u64) -> Result<String, HostError> {
        self.read_to_string(file)
    }

    /// Returns `false` only if the Linux dynamic loader is known not to find NVML, in which case no
    /// child process needs to be started to load it.
    fn may_load_nvml(&self) -> bool {
        true
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileType {
    File,
    Directory,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BinaryInfo {
    pub cpu: Option<Cpu>,
    /// The highest glibc symbol version that the binary requires.
    pub glibc: Option<Version>,
    /// The requested symbols that the binary contains.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct RegistryKey {
    pub subkeys: Vec<String>,
    /// The default value has an empty name. Numbers are formatted in decimal, and `REG_MULTI_SZ`
    /// items are separated by newlines.
    pub values: BTreeMap<String, String>,
}

impl RegistryKey {
    /// Looks up `name` case-insensitively, as Windows does.
    pub fn get_value(&self, name: &str) -> Option<&str> {
        let (_, value) = self.values.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value)
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HostResources {
    #[serde(rename = "cores")]
    pub core_count: Option<u32>,
    pub memory_mib: Option<u64>,
    pub disk_free_mib: Option<u64>,
}
