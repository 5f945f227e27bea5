//! A single-line text prompt with path completion.

use tui_input::Input;

use super::page::PromptKind;
use crate::ops::complete_path;
use crate::preset::PresetScope;
use crate::session::Workspace;
use crate::settings::SettingKey;

/// The limit on a pasted text or a line of `--plain` input, which is `PATH_MAX` on Linux.
pub const MAX_INPUT_BYTES: usize = 4096;
const DEFAULT_SAMPLE_DIR: &str = "toolfit-sample";

pub struct Prompt {
    pub kind: PromptKind,
    pub input: Input,
}

impl Prompt {
    pub fn new(kind: PromptKind) -> Self {
        let mut prompt = Self { kind, input: Input::default() };
        prompt.input = prompt.get_default_value().unwrap_or_default().into();
        prompt
    }

    pub fn get_default_value(&self) -> Option<&'static str> {
        (self.kind == PromptKind::SampleDirectory).then_some(DEFAULT_SAMPLE_DIR)
    }

    pub fn get_label(&self) -> String {
        match &self.kind {
            PromptKind::SourceDirectory => "Source directory".into(),
            PromptKind::SampleDirectory => "Extract to".into(),
            PromptKind::InstallPath(component) => {
                format!("Path to the {}", component.get_info().noun_phrase)
            }
            PromptKind::Architectures => "GPUs or architectures (RTX 4090, 86+ptx)".into(),
            PromptKind::Setting(key) => key.to_string(),
            PromptKind::ProjectOption { name, .. } => name.clone(),
            PromptKind::Define => "NAME=VALUE".into(),
            PromptKind::PresetName(PresetScope::Team) => "Team preset name".into(),
            PromptKind::PresetName(_) => "Preset name".into(),
        }
    }

    pub fn accepts_path(&self) -> bool {
        matches!(
            self.kind,
            PromptKind::SourceDirectory
                | PromptKind::SampleDirectory
                | PromptKind::InstallPath(_)
                | PromptKind::Setting(SettingKey::BuildDir | SettingKey::InstallPrefix)
                | PromptKind::ProjectOption { is_path: true, .. }
        )
    }

    /// Completes the path in the input. Returns the candidates if there are several.
    pub fn complete_path(&mut self, workspace: &Workspace) -> Vec<String> {
        let Some(completion) = complete_path(workspace, self.input.value()) else {
            return Vec::new();
        };
        self.input = completion.text.into();
        if completion.candidates.len() > 1 { completion.candidates } else { Vec::new() }
    }
}
