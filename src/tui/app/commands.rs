//! Determines which commands are enabled, and executes them.

use itertools::Itertools;

use super::state::{App, InputMode};
use crate::component::Component;
use crate::model::Fix;
use crate::ops::CommandError;
use crate::render::{StyledLine, TextStyle};
use crate::tui::keys::CommandState::{self, Disabled, Hidden, Visible};
use crate::tui::keys::KeyCommand;
use crate::tui::page::{PageRow, PromptKind, RowAction, Screen, WizardStep};
use crate::tui::pager::{Pager, RunningTask};

const DETAIL_SCROLL_LINES: usize = 4;
/// The footer lists the filter key only on a page with at least this many rows.
const MIN_ROWS_FOR_FILTER_HINT: usize = 5;

impl App {
    pub fn get_command_state(&self, command: KeyCommand) -> CommandState {
        if let InputMode::Pager(pager) = &self.mode {
            get_pager_command_state(pager, command)
        } else if self.pending_detection.is_some() {
            Visible("quit").enable_if(command == KeyCommand::Quit)
        } else {
            self.get_page_command_state(command)
        }
    }

    fn get_page_command_state(&self, command: KeyCommand) -> CommandState {
        use KeyCommand::*;
        let row = self.get_selected_row();
        let preset = match (self.screen, self.row_list.get_selected_index()) {
            (Screen::Presets, Some(index)) => self.presets.get(index),
            _ => None,
        };
        let is_valid_preset = preset.is_some_and(|preset| preset.load_result.is_ok());
        match command {
            Accept => row.map_or(Disabled, get_accept_state),
            DisableGpu => {
                Visible("CPU only").enable_if(row.is_some_and(|row| row.is_gpu_left_unused))
            }
            Back if self.has_filter() => Visible("clear filter"),
            Back => Visible("back").enable_if(self.get_previous_screen().is_some()),
            NextStep => Hidden.enable_if(self.get_next_screen().is_some()),
            Up => Visible("move").enable_if(self.row_list.filtered_indices.len() > 1),
            Down | FirstRow | LastRow | ScrollUp | ScrollDown => Hidden,
            ApplyFix => Visible("fix").enable_if(self.get_available_fix().is_some()),
            Toggle if is_valid_preset => Visible("mark"),
            Toggle => {
                Visible("toggle").enable_if(row.is_some_and(|row| row.toggle_settings.is_some()))
            }
            OpenPrompt => match self.page.prompt_kind {
                Some(PromptKind::Architectures) => Visible("enter GPUs"),
                Some(_) => Visible("path"),
                None => Disabled,
            },
            OpenPreset => Visible("open").enable_if(is_valid_preset),
            ComparePresets => Visible("compare").enable_if(is_valid_preset),
            Remove => Visible("remove").enable_if(preset.is_some()),
            Undo => Visible("undo").enable_if(!self.undo_stack.is_empty()),
            Copy => Visible("copy").enable_if(self.list_copyable_commands().next().is_some()),
            Filter if self.page.rows.len() < MIN_ROWS_FOR_FILTER_HINT => Hidden,
            Filter => Visible("filter"),
            Explain => Visible("explain"),
            Zoom => Visible("zoom").enable_if(row.is_some()),
            ShowMatrix => match self.screen {
                Screen::Lessons => Disabled,
                Screen::Step(_) => Visible("matrix"),
                _ => Hidden,
            },
            Rescan => Visible("rescan").enable_if(self.session.machine_source.is_detection()),
            Help => Visible("help"),
            Quit => Visible("quit"),
        }
    }

    /// Executes `command` if it is enabled, and shows any error as the status message.
    pub fn execute_command(&mut self, command: KeyCommand) {
        if self.get_command_state(command).is_enabled() {
            let result = self.dispatch_command(command);
            self.report_error(result);
        }
    }

