//! C++ compilers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::default_paths::{DefaultPaths, set_default_subpath};
use super::install::{BinaryAbi, Install, format_with_version, impl_common_accessors};
use super::origin::InstallOrigin;
use super::part::InstallPart;
use crate::base::{Cpu, HostPath, Os, Version, string_enum};
use crate::compatibility::{VisualStudio, list_visual_studios};

string_enum! {
    /// A compiler family. The variants are in order of preference.
    #[derive(Default)]
    pub enum CompilerKind: "compiler kind" {
        Msvc = "msvc",
        AppleClang = "apple-clang",
        #[default]
        Gcc = "gcc",
        ClangCl = "clang-cl",
        Clang = "clang",
    }
}

impl CompilerKind {
    pub fn get_display_name(self) -> &'static str {
        match self {
            Self::Msvc => "MSVC",
            Self::AppleClang => "Apple Clang",
            Self::Gcc => "GCC",
            Self::ClangCl => "clang-cl",
            Self::Clang => "Clang",
        }
    }
}

/// An installed compiler. Each MSVC toolset of a Visual Studio instance is a separate entry.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Compiler {
    pub kind: CompilerKind,
    /// For MSVC, the toolset version: 14.0 is the toolset of Visual Studio 2015.
    pub version: Option<Version>,
    /// The C++ compiler executable; for MSVC, the root directory of Visual Studio.
    pub path: Option<HostPath>,
    /// The matching C compiler; for MSVC, `cl.exe`.
    pub c_compiler: Option<HostPath>,
    #[serde(rename = "bits")]
    pub pointer_width: Option<u8>,
    pub cpu: Option<Cpu>,
    /// The target triple of GCC or Clang.
    pub triple: Option<String>,
    pub glibc: Option<Version>,
    pub libstdcxx: Option<Version>,
    /// The compiler's private copy of the system headers and libraries, as used by conda.
    pub sysroot: Option<HostPath>,
    /// The directory of the C++ runtime library, if the compiler does not use the system's.
    pub runtime_dir: Option<HostPath>,
    /// The year of the Visual Studio release that contains the toolset.
    pub visual_studio: Option<Version>,
    pub edition: Option<String>,
    /// The version of an instance that is not registered with the Visual Studio Installer. CMake
    /// requires it to use that instance.
    #[serde(rename = "unregistered")]
    pub unregistered_version: Option<Version>,
    #[serde(rename = "default_toolset")]
    pub is_default_toolset: Option<bool>,
    #[serde(rename = "preview")]
    pub is_preview: Option<bool>,
    /// The host and target architecture arguments for `vcvarsall.bat`. The first one is used.
    #[serde(rename = "targets")]
    pub vcvars_targets: Option<Vec<String>>,
    pub windows_sdks: Option<Vec<Version>>,
    /// The directory of `rc.exe`, which Visual Studio 2015 fails to locate in newer Windows SDKs.
    #[serde(rename = "sdk_tools")]
    pub sdk_tools_dir: Option<HostPath>,
    /// The oldest CUDA version that the toolset's `yvals_core.h` accepts; 0 if there is no limit.
    pub min_cuda: Option<Version>,
    /// The CUDA releases whose MSBuild integration is installed for this toolset.
    pub cuda_integrations: Option<Vec<Version>>,
    /// The MSVC toolset that provides the headers and libraries for Clang on Windows.
    pub msvc: Option<Box<Compiler>>,
    #[serde(rename = "found", default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<InstallOrigin>,
    #[serde(rename = "lacks", default, skip_serializing_if = "Vec::is_empty")]
    pub missing_parts: Vec<InstallPart>,
}

impl Compiler {
    /// Returns the file name of the C compiler that matches `cxx_name`: `gcc-12` for `g++-12`.
    pub fn derive_c_compiler_name(cxx_name: &str) -> String {
        cxx_name.replace("clang++", "clang").replace("g++", "gcc").replace("c++", "cc")
    }

