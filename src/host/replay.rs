//! A host that is described by data: a recording of a real machine, or a test fixture.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::command::{CommandOutput, HostCommand, HostProgram};
use super::error::HostError;
use super::interface::{BinaryInfo, FileType, Host, HostResources, RegistryKey};
use crate::base::{Cpu, FORMAT_VERSION, HostPath, InputError, Os, TextDocument};

/// The number of symlinks that one path lookup may follow, as on Linux.
const MAX_SYMLINKS: usize = 40;

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReplayHost {
    #[serde(rename = "format")]
    format_version: u32,
    pub os: Os,
    pub cpu: Option<Cpu>,
    pub current_dir: Option<HostPath>,
    #[serde(default)]
    pub resources: HostResources,
    #[serde(rename = "vars", default)]
    pub env_vars: BTreeMap<String, String>,
    /// The output of toolfit's own child processes, keyed by the space-separated arguments.
    #[serde(rename = "toolfit", default)]
    pub toolfit_outputs: BTreeMap<String, RecordedOutput>,
    /// The values of each registry key. Parent keys exist implicitly.
    #[serde(default)]
    pub registry: BTreeMap<String, BTreeMap<String, String>>,
    /// Parent directories exist implicitly.
    #[serde(default)]
    pub files: BTreeMap<HostPath, FileEntry>,
}

/// A file, directory or symlink. An entry without fields is an empty file.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FileEntry {
    pub text: Option<String>,
    #[serde(rename = "link")]
    pub symlink_target: Option<HostPath>,
    /// Makes the entry a directory that lists these names in addition to its children in `files`.
    #[serde(rename = "folder")]
    pub directory_entries: Option<Vec<String>>,
    pub binary: Option<BinaryInfo>,
    /// The program's output, keyed by the space-separated arguments. `*` matches any arguments.
    #[serde(rename = "run")]
    pub command_outputs: Option<BTreeMap<String, RecordedOutput>>,
    /// Every access to this path or a descendant fails with this message.
    #[serde(rename = "fault")]
    pub error_message: Option<String>,
    /// Delays every access to this path or a descendant, like an unresponsive network drive.
    pub delay_ms: Option<u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum RecordedOutput {
    Success(String),
    Failure {
        #[serde(rename = "code")]
        exit_code: i32,
        text: String,
    },
    Timeout {
        #[serde(rename = "hangs")]
        is_timed_out: bool,
    },
}

impl RecordedOutput {
    pub fn from_result(result: Result<CommandOutput, HostError>) -> Self {
        match result {
            Ok(CommandOutput { exit_code: Some(0), text }) => Self::Success(text),
            Ok(CommandOutput { exit_code, text }) => {
                Self::Failure { exit_code: exit_code.unwrap_or(-1), text }
            }
            Err(HostError::TimedOut) => Self::Timeout { is_timed_out: true },
            Err(error) => Self::Failure { exit_code: -1, text: error.to_string() },
        }
    }
}

impl ReplayHost {
    pub fn new(os: Os) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            os,
            cpu: None,
            current_dir: None,
            resources: HostResources::default(),
            env_vars: BTreeMap::new(),
            toolfit_outputs: BTreeMap::new(),
            registry: BTreeMap::new(),
            files: BTreeMap::new(),
        }
    }

    pub fn from_document(document: &TextDocument) -> Result<Self, InputError> {
        document.parse_as(&["vars", "toolfit", "registry", "files"])
    }

    /// Returns the paths in `files` that are below `directory`, relative to it.
    fn iter_descendants<'a>(&'a self, directory: &'a HostPath) -> impl Iterator<Item = &'a str> {
        let prefix = directory.as_str();
        let has_prefix = move |path: &&HostPath| {
            path.as_str().get(..prefix.len()).is_some_and(|head| head.eq_ignore_ascii_case(prefix))
        };
        let paths = self.files.range(directory..).map(|(path, _)| path).take_while(has_prefix);
        paths.filter_map(|path| path.strip_prefix(directory)).filter(|path| !path.is_empty())
    }

    /// `symlink_count` is the number of symlinks that the lookup has followed so far.
    fn resolve_symlinks(
        &self,
        path: &HostPath,
        symlink_count: &mut usize,
    ) -> Result<HostPath, HostError> {
        let mut resolved = path.get_root();
        for name in path.get_components() {
            resolved =
                if name == ".." { resolved.get_ancestor(1) } else { resolved.join_path(name) };
            let Some(entry) = self.files.get(&resolved) else { continue };
            if let Some(delay_ms) = entry.delay_ms {
                std::thread::sleep(Duration::from_millis(delay_ms));
            }
            if let Some(message) = &entry.error_message {
                return Err(HostError::Other(message.clone()));
            }
            if let Some(target) = &entry.symlink_target {
                *symlink_count += 1;
                if *symlink_count > MAX_SYMLINKS {
                    return Err(HostError::Other("too many levels of symbolic links".into()));
                }
                let target = target.to_absolute(&resolved.get_ancestor(1));
                resolved = self.resolve_symlinks(&target, symlink_count)?;
            }
        }
        Ok(resolved)
    }

    fn get_file_entry(&self, path: &HostPath) -> Result<&FileEntry, HostError> {
        match self.files.get(&self.canonicalize_path(path)?) {
            Some(entry) if entry.directory_entries.is_none() => Ok(entry),
            _ => Err(HostError::Other("is a directory".into())),
        }
    }
}

