//! Tests with real compilers, CMake, nvcc and Wine. `.ci/install-tools` installs them.

mod build_failures;
mod builds;
mod fault_injection;
mod installs;
mod manual;
mod msbuild;
mod nvcc;
mod packaging;
mod schemas;
mod special_characters;
mod targets;
mod wine;

use std::path::PathBuf;

/// Returns the directory that contains the conda environments and wheels.
fn get_tools_dir() -> String {
    std::env::var("TOOLFIT_TEST_TOOLS").expect("run `.ci/install-tools DIR`, then `. DIR/env`")
}

fn get_tool_path(relative: &str) -> PathBuf {
    PathBuf::from(get_tools_dir()).join(relative)
}
