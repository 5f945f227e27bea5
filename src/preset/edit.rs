//! Serializes a preset by editing its existing file, so that unchanged entries keep their
//! formatting.

use std::collections::BTreeMap;

use toml_edit::{Array, Decor, DocumentMut, Item, TableLike, Value};

use super::file::Preset;
use crate::base::{FORMAT_VERSION, HostPath, InputError, TextDocument, eq_normalized};
use crate::settings::{RawSettings, SettingKey, find_changed_keys};
use crate::target::{Target, TargetRegistry, get_generic_target};

impl Preset {
    /// Returns the contents of a new preset file.
    pub fn to_toml(&self) -> String {
        let targets = TargetRegistry::get_built_in_targets();
        self.update_toml(None, get_generic_target(), targets, &HostPath::new).unwrap_or_default()
    }

    /// Returns `existing` edited to define this preset, preserving its comments, key order and line
    /// endings. `resolve_path` makes a path value absolute.
    pub fn update_toml(
        &self,
        existing: Option<TextDocument>,
        target: &Target,
        targets: &TargetRegistry,
        resolve_path: &dyn Fn(&str) -> HostPath,
    ) -> Result<String, InputError> {
        let existing = existing.unwrap_or_else(|| {
            TextDocument::new(&self.name, format!("format = {FORMAT_VERSION}\n"))
        });
        if existing.text.contains(char::REPLACEMENT_CHARACTER) {
            let message = "the file is not valid UTF-8, so editing it would corrupt its comments. \
                           Save it as UTF-8 first";
            return Err(InputError::new(&existing.name, message));
        }
        let mut previous = Self::from_document(self.name.clone(), &existing, targets)?;
        let options = previous.unresolved_options.clone();
        previous.resolve_settings(target, resolve_path)?;

        let mut editor = PresetEditor::from_document(&existing)?;
        editor.update_metadata(&previous, self);

        let mut changed_keys = find_changed_keys(&previous.settings, &self.settings);
        // A project option overrides the settings that it translates to. If one of those settings
        // has changed, replace the option with all of them.
        for option in options {
            let settings = target
                .translate_assignment(
                    &option.name,
                    &option.value,
                    &RawSettings::new(),
                    resolve_path,
                )
                .unwrap_or_default();
            if settings.keys().any(|key| changed_keys.contains(key)) {
                editor.set_top_level_key(&option.name, None);
                changed_keys.extend(settings.into_keys());
            }
        }
        for key in changed_keys {
            editor.update_setting(&key, self.settings.get(&key).map(Value::from));
        }
        Ok(editor.render_text())
    }
}

/// A preset file that is being edited. In its methods, a `value` of `None` removes the key.
struct PresetEditor {
    document: DocumentMut,
    has_crlf_line_endings: bool,
    /// The TOML key of each top-level setting, as written in the file.
    top_level_keys: BTreeMap<SettingKey, String>,
    /// The TOML key of each entry in the `define` table, as written in the file.
    define_table_keys: BTreeMap<SettingKey, String>,
    define_table_name: String,
    /// The comments of removed keys, which are appended to the file.
    detached_comments: String,
}

impl PresetEditor {
    fn from_document(source: &TextDocument) -> Result<Self, InputError> {
        let document: DocumentMut =
            source.text.parse().map_err(|error| InputError::new(&source.name, error))?;
        let define_table_name = resolve_key_name(&document, "define");
        let define_table = document.get(&define_table_name).and_then(Item::as_table_like);
        Ok(Self {
            has_crlf_line_endings: source.text.contains("\r\n"),
            top_level_keys: index_setting_keys(document.as_table(), ""),
            define_table_keys: define_table
                .map(|table| index_setting_keys(table, "define."))
                .unwrap_or_default(),
            define_table_name,
            detached_comments: String::new(),
            document,
        })
    }

    fn update_metadata(&mut self, previous: &Preset, current: &Preset) {
        if current.description != previous.description {
            self.set_top_level_key("description", current.description.as_ref().map(Value::from));
        }
        if current.extends != previous.extends {
            let name = current.extends.as_ref().map(ToString::to_string);
            self.set_top_level_key("extends", name.map(Value::from));
        }
        if current.target != previous.target {
            self.set_top_level_key("target", current.target.as_ref().map(Value::from));
        }
        if current.allowed_rules != previous.allowed_rules {
            let rules: Array = current.allowed_rules.iter().map(ToString::to_string).collect();
            self.set_top_level_key("allow", (!rules.is_empty()).then(|| rules.into()));
        }
    }

    fn set_top_level_key(&mut self, name: &str, value: Option<Value>) {
        let name = resolve_key_name(&self.document, name);
        self.detached_comments += &set_or_remove_key(self.document.as_table_mut(), &name, value);
    }

