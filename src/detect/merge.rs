//! Builds the `Machine` from the detected installs: merges duplicates, completes their origins, and
//! sorts them in a stable order.

use std::cmp::Reverse;
use std::mem::discriminant;

use itertools::Itertools;

use super::context::DetectContext;
use super::detectors::{DetectedInstall, InstallProvenance};
use super::environment::add_environment_info;
use super::relations::add_install_relations;
use crate::base::{HostPath, Os};
use crate::component::{
    Blas, Compiler, CompilerKind, Component, Cudnn, Install, InstallOrigin, InstallSource,
    Installation, OpenCl, Python,
};
use crate::machine::Machine;

pub fn build_machine(context: &DetectContext, mut installs: Vec<DetectedInstall>) -> Machine {
    for detected in &mut installs {
        refine_provenance(context, detected);
    }
    prefer_msvc(&mut installs);
    installs.sort_by_cached_key(|detected| detected.installation.as_install().map(get_sort_key));
    let mut installs = merge_duplicates(installs);
    mark_first_on_path(&mut installs);

    let mut machine = group_installs(context.os, installs);
    add_install_relations(context, &mut machine);
    add_environment_info(context, &mut machine);
    report_empty_search_paths(context, &machine);
    machine
}

/// Returns a machine with each install in its list. No list is `None`, which would mean unknown.
fn group_installs(os: Os, installs: Vec<DetectedInstall>) -> Machine {
    fn push_install<T: Install>(list: &mut Vec<T>, mut install: T, provenance: InstallProvenance) {
        *install.get_origins_mut() = provenance.origins.into_iter().sorted().dedup().collect();
        list.push(install);
    }

    let mut machine = Machine::new(os);
    let compilers = machine.compilers.insert(Vec::new());
    let cuda_installs = machine.cuda_installs.insert(Vec::new());
    let cudnn_installs = machine.cudnn_installs.insert(Vec::new());
    let blas_installs = machine.blas_installs.insert(Vec::new());
    let python_installs = machine.python_installs.insert(Vec::new());
    let opencl_installs = machine.opencl_installs.insert(Vec::new());
    let tools = machine.tools.insert(Vec::new());
    let libraries = machine.libraries.insert(Vec::new());
    let vcpkg_installs = machine.vcpkg_installs.insert(Vec::new());
    for DetectedInstall { installation, provenance } in installs {
        match installation {
            Installation::Compiler(compiler) => push_install(compilers, compiler, provenance),
            Installation::Cuda(cuda) => push_install(cuda_installs, cuda, provenance),
            Installation::Cudnn(cudnn) => push_install(cudnn_installs, cudnn, provenance),
            Installation::Blas(blas) => push_install(blas_installs, blas, provenance),
            Installation::Python(python) => push_install(python_installs, python, provenance),
            Installation::OpenCl(opencl) => push_install(opencl_installs, opencl, provenance),
            Installation::Tool(tool) => push_install(tools, tool, provenance),
            Installation::Library(library) => push_install(libraries, library, provenance),
            Installation::Vcpkg(vcpkg) => vcpkg_installs.push(vcpkg),
        }
    }
    tools.sort_by(|a, b| a.name.cmp(&b.name));
    libraries.sort_by(|a, b| a.name.cmp(&b.name));
    machine
}

/// Orders by kind, then newest first. Of several duplicates, the first in this order is kept.
fn get_sort_key(install: &dyn Install) -> impl Ord + use<> {
    let path = install.get_path().cloned();
    // Prefer the name that identifies the compiler: `g++` to `c++`, and Apple's `clang++` to its
    // `g++`.
    let name = path.as_ref().map_or("", HostPath::get_file_name);
    let is_clang = install.get_kind_name().is_some_and(|kind| kind.ends_with("clang"));
    let has_generic_name = name.contains("c++") || (is_clang && !name.contains("clang"));
    (
        install.get_kind_rank(),
        Reverse(install.get_version()),
        install.get_missing_parts().len(),
        has_generic_name,
        path.as_ref().map(|path| path.as_str().len()),
        path,
    )
}

