//! Decoding, sanitizing, joining and comparing text.

use std::borrow::Cow;
use std::fmt::Display;

/// Decodes `bytes` as UTF-16 if a byte order mark indicates it, and otherwise as lossy UTF-8.
pub fn decode_bytes(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Like [`decode_bytes`], but reuses the allocation if `bytes` is UTF-8 without a byte order mark.
pub fn decode_owned_bytes(bytes: Vec<u8>) -> String {
    match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => text,
        Ok(text) => decode_bytes(text.as_bytes()),
        Err(error) => decode_bytes(error.as_bytes()),
    }
}

/// Replaces control characters other than `\n` with U+FFFD, so that a terminal cannot interpret
/// them.
pub fn sanitize_control_chars(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && c != '\n';
    if text.contains(is_unsafe) { text.replace(is_unsafe, "\u{fffd}").into() } else { text.into() }
}

/// Joins `items` as an English list: `a`, `a and b`, `a, b and c`.
pub fn join_with_and<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Compares two names, ignoring ASCII case and treating `_` as `-`.
pub fn eq_normalized(left: &str, right: &str) -> bool {
    let normalize_byte = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    left.bytes().map(normalize_byte).eq(right.bytes().map(normalize_byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_order_mark_selects_the_encoding() {
        assert_eq!(decode_bytes(b"\xff\xfeo\0k\0"), "ok");
        assert_eq!(decode_bytes(b"\xef\xbb\xbfok"), "ok");
    }

    #[test]
    fn escape_character_is_replaced() {
        assert_eq!(sanitize_control_chars("a\x1b[2J\nb"), "a\u{fffd}[2J\nb");
    }
}
