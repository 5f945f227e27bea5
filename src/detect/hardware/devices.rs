//! Reads the operating system's device list, which includes GPUs of any vendor and GPUs without a
//! driver.

use crate::base::{Cpu, HostPath, Os};
use crate::detect::context::DetectContext;
use crate::host::RegistryKey;
use crate::machine::{Gpu, GpuVendor};

/// The device class of display adapters. Its subkeys are `0000`, `0001` and so on.
pub const DISPLAY_CLASS_KEY: &str =
    r"HKLM\SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}";

/// Its subkeys are hardware ids such as `VEN_10DE&DEV_2684`, each with one subkey per device.
const PCI_ENUM_KEY: &str = r"HKLM\SYSTEM\CurrentControlSet\Enum\PCI";

/// Returns `None` if the system has no readable device list.
pub fn list_system_gpus(context: &DetectContext) -> Option<Vec<Gpu>> {
    match context.os {
        Os::Windows => list_windows_gpus(context),
        Os::Linux => {
            detect_jetson_gpu(context).map(|gpu| vec![gpu]).or_else(|| list_pci_gpus(context))
        }
        Os::Macos if context.cpu == Cpu::Arm64 => {
            Some(vec![create_gpu("Apple silicon GPU".into(), GpuVendor::Apple)])
        }
        Os::Macos => None,
    }
}

fn create_gpu(name: String, vendor: GpuVendor) -> Gpu {
    Gpu { name, vendor: Some(vendor), ..Gpu::default() }
}

/// Returns the vendor, and the prefix for the names of its devices.
fn get_pci_vendor(vendor_id: &str) -> (GpuVendor, &'static str) {
    match vendor_id.to_ascii_lowercase().as_str() {
        "10de" => (GpuVendor::Nvidia, "NVIDIA"),
        "1002" => (GpuVendor::Amd, "AMD"),
        "8086" => (GpuVendor::Intel, "Intel"),
        _ => (GpuVendor::Other, "Display"),
    }
}

/// A Jetson's GPU is not on the PCI bus, and older JetPack releases have no NVML.
fn detect_jetson_gpu(context: &DetectContext) -> Option<Gpu> {
    if !context.is_file(&HostPath::new("/etc/nv_tegra_release")) {
        return None;
    }
    let model = context.read_to_string(&HostPath::new("/proc/device-tree/model"));
    let name = model.as_deref().unwrap_or("NVIDIA Jetson").trim_end_matches(['\0', '\n']);
    Some(create_gpu(name.to_owned(), GpuVendor::Nvidia))
}

fn list_pci_gpus(context: &DetectContext) -> Option<Vec<Gpu>> {
    let directory = HostPath::new("/sys/bus/pci/devices");
    if !context.is_directory(&directory) {
        return None;
    }
    let devices = context.expand_glob(&directory, "*");
    Some(devices.iter().filter_map(|device| read_pci_gpu(context, device)).collect())
}

/// Returns `None` unless the sysfs directory `device` is a display controller (PCI class 03).
fn read_pci_gpu(context: &DetectContext, device: &HostPath) -> Option<Gpu> {
    let read_attribute = |name: &str| {
        Some(context.read_to_string(&device.join_path(name))?.trim().trim_prefix("0x").to_owned())
    };
    if !read_attribute("class")?.starts_with("03") {
        return None;
    }
    let vendor_id = read_attribute("vendor")?;
    let device_id = read_attribute("device")?;
    let (vendor, vendor_name) = get_pci_vendor(&vendor_id);
    let model = find_pci_device_name(context, &vendor_id, &device_id)
        .unwrap_or_else(|| format!("device {vendor_id}:{device_id}"));
    let has_nvidia_driver = context
        .canonicalize_path(&device.join_path("driver"))
        .is_some_and(|driver| driver.has_file_name("nvidia"));
    Some(Gpu {
        is_driver_missing: vendor == GpuVendor::Nvidia && !has_nvidia_driver,
        ..create_gpu(format!("{vendor_name} {model}"), vendor)
    })
}

fn find_pci_device_name(
    context: &DetectContext,
    vendor_id: &str,
    device_id: &str,
) -> Option<String> {
    let directories = ["/usr/share/misc", "/usr/share/hwdata"].map(HostPath::new);
    let database = context.read_to_string(&context.find_file(&directories, &["pci.ids"])?)?;
    let (_, section) = database.split_once(&format!("\n{vendor_id}  "))?;
    let mut lines = section.lines().skip(1).take_while(|line| line.starts_with(['\t', '#']));
    let name = lines.find_map(|line| line.strip_prefix('\t')?.strip_prefix(device_id))?.trim();
    // In "GA102 [GeForce RTX 3080]", the product name follows the chip name.
    Some(name.split_once('[').map_or(name, |(_, product)| product.trim_end_matches(']')).to_owned())
}

fn list_windows_gpus(context: &DetectContext) -> Option<Vec<Gpu>> {
    let mut gpus = Vec::new();
    for hardware_id in context.host.read_registry_key(PCI_ENUM_KEY)?.subkeys {
        let key = format!(r"{PCI_ENUM_KEY}\{hardware_id}");
        for instance in context.host.read_registry_key(&key).unwrap_or_default().subkeys {
            // Class code 03 is a display controller, with or without a driver.
            if let Some(device) = context.host.read_registry_key(&format!(r"{key}\{instance}"))
                && device.get_value("HardwareID").is_some_and(|ids| ids.contains("&CC_03"))
            {
                gpus.push(read_windows_gpu(context, &hardware_id, &device));
            }
        }
    }
    Some(gpus)
}

fn read_windows_gpu(context: &DetectContext, hardware_id: &str, device: &RegistryKey) -> Gpu {
    let (vendor, vendor_name) = get_pci_vendor(hardware_id.get(4..8).unwrap_or_default());
    // Microsoft's basic display driver does not count: it does not identify the GPU.
    let vendor_driver = device
        .get_value("Driver")
        .and_then(|key| key.rsplit('\\').next())
        .and_then(|index| context.host.read_registry_key(&format!(r"{DISPLAY_CLASS_KEY}\{index}")))
        .filter(|key| {
            key.get_value("ProviderName").is_some_and(|name| !name.starts_with("Microsoft"))
        });
    let name = match vendor_driver.as_ref().and_then(|driver| driver.get_value("DriverDesc")) {
        Some(description) => description.to_owned(),
        None => format!("{vendor_name} device {}", hardware_id.get(13..17).unwrap_or_default()),
    };
    let mut gpu = create_gpu(name, vendor);
    if vendor == GpuVendor::Nvidia {
        gpu.is_driver_missing = vendor_driver.is_none();
        gpu.driver_version =
            vendor_driver.and_then(|driver| driver.get_value("DriverVersion")?.parse().ok());
    }
    gpu
}
