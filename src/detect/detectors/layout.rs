//! Locates the headers and libraries of an install prefix.

use std::cell::OnceCell;

use crate::base::{Cpu, HostPath, Os};
use crate::detect::context::DetectContext;

pub struct PrefixLayout<'a> {
    pub context: &'a DetectContext,
    pub root: HostPath,
    /// Only those that exist.
    pub include_directories: Vec<HostPath>,
    library_directories: OnceCell<Vec<HostPath>>,
}

impl<'a> PrefixLayout<'a> {
    pub fn new(context: &'a DetectContext, prefix: &HostPath) -> Self {
        // A toolkit's `targets/x86_64-linux` belongs to the prefix that contains it.
        let root = if prefix.get_ancestor(1).has_file_name("targets") {
            prefix.get_ancestor(2)
        } else {
            prefix.clone()
        };
        let mut include_directories = vec![root.join_path("include")];
        if context.os == Os::Linux {
            let multiarch = context.cpu.get_multiarch_triple();
            include_directories.push(root.join_path("include").join_path(multiarch));
            include_directories.extend(iter_cuda_target_directories(context.cpu, &root, "include"));
        }
        include_directories.retain(|directory| context.is_directory(directory));
        Self { context, root, include_directories, library_directories: OnceCell::new() }
    }

    /// Returns the library directories that exist, those for the host's CPU first.
    pub fn get_library_directories(&self) -> &[HostPath] {
        self.library_directories.get_or_init(|| {
            let multiarch = format!("lib/{}", self.context.cpu.get_multiarch_triple());
            let names: &[&str] = match (self.context.os, self.context.cpu) {
                (Os::Windows, Cpu::Arm64) => &["lib/arm64", "lib/x64", "lib"],
                (Os::Windows, _) => &[
                    "lib/x64",
                    "lib/x86_64",
                    "lib/intel64",
                    "lib/intel64_win",
                    "lib",
                    "lib/Win32",
                    "lib/x86",
                ],
                (Os::Linux, _) => &[&multiarch, "lib64", "lib/intel64", "lib/x86_64", "lib"],
                (Os::Macos, _) => &["lib"],
            };
            iter_cuda_target_directories(self.context.cpu, &self.root, "lib")
                .chain(names.iter().map(|name| self.root.join_path(name)))
                .filter(|directory| self.context.is_directory(directory))
                .collect()
        })
    }

    pub fn find_header(&self, name: &str) -> Option<HostPath> {
        self.context.find_file(&self.include_directories, &[name])
    }

    /// Returns the headers that match the glob `pattern` in any include directory.
    pub fn find_headers(&self, pattern: &str) -> Vec<HostPath> {
        let first_component = pattern.split('/').next().unwrap_or_default();
        self.include_directories
            .iter()
            .filter(|directory| {
                first_component.contains('*') || self.may_contain_entry(directory, first_component)
            })
            .flat_map(|directory| self.context.expand_glob(directory, pattern))
            .collect()
    }

    /// Include directories are listed for wildcard patterns anyway, so the listing can rule out
    /// most headers without a system call. It is empty for a directory that cannot be read, and the
    /// file system may be case-insensitive.
    fn may_contain_entry(&self, directory: &HostPath, name: &str) -> bool {
        let entries = self.context.read_directory(directory);
        entries.is_empty() || entries.iter().any(|entry| entry.eq_ignore_ascii_case(name))
    }

    /// Returns the file to link against for the library `name`.
    pub fn find_library(&self, name: &str) -> Option<HostPath> {
        self.find_library_in(self.get_library_directories(), name)
    }

    /// Like [`Self::find_library`], but in `directories`. Prefers shared to static libraries.
    pub fn find_library_in(&self, directories: &[HostPath], name: &str) -> Option<HostPath> {
        let find_file = |names: &[String]| self.context.find_file(directories, names);
        match self.context.os {
            Os::Windows => find_file(&[
                format!("{name}.lib"),
                format!("lib{name}.lib"),
                format!("lib{name}.dll.a"),
                format!("lib{name}.a"),
            ]),
            Os::Macos => find_file(&[format!("lib{name}.dylib"), format!("lib{name}.a")]),
            Os::Linux => find_file(&[format!("lib{name}.so")])
                .or_else(|| {
                    // pip wheels contain only the versioned shared object.
                    let pattern = format!("lib{name}.so.*");
                    directories
                        .iter()
                        .flat_map(|path| self.context.expand_glob(path, &pattern))
                        .next()
                })
                .or_else(|| find_file(&[format!("lib{name}.a")])),
        }
    }

    /// Returns the first match of `patterns`, which are relative to the prefix.
    pub fn find_dll(&self, patterns: &[&str]) -> Option<HostPath> {
        patterns.iter().flat_map(|pattern| self.context.expand_glob(&self.root, pattern)).next()
    }

    /// Returns the directory that the dynamic loader must search: that of the DLL on Windows, and
    /// that of `library` elsewhere.
    pub fn find_runtime_directory(
        &self,
        library: Option<&HostPath>,
        dll_patterns: &[&str],
    ) -> Option<HostPath> {
        match self.context.os {
            Os::Windows => self.find_dll(dll_patterns)?.get_parent(),
            _ => library?.get_parent(),
        }
    }
}

/// Returns `root/targets/TARGET/subdirectory` for each of CUDA's target names for `cpu`.
fn iter_cuda_target_directories(
    cpu: Cpu,
    root: &HostPath,
    subdirectory: &str,
) -> impl Iterator<Item = HostPath> {
    let targets: &[&str] = match cpu {
        Cpu::Arm64 => &["sbsa-linux", "aarch64-linux"],
        Cpu::Ppc64 => &["ppc64le-linux"],
        _ => &["x86_64-linux"],
    };
    targets.iter().map(move |target| root.join_path(format!("targets/{target}/{subdirectory}")))
}
