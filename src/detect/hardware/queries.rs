//! The hardware queries as independent jobs, and the merging of their results.

use std::fmt;

use super::devices::list_system_gpus;
use super::nvidia_driver::query_driver_gpus;
use super::opencl_drivers::list_opencl_drivers;
use crate::component::OpenClDriver;
use crate::detect::context::DetectContext;
use crate::host::HostResources;
use crate::machine::{Gpu, Machine};

#[derive(Debug, Clone, Copy)]
pub enum HardwareQuery {
    DriverGpus,
    SystemGpus,
    OpenClDrivers,
    Resources,
}

/// `None` means unknown, as opposed to an empty list.
pub enum HardwareResult {
    DriverGpus(Option<Vec<Gpu>>),
    SystemGpus(Option<Vec<Gpu>>),
    OpenClDrivers(Option<Vec<OpenClDriver>>),
    Resources(HostResources),
}

impl HardwareQuery {
    pub const ALL: [Self; 4] =
        [Self::DriverGpus, Self::SystemGpus, Self::OpenClDrivers, Self::Resources];

    pub fn run_query(&self, context: &DetectContext) -> HardwareResult {
        match self {
            Self::DriverGpus => HardwareResult::DriverGpus(query_driver_gpus(context)),
            Self::SystemGpus => HardwareResult::SystemGpus(list_system_gpus(context)),
            Self::OpenClDrivers => HardwareResult::OpenClDrivers(list_opencl_drivers(context)),
            Self::Resources => HardwareResult::Resources(
                context.host.get_resources(&context.options.source_directory),
            ),
        }
    }
}

impl fmt::Display for HardwareQuery {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::DriverGpus => "the NVIDIA driver's GPU list",
            Self::SystemGpus => "the system's device list",
            Self::OpenClDrivers => "the list of OpenCL drivers",
            Self::Resources => "the free disk space of the source directory",
        })
    }
}

/// `results` has no entry for a query that timed out.
pub fn add_hardware_info(machine: &mut Machine, results: Vec<HardwareResult>) {
    let mut driver_gpus = None;
    let mut system_gpus = None;
    for result in results {
        match result {
            HardwareResult::DriverGpus(gpus) => driver_gpus = gpus,
            HardwareResult::SystemGpus(gpus) => system_gpus = gpus,
            HardwareResult::OpenClDrivers(drivers) => machine.opencl_drivers = drivers,
            HardwareResult::Resources(resources) => {
                machine.core_count = resources.core_count;
                machine.memory_mib = resources.memory_mib;
                machine.disk_free_mib = resources.disk_free_mib;
            }
        }
    }
    machine.gpus = merge_gpu_lists(driver_gpus, system_gpus);
    machine.gpus.iter_mut().flatten().for_each(Gpu::infer_missing_fields);
}

/// Takes NVIDIA GPUs from the driver if it reports any, and all other GPUs from the system.
fn merge_gpu_lists(
    driver_gpus: Option<Vec<Gpu>>,
    system_gpus: Option<Vec<Gpu>>,
) -> Option<Vec<Gpu>> {
    match driver_gpus {
        Some(mut gpus) if !gpus.is_empty() => {
            gpus.extend(system_gpus.into_iter().flatten().filter(|gpu| !gpu.is_nvidia()));
            Some(gpus)
        }
        Some(_) => Some(system_gpus.unwrap_or_default()),
        // A driver that times out suggests an NVIDIA GPU, so a list without one is not reliable.
        None => system_gpus.filter(|gpus| gpus.iter().any(Gpu::is_nvidia)),
    }
}