    fn dispatch_command(&mut self, command: KeyCommand) -> Result<(), CommandError> {
        let row_index = self.row_list.get_selected_index().unwrap_or(0);
        match command {
            KeyCommand::ApplyFix => {
                if let Some(fix) = self.get_available_fix().cloned() {
                    self.apply_fix(&fix)?;
                }
            }
            KeyCommand::Quit => self.perform_or_confirm_action(RowAction::Quit)?,
            _ if matches!(self.mode, InputMode::Pager(_)) => self.execute_pager_command(command),
            KeyCommand::Accept => self.accept_selected_row()?,
            KeyCommand::DisableGpu => self.disable_gpu()?,
            KeyCommand::Toggle => self.toggle_row(row_index)?,
            KeyCommand::OpenPrompt => {
                if let Some(kind) = self.page.prompt_kind.clone() {
                    self.perform_action(RowAction::OpenPrompt(kind))?;
                }
            }
            KeyCommand::OpenPreset => {
                self.perform_or_confirm_action(RowAction::OpenPreset(row_index))?
            }
            KeyCommand::Remove => self.confirm_preset_removal(row_index),
            KeyCommand::ComparePresets => self.compare_presets(row_index),
            KeyCommand::Undo => self.undo_last_change(),
            KeyCommand::Up => self.move_cursor(self.row_list.cursor.saturating_sub(1)),
            KeyCommand::Down => self.move_cursor(self.row_list.cursor + 1),
            KeyCommand::FirstRow => self.move_cursor(0),
            KeyCommand::LastRow => self.move_cursor(usize::MAX),
            KeyCommand::Back if self.has_filter() => self.clear_filter(),
            KeyCommand::Back => {
                if let Some(screen) = self.get_previous_screen() {
                    self.navigate_to_screen(screen);
                }
            }
            KeyCommand::NextStep => self.go_to_next_step(),
            KeyCommand::ScrollUp => {
                let offset = &mut self.row_list.detail_offset;
                *offset = offset.saturating_sub(DETAIL_SCROLL_LINES);
            }
            KeyCommand::ScrollDown => self.row_list.detail_offset += DETAIL_SCROLL_LINES,
            KeyCommand::Copy => self.copy_next_command(),
            KeyCommand::Filter => self.mode = InputMode::Filter,
            KeyCommand::Explain => {
                let pager = Pager::build_page_help(&self.page, &self.row_preview.detail_lines);
                self.mode = InputMode::Pager(pager);
            }
            KeyCommand::Zoom => self.zoom_details(),
            KeyCommand::ShowMatrix => self.show_compatibility_matrices(),
            KeyCommand::Rescan => self.start_detection(),
            KeyCommand::Help => self.mode = InputMode::Pager(Pager::build_key_help()),
        }
        Ok(())
    }

    fn execute_pager_command(&mut self, command: KeyCommand) {
        let InputMode::Pager(pager) = &mut self.mode else { return };
        let half_page = isize::try_from(pager.viewport_height / 2).unwrap_or(1).max(1);
        match command {
            KeyCommand::Up => pager.scroll_lines(-1),
            KeyCommand::Down => pager.scroll_lines(1),
            KeyCommand::ScrollUp => pager.scroll_lines(-half_page),
            KeyCommand::ScrollDown | KeyCommand::Toggle => pager.scroll_lines(half_page),
            KeyCommand::FirstRow => pager.scroll_offset = Some(0),
            KeyCommand::LastRow => pager.scroll_offset = None,
            KeyCommand::Remove => self.cancel_build(),
            _ => self.mode = InputMode::Normal,
        }
    }

    /// Toggles the checkbox at `row_index`, or the comparison mark in the list of presets.
    fn toggle_row(&mut self, row_index: usize) -> Result<(), CommandError> {
        if self.screen == Screen::Presets {
            let is_marked = self.row_list.marked_index == Some(row_index);
            self.row_list.marked_index = if is_marked { None } else { Some(row_index) };
        } else if let Some(row) = self.get_selected_row()
            && let Some(settings) = row.toggle_settings.clone()
        {
            self.perform_action(RowAction::ApplySettings(settings))?;
        }
        Ok(())
    }

    fn zoom_details(&mut self) {
        let title = self.get_selected_row().map_or("", |row| row.label.trim());
        self.mode = InputMode::Pager(Pager::new(title, self.row_preview.detail_lines.clone()));
    }

    fn show_compatibility_matrices(&mut self) {
        let is_gpu_step = matches!(
            self.screen,
            Screen::Step(WizardStep::Arch | WizardStep::Component(Component::Cudnn))
        );
        self.mode =
            InputMode::Pager(Pager::build_compatibility_matrices(&self.machine, is_gpu_step));
    }

