//! Compute capabilities of GPUs, the architectures that nvcc compiles for, and their compatibility.

use std::fmt;
use std::str::FromStr;

use super::parse_error::ParseError;
use super::string_enum::impl_serde_via_string;

/// A compute capability in nvcc's notation: 86 is 8.6 and 120 is 12.0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComputeCapability(pub u16);

impl ComputeCapability {
    /// Returns whether nvcc has a `compute_XY` for this capability. There is no `compute_21`: those
    /// GPUs use `compute_20`.
    pub fn has_virtual_arch(self) -> bool {
        self.0 != 21
    }

    pub fn get_major(self) -> u16 {
        self.0 / 10
    }

    /// Returns whether machine code built for `self` runs on `gpu`, which requires the same major
    /// version and an equal or higher minor version.
    pub fn is_binary_compatible_with(self, gpu: Self) -> bool {
        self.get_major() == gpu.get_major() && self <= gpu
    }
}

impl FromStr for ComputeCapability {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let digits = match text.trim().split_once('.') {
            Some((major, minor)) if minor.len() == 1 => format!("{major}{minor}"),
            Some(_) => String::new(),
            None => text.trim().to_owned(),
        };
        match digits.parse() {
            // Reject 10 to 19 without a dot: `12` more likely means 12.0 than 1.2.
            Ok(number @ 20..=999) if !digits.starts_with('+') => Ok(Self(number)),
            Ok(number @ 10..20) if text.contains('.') => Ok(Self(number)),
            _ => Err(ParseError(format!(
                "invalid compute capability `{text}`: expected a value such as 8.6 or 86"
            ))),
        }
    }
}

impl fmt::Display for ComputeCapability {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.get_major(), self.0 % 10)
    }
}

impl_serde_via_string!(ComputeCapability);

/// The suffix of an architecture, which enables additional instructions but runs on fewer GPUs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ArchSuffix {
    /// No suffix.
    Baseline,
    /// `90a`: runs only on this compute capability.
    ArchSpecific,
    /// `100f`: runs on this and later compute capabilities of the same major version.
    FamilySpecific,
}

/// An entry of an architecture list. It produces machine code and, with `+ptx`, PTX for newer GPUs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CudaArch {
    pub capability: ComputeCapability,
    pub suffix: ArchSuffix,
    pub has_ptx: bool,
}

/// The kind of embedded code that a GPU executes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CodeKind {
    MachineCode,
    /// JIT-compiled by the driver when the program first starts.
    Ptx,
}

impl CudaArch {
    pub fn from_capability(capability: ComputeCapability) -> Self {
        Self { capability, suffix: ArchSuffix::Baseline, has_ptx: false }
    }

    pub fn with_ptx(self) -> Self {
        Self { has_ptx: true, ..self }
    }

    /// Returns the number and suffix that follow `sm_` or `compute_`, such as `90a`.
    pub fn format_code(self) -> String {
        let suffix = match self.suffix {
            ArchSuffix::Baseline => "",
            ArchSuffix::ArchSpecific => "a",
            ArchSuffix::FamilySpecific => "f",
        };
        format!("{}{suffix}", self.capability.0)
    }

    /// Returns the kind of code that `gpu` executes, or `None` if this entry does not support
    /// `gpu`.
    pub fn get_code_kind_for(self, gpu: ComputeCapability) -> Option<CodeKind> {
        match self.suffix {
            ArchSuffix::ArchSpecific => (self.capability == gpu).then_some(CodeKind::MachineCode),
            _ if self.capability.is_binary_compatible_with(gpu) => Some(CodeKind::MachineCode),
            ArchSuffix::Baseline if self.has_ptx && self.capability <= gpu => Some(CodeKind::Ptx),
            _ => None,
        }
    }

    /// Returns nvcc's `-gencode` flags for this entry.
    pub fn format_gencode_flags(self) -> Vec<String> {
        let code = self.format_code();
        let mut flags = vec![format!("-gencode=arch=compute_{code},code=sm_{code}")];
        if self.has_ptx {
            flags.push(format!("-gencode=arch=compute_{code},code=compute_{code}"));
        }
        flags
    }

