//! The value of a component's setting, such as `cuda=12.4`.

use std::fmt;

use super::pin::Pin;
use crate::base::{ParseError, eq_normalized};
use crate::component::{Component, Install};

/// Whether to use a component, and which install of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum ComponentRequest {
    /// Use the component if a compatible install exists and the build benefits from it.
    #[default]
    Auto,
    /// Require any install.
    On,
    Off,
    /// Require an install that matches the pin.
    Pin(Pin),
}

impl ComponentRequest {
    pub fn parse_for_component(component: Component, text: &str) -> Result<Self, ParseError> {
        let matches_any = |keywords: &[&str]| keywords.iter().any(|word| eq_normalized(word, text));
        if matches_any(&["auto"]) {
            Ok(Self::Auto)
        } else if matches_any(&["on", "true", "yes"]) {
            Ok(Self::On)
        } else if !matches_any(&["off", "false", "no", "none"]) {
            Pin::parse_for_component(component, text).map(Self::Pin)
        } else if component == Component::Compiler {
            Err(ParseError("`compiler` cannot be off: every build requires a compiler".into()))
        } else {
            Ok(Self::Off)
        }
    }

    pub fn is_required(&self) -> bool {
        matches!(self, Self::On | Self::Pin(_))
    }

    /// Returns the request that selects the kind and `major.minor` version of `install` on any
    /// machine.
    pub fn from_install(install: &dyn Install) -> Self {
        let version = install.get_version().map(|version| version.truncate_parts(2));
        Pin::Spec { kind: install.get_kind_name(), version }.into()
    }
}

impl From<Pin> for ComponentRequest {
    /// A pin without a kind or a version matches any install, so it is equivalent to `on`.
    fn from(pin: Pin) -> Self {
        match pin {
            Pin::Spec { kind: None, version: None } => Self::On,
            pin => Self::Pin(pin),
        }
    }
}

impl fmt::Display for ComponentRequest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::On => f.write_str("on"),
            Self::Off => f.write_str("off"),
            Self::Pin(pin) => pin.fmt(f),
        }
    }
}
