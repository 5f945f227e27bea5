//! Detects each toolset of Visual Studio 2013 and later.

use super::candidate::InstallCandidate;
use super::detector::{Detector, collect_missing_parts};
use super::layout::PrefixLayout;
use crate::base::{Cpu, HostPath, Os, Version, parse_define_number};
use crate::compatibility::list_visual_studios;
use crate::component::{Compiler, CompilerKind, InstallPart, Installation};
use crate::detect::context::DetectContext;
use crate::detect::header::parse_stl_minimum_cuda;

/// The depth of `cl.exe` in `VC\Tools\MSVC\<toolset>\bin\<host>\<target>\cl.exe`.
const MAX_CL_DEPTH: usize = 8;

pub struct VisualStudioDetector;

impl Detector for VisualStudioDetector {
    fn find_program_candidate(
        &self,
        context: &DetectContext,
        directory: &HostPath,
        name: &str,
    ) -> Option<InstallCandidate> {
        if name != "cl" {
            return None;
        }
        let root = find_visual_studio_root(context, directory)?;
        Some(InstallCandidate::new(root, directory).with_name_rank(name, &["cl"]))
    }

    fn find_prefix_candidates(&self, layout: &PrefixLayout) -> Vec<InstallCandidate> {
        let PrefixLayout { context, root: prefix, .. } = layout;
        if context.os != Os::Windows {
            return Vec::new();
        }
        let may_be_inside_instance = prefix
            .get_components()
            .any(|name| name.eq_ignore_ascii_case("VC") || name.eq_ignore_ascii_case("Common7"));
        if (may_be_inside_instance || is_visual_studio_root(context, prefix))
            && let Some(root) = find_visual_studio_root(context, prefix)
        {
            return vec![InstallCandidate::new(root.clone(), &root)];
        }
        Vec::new()
    }

    fn inspect_candidate(
        &self,
        context: &DetectContext,
        candidate: &InstallCandidate,
    ) -> Vec<Installation> {
        inspect_visual_studio(context, candidate).into_iter().map(Installation::Compiler).collect()
    }
}

fn is_visual_studio_root(context: &DetectContext, directory: &HostPath) -> bool {
    ["VC/Tools/MSVC", "VC/bin/cl.exe", "Common7/Tools/VsDevCmd.bat"]
        .iter()
        .any(|marker| context.get_file_type(&directory.join_path(marker)).is_some())
}

fn find_visual_studio_root(context: &DetectContext, directory: &HostPath) -> Option<HostPath> {
    directory
        .iter_ancestors()
        .take(MAX_CL_DEPTH + 1)
        .find(|ancestor| is_visual_studio_root(context, ancestor))
}

/// Returns one compiler for each toolset, or one incomplete compiler if there is no toolset.
fn inspect_visual_studio(context: &DetectContext, candidate: &InstallCandidate) -> Vec<Compiler> {
    let root = &candidate.canonical_path;
    let instance = candidate.visual_studio_instance.as_ref();
    let mut toolsets = list_modern_toolsets(context, root);
    toolsets.extend(find_legacy_toolset(context, root));

    let major = instance
        .and_then(|instance| instance.installation_version)
        .map(Version::get_major)
        .or_else(|| infer_major_version(context, root, &toolsets));
    let release = list_visual_studios().iter().find(|release| Some(release.major) == major);
    let is_legacy = major.is_some_and(|major| major < 15);
    let is_unregistered = instance.is_none() && !is_legacy;

    if toolsets.is_empty() {
        toolsets.push(Compiler {
            kind: CompilerKind::Msvc,
            missing_parts: vec![InstallPart::Cxx],
            ..Compiler::default()
        });
    }
    let sdks = list_windows_sdks(context);
    let vcvarsall = if is_legacy { "VC/vcvarsall.bat" } else { "VC/Auxiliary/Build/vcvarsall.bat" };
    let missing_parts = collect_missing_parts([
        (InstallPart::Vcvarsall, context.is_file(&root.join_path(vcvarsall))),
        // An unregistered copy may include an SDK that is not in the registry either.
        (InstallPart::WindowsSdk, !sdks.is_empty() || is_unregistered),
        (InstallPart::Setup, instance.and_then(|instance| instance.is_complete) != Some(false)),
    ]);
    for toolset in &mut toolsets {
        toolset.path = Some(root.clone());
        toolset.visual_studio = release.map(|release| Version::new([release.year]));
        toolset.edition = instance.and_then(|instance| instance.get_edition()).map(str::to_owned);
        if is_unregistered {
            toolset.unregistered_version = major.map(|major| Version::new([major, 0, 0, 0]));
        }
        if instance.is_some_and(|instance| instance.is_prerelease == Some(true)) {
            toolset.is_preview = Some(true);
        }
        if toolset.missing_parts.is_empty() {
            toolset.missing_parts.clone_from(&missing_parts);
            toolset.windows_sdks = Some(sdks.iter().map(|sdk| sdk.version).collect());
            if is_legacy {
                toolset.sdk_tools_dir = sdks.last().and_then(|sdk| sdk.tools_directory.clone());
            }
            toolset.cuda_integrations = list_cuda_integrations(context, root, toolset);
        }
    }
    toolsets
}

