//! Simulated installs, which let a fix be validated before it is suggested.

use serde::Serialize;

use super::inventory::Machine;
use crate::base::Version;
use crate::component::{Install, InstallOrigin, Installation, OpenClDriver};

/// The effect that installing something has on a [`Machine`].
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum MachineChange {
    /// Installs this version of the NVIDIA driver.
    #[serde(rename = "driver")]
    Driver(Version),
    /// Registers this OpenCL driver.
    #[serde(rename = "opencl_driver")]
    OpenClDriver(OpenClDriver),
    /// Adds an install, or replaces the one that has the same path.
    #[serde(untagged)]
    Install(Box<Installation>),
}

impl MachineChange {
    pub fn as_installation(&self) -> Option<&Installation> {
        if let Self::Install(installation) = self { Some(installation) } else { None }
    }

    pub fn as_install(&self) -> Option<&dyn Install> {
        self.as_installation()?.as_install()
    }
}

impl From<Installation> for MachineChange {
    fn from(installation: Installation) -> Self {
        Self::Install(Box::new(installation))
    }
}

impl Machine {
    pub fn apply_change(&mut self, change: MachineChange) {
        match change {
            MachineChange::Install(installation) => self.add_installation(*installation, &[]),
            MachineChange::OpenClDriver(driver) => {
                self.opencl_drivers.get_or_insert_default().push(driver)
            }
            MachineChange::Driver(version) => {
                for gpu in self.gpus.iter_mut().flatten().filter(|gpu| gpu.is_nvidia()) {
                    gpu.driver_version = Some(version);
                    gpu.is_driver_missing = false;
                }
            }
        }
    }

    /// Adds `installation` with the additional `origins`, replacing any install that has the same
    /// unique path. A list that is unknown (`None`) stays unknown.
    pub fn add_installation(&mut self, installation: Installation, origins: &[InstallOrigin]) {
        match installation {
            Installation::Compiler(install) => {
                upsert_install(&mut self.compilers, install, origins)
            }
            Installation::Cuda(install) => {
                upsert_install(&mut self.cuda_installs, install, origins)
            }
            Installation::Cudnn(install) => {
                upsert_install(&mut self.cudnn_installs, install, origins)
            }
            Installation::Blas(install) => {
                upsert_install(&mut self.blas_installs, install, origins)
            }
            Installation::Python(install) => {
                upsert_install(&mut self.python_installs, install, origins)
            }
            Installation::OpenCl(install) => {
                upsert_install(&mut self.opencl_installs, install, origins)
            }
            Installation::Tool(install) => upsert_install(&mut self.tools, install, origins),
            Installation::Library(install) => upsert_install(&mut self.libraries, install, origins),
            Installation::Vcpkg(vcpkg) => {
                if let Some(roots) = &mut self.vcpkg_installs {
                    roots.push(vcpkg);
                }
            }
        }
    }
}

fn upsert_install<T: Install>(
    installs: &mut Option<Vec<T>>,
    mut install: T,
    origins: &[InstallOrigin],
) {
    let Some(installs) = installs else { return };
    if let Some(path) = install.get_unique_path() {
        installs.retain(|existing| existing.get_unique_path() != Some(path));
    }
    install.get_origins_mut().extend_from_slice(origins);
    installs.push(install);
}
