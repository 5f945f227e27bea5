//! Queries NVIDIA's libraries. The queries run in a child process (`toolfit ask ...`), because a
//! broken driver can hang or crash the process that loads it.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use libloading::Library;
use memchr::memmem;

use crate::base::Cpu;

pub const NVML_SONAME: &str = "libnvidia-ml.so.1";

/// One of these exists while NVIDIA's kernel driver is loaded, under WSL2, or on a Jetson.
const KERNEL_DRIVER_PATHS: [&str; 4] =
    ["/proc/driver/nvidia", "/dev/nvidiactl", "/dev/dxg", "/dev/nvmap"];

/// glibc's default search path apart from the multiarch directories, and NixOS's driver directory.
const DEFAULT_LIBRARY_DIRECTORIES: [&str; 5] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/run/opengl-driver/lib"];

#[derive(Debug, thiserror::Error)]
pub enum DriverQueryError {
    #[error(transparent)]
    Load(#[from] libloading::Error),
    #[error("NVML error {0}")]
    Nvml(c_int),
}

/// Returns whether `dlopen(NVML_SONAME)` may succeed on this machine. Any sign of the kernel driver
/// counts too, which covers loader configurations that are not modeled here.
pub fn may_load_nvml(cpu: Cpu) -> bool {
    if !cfg!(all(target_os = "linux", target_env = "gnu"))
        || std::env::var_os("LD_PRELOAD").is_some()
        || KERNEL_DRIVER_PATHS.iter().any(|path| Path::new(path).exists())
    {
        return true;
    }
    let mut directories: Vec<PathBuf> = DEFAULT_LIBRARY_DIRECTORIES.map(PathBuf::from).into();
    for parent in ["/lib", "/usr/lib"] {
        directories.push(Path::new(parent).join(cpu.get_multiarch_triple()));
    }
    if let Some(loader_path) = std::env::var_os("LD_LIBRARY_PATH") {
        directories.extend(std::env::split_paths(&loader_path));
    }
    may_find_library(NVML_SONAME, Path::new("/etc/ld.so.cache"), &directories)
}

/// Returns `false` only if `soname` is in neither `loader_cache` nor one of `directories`.
fn may_find_library(soname: &str, loader_cache: &Path, directories: &[PathBuf]) -> bool {
    let Ok(cache) = std::fs::read(loader_cache) else { return true };
    memmem::find(&cache, soname.as_bytes()).is_some()
        || directories.iter().any(|directory| {
            // The loader expands tokens such as `$LIB`, and also splits the path at `;`. A relative
            // directory is resolved against `/`, the working directory of the child process.
            directory.to_string_lossy().contains(['$', ';'])
                || Path::new("/").join(directory).join(soname).exists()
        })
}

fn check_status(status: c_int) -> Result<(), DriverQueryError> {
    if status == 0 { Ok(()) } else { Err(DriverQueryError::Nvml(status)) }
}

fn decode_c_string(buffer: &[u8]) -> String {
    CStr::from_bytes_until_nul(buffer).unwrap_or_default().to_string_lossy().into_owned()
}

/// Loads the NVML at `library` and returns one line for each GPU, in the format of
/// `nvidia-smi --query-gpu=name,driver_version,compute_cap`.
pub fn query_gpus(library: &str) -> Result<String, DriverQueryError> {
    type Device = *mut c_void;
    // SAFETY: each signature matches nvml.h, and each length argument is that of its buffer.
    unsafe {
        let nvml = Library::new(library)?;
        let init = nvml.get::<unsafe extern "C" fn() -> c_int>("nvmlInit_v2")?;
        let get_driver_version = nvml.get::<unsafe extern "C" fn(*mut c_char, c_uint) -> c_int>(
            "nvmlSystemGetDriverVersion",
        )?;
        let get_device_count =
            nvml.get::<unsafe extern "C" fn(*mut c_uint) -> c_int>("nvmlDeviceGetCount_v2")?;
        let get_device = nvml.get::<unsafe extern "C" fn(c_uint, *mut Device) -> c_int>(
            "nvmlDeviceGetHandleByIndex_v2",
        )?;
        let get_name = nvml.get::<unsafe extern "C" fn(Device, *mut c_char, c_uint) -> c_int>(
            "nvmlDeviceGetName",
        )?;
        // This function is missing from drivers older than CUDA 9.
        let get_capability = nvml
            .get::<unsafe extern "C" fn(Device, *mut c_int, *mut c_int) -> c_int>(
                "nvmlDeviceGetCudaComputeCapability",
            );

        check_status(init())?;
        let mut buffer = [0u8; 128];
        check_status(get_driver_version(buffer.as_mut_ptr().cast(), buffer.len() as c_uint))?;
        let driver_version = decode_c_string(&buffer);
        let mut device_count = 0;
        check_status(get_device_count(&mut device_count))?;
        let mut lines = String::new();
        for index in 0..device_count {
            let mut device = std::ptr::null_mut();
            // A cluster scheduler denies access to the GPUs of other jobs.
            if get_device(index, &mut device) != 0 {
                continue;
            }
            check_status(get_name(device, buffer.as_mut_ptr().cast(), buffer.len() as c_uint))?;
            let mut major = 0;
            let mut minor = 0;
            let capability = match &get_capability {
                Ok(get_capability) if get_capability(device, &mut major, &mut minor) == 0 => {
                    format!("{major}.{minor}")
                }
                _ => "[N/A]".into(),
            };
            writeln!(lines, "{}, {driver_version}, {capability}", decode_c_string(&buffer)).ok();
        }
        // Unloading the driver takes longer than the queries, and the process is about to exit.
        std::mem::forget(nvml);
        Ok(lines)
    }
}

/// Returns the CUDA version that the cuDNN `library` was built for, encoded as in `cuda.h`: 12090
/// is 12.9.
pub fn query_cudnn_cuda_version(library: &str) -> Result<usize, DriverQueryError> {
    // SAFETY: the signature matches cudnn.h, and the call requires neither a handle nor a GPU.
    unsafe {
        let cudnn = Library::new(library)?;
        Ok(cudnn.get::<unsafe extern "C" fn() -> usize>("cudnnGetCudartVersion")?())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn library_is_ruled_out_only_if_no_loader_location_has_it() {
        let root = tempfile::tempdir().unwrap();
        let cache = root.path().join("ld.so.cache");
        let directories = [root.path().to_owned()];
        assert!(may_find_library(NVML_SONAME, &cache, &directories), "no cache");

        fs::write(&cache, "\0/opt/driver/libnvidia-ml.so.1\0").unwrap();
        assert!(may_find_library(NVML_SONAME, &cache, &directories), "in the cache");

        fs::write(&cache, "\0/lib/libc.so.6\0").unwrap();
        assert!(!may_find_library(NVML_SONAME, &cache, &directories));
        assert!(may_find_library(NVML_SONAME, &cache, &["/opt/$LIB".into()]), "loader token");

        fs::write(root.path().join(NVML_SONAME), "").unwrap();
        assert!(may_find_library(NVML_SONAME, &cache, &directories), "in a directory");
    }
}
