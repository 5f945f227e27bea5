//! Pins, which select an install by kind, version or path.

use std::fmt;

use crate::base::{HostPath, ParseError, Version, eq_normalized};
use crate::component::{Component, Install, InstallOrigin};

/// A constraint on the installs that the solver can select for a component.
#[derive(Debug, Clone, PartialEq)]
pub enum Pin {
    /// A kind, a version prefix, or both: `gcc`, `13`, `gcc@13`.
    Spec {
        kind: Option<&'static str>,
        version: Option<Version>,
    },
    Path(HostPath),
}

/// Whether an install satisfies a pin, ordered from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PinMatch {
    Mismatch,
    /// The install's version or path is not known precisely enough to decide.
    Unknown,
    Match,
}

impl Pin {
    pub(super) fn parse_for_component(
        component: Component,
        text: &str,
    ) -> Result<Self, ParseError> {
        if text.contains(['/', '\\']) || text.starts_with(['.', '~']) {
            return text.parse().map(Self::Path);
        }
        let (kind_name, version) = split_kind_and_version(text)?;
        let kind_names = component.get_info().kind_names;
        let kind = kind_names.iter().copied().find(|name| eq_normalized(name, kind_name));
        let is_version_only = kind_name.is_empty() && version.is_some();
        if kind.is_none() && !is_version_only {
            let valid_values = ["auto", "on", "off"].iter().chain(kind_names);
            return Err(ParseError(format!(
                "{} A version or a path is also valid.",
                ParseError::from_unknown_value("value", kind_name, valid_values)
            )));
        }
        Ok(Self::Spec { kind, version })
    }

    pub fn match_install(&self, install: &dyn Install) -> PinMatch {
        match self {
            Self::Spec { kind: Some(kind), .. } if install.get_kind_name() != Some(kind) => {
                PinMatch::Mismatch
            }
            Self::Spec { version: None, .. } => PinMatch::Match,
            Self::Spec { version: Some(version), .. } => match_install_version(*version, install),
            Self::Path(path) => match_install_path(path, install),
        }
    }

    /// Returns the shortest pin that matches `install` and no other entry of `installs`. It is a
    /// path only if the kind and version are ambiguous.
    pub fn find_shortest_unique_pin(install: &dyn Install, installs: &[&dyn Install]) -> Self {
        let pins = iter_spec_pins(install).chain(iter_path_pins(install));
        find_first_unique_pin(pins, install, installs)
    }

    /// Like [`Self::find_shortest_unique_pin`], but returns a path if detection would not find
    /// `install` without one.
    pub fn find_shortest_discoverable_pin(
        install: &dyn Install,
        installs: &[&dyn Install],
    ) -> Self {
        let origins = install.get_origins();
        let is_explicit = origins.iter().any(|origin| matches!(origin, InstallOrigin::Explicit(_)));
        let is_found_by_default = origins.iter().any(|origin| {
            matches!(
                origin,
                InstallOrigin::WellKnownPath | InstallOrigin::Path | InstallOrigin::FirstOnPath
            )
        });
        if is_explicit && !is_found_by_default {
            find_first_unique_pin(iter_path_pins(install), install, installs)
        } else {
            Self::find_shortest_unique_pin(install, installs)
        }
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Spec { kind: Some(kind), version: Some(version) } => {
                write!(f, "{kind}@{version}")
            }
            Self::Spec { kind: None, version: Some(version) } => version.fmt(f),
            Self::Spec { kind, version: None } => f.write_str(kind.unwrap_or("on")),
            Self::Path(path) => path.fmt(f),
        }
    }
}

/// Splits `gcc@13`, `gcc-13`, `gcc` or `13`. The kind is empty if `text` is only a version.
fn split_kind_and_version(text: &str) -> Result<(&str, Option<Version>), ParseError> {
    if let Some((kind, version)) = text.split_once('@') {
        Ok((kind.trim(), Some(version.parse()?)))
    } else if Version::parse_prefix(text.trim_start_matches(['v', 'V'])).is_some() {
        Ok(("", Some(text.parse()?)))
    } else if let Some((kind, version)) = text.rsplit_once('-')
        && let Ok(version) = version.parse()
    {
        Ok((kind, Some(version)))
    } else {
        Ok((text, None))
    }
}

fn iter_install_paths(install: &dyn Install) -> impl Iterator<Item = &HostPath> {
    install.get_path().into_iter().chain(install.get_unique_path())
}

