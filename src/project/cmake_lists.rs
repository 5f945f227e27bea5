//! Extracts requirements from a project's `CMakeLists.txt`. Nothing is evaluated, so only commands
//! outside of any condition, function or loop count as requirements.

use crate::base::{Version, VersionRange};
use crate::cmake::{CmakeCommand, parse_cmake_commands};
use crate::component::{Component, InstallPart, RequirementLevel};
use crate::machine::ProjectInfo;
use std::collections::VecDeque;

/// Limits how many files are read through `add_subdirectory` and `include`, so that the scan time
/// does not depend on the size of the source tree.
const MAX_SCANNED_FILES: usize = 16;

const LIST_FILE_NAME: &str = "CMakeLists.txt";

/// A file that is queued for scanning.
struct PendingFile {
    /// CMake's current source directory, relative to the root: empty, or with a trailing slash.
    directory: String,
    /// The path relative to `directory`.
    path: String,
}

#[derive(Default)]
struct ProjectScanner {
    project: ProjectInfo,
    queue: VecDeque<PendingFile>,
}

/// Scans `root_text`, the content of the top-level `CMakeLists.txt`, and the files that it includes
/// unconditionally. `read_file` takes a path relative to the source directory.
pub fn scan_cmake_lists(
    root_text: &str,
    read_file: &dyn Fn(&str) -> Option<String>,
) -> ProjectInfo {
    let mut scanner = ProjectScanner::default();
    scanner.scan_file("", root_text);
    for _ in 1..MAX_SCANNED_FILES {
        let Some(PendingFile { directory, path }) = scanner.queue.pop_front() else { break };
        if let Some(text) = read_file(&format!("{directory}{path}")) {
            scanner.scan_file(&directory, &text);
        } else if path == LIST_FILE_NAME {
            scanner.project.missing_subdirectories.push(directory.trim_end_matches('/').to_owned());
        }
    }
    let mut project = scanner.project;
    project.required_components.sort();
    project.required_components.dedup();
    project
}

impl ProjectScanner {
    fn scan_file(&mut self, directory: &str, text: &str) {
        let mut block_depth = 0usize;
        let mut function_depth = 0usize;
        let mut may_have_returned = false;
        for command in parse_cmake_commands(text) {
            let is_unconditional = block_depth == 0 && !may_have_returned;
            match command.name.as_str() {
                "function" => {
                    block_depth += 1;
                    function_depth += 1;
                }
                "endfunction" => {
                    block_depth = block_depth.saturating_sub(1);
                    function_depth = function_depth.saturating_sub(1);
                }
                "if" | "foreach" | "while" | "macro" => block_depth += 1,
                "endif" | "endforeach" | "endwhile" | "endmacro" => {
                    block_depth = block_depth.saturating_sub(1);
                }
                // A `return()` at file scope makes the rest of the file conditional.
                "return" if function_depth == 0 => may_have_returned = true,
                "add_subdirectory" | "include" if is_unconditional => {
                    self.enqueue_file(directory, &command);
                }
                _ => record_command(&mut self.project, &command, is_unconditional),
            }
        }
    }

    /// Queues the file that `command` refers to, if its path is a literal within the source tree.
    fn enqueue_file(&mut self, directory: &str, command: &CmakeCommand) {
        let Some(&path) = command.args.first() else { return };
        let is_literal_subpath =
            !path.contains(['$', ':']) && !path.contains("..") && !path.starts_with('/');
        if !is_literal_subpath || self.queue.len() >= MAX_SCANNED_FILES {
            return;
        }
        if command.name == "add_subdirectory" {
            let directory = format!("{directory}{path}/");
            self.queue.push_back(PendingFile { directory, path: LIST_FILE_NAME.into() });
        } else if path.ends_with(".cmake") {
            self.queue.push_back(PendingFile { directory: directory.into(), path: path.into() });
        }
    }
}

fn record_command(project: &mut ProjectInfo, command: &CmakeCommand, is_unconditional: bool) {
    let args = command.args.as_slice();
    match command.name.as_str() {
        "cmake_minimum_required" if is_unconditional => {
            let range = args.get(1).copied().unwrap_or_default();
            let (minimum, policy_version) = range.split_once("...").unwrap_or((range, range));
            project.cmake_minimum = project.cmake_minimum.max(Version::parse_prefix(minimum));
            let policy_version = Version::parse_prefix(policy_version);
            project.cmake_policies = project.cmake_policies.into_iter().chain(policy_version).min();
        }
        "project" | "enable_language" => {
            let is_project = command.name == "project";
            if is_project && project.project_name.is_none() {
                project.project_name = args.first().map(|&name| name.to_owned());
            }
            let mut languages = args.iter().skip(usize::from(is_project));
            if is_unconditional
                && !args.contains(&"OPTIONAL")
                && languages.any(|&arg| arg == "CUDA")
            {
                project.required_components.push(Component::Cuda);
            }
        }
        "find_package" => {
            record_find_package(project, args, is_unconditional && args.contains(&"REQUIRED"));
        }
        "target_link_libraries" => {
            let level = to_requirement_level(is_unconditional);
            for &part in args.iter().flat_map(|library| get_required_cuda_parts(library)) {
                let recorded_level = project.cuda_parts.entry(part).or_insert(level);
                *recorded_level = level.max(*recorded_level);
            }
        }
        _ => {}
    }
}

