//! Opens, switches, compares, saves and removes presets.

use super::state::{App, InputMode};
use crate::base::PresetName;
use crate::ops::{
    CommandError, DetectedSession, PresetComparison, PresetDraft, has_user_preset,
    open_fallback_session, remove_preset, save_preset, switch_to_preset,
};
use crate::preset::PresetScope;
use crate::render::{TextStyle, render_preset_comparison, render_removal_result};
use crate::tui::page::{RowAction, Screen, WizardStep};
use crate::tui::pager::Pager;

impl App {
    pub(super) fn is_preset_open(&self, index: usize) -> bool {
        self.presets
            .get(index)
            .is_some_and(|preset| preset.name == self.session.configuration.preset.name.to_string())
    }

    pub(super) fn load_preset(&mut self, index: usize) -> Result<(), CommandError> {
        let Some(preset) = self.presets.get(index) else { return Ok(()) };
        let DetectedSession { session, machine } = preset.load_result.clone()?;
        self.machine = machine;
        self.start_session(session);
        Ok(())
    }

    /// Writes the files of the preset at `index`. If there is an error, a modified file or an
    /// unused GPU, shows the review instead.
    pub(super) fn switch_to_preset(&mut self, index: usize) -> Result<(), CommandError> {
        self.load_preset(index)?;
        self.show_screen(Screen::Step(WizardStep::Review));
        if let Some(row) = self.get_selected_row()
            && matches!(row.action, RowAction::WriteFiles { .. })
            && !row.is_gpu_left_unused
        {
            return self.accept_selected_row();
        }
        self.set_message(TextStyle::Warning, "Not switched: review this preset first.");
        Ok(())
    }

    pub(super) fn confirm_preset_removal(&mut self, index: usize) {
        let Some(preset) = self.presets.get(index) else { return };
        let name = &preset.name;
        let has_user_file =
            name.parse().is_ok_and(|name| has_user_preset(&self.session.workspace.storage, &name));
        let files = match (has_user_file, preset.is_generated) {
            (true, true) => "the user preset file and the generated scripts",
            (true, false) => "the user preset file",
            (false, true) => "the generated scripts",
            (false, false) => {
                let message =
                    format!("Preset {name} has no user preset file or generated scripts.");
                return self.set_message(TextStyle::Plain, message);
            }
        };
        let question = format!("Remove {files} of {name}?");
        self.mode = InputMode::Confirm { question, action: RowAction::RemovePreset(index) };
    }

    pub(super) fn remove_preset(&mut self, index: usize) -> Result<(), CommandError> {
        let Some(name) = self.presets.get(index).and_then(|preset| preset.name.parse().ok()) else {
            return Ok(());
        };
        let workspace = &self.session.workspace;
        let outcome = remove_preset(&workspace.storage, &name, PresetScope::User)?;
        if self.is_preset_open(index)
            && let Some(session) = open_fallback_session(workspace, &self.session_options)
        {
            self.start_session(session);
        }
        self.start_detection();
        self.mode =
            InputMode::Pager(Pager::new(format!("Preset {name}"), render_removal_result(&outcome)));
        Ok(())
    }

    /// Compares the preset at `index` with the marked preset, or else with the active preset.
    pub(super) fn compare_presets(&mut self, index: usize) {
        let active_index = self.presets.iter().position(|preset| preset.is_active).unwrap_or(0);
        let base_index = self.row_list.marked_index.unwrap_or(active_index);
        let get_session = |index: usize| self.presets.get(index)?.load_result.as_ref().ok();
        if base_index != index
            && let Some(base) = get_session(base_index)
            && let Some(selected) = get_session(index)
        {
            let lines = render_preset_comparison(&PresetComparison::new([base, selected]));
            self.mode = InputMode::Pager(Pager::new("Preset comparison", lines));
        } else {
            self.set_message(
                TextStyle::Plain,
                "Mark one preset with Space, then press d on another.",
            );
        }
    }

    /// Saves the current selection as the preset `name`, and continues with that preset. Without
    /// `should_overwrite`, asks for confirmation before overwriting another preset.
    pub(super) fn save_selection(
        &mut self,
        name: &PresetName,
        scope: PresetScope,
        should_overwrite: bool,
    ) -> Result<(), CommandError> {
        let draft = PresetDraft::from_selection(&self.create_evaluation(), name, scope)?;
        let report = match save_preset(draft, should_overwrite) {
            Err(CommandError::PresetExists(name)) => {
                let question = format!("Preset {name} already exists. Overwrite its settings?");
                self.mode = InputMode::Confirm {
                    question,
                    action: RowAction::OverwritePreset(name, scope),
                };
                return Ok(());
            }
            result => result?,
        };
        let file = report.file.display();
        if report.is_shadowed {
            let message = format!(
                "Saved {file}. In this checkout, the team preset with that name takes precedence."
            );
            self.set_message(TextStyle::Warning, message);
            return Ok(());
        }
        let mut session = self.session.clone();
        switch_to_preset(&mut session, name)?;
        self.start_session(session);
        self.show_screen(self.screen);
        self.set_message(
            TextStyle::Success,
            format!("Saved {file}. Write the files to switch to it."),
        );
        Ok(())
    }
}