/// Infers Visual Studio's major version from MSBuild's directories (`v170` is 17), the newest
/// toolset, or the name of `root`.
fn infer_major_version(
    context: &DetectContext,
    root: &HostPath,
    toolsets: &[Compiler],
) -> Option<u32> {
    context
        .read_directory(&root.join_path("MSBuild/Microsoft/VC"))
        .iter()
        .filter_map(|name| Some(Version::find_first_version(name)?.get_major() / 10))
        .max()
        .or_else(|| {
            toolsets
                .iter()
                .filter_map(|toolset| Some(toolset.get_toolset_visual_studio()?.major))
                .max()
        })
        .or_else(|| Some(Version::find_first_version(root.get_file_name())?.get_major()))
}

/// One `cl.exe` of a toolset.
struct ClExecutable {
    host: Cpu,
    target: Cpu,
    path: HostPath,
}

impl ClExecutable {
    /// Parses a `path` that ends in `Host<host>\<target>\cl.exe`.
    fn from_path(path: HostPath) -> Option<Self> {
        let parse_cpu = |directory: HostPath| {
            Cpu::from_triple(directory.get_file_name().to_ascii_lowercase().trim_prefix("host"))
        };
        Some(Self {
            host: parse_cpu(path.get_ancestor(2))?,
            target: parse_cpu(path.get_ancestor(1))?,
            path,
        })
    }

    /// Returns the argument of `vcvarsall.bat` that selects it, such as `amd64` or `x86_amd64`.
    fn format_vcvars_target(&self) -> String {
        let get_name = |cpu: Cpu| if cpu == Cpu::X64 { "amd64" } else { cpu.as_str() };
        if self.host == self.target {
            get_name(self.host).to_owned()
        } else {
            format!("{}_{}", get_name(self.host), get_name(self.target))
        }
    }
}

/// Lists the toolsets of Visual Studio 2017 and later.
fn list_modern_toolsets(context: &DetectContext, root: &HostPath) -> Vec<Compiler> {
    let read_version = |file_name: &str| {
        let file = root.join_path("VC/Auxiliary/Build").join_path(file_name);
        context.read_to_string(&file)?.parse::<Version>().ok()
    };
    let default_version = read_version("Microsoft.VCToolsVersion.default.txt");
    let preview_version = read_version("Microsoft.VCToolsVersion.Preview.txt")
        .filter(|&version| Some(version) != default_version);
    let mut toolsets = Vec::new();
    for directory in context.expand_glob(root, "VC/Tools/MSVC/*") {
        let Ok(version) = directory.get_file_name().parse() else { continue };
        let paths = context.expand_glob(&directory, "bin/Host*/*/cl.exe");
        let executables = paths.into_iter().filter_map(ClExecutable::from_path).collect();
        let Some(toolset) = build_toolset(context, version, executables) else {
            context.record_skipped_path(&directory, "the toolset contains no cl.exe");
            continue;
        };
        toolsets.push(Compiler {
            is_default_toolset: default_version.map(|default| default == version),
            is_preview: (preview_version == Some(version)).then_some(true),
            min_cuda: context
                .read_to_string(&directory.join_path("include/yvals_core.h"))
                .and_then(|text| parse_stl_minimum_cuda(&text)),
            ..toolset
        });
    }
    toolsets
}

