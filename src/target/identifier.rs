//! Names that are safe to write into scripts unquoted.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use crate::base::{ParseError, impl_serde_via_string};

/// The name of a variable or macro: `[A-Za-z_][A-Za-z0-9_]*`.
#[derive(Debug, Clone, PartialEq)]
pub struct Identifier(String);

impl Identifier {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Identifier {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_alphanumeric = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if is_alphanumeric && text.starts_with(|first: char| !first.is_ascii_digit()) {
            return Ok(Self(text.to_owned()));
        }
        Err(ParseError(format!(
            "invalid identifier `{text}`: expected a letter or `_`, then letters, digits or `_`"
        )))
    }
}

impl Deref for Identifier {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Identifier {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self)
    }
}

impl_serde_via_string!(Identifier);
