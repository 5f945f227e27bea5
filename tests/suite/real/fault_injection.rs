//! Runs toolfit under strace, to inject system call failures and to list the modified paths.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{ProcessOutput, Sandbox, TOOLFIT};

const REGENERATE_ARGS: &str = "generate --machine ../machine.toml --set cuda=12.4 --force";
const USER_SCRIPT: &str = "echo user script";

/// Runs toolfit under strace with `options`, and returns its output and the trace.
fn run_with_strace(sandbox: &Sandbox, options: &str, line: &str) -> (ProcessOutput, String) {
    let (trace, mut strace) = (tempfile::NamedTempFile::new().unwrap(), Command::new("strace"));
    strace.args(options.split(' ')).arg("-o").arg(trace.path()).arg(TOOLFIT).args(line.split(' '));
    let output = ProcessOutput::capture_command(
        strace.current_dir(&sandbox.checkout).env_clear().envs(sandbox.get_environment()),
    );
    (output, fs::read_to_string(trace).unwrap())
}

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn read_regular_files(sandbox: &Sandbox) -> Files {
    sandbox.read_all_files().into_iter().filter(|(path, _)| path.is_file()).collect()
}

fn restore_files(sandbox: &Sandbox, files: &Files) {
    fs::remove_dir_all(&sandbox.checkout).unwrap();
    for (path, bytes) in files {
        sandbox.write_file(path.to_str().unwrap(), bytes);
    }
}

/// Ignores backups, because an interrupted run may leave an additional one.
fn find_differing_paths<'a>(left: &'a Files, right: &'a Files) -> Vec<&'a str> {
    let paths = left.keys().chain(right.keys()).filter(|&path| left.get(path) != right.get(path));
    paths.map(|path| path.to_str().unwrap()).filter(|path| !path.contains("/backups/")).collect()
}

#[test]
#[ignore = "needs strace"]
fn injected_fault_rolls_back_or_is_repaired_by_next_run() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    sandbox.write_file("build_unix.sh", USER_SCRIPT);
    let old = read_regular_files(&sandbox);
    sandbox.run_toolfit(REGENERATE_ARGS).assert_exit_code(0);
    let new = read_regular_files(&sandbox);

    // The system call, the fault, and whether it is transient. A persistent fault also makes the
    // rollback fail.
    let faults = [
        ("openat", "error=EROFS", true),
        ("/^mkdir", "error=EACCES", true),
        ("write", "error=ENOSPC", true),
        ("write", "error=ENOSPC", false),
        ("/^rename", "error=EBUSY", true),
        ("/^rename", "error=EBUSY", false),
        ("write", "signal=KILL", false),
        ("/^rename", "signal=KILL", false),
        ("/^unlink", "signal=KILL", false),
    ];
    for (call, fault, is_transient) in faults {
        // Fails invocation `call_number` of `call`. Returns false if there are fewer invocations.
        let inject_fault = |call_number: &usize| {
            restore_files(&sandbox, &old);
            let when = format!("{call_number}{}", if is_transient { "" } else { "+" });
            let (output, trace) = run_with_strace(
                &sandbox,
                &format!("--inject={call}:{fault}:when={when}"),
                REGENERATE_ARGS,
            );
            let current = read_regular_files(&sandbox);
            let case = format!("{call} {fault} at {when}: {output:?}");
            assert!(current.values().any(|bytes| bytes == USER_SCRIPT.as_bytes()), "{case}");
            match output.exit_code {
                Some(0) => assert_eq!(find_differing_paths(&current, &new), [""; 0], "{case}"),
                _ => assert!(!is_transient || current == old, "{case}"),
            }
            sandbox.run_toolfit(REGENERATE_ARGS).assert_exit_code(0);
            assert_eq!(
                find_differing_paths(&read_regular_files(&sandbox), &new),
                [""; 0],
                "after {case}"
            );
            trace.contains("(INJECTED)") || trace.contains("killed by SIGKILL")
        };
        assert!((1..).take_while(inject_fault).count() > 0, "{call} was never called");
    }
}

#[test]
#[ignore = "needs strace, CMake and a compiler"]
fn only_managed_paths_are_modified() {
    let sandbox = Sandbox::with_cmake_project();
    let managed =
        [".toolfit", "build-toolfit", "build_unix.sh", "CMakeUserPresets.json", "../config"];
    let managed = managed.map(|relative| sandbox.get_path(relative));
    let is_allowed = |path: &Path| {
        let is_staged = path.strip_prefix(&sandbox.checkout).is_ok_and(|rest| {
            rest.as_os_str().is_empty() || rest.to_str().unwrap().starts_with(".toolfit-staged-")
        });
        is_staged || path == "/dev/null" || managed.iter().any(|root| path.starts_with(root))
    };
    let lines = [
        "detect",
        "check",
        "generate",
        "preset save a.b --set jobs=1",
        "preset use a.b",
        "preset remove a.b",
        "diagnose CMakeLists.txt --here",
    ];
    let mut write_call_count = 0;
    for line in lines {
        let (output, trace) = run_with_strace(&sandbox, "--follow-forks --trace=%file", line);
        output.assert_exit_code(0);
        let changes = ["O_WRONLY", "O_RDWR", " mkdir", " rename", " unlink", " rmdir", " symlink"];
        for call in trace.lines().filter(|call| changes.iter().any(|marker| call.contains(marker)))
        {
            let mut paths = call.split('"').skip(1).step_by(2);
            assert!(paths.all(|path| is_allowed(Path::new(path))), "{line}: {call}");
            write_call_count += 1;
        }
    }
    assert!(write_call_count > 20);
}
