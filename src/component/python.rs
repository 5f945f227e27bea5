//! Python interpreters.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::default_paths::{DefaultPaths, set_default_subpath};
use super::install::{BinaryAbi, Install, format_with_version, impl_common_accessors};
use super::origin::InstallOrigin;
use super::part::InstallPart;
use crate::base::{Cpu, HostPath, Os, Version};

/// An installed Python interpreter or virtual environment.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Python {
    pub version: Option<Version>,
    /// The interpreter executable.
    pub path: Option<HostPath>,
    #[serde(rename = "include")]
    pub include_dir: Option<HostPath>,
    pub library: Option<HostPath>,
    pub runtime_dir: Option<HostPath>,
    /// Whether `pythonXY_d.lib` is present. Applies only to Windows.
    #[serde(rename = "debug_library")]
    pub has_debug_library: Option<bool>,
    #[serde(rename = "free_threaded")]
    pub is_free_threaded: Option<bool>,
    /// Whether the system package manager manages it (PEP 668), so that pip refuses to install
    /// into it.
    #[serde(rename = "externally_managed", skip_serializing_if = "std::ops::Not::not")]
    pub is_externally_managed: bool,
    #[serde(rename = "bits")]
    pub pointer_width: Option<u8>,
    pub cpu: Option<Cpu>,
    pub glibc: Option<Version>,
    #[serde(rename = "numpy")]
    pub numpy_version: Option<Version>,
    #[serde(rename = "numpy_include")]
    pub numpy_include_dir: Option<HostPath>,
    /// The Boost.Python library for this version of Python.
    pub boost_python: Option<HostPath>,
    #[serde(rename = "found", skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<InstallOrigin>,
    #[serde(rename = "lacks", skip_serializing_if = "Vec::is_empty")]
    pub missing_parts: Vec<InstallPart>,
    /// The versions of the installed packages that a target can depend on.
    pub packages: Option<BTreeMap<String, Version>>,
}

impl Install for Python {
    impl_common_accessors!();

    fn format_label(&self) -> String {
        format_with_version("Python", self.version)
    }

    fn get_version(&self) -> Option<Version> {
        self.version
    }

    fn get_abi(&self) -> BinaryAbi {
        BinaryAbi { pointer_width: self.pointer_width, cpu: self.cpu, glibc: self.glibc }
    }

    /// A free-threaded interpreter ranks last, because few extensions support it.
    fn get_kind_rank(&self) -> u8 {
        u8::from(self.is_free_threaded == Some(true))
    }

    fn get_required_file(&self) -> Option<&HostPath> {
        self.path.as_ref()
    }

    fn get_runtime_dir(&self) -> Option<&HostPath> {
        self.runtime_dir.as_ref()
    }

    fn format_details(&self) -> Vec<String> {
        let details = [
            self.get_abi().format_pointer_width(),
            (self.is_free_threaded == Some(true)).then(|| "free-threaded".into()),
            self.numpy_version.map(|version| format!("NumPy {version}")),
            self.boost_python.as_ref().map(|_| "Boost.Python".into()),
            (self.has_debug_library == Some(true)).then(|| "debug library".into()),
        ];
        details.into_iter().flatten().collect()
    }
}

impl DefaultPaths for Python {
    fn fill_default_paths(&mut self, os: Os) {
        // A specified interpreter may be in a virtual environment, whose headers are elsewhere.
        if self.path.is_some() {
            return;
        }
        let Some(version) = self.version.filter(|version| version.get_precision() >= 2) else {
            return;
        };
        let major = version.get_major();
        let minor = version.get_minor();
        if os == Os::Windows {
            let root = HostPath::new(&match major {
                2 => format!(r"C:\Python{major}{minor}"),
                _ => format!(r"C:\Program Files\Python{major}{minor}"),
            });
            set_default_subpath(&mut self.path, &root, "python.exe");
            set_default_subpath(&mut self.include_dir, &root, "include");
            set_default_subpath(&mut self.library, &root, format!("libs/python{major}{minor}.lib"));
            self.runtime_dir.get_or_insert(root);
        } else {
            let root = HostPath::new(if os == Os::Macos { "/opt/homebrew" } else { "/usr" });
            set_default_subpath(&mut self.path, &root, format!("bin/python{major}.{minor}"));
        }
    }
}
