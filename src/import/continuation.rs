//! Line continuation in Makefiles and batch files.

/// One or more physical lines, joined.
pub struct LogicalLine {
    /// The number of the first physical line, starting at 1.
    pub number: usize,
    pub text: String,
}

/// Splits `text` into lines, and joins each line that ends with `continuation_char` to the next.
pub fn join_continuation_lines(text: &str, continuation_char: char) -> Vec<LogicalLine> {
    let mut lines: Vec<LogicalLine> = Vec::new();
    let mut is_continuation = false;
    for (line, number) in text.lines().zip(1..) {
        let stripped = line.trim_end().strip_suffix(continuation_char);
        let content = stripped.unwrap_or(line);
        if is_continuation && let Some(previous) = lines.last_mut() {
            previous.text.extend([" ", content]);
        } else {
            lines.push(LogicalLine { number, text: content.to_owned() });
        }
        is_continuation = stripped.is_some();
    }
    lines
}
