//! BLAS libraries.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::default_paths::{DefaultPaths, get_unix_library_dir, set_default_subpath};
use super::install::{BinaryAbi, Install, format_with_version, impl_common_accessors};
use super::origin::InstallOrigin;
use super::part::InstallPart;
use crate::base::{Cpu, HostPath, Os, Version, string_enum};

string_enum! {
    /// A BLAS implementation. The variants are in order of preference.
    #[derive(Default)]
    pub enum BlasKind: "BLAS kind" {
        #[default]
        OpenBlas = "openblas",
        Mkl = "mkl",
        Accelerate = "accelerate",
        Blis = "blis",
        Atlas = "atlas",
    }
}

impl BlasKind {
    /// Returns the name of the link library, without a prefix or an extension.
    pub fn get_library_name(self) -> &'static str {
        if self == Self::Mkl { "mkl_rt" } else { self.as_str() }
    }

    pub fn get_display_name(self) -> &'static str {
        match self {
            Self::OpenBlas => "OpenBLAS",
            Self::Mkl => "MKL",
            Self::Accelerate => "Accelerate",
            Self::Blis => "BLIS",
            Self::Atlas => "ATLAS",
        }
    }
}

/// An installed BLAS library.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Blas {
    pub kind: BlasKind,
    pub version: Option<Version>,
    /// The install prefix.
    pub path: Option<HostPath>,
    #[serde(rename = "include")]
    pub include_dir: Option<HostPath>,
    pub library: Option<HostPath>,
    /// Additional libraries to link. ATLAS has a separate library for each interface.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub interface_libraries: Vec<HostPath>,
    pub runtime_dir: Option<HostPath>,
    /// The directory of the OpenMP DLL that MKL loads on its first call, if not `runtime_dir`.
    pub openmp_dir: Option<HostPath>,
    #[serde(rename = "bits")]
    pub pointer_width: Option<u8>,
    pub cpu: Option<Cpu>,
    pub glibc: Option<Version>,
    /// Whether the interface uses 64-bit integers.
    #[serde(rename = "ilp64")]
    pub is_ilp64: Option<bool>,
    #[serde(rename = "lapack")]
    pub has_lapack: Option<bool>,
    /// The directory of the LAPACKE header (LAPACK's C interface), which Debian packages
    /// separately.
    #[serde(rename = "lapacke")]
    pub lapacke_include_dir: Option<HostPath>,
    #[serde(rename = "found", default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<InstallOrigin>,
    #[serde(rename = "lacks", default, skip_serializing_if = "Vec::is_empty")]
    pub missing_parts: Vec<InstallPart>,
}

impl Blas {
    /// Yields every library to link, in link order.
    pub fn iter_link_libraries(&self) -> impl Iterator<Item = &HostPath> {
        self.interface_libraries.iter().chain(&self.library)
    }

    fn get_default_root(&self, os: Os) -> HostPath {
        HostPath::new(&match (self.kind, os) {
            (BlasKind::Mkl, Os::Windows) => {
                r"C:\Program Files (x86)\Intel\oneAPI\mkl\latest".into()
            }
            (BlasKind::Mkl, _) => "/opt/intel/oneapi/mkl/latest".into(),
            (kind, Os::Windows) => format!(r"C:\{}", kind.get_display_name()),
            (kind, Os::Macos) => format!("/opt/homebrew/opt/{kind}"),
            (_, Os::Linux) => "/usr".into(),
        })
    }
}

impl Install for Blas {
    impl_common_accessors!();

    fn format_label(&self) -> String {
        format_with_version(self.kind.get_display_name(), self.version)
    }

    fn get_version(&self) -> Option<Version> {
        self.version
    }

    fn get_kind_name(&self) -> Option<&'static str> {
        Some(self.kind.as_str())
    }

    fn get_unique_path(&self) -> Option<&HostPath> {
        self.library.as_ref().or(self.path.as_ref())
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
        self.runtime_dir.as_ref()
    }

    fn format_details(&self) -> Vec<String> {
        let details = [
            self.get_abi().format_pointer_width(),
            (self.is_ilp64 == Some(true)).then(|| "64-bit integers".into()),
            self.has_lapack
                .map(|has_lapack| if has_lapack { "with LAPACK" } else { "no LAPACK" }.into()),
        ];
        details.into_iter().flatten().collect()
    }
}

impl DefaultPaths for Blas {
    fn fill_default_paths(&mut self, os: Os) {
        // Accelerate is a system framework, which is linked by name.
        if self.kind == BlasKind::Accelerate {
            return;
        }
        if self.path.is_none() {
            self.path = Some(self.get_default_root(os));
        }
        let Some(root) = &self.path else { return };
        let name = self.kind.get_library_name();
        let library = match os {
            Os::Windows if self.kind == BlasKind::Mkl => format!("lib/{name}.lib"),
            Os::Windows => format!("lib/lib{name}.lib"),
            Os::Macos => format!("lib/lib{name}.dylib"),
            Os::Linux => format!("{}/lib{name}.so", get_unix_library_dir(root)),
        };
        let runtime_dir = match os {
            Os::Windows => "bin",
            Os::Macos => "lib",
            Os::Linux => get_unix_library_dir(root),
        };
        let include_dir =
            if root.as_str() == "/usr" { "include/x86_64-linux-gnu" } else { "include" };
        set_default_subpath(&mut self.include_dir, root, include_dir);
        set_default_subpath(&mut self.library, root, library);
        set_default_subpath(&mut self.runtime_dir, root, runtime_dir);
    }
}