impl Host for ReplayHost {
    fn is_local(&self) -> bool {
        false
    }

    fn get_os(&self) -> Os {
        self.os
    }

    fn get_cpu(&self) -> Cpu {
        self.cpu.unwrap_or(Cpu::X64)
    }

    fn get_current_dir(&self) -> Option<HostPath> {
        let root = HostPath::new(if self.os == Os::Windows { r"C:\" } else { "/" });
        Some(self.current_dir.clone().unwrap_or(root))
    }

    fn get_env_var(&self, name: &str) -> Option<String> {
        let (_, value) = self.env_vars.iter().find(|(key, _)| {
            *key == name || (self.os == Os::Windows && key.eq_ignore_ascii_case(name))
        })?;
        (!value.is_empty()).then(|| value.clone())
    }

    fn list_env_var_names(&self, prefix: &str) -> Vec<String> {
        self.env_vars.keys().filter(|name| name.starts_with(prefix)).cloned().collect()
    }

    fn get_file_type(&self, path: &HostPath) -> Result<FileType, HostError> {
        let path = self.canonicalize_path(path)?;
        let is_file = self.files.get(&path).is_some_and(|entry| entry.directory_entries.is_none());
        Ok(if is_file && self.iter_descendants(&path).next().is_none() {
            FileType::File
        } else {
            FileType::Directory
        })
    }

    fn canonicalize_path(&self, path: &HostPath) -> Result<HostPath, HostError> {
        let path = self.resolve_symlinks(path, &mut 0)?;
        let exists =
            self.files.contains_key(&path) || self.iter_descendants(&path).next().is_some();
        if exists { Ok(path) } else { Err(HostError::NotFound) }
    }

    fn read_directory(&self, directory: &HostPath) -> Result<Vec<String>, HostError> {
        if self.get_file_type(directory)? == FileType::File {
            return Err(HostError::NotFound);
        }
        let directory = self.canonicalize_path(directory)?;
        let mut names = self
            .files
            .get(&directory)
            .and_then(|entry| entry.directory_entries.clone())
            .unwrap_or_default();
        let children =
            self.iter_descendants(&directory).filter_map(|path| path.split(['/', '\\']).next());
        names.extend(children.map(str::to_owned));
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup_by(|a, b| directory.join_path(a) == directory.join_path(b));
        Ok(names)
    }

    fn read_to_string(&self, file: &HostPath) -> Result<String, HostError> {
        Ok(self.get_file_entry(file)?.text.clone().unwrap_or_default())
    }

    fn inspect_binary(&self, file: &HostPath, symbols: &[&str]) -> Result<BinaryInfo, HostError> {
        let mut binary = self.get_file_entry(file)?.binary.clone().unwrap_or_default();
        binary.symbols.retain(|symbol| symbols.contains(&symbol.as_str()));
        Ok(binary)
    }

    fn read_registry_key(&self, key: &str) -> Option<RegistryKey> {
        let mut contents: Option<RegistryKey> = None;
        for (path, values) in &self.registry {
            let Some((head, suffix)) = path.split_at_checked(key.len()) else { continue };
            if !head.eq_ignore_ascii_case(key) {
                continue;
            }
            if suffix.is_empty() {
                contents.get_or_insert_default().values.clone_from(values);
            } else if let Some(descendant) = suffix.strip_prefix('\\') {
                let subkey = descendant.split_once('\\').map_or(descendant, |(subkey, _)| subkey);
                contents.get_or_insert_default().subkeys.push(subkey.to_owned());
            }
        }
        let mut contents = contents?;
        contents.subkeys.sort();
        contents.subkeys.dedup();
        Some(contents)
    }

    fn run_command(&self, command: &HostCommand) -> Result<CommandOutput, HostError> {
        let outputs = match &command.program {
            HostProgram::Path(path) => self.get_file_entry(path)?.command_outputs.as_ref(),
            HostProgram::CurrentExe => Some(&self.toolfit_outputs),
        };
        let args = command.args.join(" ");
        let (exit_code, text) =
            match outputs.and_then(|outputs| outputs.get(&args).or_else(|| outputs.get("*"))) {
                Some(RecordedOutput::Success(text)) => (0, text.clone()),
                Some(RecordedOutput::Failure { exit_code, text }) => (*exit_code, text.clone()),
                Some(RecordedOutput::Timeout { is_timed_out: true }) => {
                    return Err(HostError::TimedOut);
                }
                Some(RecordedOutput::Timeout { is_timed_out: false }) | None => (1, String::new()),
            };
        Ok(CommandOutput { exit_code: Some(exit_code), text })
    }

    fn get_resources(&self, _directory: &HostPath) -> HostResources {
        self.resources
    }
}
