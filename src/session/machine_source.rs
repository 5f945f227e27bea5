//! The source of the inventory of installs.

use super::options::SessionOptions;
use crate::base::{HostPath, InputError};
use crate::machine::Machine;
use crate::storage::{Storage, load_machine};

#[derive(Clone)]
pub enum MachineSource {
    /// Detection on the workspace's host.
    Detection {
        /// The search paths from the user's configuration directory.
        saved_search_paths: Vec<HostPath>,
    },
    /// A machine file, an example machine or the machine of a lesson.
    File { name: String, machine: Box<Machine> },
}

impl MachineSource {
    pub(super) fn from_options(
        options: &SessionOptions,
        storage: &Storage,
    ) -> Result<Self, InputError> {
        Ok(match &options.machine_file {
            Some(file) => {
                Self::File { name: file.display().to_string(), machine: load_machine(file)?.into() }
            }
            None => Self::Detection { saved_search_paths: storage.load_search_paths()? },
        })
    }

    pub fn is_detection(&self) -> bool {
        matches!(self, Self::Detection { .. })
    }

    pub fn get_file_name(&self) -> Option<&str> {
        match self {
            Self::File { name, .. } => Some(name),
            Self::Detection { .. } => None,
        }
    }

    pub fn get_file_machine(&self) -> Option<&Machine> {
        match self {
            Self::File { machine, .. } => Some(machine),
            Self::Detection { .. } => None,
        }
    }

    pub(super) fn get_saved_search_paths(&self) -> &[HostPath] {
        match self {
            Self::Detection { saved_search_paths } => saved_search_paths,
            Self::File { .. } => &[],
        }
    }
}
