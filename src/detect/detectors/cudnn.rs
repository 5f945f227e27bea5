//! Detects cuDNN 5 to 9: archives, copies inside a toolkit, the Windows installer's versioned
//! directories, and Debian, conda and pip packages.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::candidate::{CandidateVariant, InstallCandidate};
use super::detector::{Detector, collect_missing_parts};
use super::layout::PrefixLayout;
use crate::base::{ComputeCapability, Cpu, HostPath, Os, Version, parse_define_version};
use crate::component::{Cudnn, InstallPart, Installation};
use crate::detect::context::DetectContext;
use crate::detect::header::unpack_cuda_version;
use crate::detect::packages::{
    find_conda_record, find_debian_package, get_nvidia_wheel_site_directory,
};

/// The major versions whose file names are probed, which is faster than listing `/usr/lib`.
const CUDNN_MAJOR_VERSIONS: RangeInclusive<u32> = 5..=11;

pub struct CudnnDetector;

impl Detector for CudnnDetector {
    fn find_prefix_candidates(&self, layout: &PrefixLayout) -> Vec<InstallCandidate> {
        let PrefixLayout { context, root, .. } = layout;
        // The Windows installer creates `v9.x/include/<CUDA version>` for each CUDA major version.
        if context.os == Os::Windows && root.get_file_name().starts_with(['v', 'V']) {
            let headers = layout.find_headers("1*/cudnn.h");
            if !headers.is_empty() {
                let create_candidate = |header: &HostPath| {
                    let subdirectory = header.get_ancestor(1).get_file_name().to_owned();
                    InstallCandidate::new(root.clone(), root)
                        .with_variant(CandidateVariant::CudaSubdirectory(subdirectory))
                };
                return headers.iter().map(create_candidate).collect();
            }
        }
        let prefix = CudnnPrefix { layout, cuda_subdirectory: "" };
        if layout.find_headers("cudnn*.h").is_empty() && prefix.list_runtimes().is_empty() {
            return Vec::new();
        }
        vec![InstallCandidate::new(root.clone(), root)]
    }

    fn inspect_candidate(
        &self,
        context: &DetectContext,
        candidate: &InstallCandidate,
    ) -> Vec<Installation> {
        let prefix = CudnnPrefix {
            layout: &PrefixLayout::new(context, &candidate.canonical_path),
            cuda_subdirectory: match &candidate.variant {
                CandidateVariant::CudaSubdirectory(name) => name,
                _ => "",
            },
        };
        let headers = prefix.read_headers();
        let runtimes = prefix.list_runtimes();
        let installs: Vec<Cudnn> = if headers.is_empty() {
            runtimes.iter().map(|runtime| prefix.build_runtime_only_install(runtime)).collect()
        } else {
            headers.iter().map(|header| prefix.build_install(header, &runtimes)).collect()
        };
        installs.into_iter().map(Installation::Cudnn).collect()
    }
}

/// A prefix that contains one or more cuDNN releases.
struct CudnnPrefix<'a> {
    layout: &'a PrefixLayout<'a>,
    /// The subdirectory of `include`, `lib` and `bin` in the Windows installer's layout, else
    /// empty.
    cuda_subdirectory: &'a str,
}

/// A header that defines the version macros.
struct CudnnHeader {
    version: Version,
    max_compute_capability: Option<ComputeCapability>,
    /// The directory in which `#include <cudnn.h>` resolves to this release. Debian can install
    /// several releases under versioned names, but only one under the unversioned name.
    include_directory: Option<HostPath>,
}

/// A DLL or versioned shared object.
struct CudnnRuntime {
    version: Version,
    file: HostPath,
}

