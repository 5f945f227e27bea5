//! Integration tests, in one binary so that they are linked once. The data-driven tests are in
//! `tests/cases/`.
//!
//! The tests in `real` and `native` need real compilers, CMake, nvcc or Wine, and are ignored by
//! default.
#![allow(clippy::unwrap_used)]

mod bad_input;
#[cfg(unix)]
mod build_command;
mod commands;
mod detection;
#[cfg(unix)]
mod detection_filesystem;
mod diagnose;
mod docs;
mod explain;
mod file_writes;
mod grid;
mod import;
mod json_contract;
mod layers;
mod lessons;
#[cfg(target_os = "linux")]
mod limits;
mod lockfile;
mod measured;
mod mutations;
mod native;
mod parsers;
mod presets;
mod readme_screenshot;
#[cfg(target_os = "linux")]
mod real;
mod screens;
mod scripts;
mod solver;
mod support;
mod targets;
mod ui_text;
mod user_targets;
#[cfg(unix)]
mod wizard;
