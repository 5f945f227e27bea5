//! `toolfit import`.

use std::path::Path;

use serde::Serialize;
use serde_with::skip_serializing_none;

use super::detection::DetectedSession;
use super::error::CommandError;
use super::evaluation::Evaluation;
use super::open::open_session;
use super::presets::{PresetDraft, SaveReport, save_preset};
use crate::advise::CheckReport;
use crate::base::{InputError, PresetName};
use crate::import::{ImportFormat, ImportOptions, ImportedSetting, import_preset};
use crate::preset::{Preset, PresetScope};
use crate::session::SessionOptions;
use crate::storage::{read_document, read_document_if_exists};

pub struct ImportRequest<'a> {
    pub file: &'a Path,
    /// Selects one of the file's CMake presets or Visual Studio configurations.
    pub configuration_name: Option<&'a str>,
    /// With `None`, the preset is not saved.
    pub preset_name: Option<&'a PresetName>,
    pub scope: PresetScope,
    pub should_overwrite: bool,
}

#[derive(Serialize)]
pub struct ImportResult {
    #[serde(rename = "kind")]
    pub input_format: ImportFormat,
    #[serde(rename = "entries")]
    pub imported_settings: Vec<ImportedSetting>,
    #[serde(rename = "preset")]
    pub preset_toml: String,
    #[serde(skip)]
    pub save_report: Option<SaveReport>,
    /// A session whose preset is the imported one.
    #[serde(skip)]
    pub detected: DetectedSession,
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct ImportReport<'a> {
    #[serde(flatten)]
    result: &'a ImportResult,
    #[serde(rename = "saved")]
    saved_file: Option<&'a Path>,
    #[serde(flatten)]
    pub check_report: &'a CheckReport<'a>,
}

impl ImportResult {
    /// Adds the check of the imported preset. `evaluation` is that of `self.detected`.
    pub fn build_report<'a>(&'a self, evaluation: &'a Evaluation) -> ImportReport<'a> {
        let saved_file = self.save_report.as_ref().map(|report| report.file.as_path());
        ImportReport { result: self, saved_file, check_report: evaluation.get_check_report() }
    }
}

/// Converts `request.file` into a preset, and saves that if `request.preset_name` is set.
pub fn import_file(
    options: &SessionOptions,
    request: &ImportRequest,
) -> Result<ImportResult, CommandError> {
    let options =
        SessionOptions { is_fresh: true, ..options.with_only_preset(&PresetName::default()) };
    let mut session = open_session(&options)?;
    let import_options = ImportOptions {
        target_name: options.target.as_deref(),
        os: session.get_os(),
        configuration_name: request.configuration_name,
        read_document: &|path| read_document_if_exists(path),
        path_exists: &|path| session.workspace.host.get_file_type(path).is_ok(),
    };
    let document = read_document(request.file)?;
    let imported = import_preset(&document, &session.workspace.targets, &import_options)?;
    let name = request.preset_name.cloned().or_else(|| "imported".parse().ok()).unwrap_or_default();
    let preset = Preset { name, scope: request.scope, ..imported.preset };
    session
        .use_temporary_preset(preset.clone())
        .map_err(|error| InputError::new("the imported preset", error))?;

    let preset_toml = preset.to_toml();
    let mut save_report = None;
    if request.preset_name.is_some() {
        let draft = PresetDraft::from_replacement(&session, preset);
        save_report = Some(save_preset(draft, request.should_overwrite)?);
    }
    Ok(ImportResult {
        input_format: imported.format,
        imported_settings: imported.entries,
        preset_toml,
        save_report,
        detected: DetectedSession::from_session(session),
    })
}
