//! Detects CUDA toolkits from NVIDIA's installer, Debian's packages, conda, pip and the HPC SDK.

use itertools::Itertools;

use super::candidate::InstallCandidate;
use super::detector::{Detector, collect_missing_parts};
use super::layout::PrefixLayout;
use crate::base::{ComputeCapability, HostPath, Os, Version, parse_define_number};
use crate::compatibility::{HostCompilerLimits, find_cuda_release};
use crate::component::{Cuda, InstallPart, Installation};
use crate::detect::context::DetectContext;
use crate::detect::header::{parse_host_compiler_limits, unpack_cuda_version};
use crate::detect::packages::{
    find_conda_version, find_pip_version, get_nvidia_wheel_site_directory,
};
use crate::detect::props::parse_zi_templates;

/// Debian installs nvcc here, and the rest of the toolkit directly under `/usr`.
const DEBIAN_TOOLKIT_DIR: &str = "/usr/lib/nvidia-cuda-toolkit";

const MSBUILD_PROPS_PATTERN: &str =
    "extras/visual_studio_integration/MSBuildExtensions/CUDA *.props";

const OPTIONAL_PART_HEADERS: [(InstallPart, &str); 5] = [
    (InstallPart::Cufft, "cufft.h"),
    (InstallPart::Cusparse, "cusparse.h"),
    (InstallPart::Cusolver, "cusolverDn.h"),
    (InstallPart::Npp, "npp.h"),
    (InstallPart::Nvrtc, "nvrtc.h"),
];

pub struct CudaDetector;

impl Detector for CudaDetector {
    fn find_program_candidate(
        &self,
        context: &DetectContext,
        directory: &HostPath,
        name: &str,
    ) -> Option<InstallCandidate> {
        if name != "nvcc" {
            return None;
        }
        let nvcc = directory.join_path(context.os.format_executable_name(name));
        if context.is_file(&directory.join_path("nvc")) {
            context
                .record_skipped_path(&nvcc, "the HPC SDK's nvcc forwards to one of its toolkits");
            return None;
        }
        let root =
            PrefixLayout::new(context, &context.canonicalize_file(&nvcc)?.get_ancestor(2)).root;
        let root = if root.as_str() == DEBIAN_TOOLKIT_DIR { HostPath::new("/usr") } else { root };
        Some(InstallCandidate::new(root, &nvcc).with_name_rank(name, &["nvcc"]))
    }

    fn find_prefix_candidates(&self, layout: &PrefixLayout) -> Vec<InstallCandidate> {
        // A symlink to a header outside the prefix belongs to another toolkit.
        if let Some(header) = layout.find_header("cuda_runtime_api.h")
            && let Some(target) = layout.context.canonicalize_path(&header)
            && target.starts_with(&layout.root)
        {
            return vec![InstallCandidate::new(layout.root.clone(), &header)];
        }
        Vec::new()
    }

    fn inspect_candidate(
        &self,
        context: &DetectContext,
        candidate: &InstallCandidate,
    ) -> Vec<Installation> {
        vec![Installation::Cuda(inspect_cuda(context, &candidate.canonical_path))]
    }
}

fn inspect_cuda(context: &DetectContext, root: &HostPath) -> Cuda {
    let layout = PrefixLayout::new(context, root);
    let nvcc =
        context.find_file(&[root.join_path("bin")], &[context.os.format_executable_name("nvcc")]);
    let api_header = layout.find_header("cuda_runtime_api.h");
    let header_version =
        api_header.as_ref().and_then(|header| read_cudart_version(context, header));
    let metadata = read_toolkit_metadata(context, root);
    let nvcc_version = nvcc
        .as_ref()
        .and_then(|nvcc| metadata.nvcc_version.or_else(|| query_nvcc_version(context, nvcc)));
    let release = nvcc_version.map(|version| version.truncate_parts(2)).or(header_version);
    let library = layout.find_library("cudart");
    let cicc = context.find_file(
        &[root.join_path("nvvm/bin"), root.join_path("lib/nvidia-cuda-toolkit/bin")],
        &[context.os.format_executable_name("cicc")],
    );
    let host_config =
        layout.find_header("crt/host_config.h").or_else(|| layout.find_header("host_config.h"));
    let props_file = context.expand_glob(root, MSBUILD_PROPS_PATTERN).into_iter().next();

    let math_layout =
        PrefixLayout::new(context, &get_math_library_prefix(context.os, root, release));
    let has_header =
        |name: &str| layout.find_header(name).or_else(|| math_layout.find_header(name)).is_some();
    let needs_cccl = release >= Some(Version::new([12, 2])) && has_header("cuda_fp16.h");
    // An untrusted nvcc was not run, so it is not known to be broken.
    let is_nvcc_broken =
        nvcc_version.is_none() && nvcc.as_ref().is_some_and(|nvcc| context.check_trusted(nvcc));
    let missing_parts = collect_missing_parts([
        (InstallPart::Nvcc, nvcc.is_some()),
        (InstallPart::Program, !is_nvcc_broken),
        (InstallPart::Nvvm, nvcc.is_none() || cicc.is_some()),
        (InstallPart::Headers, api_header.is_some() && (nvcc.is_none() || host_config.is_some())),
        (InstallPart::Library, library.is_some()),
        (InstallPart::Cublas, has_header("cublas_v2.h")),
        (InstallPart::Curand, has_header("curand.h")),
        (InstallPart::Cccl, !needs_cccl || has_header("nv/target") || has_header("cccl/nv/target")),
        (InstallPart::DriverStub, context.os != Os::Linux || can_link_driver(&layout)),
        (
            InstallPart::UnversionedLibraries,
            library.as_ref().is_none_or(|file| !file.get_file_name().contains(".so.")),
        ),
        (InstallPart::Msbuild, context.os != Os::Windows || props_file.is_some()),
    ]);
    let extra_libraries = OPTIONAL_PART_HEADERS
        .into_iter()
        .filter(|(_, header)| has_header(header))
        .map(|(part, _)| part);

    // nvcc is queried only for a release that is not in the built-in table.
    let architectures = match (&nvcc, release) {
        (Some(nvcc), Some(release)) if find_cuda_release(release, nvcc_version).is_none() => {
            query_nvcc_architectures(context, nvcc)
        }
        _ => None,
    };
    Cuda {
        version: metadata
            .toolkit_version
            .filter(|version| release.is_none_or(|release| version.starts_with(release)))
            .or(release),
        nvcc_version,
        header_version,
        path: Some(root.clone()),
        architectures,
        nvcc_path: nvcc,
        include_dir: api_header.and_then(|header| header.get_parent()),
        runtime_dir: layout.find_runtime_directory(
            library.as_ref(),
            &["bin/cudart64_*.dll", "bin/*/cudart64_*.dll"],
        ),
        library,
        is_forward_compatible: context.is_file(&root.join_path("compat/libcuda.so.1")),
        host_compiler_limits: host_config
            .and_then(|header| context.read_to_string(&header))
            .map(|text| parse_host_compiler_limits(&text))
            .filter(|limits| *limits != HostCompilerLimits::default()),
        extra_libraries: Some(extra_libraries.collect()),
        zi_templates: props_file
            .and_then(|file| parse_zi_templates(&context.read_to_string(&file)?)),
        missing_parts,
        ..Cuda::default()
    }
}

