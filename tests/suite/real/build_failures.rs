//! Triggers failures in real nvcc, GCC, CMake and linkers, and runs `diagnose` on the logs.

use std::process::Command;

use serde_json::Value;

use super::get_tools_dir;
use crate::support::{ProcessOutput, Sandbox};

/// Pairs of failing shell commands and the expected cause. `$T` is the tools directory, and the
/// shell function `project` writes a `CMakeLists.txt`.
const FAILURES: [(&str, &str); 27] = [
    ("$T/cuda-12.4/bin/nvcc -ccbin $GCC15 -c k.cu", "host-compiler-unsupported"),
    ("$T/cuda-12.4/bin/nvcc -ccbin $T/clang-20/bin/clang++ -c k.cu", "host-compiler-unsupported"),
    (
        "project CUDA; cmake . -DCMAKE_CUDA_COMPILER=$T/cuda-12.4/bin/nvcc -DCMAKE_CUDA_HOST_COMPILER=$GCC15",
        "host-compiler-unsupported",
    ),
    ("$T/cuda-13.2/bin/nvcc -arch=sm_61 -c k.cu", "arch-too-old"),
    ("$T/cuda-12.4/bin/nvcc -gencode arch=compute_120,code=sm_120 -c k.cu", "arch-too-new"),
    ("$T/cuda-12.9/bin/nvcc -gencode arch=compute_92,code=sm_92 -c k.cu", "arch-invalid"),
    (
        "echo '__global__ void f(int* a) { *a = __dp4a(1, 2, 3); }' >k.cu; $T/cuda-12.4/bin/nvcc -arch=sm_52 -c k.cu",
        "arch-lacks-feature",
    ),
    (
        "echo 'int f(cudaDeviceProp p) { return p.clockRate; }' >k.cu; $T/cuda-13.2/bin/nvcc -c k.cu",
        "cuda-too-new-for-project",
    ),
    ("echo 'texture<float> t;' >k.cu; $T/cuda-12.4/bin/nvcc -c k.cu", "cuda-too-new-for-project"),
    (
        "echo '#include <cuda_fp4.h>' >k.cu; $T/cuda-12.4/bin/nvcc -c k.cu",
        "cuda-too-old-for-project",
    ),
    ("echo '#include <cublas_v2.h>' >k.cu; $T/cuda-12.4/bin/nvcc -c k.cu", "cuda-not-found"),
    ("project CUDA; cmake .", "cuda-not-found"),
    (
        "echo '#include <cudnn.h>' >a.cpp; g++ -fdiagnostics-color=always -c a.cpp",
        "cudnn-not-found",
    ),
    (
        "echo 'int x = CUDNN_CONVOLUTION_FWD_PREFER_FASTEST;' >k.cu; $T/cuda-12.9/bin/nvcc -I$T/cuda-12.9/include -include cudnn.h -c k.cu",
        "cudnn-too-new",
    ),
    ("echo 'void cblas_sgemm(); int main() { cblas_sgemm(); }' >a.c; gcc a.c", "blas-not-found"),
    (
        "project C 'set(BLA_VENDOR Intel10_64lp)' 'find_package(BLAS REQUIRED)'; cmake .",
        "blas-not-found",
    ),
    ("echo '#include <Python.h>' >a.c; clang-15 -c a.c", "python-incomplete"),
    (
        "echo 'int f;' >a.c; gcc -m32 -c a.c; echo 'int main() {}' >b.c; gcc a.o b.c",
        "bitness-mismatch",
    ),
    (
        "echo 'bool f(int* p) { return p > 0; }' >a.cpp; g++ -c a.cpp",
        "compiler-too-new-for-project",
    ),
    (
        "echo 'int main() {}' >a.c; gcc -shared -fPIC a.c -o libx.so; gcc a.c -Wl,--no-as-needed -L. -lx; ./a.out",
        "runtime-library-missing",
    ),
    (
        "echo 'int clGetPlatformIDs(); int main() { clGetPlatformIDs(); }' >a.c; $T/gcc-13/bin/*-gcc a.c -lOpenCL",
        "opencl-sdk-not-found",
    ),
    ("project C; cmake . -G Ninja; cmake . -G 'Unix Makefiles'", "cache-or-generator-mismatch"),
    (
        "echo 'cmake_minimum_required(VERSION 2.8)' >CMakeLists.txt; $T/wheels/bin/cmake .",
        "cmake-too-new",
    ),
    ("echo 'cmake_minimum_required(VERSION 3.99)' >CMakeLists.txt; cmake .", "cmake-too-old"),
    ("project NONE 'add_subdirectory(third)'; mkdir third; cmake .", "project-incomplete"),
    ("echo 'int main() {}' >a.c; gcc -S a.c -o /dev/full", "disk-full"),
    ("echo '@echo off' >build_win.cmd; bash build_win.cmd", "wrong-shell"),
];