/// Visual Studio 2013 and 2015 have a single toolset, whose version is only in a header.
fn find_legacy_toolset(context: &DetectContext, root: &HostPath) -> Option<Compiler> {
    let subdirectories = [
        ("", Cpu::X86, Cpu::X86),
        ("amd64", Cpu::X64, Cpu::X64),
        ("x86_amd64", Cpu::X86, Cpu::X64),
        ("amd64_x86", Cpu::X64, Cpu::X86),
    ];
    let mut executables = Vec::new();
    for (subdirectory, host, target) in subdirectories {
        let path = root.join_path("VC/bin").join_path(subdirectory).join_path("cl.exe");
        if context.is_file(&path) {
            executables.push(ClExecutable { host, target, path });
        }
    }
    if executables.is_empty() {
        return None;
    }
    let major = context
        .read_to_string(&root.join_path("VC/include/crtversion.h"))
        .and_then(|text| parse_define_number(&text, "_VC_CRT_MAJOR_VERSION"))
        .or_else(|| Some(Version::find_first_version(root.get_file_name())?.get_major()))?;
    build_toolset(context, Version::new([major, 0]), executables)
}

/// Selects one of `executables`, preferring a native target and then a native host.
fn build_toolset(
    context: &DetectContext,
    version: Version,
    mut executables: Vec<ClExecutable>,
) -> Option<Compiler> {
    executables
        .sort_by_key(|cl| (cl.target != context.cpu, cl.target, cl.host != context.cpu, cl.host));
    let selected = executables.first()?;
    Some(Compiler {
        kind: CompilerKind::Msvc,
        version: Some(version),
        c_compiler: Some(selected.path.clone()),
        cpu: Some(selected.target),
        pointer_width: Some(selected.target.get_pointer_width()),
        vcvars_targets: Some(executables.iter().map(ClExecutable::format_vcvars_target).collect()),
        ..Compiler::default()
    })
}

struct WindowsSdk {
    version: Version,
    /// The directory of `rc.exe`.
    tools_directory: Option<HostPath>,
}

/// Lists the SDKs that have the Win32 headers, oldest first.
fn list_windows_sdks(context: &DetectContext) -> Vec<WindowsSdk> {
    let mut sdks = Vec::new();
    if let Some(root) = find_windows_kits_root(context, "KitsRoot81", "8.1")
        && context.is_file(&root.join_path("Include/um/windows.h"))
    {
        sdks.push(WindowsSdk { version: Version::new([8, 1]), tools_directory: None });
    }
    if let Some(root) = find_windows_kits_root(context, "KitsRoot10", "10") {
        for header in context.expand_glob(&root, "Include/*/um/windows.h") {
            let include_directory = header.get_ancestor(2);
            let name = include_directory.get_file_name();
            let Ok(version) = name.parse() else { continue };
            let directory = root.join_path("bin").join_path(name).join_path("x64");
            let tools_directory =
                context.is_file(&directory.join_path("rc.exe")).then_some(directory);
            sdks.push(WindowsSdk { version, tools_directory });
        }
    }
    sdks.sort_by_key(|sdk| sdk.version);
    sdks
}

/// Tries the registry value `value_name`, then `Windows Kits\<default_name>`.
fn find_windows_kits_root(
    context: &DetectContext,
    value_name: &str,
    default_name: &str,
) -> Option<HostPath> {
    let registered_roots =
        [r"HKLM\SOFTWARE\WOW6432Node", r"HKLM\SOFTWARE"].into_iter().filter_map(|software| {
            let key = format!(r"{software}\Microsoft\Windows Kits\Installed Roots");
            Some(HostPath::new(context.host.read_registry_key(&key)?.get_value(value_name)?))
        });
    let default_root = context.host.get_env_var("ProgramFiles(x86)").map(|directory| {
        HostPath::new(&directory).join_path("Windows Kits").join_path(default_name)
    });
    registered_roots
        .chain(default_root)
        .find(|root| context.is_directory(&root.join_path("Include")))
}

/// Lists the CUDA releases in the `BuildCustomizations` directory of `toolset`. An older toolset in
/// a newer Visual Studio has a separate such directory.
fn list_cuda_integrations(
    context: &DetectContext,
    root: &HostPath,
    toolset: &Compiler,
) -> Option<Vec<Version>> {
    let original_release = toolset.get_toolset_visual_studio()?;
    let major = original_release.major;
    let directory = match &original_release.build_customizations {
        Some(_) if toolset.get_visual_studio()?.major > major => {
            root.join_path(format!("MSBuild/Microsoft/VC/v{major}0/BuildCustomizations"))
        }
        Some(relative_path) => root.join_path(relative_path),
        None => HostPath::new(&context.host.get_env_var("ProgramFiles(x86)")?)
            .join_path(format!("MSBuild/Microsoft.Cpp/v4.0/V{major}0/BuildCustomizations")),
    };
    let names = context.read_directory(&directory);
    Some(
        names
            .iter()
            .filter_map(|name| name.strip_circumfix("CUDA ", ".props")?.parse().ok())
            .collect(),
    )
}
