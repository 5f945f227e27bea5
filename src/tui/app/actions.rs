//! Performs the action of a row, and maintains the undo stack.

use std::sync::Arc;

use super::state::{App, ExitState, InputMode, UndoEntry};
use crate::base::{InputError, ParseError};
use crate::component::Component;
use crate::model::Fix;
use crate::ops::{
    CommandError, DetectedSession, GenerateMode, GenerateOutcome, add_project_info,
    create_example_options, generate_files, simulate_install,
};
use crate::render::{
    StyledLine, TextStyle, render_generate_outcome, render_install_plan, render_outdated_findings,
    render_overview, render_write_result,
};
use crate::session::{Session, SessionOptions};
use crate::settings::{ComponentRequest, Setting, SettingMap};
use crate::tui::page::{RowAction, Screen, WizardStep};
use crate::tui::pager::{Pager, RunningTask};
use crate::tui::pages::format_step_changes;
use crate::tui::prompt::Prompt;
use crate::tui::task::BackgroundTask;

impl App {
    pub(super) fn accept_selected_row(&mut self) -> Result<(), CommandError> {
        let Some(row) = self.get_selected_row() else { return Ok(()) };
        if row.is_gpu_left_unused {
            let message = "This would leave the GPU unused. Press c to confirm a CPU-only build.";
            self.set_message(TextStyle::Warning, message);
            return Ok(());
        }
        match row.action.clone() {
            // Reopening the current preset keeps any unsaved changes.
            RowAction::OpenPreset(index) if self.is_preset_open(index) => {
                self.perform_action(RowAction::OpenPreset(index))
            }
            action @ (RowAction::SwitchPreset(_)
            | RowAction::OpenPreset(_)
            | RowAction::OpenExample(_)) => self.perform_or_confirm_action(action),
            action => self.perform_action(action),
        }
    }

    /// Performs an `action` that discards unsaved changes, after confirmation if there are any.
    pub(super) fn perform_or_confirm_action(
        &mut self,
        action: RowAction,
    ) -> Result<(), CommandError> {
        if !self.has_unsaved_changes() {
            return self.perform_action(action);
        }
        let question = match action {
            RowAction::Quit => "Quit without saving?",
            _ => "Discard unsaved changes?",
        };
        self.mode = InputMode::Confirm { question: question.into(), action };
        Ok(())
    }

    pub fn handle_confirmation(&mut self, is_confirmed: bool) {
        if let InputMode::Confirm { action, .. } = std::mem::take(&mut self.mode)
            && is_confirmed
        {
            let result = self.perform_action(action);
            self.report_error(result);
        }
    }

    pub(super) fn perform_action(&mut self, action: RowAction) -> Result<(), CommandError> {
        match action {
            RowAction::Continue => self.go_to_next_step(),
            RowAction::ApplyAndContinue(settings) => {
                self.update_session(|session| session.apply_choice(&settings.to_raw()))?;
                self.go_to_next_step();
            }
            RowAction::ApplySettings(settings) => {
                self.update_session(|session| session.apply_choice(&settings.to_raw()))?
            }
            RowAction::SelectTarget(target) => {
                self.update_session(|session| {
                    session.configuration.set_target(target);
                    Ok(())
                })?;
                self.go_to_next_step();
            }
            RowAction::Navigate(screen) => self.navigate_to_screen(screen),
            RowAction::OpenPrompt(kind) => self.mode = InputMode::Prompt(Prompt::new(kind)),
            RowAction::OpenExample(name) => self.reopen_session(create_example_options(name)?)?,
            RowAction::WriteFiles { should_overwrite, should_build } => {
                self.write_files(should_overwrite, should_build)?
            }
            RowAction::Verify => self.start_verification(),
            RowAction::OverwritePreset(name, scope) => self.save_selection(&name, scope, true)?,
            RowAction::SwitchPreset(index) => self.switch_to_preset(index)?,
            RowAction::OpenPreset(index) => {
                if !self.is_preset_open(index) {
                    self.load_preset(index)?;
                }
                self.show_screen(Screen::Step(WizardStep::Project));
            }
            RowAction::RemovePreset(index) => self.remove_preset(index)?,
            RowAction::StartLesson(index) => self.start_lesson(index),
            RowAction::Quit => self.request_exit(),
            RowAction::ShowMessage(text) => self.set_message(TextStyle::Warning, text),
        }
        Ok(())
    }

    pub(super) fn go_to_next_step(&mut self) {
        self.show_screen(self.get_next_screen().unwrap_or(self.screen));
    }

    /// Applies `change` to the session, records an undo entry, and reports any side effects on
    /// other steps. All changes to the settings must use this method.
    pub(super) fn update_session(
        &mut self,
        change: impl FnOnce(&mut Session) -> Result<(), ParseError>,
    ) -> Result<(), CommandError> {
        let mut session = self.session.clone();
        change(&mut session).map_err(|error| InputError::new("Cannot apply the change", error))?;
        let screen = self.screen;
        let row_index = self.row_list.get_selected_index().unwrap_or(0);
        let old_steps = self.page.steps.clone();
        let old_session = self.replace_session(session);
        self.undo_depth_at_write.take_if(|depth| *depth > self.undo_stack.len());
        self.undo_stack.push(UndoEntry { session: old_session, screen, row_index });
        self.refresh_page();
        if let Some(changes) = format_step_changes(&old_steps, &self.page.steps, Some(screen)) {
            self.set_message(
                TextStyle::Warning,
                format!("Also changed {changes}. Press u to undo."),
            );
        }
        Ok(())
    }