    /// Converts a `cl.exe` version, which users copy from compiler or CMake output, to the toolset
    /// version: 19.40 becomes 14.40, and 18.0 becomes 12.0.
    pub fn normalize_msvc_version(&mut self) {
        let Some(version) = self.get_msvc_version() else { return };
        self.version = Some(match version.get_major() {
            19 if version.get_precision() > 1 => Version::new([14, version.get_minor()]),
            18 => Version::new([12, 0]),
            _ => version,
        });
    }

    /// Returns `_MSC_VER`, or `None` if the compiler is not MSVC or its version is too imprecise.
    pub fn get_msc_ver(&self) -> Option<u32> {
        let version = self.get_msvc_version()?;
        match version.get_major() {
            // Every toolset since Visual Studio 2015 has the major version 14.
            14 if version.get_precision() < 2 => None,
            14 => Some(1900 + version.get_minor().min(99)),
            major @ 10..=12 => Some((major + 6) * 100),
            _ => None,
        }
    }

    /// Returns the Visual Studio release that contains this toolset. If `visual_studio` is not set,
    /// assumes the release that introduced the toolset.
    pub fn get_visual_studio(&self) -> Option<&'static VisualStudio> {
        match self.visual_studio {
            Some(year) => {
                list_visual_studios().iter().find(|release| release.year == year.get_major())
            }
            None => self.get_toolset_visual_studio(),
        }
    }

    /// Returns the Visual Studio release that introduced this toolset, which determines the
    /// platform toolset name (`v142`, `v143`).
    pub fn get_toolset_visual_studio(&self) -> Option<&'static VisualStudio> {
        let msc_ver = self.get_msc_ver()?;
        list_visual_studios()
            .iter()
            .find(|release| (release.min_msc_ver..=release.max_msc_ver).contains(&msc_ver))
    }

    /// Returns the MSVC toolset whose `vcvarsall.bat` environment this compiler requires.
    pub fn get_msvc_toolset(&self) -> Option<&Self> {
        if self.kind == CompilerKind::Msvc { Some(self) } else { self.msvc.as_deref() }
    }

    pub fn is_mingw(&self) -> bool {
        self.triple
            .as_ref()
            .is_some_and(|triple| triple.contains("mingw") || triple.contains("windows-gnu"))
    }

    /// Returns `cross-compiler (targets TRIPLE)`, or `None` if its programs run on this machine.
    pub fn describe_cross_target(&self) -> Option<String> {
        if !self.missing_parts.contains(&InstallPart::NativeTarget) {
            return None;
        }
        let triple = self.triple.as_deref().unwrap_or("another platform");
        Some(format!("cross-compiler (targets {triple})"))
    }

    fn get_msvc_version(&self) -> Option<Version> {
        if self.kind == CompilerKind::Msvc { self.version } else { None }
    }

    fn get_default_path(&self, os: Os) -> Option<HostPath> {
        let suffix =
            self.version.map(|version| format!("-{}", version.get_major())).unwrap_or_default();
        Some(HostPath::new(&match (self.kind, os) {
            (CompilerKind::Msvc, _) => self.get_visual_studio()?.default_root.to_string(),
            (CompilerKind::ClangCl, _) => r"C:\Program Files\LLVM\bin\clang-cl.exe".into(),
            (CompilerKind::Gcc, Os::Windows) => r"C:\msys64\ucrt64\bin\g++.exe".into(),
            (_, Os::Windows) => r"C:\Program Files\LLVM\bin\clang++.exe".into(),
            (CompilerKind::Gcc, Os::Linux) => format!("/usr/bin/g++{suffix}"),
            (CompilerKind::Gcc, Os::Macos) => format!("/opt/homebrew/bin/g++{suffix}"),
            (CompilerKind::Clang, Os::Linux) => format!("/usr/bin/clang++{suffix}"),
            _ => "/usr/bin/clang++".into(),
        }))
    }
}

