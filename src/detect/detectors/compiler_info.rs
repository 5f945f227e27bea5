//! Determines the version, target and system headers of a GCC or Clang.
//!
//! Debian's and conda's compilers have a known configuration, which is read from their files. Other
//! compilers are run. That is slow for Clang: loading LLVM takes longer than the rest of detection.

use crate::base::{Cpu, HostPath, Os, Version};
use crate::component::CompilerKind;
use crate::detect::context::DetectContext;
use crate::detect::packages::{find_conda_version, find_debian_version};

#[derive(Debug, Default, PartialEq)]
pub struct CompilerInfo {
    pub kind: CompilerKind,
    /// `None` if the compiler fails to run.
    pub version: Option<Version>,
    pub triple: Option<String>,
    pub sysroot: Option<HostPath>,
    pub libstdcxx_version: Option<Version>,
    /// Clang selects the newest GCC installation, even if that has no C++ headers.
    pub is_missing_cxx_headers: bool,
}

impl CompilerInfo {
    pub fn from_executable(context: &DetectContext, driver: &HostPath) -> Self {
        Self::from_packaged_clang(context, driver)
            .or_else(|| Self::from_debian_gcc(context, driver))
            .or_else(|| Self::from_conda_gcc(context, driver))
            .unwrap_or_else(|| Self::from_driver_output(context, driver))
    }

    fn from_gcc_version(version: Version, triple: String) -> Self {
        Self {
            kind: CompilerKind::Gcc,
            version: Some(version),
            triple: Some(triple),
            libstdcxx_version: Some(version),
            ..Self::default()
        }
    }

    /// The canonical file name contains the target triple, as in `x86_64-linux-gnu-g++-12`.
    fn from_debian_gcc(context: &DetectContext, driver: &HostPath) -> Option<Self> {
        let driver = context.canonicalize_path(driver)?;
        if driver.get_ancestor(1).as_str() != "/usr/bin" {
            return None;
        }
        let (triple, suffix) = ["-g++-", "-c++-", "-gcc-"]
            .iter()
            .find_map(|separator| driver.get_file_name().split_once(separator))?;
        let version = if triple.ends_with("-w64-mingw32") {
            // The installation directory is named after the version, as in `12-win32`.
            let names = context.read_directory(&HostPath::new("/usr/lib/gcc").join_path(triple));
            names.iter().filter_map(|name| Version::parse_prefix(name)).max()?
        } else if triple == context.cpu.get_multiarch_triple() {
            find_debian_version(context, &format!("g++-{suffix}"))?
        } else {
            return None;
        };
        Some(Self::from_gcc_version(version, triple.to_owned()))
    }

    /// Handles conda's native `bin/TRIPLE-g++`, and its hard link `bin/TRIPLE-c++`.
    fn from_conda_gcc(context: &DetectContext, driver: &HostPath) -> Option<Self> {
        let package = match (context.os, context.cpu) {
            (Os::Linux, Cpu::X64) => "gxx_impl_linux-64",
            (Os::Linux, Cpu::Arm64) => "gxx_impl_linux-aarch64",
            _ => return None,
        };
        let triple = format_conda_triple(context.cpu);
        if !matches!(driver.get_file_name().strip_prefix(&triple)?, "-g++" | "-c++") {
            return None;
        }
        let prefix = driver.get_ancestor(2);
        let version = find_conda_version(context, &prefix, package)?;
        if !context.is_directory(&prefix.join_path(format!("lib/gcc/{triple}/{version}"))) {
            return None;
        }
        let sysroot = context.canonicalize_path(&prefix.join_path(&triple).join_path("sysroot"))?;
        Some(Self { sysroot: Some(sysroot), ..Self::from_gcc_version(version, triple) })
    }

    fn from_packaged_clang(context: &DetectContext, driver: &HostPath) -> Option<Self> {
        if context.os != Os::Linux || !driver.get_file_name().contains("clang") {
            return None;
        }
        let prefix = driver.get_ancestor(2);
        let config_files = context.expand_glob(&prefix, "bin/*.cfg");
        if config_files.is_empty() {
            let major = prefix.as_str().strip_prefix("/usr/lib/llvm-")?;
            let version = find_debian_version(context, &format!("clang-{major}"))?;
            let vendor = if context.cpu == Cpu::X64 { "pc" } else { "unknown" };
            let triple = format!("{}-{vendor}-linux-gnu", get_triple_arch(context.cpu));
            let gcc_root =
                HostPath::new("/usr/lib/gcc").join_path(context.cpu.get_multiarch_triple());
            return Self::from_clang_version(context, version, triple, &gcc_root);
        }
        let triple = format_conda_triple(context.cpu);
        if !config_files.iter().any(|file| file.has_file_name(&format!("{triple}-clang++.cfg"))) {
            return None;
        }
        let version = find_conda_version(context, &prefix, "clangxx")?;
        let sysroot = context.canonicalize_path(&prefix.join_path(&triple).join_path("sysroot"))?;
        let gcc_root = prefix.join_path("lib/gcc").join_path(&triple);
        let info = Self::from_clang_version(context, version, triple, &gcc_root)?;
        Some(Self { sysroot: Some(sysroot), ..info })
    }

