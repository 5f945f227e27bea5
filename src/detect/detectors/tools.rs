//! Detects CMake, Ninja, make and the compiler caches.

use super::candidate::{CandidateVariant, InstallCandidate};
use super::detector::{Detector, collect_missing_parts, skip_apple_stub};
use crate::base::{HostPath, Os, Version};
use crate::component::{InstallPart, Installation, Tool};
use crate::detect::context::DetectContext;
use crate::detect::packages::{find_conda_version, find_debian_version, find_pip_version};

pub struct ToolDetector;

impl Detector for ToolDetector {
    fn find_program_candidate(
        &self,
        context: &DetectContext,
        directory: &HostPath,
        name: &str,
    ) -> Option<InstallCandidate> {
        let tool_name = match name {
            "cmake" | "cmake3" => "cmake",
            "ninja" | "ninja-build" => "ninja",
            // MSYS's make requires a Unix shell and Unix paths.
            "make" if context.os == Os::Windows => return None,
            "make" | "gmake" | "mingw32-make" => "make",
            "ccache" => "ccache",
            "sccache" => "sccache",
            _ => return None,
        };
        let program = directory.join_path(context.os.format_executable_name(name));
        if skip_apple_stub(context, &program) {
            return None;
        }
        let target = context.canonicalize_file(&program)?;
        let canonical_path = match find_wheel_executable(context, &target, name) {
            Some(executable) => executable,
            None if target.get_file_name().contains(tool_name) => target,
            // Snap's symlinks all point to `snap`, which dispatches on the name of the symlink.
            None => program.clone(),
        };
        let candidate = InstallCandidate::new(canonical_path, &program);
        Some(
            candidate
                .with_variant(CandidateVariant::Package(tool_name))
                .with_name_rank(name, &[name]),
        )
    }

    fn inspect_candidate(
        &self,
        context: &DetectContext,
        candidate: &InstallCandidate,
    ) -> Vec<Installation> {
        let CandidateVariant::Package(name) = candidate.variant else { return Vec::new() };
        let program = &candidate.canonical_path;
        let version = match find_tool_package_version(context, program, name) {
            Some(version) => Some(version),
            None if context.check_trusted(program) => query_tool_version(context, program),
            None => return Vec::new(),
        };
        if version.is_none() {
            context.add_note(format!("Failed to get a version from `{program} --version`"));
        }
        vec![Installation::Tool(Tool {
            name: name.to_owned(),
            version: version.map(|version| version.truncate_parts(3)),
            path: Some(program.clone()),
            missing_parts: collect_missing_parts([(InstallPart::Program, version.is_some())]),
            ..Tool::default()
        })]
    }
}

/// pip installs `cmake` as a Python `launcher`; this returns the executable in the wheel.
fn find_wheel_executable(
    context: &DetectContext,
    launcher: &HostPath,
    package: &str,
) -> Option<HostPath> {
    ["Lib", "lib/python*"].iter().find_map(|parent| {
        let pattern =
            format!("{parent}/site-packages/{package}/data/bin/{}", launcher.get_file_name());
        context.expand_glob(&launcher.get_ancestor(2), &pattern).into_iter().next()
    })
}

/// Avoids running the tool. Starting CMake takes longer than the rest of detection.
fn find_tool_package_version(
    context: &DetectContext,
    program: &HostPath,
    name: &str,
) -> Option<Version> {
    let prefix = program.get_ancestor(2);
    if prefix.has_file_name("data") {
        find_pip_version(context, &prefix.get_ancestor(2), name)
    } else if program.as_str() == "/usr/bin/cmake" {
        // A second module directory means that another CMake was installed over Debian's.
        let is_unmodified = context.expand_glob(&prefix, "share/cmake-*").len() == 1;
        if is_unmodified { find_debian_version(context, name) } else { None }
    } else {
        find_conda_version(context, &prefix, name)
    }
}

fn query_tool_version(context: &DetectContext, program: &HostPath) -> Option<Version> {
    let output =
        context.run_program(program, &["--version"]).filter(|output| output.is_success())?;
    output.text.lines().next()?.split_whitespace().find_map(Version::parse_prefix)
}
