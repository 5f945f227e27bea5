//! Normalizes logs and patterns, so that matching ignores what consoles, build tools and web pages
//! change.
//!
//! Whitespace is removed, so a wrapped or joined line equals the original. Quotation marks and
//! non-ASCII bytes are removed because they vary by locale and code page. ANSI escape sequences and
//! line prefixes are removed as well. Letters become lowercase and backslashes become slashes.

const ESCAPE_BYTE: u8 = 0x1b;

/// Maps each byte to its normalized form, or to zero if it is removed.
const NORMALIZATION_TABLE: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = b'!';
    while byte <= b'~' {
        table[byte as usize] = match byte {
            b'"' | b'\'' | b'`' => 0,
            b'\\' => b'/',
            other => other.to_ascii_lowercase(),
        };
        byte += 1;
    }
    table
};

/// Bounds the cost of [`NormalizedText::to_raw_offset`], even for input without line breaks.
const MAX_RUN_LENGTH: usize = 512;

/// The number of prefixes that a line can have, as in `1> [CMake] `.
const MAX_LINE_PREFIX_COUNT: usize = 4;

pub fn normalize_pattern(text: &str) -> Vec<u8> {
    text.bytes()
        .map(|byte| NORMALIZATION_TABLE[usize::from(byte)])
        .filter(|&byte| byte != 0)
        .collect()
}

/// The start of a run: a part of the input that contains no line break or escape sequence.
#[derive(Clone, Copy, Default)]
struct RunStart {
    normalized_offset: usize,
    raw_offset: usize,
}

/// A normalized block of a log, with a mapping between its offsets and those of the raw bytes.
#[derive(Default)]
pub struct NormalizedText {
    pub text: Vec<u8>,
    runs: Vec<RunStart>,
}

impl NormalizedText {
    /// Replaces the contents with the normalized form of `raw_bytes`.
    pub fn normalize_bytes(&mut self, raw_bytes: &[u8]) {
        self.text.resize(raw_bytes.len() + 1, 0);
        self.runs.clear();
        let mut raw_offset = get_line_prefix_length(raw_bytes);
        let mut length = 0;
        while raw_offset < raw_bytes.len() {
            let chunk = &raw_bytes[raw_offset..raw_bytes.len().min(raw_offset + MAX_RUN_LENGTH)];
            let run = &chunk[..memchr::memchr2(b'\n', ESCAPE_BYTE, chunk).unwrap_or(chunk.len())];
            self.runs.push(RunStart { normalized_offset: length, raw_offset });
            // Branchless, which is several times as fast: a removed byte is written, then
            // overwritten by the next one.
            for &byte in run {
                self.text[length] = NORMALIZATION_TABLE[usize::from(byte)];
                length += usize::from(NORMALIZATION_TABLE[usize::from(byte)] != 0);
            }
            raw_offset += run.len();
            raw_offset += match chunk.get(run.len()) {
                Some(b'\n') => 1 + get_line_prefix_length(&raw_bytes[raw_offset + 1..]),
                Some(_) => get_ansi_escape_length(&raw_bytes[raw_offset..]),
                None => 0,
            };
        }
        self.text.truncate(length);
    }

    /// Returns the offset in `raw_bytes` of the byte at `normalized_offset`.
    pub fn to_raw_offset(&self, raw_bytes: &[u8], normalized_offset: usize) -> usize {
        let next_index =
            self.runs.partition_point(|run| run.normalized_offset <= normalized_offset);
        let run = self.runs.get(next_index.saturating_sub(1)).copied().unwrap_or_default();
        (run.raw_offset..raw_bytes.len())
            .filter(|&offset| NORMALIZATION_TABLE[usize::from(raw_bytes[offset])] != 0)
            .nth(normalized_offset - run.normalized_offset)
            .unwrap_or(raw_bytes.len())
    }

    /// Returns the offset in `self.text` of the first run that starts at or after `raw_offset`.
    pub fn to_normalized_offset(&self, raw_offset: usize) -> usize {
        let index = self.runs.partition_point(|run| run.raw_offset < raw_offset);
        self.runs.get(index).map_or(self.text.len(), |run| run.normalized_offset)
    }
}

