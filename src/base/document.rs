//! Parsing of user-editable TOML files: presets, machine files, targets and stored state.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::input_error::InputError;
use super::parse_error::ParseError;

/// The version of every file format that this release reads and writes.
pub const FORMAT_VERSION: u32 = 1;

/// The size limit for an input file. A machine file with 1,000 installs is under 0.5 MB.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// The contents of a file, with the name that identifies it in error messages.
#[derive(Debug, Clone)]
pub struct TextDocument {
    pub name: String,
    pub text: String,
}

impl TextDocument {
    pub fn new(name: impl fmt::Display, text: impl Into<String>) -> Self {
        Self { name: name.to_string(), text: text.into() }
    }

    /// Returns `NAME:LINE` for the start of the byte range `span`.
    pub fn format_location(&self, span: Range<usize>) -> String {
        let line = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        format!("{}:{line}", self.name)
    }

    pub fn create_error_at(&self, span: Range<usize>, message: impl fmt::Display) -> InputError {
        InputError::new(self.format_location(span), message)
    }

    /// Parses the top-level table and checks its `format` key. Keys are converted to lowercase,
    /// except inside `case_sensitive_tables`, and floats are converted to their source text.
    pub fn parse_table(
        &self,
        case_sensitive_tables: &[&str],
    ) -> Result<Spanned<DeTable<'_>>, InputError> {
        let mut table =
            DeTable::parse(&self.text).map_err(|error| self.convert_toml_error(&error))?;
        self.normalize_table(table.get_mut(), KeyCase::Lowercase { case_sensitive_tables })?;
        self.check_format_version(table.get_ref())?;
        Ok(table)
    }

    /// Deserializes the result of [`Self::parse_table`].
    pub fn parse_as<T: DeserializeOwned>(
        &self,
        case_sensitive_tables: &[&str],
    ) -> Result<T, InputError> {
        let table = self.parse_table(case_sensitive_tables)?;
        T::deserialize(toml::Deserializer::from(table))
            .map_err(|error| self.convert_toml_error(&error))
    }

    fn check_format_version(&self, table: &DeTable) -> Result<(), InputError> {
        let Some(format) = table.get("format") else {
            let message = format!("the file must begin with `format = {FORMAT_VERSION}`");
            return Err(self.create_error_at(0..0, message));
        };
        let source_text = self.text.get(format.span()).unwrap_or_default();
        let message = match source_text.trim_matches(['"', '\'']).parse::<u32>() {
            Ok(FORMAT_VERSION) if format.get_ref().is_integer() => return Ok(()),
            Ok(version) if version > FORMAT_VERSION => format!(
                "format {version} requires a newer toolfit; this release supports format \
                 {FORMAT_VERSION}"
            ),
            _ => format!("invalid format `{source_text}`: expected `format = {FORMAT_VERSION}`"),
        };
        Err(self.create_error_at(format.span(), message))
    }

    fn normalize_table(&self, table: &mut DeTable, key_case: KeyCase) -> Result<(), InputError> {
        for (mut key, mut value) in std::mem::take(table) {
            key_case.normalize_key(key.get_mut());
            self.normalize_value(value.get_mut(), key_case.enter_table(key.get_ref()))?;
            if table.contains_key(&key) {
                let message = format!("duplicate key `{}`", key.get_ref());
                return Err(self.create_error_at(key.span(), message));
            }
            table.insert(key, value);
        }
        Ok(())
    }

    fn normalize_value(&self, value: &mut DeValue, key_case: KeyCase) -> Result<(), InputError> {
        match value {
            // As a float, version 1.10 would become 1.1.
            DeValue::Float(number) => *value = DeValue::String(number.as_str().to_owned().into()),
            DeValue::Table(table) => self.normalize_table(table, key_case)?,
            DeValue::Array(items) => {
                for item in items.iter_mut() {
                    self.normalize_value(item.get_mut(), key_case)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn convert_toml_error(&self, error: &toml::de::Error) -> InputError {
        let span = error.span().unwrap_or_default();
        let previous_newline = self.text.get(..span.start).and_then(|text| text.rfind('\n'));
        let line_start = previous_newline.map_or(0, |offset| offset + 1);
        let line = self.text[line_start..].lines().next().unwrap_or_default();
        self.create_error_at(span, explain_toml_error(error.message(), line))
    }
}

/// How the keys of a table are normalized.
#[derive(Clone, Copy)]
enum KeyCase<'a> {
    Lowercase { case_sensitive_tables: &'a [&'a str] },
    Preserve,
}

impl KeyCase<'_> {
    fn normalize_key(self, key: &mut Cow<'_, str>) {
        let Self::Lowercase { case_sensitive_tables } = self else { return };
        if !key.contains(char::is_uppercase) {
            return;
        }
        // The quoted key `"define.Name"` is equivalent to the dotted key `define.Name`.
        let normalized = if let Some((table_name, subkey)) = key.split_once('.')
            && let table_name = table_name.to_lowercase()
            && case_sensitive_tables.contains(&table_name.as_str())
        {
            format!("{table_name}.{subkey}")
        } else {
            key.to_lowercase()
        };
        *key = normalized.into();
    }

    /// Returns the mode for the keys of the nested table `name`.
    fn enter_table(self, name: &str) -> Self {
        match self {
            Self::Lowercase { case_sensitive_tables } if case_sensitive_tables.contains(&name) => {
                Self::Preserve
            }
            _ => self,
        }
    }
}

