//! Access to the inspected machine: environment variables, files, the registry and child processes.
//!
//! [`RealHost`] is the local machine. [`ReplayHost`] is a machine described in a TOML file, written
//! by hand or by a [`RecordingHost`], which lets the Windows and macOS logic be tested on any
//! system.

mod binary;
mod build_process;
mod child;
mod command;
mod error;
mod interface;
mod nvml;
mod real;
mod recording;
mod replay;
mod signal;

pub use self::build_process::BuildProcess;
pub use self::command::{CommandOutput, HostCommand, HostProgram};
pub use self::error::HostError;
pub use self::interface::{BinaryInfo, FileType, Host, HostResources, RegistryKey};
pub use self::nvml::{NVML_SONAME, query_cudnn_cuda_version, query_gpus};
pub use self::real::RealHost;
pub use self::recording::RecordingHost;
pub use self::replay::ReplayHost;
pub use self::signal::{INTERRUPTED_EXIT_CODE, register_interrupt_flag};