impl CudnnPrefix<'_> {
    /// Returns `root/name/cuda_subdirectory`, preceded by its `x64` subdirectory.
    fn list_windows_directories(&self, name: &str) -> [HostPath; 2] {
        let directory = self.layout.root.join_path(name).join_path(self.cuda_subdirectory);
        [directory.join_path("x64"), directory]
    }

    fn list_runtimes(&self) -> Vec<CudnnRuntime> {
        CUDNN_MAJOR_VERSIONS.filter_map(|major| self.find_runtime(major)).collect()
    }

    fn find_runtime(&self, major: u32) -> Option<CudnnRuntime> {
        let context = self.layout.context;
        let file = match context.os {
            Os::Windows => context.find_file(
                &self.list_windows_directories("bin"),
                &[format!("cudnn64_{major}.dll")],
            ),
            _ => context.find_file(
                self.layout.get_library_directories(),
                &[format!("libcudnn.so.{major}")],
            ),
        }?;
        let full_version = context
            .canonicalize_path(&file)
            .and_then(|target| Version::parse_after(target.get_file_name(), ".so."));
        Some(CudnnRuntime { version: full_version.unwrap_or(Version::new([major])), file })
    }

    fn find_header(&self, name: &str) -> Option<HostPath> {
        self.layout
            .include_directories
            .iter()
            .map(|directory| directory.join_path(self.cuda_subdirectory).join_path(name))
            .find(|header| self.layout.context.is_file(header))
    }

    fn read_headers(&self) -> Vec<CudnnHeader> {
        let mut headers = Vec::new();
        if let Some(header) = self.read_header("") {
            let include_directory = self.find_header("cudnn.h").and_then(|file| file.get_parent());
            headers.push(CudnnHeader { include_directory, ..header });
        }
        for major in CUDNN_MAJOR_VERSIONS {
            if headers.iter().all(|header| header.version.get_major() != major) {
                headers.extend(self.read_header(&format!("_v{major}")));
            }
        }
        headers
    }

    /// `suffix` is empty, or Debian's version suffix such as `_v8`.
    fn read_header(&self, suffix: &str) -> Option<CudnnHeader> {
        let context = self.layout.context;
        // Up to cuDNN 7, the version macros are in the main header.
        let file = self
            .find_header(&format!("cudnn_version{suffix}.h"))
            .or_else(|| self.find_header(&format!("cudnn{suffix}.h")))?;
        let text = context.read_to_string(&file)?;
        let Some(version) =
            parse_define_version(&text, &["CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL"])
        else {
            context.add_note(format!("Failed to parse CUDNN_MAJOR from {file}"));
            return None;
        };
        let max_compute_capability = parse_define_version(
            &text,
            &["CUDNN_MAX_SM_MAJOR_NUMBER", "CUDNN_MAX_SM_MINOR_NUMBER"],
        )
        .and_then(|capability| capability.to_string().parse().ok());
        Some(CudnnHeader { version, max_compute_capability, include_directory: None })
    }

    fn build_runtime_only_install(&self, runtime: &CudnnRuntime) -> Cudnn {
        Cudnn {
            version: Some(runtime.version),
            cuda_version: self.detect_cuda_version(runtime.version, Some(&runtime.file)),
            path: Some(self.layout.root.clone()),
            runtime_dir: runtime.file.get_parent(),
            missing_parts: vec![InstallPart::Headers],
            ..Cudnn::default()
        }
    }

    /// Pairs `header` with the runtime of the same major version, or else with the newest one.
    fn build_install(&self, header: &CudnnHeader, runtimes: &[CudnnRuntime]) -> Cudnn {
        let runtime = runtimes
            .iter()
            .find(|runtime| runtime.version.get_major() == header.version.get_major())
            .or(runtimes.last());
        let runtime_file = runtime.map(|runtime| &runtime.file);
        let library = self.find_link_library(runtime_file);
        let binary = self.layout.context.inspect_binary(runtime_file.or(library.as_ref()), &[]);
        Cudnn {
            version: Some(header.version),
            cuda_version: self.detect_cuda_version(header.version, runtime_file),
            path: Some(self.layout.root.clone()),
            include_dir: header.include_directory.clone(),
            runtime_dir: runtime_file.and_then(HostPath::get_parent),
            runtime_version: runtime
                .map(|runtime| runtime.version)
                .filter(|version| !version.matches_known_parts(header.version)),
            max_compute: header.max_compute_capability,
            pointer_width: binary.cpu.map(Cpu::get_pointer_width),
            cpu: binary.cpu,
            glibc: binary.glibc,
            missing_parts: collect_missing_parts([
                (InstallPart::Headers, header.include_directory.is_some()),
                (InstallPart::Library, library.is_some()),
                (InstallPart::Runtime, runtime.is_some()),
            ]),
            library,
            origins: Vec::new(),
        }
    }

    fn find_link_library(&self, runtime_file: Option<&HostPath>) -> Option<HostPath> {
        let context = self.layout.context;
        if context.os == Os::Windows {
            return context.find_file(&self.list_windows_directories("lib"), &["cudnn.lib"]);
        }
        // The unversioned name is preferred, unless it is a symlink to another release.
        context
            .find_file(self.layout.get_library_directories(), &["libcudnn.so"])
            .filter(|library| {
                runtime_file.is_none_or(|file| {
                    context.canonicalize_path(library) == context.canonicalize_path(file)
                })
            })
            .or_else(|| runtime_file.cloned())
    }

    /// Returns the CUDA version that this cuDNN `version` was built for. No header contains it, and
    /// a copy inside a toolkit may have been built for another one.
    fn detect_cuda_version(
        &self,
        version: Version,
        runtime_file: Option<&HostPath>,
    ) -> Option<Version> {
        let PrefixLayout { context, root, .. } = self.layout;
        self.cuda_subdirectory
            .parse()
            .ok()
            .or_else(|| parse_archive_cuda_version(root))
            .or_else(|| find_wheel_cuda_version(context, root, version))
            .or_else(|| find_conda_cuda_version(context, root))
            .or_else(|| find_debian_cuda_version(context, root, version))
            .or_else(|| query_cuda_version(context, runtime_file?))
    }
}

