//! The packages that can be installed on a machine, from `assets/packages.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::{HostPath, Os, Version, parse_asset, string_enum};
use crate::component::{
    Blas, Compiler, CompilerKind, Cuda, Cudnn, Install, InstallOrigin, Installation, OpenCl,
    OpenClKind, Python, Tool,
};
use crate::machine::Machine;
use crate::model::InstallStep;

/// The glibc of the sysroot package that the conda instructions pin.
const CONDA_GLIBC: Version = Version::new([2, 28]);

const CONDA_SYSROOT: &str = "$CONDA_PREFIX/x86_64-conda-linux-gnu/sysroot";

/// The prefixes of the `/etc/os-release` IDs of the distributions that use apt.
const APT_DISTRIBUTIONS: [&str; 4] = ["debian", "ubuntu", "linuxmint", "pop"];

static PACKAGE_TABLE: LazyLock<PackageTable> = LazyLock::new(|| parse_asset("packages.toml"));

string_enum! {
    enum PackageKind: "package kind" {
        Msvc = "msvc",
        Gcc = "gcc",
        AppleClang = "apple-clang",
        Cmake = "cmake",
        Ninja = "ninja",
        Make = "make",
        Cuda = "cuda",
        Cudnn = "cudnn",
        OpenBlas = "openblas",
        Python = "python",
        OpenCl = "opencl",
    }
}

string_enum! {
    enum PackageManager: "package manager" {
        Apt = "apt",
        Conda = "conda",
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PackageTable {
    package: Vec<PackageEntry>,
    distributions: BTreeMap<String, DistributionVersions>,
    conda_libraries: BTreeMap<String, Version>,
}

/// One `[[package]]` entry. The header of `assets/packages.toml` describes the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PackageEntry {
    os: Option<Os>,
    manager: Option<PackageManager>,
    kind: PackageKind,
    #[serde(default)]
    versions: Vec<Version>,
    #[serde(default)]
    cuda_versions: Vec<Version>,
    instructions: String,
    #[serde(default)]
    needs_administrator: bool,
    per_user_instructions: Option<String>,
}

/// The versions in the apt repository of one distribution release.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DistributionVersions {
    glibc: Version,
    gcc: Vec<Version>,
    cmake: Version,
    python: Version,
    libraries: BTreeMap<String, Version>,
}

pub struct InstallablePackage {
    pub install_step: InstallStep,
    manager: Option<PackageManager>,
}

impl InstallablePackage {
    /// Returns the origins of its hypothetical install. The solver ranks a conda package below an
    /// equivalent system package.
    pub fn get_origins(&self) -> &'static [InstallOrigin] {
        match self.manager {
            Some(PackageManager::Conda) => {
                const { &[InstallOrigin::Hypothetical, InstallOrigin::CONDA] }
            }
            Some(PackageManager::Apt) | None => const { &[InstallOrigin::Hypothetical] },
        }
    }

    /// Returns whether `install` is the hypothetical install of this package.
    pub fn provides_install(&self, install: &dyn Install) -> bool {
        self.get_origins() == install.get_origins()
            && self.install_step.change.as_install().is_some_and(|provided| {
                provided.get_version() == install.get_version()
                    && provided.format_label() == install.format_label()
                    && provided.format_details() == install.format_details()
            })
    }
}

/// Returns whether `machine` uses apt. A Linux machine of unknown distribution is assumed to.
pub fn has_apt(machine: &Machine) -> bool {
    machine.os == Os::Linux
        && machine
            .distribution
            .as_ref()
            .is_none_or(|name| APT_DISTRIBUTIONS.iter().any(|prefix| name.starts_with(prefix)))
}

fn find_distribution(machine: &Machine) -> Option<&'static DistributionVersions> {
    PACKAGE_TABLE.distributions.get(machine.distribution.as_ref()?)
}

/// Returns the version of the library `name` in the apt repository of `machine`.
pub fn find_apt_library_version(machine: &Machine, name: &str) -> Option<Version> {
    find_distribution(machine)?.libraries.get(name).copied()
}

/// Returns the version of the library `name` that the conda instructions pin.
pub fn find_conda_library_version(name: &str) -> Option<Version> {
    PACKAGE_TABLE.conda_libraries.get(name).copied()
}

pub fn list_installable_packages(machine: &Machine) -> Vec<InstallablePackage> {
    let mut packages = Vec::new();
    for entry in PACKAGE_TABLE.package.iter().filter(|entry| entry.is_available_on(machine)) {
        let glibc = entry.find_glibc(machine);
        for version in iter_versions_or_none(entry.list_versions(machine)) {
            for cuda_version in iter_versions_or_none(&entry.cuda_versions) {
                let variant =
                    PackageVariant { entry, os: machine.os, version, cuda_version, glibc };
                let install_step = variant.build_install_step();
                packages.push(InstallablePackage { install_step, manager: entry.manager });
            }
        }
    }
    packages
}

/// Yields each of `versions`, or one `None` if there are none.
fn iter_versions_or_none(versions: &[Version]) -> impl Iterator<Item = Option<Version>> {
    (0..versions.len().max(1)).map(|index| versions.get(index).copied())
}

impl PackageEntry {
    fn is_available_on(&self, machine: &Machine) -> bool {
        self.os.is_none_or(|os| os == machine.os)
            && (self.manager != Some(PackageManager::Apt) || has_apt(machine))
    }

    fn list_versions(&self, machine: &Machine) -> &[Version] {
        let (Some(PackageManager::Apt), Some(distribution)) =
            (self.manager, find_distribution(machine))
        else {
            return &self.versions;
        };
        match self.kind {
            PackageKind::Gcc => &distribution.gcc,
            PackageKind::Cmake => std::slice::from_ref(&distribution.cmake),
            PackageKind::Python => std::slice::from_ref(&distribution.python),
            _ => &self.versions,
        }
    }