const PRELUDE: &str = r#"
GCC15=$(echo $T/gcc-15/bin/*-g++)
project() { languages=$1; shift; printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' "project(p $languages)" "$@" >CMakeLists.txt; }
echo '__global__ void f() {}' >k.cu
exec >log 2>&1
"#;

#[test]
#[ignore = "needs CMake, compilers and toolkits"]
fn real_failures_are_diagnosed() {
    let mut mismatches = Vec::new();
    for (commands, expected_cause) in FAILURES {
        let sandbox = Sandbox::create_empty();
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", &format!("{PRELUDE}{commands}")])
            .current_dir(&sandbox.checkout)
            .env_clear();
        ProcessOutput::capture_command(
            shell.env("T", get_tools_dir()).env("PATH", "/usr/bin:/bin").env("LANG", "C.UTF-8"),
        );
        let errors = sandbox.run_toolfit("diagnose log --json").get_rule_ids("error");
        if errors.first().and_then(|rule| rule.split('/').next()) != Some(expected_cause) {
            let log = sandbox.read_file("log");
            mismatches
                .push(format!("{commands}\nexpected {expected_cause}, got {errors:?}:\n{log}"));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
#[ignore = "needs CMake and a toolkit"]
fn build_with_warnings_has_no_findings_and_its_cache_imports() {
    let sandbox = Sandbox::with_sample("checkout");
    sandbox.write_file(
        "main.cpp",
        sandbox.read_file("main.cpp")
            + "#warning error: none\nint f() { int error; return error; }\n",
    );
    let options = "--set cuda=12.9 --set arch=61 --set run_on=elsewhere --set generator=make \
                   --set define.CMAKE_VERBOSE_MAKEFILE=ON --set define.CMAKE_CXX_FLAGS=-Wall --search";
    sandbox.run_with_args(&format!("build {options}"), &[&get_tools_dir()]).assert_exit_code(0);
    assert!(sandbox.read_file(".toolfit/default/build.log").contains("warning:"));
    for path in [".toolfit/default/build.log", "build-toolfit/default"] {
        let output = sandbox.run_toolfit(&format!("diagnose {path} --json")).assert_exit_code(0);
        assert!(
            output.get_rule_ids("error").is_empty() && output.get_rule_ids("warning").is_empty(),
            "{output:?}"
        );
        assert!(output.parse_json()["inferred"].to_string().contains("12.9"), "{output:?}");
    }
    let output = sandbox.run_with_args(
        "import build-toolfit/default/CMakeCache.txt --json --search",
        &[&get_tools_dir()],
    );
    let imported = output.parse_json();
    let built = sandbox.run_toolfit("check --json").parse_json();
    for (key, expected) in built["selection"].as_object().unwrap() {
        let get_identity = |value: &Value| value.get("path").unwrap_or(value).clone();
        assert_eq!(get_identity(&imported["selection"][key]), get_identity(expected), "{key}");
    }
}
