//! The machine that toolfit runs on.

use std::fs::File;
use std::io::Read;

use super::binary::inspect_binary_file;
use super::child::run_with_timeout;
use super::command::{CommandOutput, HostCommand};
use super::error::{HostError, MAX_READ_BYTES};
use super::interface::{BinaryInfo, FileType, Host, HostResources, RegistryKey};
use super::nvml::may_load_nvml;
use crate::base::{Cpu, HostPath, Os, decode_owned_bytes};

#[derive(Debug, Clone, Copy)]
pub struct RealHost;

impl Host for RealHost {
    fn is_local(&self) -> bool {
        true
    }

    fn get_os(&self) -> Os {
        std::env::consts::OS.parse().unwrap_or(Os::Linux)
    }

    fn get_cpu(&self) -> Cpu {
        Cpu::from_triple(std::env::consts::ARCH).unwrap_or(Cpu::X64)
    }

    fn get_current_dir(&self) -> Option<HostPath> {
        HostPath::from_native(&std::env::current_dir().ok()?)
    }

    fn get_env_var(&self, name: &str) -> Option<String> {
        let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
        Some(value.to_string_lossy().into_owned())
    }

    fn list_env_var_names(&self, prefix: &str) -> Vec<String> {
        let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        names.filter(|name| name.starts_with(prefix)).collect()
    }

    fn get_file_type(&self, path: &HostPath) -> Result<FileType, HostError> {
        Ok(if std::fs::metadata(path.as_native_path())?.is_dir() {
            FileType::Directory
        } else {
            FileType::File
        })
    }

    fn canonicalize_path(&self, path: &HostPath) -> Result<HostPath, HostError> {
        let resolved = HostPath::from_native(&dunce::canonicalize(path.as_native_path())?)
            .ok_or_else(|| HostError::Other("the canonical path is not valid Unicode".into()))?;
        // A mapped drive resolves to a UNC path, which cmd.exe and many tools do not support.
        let became_unc = resolved.is_unc_path() && path.is_absolute();
        Ok(if became_unc { path.clone() } else { resolved })
    }

    /// Needs one `readlink` call unless `path` is a symlink; `realpath` makes one per component.
    #[cfg(target_os = "linux")]
    fn canonicalize_entry(&self, path: &HostPath) -> Result<HostPath, HostError> {
        match std::fs::read_link(path.as_native_path()) {
            Ok(_) => self.canonicalize_path(path),
            // EINVAL: the path exists and is not a symlink.
            Err(error) if error.kind() == std::io::ErrorKind::InvalidInput => Ok(path.clone()),
            Err(error) => Err(error.into()),
        }
    }

    fn read_directory(&self, directory: &HostPath) -> Result<Vec<String>, HostError> {
        let entries = std::fs::read_dir(directory.as_native_path())?.flatten();
        Ok(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect())
    }

    fn read_to_string(&self, file: &HostPath) -> Result<String, HostError> {
        self.read_file_prefix(file, MAX_READ_BYTES)
    }

    fn read_file_prefix(&self, file: &HostPath, byte_count: u64) -> Result<String, HostError> {
        let size = get_regular_file_size(file)?;
        if size > MAX_READ_BYTES {
            return Err(HostError::TooLarge);
        }
        // The extra byte lets `read_to_end` detect EOF without reallocating.
        let mut bytes = Vec::with_capacity(size.min(byte_count) as usize + 1);
        File::open(file.as_native_path())?.take(byte_count).read_to_end(&mut bytes)?;
        Ok(decode_owned_bytes(bytes))
    }

    fn inspect_binary(&self, file: &HostPath, symbols: &[&str]) -> Result<BinaryInfo, HostError> {
        get_regular_file_size(file)?;
        Ok(inspect_binary_file(File::open(file.as_native_path())?, symbols))
    }

    #[cfg(windows)]
    fn read_registry_key(&self, key: &str) -> Option<RegistryKey> {
        use windows_registry::{CURRENT_USER, LOCAL_MACHINE, Type};

        let opened = match key.split_once('\\')? {
            ("HKLM", subkey) => LOCAL_MACHINE.open(subkey).ok()?,
            ("HKCU", subkey) => CURRENT_USER.open(subkey).ok()?,
            _ => return None,
        };
        let values = opened.values().ok()?.filter_map(|(name, value)| {
            let text = match value.ty() {
                Type::U32 | Type::U64 => u64::try_from(value).ok()?.to_string(),
                Type::MultiString => Vec::<String>::try_from(value).ok()?.join("\n"),
                _ => String::try_from(value).ok()?,
            };
            Some((name, text))
        });
        Some(RegistryKey { values: values.collect(), subkeys: opened.keys().ok()?.collect() })
    }

    #[cfg(not(windows))]
    fn read_registry_key(&self, _key: &str) -> Option<RegistryKey> {
        None
    }

    fn run_command(&self, command: &HostCommand) -> Result<CommandOutput, HostError> {
        run_with_timeout(command)
    }

    fn may_load_nvml(&self) -> bool {
        may_load_nvml(self.get_cpu())
    }

    fn get_resources(&self, directory: &HostPath) -> HostResources {
        let disk_free = directory
            .iter_ancestors()
            .find_map(|directory| fs4::available_space(directory.as_native_path()).ok());
        HostResources {
            // This respects affinity masks and cgroup quotas.
            core_count: std::thread::available_parallelism()
                .ok()
                .and_then(|count| count.get().try_into().ok()),
            memory_mib: get_usable_memory().map(|bytes| bytes >> 20),
            disk_free_mib: disk_free.map(|bytes| bytes >> 20),
        }
    }
}

/// Fails if `file` is not a regular file: opening a named pipe would block indefinitely.
fn get_regular_file_size(file: &HostPath) -> Result<u64, HostError> {
    let metadata = std::fs::metadata(file.as_native_path())?;
    if !metadata.is_file() {
        return Err(HostError::Other("not a regular file".into()));
    }
    Ok(metadata.len())
}

/// Returns the physical memory in bytes, or the cgroup limit of a container or cluster job if that
/// is lower.
#[cfg(unix)]
fn get_usable_memory() -> Option<u64> {
    use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let mut limits = vec![system.total_memory()];
    if cfg!(target_os = "linux")
        && let Ok(pid) = sysinfo::get_current_pid()
    {
        let refresh_kind = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, refresh_kind);
        if let Some(cgroup) = system.process(pid).and_then(|process| process.cgroup_limits()) {
            limits.push(cgroup.total_memory);
        }
    }
    limits.into_iter().filter(|&bytes| bytes > 0).min()
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn get_usable_memory() -> Option<u64> {
    use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

    let length = size_of::<MEMORYSTATUSEX>() as u32;
    let mut status = MEMORYSTATUSEX { dwLength: length, ..MEMORYSTATUSEX::default() };
    // SAFETY: `status` is writable, and `dwLength` is set to its size.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then_some(status.ullTotalPhys)
}
