//! How detection found an install.

use std::fmt;
use std::str::FromStr;

use crate::base::{HostPath, ParseError, eq_normalized, impl_serde_via_string};

/// How detection found an install. `Display` produces the text that machine files and JSON output
/// contain, which must not change; use [`Self::describe_origin`] in messages.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum InstallOrigin {
    /// The user specified this path.
    Explicit(HostPath),
    /// The environment variable with this name points to the install.
    EnvVar(String),
    /// The program that the unversioned command name runs, or a library in the first prefix on
    /// `PATH`.
    FirstOnPath,
    /// In any other entry of `PATH`.
    Path,
    /// On `LD_LIBRARY_PATH`, which the dynamic loader searches before a program's `RUNPATH`.
    LoaderPath,
    Source(InstallSource),
    /// In a directory that installers use by default.
    WellKnownPath,
    /// Not installed: a package that a fix proposes to install.
    Hypothetical,
}

/// A package manager or another index of installs.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum InstallSource {
    /// A tool that is bundled with Visual Studio.
    VisualStudio,
    /// In the directory of a file that the user specified.
    ExplicitFileSibling,
    SourceDirectory,
    Conda,
    /// The environment module with this name.
    Module(String),
    Pip,
    Registry,
    /// The `state.json` of a Visual Studio instance.
    VisualStudioState,
    Vcpkg,
    Vswhere,
    /// Any other text in a hand-written machine file.
    Other(String),
}

impl InstallOrigin {
    pub const CONDA: Self = Self::Source(InstallSource::Conda);
    pub const PIP: Self = Self::Source(InstallSource::Pip);

    /// The origins that are parsed from a fixed string.
    const WITHOUT_ARGUMENT: [Self; 13] = [
        Self::FirstOnPath,
        Self::Path,
        Self::LoaderPath,
        Self::WellKnownPath,
        Self::CONDA,
        Self::PIP,
        Self::Source(InstallSource::VisualStudio),
        Self::Source(InstallSource::ExplicitFileSibling),
        Self::Source(InstallSource::SourceDirectory),
        Self::Source(InstallSource::Registry),
        Self::Source(InstallSource::VisualStudioState),
        Self::Source(InstallSource::Vcpkg),
        Self::Source(InstallSource::Vswhere),
    ];

    /// Returns a noun phrase for display, such as `environment variable CUDA_PATH`.
    pub fn describe_origin(&self) -> String {
        match self {
            Self::Explicit(_) => "explicit path".into(),
            Self::EnvVar(name) => format!("environment variable {name}"),
            Self::WellKnownPath => "default location".into(),
            Self::Source(InstallSource::ExplicitFileSibling) => "next to an explicit path".into(),
            Self::Source(InstallSource::SourceDirectory) => "source directory".into(),
            Self::Source(InstallSource::Module(name)) => format!("environment module {name}"),
            Self::Source(InstallSource::Registry) => "Windows registry".into(),
            Self::Source(InstallSource::VisualStudioState) => "Visual Studio state.json".into(),
            Self::FirstOnPath
            | Self::Path
            | Self::LoaderPath
            | Self::Source(_)
            | Self::Hypothetical => self.to_string(),
        }
    }
}

impl fmt::Display for InstallOrigin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Explicit(path) => write!(f, "named {path}"),
            Self::EnvVar(name) => write!(f, "variable {name}"),
            Self::FirstOnPath => f.write_str("first on PATH"),
            Self::Path => f.write_str("PATH"),
            Self::LoaderPath => f.write_str("LD_LIBRARY_PATH"),
            Self::Source(source) => source.fmt(f),
            Self::WellKnownPath => f.write_str("usual place"),
            Self::Hypothetical => f.write_str("to be installed"),
        }
    }
}

impl fmt::Display for InstallSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::VisualStudio => "Visual Studio",
            Self::ExplicitFileSibling => "beside a named file",
            Self::SourceDirectory => "checkout",
            Self::Conda => "conda",
            Self::Module(name) => return write!(f, "module {name}"),
            Self::Pip => "pip",
            Self::Registry => "registry",
            Self::VisualStudioState => "state.json",
            Self::Vcpkg => "vcpkg",
            Self::Vswhere => "vswhere",
            Self::Other(text) => text,
        })
    }
}

impl FromStr for InstallOrigin {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Ok(match text.split_once(' ') {
            Some(("named", path)) => Self::Explicit(path.parse()?),
            Some(("variable", name)) => Self::EnvVar(name.to_owned()),
            Some(("module", name)) => Self::Source(InstallSource::Module(name.to_owned())),
            _ => Self::WITHOUT_ARGUMENT
                .into_iter()
                .find(|origin| eq_normalized(&origin.to_string(), text))
                .unwrap_or_else(|| Self::Source(InstallSource::Other(text.to_owned()))),
        })
    }
}

impl_serde_via_string!(InstallOrigin);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_origins_round_trip() {
        let with_argument = [
            InstallOrigin::Explicit(HostPath::new(r"C:\My Tools\CUDA")),
            InstallOrigin::EnvVar("CUDA_PATH".into()),
            InstallOrigin::Source(InstallSource::Module("cuda/12.4".into())),
            InstallOrigin::Source(InstallSource::Other("site install".into())),
        ];
        for origin in InstallOrigin::WITHOUT_ARGUMENT.into_iter().chain(with_argument) {
            assert_eq!(origin.to_string().parse(), Ok(origin));
        }
    }
}
