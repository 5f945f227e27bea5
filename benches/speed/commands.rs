//! Benchmarks the commands other than `detect` and `diagnose`.

use std::fs;
use std::path::Path;

use crate::inputs::{create_installs, create_sample_project, generate_cmake_cache, write_file};
use crate::process::{TOOLFIT, build_command, measure_command};
use crate::solver::generate_machine_file;
use crate::timing::{report_median, to_milliseconds};

const GENERATE_CUDA_ARGS: &str = "generate --set cuda=on --set run_on=elsewhere --set arch=86";

fn report_commands(directory: &Path, command_lines: &[&str]) {
    for args in command_lines {
        let mut command = build_command(TOOLFIT, directory, args);
        report_median(args, 51, || measure_command(&mut command));
    }
}

/// Benchmarks the commands that do not run detection.
pub fn bench_standalone_commands() {
    let project = create_sample_project();
    for item_count in [2, 20] {
        write_file(
            project.path(),
            &format!("{item_count}-of-each.toml"),
            &generate_machine_file(item_count, true),
        );
    }
    for item_count in [400, 4000] {
        write_file(
            project.path(),
            &format!("{item_count}-entries"),
            &generate_cmake_cache(item_count),
        );
    }
    let command_lines = [
        "--help",
        "explain no-kernel-image",
        "explain caffe --json",
        "explain",
        "check --machine windows-laptop",
        "check --machine windows-bare --json",
        "check --machine 2-of-each.toml",
        "check --machine 20-of-each.toml",
        "import 400-entries --machine windows-laptop",
        "import 4000-entries --machine windows-laptop --json",
        "grid --machine windows-laptop",
        "learn --list",
        "completions bash",
        "manual man1",
        "schema target",
    ];
    report_commands(project.path(), &command_lines);
}

/// Measures the time that each command takes in addition to detection. The command and `detect`
/// alternate, so that both see the same system load.
pub fn bench_selection_commands() {
    for scale in [0, 10] {
        let project = create_sample_project();
        let installs = create_installs(scale);
        for index in 0..7 * scale {
            write_file(
                project.path(),
                &format!("presets/p{index}.toml"),
                "format = 1\nextends = 'cuda'",
            );
        }
        println!(
            "  in addition to detect, with {} more installs and {} more presets",
            15 * scale,
            7 * scale
        );
        let measure_toolfit = |args: &str| {
            let mut command = build_command(TOOLFIT, project.path(), args);
            if scale > 0 {
                command.arg("--search").arg(installs.path());
            }
            to_milliseconds(measure_command(&mut command))
        };
        let command_lines = [
            "check",
            "check --json",
            "generate",
            "generate --set jobs={}",
            "preset use cpu-only",
            "preset show cuda",
            "preset diff cuda debug",
            "preset list",
        ];
        for args in command_lines {
            let mut overheads: Vec<f64> = (1..=51)
                .map(|index| {
                    measure_toolfit(&args.replace("{}", &index.to_string()))
                        - measure_toolfit("detect")
                })
                .collect();
            overheads.sort_by(f64::total_cmp);
            println!(
                "    {:56} {:+9.2} ms",
                args.replace("{}", "N"),
                overheads[overheads.len() / 2]
            );
        }
    }
}

/// Benchmarks `verify` and `build` against the manual steps that they replace.
pub fn bench_build_commands() {
    let project = create_sample_project();
    let measure_run = |program: &str, args: &str| {
        measure_command(&mut build_command(program, project.path(), args))
    };
    assert!(build_command(TOOLFIT, project.path(), GENERATE_CUDA_ARGS).status().unwrap().success());
    report_median("verify", 3, || measure_run(TOOLFIT, "verify"));
    report_median("one CMake configure and one nvcc compile", 3, || {
        fs::remove_dir_all(project.path().join("build-toolfit")).unwrap();
        let kernel = "--build --preset toolfit-default --target CMakeFiles/sample.dir/kernel.cu.o";
        measure_run("cmake", "--preset toolfit-default") + measure_run("cmake", kernel)
    });
    report_median("build, with nothing to compile", 11, || measure_run(TOOLFIT, "build"));
    report_median("the generated script alone", 11, || measure_run("sh", "build_unix.sh"));
}