/// Returns the length of the ANSI control sequence that `bytes` starts with, or 1 if its first
/// byte, `ESC`, does not start one.
fn get_ansi_escape_length(bytes: &[u8]) -> usize {
    let [_, b'[', parameters @ ..] = bytes else { return 1 };
    let final_byte_index = parameters.iter().take(32).position(|byte| (b'@'..=b'~').contains(byte));
    final_byte_index.map_or(1, |index| index + 3)
}

/// Returns the length of the prefixes that MSBuild, an editor, Docker or a CI service added to
/// `line`.
fn get_line_prefix_length(line: &[u8]) -> usize {
    let count_bytes = |start: usize, predicate: fn(&u8) -> bool| {
        line.iter().skip(start).take(64).take_while(|byte| predicate(byte)).count()
    };
    let mut total_length = 0;
    for _ in 0..MAX_LINE_PREFIX_COUNT {
        let start = total_length + count_bytes(total_length, |byte| *byte == b' ');
        let length = match line.get(start) {
            // A tag such as `[build]`. make's `[100%]` is retained because patterns contain it.
            Some(b'[') => {
                let length = count_bytes(start, |byte| !b"]\n".contains(byte));
                let is_tag = line.get(start + length) == Some(&b']')
                    && !line[start..start + length].ends_with(b"%");
                if is_tag && length < 32 { length + 1 } else { 0 }
            }
            // MSBuild's `12>`, or a timestamp.
            Some(b'0'..=b'9') => {
                let length =
                    count_bytes(start, |byte| byte.is_ascii_digit() || b":.-+TZ".contains(byte));
                let is_timestamp = length >= 8 && line[start..start + length].contains(&b':');
                match line.get(start + length) {
                    Some(b'>') => length + 1,
                    Some(b' ') if is_timestamp => length,
                    _ => 0,
                }
            }
            // Docker's step number and elapsed time: `#8 12.34`.
            Some(b'#') if line.get(start + 1).is_some_and(u8::is_ascii_digit) => {
                let step_length = 1 + count_bytes(start + 1, u8::is_ascii_digit);
                let step_end = start + step_length;
                step_length
                    + count_bytes(step_end, |byte| *byte == b' ').min(1)
                    + count_bytes(step_end + 1, |byte| byte.is_ascii_digit() || *byte == b'.')
            }
            _ => 0,
        };
        if length == 0 {
            break;
        }
        total_length = (start + length).min(line.len());
    }
    total_length
}

/// Decodes `raw_bytes` for display or parsing. Removes ANSI escape sequences, and replaces tabs,
/// carriage returns and no-break spaces with spaces.
pub fn strip_ansi(raw_bytes: &[u8]) -> String {
    let mut bytes = Vec::new();
    let mut rest = raw_bytes;
    while let Some(offset) = memchr::memchr(ESCAPE_BYTE, rest) {
        bytes.extend(&rest[..offset]);
        rest = &rest[offset + get_ansi_escape_length(&rest[offset..])..];
    }
    bytes.extend(rest);
    String::from_utf8_lossy_owned(bytes).replace(['\t', '\r', '\u{a0}'], " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normalize_text(text: &str) -> NormalizedText {
        let mut normalized = NormalizedText::default();
        normalized.normalize_bytes(text.as_bytes());
        normalized
    }

    #[test]
    fn line_prefixes_escape_sequences_and_quotes_are_removed() {
        for text in [
            "No CUDA \u{2018}toolset\u{2019} 12.2",
            "12>  No CU\r\n12>  DA toolset\r\n12>  12.2",
            "2027-01-06T10:11:12.1234567Z No CUDA\n2027-01-06T10:11:12.1234567Z toolset 12.2",
            "1> [CMake] \x1b[1;31mNo\x1b[0m\x1b[K CUDA\n[10:11:12] toolset\n  12.2",
            "#8 12.34 No CUDA\n#8 12.35 toolset 12.2",
        ] {
            assert_eq!(normalize_text(text).text, b"nocudatoolset12.2", "{text}");
        }
    }

    #[test]
    fn normalized_offsets_map_to_raw_offsets() {
        let text = format!("3> a \x1b[1mb\n{} c", "x ".repeat(900));
        let raw_bytes = text.as_bytes();
        let normalized = normalize_text(&text);
        for (offset, &byte) in normalized.text.iter().enumerate() {
            assert_eq!(raw_bytes[normalized.to_raw_offset(raw_bytes, offset)], byte);
        }
    }
}
