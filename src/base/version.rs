//! Dotted version numbers. SemVer cannot represent `12.9`, `10.0.22621.0` or `535.104.05`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::parse_error::ParseError;
use super::string_enum::impl_serde_via_string;

const MAX_PARTS: usize = 5;

/// A version with one to five known parts. `Eq` and `Ord` treat the unknown parts as zero.
#[derive(Clone, Copy)]
pub struct Version {
    parts: [u32; MAX_PARTS],
    /// The digit count of each part, which preserves leading zeros (`391.05`). Zero if unknown.
    widths: [u8; MAX_PARTS],
}

impl Version {
    pub const fn new<const N: usize>(numbers: [u32; N]) -> Self {
        const { assert!(N >= 1 && N <= MAX_PARTS) };
        let mut version = Self { parts: [0; MAX_PARTS], widths: [0; MAX_PARTS] };
        let mut index = 0;
        while index < N {
            version.parts[index] = numbers[index];
            version.widths[index] = 1;
            index += 1;
        }
        version
    }

    /// Parses the version at the start of `text`, and returns it with the remaining text.
    pub fn split_prefix(text: &str) -> Option<(Self, &str)> {
        let mut version = Self { parts: [0; MAX_PARTS], widths: [0; MAX_PARTS] };
        let mut rest = text;
        for index in 0..MAX_PARTS {
            let separator = if index == 0 { "" } else { "." };
            let Some(part) = rest.strip_prefix(separator) else { break };
            let digit_count = part.bytes().take_while(u8::is_ascii_digit).count();
            if digit_count == 0 {
                break;
            }
            version.parts[index] = part[..digit_count].parse().ok()?;
            version.widths[index] = u8::try_from(digit_count).ok()?;
            rest = &part[digit_count..];
        }
        (version.get_precision() > 0).then_some((version, rest))
    }

    /// Parses the version at the start of `text`.
    pub fn parse_prefix(text: &str) -> Option<Self> {
        Self::split_prefix(text).map(|(version, _)| version)
    }

    /// Returns the first version that directly follows `marker` in `text`.
    pub fn parse_after(text: &str, marker: &str) -> Option<Self> {
        text.split(marker).skip(1).find_map(Self::parse_prefix)
    }

    /// Parses the version that starts at the first digit in `text`.
    pub fn find_first_version(text: &str) -> Option<Self> {
        Self::parse_prefix(text.trim_start_matches(|c: char| !c.is_ascii_digit()))
    }

    /// Returns the number of known parts.
    pub fn get_precision(self) -> usize {
        self.widths.iter().take_while(|&&width| width > 0).count()
    }

    pub fn get_major(self) -> u32 {
        self.parts[0]
    }

    pub fn get_minor(self) -> u32 {
        self.parts[1]
    }

    pub fn get_patch(self) -> u32 {
        self.parts[2]
    }

    /// Returns the first `count` parts, and at least the major version.
    pub fn truncate_parts(mut self, count: usize) -> Self {
        for index in count.max(1)..MAX_PARTS {
            self.parts[index] = 0;
            self.widths[index] = 0;
        }
        self
    }

    /// Compares whole parts: `12.4.1` starts with `12.4`, but `12.40` does not.
    pub fn starts_with(self, prefix: Self) -> bool {
        self.get_precision() >= prefix.get_precision() && self.matches_known_parts(prefix)
    }

    /// Returns whether the parts that are known in both versions are equal.
    pub fn matches_known_parts(self, other: Self) -> bool {
        self.compare_known_parts(other).is_eq()
    }

    /// Compares only the parts that are known in both: `10.1` is not older than `10.1.243`.
    pub fn is_older_than(self, min: Self) -> bool {
        self.compare_known_parts(min).is_lt()
    }

    /// Compares only the parts that are known in both: `14.2` is not newer than `14`.
    pub fn is_newer_than(self, max: Self) -> bool {
        self.compare_known_parts(max).is_gt()
    }

    fn compare_known_parts(self, other: Self) -> Ordering {
        let precision = self.get_precision().min(other.get_precision());
        self.parts[..precision].cmp(&other.parts[..precision])
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

impl Eq for Version {}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.parts.cmp(&other.parts)
    }
}

impl FromStr for Version {
    type Err = ParseError;

    /// Accepts and discards a leading `v` and a release tag such as `rc1` or `-dev`.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        match Self::split_prefix(text.trim().trim_start_matches(['v', 'V'])) {
            Some((version, suffix)) if suffix.is_empty() || is_release_tag(suffix) => Ok(version),
            _ => {
                Err(ParseError(format!("invalid version `{text}`: expected a value such as 12.4")))
            }
        }
    }
}

fn is_release_tag(suffix: &str) -> bool {
    let tag =
        suffix.trim_start_matches(['-', '+', '.']).trim_end_matches(|c: char| c.is_ascii_digit());
    ["a", "b", "rc", "alpha", "beta", "dev", "post"].contains(&tag)
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for index in 0..self.get_precision() {
            let separator = if index == 0 { "" } else { "." };
            let width = usize::from(self.widths[index]);
            write!(f, "{separator}{:0width$}", self.parts[index])?;
        }
        Ok(())
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl_serde_via_string!(Version);

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_version(text: &str) -> Version {
        text.parse().unwrap()
    }

    #[test]
    fn display_preserves_the_source_text() {
        for text in ["12", "1.10", "535.104.05", "10.0.22621.0"] {
            assert_eq!(parse_version(text).to_string(), text);
        }
    }

    #[test]
    fn discards_leading_v_and_release_tag() {
        assert_eq!(parse_version("V12.4").to_string(), "12.4");
        assert_eq!(parse_version("3.13.0rc1").to_string(), "3.13.0");
        assert_eq!(parse_version("4.0.0-rc2").to_string(), "4.0.0");
    }

    #[test]
    fn rejects_malformed_versions() {
        for text in ["", "new", "12,4", "12.", "12.x", "99999999999", "1.2.3.4.5.6"] {
            assert!(text.parse::<Version>().is_err(), "{text}");
        }
    }

    #[test]
    fn prefix_matches_whole_parts() {
        assert!(parse_version("12.4.1").starts_with(parse_version("12.4")));
        assert!(!parse_version("12.40").starts_with(parse_version("12.4")));
        assert!(!parse_version("12.4").starts_with(parse_version("12.4.1")));
    }

    #[test]
    fn bounds_ignore_unknown_parts() {
        assert!(!parse_version("10.1").is_older_than(parse_version("10.1.243")));
        assert!(parse_version("10.1.105").is_older_than(parse_version("10.1.243")));
        assert!(!parse_version("14.2").is_newer_than(parse_version("14")));
        assert!(parse_version("15.0").is_newer_than(parse_version("14")));
    }

    #[test]
    fn finds_version_in_program_output() {
        assert_eq!(
            Version::parse_after("Version: release 12.9, V12.9.86", ", V"),
            Some(parse_version("12.9.86"))
        );
        assert_eq!(Version::find_first_version("GNU Make 4.3"), Some(parse_version("4.3")));
    }
}