    /// Returns the previous session.
    fn replace_session(&mut self, session: Session) -> Session {
        // The project information depends on the target and its options, so read it again.
        self.machine = add_project_info(&session, self.machine.clone());
        std::mem::replace(&mut self.session, session)
    }

    pub(super) fn undo_last_change(&mut self) {
        let Some(UndoEntry { session, screen, row_index }) = self.undo_stack.pop() else {
            return;
        };
        let old_steps = self.page.steps.clone();
        self.replace_session(session);
        self.show_screen(screen);
        self.move_cursor(row_index);
        match format_step_changes(&old_steps, &self.page.steps, None) {
            None => self.set_message(TextStyle::Plain, "Undone."),
            Some(changes) => {
                self.set_message(TextStyle::Plain, format!("Undone. Reverted {changes}."))
            }
        }
    }

    pub(super) fn apply_fix(&mut self, fix: &Fix) -> Result<(), CommandError> {
        self.mode = InputMode::Normal;
        self.update_session(|session| {
            simulate_install(session, &fix.install_steps);
            session.apply_choice(&fix.settings.to_raw())
        })?;
        self.show_screen(self.screen);
        let side_effects = self.message.take().map(|line| line.to_plain_text()).unwrap_or_default();
        self.message = Some(
            StyledLine::new(0, TextStyle::Success, "Applied: ")
                .with_span(TextStyle::Plain, format!("{} {side_effects}", fix.summary)),
        );
        Ok(())
    }

    pub(super) fn disable_gpu(&mut self) -> Result<(), CommandError> {
        let settings = SettingMap::from(Setting::Component(Component::Cuda, ComponentRequest::Off));
        match self.screen {
            Screen::Step(WizardStep::Review) => {
                self.perform_action(RowAction::ApplySettings(settings))
            }
            _ => self.perform_action(RowAction::ApplyAndContinue(settings)),
        }
    }

    fn request_exit(&mut self) {
        let exit_state = self.last_build_exit_state.take().unwrap_or_else(|| ExitState {
            exit_code: 0,
            exit_message: self.render_required_installs(),
        });
        self.pending_effects.exit_state = Some(exit_state);
    }

    /// Returns the install commands to print on exit, so that they can be copied from the terminal.
    fn render_required_installs(&self) -> Vec<StyledLine> {
        if self.lesson_progress.is_some() || !matches!(self.screen, Screen::Step(_)) {
            return Vec::new();
        }
        let install_plan = self.create_evaluation().into_check_report().install_plan;
        if install_plan.is_empty() { Vec::new() } else { render_install_plan(&install_plan) }
    }

    fn clone_detected_session(&self) -> DetectedSession {
        DetectedSession { session: self.session.clone(), machine: self.machine.clone() }
    }

    fn write_files(
        &mut self,
        should_overwrite: bool,
        should_build: bool,
    ) -> Result<(), CommandError> {
        let evaluation = self.create_evaluation();
        let report = generate_files(&evaluation, GenerateMode::Write { should_overwrite })?;
        let GenerateOutcome::Written(write_report) = &report.outcome else {
            // The verdict changed after the page was built, so show the new findings.
            self.show_screen(self.screen);
            return Ok(());
        };
        if should_build {
            let lines = render_write_result(&self.session, write_report);
            self.start_build(lines);
        } else {
            let exit_message = [
                render_overview(&evaluation),
                render_outdated_findings(&report.check_report.findings),
                render_generate_outcome(&self.session, &report.outcome),
            ]
            .concat();
            self.pending_effects.exit_state = Some(ExitState { exit_code: 0, exit_message });
        }
        self.undo_depth_at_write = Some(self.undo_stack.len());
        Ok(())
    }

    fn start_verification(&mut self) {
        let text = "Building and running a test program for each component...";
        let lines = vec![StyledLine::from_plain_text(0, text)];
        self.mode = InputMode::Pager(Pager::from_task("Verify", RunningTask::Verify, lines));
        self.pending_effects.task = Some(BackgroundTask::Verify(self.clone_detected_session()));
    }

    /// Runs the script in the background, and shows its output after `initial_lines`.
    fn start_build(&mut self, initial_lines: Vec<StyledLine>) {
        let cancel_flag = Arc::default();
        self.pending_effects.task = Some(BackgroundTask::Build {
            detected_session: self.clone_detected_session(),
            cancel_flag: Arc::clone(&cancel_flag),
        });
        self.mode = InputMode::Pager(Pager::from_task(
            "Build",
            RunningTask::Build { cancel_flag },
            initial_lines,
        ));
        self.refresh_page();
    }

    /// Replaces the session and clears the undo stack.
    pub(super) fn start_session(&mut self, session: Session) {
        self.session = session;
        self.undo_stack.clear();
        self.undo_depth_at_write = Some(0);
    }

    pub(super) fn reopen_session(&mut self, options: SessionOptions) -> Result<(), CommandError> {
        let workspace = self.session.workspace.reopen_directory(&options)?;
        self.start_session(Session::from_options(workspace, &options)?);
        self.screen = Self::get_initial_screen(&self.session, &options);
        self.session_options = options;
        self.start_detection();
        Ok(())
    }

    pub(super) fn start_lesson(&mut self, index: usize) {
        let Some(initial_state) =
            self.lesson_progress.as_mut().and_then(|progress| progress.start_lesson(index))
        else {
            return;
        };
        self.machine = initial_state.machine;
        self.start_session(initial_state.session);
        self.show_screen(Screen::LessonIntro);
    }
}
