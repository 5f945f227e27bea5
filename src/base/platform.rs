//! Operating systems and CPU architectures.

use super::string_enum::string_enum;

string_enum! {
    /// An operating system. This is a run-time value rather than a `cfg`, so that the logic for any
    /// system runs on every other.
    pub enum Os: "operating system" {
        Windows = "windows",
        Linux = "linux",
        Macos = "macos",
    }
}

impl Os {
    pub fn get_display_name(self) -> &'static str {
        match self {
            Self::Windows => "Windows",
            Self::Linux => "Linux",
            Self::Macos => "macOS",
        }
    }

    /// Returns the separator between the entries of `PATH`.
    pub fn get_path_list_separator(self) -> char {
        if self == Self::Windows { ';' } else { ':' }
    }

    /// Returns `stem`, with `.exe` appended on Windows.
    pub fn format_executable_name(self, stem: &str) -> String {
        if self == Self::Windows { format!("{stem}.exe") } else { stem.to_owned() }
    }
}

string_enum! {
    /// The CPU architecture of a machine or a binary.
    pub enum Cpu: "CPU architecture" {
        X64 = "x64",
        X86 = "x86",
        Arm64 = "arm64",
        Arm = "arm",
        Ppc64 = "ppc64",
    }
}

impl Cpu {
    /// Parses a target triple, or only its architecture field.
    pub fn from_triple(triple: &str) -> Option<Self> {
        match triple.split('-').next()? {
            "x86_64" | "amd64" | "x64" => Some(Self::X64),
            "x86" | "i386" | "i586" | "i686" | "mingw32" => Some(Self::X86),
            "aarch64" | "arm64" => Some(Self::Arm64),
            name if name.starts_with("arm") => Some(Self::Arm),
            name if name.starts_with("powerpc64") || name.starts_with("ppc64") => Some(Self::Ppc64),
            _ => None,
        }
    }

    pub fn get_pointer_width(self) -> u8 {
        match self {
            Self::X86 | Self::Arm => 32,
            Self::X64 | Self::Arm64 | Self::Ppc64 => 64,
        }
    }

    /// Returns the name of Debian's multiarch subdirectory for headers and libraries.
    pub fn get_multiarch_triple(self) -> &'static str {
        match self {
            Self::X64 => "x86_64-linux-gnu",
            Self::X86 => "i386-linux-gnu",
            Self::Arm64 => "aarch64-linux-gnu",
            Self::Arm => "arm-linux-gnueabihf",
            Self::Ppc64 => "powerpc64le-linux-gnu",
        }
    }
}
