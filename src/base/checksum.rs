//! The checksum line that detects modifications to a generated file.

use std::hash::Hasher;

/// Occurs in a comment near the top of a generated file. [`insert_checksum`] appends the checksum.
pub const CHECKSUM_PREFIX: &str = "toolfit-checksum:";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChecksumStatus {
    Valid,
    Modified,
    /// The file has no checksum line, so toolfit did not generate it.
    Unmanaged,
}

/// Returns `text` with its checksum inserted after [`CHECKSUM_PREFIX`].
pub fn insert_checksum(text: &str) -> String {
    let (before, after) = text.split_once(CHECKSUM_PREFIX).unwrap_or((text, ""));
    format!("{before}{CHECKSUM_PREFIX} {}{after}", compute_checksum(before, after))
}

pub fn verify_checksum(text: &str) -> ChecksumStatus {
    let Some((before, rest)) = text.split_once(CHECKSUM_PREFIX) else {
        return ChecksumStatus::Unmanaged;
    };
    let (stored, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
    if stored.trim() == compute_checksum(before, after) {
        ChecksumStatus::Valid
    } else {
        ChecksumStatus::Modified
    }
}

/// Returns a short, non-cryptographic hash of `text` for change detection. It is stored in files,
/// so the algorithm is part of their format.
pub fn compute_digest(text: &str) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(text.as_bytes());
    format!("{:016x}", hasher.finish())
}

/// Hashes the text `before` and `after` the checksum. Carriage returns are ignored, because git and
/// editors convert line endings automatically.
fn compute_checksum(before: &str, after: &str) -> String {
    compute_digest(&format!("{before}{after}").replace('\r', ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checksum_detects_edits_but_ignores_line_endings() {
        let script = insert_checksum(&format!("#!/bin/sh\n# {CHECKSUM_PREFIX}\necho hi\n"));
        assert_eq!(verify_checksum(&script), ChecksumStatus::Valid);
        assert_eq!(verify_checksum(&script.replace('\n', "\r\n")), ChecksumStatus::Valid);
        assert_eq!(verify_checksum(&script.replace("hi", "ho")), ChecksumStatus::Modified);
        assert_eq!(verify_checksum("echo hi\n"), ChecksumStatus::Unmanaged);
    }

    #[test]
    fn digest_is_stable() {
        assert_eq!(compute_digest("a"), "af63dc4c8601ec8c");
    }
}
