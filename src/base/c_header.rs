//! Extracts macro definitions from a C header without running a preprocessor.

use itertools::Itertools;

use super::version::Version;

const BLANKS: [char; 2] = [' ', '\t'];

/// Returns the replacement text of the first `#define name`, up to the end of its line.
pub fn find_define<'a>(header: &'a str, name: &str) -> Option<&'a str> {
    header.match_indices(name).find_map(|(offset, _)| {
        let preceding = strip_define_directive(&header[..offset])?;
        let following = &header[offset + name.len()..];
        let starts_line = preceding.is_empty() || preceding.ends_with('\n');
        let is_whole_name = following.chars().next().is_none_or(|c| c.is_ascii_whitespace());
        (starts_line && is_whole_name).then(|| following.lines().next().unwrap_or_default().trim())
    })
}

/// Returns the first integer in the replacement text of the macro `name`.
pub fn parse_define_number(header: &str, name: &str) -> Option<u32> {
    Version::find_first_version(find_define(header, name)?).map(Version::get_major)
}

/// Returns the version whose parts are the values of the macros `names`, most significant first.
/// Undefined macros are skipped.
pub fn parse_define_version<S: AsRef<str>>(header: &str, names: &[S]) -> Option<Version> {
    let mut parts = names.iter().filter_map(|name| parse_define_number(header, name.as_ref()));
    parts.join(".").parse().ok()
}

/// Removes `#define ` and the blanks around it from the end of `text`.
fn strip_define_directive(text: &str) -> Option<&str> {
    let text = text.strip_suffix(BLANKS)?.trim_end_matches(BLANKS);
    let text = text.strip_suffix("define")?.trim_end_matches(BLANKS);
    Some(text.strip_suffix('#')?.trim_end_matches(BLANKS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ignores_comments_conditionals_and_longer_names() {
        let header =
            "// #define A 1\n#ifdef A\n#define AB 2\n# define  A\t(3) /* x */\r\n#define FLAG\n";
        assert_eq!(parse_define_number(header, "A"), Some(3));
        assert_eq!(find_define(header, "FLAG"), Some(""));
        assert_eq!(find_define(header, "B"), None);
    }
}