    fn get_available_fix(&self) -> Option<&Fix> {
        match &self.mode {
            InputMode::Pager(pager) => pager.fix.as_ref(),
            _ => self.get_selected_row()?.fix.as_ref(),
        }
    }

    /// Returns the screens of the steps that are not skipped, always including the current step.
    fn list_step_screens(&self) -> impl DoubleEndedIterator<Item = Screen> {
        self.page.steps.iter().filter_map(|state| {
            let screen = Screen::Step(state.step);
            (!state.is_skipped || screen == self.screen).then_some(screen)
        })
    }

    pub(super) fn get_next_screen(&self) -> Option<Screen> {
        self.list_step_screens().skip_while(|&screen| screen != self.screen).nth(1)
    }

    fn get_previous_screen(&self) -> Option<Screen> {
        let previous_step =
            self.list_step_screens().rev().skip_while(|&screen| screen != self.screen).nth(1);
        previous_step.or(match self.screen {
            Screen::Welcome | Screen::Lessons => None,
            Screen::Examples | Screen::Presets => Some(Screen::Welcome),
            Screen::LessonIntro | Screen::LessonSummary => Some(Screen::Lessons),
            Screen::Step(_) if self.lesson_progress.is_some() => Some(Screen::LessonIntro),
            Screen::Step(_) => Some(Screen::Presets),
        })
    }

    fn has_filter(&self) -> bool {
        !self.row_list.filter.value().is_empty()
    }

    pub fn apply_filter(&mut self) {
        self.row_list.filter_rows(&self.page);
        self.move_cursor(0);
    }

    /// Shows all rows again, and keeps the cursor on the same row.
    pub(super) fn clear_filter(&mut self) {
        let row_index = self.row_list.get_selected_index().unwrap_or(self.page.initial_row_index);
        self.mode = InputMode::Normal;
        self.row_list.filter.reset();
        self.row_list.filter_rows(&self.page);
        self.move_cursor(row_index);
    }

    fn list_copyable_commands(&self) -> impl Iterator<Item = &str> {
        self.row_preview.detail_lines.iter().filter_map(StyledLine::get_command)
    }

    /// Copies a shell command from the details. Repeated calls cycle through all of them.
    fn copy_next_command(&mut self) {
        let commands = self.list_copyable_commands().collect_vec();
        let count = commands.len();
        let Some(index) = self.row_list.next_copy_index.checked_rem(count) else { return };
        let command = commands[index].to_owned();
        let counter =
            if count > 1 { format!(" ({} of {count})", index + 1) } else { String::new() };
        let message = format!(
            "Copied{counter}: {command}. If your terminal blocks clipboard access, press z and \
             select the text."
        );
        self.set_message(TextStyle::Plain, message);
        self.row_list.next_copy_index = index + 1;
        self.pending_effects.clipboard_text = Some(command);
    }
}

fn get_pager_command_state(pager: &Pager, command: KeyCommand) -> CommandState {
    use KeyCommand::*;
    match (command, &pager.running_task) {
        (Up, _) => Visible("scroll"),
        (Down | FirstRow | LastRow | ScrollUp | ScrollDown | Toggle, _) => Hidden,
        (Remove, Some(RunningTask::Build { .. })) => Visible("cancel build"),
        (_, Some(_)) => Disabled,
        (Back, _) => Visible("back"),
        (Accept | Help | Zoom | Explain | ShowMatrix, _) => Hidden,
        (ApplyFix, _) => Visible("fix").enable_if(pager.fix.is_some()),
        (Quit, _) => Visible("quit"),
        _ => Disabled,
    }
}

fn get_accept_state(row: &PageRow) -> CommandState {
    if row.is_gpu_left_unused {
        return Hidden;
    }
    match row.action {
        RowAction::ShowMessage(_) => Hidden,
        RowAction::WriteFiles { should_build: true, .. } => Visible("build"),
        RowAction::WriteFiles { .. } => Visible("write"),
        RowAction::Verify => Visible("verify"),
        RowAction::ApplySettings(_)
        | RowAction::OpenPrompt(PromptKind::Setting(_) | PromptKind::ProjectOption { .. }) => {
            Visible("change")
        }
        RowAction::SwitchPreset(_) => Visible("switch"),
        RowAction::OpenPreset(_) => Visible("edit"),
        _ => Visible("select"),
    }
}
