//! Detects OpenBLAS, MKL, ATLAS, BLIS and Accelerate. Each is identified by a header that is unique
//! to it, because any of them can provide `cblas.h`.

use super::candidate::{CandidateVariant, InstallCandidate};
use super::detector::{Detector, collect_missing_parts};
use super::layout::PrefixLayout;
use super::libraries::find_library_package_version;
use crate::base::{
    Cpu, HostPath, Os, Version, find_define, parse_define_number, parse_define_version,
};
use crate::component::{Blas, BlasKind, InstallPart, Installation};
use crate::detect::context::DetectContext;
use crate::host::BinaryInfo;

const MARKER_HEADERS: [(BlasKind, &[&str]); 4] = [
    (BlasKind::OpenBlas, &["openblas_config.h", "openblas*/openblas_config.h"]),
    (BlasKind::Mkl, &["mkl_version.h", "mkl/mkl_version.h"]),
    (BlasKind::Blis, &["blis.h", "blis*/blis.h"]),
    (BlasKind::Atlas, &["atlas/atlas_buildinfo.h", "atlas-*/atlas_buildinfo.h"]),
];

const ACCELERATE_FRAMEWORK_PATH: &str = "System/Library/Frameworks/Accelerate.framework";

const MKL_DLLS: [&str; 3] =
    ["bin/mkl_rt*.dll", "redist/intel64/mkl_rt*.dll", "../redist/intel64*/mkl/mkl_rt*.dll"];

/// Intel's OpenMP runtime in oneAPI and in older Intel tools, relative to MKL's root.
const OPENMP_DLLS: [&str; 3] = [
    "../../compiler/latest/bin/libiomp5md.dll",
    "../../compiler/latest/windows/redist/intel64_win/compiler/libiomp5md.dll",
    "../redist/intel64*/compiler/libiomp5md.dll",
];

/// LU factorization, which every LAPACK exports and no plain BLAS does.
const LAPACK_SYMBOLS: [&str; 2] = ["dgetrf_", "dgetrf_64_"];

pub struct BlasDetector;

impl Detector for BlasDetector {
    fn find_prefix_candidates(&self, layout: &PrefixLayout) -> Vec<InstallCandidate> {
        let PrefixLayout { context, root, .. } = layout;
        let create_candidate = |kind: BlasKind, canonical_path: HostPath| {
            InstallCandidate::new(canonical_path, root).with_variant(CandidateVariant::Blas(kind))
        };
        let mut candidates = Vec::new();
        for (kind, patterns) in MARKER_HEADERS {
            for header in patterns.iter().flat_map(|pattern| layout.find_headers(pattern)) {
                if let Some(header) = context.canonicalize_path(&header) {
                    candidates.push(create_candidate(kind, header));
                }
            }
        }
        if context.os == Os::Macos
            && context.is_directory(&root.join_path(ACCELERATE_FRAMEWORK_PATH))
        {
            // Every SDK refers to the same system framework.
            let framework = HostPath::new("/").join_path(ACCELERATE_FRAMEWORK_PATH);
            candidates.push(create_candidate(BlasKind::Accelerate, framework));
        }
        candidates
    }

    fn inspect_candidate(
        &self,
        context: &DetectContext,
        candidate: &InstallCandidate,
    ) -> Vec<Installation> {
        let blas = match candidate.variant {
            CandidateVariant::Blas(BlasKind::Accelerate) => {
                Some(describe_accelerate(&candidate.path))
            }
            CandidateVariant::Blas(kind) => inspect_blas(context, kind, candidate),
            _ => None,
        };
        blas.map(Installation::Blas).into_iter().collect()
    }
}

fn describe_accelerate(sdk_root: &HostPath) -> Blas {
    let framework = sdk_root.join_path(ACCELERATE_FRAMEWORK_PATH);
    Blas {
        kind: BlasKind::Accelerate,
        path: Some(sdk_root.clone()),
        include_dir: Some(framework.join_path("Frameworks/vecLib.framework/Headers")),
        library: Some(framework),
        has_lapack: Some(true),
        ..Blas::default()
    }
}

