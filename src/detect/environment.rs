//! Detects the properties of the operating system and the environment variables that affect a
//! build.

use itertools::Itertools;

use super::context::DetectContext;
use crate::base::{HostPath, Os};
use crate::component::Component;
use crate::host::Host;
use crate::machine::Machine;

/// Variables that affect a build without selecting an install.
const EXTRA_BUILD_VARIABLES: [&str; 4] =
    ["CUDAARCHS", "TORCH_CUDA_ARCH_LIST", "NVCC_CCBIN", "CONDA_PREFIX"];

const CODE_PAGE_KEY: &str = r"HKLM\SYSTEM\CurrentControlSet\Control\Nls\CodePage";

pub fn add_environment_info(context: &DetectContext, machine: &mut Machine) {
    let host = &*context.host;
    let names = Component::ALL
        .iter()
        .flat_map(|component| component.get_info().env_var_names)
        .chain(&EXTRA_BUILD_VARIABLES)
        .map(|&name| name.to_owned())
        .chain(host.list_env_var_names("CUDA_PATH_V"));
    for name in names {
        if let Some(value) = host.get_env_var(&name) {
            machine.environment.insert(name, value);
        }
    }
    machine.is_detected = true;
    machine.cpu = Some(context.cpu);
    if context.os == Os::Windows {
        let temp_dir = host.get_env_var("TMP").or_else(|| host.get_env_var("TEMP"));
        machine.temp_dir = temp_dir.and_then(|directory| directory.parse().ok());
        machine.code_page = host
            .read_registry_key(CODE_PAGE_KEY)
            .and_then(|key| key.get_value("ACP")?.parse().ok());
        machine.vs_prompt = describe_developer_prompt(host);
    } else {
        machine.temp_dir = host.get_env_var("TMPDIR").as_deref().unwrap_or("/tmp").parse().ok();
        machine.distribution = read_distribution(context);
        let kernel = context.read_to_string(&HostPath::new("/proc/version")).unwrap_or_default();
        machine.is_wsl = kernel.to_lowercase().contains("microsoft").then_some(true);
    }
}

/// Returns `None` outside a Visual Studio developer prompt.
fn describe_developer_prompt(host: &dyn Host) -> Option<String> {
    let version = host.get_env_var("VSCMD_VER").or_else(|| {
        host.get_env_var("VCINSTALLDIR").and(host.get_env_var("VisualStudioVersion"))
    })?;
    let parts = [
        Some(format!("Visual Studio {version}")),
        host.get_env_var("VCToolsVersion").map(|toolset| format!("toolset {toolset}")),
        host.get_env_var("VSCMD_ARG_TGT_ARCH"),
    ];
    Some(parts.into_iter().flatten().join(", "))
}

/// Returns the Linux distribution and its version, such as `debian 12`.
fn read_distribution(context: &DetectContext) -> Option<String> {
    let os_release = context.read_to_string(&HostPath::new("/etc/os-release"))?;
    let get_field = |prefix: &str| {
        Some(os_release.lines().find_map(|line| line.strip_prefix(prefix))?.trim_matches('"'))
    };
    let id = get_field("ID=")?;
    Some(format!("{id} {}", get_field("VERSION_ID=").unwrap_or_default()).trim().to_owned())
}
