//! Detects Python interpreters and virtual environments. An interpreter is run only if no file
//! contains its version.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::candidate::InstallCandidate;
use super::detector::{Detector, collect_missing_parts, skip_apple_stub};
use super::layout::PrefixLayout;
use crate::base::{Cpu, HostPath, Os, Version, find_define};
use crate::compatibility::list_known_python_packages;
use crate::component::{InstallPart, Installation, Python};
use crate::detect::context::DetectContext;
use crate::detect::packages::{find_conda_version, find_pip_version};

const STORE_PACKAGE_PREFIX: &str = "PythonSoftwareFoundation.Python.";

pub struct PythonDetector;

impl Detector for PythonDetector {
    fn find_program_candidate(
        &self,
        context: &DetectContext,
        directory: &HostPath,
        name: &str,
    ) -> Option<InstallCandidate> {
        if !is_interpreter_name(name) {
            return None;
        }
        let mut program = directory.join_path(context.os.format_executable_name(name));
        if directory.has_file_name("WindowsApps") {
            let reason = "an app execution alias, which may open the Microsoft Store";
            context.record_skipped_path(&program, reason);
            return None;
        }
        // On Windows, `python3.exe` is a copy of `python.exe` and not a symlink.
        if context.os == Os::Windows
            && !name.ends_with('t')
            && context.read_directory(directory).iter().any(|name| name == "python.exe")
        {
            program = directory.join_path("python.exe");
        }
        let canonical_path = if context.is_file(&directory.get_ancestor(1).join_path("pyvenv.cfg"))
        {
            directory.get_ancestor(1)
        } else if directory.get_file_name().starts_with(STORE_PACKAGE_PREFIX) {
            // A Store alias cannot be canonicalized.
            program.clone()
        } else {
            context.canonicalize_file(&program).filter(|file| !skip_apple_stub(context, file))?
        };
        Some(
            InstallCandidate::new(canonical_path, &program)
                .with_name_rank(name, &["python3", "python"]),
        )
    }

    fn inspect_candidate(
        &self,
        context: &DetectContext,
        candidate: &InstallCandidate,
    ) -> Vec<Installation> {
        let interpreter = PythonInterpreter::from_candidate(context, candidate);
        inspect_python(context, &interpreter).map(Installation::Python).into_iter().collect()
    }
}

/// Matches `python`, `python3`, `python3.13` and the free-threaded `python3.13t`.
fn is_interpreter_name(name: &str) -> bool {
    name.strip_prefix("python").is_some_and(|suffix| {
        suffix.is_empty()
            || Version::split_prefix(suffix)
                .is_some_and(|(_, abi_flags)| matches!(abi_flags, "" | "t"))
    })
}

struct PythonInterpreter {
    path: HostPath,
    /// The canonical executable. For a virtual environment, that of its base installation.
    base_executable: HostPath,
    venv: Option<VirtualEnvironment>,
}

impl PythonInterpreter {
    /// The canonical path of `candidate` is an executable, or the root of a virtual environment.
    fn from_candidate(context: &DetectContext, candidate: &InstallCandidate) -> Self {
        let Some(venv) = VirtualEnvironment::from_root(context, &candidate.canonical_path) else {
            let path = candidate.canonical_path.clone();
            return Self { base_executable: path.clone(), path, venv: None };
        };
        let path =
            candidate.path.get_ancestor(1).join_path(context.os.format_executable_name("python"));
        let base_executable = context
            .canonicalize_path(&path)
            .filter(|target| !target.starts_with(&venv.root))
            .or_else(|| venv.find_home_executable(context))
            // The base installation was removed, so every lookup relative to it must fail.
            .unwrap_or_else(|| venv.root.join_path("missing/base"));
        Self { path, base_executable, venv: Some(venv) }
    }

    /// Returns the parent of the base installation's `include` and `lib`. This does not depend on
    /// the OS, because MSYS2 has the Unix layout on Windows.
    fn get_base_prefix(&self) -> HostPath {
        let directory = self.base_executable.get_ancestor(1);
        if directory.has_file_name("bin") { directory.get_ancestor(1) } else { directory }
    }
}

struct VirtualEnvironment {
    root: HostPath,
    /// The contents of `pyvenv.cfg`.
    config: BTreeMap<String, String>,
}

