//! The installs and hardware of a machine, either detected or loaded from a machine file.
//!
//! Throughout this module, `None` means unknown, which is never an error, and an empty list means
//! that nothing is installed.

mod change;
mod file;
mod gpu;
mod inventory;
mod project_info;

pub use self::change::MachineChange;
pub use self::file::list_example_machines;
pub use self::gpu::{Gpu, GpuVendor};
pub use self::inventory::Machine;
pub use self::project_info::{MinimumVersion, ProjectInfo, PythonBuildBackend};
