//! The documented exit codes.

use crate::model::Verdict;

pub const SUCCESS_EXIT_CODE: u8 = 0;
/// An error finding or a failed build.
pub const FAILURE_EXIT_CODE: u8 = 1;
/// Invalid usage or unreadable input. clap uses the same code.
pub const USAGE_EXIT_CODE: u8 = 2;

pub fn get_exit_code(verdict: Verdict) -> u8 {
    if verdict == Verdict::Fail { FAILURE_EXIT_CODE } else { SUCCESS_EXIT_CODE }
}