impl VirtualEnvironment {
    fn from_root(context: &DetectContext, root: &HostPath) -> Option<Self> {
        if !context.is_directory(root) {
            return None;
        }
        let config = context
            .read_to_string(&root.join_path("pyvenv.cfg"))?
            .lines()
            .filter_map(|line| line.split_once('='))
            .map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned()))
            .collect();
        Some(Self { root: root.clone(), config })
    }

    fn get_python_version(&self) -> Option<Version> {
        Version::parse_prefix(self.config.get("version").or(self.config.get("version_info"))?)
    }

    /// Returns the base interpreter in the directory that the `home` key specifies.
    fn find_home_executable(&self, context: &DetectContext) -> Option<HostPath> {
        let home = HostPath::new(self.config.get("home")?);
        if !home.is_absolute() {
            return None;
        }
        let mut names = Vec::new();
        if let Some(version) = self.get_python_version() {
            names.push(
                context.os.format_executable_name(&format!("python{}", version.truncate_parts(2))),
            );
        }
        names.push(context.os.format_executable_name("python"));
        context.canonicalize_path(&context.find_file(&[home], &names)?)
    }
}

/// Returns `None` if the version can only be obtained by running an untrusted interpreter.
fn inspect_python(context: &DetectContext, interpreter: &PythonInterpreter) -> Option<Python> {
    let executable = &interpreter.base_executable;
    let prefix = interpreter.get_base_prefix();
    let layout = PrefixLayout::new(context, &prefix);
    let is_free_threaded = executable.get_program_name().ends_with('t');
    let abi_flags = if is_free_threaded { "t" } else { "" };

    let include_dir = find_python_include_directory(&layout, executable, abi_flags);
    let header_version = include_dir.as_ref().and_then(|directory| {
        let text = context.read_to_string(&directory.join_path("patchlevel.h"))?;
        Version::find_first_version(find_define(&text, "PY_VERSION")?)
    });
    if header_version.is_none() && prefix.get_file_name().starts_with(STORE_PACKAGE_PREFIX) {
        // This is only the alias. The headers are in a directory that may be in the registry.
        return Some(Python {
            version: Version::find_first_version(prefix.get_file_name()),
            path: Some(interpreter.path.clone()),
            ..Python::default()
        });
    }
    let has_executable = context.is_file(executable);
    let version = header_version
        .or_else(|| find_conda_version(context, &prefix, "python"))
        .or_else(|| query_python_version(context, executable))
        .or_else(|| interpreter.venv.as_ref()?.get_python_version());
    if version.is_none() && has_executable && !context.check_trusted(executable) {
        return None;
    }

    let mut python = Python {
        version,
        path: Some(interpreter.path.clone()),
        include_dir,
        is_free_threaded: is_free_threaded.then_some(true),
        packages: Some(BTreeMap::new()),
        ..Python::default()
    };
    if let Some(release) = version.map(|version| version.truncate_parts(2)) {
        let version_tag = format!("{release}{abi_flags}");
        let pep_668_marker =
            prefix.join_path(format!("lib/python{version_tag}/EXTERNALLY-MANAGED"));
        python.is_externally_managed =
            interpreter.venv.is_none() && context.is_file(&pep_668_marker);
        python.library = find_python_library(&layout, release, abi_flags);
        add_packages(
            context,
            &mut python,
            &list_site_directories(context, interpreter, &version_tag),
        );
    }
    add_binary_info(context, &mut python, executable);
    python.missing_parts = collect_missing_parts([
        (InstallPart::Program, has_executable && version.is_some()),
        (InstallPart::Headers, python.include_dir.is_some()),
        (InstallPart::Library, python.library.is_some()),
        (InstallPart::Numpy, python.numpy_include_dir.is_some()),
    ]);
    Some(python)
}

fn query_python_version(context: &DetectContext, executable: &HostPath) -> Option<Version> {
    if !context.is_file(executable) {
        return None;
    }
    Version::parse_after(&context.run_program(executable, &["-V"])?.text, "Python ")
}

/// Sets the fields that are derived from `python.library` or `executable`.
fn add_binary_info(context: &DetectContext, python: &mut Python, executable: &HostPath) {
    let library = python.library.as_ref();
    let binary_file =
        if context.os == Os::Linux { library.unwrap_or(executable) } else { executable };
    let binary = context.inspect_binary(Some(binary_file), &[]);
    python.pointer_width = binary.cpu.map(Cpu::get_pointer_width);
    python.cpu = binary.cpu;
    python.glibc = binary.glibc;
    python.runtime_dir = if context.os == Os::Windows {
        executable.get_parent()
    } else {
        library.and_then(HostPath::get_parent)
    };
    if let Some(library) = library
        && let Some(stem) = library.get_file_name().strip_suffix(".lib")
    {
        let debug_library = library.get_ancestor(1).join_path(format!("{stem}_d.lib"));
        python.has_debug_library = Some(context.is_file(&debug_library));
    }
}

