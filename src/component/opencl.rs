//! OpenCL SDKs and drivers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::cuda::Cuda;
use super::default_paths::{DefaultPaths, get_unix_library_dir, set_default_subpath};
use super::install::{BinaryAbi, Install, format_with_version, impl_common_accessors};
use super::origin::InstallOrigin;
use super::part::InstallPart;
use crate::base::{Cpu, HostPath, Os, Version, string_enum};

string_enum! {
    /// The provider of an OpenCL SDK. The variants are in order of preference.
    #[derive(Default)]
    pub enum OpenClKind: "OpenCL SDK kind" {
        #[default]
        System = "system",
        Khronos = "khronos",
        Vcpkg = "vcpkg",
        Nvidia = "nvidia",
        OneApi = "oneapi",
        Intel = "intel",
        Amd = "amd",
    }
}

impl OpenClKind {
    fn get_display_name(self) -> &'static str {
        match self {
            Self::System => "System",
            Self::Khronos => "Khronos",
            Self::Vcpkg => "vcpkg",
            Self::Nvidia => "NVIDIA",
            Self::OneApi => "oneAPI",
            Self::Intel => "Intel",
            Self::Amd => "AMD",
        }
    }
}

/// An installed OpenCL SDK. Running a program also requires an `opencl_driver`.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenCl {
    pub kind: OpenClKind,
    /// The highest OpenCL version that the headers declare.
    pub version: Option<Version>,
    pub path: Option<HostPath>,
    #[serde(rename = "include")]
    pub include_dir: Option<HostPath>,
    pub library: Option<HostPath>,
    #[serde(rename = "bits")]
    pub pointer_width: Option<u8>,
    pub cpu: Option<Cpu>,
    pub glibc: Option<Version>,
    #[serde(rename = "found", default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<InstallOrigin>,
    #[serde(rename = "lacks", default, skip_serializing_if = "Vec::is_empty")]
    pub missing_parts: Vec<InstallPart>,
}

impl OpenCl {
    /// Returns a copy whose `path` defaults to that of `toolkit` if this is NVIDIA's SDK, which is
    /// part of the CUDA toolkit.
    pub fn with_default_toolkit_path(&self, toolkit: Option<&Cuda>) -> Self {
        let mut install = self.clone();
        if self.kind == OpenClKind::Nvidia && install.path.is_none() {
            install.path = toolkit.and_then(|toolkit| toolkit.path.clone());
        }
        install
    }

    fn get_default_root(&self, os: Os) -> Option<HostPath> {
        Some(HostPath::new(match (self.kind, os) {
            (_, Os::Macos) | (OpenClKind::Nvidia, Os::Windows) => return None,
            (_, Os::Linux) => "/usr",
            (OpenClKind::Intel, _) => r"C:\Program Files (x86)\Intel\OpenCL SDK",
            (OpenClKind::OneApi, _) => r"C:\Program Files (x86)\Intel\oneAPI\compiler\latest",
            (OpenClKind::Amd, _) => r"C:\Program Files (x86)\AMD APP SDK\3.0",
            (OpenClKind::Vcpkg, _) => r"C:\vcpkg\installed\x64-windows",
            (OpenClKind::Khronos | OpenClKind::System, _) => r"C:\OpenCL-SDK",
        }))
    }
}

impl Install for OpenCl {
    impl_common_accessors!();

    fn format_label(&self) -> String {
        format_with_version(&format!("{} OpenCL", self.kind.get_display_name()), self.version)
    }

    fn get_version(&self) -> Option<Version> {
        self.version
    }

    fn get_kind_name(&self) -> Option<&'static str> {
        Some(self.kind.as_str())
    }

    fn get_abi(&self) -> BinaryAbi {
        BinaryAbi { pointer_width: self.pointer_width, cpu: self.cpu, glibc: self.glibc }
    }

    fn get_kind_rank(&self) -> u8 {
        self.kind as u8
    }

    fn get_required_file(&self) -> Option<&HostPath> {
        self.library.as_ref()
    }

    fn get_runtime_dir(&self) -> Option<&HostPath> {
        None
    }

    fn format_details(&self) -> Vec<String> {
        self.get_abi().format_pointer_width().into_iter().collect()
    }
}

impl DefaultPaths for OpenCl {
    fn fill_default_paths(&mut self, os: Os) {
        if self.path.is_none() {
            self.path = self.get_default_root(os);
        }
        let Some(root) = &self.path else { return };
        let library = match (self.kind, os) {
            (OpenClKind::Intel | OpenClKind::Nvidia, Os::Windows) => "lib/x64/OpenCL.lib".into(),
            (OpenClKind::Amd, Os::Windows) => "lib/x86_64/OpenCL.lib".into(),
            (_, Os::Windows) => "lib/OpenCL.lib".into(),
            _ => format!("{}/libOpenCL.so", get_unix_library_dir(root)),
        };
        set_default_subpath(&mut self.include_dir, root, "include");
        set_default_subpath(&mut self.library, root, library);
    }
}

/// A registered OpenCL implementation: an installable client driver (ICD).
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenClDriver {
    /// The driver's library, as it is registered with the ICD loader.
    pub name: String,
}