    fn update_setting(&mut self, key: &SettingKey, value: Option<Value>) {
        let root = self.document.as_table_mut();
        let comments = match (key, self.top_level_keys.get(key)) {
            (_, Some(name)) => set_or_remove_key(root, name, value),
            (SettingKey::Define(name), None) => {
                let item = root.entry(&self.define_table_name).or_insert_with(toml_edit::table);
                let Some(table) = item.as_table_like_mut() else { return };
                set_or_remove_key(table, self.define_table_keys.get(key).unwrap_or(name), value)
            }
            (_, None) => set_or_remove_key(root, &key.to_string(), value),
        };
        self.detached_comments += &comments;
    }

    fn render_text(&self) -> String {
        let text = format!("{}{}", self.document, self.detached_comments).replace("\r\n", "\n");
        if self.has_crlf_line_endings { text.replace('\n', "\r\n") } else { text }
    }
}

/// Maps each setting in `table` to its TOML key. `prefix` qualifies the keys of a nested table.
fn index_setting_keys(table: &dyn TableLike, prefix: &str) -> BTreeMap<SettingKey, String> {
    table
        .iter()
        .filter_map(|(name, _)| Some((format!("{prefix}{name}").parse().ok()?, name.to_owned())))
        .collect()
}

/// Returns the top-level key of `document` that is equivalent to `name`, or `name` if there is
/// none.
fn resolve_key_name(document: &DocumentMut, name: &str) -> String {
    let mut keys = document.iter().map(|(key, _)| key);
    keys.find(|key| eq_normalized(key, name)).unwrap_or(name).to_owned()
}

/// Sets the key `name`, or removes it if `value` is `None`. Returns the comments of a removed key.
fn set_or_remove_key(table: &mut dyn TableLike, name: &str, value: Option<Value>) -> String {
    let value_decor =
        table.get(name).and_then(Item::as_value).map(Value::decor).cloned().unwrap_or_default();
    if let Some(mut value) = value {
        *value.decor_mut() = value_decor;
        *table.entry(name).or_insert(Item::None) = value.into();
        return String::new();
    }
    let key_prefix = table.key(name).map(|key| key.leaf_decor()).and_then(Decor::prefix).cloned();
    table.remove(name);
    key_prefix
        .iter()
        .chain(value_decor.suffix())
        .filter_map(|text| text.as_str())
        .flat_map(str::lines)
        .map(str::trim)
        .filter(|line| line.starts_with('#'))
        .map(|comment| format!("{comment}\n"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the preset file `text` after applying `changes`. An empty value removes a setting.
    fn edit_preset(text: &str, changes: &[(&str, &str)]) -> String {
        let targets = TargetRegistry::get_built_in_targets();
        let caffe = targets.find_target("caffe").unwrap();
        let document = TextDocument::new("p", text);
        let mut preset = Preset::from_document(Default::default(), &document, targets).unwrap();
        preset.resolve_settings(caffe, &HostPath::new).unwrap();
        for (key, value) in changes {
            preset.settings.insert(key.parse().unwrap(), value.to_string());
        }
        preset.settings.retain(|_, value| !value.is_empty());
        preset.update_toml(Some(document), caffe, targets, &HostPath::new).unwrap()
    }

    #[test]
    fn preserves_comments_key_case_and_line_endings() {
        let text =
            "# Header\r\nformat = 1\r\n\r\n# Above\r\nCUDA = 12.4  # inline\r\npython = 3.10\r\n";
        assert_eq!(edit_preset(text, &[]), text);
        assert_eq!(edit_preset(text, &[("cuda", "12.9")]), text.replace("12.4", "\"12.9\""));
        assert_eq!(
            edit_preset(text, &[("cuda", "")]),
            "# Header\r\nformat = 1\r\npython = 3.10\r\n# Above\r\n# inline\r\n"
        );
    }

    #[test]
    fn updates_a_define_in_every_notation() {
        for entry in
            ["[define]\nA = 1", "define.A = 1", "Define = { A = 1 }", "'define.A:BOOL' = 1"]
        {
            let expected = format!("format = 1\n{}\n", entry.replace('1', "\"x\""));
            assert_eq!(
                edit_preset(&format!("format = 1\n{entry}\n"), &[("define.A", "x")]),
                expected
            );
        }
    }

    #[test]
    fn changed_setting_replaces_the_equivalent_project_option() {
        let edited = edit_preset("format = 1\nCPU_ONLY = 1\nUSE_LMDB = 0\n", &[("cuda", "on")]);
        assert_eq!(edited, "format = 1\nUSE_LMDB = 0\ncuda = \"on\"\n");
    }
}