/// Parses a directory name such as `cudnn-linux-x86_64-9.1.0.70_cuda12-archive` or
/// `cudnn-10.0-windows10-x64-v7.6.5.32`.
fn parse_archive_cuda_version(root: &HostPath) -> Option<Version> {
    let mut names = root.get_components().rev().take(2).filter(|name| name.starts_with("cudnn"));
    names.find_map(|name| match Version::parse_after(name, "_cuda") {
        None if name.contains("-x64-v") => Version::parse_after(name, "cudnn-"),
        version => version,
    })
}

/// Wheels for different CUDA versions overwrite each other's files, so only a wheel that is the
/// single match for the header's `version` is conclusive.
fn find_wheel_cuda_version(
    context: &DetectContext,
    root: &HostPath,
    version: Version,
) -> Option<Version> {
    let names = context.read_directory(&get_nvidia_wheel_site_directory(root)?);
    let wheels = names.iter().filter(|name| {
        name.starts_with("nvidia_cudnn_cu")
            && Version::parse_after(name, "-")
                .is_some_and(|wheel| wheel.matches_known_parts(version))
    });
    Version::find_first_version(wheels.exactly_one().ok()?)
}

/// Reads the package's dependency on `cuda-version` or `cudatoolkit`.
fn find_conda_cuda_version(context: &DetectContext, root: &HostPath) -> Option<Version> {
    let record = find_conda_record(context, root, "libcudnn")
        .or_else(|| find_conda_record(context, root, "cudnn"))?;
    let json = context.read_to_string(&record.path)?;
    let version = ["\"cuda-version", "\"cudatoolkit"].iter().find_map(|dependency| {
        let (_, constraint) = json.split_once(dependency)?;
        Version::find_first_version(constraint.split('"').next()?)
    })?;
    Some(version.truncate_parts(if version.get_major() >= 11 { 1 } else { 2 }))
}

fn find_debian_cuda_version(
    context: &DetectContext,
    root: &HostPath,
    version: Version,
) -> Option<Version> {
    if root.as_str() != "/usr" {
        return None;
    }
    let package = find_debian_package(context, &format!("libcudnn{}", version.get_major()))?;
    Version::parse_after(package.version, "+cuda")
        .or_else(|| Version::parse_after(package.name, "-cuda-"))
}

/// Loads `library` in a child process and calls `cudnnGetCudartVersion`.
fn query_cuda_version(context: &DetectContext, library: &HostPath) -> Option<Version> {
    if !context.check_trusted(library) {
        return None;
    }
    let output = context.query_driver("cudnn", library.as_str()).ok()?;
    unpack_cuda_version(output.text.trim().parse().ok()?)
}
