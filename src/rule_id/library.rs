//! The rules for the libraries that a target depends on.

use super::id::RuleId;

/// The rules that report on one library. A few libraries have a cause of their own.
#[derive(Debug, Clone, Copy)]
pub struct LibraryRules {
    /// The library is not installed, or is older than the target's minimum version.
    pub not_found: RuleId,
    /// The library is newer than the target's maximum version.
    pub too_new: RuleId,
}

impl LibraryRules {
    /// Returns the rules for the library that has `name` in `assets/libraries.toml`.
    pub fn from_library_name(name: &str) -> Self {
        match name {
            "viennacl" => Self { not_found: RuleId::ViennaCl, too_new: RuleId::ViennaCl },
            "opencv" => Self { not_found: RuleId::NoLibrary, too_new: RuleId::OpenCvTooNew },
            "protobuf" => Self { not_found: RuleId::NoLibrary, too_new: RuleId::ProtobufTooNew },
            _ => Self { not_found: RuleId::NoLibrary, too_new: RuleId::LibraryTooNew },
        }
    }
}
