//! `PATH`, `LD_LIBRARY_PATH`, and the environment variables that contain an install root or a
//! program.

use crate::base::{HostPath, Os};
use crate::component::{Component, InstallOrigin};
use crate::detect::context::DetectContext;
use crate::detect::detector_kind::DetectorKind;
use crate::detect::location::{LocationKind, SearchLocation, SearchOrigin};
use crate::host::FileType;

/// Programs that wrap a compiler, through a symlink or as the first word of `CXX`.
const COMPILER_LAUNCHERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

const LOADER_PATH_DETECTORS: &[DetectorKind] = &[
    DetectorKind::Component(Component::Cuda),
    DetectorKind::Component(Component::Cudnn),
    DetectorKind::Component(Component::Blas),
];

pub fn find_path_entry_locations(
    context: &DetectContext,
    index: usize,
    directory: &HostPath,
) -> Vec<SearchLocation> {
    let origin = SearchOrigin { path_index: Some(index), ..SearchOrigin::new(InstallOrigin::Path) };
    if directory.has_file_name("shims") {
        context
            .record_skipped_path(directory, "shims forward to installs that are listed separately");
        return match find_active_pyenv_directory(context, &directory.get_ancestor(1)) {
            Some(directory) => origin.resolve_directory_and_prefix(context, &directory),
            None => Vec::new(),
        };
    }
    if context.os == Os::Linux
        && is_wsl_drive_mount(directory)
        && context.host.get_env_var("WSL_DISTRO_NAME").is_some()
    {
        context.record_skipped_path(directory, "Windows programs cannot build for Linux");
        return Vec::new();
    }
    origin.resolve_directory_and_prefix(context, directory)
}

/// Returns whether `path` is under a mount point such as `/mnt/c`.
fn is_wsl_drive_mount(path: &HostPath) -> bool {
    let mut names = path.get_components();
    names.next() == Some("mnt") && names.next().is_some_and(|drive| drive.len() == 1)
}

/// Returns the program directory of the Python that pyenv selects for the source directory.
fn find_active_pyenv_directory(context: &DetectContext, pyenv_root: &HostPath) -> Option<HostPath> {
    let source_dir = &context.options.source_directory;
    let selected_versions = context
        .host
        .get_env_var("PYENV_VERSION")
        .or_else(|| context.read_to_string(&source_dir.join_path(".python-version")))
        .or_else(|| context.read_to_string(&pyenv_root.join_path("version")))?;
    let versions_dir = pyenv_root.join_path("versions");
    let installed_versions = context.read_directory(&versions_dir);
    let version = selected_versions
        .split([':', '\n'])
        .map(str::trim)
        .find(|version| installed_versions.iter().any(|installed| installed == version))?;
    let root = versions_dir.join_path(version);
    Some(if context.os == Os::Windows { root } else { root.join_path("bin") })
}

pub fn find_loader_path_locations(
    context: &DetectContext,
    directory: &HostPath,
) -> Vec<SearchLocation> {
    SearchOrigin::new(InstallOrigin::LoaderPath)
        .with_detectors(LOADER_PATH_DETECTORS)
        .resolve_directory_and_prefix(context, directory)
}

/// The variable `name` may contain a list of prefixes, an install root, or a compiler command.
pub fn find_variable_locations(
    context: &DetectContext,
    name: &str,
    detectors: &'static [DetectorKind],
) -> Vec<SearchLocation> {
    let origin =
        SearchOrigin::new(InstallOrigin::EnvVar(name.to_owned())).with_detectors(detectors);
    if name.ends_with("_PREFIX_PATH") {
        return origin.resolve_roots(context, context.parse_path_variable(name));
    }
    let value = context.host.get_env_var(name).unwrap_or_default();
    let path = HostPath::new(value.trim().trim_matches('"'));
    let file_type = if path.is_absolute() { context.get_file_type(&path) } else { None };
    let program = match file_type {
        Some(FileType::Directory) => return origin.resolve_roots(context, [path]),
        Some(FileType::File) => Some(path),
        None => parse_compiler_command(&value),
    };
    if let Some(program) = program
        && let Some(program) = resolve_program(context, &program)
        && let Some(location) = origin.resolve_location(context, LocationKind::Program, &program)
    {
        return vec![location];
    }
    // `cl` is on PATH only in a Visual Studio developer prompt, so its absence is normal.
    if !["cl", "cl.exe"].contains(&value.as_str()) {
        context.add_note(format!("{name} is set to {value}, which does not exist"));
    }
    Vec::new()
}

/// Returns the compiler in a `command` such as `ccache g++ -m64`.
fn parse_compiler_command(command: &str) -> Option<HostPath> {
    command.split_whitespace().map(HostPath::new).find(|program| !is_launcher(program))
}

fn is_launcher(program: &HostPath) -> bool {
    COMPILER_LAUNCHERS.contains(&program.get_program_name())
}

/// If `program` is relative or a symlink to a launcher, looks up its name on `PATH`, skipping
/// symlinks to launchers.
fn resolve_program(context: &DetectContext, program: &HostPath) -> Option<HostPath> {
    let is_unwrapped = |path: &HostPath| {
        context.canonicalize_path(path).is_some_and(|target| !is_launcher(&target))
    };
    if program.is_absolute() && (is_unwrapped(program) || context.get_file_type(program).is_none())
    {
        return context.is_file(program).then(|| program.clone());
    }
    let name = context.os.format_executable_name(program.get_program_name());
    let directories = context.parse_path_variable("PATH");
    directories.iter().map(|directory| directory.join_path(&name)).find(is_unwrapped)
}
