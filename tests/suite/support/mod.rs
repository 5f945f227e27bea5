//! Test helpers: fixtures, temporary directories, child processes and terminals.

mod fixtures;
mod process;
#[cfg(unix)]
pub mod pty;
mod sandbox;
pub mod tui_harness;

use proptest::prelude::ProptestConfig;

pub use fixtures::{build_problem, get_repository_path, list_data_files, load_host, parse_machine};
pub use process::ProcessOutput;
pub use sandbox::Sandbox;

pub const TOOLFIT: &str = env!("CARGO_BIN_EXE_toolfit");

/// A machine file with two compilers, two CUDA toolkits and two Python interpreters.
pub const TWO_TOOLKITS: &str = r#"format = 1
os = "linux"
compiler = [
  { kind = "gcc", version = "14.2.0", glibc = "2.39" },
  { kind = "gcc", version = "12.2.0", glibc = "2.39" },
]
cuda = [{ version = "12.9" }, { version = "12.4" }]
gpu = [{ name = "GeForce RTX 3080", driver = "580.65.06" }]
python = [{ version = "3.10.4" }, { version = "3.1.5" }]
tool = [{ name = "cmake", version = "3.28.3" }, { name = "ninja", version = "1.11.1" }]
"#;

/// Returns a configuration with a fixed seed, so that every run generates the same `cases` inputs.
pub fn create_proptest_config(cases: u32) -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(20_270_105);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}
