//! The instances of Visual Studio 2017 and later, which are not in the registry.

use super::search_paths::expand_path_pattern;
use crate::base::{Cpu, HostPath};
use crate::component::{Component, InstallOrigin, InstallSource};
use crate::detect::context::DetectContext;
use crate::detect::detector_kind::DetectorKind;
use crate::detect::location::{LocationKind, SearchLocation, SearchOrigin};
use crate::detect::visual_studio_instance::VisualStudioInstance;

const VSWHERE_PATH: &str = r"%ProgramFiles(x86)%\Microsoft Visual Studio\Installer\vswhere.exe";

const STATE_FILE_PATTERN: &str =
    r"%ProgramData%\Microsoft\VisualStudio\Packages\_Instances\*\state.json";

const BUNDLED_CMAKE_DIR: &str = "Common7/IDE/CommonExtensions/Microsoft/CMake";

pub fn find_visual_studio_locations(context: &DetectContext) -> Vec<SearchLocation> {
    let (source, instances) = match query_vswhere(context) {
        Some(instances) if !instances.is_empty() => (InstallSource::Vswhere, instances),
        _ => (InstallSource::VisualStudioState, read_instance_state_files(context)),
    };
    let origin = SearchOrigin::new(InstallOrigin::Source(source.clone()))
        .with_detectors(&[DetectorKind::VisualStudio]);
    let mut locations = Vec::new();
    for instance in instances {
        let root = &instance.installation_path;
        match origin.resolve_location(context, LocationKind::InstallRoot, root) {
            Some(location) => {
                locations
                    .push(SearchLocation { visual_studio_instance: Some(instance), ..location });
            }
            None => context.add_note(format!(
                "{source} lists a Visual Studio instance in {root}, which does not exist"
            )),
        }
    }
    locations
}

fn query_vswhere(context: &DetectContext) -> Option<Vec<VisualStudioInstance>> {
    let vswhere = expand_path_pattern(context, VSWHERE_PATH).pop()?;
    // By default, vswhere omits Build Tools, previews and incomplete installs.
    let args = ["-all", "-prerelease", "-products", "*", "-format", "json", "-utf8"];
    serde_json::from_str(&context.run_program(&vswhere, &args)?.text)
        .inspect_err(|error| {
            context.add_note(format!(
                "Failed to parse the output of {vswhere}: {error}. Using state.json instead"
            ));
        })
        .ok()
}

fn read_instance_state_files(context: &DetectContext) -> Vec<VisualStudioInstance> {
    let read_state_file = |file: &HostPath| {
        serde_json::from_str(&context.read_to_string(file)?)
            .inspect_err(|error| context.add_note(format!("Failed to parse {file}: {error}")))
            .ok()
    };
    expand_path_pattern(context, STATE_FILE_PATTERN).iter().filter_map(read_state_file).collect()
}

/// Returns the directories of the CMake, Ninja and Clang that are bundled with the instance at
/// `root`.
pub fn find_bundled_tool_locations(
    context: &DetectContext,
    root: &HostPath,
) -> Vec<SearchLocation> {
    let llvm_dir =
        if context.cpu == Cpu::Arm64 { "VC/Tools/Llvm/ARM64/bin" } else { "VC/Tools/Llvm/x64/bin" };
    let origin = SearchOrigin::new(InstallOrigin::Source(InstallSource::VisualStudio))
        .with_detectors(&[DetectorKind::Tool, DetectorKind::Component(Component::Compiler)]);
    let directories = [
        root.join_path(BUNDLED_CMAKE_DIR).join_path("CMake/bin"),
        root.join_path(BUNDLED_CMAKE_DIR).join_path("Ninja"),
        root.join_path(llvm_dir),
    ];
    directories
        .iter()
        .filter_map(|path| origin.resolve_location(context, LocationKind::ProgramDirectory, path))
        .collect()
}