    /// Selects libstdc++ as Clang does: from the newest version in `gcc_root` that has
    /// `crtbegin.o`.
    fn from_clang_version(
        context: &DetectContext,
        version: Version,
        triple: String,
        gcc_root: &HostPath,
    ) -> Option<Self> {
        let (gcc_version, gcc_directory): (Version, HostPath) = context
            .expand_glob(gcc_root, "*/crtbegin.o")
            .iter()
            .map(|file| file.get_ancestor(1))
            .filter_map(|directory| Some((directory.get_file_name().parse().ok()?, directory)))
            .max()?;
        let include_directories = [
            gcc_directory.join_path("include/c++"),
            gcc_directory.get_ancestor(4).join_path(format!("include/c++/{gcc_version}")),
        ];
        let has_headers = context.find_file(&include_directories, &["vector"]).is_some();
        Some(Self {
            kind: CompilerKind::Clang,
            version: Some(version.truncate_parts(3)),
            triple: Some(triple),
            sysroot: None,
            libstdcxx_version: has_headers.then_some(gcc_version),
            is_missing_cxx_headers: !has_headers,
        })
    }

    fn from_driver_output(context: &DetectContext, driver: &HostPath) -> Self {
        let is_clang_cl = driver.get_file_name().starts_with("clang-cl");
        let null_device = if context.os == Os::Windows { "NUL" } else { "/dev/null" };
        // With `-###`, the driver prints its subcommands without running them.
        let args: &[&str] =
            if is_clang_cl { &["--version"] } else { &["-###", "-E", "-x", "c++", null_device] };
        let output = context.run_program(driver, args);
        let text = output.as_ref().map_or("", |output| &output.text);

        let clang_version = Version::parse_after(text, "clang version ");
        let gcc_version = Version::parse_after(text, "gcc version ");
        let kind = match (clang_version, gcc_version) {
            _ if is_clang_cl => CompilerKind::ClangCl,
            _ if text.contains("Apple clang") => CompilerKind::AppleClang,
            (Some(_), _) => CompilerKind::Clang,
            (None, None) if driver.get_file_name().contains("clang") => CompilerKind::Clang,
            (None, _) => CompilerKind::Gcc,
        };
        let version = clang_version.or(gcc_version);
        if version.is_none() && output.is_some() {
            context.add_note(format!(
                "Failed to parse a compiler version from the output of {driver}"
            ));
        }

        let arguments = parse_driver_arguments(text);
        // Clang uses GCC's headers, in `include/c++/12` or `gcc/<triple>/16.2.0/include/c++`.
        // `c++/v1` is libc++.
        let header_version = iter_path_operands(&arguments, "-internal-isystem")
            .find(|path| {
                path.get_components().any(|name| name == "c++") && !path.has_file_name("v1")
            })
            .and_then(|path| path.get_components().rev().find_map(|name| name.parse().ok()));
        let sysroot = iter_path_operands(&arguments, "-isysroot")
            .find_map(|path| context.canonicalize_path(&path));
        let triple = text.lines().find_map(|line| line.strip_prefix("Target: "));
        Self {
            kind,
            version,
            triple: triple.map(|triple| triple.trim().to_owned()),
            sysroot: sysroot.filter(|directory| directory.get_parent().is_some()),
            libstdcxx_version: gcc_version.or(header_version),
            is_missing_cxx_headers: false,
        }
    }
}

/// Returns the first field of a target triple for `cpu`, such as `x86_64`.
fn get_triple_arch(cpu: Cpu) -> &'static str {
    cpu.get_multiarch_triple().split('-').next().unwrap_or_default()
}

fn format_conda_triple(cpu: Cpu) -> String {
    format!("{}-conda-linux-gnu", get_triple_arch(cpu))
}

/// Splits the subcommands in the `-###` output, which are indented, into their arguments.
fn parse_driver_arguments(output: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    for command in output.lines().filter(|line| line.starts_with(' ')) {
        for (index, segment) in command.split('"').enumerate() {
            let is_quoted = index % 2 == 1;
            if is_quoted {
                arguments.push(segment);
            } else {
                arguments.extend(segment.split_whitespace());
            }
        }
    }
    arguments
}

/// Returns the argument that follows each occurrence of `option`.
fn iter_path_operands(arguments: &[&str], option: &str) -> impl Iterator<Item = HostPath> {
    arguments.windows(2).filter(move |pair| pair[0] == option).map(|pair| HostPath::new(pair[1]))
}