/// Yields the pins by `major.minor` version, by full version and by kind, in that order.
fn iter_spec_pins(install: &dyn Install) -> impl Iterator<Item = Pin> {
    let kind = install.get_kind_name();
    let versions =
        install.get_version().into_iter().flat_map(|version| [version.truncate_parts(2), version]);
    let kind_pin = kind.map(|kind| Pin::Spec { kind: Some(kind), version: None });
    versions.map(move |version| Pin::Spec { kind, version: Some(version) }).chain(kind_pin)
}

fn iter_path_pins(install: &dyn Install) -> impl Iterator<Item = Pin> {
    iter_install_paths(install).cloned().map(Pin::Path)
}

/// Returns the first of `pins` that matches exactly one of `installs`. Falls back to the kind and
/// full version of `install`.
fn find_first_unique_pin(
    mut pins: impl Iterator<Item = Pin>,
    install: &dyn Install,
    installs: &[&dyn Install],
) -> Pin {
    let is_unique = |pin: &Pin| {
        installs.iter().filter(|&&other| pin.match_install(other) == PinMatch::Match).count() == 1
    };
    pins.find(is_unique)
        .unwrap_or(Pin::Spec { kind: install.get_kind_name(), version: install.get_version() })
}

fn match_install_version(requested: Version, install: &dyn Install) -> PinMatch {
    let version = install.get_version();
    let aliases = install.list_version_aliases();
    if version.iter().chain(&aliases).any(|version| version.starts_with(requested)) {
        return PinMatch::Match;
    }
    // A third part is either a toolkit update (12.4.1) or an nvcc build (12.4.99). An alias rules
    // out `requested` only if both use the same numbering.
    let is_nvcc_build = |version: Version| version.get_patch() >= 10;
    let has_conflicting_alias = aliases.iter().any(|&alias| {
        alias.get_precision() >= 3 && is_nvcc_build(alias) == is_nvcc_build(requested)
    });
    let has_conflicting_version =
        version.is_some_and(|version| !version.matches_known_parts(requested));
    if has_conflicting_version || has_conflicting_alias {
        PinMatch::Mismatch
    } else {
        PinMatch::Unknown
    }
}

fn match_install_path(requested: &HostPath, install: &dyn Install) -> PinMatch {
    // Detection records which explicit path led to an install, including through symlinks. A prefix
    // therefore matches only an undetected install: `/usr` must not select `/usr/local/cuda`.
    let origins = install.get_origins();
    let is_detected = !origins.is_empty();
    let matches_origin = origins
        .iter()
        .any(|origin| matches!(origin, InstallOrigin::Explicit(path) if path == requested));
    let matches_path = iter_install_paths(install)
        .any(|path| path == requested || (!is_detected && path.starts_with(requested)));
    if matches_origin || matches_path {
        PinMatch::Match
    } else if !is_detected && iter_install_paths(install).next().is_none() {
        PinMatch::Unknown
    } else {
        PinMatch::Mismatch
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::component::Cuda;

    fn create_toolkit(version: &str, path: &str) -> Cuda {
        Cuda { version: version.parse().ok(), path: Some(HostPath::new(path)), ..Cuda::default() }
    }

    fn match_pin(text: &str, toolkit: &Cuda) -> PinMatch {
        Pin::parse_for_component(Component::Cuda, text).unwrap().match_install(toolkit)
    }

    #[test]
    fn pin_matches_release_nvcc_build_or_path() {
        let mut toolkit = create_toolkit("12.4", "/opt/cuda");
        toolkit.nvcc_version = Some(Version::new([12, 4, 131]));
        for text in ["12", "v12.4", "12.4.1", "12.4.131", "/opt/cuda/", "/opt"] {
            assert_eq!(match_pin(text, &toolkit), PinMatch::Match, "{text}");
        }
        for text in ["1", "12.40", "12.4.0", "12.4.99", "/opt/cuda-12"] {
            assert_eq!(match_pin(text, &toolkit), PinMatch::Mismatch, "{text}");
        }
    }

    #[test]
    fn update_is_unknown_without_an_nvcc_version() {
        assert_eq!(match_pin("12.4.1", &create_toolkit("12.4", "/opt/cuda")), PinMatch::Unknown);
    }

    #[test]
    fn unique_pin_is_a_path_only_if_the_version_is_ambiguous() {
        let toolkits = [
            create_toolkit("12.4", "/a"),
            create_toolkit("12.4", "/b"),
            create_toolkit("12.9.1", "/c"),
        ];
        let installs = toolkits.each_ref().map(|toolkit| toolkit as &dyn Install);
        let pins =
            installs.map(|install| Pin::find_shortest_unique_pin(install, &installs).to_string());
        assert_eq!(pins, ["/a", "/b", "12.9"]);
    }
}