impl Install for Compiler {
    impl_common_accessors!();

    fn format_label(&self) -> String {
        match (self.kind, self.version, self.visual_studio) {
            (CompilerKind::Msvc, None, Some(year)) => format!("Visual Studio {year}"),
            _ => {
                let label = format_with_version(self.kind.get_display_name(), self.version);
                if self.is_mingw() { format!("MinGW {label}") } else { label }
            }
        }
    }

    fn get_version(&self) -> Option<Version> {
        self.version
    }

    fn get_kind_name(&self) -> Option<&'static str> {
        Some(self.kind.as_str())
    }

    fn list_version_aliases(&self) -> Vec<Version> {
        self.visual_studio.into_iter().collect()
    }

    /// The toolsets of a Visual Studio instance share `path`, so `cl.exe` identifies each one.
    fn get_unique_path(&self) -> Option<&HostPath> {
        match (self.kind, &self.c_compiler) {
            (CompilerKind::Msvc, Some(cl_path)) => Some(cl_path),
            _ => self.path.as_ref(),
        }
    }

    /// The pointer width defaults to 64 bits.
    fn get_abi(&self) -> BinaryAbi {
        let pointer_width = self.pointer_width.or(self.cpu.map(Cpu::get_pointer_width));
        BinaryAbi { pointer_width: pointer_width.or(Some(64)), cpu: self.cpu, glibc: self.glibc }
    }

    /// A preview ranks directly after the stable releases of the same kind.
    fn get_kind_rank(&self) -> u8 {
        2 * self.kind as u8 + u8::from(self.is_preview == Some(true))
    }

    fn get_required_file(&self) -> Option<&HostPath> {
        if self.kind == CompilerKind::Msvc { self.c_compiler.as_ref() } else { self.path.as_ref() }
    }

    fn get_runtime_dir(&self) -> Option<&HostPath> {
        None
    }

    fn format_details(&self) -> Vec<String> {
        let visual_studio = self.visual_studio.map(|year| match &self.edition {
            Some(edition) => format!("VS {year} {edition}"),
            None => format!("VS {year}"),
        });
        // GCC's libstdc++ has the compiler's own version.
        let libstdcxx = if self.kind == CompilerKind::Gcc { None } else { self.libstdcxx };
        let details = [
            self.describe_cross_target(),
            visual_studio,
            (self.is_default_toolset == Some(true)).then(|| "default toolset".into()),
            (self.is_preview == Some(true)).then(|| "preview".into()),
            self.msvc.as_ref().map(|msvc| format!("with {}", msvc.format_label())),
            self.get_abi().format_pointer_width(),
            self.glibc.map(|version| format!("glibc {version}")),
            libstdcxx.map(|version| format!("libstdc++ {version}")),
        ];
        details.into_iter().flatten().collect()
    }
}

impl DefaultPaths for Compiler {
    fn fill_default_paths(&mut self, os: Os) {
        if self.path.is_none() {
            self.path = self.get_default_path(os);
        }
        if self.kind != CompilerKind::Msvc
            && let Some(path) = &self.path
        {
            let file_name = Self::derive_c_compiler_name(path.get_file_name());
            set_default_subpath(&mut self.c_compiler, &path.get_ancestor(1), file_name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn toolset_and_cl_versions_map_to_msc_ver() {
        for (version, expected) in [
            ("14.40.33807", Some(1940)),
            ("19.40.33811", Some(1940)),
            ("12.0", Some(1800)),
            ("18.0", Some(1800)),
            ("14", None),
        ] {
            let mut compiler = Compiler {
                kind: CompilerKind::Msvc,
                version: version.parse().ok(),
                ..Compiler::default()
            };
            compiler.normalize_msvc_version();
            assert_eq!(compiler.get_msc_ver(), expected, "{version}");
        }
    }
}
