//! Recovers the preset that is embedded in the trailing comments of a generated build script.

use super::entry::{ImportStatus, ImportedPreset, ImportedSetting, SettingOrigin};
use super::format::ImportFormat;
use crate::base::{ChecksumStatus, InputError, PresetName, TextDocument, verify_checksum};
use crate::emit::PRESET_LINE_PREFIX;
use crate::preset::Preset;
use crate::settings::RawSettings;
use crate::target::{Target, TargetRegistry};

/// Imports the preset in `script`. `requested_target` overrides the target that it names.
pub fn import_toolfit_script(
    script: &TextDocument,
    targets: &TargetRegistry,
    requested_target: Option<&Target>,
) -> Result<ImportedPreset, InputError> {
    let preset_document = TextDocument::new(&script.name, extract_preset_toml(&script.text));
    if preset_document.text.trim().is_empty() {
        return Err(InputError::new(
            &script.name,
            "contains no embedded preset. Import build_win.cmd or build_unix.sh instead",
        ));
    }
    let mut preset = Preset::from_document(PresetName::default(), &preset_document, targets)?;
    if let Some(target) = requested_target {
        preset.target = Some(target.name.clone());
    }

    let mut entries = Vec::new();
    for (key, value) in &preset.settings {
        entries.push(ImportedSetting {
            status: Some(ImportStatus::Imported),
            settings: RawSettings::from([(key.clone(), value.clone())]),
            ..ImportedSetting::new(&key.to_string(), value, None, SettingOrigin::Script)
        });
    }
    if verify_checksum(&script.text) == ChecksumStatus::Modified {
        let mut entry = ImportedSetting::new("Your edits", "", None, SettingOrigin::Script);
        entry.set_status(
            ImportStatus::Unsupported,
            "the script was modified after it was generated, and only its embedded preset is read",
        );
        entries.push(entry);
    }
    Ok(ImportedPreset { format: ImportFormat::ToolfitScript, preset, entries })
}

/// Returns the embedded TOML. Every other line of `script_text` becomes an empty line, so that a
/// parse error reports the line number in the script.
fn extract_preset_toml(script_text: &str) -> String {
    let mut toml = String::new();
    for line in script_text.lines() {
        if let Some(("#" | "rem", preset_line)) = line.split_once(PRESET_LINE_PREFIX) {
            toml.push_str(preset_line);
        }
        toml.push('\n');
    }
    toml
}