fn merge_duplicates(installs: Vec<DetectedInstall>) -> Vec<DetectedInstall> {
    let mut merged: Vec<DetectedInstall> = Vec::new();
    for detected in installs {
        match merged
            .iter_mut()
            .find(|kept| is_duplicate(&kept.installation, &detected.installation))
        {
            Some(kept) => kept.provenance.merge_provenance(detected.provenance),
            None => merged.push(detected),
        }
    }
    merged
}

/// Returns whether `a` and `b` are the same install despite having different canonical paths.
fn is_duplicate(a: &Installation, b: &Installation) -> bool {
    match (a, b) {
        (Installation::Compiler(a), Installation::Compiler(b)) => is_same_compiler(a, b),
        (Installation::Python(a), Installation::Python(b)) => is_same_store_python(a, b),
        (Installation::Blas(a), Installation::Blas(b)) => {
            a.library.is_some() && a.library == b.library
        }
        _ => false,
    }
}

/// Matches copies and hard links of one driver, such as `g++`, `c++` and `x86_64-w64-mingw32-g++`.
fn is_same_compiler(a: &Compiler, b: &Compiler) -> bool {
    let get_directory = |compiler: &Compiler| Some(compiler.path.as_ref()?.get_ancestor(1));
    let has_posix_threads = |compiler: &Compiler| {
        compiler.path.as_ref().is_some_and(|path| path.get_file_name().contains("posix"))
    };
    a.kind != CompilerKind::Msvc
        && a.kind == b.kind
        && a.version.is_some()
        && a.version == b.version
        && a.triple == b.triple
        && has_posix_threads(a) == has_posix_threads(b)
        // Apple Clang is both in `/usr/bin` and in the developer directory.
        && (a.kind == CompilerKind::AppleClang || get_directory(a) == get_directory(b))
}

/// A Microsoft Store Python is found twice: as an app execution alias, and through the registry.
fn is_same_store_python(a: &Python, b: &Python) -> bool {
    let is_from_store = |python: &Python| {
        python.path.iter().flat_map(HostPath::get_components).any(|name| name == "WindowsApps")
    };
    is_from_store(a)
        && is_from_store(b)
        && a.version.zip(b.version).is_some_and(|(a, b)| a.matches_known_parts(b))
}

/// Replaces `Path` with `FirstOnPath` for each install that no alternative precedes on `PATH`.
fn mark_first_on_path(installs: &mut [DetectedInstall]) {
    for index in 0..installs.len() {
        let Some(rank) = installs[index].provenance.path_rank else { continue };
        let is_shadowed = installs.iter().any(|other| {
            other.provenance.path_rank.is_some_and(|other_rank| other_rank < rank)
                && is_alternative(&other.installation, &installs[index].installation)
        });
        if !is_shadowed {
            let origins = &mut installs[index].provenance.origins;
            origins.retain(|origin| *origin != InstallOrigin::Path);
            origins.push(InstallOrigin::FirstOnPath);
        }
    }
}

/// Returns whether `a` and `b` are installs of the same component, tool or library.
fn is_alternative(a: &Installation, b: &Installation) -> bool {
    match (a, b) {
        (Installation::Tool(a), Installation::Tool(b))
        | (Installation::Library(a), Installation::Library(b)) => a.name == b.name,
        _ => discriminant(a) == discriminant(b),
    }
}

