//! Reads a project's source tree. Nothing in it is executed.

mod git;
mod inspect;
mod recognize;
mod source_tree;

pub use self::inspect::inspect_source_tree;
pub use self::recognize::{matches_source_tree, read_project_info};
