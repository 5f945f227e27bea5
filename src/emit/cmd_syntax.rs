//! Escaping, encoding and line endings for cmd.exe.

use super::script::escape_characters;
use super::validate::UnrepresentableValue;
use crate::plan::RelocatableString;

/// The line length limit of cmd.exe, minus a margin for variable expansion.
const MAX_LINE_LENGTH: usize = 8191 - 1024;

/// The number of characters of an overlong line that the error shows.
const LINE_EXCERPT_LENGTH: usize = 80;

const ENABLE_UTF8_LINES: [&str; 3] = [
    "rem Switch to UTF-8, because some paths below contain non-ASCII characters.",
    r#"for /f "tokens=2 delims=:." %%C in ('chcp') do set "TF_CODE_PAGE=%%C""#,
    "chcp 65001 >nul",
];
const RESTORE_CODE_PAGE_LINE: &str = "chcp %TF_CODE_PAGE% >nul";

fn reject_double_quote(text: &str) -> Result<(), UnrepresentableValue> {
    if text.contains('"') {
        let reason = "cmd.exe cannot escape a double quote";
        return Err(UnrepresentableValue::new("A value in build_win.cmd", text, reason));
    }
    Ok(())
}

fn escape_percent_signs(text: &str) -> String {
    text.replace('%', "%%")
}

/// Escapes `text` for use between double quotes.
pub fn escape_cmd_quoted_text(text: &str) -> Result<String, UnrepresentableValue> {
    reject_double_quote(text)?;
    Ok(escape_percent_signs(text))
}

/// Renders `value` for use between double quotes.
pub fn render_cmd_value(value: &RelocatableString) -> Result<String, UnrepresentableValue> {
    reject_double_quote(&value.to_plain_string())?;
    Ok(value.render_segments(escape_percent_signs, |path| {
        // `\.` avoids a trailing backslash at a drive root, which would escape the closing quote.
        let path = if path.is_empty() { "." } else { path };
        format!(r"%TF_SOURCE%\{}", escape_percent_signs(&path.replace('/', r"\")))
    }))
}

/// Renders `path` with backslashes, for use between double quotes.
pub fn render_cmd_path(path: &RelocatableString) -> Result<String, UnrepresentableValue> {
    Ok(render_cmd_value(path)?.replace('/', r"\"))
}

/// Renders `value` as one command-line argument, quoted if necessary.
fn render_cmd_argument(value: &RelocatableString) -> Result<String, UnrepresentableValue> {
    let escaped = render_cmd_value(value)?;
    let is_safe_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./:".contains(&byte);
    if !escaped.is_empty() && escaped.bytes().all(is_safe_byte) {
        return Ok(escaped);
    }
    // Double the trailing backslashes, so that they do not escape the closing quote.
    let trailing_backslashes = &escaped[escaped.trim_end_matches('\\').len()..];
    Ok(format!("\"{escaped}{trailing_backslashes}\""))
}

pub fn render_cmd_arguments(args: &[RelocatableString]) -> Result<String, UnrepresentableValue> {
    let args: Vec<String> = args.iter().map(render_cmd_argument).collect::<Result<_, _>>()?;
    Ok(args.join(" "))
}

pub fn render_echo_command(text: &str) -> Result<String, UnrepresentableValue> {
    Ok(format!("echo {}", escape_characters(&escape_cmd_quoted_text(text)?, "^&|<>()", '^')))
}

/// Concatenates `header`, `body` and `footer` into a batch file. The commands in `header` and
/// `footer` must be ASCII. If `body` is not, the code page is switched to UTF-8 for its duration.
pub fn assemble_batch_file(
    header: &[String],
    body: &[String],
    footer: &[String],
) -> Result<String, UnrepresentableValue> {
    let needs_utf8 = body.iter().any(|line| !line.is_ascii());
    let mut lines: Vec<&str> = header.iter().map(String::as_str).collect();
    if needs_utf8 {
        lines.extend(ENABLE_UTF8_LINES);
    }
    lines.extend(body.iter().map(String::as_str));
    if needs_utf8 {
        lines.push(RESTORE_CODE_PAGE_LINE);
    }
    lines.extend(footer.iter().map(String::as_str));

    let text = lines.join("\n") + "\n";
    if let Some(line) = text.lines().find(|line| line.len() > MAX_LINE_LENGTH) {
        let excerpt: String = line.chars().take(LINE_EXCERPT_LENGTH).collect();
        let reason = "it exceeds the line length limit of cmd.exe";
        return Err(UnrepresentableValue::new("A line of build_win.cmd", excerpt, reason));
    }
    // cmd.exe does not find labels reliably in a file with LF line endings.
    Ok(text.replace('\n', "\r\n"))
}

pub fn split_lines(text: &str) -> Vec<String> {
    text.lines().map(str::to_owned).collect()
}