fn to_requirement_level(is_required: bool) -> RequirementLevel {
    if is_required { RequirementLevel::Required } else { RequirementLevel::Optional }
}

/// Returns the parts of the CUDA toolkit that linking `library` requires.
fn get_required_cuda_parts(library: &str) -> &'static [InstallPart] {
    match library.trim_prefix("CUDA::") {
        "cublas" | "cublasLt" => {
            &[InstallPart::Cublas, InstallPart::Cccl, InstallPart::UnversionedLibraries]
        }
        "curand" => &[InstallPart::Curand, InstallPart::UnversionedLibraries],
        "cuda_driver" => &[InstallPart::DriverStub],
        _ => &[],
    }
}

fn record_find_package(project: &mut ProjectInfo, args: &[&str], is_required: bool) {
    let Some(package) = args.first() else { return };
    let Some(&component) = Component::ALL
        .iter()
        .find(|&&component| component.get_info().cmake_package_names.contains(package))
    else {
        return;
    };
    let get_level = |prefix: &str| {
        let index = args.iter().position(|arg| arg.starts_with(prefix))?;
        Some(to_requirement_level(is_required && !args[..index].contains(&"OPTIONAL_COMPONENTS")))
    };
    project.lapack = project.lapack.max(get_level("LAPACK"));
    project.numpy = project.numpy.max(get_level("NumPy"));
    project.python_headers = project
        .python_headers
        .max(get_level("Development"))
        .max(get_level("PythonLibs"))
        .max(project.numpy);
    if is_required {
        project.required_components.push(component);
        let range = parse_required_versions(package, args);
        if range != VersionRange::default() {
            let recorded_range = project.required_versions.entry(component).or_default();
            // The ranges are disjoint if a project requires both Python 2 and Python 3. It finds
            // each separately, and the last range applies to the selection.
            *recorded_range = recorded_range.intersect_range(range).unwrap_or(range);
        }
    }
}

/// Parses the version argument of `find_package`: `3.8`, `3.8 EXACT`, `3.8...3.12` or
/// `3.8...<3.13`. A missing bound defaults to the major version in `package`, as in `Python3`.
fn parse_required_versions(package: &str, args: &[&str]) -> VersionRange {
    let major = Version::find_first_version(package);
    let text = args.get(1).copied().unwrap_or_default();
    let (lower_bound, upper_bound) = text.split_once("...").unwrap_or((text, ""));
    let minimum = Version::parse_prefix(lower_bound);
    let exact = if args.contains(&"EXACT") { minimum } else { None };
    VersionRange {
        min: minimum.or(major),
        max: Version::parse_prefix(upper_bound).or(exact).or(major),
        exclusive_max: upper_bound.strip_prefix('<').and_then(Version::parse_prefix),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scan_files(files: &[(&str, &str)]) -> ProjectInfo {
        let read_file = |path: &str| {
            files.iter().find(|(name, _)| *name == path).map(|(_, text)| (*text).to_owned())
        };
        scan_cmake_lists(&read_file(LIST_FILE_NAME).unwrap(), &read_file)
    }

    fn find_required_components(text: &str) -> Vec<Component> {
        scan_files(&[(LIST_FILE_NAME, text)]).required_components
    }

    #[test]
    fn unconditional_requirements_are_recorded() {
        for (text, expected) in [
            ("PROJECT (x LANGUAGES CXX\n CUDA)", Component::Cuda),
            ("if(A)\nendif()\nfind_package(BLAS REQUIRED) # comment", Component::Blas),
        ] {
            assert_eq!(find_required_components(text), [expected], "{text}");
        }
    }

    #[test]
    fn conditional_optional_and_commented_commands_are_ignored() {
        for text in [
            "project(CUDA)",
            "if(A OR (B))\nenable_language(CUDA)\nendif()",
            "# enable_language(CUDA)",
            "#[=[\nenable_language(CUDA)\n]=]",
            "message(\"\\\") enable_language(CUDA)\")",
            "find_package(OpenCL)",
            "if(CPU)\nreturn()\nendif()\nfind_package(CUDA REQUIRED)",
        ] {
            assert_eq!(find_required_components(text), [], "{text}");
        }
    }

    #[test]
    fn subdirectories_are_scanned_and_include_cycles_terminate() {
        let project = scan_files(&[
            (
                "CMakeLists.txt",
                "cmake_minimum_required(VERSION 3.18...3.30)\nproject(top)\nadd_subdirectory(py)",
            ),
            ("py/CMakeLists.txt", "cmake_minimum_required(VERSION 2.8)\ninclude(a.cmake)"),
            (
                "py/a.cmake",
                "include(a.cmake)\nfind_package(Python3 REQUIRED COMPONENTS Development \
                 OPTIONAL_COMPONENTS NumPy)",
            ),
        ]);
        assert_eq!(project.cmake_minimum, Some(Version::new([3, 18])));
        assert_eq!(project.cmake_policies, Some(Version::new([2, 8])));
        assert_eq!(project.python_headers, Some(RequirementLevel::Required));
        assert_eq!(project.numpy, Some(RequirementLevel::Optional));
    }
}
