//! The install directories that installers record in the Windows registry.

use crate::base::HostPath;
use crate::component::{InstallOrigin, InstallSource};
use crate::detect::context::DetectContext;
use crate::detect::detector_kind::DetectorKind;
use crate::detect::location::{SearchLocation, SearchOrigin};

const SOFTWARE_KEYS: [&str; 3] = [r"HKCU\SOFTWARE", r"HKLM\SOFTWARE", r"HKLM\SOFTWARE\WOW6432Node"];

pub fn find_registry_locations(context: &DetectContext) -> Vec<SearchLocation> {
    let origin = SearchOrigin::new(InstallOrigin::Source(InstallSource::Registry));
    let visual_studio_origin = origin.clone().with_detectors(&[DetectorKind::VisualStudio]);
    let mut locations = Vec::new();
    for software in SOFTWARE_KEYS {
        let mut roots = Vec::new();
        let cuda_key = format!(r"{software}\NVIDIA Corporation\GPU Computing Toolkit\CUDA");
        for key in list_subkeys(context, &cuda_key) {
            roots.extend(read_directory_value(context, &key, "InstallDir"));
        }
        // PEP 514: Software\Python\<company>\<tag>\InstallPath.
        let company_keys = list_subkeys(context, &format!(r"{software}\Python"));
        for company_key in company_keys.iter().filter(|key| !key.ends_with(r"\PyLauncher")) {
            for key in list_subkeys(context, company_key) {
                roots.extend(read_directory_value(context, &format!(r"{key}\InstallPath"), ""));
            }
        }
        for (key, value_name) in [(r"Kitware\CMake", "InstallDir"), (r"LLVM\LLVM", "")] {
            roots.extend(read_directory_value(context, &format!(r"{software}\{key}"), value_name));
        }
        locations.extend(origin.resolve_roots(context, roots));

        let key = format!(r"{software}\Microsoft\VisualStudio\SxS\VS7");
        for version in ["12.0", "14.0"] {
            let root = read_directory_value(context, &key, version);
            locations.extend(visual_studio_origin.resolve_roots(context, root));
        }
    }
    locations
}

/// Returns the full path of each subkey of `key`.
fn list_subkeys(context: &DetectContext, key: &str) -> Vec<String> {
    let names = context.host.read_registry_key(key).unwrap_or_default().subkeys;
    names.iter().map(|name| format!(r"{key}\{name}")).collect()
}

/// Reads an absolute path from the registry. An empty `value_name` selects the default value.
fn read_directory_value(context: &DetectContext, key: &str, value_name: &str) -> Option<HostPath> {
    let directory = HostPath::new(context.host.read_registry_key(key)?.get_value(value_name)?);
    if !directory.is_absolute() {
        return None;
    }
    if !context.is_directory(&directory) {
        context
            .record_skipped_path(&directory, &format!("registered in {key}, but does not exist"));
    }
    Some(directory)
}