fn inspect_blas(
    context: &DetectContext,
    kind: BlasKind,
    candidate: &InstallCandidate,
) -> Option<Blas> {
    let marker_file = &candidate.canonical_path;
    // Homebrew symlinks headers into its own prefix; the libraries are in the prefix of the target.
    let root = marker_file
        .iter_ancestors()
        .find(|directory| directory.has_file_name("include"))
        .map_or(candidate.path.clone(), |directory| directory.get_ancestor(1));
    let layout = PrefixLayout::new(context, &root);
    let marker_text = match kind {
        // `blis.h` is 2 MiB and contains no version.
        BlasKind::Blis => String::new(),
        _ => context.read_to_string(marker_file).unwrap_or_default(),
    };

    // Debian gives the include and library directories of a build variant the same name, such as
    // `openblas-pthread` or `blis64-openmp`.
    let marker_directory = marker_file.get_ancestor(1);
    let variant_name = marker_directory.get_file_name();
    let directories = list_library_directories(
        &layout,
        if kind == BlasKind::Atlas { "atlas" } else { variant_name },
    );
    let is_ilp64 = (variant_name.contains("64") && variant_name.starts_with(kind.as_str()))
        || find_define(&marker_text, "OPENBLAS_USE64BITINT").is_some();
    let name = kind.get_library_name();
    let suffixes: &[&str] = if is_ilp64 { &["64", "_64", ""] } else { &[""] };
    let library = suffixes
        .iter()
        .find_map(|suffix| layout.find_library_in(&directories, &format!("{name}{suffix}")));
    if library.is_none() && layout.find_library("scipy_openblas").is_some() {
        let reason = "SciPy's OpenBLAS has prefixed symbols, so other projects cannot link it";
        context.record_skipped_path(&root, reason);
        return None;
    }

    let is_mkl = kind == BlasKind::Mkl;
    let binary = if is_mkl && context.os == Os::Windows {
        BinaryInfo::default()
    } else {
        context.inspect_binary(library.as_ref(), &LAPACK_SYMBOLS)
    };
    let dll_patterns: &[&str] = if is_mkl {
        &MKL_DLLS
    } else {
        &[&format!("bin/{name}*.dll"), &format!("bin/lib{name}*.dll")]
    };
    let cpu = binary
        .cpu
        .or_else(|| context.inspect_binary(layout.find_dll(dll_patterns).as_ref(), &[]).cpu);
    let mut blas = Blas {
        kind,
        version: detect_blas_version(context, kind, marker_file, &marker_text, library.as_ref()),
        path: Some(root),
        include_dir: Some(marker_directory.clone()),
        runtime_dir: layout
            .find_runtime_directory(library.as_ref(), dll_patterns)
            .and_then(|directory| context.canonicalize_path(&directory)),
        library,
        pointer_width: cpu.map(Cpu::get_pointer_width),
        cpu,
        glibc: binary.glibc,
        is_ilp64: Some(is_ilp64),
        ..Blas::default()
    };
    if is_mkl {
        blas.has_lapack = Some(true);
        blas.openmp_dir = layout
            .find_dll(&OPENMP_DLLS)
            .and_then(|dll| context.canonicalize_path(&dll.get_ancestor(1)));
    } else if binary.cpu.is_some() && context.os != Os::Macos {
        // The symbols are unknown for a Mach-O library, and for one that could not be parsed.
        blas.has_lapack = Some(!binary.symbols.is_empty());
    }
    if kind == BlasKind::Atlas {
        let header =
            context.find_file(&[marker_directory, marker_file.get_ancestor(2)], &["cblas.h"]);
        blas.include_dir = header.and_then(|header| header.get_parent());
        blas.interface_libraries = ["f77blas", "cblas"]
            .iter()
            .filter_map(|name| layout.find_library_in(&directories, name))
            .collect();
    }
    blas.lapacke_include_dir = context
        .find_file(blas.include_dir.as_slice(), &["lapacke.h", "mkl_lapack.h"])
        .or_else(|| layout.find_header("lapacke.h"))
        .and_then(|header| header.get_parent());
    blas.missing_parts = collect_missing_parts([
        (InstallPart::Headers, blas.include_dir.is_some()),
        (InstallPart::Library, blas.library.is_some()),
    ]);
    Some(blas)
}

/// Returns `subdirectory` of each library directory, followed by the library directories.
fn list_library_directories(layout: &PrefixLayout, subdirectory: &str) -> Vec<HostPath> {
    let directories = layout.get_library_directories();
    let subdirectories = directories.iter().map(|directory| directory.join_path(subdirectory));
    subdirectories.chain(directories.iter().cloned()).collect()
}

fn detect_blas_version(
    context: &DetectContext,
    kind: BlasKind,
    marker_file: &HostPath,
    text: &str,
    library: Option<&HostPath>,
) -> Option<Version> {
    let version = match kind {
        BlasKind::OpenBlas => {
            find_define(text, "OPENBLAS_VERSION").and_then(Version::find_first_version)
        }
        BlasKind::Atlas => find_define(text, "ATL_VERS").and_then(Version::find_first_version),
        // Since 2021, Intel's version is `year.update` (2025.2); before, `year.minor.update`
        // (2019.0.5).
        BlasKind::Mkl if parse_define_number(text, "__INTEL_MKL__") >= Some(2021) => {
            parse_define_version(text, &["__INTEL_MKL__", "__INTEL_MKL_UPDATE__"])
        }
        BlasKind::Mkl => parse_define_version(
            text,
            &["__INTEL_MKL__", "__INTEL_MKL_MINOR__", "__INTEL_MKL_UPDATE__"],
        ),
        BlasKind::Blis | BlasKind::Accelerate => {
            return find_library_package_version(context, library?, kind.as_str());
        }
    };
    if version.is_none() {
        context.add_note(format!("Failed to parse a version from {marker_file}"));
    }
    version
}
