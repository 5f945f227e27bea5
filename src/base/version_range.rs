//! Version ranges with optional bounds.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::version::Version;

/// A range of versions. An omitted bound is unlimited.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VersionRange {
    /// The inclusive lower bound.
    pub min: Option<Version>,
    /// The inclusive upper bound. `max = "3"` includes 3.13.
    pub max: Option<Version>,
    /// The exclusive upper bound.
    #[serde(rename = "below")]
    pub exclusive_max: Option<Version>,
}

impl VersionRange {
    /// Returns whether `version` is above either upper bound.
    pub fn is_exceeded_by(self, version: Version) -> bool {
        self.max.is_some_and(|max| version.is_newer_than(max))
            || self.exclusive_max.is_some_and(|end| version >= end)
    }

    /// Returns the versions that are in both ranges, or `None` if the ranges are disjoint.
    pub fn intersect_range(self, other: Self) -> Option<Self> {
        let intersection = Self {
            min: self.min.max(other.min),
            max: self.max.into_iter().chain(other.max).reduce(select_stricter_max),
            exclusive_max: self.exclusive_max.into_iter().chain(other.exclusive_max).min(),
        };
        let is_empty = intersection.min.is_some_and(|min| intersection.is_exceeded_by(min));
        (!is_empty).then_some(intersection)
    }

    pub fn contains_version(self, version: Version) -> bool {
        !self.is_exceeded_by(version) && !self.min.is_some_and(|min| version.is_older_than(min))
    }
}

/// Returns the lower of two inclusive upper bounds. `3.12` is lower than `3`, which includes 3.13.
fn select_stricter_max(left: Version, right: Version) -> Version {
    if left.is_newer_than(right) || right.starts_with(left) { right } else { left }
}

impl fmt::Display for VersionRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.min, self.max, self.exclusive_max) {
            (Some(min), _, Some(end)) => write!(f, "at least {min} and below {end}"),
            (Some(min), Some(max), _) if min > max => write!(f, "{min} or newer"),
            (Some(min), Some(max), _) if min == max => min.fmt(f),
            (Some(min), Some(max), _) => write!(f, "{min} to {max}"),
            (Some(min), None, None) => write!(f, "{min} or newer"),
            (None, Some(max), _) => write!(f, "up to {max}"),
            (None, None, Some(end)) => write!(f, "below {end}"),
            (None, None, None) => f.write_str("of any version"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_range(min: &str, max: &str) -> VersionRange {
        VersionRange { min: min.parse().ok(), max: max.parse().ok(), exclusive_max: None }
    }

    #[test]
    fn intersection_has_the_stricter_bounds() {
        let intersection = create_range("2.7", "3").intersect_range(create_range("3.5", "3.12"));
        assert_eq!(intersection, Some(create_range("3.5", "3.12")));
        assert_eq!(create_range("", "2").intersect_range(create_range("3", "")), None);
    }
}
