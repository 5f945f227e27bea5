//! Packages the crate, installs it, and builds the sample with the installed binary.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{ProcessOutput, Sandbox, get_repository_path};

#[test]
#[ignore = "needs CMake, and builds toolfit once more"]
fn packaged_crate_installs_and_builds_sample() {
    let sandbox = Sandbox::with_sample("checkout");
    let target_dir = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let run_cargo = |line: &str, directory: &Path| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(line.split(' ')).current_dir(directory).env("CARGO_TARGET_DIR", target_dir);
        // Reuse the compiled dependencies.
        cargo.env("CARGO_BUILD_BUILD_DIR", target_dir.parent().unwrap());
        ProcessOutput::capture_command(
            cargo.env("CARGO_INSTALL_ROOT", sandbox.get_path("../first")),
        )
        .assert_exit_code(0)
    };
    run_cargo("package --locked --allow-dirty --no-verify", &get_repository_path(""));
    let name = concat!("toolfit-", env!("CARGO_PKG_VERSION"));
    let mut tar = Command::new("tar");
    tar.arg("xf").arg(target_dir.join(format!("package/{name}.crate")));
    ProcessOutput::capture_command(tar.current_dir(sandbox.get_path("../"))).assert_exit_code(0);
    let unpacked = sandbox.get_path(&format!("../{name}"));
    run_cargo("install --locked --debug --path .", &unpacked);
    fs::remove_dir_all(unpacked).unwrap();

    let mut build = Command::new(sandbox.get_path("../first/bin/toolfit"));
    build
        .args(["build", "--json"])
        .current_dir(&sandbox.checkout)
        .env_clear()
        .envs(sandbox.get_environment());
    assert_eq!(
        ProcessOutput::capture_command(&mut build).assert_exit_code(0).parse_json()["build"]["status"],
        "passed"
    );
}