/// Sets NumPy's version and headers, and the versions of the packages that targets depend on.
fn add_packages(context: &DetectContext, python: &mut Python, site_directories: &[HostPath]) {
    let find_package = |name: &str| {
        site_directories
            .iter()
            .find_map(|directory| Some((directory, find_pip_version(context, directory, name)?)))
    };
    if let Some((directory, version)) = find_package("numpy") {
        python.numpy_version = Some(version);
        python.numpy_include_dir = ["numpy/_core/include", "numpy/core/include"]
            .into_iter()
            .map(|subdirectory| directory.join_path(subdirectory))
            .find(|directory| context.is_file(&directory.join_path("numpy/arrayobject.h")));
    }
    for name in list_known_python_packages() {
        if let Some((_, version)) = find_package(name) {
            python.packages.get_or_insert_default().insert(name.clone(), version);
        }
    }
}

fn find_python_include_directory(
    layout: &PrefixLayout,
    executable: &HostPath,
    abi_flags: &str,
) -> Option<HostPath> {
    let header = match Version::find_first_version(executable.get_program_name()) {
        Some(release) if release.get_precision() == 2 => [abi_flags, "m"]
            .iter()
            .find_map(|flags| layout.find_header(&format!("python{release}{flags}/Python.h"))),
        // Without a version in the name, only a private prefix with a single Python is unambiguous.
        _ if layout.root.as_str() == "/usr" => None,
        _ => layout.find_headers("python*/Python.h").into_iter().exactly_one().ok(),
    };
    header.or_else(|| layout.find_header("Python.h"))?.get_parent()
}

fn find_python_library(
    layout: &PrefixLayout,
    release: Version,
    abi_flags: &str,
) -> Option<HostPath> {
    let PrefixLayout { context, root, .. } = layout;
    let import_library = root.join_path(format!(
        "libs/python{}{}{abi_flags}.lib",
        release.get_major(),
        release.get_minor()
    ));
    if context.os == Os::Windows && context.is_file(&import_library) {
        return Some(import_library);
    }
    // A versioned shared object does not count: it is installed without the development files.
    let names: Vec<String> = [".so", ".dylib", ".dll.a", ".a"]
        .iter()
        .flat_map(|extension| {
            [abi_flags, "m"].map(|flags| format!("libpython{release}{flags}{extension}"))
        })
        .collect();
    context.find_file(layout.get_library_directories(), &names).or_else(|| {
        let config_directories =
            context.expand_glob(root, &format!("lib/python{release}{abi_flags}/config*"));
        context.find_file(&config_directories, &names)
    })
}

/// Returns the site directories of `interpreter` in `sys.path` order. `version_tag` is `3.13` or
/// `3.13t`.
fn list_site_directories(
    context: &DetectContext,
    interpreter: &PythonInterpreter,
    version_tag: &str,
) -> Vec<HostPath> {
    let get_site_packages = |prefix: &HostPath| {
        let first_parent = match context.os {
            Os::Windows => "Lib".to_owned(),
            _ => format!("lib64/python{version_tag}"),
        };
        [first_parent, format!("lib/python{version_tag}")]
            .map(|parent| prefix.join_path(parent).join_path("site-packages"))
    };
    let mut directories = Vec::new();
    if let Some(venv) = &interpreter.venv {
        directories.extend(get_site_packages(&venv.root));
        if venv.config.get("include-system-site-packages").is_none_or(|value| value != "true") {
            return directories;
        }
    }
    if context.os == Os::Windows {
        if let Some(app_data) = context.host.get_env_var("APPDATA") {
            let user_site = format!("Python/Python{}/site-packages", version_tag.replace('.', ""));
            directories.push(HostPath::new(&app_data).join_path(user_site));
        }
    } else if let Some(home) = context.host.get_home_dir() {
        directories.extend(get_site_packages(&home.join_path(".local")));
    }
    let prefix = interpreter.get_base_prefix();
    if prefix.as_str() == "/usr" {
        directories.extend(get_site_packages(&prefix.join_path("local")));
        let major = version_tag.split('.').next().unwrap_or_default();
        let debian_parents = [
            format!("local/lib/python{version_tag}"),
            format!("lib/python{major}"),
            format!("lib/python{version_tag}"),
        ];
        directories.extend(
            debian_parents.map(|parent| prefix.join_path(parent).join_path("dist-packages")),
        );
    }
    directories.extend(get_site_packages(&prefix));
    if let Some(homebrew_cellar) = prefix.iter_ancestors().find(|path| path.has_file_name("Cellar"))
    {
        directories.extend(get_site_packages(&homebrew_cellar.get_ancestor(1)));
    }
    directories
}
