//! Macros for types that are parsed from and serialized as strings.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use super::parse_error::ParseError;

/// Deserializes a `T` with `FromStr`, from a string or an unquoted integer.
pub struct FromStrVisitor<T>(pub PhantomData<T>);

impl<T: FromStr<Err = ParseError>> serde::de::Visitor<'_> for FromStrVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a quoted string")
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: serde::de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

/// Implements `Serialize` with `Display`, `Deserialize` with `FromStr`, and `JsonSchema`. The
/// optional second argument replaces the default schema.
macro_rules! impl_serde_via_string {
    ($name:ty) => {
        $crate::base::impl_serde_via_string!($name, { "type": ["string", "number"] });
    };
    ($name:ty, $schema:tt) => {
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer
                    .deserialize_any($crate::base::FromStrVisitor(std::marker::PhantomData))
            }
        }
    };
}

/// Declares an enum whose variants have fixed names in files and on the command line. The literal
/// after the type name is the noun in the "unknown ..." error message.
macro_rules! string_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident: $noun:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)+];
            pub const NAMES: &[&'static str] = &[$($text,)+];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::base::ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Self::ALL
                    .iter()
                    .copied()
                    .find(|value| $crate::base::eq_normalized(value.as_str(), text.trim()))
                    .ok_or_else(|| {
                        $crate::base::ParseError::from_unknown_value($noun, text, Self::NAMES)
                    })
            }
        }

        $crate::base::impl_serde_via_string!($name, { "enum": [$($text,)+] });
    };
}

pub(crate) use {impl_serde_via_string, string_enum};

#[cfg(test)]
mod tests {
    use crate::base::platform::Os;

    #[test]
    fn parsing_ignores_case_and_whitespace() {
        assert_eq!(" Windows".parse(), Ok(Os::Windows));
    }

    #[test]
    fn error_lists_the_variants() {
        assert_eq!(
            "plan9".parse::<Os>().unwrap_err().0,
            "unknown operating system `plan9`. Choose from: windows, linux, macos."
        );
    }
}
