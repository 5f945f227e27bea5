//! The severity of a finding.

use crate::base::string_enum;

string_enum! {
    /// The variants are ordered from most to least severe.
    pub enum Severity: "severity" {
        Error = "error",
        Warning = "warning",
        Unknown = "unknown",
        Note = "note",
    }
}

impl Severity {
    /// Returns `Error` if the failure is confirmed, and `Warning` otherwise.
    pub fn from_confirmed(is_confirmed: bool) -> Self {
        if is_confirmed { Self::Error } else { Self::Warning }
    }
}
