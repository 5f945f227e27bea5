//! Runs each command that the documentation shows.

use std::fs;
use std::process::Command;

use super::get_tool_path;
use crate::support::pty::PtySession;
use crate::support::{ProcessOutput, Sandbox, TOOLFIT, get_repository_path, list_data_files};
use crate::ui_text;

/// Returns the lines in the `sh` blocks of `page` that run `toolfit` or `mkdir`, without comments.
fn extract_commands(page: &str) -> Vec<String> {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let lines = blocks.flat_map(str::lines).filter_map(|line| line.split(" #").next());
    let use_installed_binary =
        |line: &str| line.replace("cargo run", "toolfit").replace(" -- ", " ");
    lines
        .map(|line| use_installed_binary(line.trim()))
        .filter(|line| line.starts_with("toolfit") || line.starts_with("mkdir"))
        .collect()
}

/// Creates the sample project, a search path with a toolkit, and the files that the pages refer to.
fn create_documented_setup() -> Sandbox {
    let sandbox = Sandbox::with_sample("checkout");
    let preset = "format = 1\narch = 86\nrun_on = 'elsewhere'\nopencl = 'off'";
    sandbox.write_file("../config/presets/default.toml", preset);
    fs::create_dir_all(sandbox.get_path("../first/bin")).unwrap();
    sandbox.write_file(
        "../config/places.toml",
        format!("format = 1\nsearch = [{:?}]", get_tool_path("cuda-12.9")),
    );
    std::os::unix::fs::symlink(TOOLFIT, sandbox.get_path("../first/bin/toolfit")).unwrap();
    sandbox.write_file("build.log", "[100%] Built target sample\n");
    sandbox.write_file("build/CMakeCache.txt", "CMAKE_BUILD_TYPE:STRING=Release\n");
    sandbox.write_file("scripts/build_win.cmd", "set MSVC_VERSION=14\nset CPU_ONLY=1\n");
    sandbox
}

#[test]
#[ignore = "needs CMake and a toolkit"]
fn every_documented_command_runs() {
    let mut command_count = 0;
    let readme = get_repository_path("README.md");
    for page in list_data_files("docs").into_values().chain([readme]) {
        let sandbox = create_documented_setup();
        for line in extract_commands(&fs::read_to_string(&page).unwrap()) {
            command_count += 1;
            if ["toolfit", "toolfit learn"].contains(&line.as_str()) {
                let mut wizard = PtySession::spawn_toolfit(&sandbox, line.trim_prefix("toolfit"));
                assert_eq!(
                    wizard.wait_for_text(ui_text::HINT_QUIT).press_keys("q").wait_for_exit(),
                    0
                );
                continue;
            }
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", &line]).current_dir(&sandbox.checkout);
            let output =
                ProcessOutput::capture_command(shell.env_clear().envs(sandbox.get_environment()));
            // `import` reports errors, because Windows Caffe cannot be built on Linux.
            let may_fail = line.contains("import");
            assert!(
                output.exit_code == Some(0) || (may_fail && output.exit_code == Some(1)),
                "{line}: {output:#?}"
            );
        }
    }
    assert!(command_count > 20);
}