/// If MSVC is installed, removes the `PATH` rank of other compilers. A MinGW on `PATH` often
/// belongs to Perl or Git, and does not indicate the user's choice.
fn prefer_msvc(installs: &mut [DetectedInstall]) {
    let get_compiler_kind = |detected: &DetectedInstall| match &detected.installation {
        Installation::Compiler(compiler) => Some(compiler.kind),
        _ => None,
    };
    if !installs.iter().filter_map(get_compiler_kind).contains(&CompilerKind::Msvc) {
        return;
    }
    for detected in installs {
        if get_compiler_kind(detected).is_some_and(|kind| kind != CompilerKind::Msvc) {
            detected.provenance.path_rank = None;
        }
    }
}

/// A location can contain several installs; this restricts its origins to the one that they refer
/// to.
fn refine_provenance(context: &DetectContext, detected: &mut DetectedInstall) {
    let provenance = &mut detected.provenance;
    match &detected.installation {
        Installation::Compiler(Compiler {
            kind: CompilerKind::Msvc, c_compiler: Some(cl), ..
        }) => {
            remove_other_toolset_origins(context, cl, provenance);
        }
        Installation::Blas(Blas { library: Some(library), .. })
        | Installation::Cudnn(Cudnn { library: Some(library), .. })
        | Installation::OpenCl(OpenCl { library: Some(library), .. }) => {
            add_explicit_file_origins(context, library, provenance);
        }
        _ => {}
    }
}

/// Removes the origins that point to the Visual Studio of `cl`, but to a different toolset.
fn remove_other_toolset_origins(
    context: &DetectContext,
    cl: &HostPath,
    provenance: &mut InstallProvenance,
) {
    let is_in_toolset =
        |path: &HostPath| path.get_components().any(|name| name.eq_ignore_ascii_case("MSVC"));
    let is_other_toolset = |path: &HostPath| {
        is_in_toolset(path) && !cl.starts_with(path) && !path.starts_with(&cl.get_ancestor(4))
    };
    let toolset_root = cl.get_ancestor(if is_in_toolset(cl) { 4 } else { 2 });
    let path_entries = context.parse_path_variable("PATH");
    if !path_entries.iter().any(|entry| entry.starts_with(&toolset_root)) {
        provenance.remove_path_origin();
    }
    provenance.origins.retain(|origin| match origin {
        InstallOrigin::Explicit(path) => !is_other_toolset(path),
        InstallOrigin::EnvVar(name) => {
            !is_other_toolset(&HostPath::new(&context.host.get_env_var(name).unwrap_or_default()))
        }
        _ => true,
    });
}

/// Adds an `Explicit` origin for each search path that is the file `library`.
fn add_explicit_file_origins(
    context: &DetectContext,
    library: &HostPath,
    provenance: &mut InstallProvenance,
) {
    if !provenance.origins.contains(&InstallOrigin::Source(InstallSource::ExplicitFileSibling)) {
        return;
    }
    let Some(library) = context.canonicalize_path(library) else { return };
    for path in &context.options.search_paths {
        if path.get_file_name().contains('.')
            && context.canonicalize_path(path).as_ref() == Some(&library)
        {
            provenance.origins.push(InstallOrigin::Explicit(path.clone()));
        }
    }
}

/// Adds a note for each search path in which no install was found.
fn report_empty_search_paths(context: &DetectContext, machine: &Machine) {
    let packages = machine.tools.iter().chain(&machine.libraries).flatten();
    let origins: Vec<&InstallOrigin> = Component::ALL
        .iter()
        .flat_map(|&component| machine.list_installs(component).unwrap_or_default())
        .flat_map(|install| install.get_origins())
        .chain(packages.flat_map(|package| &package.origins))
        .collect();
    for path in &context.options.search_paths {
        let has_install = origins.contains(&&InstallOrigin::Explicit(path.clone()))
            || machine.vcpkg_installs.iter().flatten().any(|vcpkg| vcpkg.path == *path);
        if !has_install {
            let marker_files = Component::ALL
                .iter()
                .map(|component| component.describe_marker_files(context.os))
                .join("; ");
            context
                .add_note(format!("No install was found in {path}. Searched for: {marker_files}"));
        }
    }
}
