//! Detects the installed compilers, toolkits, libraries, tools and GPUs. Nothing is cached on disk,
//! so the result is always current.
//!
//! Detection has three stages. Each runs its jobs in parallel, with a timeout:
//! 1. Each location source (a `PATH` entry, a variable, the registry...) returns search locations.
//! 2. The detectors scan each location for install candidates, which are merged by canonical path.
//! 3. Each distinct candidate is inspected once. A program is run only as a last resort.
//!
//! To detect a new `Component`, add a file to `detectors/`. The compiler then points to the two
//! matches that need an arm, in `detectors/scan.rs` and `merge.rs`.

mod context;
mod detector_kind;
mod detectors;
mod environment;
mod file_cache;
mod hardware;
mod header;
mod location;
mod merge;
mod options;
mod packages;
mod pipeline;
mod pool;
mod props;
mod relations;
mod sources;
mod trust;
mod visual_studio_instance;

pub use self::header::{parse_host_compiler_limits, parse_stl_minimum_cuda, unpack_cuda_version};
pub use self::options::DetectOptions;
pub use self::pipeline::{DetectionResult, InstallCallback, detect_installs, detect_with_callback};
