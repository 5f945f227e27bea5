//! Fills in the fields of an install that depend on other installs.

use itertools::Itertools;

use super::context::DetectContext;
use super::detectors::PrefixLayout;
use crate::base::{HostPath, Os, Version};
use crate::component::{Compiler, CompilerKind, InstallPart, Python};
use crate::machine::Machine;

const BOOST_PYTHON_PATTERNS: [&str; 3] =
    ["libboost_python*.so", "libboost_python*.dylib", "boost_python*.lib"];

pub fn add_install_relations(context: &DetectContext, machine: &mut Machine) {
    pair_clang_with_msvc(machine.compilers.get_or_insert_default());
    if machine.os == Os::Windows {
        add_vs_integration(machine);
    }
    let libraries = list_boost_python_libraries(context, machine);
    for python in machine.python_installs.iter_mut().flatten() {
        python.boost_python = select_boost_python(python, &libraries).cloned();
    }
}

/// Clang for the MSVC target has no standard library of its own. It gets the toolset of the Visual
/// Studio that contains it, or else the first complete toolset.
fn pair_clang_with_msvc(compilers: &mut [Compiler]) {
    let toolsets: Vec<Compiler> = compilers
        .iter()
        .filter(|compiler| compiler.kind == CompilerKind::Msvc && compiler.missing_parts.is_empty())
        .map(|toolset| Compiler { origins: Vec::new(), ..toolset.clone() })
        .collect();
    for clang in compilers {
        if !clang.triple.as_ref().is_some_and(|triple| triple.contains("msvc")) {
            continue;
        }
        let enclosing_toolset =
            toolsets.iter().find(|toolset| match (&clang.path, &toolset.path) {
                (Some(program), Some(visual_studio_root)) => {
                    program.starts_with(visual_studio_root)
                }
                _ => false,
            });
        match enclosing_toolset.or(toolsets.first()) {
            Some(toolset) => clang.msvc = Some(Box::new(toolset.clone())),
            None => clang.missing_parts.push(InstallPart::VisualStudio),
        }
    }
}

/// Lists, for each toolkit, the Visual Studio versions that have its MSBuild files.
fn add_vs_integration(machine: &mut Machine) {
    for cuda in machine.cuda_installs.iter_mut().flatten() {
        let has_integration = |compiler: &Compiler| {
            let mut releases = compiler.cuda_integrations.iter().flatten();
            releases.any(|&release| Some(release) == cuda.get_release())
        };
        let years = machine
            .compilers
            .iter()
            .flatten()
            .filter(|compiler| has_integration(compiler))
            .filter_map(|compiler| compiler.visual_studio);
        cuda.vs_integration = Some(years.sorted().dedup().collect());
    }
}

fn list_boost_python_libraries(context: &DetectContext, machine: &Machine) -> Vec<HostPath> {
    let mut libraries = Vec::new();
    for root in machine.find_libraries("boost").filter_map(|boost| boost.path.as_ref()) {
        let layout = PrefixLayout::new(context, root);
        let prebuilt_directories = context.expand_glob(root, "lib64-msvc-*");
        for directory in layout.get_library_directories().iter().chain(&prebuilt_directories) {
            for pattern in BOOST_PYTHON_PATTERNS {
                libraries.extend(context.expand_glob(directory, pattern));
            }
        }
    }
    libraries
}

/// Returns the library for the version of `python` that shares the longest path prefix with it.
fn select_boost_python<'a>(python: &Python, libraries: &'a [HostPath]) -> Option<&'a HostPath> {
    // Boost's libraries are built for the interpreter that has the GIL.
    if python.is_free_threaded == Some(true) {
        return None;
    }
    let version = python.version?;
    let expected_tag = format!("{}{}", version.get_major(), version.get_minor()).parse().ok();
    // `libboost_python311.so`, or Debian's older `libboost_python-py35.so`.
    let parse_tag =
        |name: &str| Version::parse_after(name, "python").or(Version::parse_after(name, "-py"));
    libraries
        .iter()
        .filter(|library| parse_tag(library.get_file_name()) == expected_tag)
        .max_by_key(|library| {
            let ancestors = python.path.iter().flat_map(HostPath::iter_ancestors);
            ancestors.filter(|ancestor| library.starts_with(ancestor)).count()
        })
}
