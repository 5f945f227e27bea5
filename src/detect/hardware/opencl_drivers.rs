//! Lists the OpenCL implementations (ICDs) that the ICD loader would find, without loading them.

use super::devices::DISPLAY_CLASS_KEY;
use crate::base::{HostPath, Os};
use crate::component::OpenClDriver;
use crate::detect::context::DetectContext;

const VENDORS_KEY: &str = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors";

const SOFTWARE_COMPONENT_CLASS_KEY: &str =
    r"HKLM\SYSTEM\CurrentControlSet\Control\Class\{5c4c3332-344d-483c-8739-259e934c9cc8}";

/// Returns `None` if it is unknown whether a driver is installed.
pub fn list_opencl_drivers(context: &DetectContext) -> Option<Vec<OpenClDriver>> {
    let mut names = match context.os {
        Os::Windows => read_icd_registry(context),
        Os::Linux => read_icd_files(context),
        Os::Macos => vec!["OpenCL.framework".into()],
    };
    if let Some(file_names) = context.host.get_env_var("OCL_ICD_FILENAMES") {
        names.extend(file_names.split(context.os.get_path_list_separator()).map(str::to_owned));
    }
    names.retain(|name| !name.is_empty());
    names.sort();
    names.dedup();
    // The Windows loader also queries the graphics kernel and Store packages, which are not read
    // here.
    if names.is_empty() && context.os == Os::Windows {
        return None;
    }
    Some(names.into_iter().map(|name| OpenClDriver { name }).collect())
}

fn read_icd_files(context: &DetectContext) -> Vec<String> {
    let directory = match context.host.get_env_var("OCL_ICD_VENDORS") {
        Some(directory) if directory.starts_with('/') => HostPath::new(&directory),
        _ => HostPath::new("/etc/OpenCL/vendors"),
    };
    context
        .expand_glob(&directory, "*.icd")
        .iter()
        .filter_map(|file| Some(context.read_to_string(file)?.lines().next()?.trim().to_owned()))
        .collect()
}

fn read_icd_registry(context: &DetectContext) -> Vec<String> {
    let read_key = |key: &str| context.host.read_registry_key(key).unwrap_or_default();
    // Each value is named after a DLL, and is 0 if that DLL is enabled.
    let vendors = read_key(VENDORS_KEY).values.into_iter();
    let mut names: Vec<String> =
        vendors.filter(|(_, value)| value == "0").map(|(name, _)| name).collect();
    for class_key in [DISPLAY_CLASS_KEY, SOFTWARE_COMPONENT_CLASS_KEY] {
        for index in read_key(class_key).subkeys {
            if let Some(dlls) =
                read_key(&format!(r"{class_key}\{index}")).get_value("OpenCLDriverName")
            {
                names.extend(dlls.lines().map(str::to_owned));
            }
        }
    }
    // The registry keeps the entries of GPUs that were removed.
    names.retain(|name| {
        let path = HostPath::new(name);
        !path.is_absolute() || context.is_file(&path)
    });
    names
}
