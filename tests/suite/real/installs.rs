//! Compares detection results with the versions that the real installs report.

use std::path::Path;
use std::process::Command;

use toolfit::base::{HostPath, Version};
use toolfit::component::{BlasKind, Install, InstallPart};
use toolfit::machine::Machine;

use super::{get_tool_path, get_tools_dir};
use crate::support::{ProcessOutput, Sandbox};

fn detect_machine() -> Machine {
    let output = Sandbox::create_empty()
        .run_with_args("detect --json --search", &[&get_tools_dir()])
        .assert_exit_code(0);
    let machine: Machine = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(machine.notes, [""; 0]);
    machine
}

fn capture_output(program: impl AsRef<Path>, args: &[&str]) -> String {
    let output = ProcessOutput::capture_command(Command::new(program.as_ref()).args(args))
        .assert_exit_code(0);
    output.stdout + &output.stderr
}

/// Asserts that each path in `roots` contains exactly one of `installs`.
#[track_caller]
fn assert_one_install_per_root<T: Install>(installs: &[T], roots: &[&str]) {
    for root in roots {
        let root = HostPath::from_native(&get_tool_path(root)).unwrap();
        let is_under_root =
            |install: &&T| install.get_unique_path().is_some_and(|path| path.starts_with(&root));
        assert_eq!(installs.iter().filter(is_under_root).count(), 1, "{root}");
    }
}

/// Runs the Python `code` with `library` loaded as `lib`, and returns its output.
fn query_library(library: &HostPath, code: &str) -> String {
    let script = format!("import ctypes, sys; lib = ctypes.CDLL(sys.argv[1]); {code}");
    capture_output("/usr/bin/python3", &["-c", &script, library.as_str()])
}

#[test]
#[ignore = "needs GCC and Clang from Debian and conda-forge"]
fn detects_compilers() {
    let mut compilers = detect_machine().compilers.unwrap();
    compilers.retain(|compiler| !compiler.missing_parts.contains(&InstallPart::NativeTarget));
    assert_one_install_per_root(
        &compilers,
        &["gcc-13", "gcc-15", "clang-20", "/usr/bin/g++-11", "/usr/bin/g++-12"],
    );
    assert_one_install_per_root(&compilers, &["/usr/lib/llvm-14", "/usr/lib/llvm-15"]);
    let mut seen = Vec::new();
    for compiler in compilers {
        let path = compiler.path.as_ref().unwrap();
        let macros = capture_output(
            path.as_native_path(),
            &["-dM", "-E", "-x", "c++", "-include", "vector", "/dev/null"],
        );
        let parse_version = |names: &[&str]| {
            let parse_part =
                |name: &&str| Version::parse_after(&macros, &format!("#define {name} "));
            let parts: Option<Vec<String>> =
                names.iter().map(|name| Some(parse_part(name)?.to_string())).collect();
            parts.and_then(|parts| parts.join(".").parse::<Version>().ok())
        };
        let expected =
            parse_version(&["__clang_major__", "__clang_minor__", "__clang_patchlevel__"])
                .or(parse_version(&["__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"]));
        assert_eq!(compiler.version, expected, "{path}");
        assert_eq!(compiler.glibc, parse_version(&["__GLIBC__", "__GLIBC_MINOR__"]), "{path}");
        assert_eq!(
            compiler.libstdcxx.map(|version| version.truncate_parts(1)),
            parse_version(&["_GLIBCXX_RELEASE"]),
            "{path}"
        );
        assert_eq!(
            compiler.triple.as_deref(),
            Some(capture_output(path.as_native_path(), &["-dumpmachine"]).trim())
        );
        assert!(
            !seen.contains(&(compiler.format_label(), compiler.triple.clone())),
            "{path} is listed twice"
        );
        seen.push((compiler.format_label(), compiler.triple));
    }
}

