//! Quoting of shell arguments.

/// Returns `text` as one POSIX shell argument, in single quotes if it needs quoting.
pub fn quote_posix(text: &str) -> String {
    let is_shell_safe = !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+.,/:@=".contains(&byte));
    if is_shell_safe { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// Formats `option` and `value` for pasting into a shell.
///
/// Prefers double quotes, which every shell accepts. Uses single quotes if a POSIX shell would
/// expand part of `value`, unless a backslash indicates that `value` is for Windows.
pub fn format_cli_option(option: &str, value: impl ToString) -> String {
    let value = value.to_string();
    if value.chars().all(|c| c.is_alphanumeric() || r"=@.,+-_/\:".contains(c)) {
        format!("{option} {value}")
    } else if value.contains(['$', '`', '"', '!']) && !value.contains('\\') {
        format!("{option} {}", quote_posix(&value))
    } else {
        format!("{option} \"{value}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cli_option_is_quoted_only_if_necessary() {
        for (value, expected) in [
            ("cuda=12.4", "-s cuda=12.4"),
            (r"cuda=C:\My CUDA$", r#"-s "cuda=C:\My CUDA$""#),
            ("define.R=$ORIGIN", "-s 'define.R=$ORIGIN'"),
        ] {
            assert_eq!(format_cli_option("-s", value), expected);
        }
    }
}
