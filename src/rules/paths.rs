//! Checks for characters that nvcc does not support in the paths of the toolkit, the source
//! directory, the build directory and `TEMP`.

use std::ops::ControlFlow::Continue;

use super::collector::{FindingCollector, RuleFlow};
use super::toolkit::uses_unlisted_toolkit;
use crate::base::{HostPath, Os};
use crate::model::{FindingSubject, Problem, Selection};
use crate::rule_id::{RuleId, Severity};

#[derive(Clone, Copy)]
enum NvccPathIssue {
    /// On Windows, nvcc often fails to open such a path.
    NonAscii,
    /// Elsewhere, nvcc passes paths to the shell in double quotes, so these always fail.
    ShellMetacharacter,
}

fn find_nvcc_path_issue(path: &HostPath, os: Os) -> Option<NvccPathIssue> {
    let text = path.as_str();
    if os == Os::Windows {
        return (!text.is_ascii()).then_some(NvccPathIssue::NonAscii);
    }
    let starts_expansion = |c: char| c.is_ascii_alphanumeric() || "_{(".contains(c);
    let has_expansion = text.split('$').skip(1).any(|rest| rest.starts_with(starts_expansion));
    (has_expansion || text.contains(['"', '`'])).then_some(NvccPathIssue::ShellMetacharacter)
}

/// Returns the source and build directories, which appear in every nvcc command line.
fn list_build_paths<'a>(problem: &'a Problem) -> impl Iterator<Item = &'a HostPath> {
    let source_dir = problem.get_project().and_then(|project| project.path.as_ref());
    source_dir.into_iter().chain(&problem.settings.build_dir)
}

/// Returns whether nvcc cannot use `TEMP` and can use the build directory for temporary files.
pub fn needs_private_temp_directory(problem: &Problem, selection: &Selection) -> bool {
    let os = problem.machine.os;
    let has_issue = |path: &HostPath| find_nvcc_path_issue(path, os).is_some();
    let temp_dir = problem.machine.temp_dir.as_ref();
    os == Os::Windows
        && selection.cuda.is_some()
        && temp_dir.is_some_and(|path| has_issue(path) || path.as_str().contains(' '))
        && !list_build_paths(problem).any(has_issue)
}

pub fn check_build_paths(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    let problem = collector.problem;
    if selection.cuda.is_none() && !uses_unlisted_toolkit(problem) {
        return Continue(());
    }
    // The build directory is often inside the source directory, so only the first is reported.
    let os = problem.machine.os;
    if let Some(path) =
        list_build_paths(problem).find(|path| find_nvcc_path_issue(path, os).is_some())
    {
        return check_nvcc_path(collector, path);
    }
    if let Some(path) = list_build_paths(problem).find(|path| path.as_str().contains(',')) {
        collector.add_warning(RuleId::UnsupportedPath, &[FindingSubject::CUDA], || {
            format!(
                "{path} contains a comma. nvcc splits include directories at commas and will not \
                 find the headers in it."
            )
        });
    }
    if needs_private_temp_directory(problem, selection)
        && let Some(temp_dir) = &problem.machine.temp_dir
    {
        collector.add_note(RuleId::UnsupportedTempDirectory, &[], || {
            format!(
                "nvcc may fail to write to {temp_dir}, so the script sets TEMP to the build \
                 directory."
            )
        });
    }
    Continue(())
}

pub fn check_nvcc_path(collector: &mut FindingCollector, path: &HostPath) -> RuleFlow {
    let (severity, reason) = match find_nvcc_path_issue(path, collector.problem.machine.os) {
        None => return Continue(()),
        Some(NvccPathIssue::NonAscii) => {
            (Severity::Warning, "non-ASCII characters, which often make nvcc fail on Windows")
        }
        Some(NvccPathIssue::ShellMetacharacter) => {
            (Severity::Error, "$, ` or \", which nvcc passes to the shell unescaped")
        }
    };
    collector.add_finding(severity, RuleId::UnsupportedPath, &[FindingSubject::CUDA], || {
        format!("The path {path} contains {reason}.")
    })
}
