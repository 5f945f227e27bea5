//! The well-known paths and environment variables in `assets/search-paths.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::{HostPath, Os, parse_asset};
use crate::detect::context::DetectContext;
use crate::detect::detector_kind::DetectorKind;
use crate::host::Host;

/// The fields are documented in the asset.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SearchPathEntry {
    detectors: Option<Vec<DetectorKind>>,
    variables: Vec<String>,
    windows: Vec<String>,
    linux: Vec<String>,
    macos: Vec<String>,
    unix: Vec<String>,
}

#[derive(Deserialize)]
struct SearchPathTable {
    location: Vec<SearchPathEntry>,
}

pub fn list_search_path_entries() -> &'static [SearchPathEntry] {
    static TABLE: LazyLock<SearchPathTable> = LazyLock::new(|| parse_asset("search-paths.toml"));
    &TABLE.location
}

impl SearchPathEntry {
    pub fn get_detectors(&self) -> &[DetectorKind] {
        self.detectors.as_deref().unwrap_or(DetectorKind::list_all())
    }

    /// Returns the names of the entry's variables that are set on `host`.
    pub fn list_set_variables(&self, host: &dyn Host) -> Vec<String> {
        self.variables
            .iter()
            .flat_map(|name| match name.strip_suffix('*') {
                Some(prefix) => host.list_env_var_names(prefix),
                None => vec![name.clone()],
            })
            .filter(|name| host.get_env_var(name).is_some())
            .collect()
    }

    pub fn iter_patterns(&self, os: Os) -> impl Iterator<Item = &str> {
        let lists: [&[String]; 2] = match os {
            Os::Windows => [&self.windows, &[]],
            Os::Linux => [&self.linux, &self.unix],
            Os::Macos => [&self.macos, &self.unix],
        };
        lists.into_iter().flatten().map(String::as_str)
    }
}

/// Returns the existing paths that match the glob `pattern`, which may start with `~` or
/// `%VARIABLE%`.
pub fn expand_path_pattern(context: &DetectContext, pattern: &str) -> Vec<HostPath> {
    let (base, relative_pattern) = if let Some(suffix) = pattern.strip_prefix('%')
        && let Some((name, suffix)) = suffix.split_once('%')
    {
        (context.host.get_env_var(name).map(|value| HostPath::new(&value)), suffix)
    } else if let Some(suffix) = pattern.strip_prefix('~') {
        (context.host.get_home_dir(), suffix)
    } else {
        (Some(HostPath::new("/")), pattern)
    };
    match base {
        Some(base) if base.is_absolute() => context.expand_glob(&base, relative_pattern),
        _ => Vec::new(),
    }
}
