//! Handles the text that is submitted in a prompt.

use super::state::{App, InputMode, InstallRequest};
use crate::base::{HostPath, InputError};
use crate::component::Component;
use crate::ops::{CommandError, extract_sample, require_project, save_search_path};
use crate::session::SessionOptions;
use crate::settings::{Pin, PinMatch, Setting, SettingKey, SettingMap};
use crate::tui::page::PromptKind;
use crate::tui::pages::build_run_on_settings;

impl App {
    /// Applies the prompt's input. On an error, keeps the prompt open so that it can be corrected.
    pub fn submit_prompt(&mut self) {
        let InputMode::Prompt(prompt) = std::mem::take(&mut self.mode) else { return };
        let text = prompt.input.value().trim();
        let result = if text.is_empty() {
            Ok(())
        } else {
            self.handle_prompt_input(prompt.kind.clone(), text)
        };
        if result.is_err() {
            self.mode = InputMode::Prompt(prompt);
        }
        self.report_error(result);
    }

    fn handle_prompt_input(&mut self, kind: PromptKind, text: &str) -> Result<(), CommandError> {
        let path = self.session.workspace.resolve_user_path(text);
        match kind {
            PromptKind::Architectures => {
                let mut settings =
                    build_run_on_settings(&self.session.build_problem(&self.machine)).to_raw();
                settings.insert(SettingKey::Arch, text.to_owned());
                self.update_session(|session| session.apply_choice(&settings))?;
                self.go_to_next_step();
                Ok(())
            }
            PromptKind::Setting(key) => self.apply_setting(&key.to_string(), text),
            PromptKind::ProjectOption { name, .. } => self.apply_setting(&name, text),
            PromptKind::Define => {
                let (name, value) = text.trim_prefix("-D").split_once('=').ok_or_else(|| {
                    InputError::new(text, "expected NAME=VALUE, such as BUILD_TESTING=OFF")
                })?;
                let key = SettingKey::Define(name.trim().to_owned());
                self.apply_setting(&key.to_string(), value.trim())
            }
            PromptKind::SourceDirectory => {
                require_project(&self.session.workspace, &path)?;
                self.open_source_dir(&path)
            }
            PromptKind::SampleDirectory => {
                extract_sample(&self.session.workspace, &path)?;
                self.open_source_dir(&path)
            }
            PromptKind::InstallPath(component) => {
                self.session.configuration.add_search_path(path.clone());
                self.start_detection();
                self.pending_detection.get_or_insert_default().install_request =
                    Some(InstallRequest { component, path });
                Ok(())
            }
            PromptKind::PresetName(scope) => {
                let name = text
                    .parse()
                    .map_err(|error| InputError::new("Cannot save the preset", error))?;
                self.save_selection(&name, scope, false)
            }
        }
    }

    fn open_source_dir(&mut self, path: &HostPath) -> Result<(), CommandError> {
        self.reopen_session(SessionOptions {
            source_dir: Some(path.to_string()),
            ..self.session_options.clone()
        })
    }

    /// Applies `name=value` like `--set`, where `name` is a setting key or a project option.
    fn apply_setting(&mut self, name: &str, value: &str) -> Result<(), CommandError> {
        let old_session = self.session.clone();
        self.update_session(|session| session.apply_assignment(name, value))?;
        // `value` may be the path of an install that detection has not searched yet.
        if !self.session.has_same_search_paths(&old_session) {
            self.start_detection();
        }
        Ok(())
    }

    /// Pins `component` to the install that was detected at `path`, and saves `path` as a search
    /// path for future runs.
    pub(super) fn select_install_at_path(
        &mut self,
        component: Component,
        path: &HostPath,
    ) -> Result<(), CommandError> {
        self.session.configuration.remove_search_path(path);
        let pin = Pin::Path(path.clone());
        let installs = self.machine.list_installs(component).unwrap_or_default();
        if installs.iter().all(|install| pin.match_install(*install) != PinMatch::Match) {
            let marker_files = component.describe_marker_files(self.machine.os);
            let reason =
                format!("no {} found; expected {marker_files}", component.get_info().noun_phrase);
            return Err(InputError::new(path, reason).into());
        }
        let save_result = save_search_path(&mut self.session, path);
        let setting = SettingMap::from(Setting::Component(component, pin.into()));
        self.update_session(|session| session.apply_settings(&setting.to_raw()))?;
        self.show_screen(self.screen);
        save_result
    }
}
