//! Reading and writing machine files.

use itertools::Itertools;

use super::gpu::Gpu;
use super::inventory::Machine;
use crate::base::{Asset, HostPath, InputError, TextDocument, list_assets};
use crate::component::Compiler;

/// The tables of a machine file whose keys are data, and therefore keep their letter case.
const CASE_SENSITIVE_TABLES: &[&str] = &["environment", "packages", "places", "missing"];

/// Returns the built-in example machine files.
pub fn list_example_machines() -> Vec<Asset> {
    list_assets("machines")
}

impl Machine {
    pub fn from_document(document: &TextDocument) -> Result<Self, InputError> {
        let mut machine: Self = document.parse_as(CASE_SENSITIVE_TABLES)?;
        machine.gpus.iter_mut().flatten().for_each(Gpu::infer_missing_fields);
        machine.compilers.iter_mut().flatten().for_each(Compiler::normalize_msvc_version);
        Ok(machine)
    }

    /// Serializes the machine for sharing, with every occurrence of the directory `home` redacted.
    pub fn to_shareable_toml(&self, home: Option<&HostPath>) -> Result<String, toml::ser::Error> {
        let mut table = toml::Value::try_from(self)?;
        if let Some(home) = home.filter(|home| home.get_parent().is_some()) {
            redact_home_in_value(&mut table, home, &build_home_placeholder(home));
        }
        toml::to_string(&table)
    }
}

/// Returns an anonymous replacement for `home`. Rules check paths for spaces, punctuation and
/// non-ASCII characters, so the replacement contains the same classes of character as `home`.
fn build_home_placeholder(home: &HostPath) -> HostPath {
    let text: String = home.get_components().collect();
    let special_chars: String = text
        .chars()
        .filter(|&c| (c == ' ' || c.is_ascii_punctuation()) && !"._-".contains(c))
        .sorted_unstable()
        .dedup()
        .collect();
    let mut user_name = if text.is_ascii() { "USER" } else { "USÉR" }.to_owned();
    if !special_chars.is_empty() {
        user_name += &format!("{special_chars}NAME");
    }
    let users_dir = if home.is_windows() { "Users" } else { "home" };
    home.get_root().join_path(users_dir).join_path(user_name)
}

fn redact_home_in_value(value: &mut toml::Value, home: &HostPath, placeholder: &HostPath) {
    match value {
        toml::Value::String(text) => *text = redact_home_in_text(text, home, placeholder),
        toml::Value::Array(items) => {
            for item in items {
                redact_home_in_value(item, home, placeholder);
            }
        }
        toml::Value::Table(table) => {
            for (_, item) in table {
                redact_home_in_value(item, home, placeholder);
            }
        }
        _ => {}
    }
}

fn redact_home_in_text(text: &str, home: &HostPath, placeholder: &HostPath) -> String {
    // Normalization preserves byte offsets, so a match also applies to `text`.
    let normalize_text = |text: &str| {
        if home.is_windows() {
            text.to_ascii_lowercase().replace('/', "\\")
        } else {
            text.to_owned()
        }
    };
    let is_name_character = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let mut redacted = String::new();
    let mut copied_length = 0;
    for (start, matched) in normalize_text(text).match_indices(&normalize_text(home.as_str())) {
        let end = start + matched.len();
        if !text[end..].starts_with(is_name_character) {
            redacted.extend([&text[copied_length..start], placeholder.as_str()]);
            copied_length = end;
        }
    }
    redacted + &text[copied_length..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redact_home(text: &str, home: &str) -> String {
        let home = HostPath::new(home);
        redact_home_in_text(text, &home, &build_home_placeholder(&home))
    }

    #[test]
    fn redacts_whole_components_in_any_notation() {
        assert_eq!(
            redact_home("named /home/ann/cuda, /home/anna", "/home/ann"),
            "named /home/USER/cuda, /home/anna"
        );
        assert_eq!(redact_home("c:/users/ANN/x", r"C:\Users\Ann"), r"C:\Users\USER/x");
    }

    #[test]
    fn placeholder_keeps_spaces_and_non_ascii_characters() {
        assert_eq!(redact_home(r"D:\Jürgen M\Temp", r"D:\Jürgen M"), r"D:\Users\USÉR NAME\Temp");
    }

    #[test]
    fn example_machines_round_trip() {
        assert!(!list_example_machines().is_empty());
        for example in list_example_machines() {
            let document = TextDocument::new(example.file_name, example.text);
            let machine = Machine::from_document(&document).unwrap();
            let text = machine.to_shareable_toml(None).unwrap();
            assert_eq!(Machine::from_document(&TextDocument::new("copy", text)).unwrap(), machine);
        }
    }
}
