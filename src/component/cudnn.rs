//! cuDNN installs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::cuda::Cuda;
use super::default_paths::{DefaultPaths, get_unix_library_dir, set_default_subpath};
use super::install::{BinaryAbi, Install, format_with_version, impl_common_accessors};
use super::origin::InstallOrigin;
use super::part::InstallPart;
use crate::base::{ComputeCapability, Cpu, HostPath, Os, Version};

/// The first release that has a Windows installer. Older releases are ZIP archives.
const FIRST_WINDOWS_INSTALLER: Version = Version::new([9]);

/// An installed cuDNN library.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Cudnn {
    pub version: Option<Version>,
    /// The CUDA version that the library was built for.
    #[serde(rename = "cuda")]
    pub cuda_version: Option<Version>,
    pub path: Option<HostPath>,
    #[serde(rename = "include")]
    pub include_dir: Option<HostPath>,
    pub library: Option<HostPath>,
    pub runtime_dir: Option<HostPath>,
    /// The version of the runtime library, if it differs from that of the header.
    pub runtime_version: Option<Version>,
    /// The highest compute capability that the header lists.
    pub max_compute: Option<ComputeCapability>,
    #[serde(rename = "bits")]
    pub pointer_width: Option<u8>,
    pub cpu: Option<Cpu>,
    pub glibc: Option<Version>,
    #[serde(rename = "found", skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<InstallOrigin>,
    #[serde(rename = "lacks", skip_serializing_if = "Vec::is_empty")]
    pub missing_parts: Vec<InstallPart>,
}

impl Cudnn {
    /// Returns a copy whose `path` defaults to that of `toolkit` if this is assumed to be a Windows
    /// archive, which users extract into the toolkit's directory.
    pub fn with_default_toolkit_path(&self, os: Os, toolkit: Option<&Cuda>) -> Self {
        let is_archive = os == Os::Windows
            && (self.version < Some(FIRST_WINDOWS_INSTALLER) || self.cuda_version.is_none());
        let mut install = self.clone();
        if is_archive && install.path.is_none() {
            install.path = toolkit.and_then(|toolkit| toolkit.path.clone());
        }
        install
    }

    fn get_default_root(&self, os: Os) -> Option<HostPath> {
        if os != Os::Windows {
            return Some(HostPath::new("/usr"));
        }
        let release = self.version?.truncate_parts(2);
        Some(HostPath::new(&format!(r"C:\Program Files\NVIDIA\CUDNN\v{release}")))
    }
}

impl Install for Cudnn {
    impl_common_accessors!();

    fn format_label(&self) -> String {
        format_with_version("cuDNN", self.version)
    }

    fn get_version(&self) -> Option<Version> {
        self.version
    }

    fn get_unique_path(&self) -> Option<&HostPath> {
        self.library.as_ref().or(self.include_dir.as_ref()).or(self.path.as_ref())
    }

    fn get_abi(&self) -> BinaryAbi {
        BinaryAbi { pointer_width: self.pointer_width, cpu: self.cpu, glibc: self.glibc }
    }

    fn get_required_file(&self) -> Option<&HostPath> {
        self.library.as_ref()
    }

    fn get_runtime_dir(&self) -> Option<&HostPath> {
        self.runtime_dir.as_ref()
    }

    fn format_details(&self) -> Vec<String> {
        let mut details = vec![match self.cuda_version {
            Some(version) => format!("for CUDA {version}"),
            None => "CUDA version unknown".into(),
        }];
        if let Some(version) = self.runtime_version {
            details.push(format!("library {version}"));
        }
        details
    }
}

impl DefaultPaths for Cudnn {
    fn fill_default_paths(&mut self, os: Os) {
        if self.path.is_none() {
            self.path = self.get_default_root(os);
        }
        let Some(root) = &self.path else { return };
        if os == Os::Windows {
            // The installer creates a subdirectory for each CUDA version.
            let has_installer_layout = root.get_ancestor(1).has_file_name("CUDNN")
                && self.version >= Some(FIRST_WINDOWS_INSTALLER);
            let subdir = match self.cuda_version {
                Some(version) if has_installer_layout => format!("/{version}"),
                _ => String::new(),
            };
            set_default_subpath(&mut self.include_dir, root, format!("include{subdir}"));
            set_default_subpath(&mut self.library, root, format!("lib{subdir}/x64/cudnn.lib"));
            set_default_subpath(&mut self.runtime_dir, root, format!("bin{subdir}"));
        } else {
            let library_dir = get_unix_library_dir(root);
            set_default_subpath(&mut self.include_dir, root, "include");
            set_default_subpath(&mut self.library, root, format!("{library_dir}/libcudnn.so"));
            set_default_subpath(&mut self.runtime_dir, root, library_dir);
        }
    }
}
