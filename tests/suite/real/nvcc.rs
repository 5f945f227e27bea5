//! Compares verdicts with the behavior of real nvcc releases and host compilers.

use std::process::Command;

use serde_json::Value;

use super::get_tools_dir;
use crate::support::{ProcessOutput, Sandbox};

const ONLY_CUDA: &str =
    "--set run_on=elsewhere --set cudnn=off --set blas=off --set python=off --set opencl=off";

fn run_json(sandbox: &Sandbox, command: &str, options: &str) -> ProcessOutput {
    sandbox.run_with_args(&format!("{command} --json {options} --search"), &[&get_tools_dir()])
}

fn find_probe<'r>(report: &'r Value, component: &str) -> &'r Value {
    let mut probes = report["probes"].as_array().unwrap().iter();
    probes.find(|probe| probe["component"] == component).unwrap()
}

/// Returns whether nvcc compiles the sample kernel. Asserts that `check` predicts that result,
/// and that `verify` reports the same rules.
#[track_caller]
fn compile_and_compare(sandbox: &Sandbox, cuda: &str, compiler: &str, arch: &str) -> bool {
    let options =
        format!("{ONLY_CUDA} --set cuda={cuda} --set compiler={compiler} --set arch={arch}");
    let checked = run_json(sandbox, "check", &options);
    let (selection, predicted) =
        (&checked.parse_json()["selection"], checked.get_rule_ids("error"));

    let mut nvcc = Command::new(selection["cuda"]["program"].as_str().unwrap());
    nvcc.args(["-c", "kernel.cu", "-ccbin", selection["compiler"]["path"].as_str().unwrap()]);
    let compiled = ProcessOutput::capture_command(
        nvcc.arg(format!("-arch=sm_{arch}")).current_dir(&sandbox.checkout),
    );
    let compiles = compiled.exit_code == Some(0);
    assert_eq!(predicted.is_empty(), compiles, "{options}: {predicted:?}\n{}", compiled.stderr);

    let verified = run_json(sandbox, "verify", &options);
    let report = verified.parse_json();
    assert_eq!(find_probe(&report, "cuda")["compiled"], compiles, "{report:#}");
    assert_eq!(verified.get_rule_ids("error"), predicted, "{report:#}");
    compiles
}

#[test]
#[ignore = "needs four toolkits and five compilers"]
fn check_and_verify_agree_with_nvcc_on_host_compilers() {
    let sandbox = Sandbox::with_sample("checkout");
    let mut outcomes = Vec::new();
    for cuda in ["12.4", "12.9", "13.1", "13.2"] {
        for compiler in ["gcc@11", "gcc@13", "gcc@15", "clang@15", "clang@20"] {
            outcomes.push(compile_and_compare(&sandbox, cuda, compiler, "80"));
        }
    }
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
#[ignore = "needs two toolkits"]
fn check_and_verify_agree_with_nvcc_on_architectures() {
    let sandbox = Sandbox::with_sample("checkout");
    let cases = [("12.4", "52"), ("12.4", "120"), ("12.4", "92"), ("13.2", "52"), ("13.2", "120")];
    let outcomes = cases.map(|(cuda, arch)| compile_and_compare(&sandbox, cuda, "gcc@12", arch));
    assert_eq!(outcomes, [true, false, false, false, true]);
}

#[test]
#[ignore = "needs every component"]
fn verify_probes_each_component() {
    let sandbox = Sandbox::with_sample("checkout");
    for (cuda, blas) in
        [("12.9", "openblas@0.3.21"), ("13.1", "mkl"), ("12.4", "atlas"), ("13.2", "blis")]
    {
        let options =
            format!("--set run_on=elsewhere --set arch=86 --set cuda={cuda} --set blas={blas}");
        let report = run_json(&sandbox, "verify", &options).assert_exit_code(0).parse_json();
        for component in ["compiler", "blas", "python", "opencl"] {
            assert_eq!(find_probe(&report, component)["status"], "passed", "{report:#}");
        }
        for component in ["cuda", "cudnn"] {
            assert_eq!(find_probe(&report, component)["status"], "not-run", "{report:#}");
            assert_eq!(find_probe(&report, component)["compiled"], true, "{report:#}");
        }
    }
}

#[test]
#[ignore = "needs OpenBLAS from Debian and from conda-forge"]
fn verify_detects_shadowed_library() {
    let sandbox = Sandbox::with_sample("checkout");
    let mut verify = sandbox.build_command(&["verify", "--json", "--set", "blas=openblas@0.3.21"]);
    let output = ProcessOutput::capture_command(
        verify.env("LD_LIBRARY_PATH", super::get_tool_path("python-3.12/lib")),
    )
    .assert_exit_code(1);
    assert_eq!(output.get_rule_ids("error"), ["runtime-library-missing/shadowed"]);
}

#[test]
#[ignore = "needs CUDA 12.4 and GCC 15"]
fn allow_bypasses_nvcc_host_compiler_check() {
    let sandbox = Sandbox::with_sample("checkout");
    let options = format!("{ONLY_CUDA} --set cuda=12.4 --set compiler=gcc@15 --set arch=80");
    let allowed =
        run_json(&sandbox, "verify", &format!("{options} --allow host-compiler-unsupported"));
    // Compilation still fails, on the newer standard library headers.
    let report = allowed.assert_exit_code(1).parse_json();
    assert!(
        !find_probe(&report, "cuda")["output"]
            .as_str()
            .unwrap()
            .contains("unsupported GNU version")
    );
}