/// Replaces the parser's `message` with a more specific one if `line` contains a common mistake.
fn explain_toml_error(message: &str, line: &str) -> String {
    // serde quotes the unknown key in backticks, followed by each valid key.
    let mut quoted_keys = message.split('`').skip(1).step_by(2);
    if message.starts_with("unknown field")
        && let Some(unknown_key) = quoted_keys.next()
    {
        return ParseError::from_unknown_value("key", unknown_key, quoted_keys).0;
    }
    let explanation = if line.contains(['“', '”', '‘', '’']) {
        "curly quotation marks are not valid in TOML. Use \" or '"
    } else if line.contains('\u{a0}') {
        "a no-break space (U+00A0, often copied from a web page) is not TOML whitespace"
    } else if line.starts_with("```") {
        "``` is a Markdown code fence, not TOML. Remove the opening and closing fences"
    } else if line.contains('\\') && (message.contains("escape") || message.contains("unicode")) {
        r"a backslash in double quotes starts an escape sequence. Use single quotes: 'C:\CUDA'"
    } else if message.contains("float") {
        "a version with more than one dot must be quoted: \"12.4.1\""
    } else {
        message
    };
    explanation.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::path::HostPath;
    use crate::base::version::Version;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct SampleFile {
        format: u32,
        version: Option<Version>,
        path: Option<HostPath>,
    }

    fn parse_sample(text: &str) -> Result<SampleFile, InputError> {
        TextDocument::new("a.toml", text).parse_as(&[])
    }

    #[test]
    fn unquoted_version_keeps_trailing_zeros() {
        let sample = parse_sample("FORMAT = 1\r\nVersion = 1.10\r\npath = 'C:\\x'").unwrap();
        assert_eq!(sample.format, 1);
        assert_eq!(sample.version.unwrap().to_string(), "1.10");
        assert_eq!(sample.path, Some(HostPath::new("C:/x")));
    }

    #[test]
    fn errors_report_the_line_and_the_cause() {
        for (text, expected) in [
            (
                "format = 1\n\nverison = 3",
                "a.toml:3: unknown key `verison`. Did you mean `version`?",
            ),
            ("format = 1\npath = \"C:\\CUDA\"", "a.toml:2: a backslash in double quotes"),
            ("format = 1\npath = \"C:\\Users\"", "a.toml:2: a backslash in double quotes"),
            ("format = 1\npath = \"C:\\tools\"", "in single quotes"),
            ("format = 1\nversion = 12.4.1", "a.toml:2: a version with more than one dot"),
            ("format = 1\nversion = “12”", "a.toml:2: curly quotation marks"),
            ("format = 1\nversion = 1\nVersion = 2", "a.toml:3: duplicate key `version`"),
            ("format = 2\nnew = true", "a.toml:1: format 2 requires a newer toolfit"),
            ("version = 1", "a.toml:1: the file must begin with `format = 1`"),
        ] {
            let message = parse_sample(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
