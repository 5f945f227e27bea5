//! CMake's boolean values.

use crate::base::eq_normalized;

/// Parses a boolean constant of CMake, ignoring case and surrounding whitespace.
pub fn parse_cmake_bool(text: &str) -> Option<bool> {
    if eq_any_constant(text.trim(), &["1", "on", "yes", "true", "y"]) {
        Some(true)
    } else if eq_any_constant(text.trim(), &["0", "off", "no", "false", "n"]) {
        Some(false)
    } else {
        None
    }
}

/// Returns whether `expected` and `actual` are equal as normalized strings or as booleans.
pub fn eq_cmake_value(expected: &str, actual: &str) -> bool {
    eq_normalized(expected, actual.trim())
        || parse_cmake_bool(expected).is_some_and(|value| parse_cmake_bool(actual) == Some(value))
}

/// Returns whether CMake's `if(VARIABLE)` is true for a variable with this `value`.
pub fn is_cmake_truthy(value: &str) -> bool {
    !eq_any_constant(value, &["", "ignore", "notfound"])
        && !value.ends_with("-NOTFOUND")
        && parse_cmake_bool(value) != Some(false)
}

fn eq_any_constant(text: &str, constants: &[&str]) -> bool {
    constants.iter().any(|constant| eq_normalized(constant, text))
}
