//! Static analysis of the build files of a project.

mod cmake_lists;

pub use self::cmake_lists::scan_cmake_lists;
