//! `toolfit diagnose`. The entries of `tests/logs.toml` run in `tests/cases/logs.rs`.

use std::sync::LazyLock;

use proptest::prelude::*;
use toolfit::catalog::{find_rule_description, list_signatures};
use toolfit::diagnose::{
    Diagnosis, DiagnosisContext, LogScanner, diagnose_log, list_pattern_literals,
};
use toolfit::rule_id::{CauseId, RuleId};
use toolfit::target::TargetRegistry;

use crate::support::{Sandbox, create_proptest_config, get_repository_path};

static PATTERN_LITERALS: LazyLock<Vec<&str>> = LazyLock::new(list_pattern_literals);

/// Returns the log of the entry `name` in `tests/logs.toml`.
fn load_log(name: &str) -> String {
    let text = std::fs::read_to_string(get_repository_path("tests/logs.toml")).unwrap();
    let cases: toml::Table = toml::from_str(&text).unwrap();
    cases[name]["log"].as_str().unwrap().to_owned()
}

fn diagnose_text(log: impl AsRef<[u8]>) -> Diagnosis {
    let mut scanner = LogScanner::default();
    scanner.push_bytes(log.as_ref());
    diagnose_log(&scanner.finish_scan(), DiagnosisContext::UnknownMachine)
}

fn find_first_cause(log: impl AsRef<[u8]>) -> Option<&'static str> {
    diagnose_text(log).findings.first().map(|finding| finding.rule.get_cause().as_str())
}

#[test]
fn every_specific_cause_has_a_log_signature() {
    let without_signature: Vec<_> = CauseId::NAMES
        .iter()
        .copied()
        .filter(|&name| list_signatures().all(|(rule, _)| rule.get_cause().as_str() != name))
        .collect();
    assert_eq!(without_signature, ["probe-failed", "build-failed"]);
}

#[test]
fn predicted_build_output_is_diagnosed_with_same_cause() {
    // Without more context, the output of these rules matches a different cause.
    let ambiguous = [
        RuleId::NoNvidiaGpu,
        RuleId::NoDriver,
        RuleId::HostKind,
        RuleId::BoostPython,
        RuleId::CodePage,
        RuleId::CudnnMixed,
    ];
    for &rule in RuleId::ALL.iter().filter(|rule| !ambiguous.contains(rule)) {
        if let Some(predicted) =
            find_rule_description(rule).and_then(|description| description.expected_output.as_ref())
        {
            assert_eq!(find_first_cause(predicted), Some(rule.get_cause().as_str()), "{predicted}");
        }
    }
    for constraint in TargetRegistry::get_built_in_targets()
        .iter_targets()
        .flat_map(|target| &target.version_constraints)
    {
        if let Some(predicted) = &constraint.expected_output {
            let cause = find_first_cause(predicted);
            assert!(cause.is_some_and(|cause| cause != "build-failed"), "{predicted}");
        }
    }
}

/// Wraps `log` at `width` characters and surrounds each line with `prefix` and `line_ending`, as
/// consoles, build tools and CI systems do.
fn wrap_log(log: &str, width: usize, prefix: &str, line_ending: &str) -> String {
    let mut wrapped = String::new();
    for line in log.lines() {
        let characters: Vec<char> = line.chars().collect();
        for chunk in characters.chunks(width) {
            wrapped.push_str(prefix);
            wrapped.extend(chunk);
            wrapped.push_str(line_ending);
        }
    }
    wrapped
}

fn generate_noise() -> impl Strategy<Value = Vec<u8>> {
    let text = r".{0,9}|[0-9._ ]{0,12}|\x1b\[?|\n[#\[0-9]".prop_map(String::into_bytes);
    prop_oneof![text, proptest::collection::vec(any::<u8>(), 0..9)]
}

proptest! {
    #![proptest_config(create_proptest_config(300))]

    #[test]
    fn wrapping_and_prefixes_do_not_change_cause(
        name in proptest::sample::select(&[
            "arch_too_old", "arch_too_new", "german_locale", "chinese_locale",
            "visual_studio_error_list_row", "project_specific_variables", "root_cause_before_secondary_error",
        ][..]),
        width in 20..200usize,
        prefix in proptest::sample::select(&["", "12>", "      ", "2027-01-06T10:11:12.1234567Z ", "[build] ", "#7 3.141 ", "\x1b[1;31m"][..]),
        line_ending in proptest::sample::select(&["\n", "\r\n", "\x1b[0m\x1b[K\n"][..]),
    ) {
        let log = &load_log(name);
        let expected = find_first_cause(log);
        prop_assert_eq!(find_first_cause(wrap_log(log, width, prefix, line_ending)), expected);
        prop_assert_eq!(find_first_cause(log.replace('\n', " ").replace(' ', "\u{a0}")), expected);
    }

    #[test]
    fn arbitrary_bytes_do_not_panic(
        segments in proptest::collection::vec((any::<prop::sample::Index>(), generate_noise()), 0..40),
    ) {
        let mut log = Vec::new();
        for (index, noise) in segments {
            log.extend(index.get(&PATTERN_LITERALS).as_bytes());
            log.extend(noise);
        }
        diagnose_text(log);
    }
}

