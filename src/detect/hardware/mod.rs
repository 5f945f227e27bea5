//! Detects the GPUs, the OpenCL drivers, and the cores, memory and disk space.

mod devices;
mod nvidia_driver;
mod opencl_drivers;
mod queries;

pub use self::queries::{HardwareQuery, add_hardware_info};
