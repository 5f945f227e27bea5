//! Derives a portable pin from the path or the name of an install.

use crate::base::Version;
use crate::component::{CompilerKind, Component};
use crate::settings::Pin;

/// A path with one of these prefixes refers to the system's default install.
const DEFAULT_INSTALL_PREFIXES: [&str; 4] =
    ["/usr/bin/", "/usr/lib", "/usr/include", "/usr/local/cuda/"];

/// Returns the kind or version of `component` that `text`, a path or a name, specifies. Returns
/// `None` if it specifies neither, as with `nvcc` or `/usr/bin/c++`.
pub fn infer_portable_pin(component: Component, text: &str) -> Option<Pin> {
    let path = normalize_path(text);
    match component {
        Component::Compiler => infer_compiler_pin(&path),
        Component::Cuda => {
            let version = Version::parse_prefix(&path)
                .or_else(|| find_version_after(&path, &["/cuda/v", "/cuda-", "/cuda/"]))?;
            create_release_pin(version)
        }
        Component::Python => create_release_pin(Version::parse_after(&path, "python")?),
        Component::Blas => {
            let kind = component.get_info().kind_names.iter().find(|kind| path.contains(**kind))?;
            Some(Pin::Spec { kind: Some(kind), version: None })
        }
        _ => None,
    }
}

/// Returns whether `path` refers to the system's default install rather than a particular one.
pub fn is_default_install_path(path: &str) -> bool {
    let directory = normalize_path(path) + "/";
    directory == "/usr/"
        || DEFAULT_INSTALL_PREFIXES.iter().any(|prefix| directory.starts_with(prefix))
}

fn normalize_path(path: &str) -> String {
    path.to_ascii_lowercase().replace('\\', "/")
}

fn find_version_after(text: &str, prefixes: &[&str]) -> Option<Version> {
    prefixes.iter().find_map(|prefix| Version::parse_after(text, prefix))
}

/// Returns a pin for `MAJOR.MINOR`, or `None` if `version` has no minor part.
fn create_release_pin(version: Version) -> Option<Pin> {
    (version.get_precision() > 1)
        .then(|| Pin::Spec { kind: None, version: Some(version.truncate_parts(2)) })
}

/// `command` is a normalized compiler path, optionally followed by arguments.
fn infer_compiler_pin(command: &str) -> Option<Pin> {
    // A space starts the arguments, except in a Windows path, which has a drive letter.
    let path = if command.contains(':') { command } else { command.split_whitespace().next()? };
    let file_name = path.rsplit('/').next()?;
    // `Visual Studio 14.0` is a toolset version, but `Visual Studio 2019` is not.
    let msvc_version = Version::parse_after(command, "msvc/").or_else(|| {
        Version::parse_after(command, "visual studio ")
            .filter(|version| version.get_precision() > 1)
    });
    let (kind, version) = if let Some(version) = msvc_version {
        (CompilerKind::Msvc, Some(version.truncate_parts(2)))
    } else if let Some(version) = find_version_after(file_name, &["clang++-", "clang-"]) {
        (CompilerKind::Clang, Some(version))
    } else if let Some(version) = find_version_after(file_name, &["g++-", "gcc-"]) {
        (CompilerKind::Gcc, Some(version))
    } else if file_name.starts_with("clang-cl") {
        (CompilerKind::ClangCl, None)
    } else if file_name.starts_with("clang") {
        (CompilerKind::Clang, None)
    } else if file_name == "cl" || file_name.starts_with("cl.exe") {
        (CompilerKind::Msvc, None)
    } else {
        return None;
    };
    Some(Pin::Spec { kind: Some(kind.as_str()), version })
}
