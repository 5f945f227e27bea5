//! Detects the compilers, CUDA toolkits, cuDNN, BLAS, Python and OpenCL installs on a machine,
//! selects a compatible set, and generates a build script and CMake presets that use exactly that set.
//!
//! The modules form acyclic layers, from `base` to `cli`, which `docs/architecture.md` describes.
//! Start at `ops`, which has one function for each command. A module is public only if tests or
//! benchmarks use it; there is no stable Rust API.

pub mod advise;
pub mod base;
pub mod catalog;
pub mod cli;
mod cmake;
pub mod compatibility;
pub mod component;
pub mod detect;
pub mod diagnose;
pub mod emit;
pub mod host;
pub mod import;
mod layout;
pub mod machine;
pub mod model;
pub mod ops;
pub mod plan;
pub mod preset;
mod project;
pub mod render;
pub mod rule_id;
pub mod rules;
pub mod runner;
pub mod scan;
mod schema;
pub mod session;
pub mod settings;
pub mod solve;
pub mod storage;
pub mod target;
pub mod tui;
mod verify;
