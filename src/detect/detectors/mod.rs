//! One detector for each kind of install. A detector first *finds* candidates among the programs or
//! in the prefix of a location, which must be cheap, and later *inspects* each distinct candidate.

mod blas;
mod candidate;
mod compiler;
mod compiler_info;
mod cuda;
mod cudnn;
mod detector;
mod layout;
mod libraries;
mod msvc;
mod opencl;
mod python;
mod scan;
mod tools;
mod vcpkg;

pub use self::layout::PrefixLayout;
pub use self::scan::{
    DetectedInstall, InstallProvenance, find_candidates, inspect_candidate, merge_candidates,
};
