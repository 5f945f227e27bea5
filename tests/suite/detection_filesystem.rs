//! Detection on the real file system: untrusted programs, symlinks and malformed installs.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use crate::support::{ProcessOutput, Sandbox};

/// Writes a mock GCC to `path`, which creates `../ran` when it is executed.
fn write_mock_compiler(sandbox: &Sandbox, path: &str) {
    let marker = sandbox.get_path("../ran");
    sandbox.write_script(path, &format!("echo 'gcc version 9.9.9'; touch '{}'", marker.display()));
}

#[test]
fn programs_in_checkout_run_only_with_search_option() {
    let sandbox = Sandbox::with_cmake_project();
    for program in ["g++", "tools/bin/g++", "tools/bin/cmake", ".venv/bin/python"] {
        write_mock_compiler(&sandbox, program);
    }
    sandbox.write_file(".venv/pyvenv.cfg", "home = /nowhere\n");
    sandbox.write_file(".config/toolfit/presets/default.toml", "format = 1\ncompiler = './tools'");
    let path = format!(".:tools/bin:{0}:{0}/tools/bin", sandbox.checkout.display());
    for command in ["detect", "check", "generate"] {
        ProcessOutput::capture_command(
            sandbox.build_command(&[command]).env("PATH", &path).env("CXX", "./g++"),
        );
        assert!(!sandbox.get_path("../ran").exists(), "{command}");
    }
    sandbox
        .run_toolfit("detect --search tools")
        .assert_exit_code(0)
        .assert_stdout_contains("GCC 9.9.9");
}

#[test]
fn symlinks_and_ancestor_paths_do_not_bypass_trust_check() {
    let cases: [(_, &[_], _); 4] = [
        // A symlink in the checkout points to a program outside it.
        ("../elsewhere/reboot", &[(".venv/bin/ninja", "../../../elsewhere/reboot")], ""),
        // The project is a subdirectory of a larger repository.
        ("tools/bin/g++", &[("sub/.venv", "../tools")], "--source sub"),
        // `--search` names the parent of the checkout, through a symlink.
        ("bin/g++", &[("../all", ".")], "--search ../all"),
        // The source directory has no project file, only a directory that detection scans.
        ("../loose/vcpkg_installed/x/bin/g++", &[], "--source ../loose"),
    ];
    for (program, links, options) in cases {
        let sandbox = Sandbox::with_cmake_project();
        write_mock_compiler(&sandbox, program);
        let files = ".git/HEAD sub/CMakeLists.txt tools/pyvenv.cfg .venv/pyvenv.cfg \
                         .venv/bin/activate ../loose/vcpkg_installed/x/include/a.h";
        for file in files.split(' ') {
            sandbox.write_file(file, "");
        }
        for (link, target) in links {
            symlink(target, sandbox.get_path(link)).unwrap();
        }
        let mut detect = sandbox.build_command(&["detect", "--json"]);
        if let Some(source) = options.strip_prefix("--source ") {
            // Programs under the current directory are untrusted too, which would mask a bug.
            detect.current_dir("/").arg("--source").arg(sandbox.get_path(source));
        } else {
            detect.args(options.split_whitespace());
        }
        // The note for an untrusted program suggests `--search`.
        ProcessOutput::capture_command(&mut detect)
            .assert_exit_code(0)
            .assert_detection_note(&["bin/", "--search"]);
        assert!(!sandbox.get_path("../ran").exists(), "{program}");
    }
}

#[test]
fn malformed_installs_are_skipped_with_notes() {
    let sandbox = Sandbox::with_cmake_project();
    write_mock_compiler(&sandbox, "../installs/valid/bin/g++");
    sandbox.write_script("../installs/crashing/bin/g++", "kill -SEGV $$");
    sandbox.write_file("../installs/empty/include/cuda_runtime_api.h", "");
    sandbox.write_file("../installs/huge/include/openblas_config.h", vec![b' '; 17 << 20]);
    symlink("loop", sandbox.get_path("../installs/loop")).unwrap();
    let latin1 = sandbox.get_path("../installs").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    // macOS rejects file names that are not UTF-8.
    let has_latin1 = std::fs::create_dir(latin1).is_ok();

    let output = sandbox
        .run_toolfit("detect --json --search ../installs")
        .assert_exit_code(0)
        .assert_stdout_contains("installs/valid/bin/g++")
        .assert_stdout_contains("\"9.9.9\"")
        .assert_detection_note(&["crashing/bin/g++"])
        .assert_detection_note(&["cuda_runtime_api.h", "CUDART_VERSION"])
        .assert_detection_note(&["openblas_config.h", "16 MiB"])
        .assert_detection_note(&["installs/loop"]);
    assert_eq!(output.parse_json()["notes"].to_string().contains("installs/caf"), has_latin1);
}

#[test]
fn version_macro_is_read_at_any_offset_in_header() {
    let sandbox = Sandbox::with_cmake_project();
    // Detection reads the first 16 KiB first. The second definition straddles that boundary.
    for (padding_length, minor) in [(0, 1), ((16 << 10) - 26, 2), (100_000, 3)] {
        let padding = "\n".repeat(padding_length);
        let header = format!("{padding}#define CUDART_VERSION 120{minor}0\n");
        sandbox.write_file(&format!("../installs/{minor}/include/cuda_runtime_api.h"), header);
    }
    let machine = sandbox.run_toolfit("detect --json --search ../installs").parse_json();
    let toolkits = machine["cuda"].as_array().unwrap();
    for expected in ["12.1", "12.2", "12.3"] {
        assert!(toolkits.iter().any(|cuda| cuda["headers"] == expected), "{toolkits:#?}");
    }
}

#[test]
fn empty_search_path_lists_expected_files() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("../nothing/README", "");
    sandbox
        .run_toolfit("detect --search ../nothing")
        .assert_exit_code(0)
        .assert_stdout_contains("include/cuda_runtime_api.h");
}

#[test]
fn saved_machine_file_records_target_and_revision() {
    let sandbox = Sandbox::create_empty();
    sandbox.write_file("CMakeLists.txt", "project(Caffe C CXX)");
    sandbox.write_file(".git/HEAD", "ref: refs/heads/master\n");
    sandbox.write_file(
        ".git/packed-refs",
        "9b891540183ddc834a02b2bd81b31afae71b2153 refs/heads/master",
    );
    let local = sandbox.run_toolfit("check --json");
    sandbox.run_toolfit("detect --save ../mine.toml").assert_exit_code(0);
    let file = sandbox.read_file("../mine.toml");
    assert!(file.contains(r#"target = "caffe""#) && file.contains(r#"revision = "9b891540183d""#));

    let replayed = sandbox.run_toolfit("check --json --source ../elsewhere --machine ../mine.toml");
    assert_eq!(replayed.parse_json()["findings"], local.parse_json()["findings"]);
}
