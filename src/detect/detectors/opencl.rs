//! Detects OpenCL SDKs: the headers, and the ICD loader to link against.

use super::candidate::InstallCandidate;
use super::detector::{Detector, collect_missing_parts};
use super::layout::PrefixLayout;
use crate::base::{Cpu, HostPath, Os, Version};
use crate::component::{InstallPart, Installation, OpenCl, OpenClKind};
use crate::detect::context::DetectContext;

const OPENCL_FRAMEWORK_PATH: &str = "System/Library/Frameworks/OpenCL.framework";

pub struct OpenClDetector;

impl Detector for OpenClDetector {
    fn find_prefix_candidates(&self, layout: &PrefixLayout) -> Vec<InstallCandidate> {
        let PrefixLayout { context, root, .. } = layout;
        let canonical_path = if context.os == Os::Macos
            && context.is_directory(&root.join_path(OPENCL_FRAMEWORK_PATH))
        {
            // Every SDK refers to the same system framework.
            Some(HostPath::new("/").join_path(OPENCL_FRAMEWORK_PATH))
        } else {
            find_opencl_header(layout).and_then(|header| context.canonicalize_path(&header))
        };
        canonical_path.map(|path| InstallCandidate::new(path, root)).into_iter().collect()
    }

    fn inspect_candidate(
        &self,
        context: &DetectContext,
        candidate: &InstallCandidate,
    ) -> Vec<Installation> {
        let opencl = if candidate.canonical_path.has_file_name("OpenCL.framework") {
            inspect_framework(context, &candidate.path)
        } else {
            inspect_sdk(context, &candidate.path, &candidate.canonical_path)
        };
        vec![Installation::OpenCl(opencl)]
    }
}

fn find_opencl_header(layout: &PrefixLayout) -> Option<HostPath> {
    layout.find_header("CL/cl.h").or_else(|| layout.find_header("sycl/CL/cl.h"))
}

fn inspect_framework(context: &DetectContext, sdk_root: &HostPath) -> OpenCl {
    let framework = sdk_root.join_path(OPENCL_FRAMEWORK_PATH);
    OpenCl {
        version: read_opencl_header_version(context, &framework.join_path("Headers/cl.h")),
        path: Some(sdk_root.clone()),
        include_dir: Some(framework.clone()),
        library: Some(framework),
        ..OpenCl::default()
    }
}

fn inspect_sdk(context: &DetectContext, root: &HostPath, header: &HostPath) -> OpenCl {
    let layout = PrefixLayout::new(context, root);
    // A source build installs Khronos's headers and loader in sibling directories.
    let library = if root.has_file_name("OpenCLHeaders") {
        let loader_root = root.get_ancestor(1).join_path("OpenCL-ICD-Loader");
        PrefixLayout::new(context, &loader_root).find_library("OpenCL")
    } else {
        layout.find_library("OpenCL")
    };
    let binary = context.inspect_binary(library.as_ref(), &[]);
    OpenCl {
        kind: detect_opencl_kind(&layout),
        version: read_opencl_header_version(context, header),
        path: Some(root.clone()),
        include_dir: find_opencl_header(&layout).map(|header| header.get_ancestor(2)),
        pointer_width: binary.cpu.map(Cpu::get_pointer_width),
        cpu: binary.cpu,
        glibc: binary.glibc,
        missing_parts: collect_missing_parts([(InstallPart::Library, library.is_some())]),
        library,
        origins: Vec::new(),
    }
}

/// Every SDK contains Khronos's headers, so the vendor is inferred from the path.
fn detect_opencl_kind(layout: &PrefixLayout) -> OpenClKind {
    let components: Vec<String> = layout.root.get_components().map(str::to_lowercase).collect();
    let has_keyword = |keyword: &str| components.iter().any(|name| name.starts_with(keyword));
    if ["/usr", "/usr/local"].contains(&layout.root.as_str()) {
        OpenClKind::System
    } else if layout.find_header("cuda_runtime_api.h").is_some() || has_keyword("nvidia") {
        OpenClKind::Nvidia
    } else if layout.context.is_directory(&layout.root.get_ancestor(1).join_path("vcpkg")) {
        OpenClKind::Vcpkg
    } else if has_keyword("oneapi") {
        OpenClKind::OneApi
    } else if has_keyword("intel") {
        OpenClKind::Intel
    } else if ["amd", "ocl_sdk_light", "rocm"].into_iter().any(has_keyword) {
        OpenClKind::Amd
    } else {
        OpenClKind::Khronos
    }
}

/// Returns the highest version among the `CL_VERSION_X_Y` macros in `header`.
fn read_opencl_header_version(context: &DetectContext, header: &HostPath) -> Option<Version> {
    let text = context.read_to_string(header)?;
    let suffixes = text.split("CL_VERSION_").skip(1);
    suffixes.filter_map(|suffix| suffix.get(..3)?.replace('_', ".").parse().ok()).max()
}
