//! Benchmarks `diagnose` on logs of up to 1 GB, against ripgrep searching for the same literals.

use tempfile::TempDir;

use crate::inputs::{write_build_log, write_file};
use crate::process::{TOOLFIT, build_command, measure_command, report_peak_memory};
use crate::timing::report_median;

pub fn bench_diagnosis() {
    let directory = TempDir::new().unwrap();
    let directory = directory.path();
    write_file(directory, "literals", &toolfit::diagnose::list_pattern_literals().join("\n"));
    let logs = [
        ("20 kB", 20_000, "\n", 51),
        ("200 kB", 200_000, "\n", 51),
        ("2 MB", 2_000_000, "\n", 21),
        ("1 GB", 1_000_000_000, "\n", 3),
        ("1 GB in one line", 1_000_000_000, " ", 3),
    ];
    for (name, byte_count, line_ending, run_count) in logs {
        write_build_log(&directory.join("log"), byte_count, line_ending);
        let measure_run =
            |program, args| measure_command(&mut build_command(program, directory, args));
        report_median(&format!("diagnose, {name}"), run_count, || {
            measure_run(TOOLFIT, "diagnose log")
        });
        if byte_count < 1 << 20 {
            report_median("  --json", run_count, || measure_run(TOOLFIT, "diagnose log --json"));
            continue;
        }
        report_peak_memory(directory, "diagnose log");
        // On a single line, ripgrep would stop at the first match.
        if line_ending == "\n" {
            report_median("  ripgrep", run_count, || {
                measure_run("rg", "--count --fixed-strings --file literals log")
            });
            report_median("  ripgrep, case-insensitive", run_count, || {
                measure_run("rg", "-cFi --file literals log")
            });
        }
    }
}
