//! `toolfit preset list`. Each preset is opened separately, so that an invalid one hides no other.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::report::PresetReport;
use crate::base::InputError;
use crate::machine::Machine;
use crate::ops::detection::{DetectedSession, DetectionCache};
use crate::session::{Session, SessionOptions, Workspace};

/// Limits the running time, because each listed preset is solved.
const MAX_PRESET_COUNT: usize = 256;

#[derive(Clone)]
pub struct PresetEntry {
    pub name: String,
    pub is_active: bool,
    /// Whether the source directory has generated files for this preset.
    pub is_generated: bool,
    pub load_result: Result<DetectedSession, InputError>,
}

/// Checks the preset, so that only a caller that needs the verdict pays for it.
impl Serialize for PresetEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entry: Value = match &self.load_result {
            Ok(detected) => json!(PresetReport::new(detected)),
            Err(error) => json!({ "name": self.name, "error": error.to_string() }),
        };
        entry["active"] = self.is_active.into();
        entry["written"] = self.is_generated.into();
        entry.serialize(serializer)
    }
}

#[derive(Serialize)]
pub struct PresetListReport {
    pub presets: Vec<PresetEntry>,
}

/// Lists the active preset, then the generated ones, then the others. `known_installs` is the result
/// of an earlier detection for a session, and is reused for presets with the same search paths.
pub fn list_presets(
    workspace: &Arc<Workspace>,
    options: &SessionOptions,
    known_installs: Option<(&Session, &Machine)>,
) -> Result<PresetListReport, InputError> {
    let statuses = workspace.storage.list_presets();
    if statuses.len() > MAX_PRESET_COUNT {
        let count = statuses.len();
        let message = format!("found {count}, which exceeds the limit of {MAX_PRESET_COUNT}");
        return Err(InputError::new("presets", message));
    }
    let mut cache = DetectionCache::default();
    if let Some((session, installs)) = known_installs {
        cache.insert_installs(session, installs.clone());
    }
    let mut presets = Vec::new();
    for status in statuses {
        let session =
            Session::from_options(Arc::clone(workspace), &options.with_only_preset(&status.name));
        presets.push(PresetEntry {
            name: status.name.to_string(),
            is_active: status.is_active,
            is_generated: status.is_generated,
            load_result: session.map(|session| cache.detect_session(session)),
        });
    }
    for (file, error) in workspace.storage.get_preset_store().iter_misnamed_files() {
        presets.push(PresetEntry {
            name: file.file_stem().unwrap_or_default().to_string_lossy().into(),
            is_active: false,
            is_generated: false,
            load_result: Err(InputError::new(file.display(), error)),
        });
    }
    // If every preset fails to open, the error is in `options`.
    if presets.iter().all(|preset| preset.load_result.is_err())
        && let Some(PresetEntry { load_result: Err(error), .. }) = presets.first()
    {
        return Err(error.clone());
    }
    Ok(PresetListReport { presets })
}
