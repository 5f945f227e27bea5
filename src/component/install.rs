//! The interface that all install types share.

use super::origin::InstallOrigin;
use super::part::InstallPart;
use crate::base::{Cpu, HostPath, Version};

/// An installed compiler, toolkit, library, interpreter or tool.
pub trait Install {
    /// Returns the name and version, such as `MSVC 14.38.33130`. Labels are stored and hashed, so
    /// changing the text invalidates existing selections.
    fn format_label(&self) -> String;

    fn get_version(&self) -> Option<Version>;

    /// Returns the executable or the root directory.
    fn get_path(&self) -> Option<&HostPath>;

    /// Returns how detection found the install. Empty if it was not detected.
    fn get_origins(&self) -> &[InstallOrigin];

    fn get_origins_mut(&mut self) -> &mut Vec<InstallOrigin>;

    fn get_missing_parts(&self) -> &[InstallPart];

    /// Returns short phrases to display next to the label, such as `32-bit` or `NumPy 2.1.0`.
    fn format_details(&self) -> Vec<String>;

    /// Returns the file that a build cannot do without. A script checks that it still exists.
    fn get_required_file(&self) -> Option<&HostPath>;

    /// Returns the directory of the shared libraries that a built program loads, unless the install
    /// has none or has its own rule for them, as the compiler and the OpenCL loader do.
    fn get_runtime_dir(&self) -> Option<&HostPath>;

    /// Returns the kind that a pin specifies before `@`.
    fn get_kind_name(&self) -> Option<&'static str> {
        None
    }

    /// Returns the other versions that a pin can match: the nvcc build and its toolkit updates, or
    /// the Visual Studio year.
    fn list_version_aliases(&self) -> Vec<Version> {
        Vec::new()
    }

    /// Returns a path that identifies this install even if several share one `get_path()`.
    fn get_unique_path(&self) -> Option<&HostPath> {
        self.get_path()
    }

    fn get_abi(&self) -> BinaryAbi {
        BinaryAbi::default()
    }

    /// Returns the preference among installs that the environment does not distinguish. A lower
    /// rank is preferred, and the rank takes precedence over the version.
    fn get_kind_rank(&self) -> u8 {
        0
    }

    /// Returns the label and the path: `CUDA 12.4 (/usr/local/cuda-12.4)`.
    fn format_with_path(&self) -> String {
        match self.get_path() {
            Some(path) => format!("{} ({path})", self.format_label()),
            None => self.format_label(),
        }
    }
}

/// Implements the [`Install`] accessors for the fields `path`, `origins` and `missing_parts`.
macro_rules! impl_common_accessors {
    () => {
        fn get_path(&self) -> Option<&HostPath> {
            self.path.as_ref()
        }

        fn get_origins(&self) -> &[InstallOrigin] {
            &self.origins
        }

        fn get_origins_mut(&mut self) -> &mut Vec<InstallOrigin> {
            &mut self.origins
        }

        fn get_missing_parts(&self) -> &[InstallPart] {
            &self.missing_parts
        }
    };
}

pub(super) use impl_common_accessors;

pub fn format_with_version(name: &str, version: Option<Version>) -> String {
    version.map_or_else(|| name.to_owned(), |version| format!("{name} {version}"))
}

/// The platform that a binary was built for, which determines what it can be linked with.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct BinaryAbi {
    pub pointer_width: Option<u8>,
    pub cpu: Option<Cpu>,
    /// For a library, the minimum glibc version. For a compiler, the glibc that it links against.
    pub glibc: Option<Version>,
}

impl BinaryAbi {
    pub fn get_pointer_width(self) -> Option<u8> {
        self.pointer_width.or(self.cpu.map(Cpu::get_pointer_width))
    }

    /// Returns a phrase such as `32-bit`, or `None` if the width is 64 bits or unknown.
    pub fn format_pointer_width(self) -> Option<String> {
        self.get_pointer_width().filter(|&width| width != 64).map(|width| format!("{width}-bit"))
    }
}
