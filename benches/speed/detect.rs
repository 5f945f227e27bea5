//! Benchmarks detection against xmake and CMake, which detect fewer components.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use crate::inputs::{create_installs, create_sample_project, write_file};
use crate::process::{TOOLFIT, build_command, measure_command, report_peak_memory};
use crate::timing::report_median;

const XMAKE_PROJECT: &str = "target('probe')\nset_kind('binary')\nadd_files('kernel.cu')\n";

const CMAKE_PROBE: &str = "cmake_minimum_required(VERSION 3.20)
project(probe C CXX CUDA)
find_package(CUDAToolkit REQUIRED)
find_package(BLAS REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter Development)
find_package(OpenCL REQUIRED)
";

pub fn bench_detection() {
    let project = create_sample_project();
    let report_toolfit = |name: &str, run_count: usize, args: &str| {
        let mut command = build_command(TOOLFIT, project.path(), args);
        report_median(name, run_count, || measure_command(&mut command))
    };
    let detect_time = report_toolfit("detect", 51, "detect");
    report_peak_memory(project.path(), "detect");
    report_toolfit("detect --json", 51, "detect --json");
    for scale in [1, 10] {
        let installs = create_installs(scale);
        let args = format!("detect --search {}", installs.path().display());
        report_toolfit(&format!("with {} more installs", 15 * scale), 31, &args);
        report_peak_memory(project.path(), &args);
    }

    let kernel = project.path().join("kernel.cu");
    let xmake_time = report_peer("xmake f -c: a compiler and CUDA", &kernel, prepare_xmake);
    report_ratio(xmake_time, detect_time);
    let cmake_time = report_peer("CMake: CUDA, BLAS, Python and OpenCL", &kernel, prepare_cmake);
    report_ratio(cmake_time, detect_time);
}

/// Runs each configure step in a new directory, so that it has no cached results.
fn report_peer(name: &str, kernel: &Path, prepare_command: fn(&Path) -> Command) -> Duration {
    report_median(name, 7, || {
        let directory = TempDir::new().unwrap();
        fs::copy(kernel, directory.path().join("kernel.cu")).unwrap();
        measure_command(&mut prepare_command(directory.path()))
    })
}

fn report_ratio(peer_time: Duration, detect_time: Duration) {
    println!("  {:58} {:9.1} x", "  relative to detect", peer_time.div_duration_f64(detect_time));
}

fn prepare_xmake(directory: &Path) -> Command {
    write_file(directory, "xmake.lua", XMAKE_PROJECT);
    let mut xmake = build_command("xmake", directory, "f -c");
    xmake.env("XMAKE_GLOBALDIR", directory).envs([("XMAKE_ROOT", "y"), ("XMAKE_STATS", "n")]);
    xmake
}

fn prepare_cmake(directory: &Path) -> Command {
    write_file(directory, "CMakeLists.txt", CMAKE_PROBE);
    build_command("cmake", directory, "-G Ninja -B build")
}