#[test]
fn match_across_block_boundary_has_correct_line_number() {
    let message = "fatal error: cudnn.h: No such file or directory";
    for filler in ["compiling\n", "compiling "] {
        // These counts put the message around the end of the first 256 KiB block, and in a later one.
        for count in (25_390..26_230).step_by(83).chain([25_804, 26_213, 60_000]) {
            let diagnosis =
                diagnose_text([filler.repeat(count), message.into(), filler.repeat(1000)].concat());
            let [finding] = diagnosis.findings.as_slice() else {
                panic!("expected one finding after {count} fillers: {diagnosis:?}");
            };
            assert_eq!(finding.rule, RuleId::NoCudnn, "{count}");
            let excerpt = &finding.evidence[0];
            let expected_line_number = if filler.ends_with('\n') { count as u64 + 1 } else { 1 };
            assert_eq!(excerpt.line_number, expected_line_number);
            assert!(excerpt.text.contains(message) && excerpt.text.len() < 500);
        }
    }
}

#[test]
fn encoding_does_not_change_cause_and_excerpt_is_sanitized() {
    let sandbox = Sandbox::create_empty();
    let log = format!("\x1b]0;title\x07{}", load_log("chinese_locale"));
    let encode_utf16 = |to_bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{log}").encode_utf16().flat_map(to_bytes).collect()
    };
    let gbk = encoding_rs::GBK.encode(&log).0.into_owned();
    for bytes in [
        format!("\u{feff}{log}").into_bytes(),
        encode_utf16(u16::to_le_bytes),
        encode_utf16(u16::to_be_bytes),
        gbk,
    ] {
        sandbox.write_file("log", &bytes);
        assert_eq!(
            sandbox.run_toolfit("diagnose log --json").assert_exit_code(1).get_rule_ids("error"),
            ["python-debug-lib"]
        );
        let output = sandbox
            .run_with_stdin("diagnose -", bytes)
            .assert_exit_code(1)
            .assert_stdout_contains("1 | ")
            .assert_stdout_contains("LNK1104");
        assert!(!output.stdout.contains(['\x1b', '\x07']));
    }
}

#[test]
fn input_that_is_not_a_log_is_rejected() {
    let sandbox = Sandbox::create_empty();
    sandbox.write_file("log.gz", b"\x1f\x8b\x08\x00\x00");
    sandbox.write_file("empty.sln", "");
    sandbox.write_file("empty.log", "");
    sandbox.run_toolfit("diagnose log.gz").assert_usage_error(&["log.gz"]);
    sandbox.run_toolfit("diagnose nothing.log").assert_usage_error(&["nothing.log"]);
    sandbox.run_toolfit("diagnose .").assert_usage_error(&["CMakeCache.txt"]);
    sandbox.run_toolfit("diagnose empty.sln").assert_usage_error(&["empty.sln", ".vcxproj"]);
    sandbox
        .run_with_stdin("diagnose -", "make: nvcc: No such file or directory\n\0")
        .assert_exit_code(1);
    let report = sandbox.run_toolfit("diagnose empty.log --json").assert_exit_code(0).parse_json();
    assert_eq!(report["findings"], serde_json::json!([]));
}

#[test]
fn build_directory_and_solution_are_diagnosed() {
    let sandbox = Sandbox::create_empty();
    sandbox.write_file("build/CMakeCache.txt", "CMAKE_CUDA_ARCHITECTURES:STRING=35;86\n");
    sandbox.write_file(
        "build/CMakeFiles/3.28.1/CMakeCUDACompiler.cmake",
        "\nset(CMAKE_CUDA_COMPILER_VERSION \"12.4.131\")",
    );
    let report = sandbox.run_toolfit("diagnose build --json").assert_exit_code(1).parse_json();
    let finding = &report["findings"][0];
    assert_eq!(finding["rule"], "arch-too-old");
    assert_eq!(finding["severity"], "error");
    assert_eq!(finding["inferred"], true);
    sandbox
        .run_toolfit("diagnose build")
        .assert_exit_code(1)
        .assert_stdout_contains("CMakeCUDACompiler.cmake:2");

    sandbox.write_file("a.sln", r#"Project("{8BC9}") = "a", "sub\a.vcxproj", "{4CF5}""#);
    let project = "<PlatformToolset>v140</PlatformToolset>\n<Import Project='BuildCustomizations\\CUDA 12.1.props' />";
    sandbox.write_file("sub/a.vcxproj", project);
    assert_eq!(
        sandbox.run_toolfit("diagnose a.sln --json").assert_exit_code(1).get_rule_ids("error"),
        ["host-compiler-unsupported/msvc"]
    );
}

#[test]
fn machine_option_adds_fixes_from_its_installs() {
    let sandbox = Sandbox::with_cmake_project();
    let get_first_fix = |command_line: &str| {
        sandbox.run_toolfit(command_line).assert_exit_code(1).parse_json()["findings"][0]["fixes"]
            [0]
        .clone()
    };
    let log = "-- The CXX compiler identification is GNU 14.2.0\n/usr/local/cuda-12.4/host_config.h: unsupported GNU version";
    sandbox.write_file("log", log);
    assert_eq!(get_first_fix("diagnose log --json")["kind"], "install");
    assert_eq!(
        get_first_fix("diagnose log --json --machine ../machine.toml")["set"]["compiler"],
        "gcc@12.2"
    );

    sandbox.write_file("log", "make: nvcc: No such file or directory");
    assert_eq!(
        get_first_fix("diagnose log --json --machine ../machine.toml")["set"]["cuda"],
        "12.9"
    );
    sandbox.write_file("log", "CUDA driver version is insufficient for CUDA runtime version");
    assert_eq!(
        sandbox.run_toolfit("diagnose log --json --machine macbook").get_rule_ids("error"),
        ["no-nvidia-gpu"]
    );
}