#[test]
#[ignore = "needs toolkits and cuDNN from conda-forge and PyPI"]
fn detects_toolkits_and_cudnn() {
    let machine = detect_machine();
    let (toolkits, cudnns) = (machine.cuda_installs.unwrap(), machine.cudnn_installs.unwrap());
    assert_one_install_per_root(&toolkits, &["cuda-12.4", "cuda-12.9", "cuda-13.2", "wheels"]);
    assert_one_install_per_root(&cudnns, &["cuda-12.9", "wheels"]);
    let from_wheels = toolkits.iter().find(|cuda| cuda.format_label() == "CUDA 13.1").unwrap();
    assert!(from_wheels.missing_parts.contains(&InstallPart::Cccl));
    for cuda in toolkits {
        assert_eq!(
            cuda.nvcc_version,
            Version::parse_after(
                &capture_output(cuda.nvcc_path.unwrap().as_native_path(), &["--version"]),
                ", V"
            )
        );
        let row = toolfit::compatibility::find_cuda_release(
            cuda.header_version.unwrap(),
            cuda.nvcc_version,
        )
        .unwrap();
        assert_eq!(
            cuda.host_compiler_limits,
            Some(row.host_compiler_limits),
            "host_config.h differs from the compatibility table"
        );
    }
    for cudnn in cudnns {
        let code = "print(lib.cudnnGetVersion(), lib.cudnnGetCudartVersion() // 1000)";
        let (version, cuda) = (cudnn.version.unwrap(), cudnn.cuda_version.unwrap());
        let packed = version.get_major() * 10_000 + version.get_minor() * 100 + version.get_patch();
        assert_eq!(query_library(&cudnn.library.unwrap(), code), format!("{packed} {cuda}\n"));
    }
}

#[test]
#[ignore = "needs cuDNN from PyPI"]
fn cudnn_without_package_metadata_is_queried_for_cuda_version() {
    let (sandbox, wheel) = (
        Sandbox::create_empty(),
        get_tool_path("wheels/lib/python3.11/site-packages/nvidia/cudnn"),
    );
    std::fs::create_dir(sandbox.get_path("../copy")).unwrap();
    for part in ["include", "lib"] {
        std::os::unix::fs::symlink(wheel.join(part), sandbox.get_path("../copy").join(part))
            .unwrap();
    }
    let machine =
        sandbox.run_toolfit("detect --json --search ../copy").assert_exit_code(0).parse_json();
    let mut cudnns = machine["cudnn"].as_array().unwrap().iter();
    assert!(
        cudnns.any(|cudnn| cudnn["cuda"].as_str().is_some_and(|cuda| cuda.starts_with("13"))),
        "{machine:#}"
    );
}

#[test]
#[ignore = "needs OpenBLAS, BLIS and ATLAS from Debian, and OpenBLAS and MKL from conda-forge"]
fn detects_blas_libraries() {
    let libraries = detect_machine().blas_installs.unwrap();
    let mut kinds: Vec<BlasKind> = libraries.iter().map(|blas| blas.kind).collect();
    kinds.sort();
    assert_eq!(
        kinds,
        [BlasKind::OpenBlas, BlasKind::OpenBlas, BlasKind::Mkl, BlasKind::Blis, BlasKind::Atlas]
    );
    for blas in libraries {
        let format_string_call = |function| {
            format!("f = lib.{function}; f.restype = ctypes.c_char_p; print(f().decode())")
        };
        let code = match blas.kind {
            BlasKind::OpenBlas => format_string_call("openblas_get_config"),
            BlasKind::Blis => format_string_call("bli_info_get_version_str"),
            BlasKind::Mkl => "b = ctypes.create_string_buffer(200); lib.MKL_Get_Version_String(b, 200); print(b.value)".into(),
            _ => "lib.ATL_buildinfo()".into(),
        };
        let reported = query_library(blas.library.as_ref().unwrap(), &code);
        assert_eq!(blas.version, Version::find_first_version(&reported), "{reported}");
    }
}

#[test]
#[ignore = "needs Python and CMake from Debian, conda-forge and PyPI"]
fn detects_pythons_and_build_tools() {
    let machine = detect_machine();
    let (pythons, tools) = (machine.python_installs.unwrap(), machine.tools.unwrap());
    assert_one_install_per_root(&pythons, &["/usr/bin", "python-3.12", "wheels"]);
    for python in pythons {
        let path = python.path.unwrap();
        assert_eq!(
            python.version,
            Version::find_first_version(&capture_output(path.as_native_path(), &["-V"]))
        );
        let numpy = ProcessOutput::capture_command(
            Command::new(path.as_str()).args(["-Ic", "import numpy; print(numpy.__version__)"]),
        );
        assert_eq!(python.numpy_version, Version::parse_prefix(&numpy.stdout), "{path}");
    }
    let cmakes = Vec::from_iter(tools.iter().filter(|tool| tool.name == "cmake").cloned());
    assert_one_install_per_root(&cmakes, &["/usr/bin", "python-3.12", "wheels"]);
    for tool in tools {
        let reported = Version::find_first_version(&capture_output(
            tool.path.unwrap().as_native_path(),
            &["--version"],
        ));
        assert_eq!(tool.version, reported.map(|version| version.truncate_parts(3)));
    }
}