/// Returns the other prefix that can contain the toolkit's math libraries. The Linux packages of
/// CUDA 10.1 and 10.2 install cuBLAS in `/usr`; the HPC SDK has `math_libs/VERSION`.
fn get_math_library_prefix(os: Os, root: &HostPath, release: Option<Version>) -> HostPath {
    if os == Os::Linux
        && release.is_some_and(|release| release.get_major() == 10 && release.get_minor() > 0)
    {
        HostPath::new("/usr")
    } else {
        root.get_ancestor(2).join_path("math_libs").join_path(root.get_file_name())
    }
}

/// Returns whether `-lcuda` resolves, to the toolkit's stub or to the driver's library.
fn can_link_driver(layout: &PrefixLayout) -> bool {
    let system_layout = PrefixLayout::new(layout.context, &HostPath::new("/usr"));
    let directories: Vec<HostPath> = layout
        .get_library_directories()
        .iter()
        .map(|directory| directory.join_path("stubs"))
        .chain(system_layout.get_library_directories().iter().cloned())
        .collect();
    layout.context.find_file(&directories, &["libcuda.so"]).is_some()
}

fn read_cudart_version(context: &DetectContext, header: &HostPath) -> Option<Version> {
    let text = context.read_through_define(header, "CUDART_VERSION")?;
    let version = parse_define_number(&text, "CUDART_VERSION").and_then(unpack_cuda_version);
    if version.is_none() {
        context.add_note(format!("Failed to parse CUDART_VERSION from {header}"));
    }
    version
}

/// The versions that the installer or package manager recorded.
struct ToolkitMetadata {
    toolkit_version: Option<Version>,
    nvcc_version: Option<Version>,
}

fn read_toolkit_metadata(context: &DetectContext, root: &HostPath) -> ToolkitMetadata {
    if let Some(text) = context.read_to_string(&root.join_path("version.json")) {
        let json: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        let get_version = |name: &str| json[name]["version"].as_str()?.parse::<Version>().ok();
        // The third part is the update number or, in some releases, a date.
        let toolkit_version = get_version("cuda")
            .map(|version| version.truncate_parts(if version.get_patch() > 99 { 2 } else { 3 }));
        return ToolkitMetadata { toolkit_version, nvcc_version: get_version("cuda_nvcc") };
    }
    let nvcc_version = match get_nvidia_wheel_site_directory(root) {
        Some(site_directory) => find_pip_version(context, &site_directory, "nvidia-cuda-nvcc"),
        None => find_conda_version(context, root, "cuda-nvcc-tools")
            .or_else(|| find_conda_version(context, root, "cuda-nvcc")),
    };
    ToolkitMetadata { toolkit_version: None, nvcc_version }
}

fn query_nvcc_version(context: &DetectContext, nvcc: &HostPath) -> Option<Version> {
    Version::parse_after(&context.run_program(nvcc, &["--version"])?.text, ", V")
}

fn query_nvcc_architectures(
    context: &DetectContext,
    nvcc: &HostPath,
) -> Option<Vec<ComputeCapability>> {
    let output = context.run_program(nvcc, &["--list-gpu-code"])?;
    let architectures: Vec<ComputeCapability> = output
        .text
        .lines()
        .filter_map(|line| line.strip_prefix("sm_")?.parse().ok())
        .sorted()
        .collect();
    (!architectures.is_empty()).then_some(architectures)
}
