//! Checks that the compiler can link a library: bitness, CPU architecture, glibc and sysroot.

use std::ops::ControlFlow::Continue;

use super::collector::{FindingCollector, RuleFlow};
use crate::base::HostPath;
use crate::component::{Compiler, Install};
use crate::machine::Machine;
use crate::model::{FindingSubject, Selection};
use crate::rule_id::{RuleId, Severity};

/// Reports the first ABI mismatch between `library` and the selected compiler. `include_dir` is the
/// directory that `library` adds to the header search path.
pub fn check_link_compatibility(
    collector: &mut FindingCollector,
    selection: &Selection,
    subject: FindingSubject,
    library: &dyn Install,
    include_dir: Option<&HostPath>,
) -> RuleFlow {
    let Some(compiler) = selection.compiler else { return Continue(()) };
    let compiler_abi = compiler.get_abi();
    let library_abi = library.get_abi();
    let subjects = &[subject, FindingSubject::COMPILER];
    if let Some(compiler_bits) = compiler_abi.get_pointer_width()
        && let Some(library_bits) = library_abi.get_pointer_width()
        && compiler_bits != library_bits
    {
        collector.add_error(RuleId::BitnessMismatch, subjects, || {
            format!(
                "{} is {library_bits}-bit, but {} builds {compiler_bits}-bit programs.",
                library.format_with_path(),
                compiler.format_with_path()
            )
        })
    } else if let Some(compiler_cpu) = compiler_abi.cpu
        && let Some(library_cpu) = library_abi.cpu
        && compiler_cpu != library_cpu
    {
        collector.add_error(RuleId::BitnessMismatch, subjects, || {
            format!(
                "{} was built for {library_cpu}, but {} targets {compiler_cpu}.",
                library.format_with_path(),
                compiler.format_with_path()
            )
        })
    } else if let Some(compiler_glibc) = compiler_abi.glibc
        && let Some(library_glibc) = library_abi.glibc
        && compiler_glibc.is_older_than(library_glibc)
    {
        collector.add_error(RuleId::SysrootGlibc, subjects, || {
            format!(
                "{} requires glibc {library_glibc}, but {} links against glibc {compiler_glibc}.",
                library.format_with_path(),
                compiler.format_with_path()
            )
        })
    } else if compiler.sysroot.is_some() && library.get_path().is_some_and(is_system_path) {
        // A linker with its own sysroot does not find the dependencies of system libraries.
        let is_confirmed = include_dir.is_some_and(contains_glibc_headers)
            && has_different_system_glibc(collector.problem.machine, compiler);
        let severity = Severity::from_confirmed(is_confirmed);
        collector.add_finding(severity, RuleId::SysrootHeaders, subjects, || {
            format!(
                "{} uses its own sysroot, and {} would mix in the system's glibc and headers.",
                compiler.format_with_path(),
                library.format_with_path()
            )
        })
    } else {
        Continue(())
    }
}

/// Returns whether [`check_link_compatibility`] reports the same severity for every library with
/// compiler `left` as with `right`.
pub fn has_same_link_abi(left: &Compiler, right: &Compiler) -> bool {
    left.get_abi() == right.get_abi() && left.sysroot.is_some() == right.sysroot.is_some()
}

/// Returns whether a compiler without a sysroot shows that the system's glibc is not `compiler`'s.
fn has_different_system_glibc(machine: &Machine, compiler: &Compiler) -> bool {
    machine.compilers.iter().flatten().any(|other| {
        other.sysroot.is_none() && other.glibc.is_some() && other.glibc != compiler.glibc
    })
}

/// Returns whether `path` is in `/usr` and not in `/usr/local`.
fn is_system_path(path: &HostPath) -> bool {
    let mut components = path.get_components();
    components.next() == Some("usr") && components.next() != Some("local")
}

/// Returns whether `include_dir` is `/usr/include` or its multiarch subdirectory.
fn contains_glibc_headers(include_dir: &HostPath) -> bool {
    include_dir.as_str().strip_prefix("/usr/include").is_some_and(|rest| {
        rest.is_empty() || (rest.ends_with("-linux-gnu") && rest.matches('/').count() == 1)
    })
}
