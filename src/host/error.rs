//! The error type of host operations.

use std::io::{self, ErrorKind};

/// The size limit for one file and for the output of one child process. The largest header of a
/// detected library, `blis.h`, is 2 MiB.
pub const MAX_READ_BYTES: u64 = 16 << 20;

/// The reason that a host operation failed. The caller adds the operation and the path.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum HostError {
    #[error("no such file or directory")]
    NotFound,
    #[error("file size exceeds the limit of {} MiB", MAX_READ_BYTES >> 20)]
    TooLarge,
    #[error("timed out")]
    TimedOut,
    #[error("{0}")]
    Other(String),
}

impl From<io::Error> for HostError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename => {
                Self::NotFound
            }
            _ => Self::Other(error.to_string()),
        }
    }
}