    /// Parses a non-empty list that is separated by commas, semicolons or spaces, and
    /// normalizes it.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, ParseError> {
        let entries = text.split([',', ';', ' ', '\t']).filter(|entry| !entry.is_empty());
        let archs: Vec<Self> = entries.map(str::parse).collect::<Result<_, _>>()?;
        if archs.is_empty() {
            return Err(ParseError("the architecture list is empty".into()));
        }
        Ok(Self::normalize_arch_list(archs))
    }

    /// Sorts `archs` and merges duplicates. A merged entry has PTX if any duplicate had it.
    pub fn normalize_arch_list(mut archs: Vec<Self>) -> Vec<Self> {
        archs.sort_by_key(|arch| (arch.capability, arch.suffix, !arch.has_ptx));
        archs.dedup_by_key(|arch| (arch.capability, arch.suffix));
        archs
    }
}

impl FromStr for CudaArch {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let lowercase = text.trim().to_ascii_lowercase();
        let mut code = lowercase.as_str();
        let mut has_ptx = false;
        // nvcc's `compute_86` and CMake's `86-virtual` both request PTX.
        for (prefix, implies_ptx) in [("sm_", false), ("sm", false), ("compute_", true)] {
            if let Some(stripped) = code.strip_prefix(prefix) {
                code = stripped;
                has_ptx = implies_ptx;
            }
        }
        for (suffix, implies_ptx) in [("+ptx", true), ("-virtual", true), ("-real", false)] {
            if let Some(stripped) = code.strip_suffix(suffix) {
                code = stripped;
                has_ptx |= implies_ptx;
            }
        }
        let (number, suffix) = if let Some(number) = code.strip_suffix('a') {
            (number, ArchSuffix::ArchSpecific)
        } else if let Some(number) = code.strip_suffix('f') {
            (number, ArchSuffix::FamilySpecific)
        } else {
            (code, ArchSuffix::Baseline)
        };
        let capability = number.parse().map_err(|_| {
            ParseError(format!(
                "invalid CUDA architecture `{text}`: expected a value such as 86, 8.9+ptx or sm_90a"
            ))
        })?;
        Ok(Self { capability, suffix, has_ptx })
    }
}

impl fmt::Display for CudaArch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut code = self.format_code();
        // `13` is rejected as ambiguous, so only `1.3` round-trips.
        if self.capability.get_major() == 1 {
            code.insert(1, '.');
        }
        write!(f, "{code}{}", if self.has_ptx { "+ptx" } else { "" })
    }
}

impl_serde_via_string!(CudaArch);

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn normalize_list(text: &str) -> String {
        CudaArch::parse_list(text).unwrap().into_iter().join(",")
    }

    #[test]
    fn parses_every_architecture_notation() {
        for text in ["86", "8.6", "sm_86", "SM_86", "sm86", "86-real", " 86 ; 8.6,"] {
            assert_eq!(normalize_list(text), "86", "{text}");
        }
        for text in ["86+ptx", "8.6+PTX", "compute_86", "86-virtual", "86 86+ptx"] {
            assert_eq!(normalize_list(text), "86+ptx", "{text}");
        }
        assert_eq!(normalize_list("12.0f;sm_90a 75"), "75,90a,120f");
    }

    #[test]
    fn rejects_malformed_architectures() {
        for text in ["", "8", "12", "8.66", "ampere", "86+", "+86", "1000", "90af"] {
            assert!(CudaArch::parse_list(text).is_err(), "{text}");
        }
    }

    #[test]
    fn only_ptx_is_compatible_across_major_versions() {
        for (text, gpu, expected) in [
            ("80", 86, Some(CodeKind::MachineCode)),
            ("86", 80, None),
            ("80", 90, None),
            ("80+ptx", 90, Some(CodeKind::Ptx)),
            ("100+ptx", 90, None),
            ("90a+ptx", 100, None),
            ("100f", 103, Some(CodeKind::MachineCode)),
            ("100f+ptx", 120, None),
        ] {
            let arch: CudaArch = text.parse().unwrap();
            assert_eq!(arch.get_code_kind_for(ComputeCapability(gpu)), expected, "{text} on {gpu}");
        }
    }
}
