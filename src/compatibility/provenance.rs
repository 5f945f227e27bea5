//! The sources of the table rows.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::parse_asset;

/// The origin of a row's data.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provenance {
    /// Keys of `assets/tables/sources.toml`.
    pub sources: Vec<String>,
    /// The month in which the row was last checked against `sources`, as `YYYY-MM`.
    pub checked_date: String,
}

/// Returns the description of each source, by key.
pub fn get_provenance_sources() -> &'static BTreeMap<String, String> {
    static SOURCES: LazyLock<BTreeMap<String, String>> =
        LazyLock::new(|| parse_asset("tables/sources.toml"));
    &SOURCES
}

#[cfg(test)]
impl Provenance {
    /// Asserts that the row has a date and at least one source, and that every source is defined.
    #[track_caller]
    pub fn assert_valid(&self) {
        let is_defined = |key| get_provenance_sources().contains_key(key);
        assert!(!self.sources.is_empty() && self.sources.iter().all(is_defined), "{self:?}");
        assert!(self.checked_date.starts_with("20"), "{self:?}");
    }
}