    /// Returns the glibc that the package is built against.
    fn find_glibc(&self, machine: &Machine) -> Option<Version> {
        match self.manager? {
            PackageManager::Conda => (machine.os == Os::Linux).then_some(CONDA_GLIBC),
            PackageManager::Apt => machine
                .compilers
                .iter()
                .flatten()
                .filter(|compiler| compiler.sysroot.is_none())
                .find_map(|compiler| compiler.glibc)
                .or_else(|| Some(find_distribution(machine)?.glibc)),
        }
    }
}

/// One version of a [`PackageEntry`], for one machine.
struct PackageVariant<'a> {
    entry: &'a PackageEntry,
    os: Os,
    version: Option<Version>,
    cuda_version: Option<Version>,
    glibc: Option<Version>,
}

impl PackageVariant<'_> {
    fn build_install_step(&self) -> InstallStep {
        let entry = self.entry;
        let installation = self.build_installation();
        let label = installation.as_install().map(Install::format_label).unwrap_or_default();
        let is_conda_component =
            entry.manager == Some(PackageManager::Conda) && installation.as_component().is_some();
        let name = match self.cuda_version {
            Some(cuda_version) => format!("{label} for CUDA {cuda_version}"),
            None if is_conda_component => format!("{label} from conda"),
            None => label,
        };
        InstallStep {
            name,
            instructions: self.expand_template(&entry.instructions),
            needs_administrator: entry.needs_administrator,
            per_user_instructions: entry
                .per_user_instructions
                .as_ref()
                .map(|template| self.expand_template(template)),
            change: installation.into(),
        }
    }

    fn build_installation(&self) -> Installation {
        let Self { entry, version, cuda_version, glibc, .. } = *self;
        let build_compiler = |kind| Compiler { kind, version, ..Compiler::default() };
        match entry.kind {
            // The 2015 toolset installs as a separate Visual Studio 2015.
            PackageKind::Msvc if version == Some(Version::new([14, 0])) => {
                Installation::Compiler(build_compiler(CompilerKind::Msvc))
            }
            PackageKind::Msvc => Installation::Compiler(Compiler {
                visual_studio: Some(Version::new([2022])),
                ..build_compiler(CompilerKind::Msvc)
            }),
            PackageKind::Gcc => {
                let is_conda = entry.manager == Some(PackageManager::Conda);
                let sysroot = is_conda.then(|| HostPath::new(CONDA_SYSROOT));
                Installation::Compiler(Compiler {
                    glibc,
                    sysroot,
                    ..build_compiler(CompilerKind::Gcc)
                })
            }
            PackageKind::AppleClang => {
                Installation::Compiler(build_compiler(CompilerKind::AppleClang))
            }
            PackageKind::Cmake | PackageKind::Ninja | PackageKind::Make => {
                Installation::Tool(Tool {
                    name: entry.kind.to_string(),
                    version,
                    ..Tool::default()
                })
            }
            PackageKind::Cuda => Installation::Cuda(Cuda { version, ..Cuda::default() }),
            PackageKind::Cudnn => {
                Installation::Cudnn(Cudnn { version, cuda_version, ..Cudnn::default() })
            }
            PackageKind::OpenBlas => Installation::Blas(Blas { version, glibc, ..Blas::default() }),
            PackageKind::Python => Installation::Python(Python {
                version,
                glibc,
                pointer_width: Some(64),
                ..Python::default()
            }),
            PackageKind::OpenCl => {
                let is_apt = entry.manager == Some(PackageManager::Apt);
                let kind = if is_apt { OpenClKind::System } else { OpenClKind::Khronos };
                Installation::OpenCl(OpenCl { kind, version, glibc, ..OpenCl::default() })
            }
        }
    }

    /// Replaces each `{NAME}` in `template`. A placeholder without a value is left unchanged.
    fn expand_template(&self, template: &str) -> String {
        let mut expanded = String::new();
        let mut rest = template;
        while let Some((literal, tail)) = rest.split_once('{')
            && let Some((name, tail)) = tail.split_once('}')
        {
            expanded += literal;
            expanded += &self.find_placeholder_value(name).unwrap_or_else(|| format!("{{{name}}}"));
            rest = tail;
        }
        expanded + rest
    }

    fn find_placeholder_value(&self, name: &str) -> Option<String> {
        Some(match name {
            "pip_install" => get_pip_install_command(self.os).to_owned(),
            "version" => self.version?.to_string(),
            "major" => self.version?.get_major().to_string(),
            "minor" => self.version?.get_minor().to_string(),
            "cuda" => self.cuda_version?.to_string(),
            _ => return None,
        })
    }
}

/// The Pythons of Debian and Homebrew reject `pip install` outside a virtual environment, so the
/// command creates one in a directory that detection searches.
fn get_pip_install_command(os: Os) -> &'static str {
    match os {
        Os::Windows => "pip install",
        _ => "python3 -m venv ~/.virtualenvs/build && ~/.virtualenvs/build/bin/pip install",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::component::Component;

    #[test]
    fn every_placeholder_has_a_value() {
        for package in Os::ALL.iter().flat_map(|&os| list_installable_packages(&Machine::new(os))) {
            let step = package.install_step;
            for text in step.per_user_instructions.iter().chain([&step.instructions]) {
                assert!(!text.contains('{'), "{}: {text}", step.name);
            }
        }
    }

    #[test]
    fn every_component_has_a_linux_package() {
        let packages = list_installable_packages(&Machine::new(Os::Linux));
        for &component in Component::ALL {
            let mut subjects = packages.iter().map(|package| package.install_step.get_subject());
            assert!(subjects.any(|subject| subject == component.into()), "{component}");
        }
    }
}
