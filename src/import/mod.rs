//! Converts an existing build configuration into a preset. The file is parsed, never executed.
//!
//! The parser for the file's [`ImportFormat`] lists its variables as [`ImportedSetting`]s.
//! `translate` maps each one to toolfit settings, and `merge` resolves conflicts between them. The
//! file system is accessed only through the callbacks in [`ImportOptions`].

mod caffe_script;
mod cmake_cache;
mod cmake_presets;
mod continuation;
mod entry;
mod format;
mod install;
mod makefile;
mod mappings;
mod merge;
mod options;
mod toolfit_script;
mod translate;
mod translation;
mod vcxproj;

use std::path::Path;
use std::sync::Arc;

use self::translate::Translator;
use crate::base::{InputError, TextDocument};
use crate::preset::Preset;
use crate::target::{GENERIC_TARGET_NAME, TargetRegistry, get_generic_target};

pub use self::entry::{ImportStatus, ImportedPreset, ImportedSetting};
pub use self::format::ImportFormat;
pub use self::options::ImportOptions;

/// Converts `document`, a build configuration in any [`ImportFormat`], into a preset.
pub fn import_preset(
    document: &TextDocument,
    targets: &TargetRegistry,
    options: &ImportOptions,
) -> Result<ImportedPreset, InputError> {
    // Old editors and web pages introduce bare carriage returns and no-break spaces.
    let normalized = TextDocument::new(
        &document.name,
        document.text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " "),
    );
    let text = &normalized.text;
    let format = format::detect_import_format(&normalized)?;
    let requested_target = options
        .target_name
        .map(|name| targets.find_target(name))
        .transpose()
        .map_err(|error| InputError::new("--target", error))?;
    let mut entries = match format {
        // Normalizing a generated script would invalidate its checksum.
        ImportFormat::ToolfitScript => {
            let target = requested_target.map(Arc::as_ref);
            return toolfit_script::import_toolfit_script(document, targets, target);
        }
        ImportFormat::CaffeScript => caffe_script::parse_caffe_script(text),
        ImportFormat::MakefileConfig | ImportFormat::DarknetMakefile => {
            makefile::parse_makefile(text)
        }
        ImportFormat::Vcxproj => vcxproj::parse_vcxproj(&normalized, options.configuration_name)?,
        ImportFormat::CmakeCache => cmake_cache::parse_cmake_cache(text),
        ImportFormat::CmakePresets => cmake_presets::read_cmake_preset(&normalized, options)?,
    };
    let target = requested_target
        .or_else(|| targets.find_target(&format.infer_target_name(text)).ok())
        .unwrap_or(get_generic_target());
    let translator = Translator {
        format,
        target,
        os: format.infer_build_os(target, options.os),
        path_exists: options.path_exists,
    };
    let file_name = Path::new(&document.name).file_name();
    let preset = Preset {
        description: file_name.map(|name| format!("Imported from {}", name.display())),
        target: (target.name != GENERIC_TARGET_NAME).then(|| target.name.clone()),
        settings: translator.translate_entries(&mut entries),
        ..Preset::default()
    };
    Ok(ImportedPreset { format, preset, entries })
}
