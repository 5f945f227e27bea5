//! CUDA toolkits.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::default_paths::{DefaultPaths, get_unix_library_dir, set_default_subpath};
use super::install::{Install, format_with_version, impl_common_accessors};
use super::origin::InstallOrigin;
use super::part::InstallPart;
use crate::base::{ComputeCapability, HostPath, Os, Version};
use crate::compatibility::{HostCompilerLimits, list_cuda_updates};

/// An installed CUDA toolkit.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Cuda {
    /// The release, such as 12.4, or 12.4.1 if the update is known.
    pub version: Option<Version>,
    /// The full version of nvcc, such as 12.4.131.
    #[serde(rename = "nvcc")]
    pub nvcc_version: Option<Version>,
    /// The release of the headers, which differs from that of nvcc in a mixed install.
    #[serde(rename = "headers")]
    pub header_version: Option<Version>,
    /// The root directory of the toolkit.
    pub path: Option<HostPath>,
    /// The nvcc executable.
    #[serde(rename = "program")]
    pub nvcc_path: Option<HostPath>,
    #[serde(rename = "include")]
    pub include_dir: Option<HostPath>,
    /// The CUDA runtime library to link.
    pub library: Option<HostPath>,
    pub runtime_dir: Option<HostPath>,
    /// Whether NVIDIA's `compat` directory is present. It provides forward compatibility with an
    /// older driver on data center GPUs.
    #[serde(rename = "forward_compatible", skip_serializing_if = "std::ops::Not::not")]
    pub is_forward_compatible: bool,
    /// The compute capabilities that nvcc reports. Queried only for a release that toolfit does
    /// not know.
    pub architectures: Option<Vec<ComputeCapability>>,
    /// The years of the Visual Studio releases in which the MSBuild integration is installed.
    pub vs_integration: Option<Vec<Version>>,
    #[serde(rename = "found", skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<InstallOrigin>,
    #[serde(rename = "lacks", skip_serializing_if = "Vec::is_empty")]
    pub missing_parts: Vec<InstallPart>,
    /// The less common libraries that are installed, such as `cufft`.
    #[serde(rename = "extras")]
    pub extra_libraries: Option<Vec<InstallPart>>,
    /// The host compiler limits from `host_config.h`.
    #[serde(rename = "limits")]
    pub host_compiler_limits: Option<HostCompilerLimits>,
    /// The MSBuild command-line templates that hard-code `/Zi`, and the templates derived from
    /// them.
    pub zi_templates: Option<Vec<MsbuildTemplate>>,
}

/// A command-line template from the toolkit's MSBuild integration.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MsbuildTemplate {
    /// `CudaCompile` or `CudaLink`.
    #[serde(rename = "item")]
    pub item_type: String,
    pub name: String,
    pub text: String,
}

impl Cuda {
    /// Returns the `major.minor` version, preferring that of nvcc.
    pub fn get_release(&self) -> Option<Version> {
        Some(self.nvcc_version.or(self.version)?.truncate_parts(2))
    }

    fn get_default_root(&self, os: Os) -> Option<HostPath> {
        Some(HostPath::new(&match (os, self.get_release()) {
            (Os::Windows, release) => {
                format!(r"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v{}", release?)
            }
            (_, Some(release)) => format!("/usr/local/cuda-{release}"),
            (_, None) => "/usr/local/cuda".into(),
        }))
    }
}

impl Install for Cuda {
    impl_common_accessors!();

    fn format_label(&self) -> String {
        format_with_version("CUDA", self.get_version())
    }

    fn get_version(&self) -> Option<Version> {
        self.version.or(self.get_release())
    }

    fn list_version_aliases(&self) -> Vec<Version> {
        let Some(nvcc_version) = self.nvcc_version else { return Vec::new() };
        let mut aliases = vec![nvcc_version];
        let is_update_known = self.version.is_some_and(|version| version.get_precision() > 2);
        if !is_update_known {
            aliases.extend(list_cuda_updates(nvcc_version));
        }
        aliases
    }

    fn get_required_file(&self) -> Option<&HostPath> {
        self.nvcc_path.as_ref()
    }

    fn get_runtime_dir(&self) -> Option<&HostPath> {
        self.runtime_dir.as_ref()
    }

    fn format_details(&self) -> Vec<String> {
        let mismatched_headers =
            self.header_version.filter(|&version| Some(version) != self.get_release());
        let details = [
            self.nvcc_version.map(|version| format!("nvcc {version}")),
            mismatched_headers.map(|version| format!("headers {version}")),
        ];
        details.into_iter().flatten().collect()
    }
}

impl DefaultPaths for Cuda {
    fn fill_default_paths(&mut self, os: Os) {
        if self.path.is_none() {
            self.path = self.get_default_root(os);
        }
        let Some(root) = &self.path else { return };
        let runtime_dir = match os {
            Os::Windows if self.get_release() >= Some(Version::new([13])) => "bin/x64",
            Os::Windows => "bin",
            _ if root.as_str() == "/usr" => get_unix_library_dir(root),
            _ => "lib64",
        };
        let library = match os {
            Os::Windows => "lib/x64/cudart.lib".into(),
            _ => format!("{runtime_dir}/libcudart.so"),
        };
        set_default_subpath(&mut self.nvcc_path, root, os.format_executable_name("bin/nvcc"));
        set_default_subpath(&mut self.include_dir, root, "include");
        set_default_subpath(&mut self.library, root, library);
        set_default_subpath(&mut self.runtime_dir, root, runtime_dir);
    }
}
