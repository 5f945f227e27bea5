//! The parameters of an import.

use std::path::Path;

use crate::base::{HostPath, InputError, Os, TextDocument};

pub struct ImportOptions<'a> {
    /// Overrides the target that is inferred from the file.
    pub target_name: Option<&'a str>,
    /// The operating system to build on.
    pub os: Os,
    /// Selects one of the file's CMake presets or Visual Studio configurations.
    pub configuration_name: Option<&'a str>,
    /// Reads a file that the imported one depends on. It returns `None` if there is no such file.
    pub read_document: &'a dyn Fn(&Path) -> Result<Option<TextDocument>, InputError>,
    /// Returns whether a path that the imported file names exists on this machine.
    pub path_exists: &'a dyn Fn(&HostPath) -> bool,
}
