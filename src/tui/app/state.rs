//! The wizard's state, and the page that is derived from it.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::atomic::Ordering;

use crossterm::event::Event;

use super::hit_areas::HitAreas;
use super::row_list::RowList;
use crate::base::{HostPath, Os};
use crate::component::Component;
use crate::host::INTERRUPTED_EXIT_CODE;
use crate::machine::Machine;
use crate::ops::{
    CommandError, Evaluation, LessonEntry, PresetEntry, add_project_info, has_active_preset,
};
use crate::render::{StyledLine, TextStyle};
use crate::runner::BuildStatus;
use crate::session::{Session, SessionOptions};
use crate::target::get_generic_target;
use crate::tui::context::PageContext;
use crate::tui::lesson_progress::LessonProgress;
use crate::tui::page::{Page, PageRow, RowAction, RowPreview, Screen, WizardStep};
use crate::tui::pager::{Pager, RunningTask};
use crate::tui::pages::{
    add_detected_install_row, build_detection_page, build_page, build_row_preview,
};
use crate::tui::prompt::Prompt;
use crate::tui::task::{BackgroundTask, TaskEvent};

/// The exit code, and the text to print after the terminal has been restored.
#[derive(Debug, Clone, Default)]
pub struct ExitState {
    pub exit_code: u8,
    pub exit_message: Vec<StyledLine>,
}

/// The element that receives keyboard input.
#[derive(Default)]
pub enum InputMode {
    #[default]
    Normal,
    Filter,
    Prompt(Prompt),
    /// `action` is performed if the user answers yes.
    Confirm {
        question: String,
        action: RowAction,
    },
    Pager(Pager),
}

/// The input that is deferred until detection finishes.
#[derive(Default)]
pub(super) struct PendingDetection {
    /// The key and paste events to replay on the finished page.
    pub buffered_events: Vec<Event>,
    pub install_request: Option<InstallRequest>,
}

/// A request to select the install of `component` at a `path` that the user entered.
pub(super) struct InstallRequest {
    pub component: Component,
    pub path: HostPath,
}

/// The state before a change, which undo restores.
pub(super) struct UndoEntry {
    pub session: Session,
    pub screen: Screen,
    pub row_index: usize,
}

/// The side effects that the front end has not yet performed.
#[derive(Default)]
pub(super) struct PendingEffects {
    pub task: Option<BackgroundTask>,
    pub clipboard_text: Option<String>,
    pub exit_state: Option<ExitState>,
}

/// The wizard's state. A front end passes it input and task events, displays `page`, and performs
/// the effects that the `take_*` methods return.
pub struct App {
    pub session: Session,
    /// The command-line options, which also apply when another directory or preset is opened.
    pub(super) session_options: SessionOptions,
    pub machine: Machine,
    pub(super) pending_detection: Option<PendingDetection>,
    pub(super) presets: Vec<PresetEntry>,
    pub lesson_progress: Option<LessonProgress>,

    pub screen: Screen,
    pub page: Page,
    pub row_list: RowList,
    pub row_preview: RowPreview,
    pub mode: InputMode,
    pub message: Option<StyledLine>,
    pub hit_areas: HitAreas,

    pub(super) undo_stack: Vec<UndoEntry>,
    /// The length of `undo_stack` when the files were last written, or `None` if undo can
    /// no longer reach that state.
    pub(super) undo_depth_at_write: Option<usize>,
    /// The result of the most recent build, which is printed again on exit.
    pub(super) last_build_exit_state: Option<ExitState>,
    pub(super) pending_effects: PendingEffects,
}

impl App {
    pub fn new(session: Session, options: SessionOptions) -> Self {
        let screen = Self::get_initial_screen(&session, &options);
        let mut app = Self::create_idle_app(session, options, screen);
        app.start_detection();
        app
    }

    pub(super) fn get_initial_screen(session: &Session, options: &SessionOptions) -> Screen {
        if has_active_preset(session) && !options.has_selection_options() {
            Screen::Presets
        } else if session.has_project() {
            Screen::Step(WizardStep::Project)
        } else {
            Screen::Welcome
        }
    }

    pub fn with_presets_screen(mut self) -> Self {
        self.navigate_to_screen(Screen::Presets);
        self
    }

    /// Opens the lesson at `initial_index`, or the list of lessons if that is `None`.
    pub fn from_lessons(lessons: Vec<LessonEntry>, initial_index: Option<usize>) -> Self {
        let session =
            Session::from_machine("", Machine::new(Os::Linux), get_generic_target().clone());
        let mut app = Self::create_idle_app(session, SessionOptions::default(), Screen::Lessons);
        app.lesson_progress = Some(LessonProgress::new(lessons));
        app.show_screen(Screen::Lessons);
        if let Some(index) = initial_index {
            app.start_lesson(index);
        }
        app
    }

    fn create_idle_app(session: Session, options: SessionOptions, screen: Screen) -> Self {
        Self {
            machine: Machine::new(session.workspace.host.get_os()),
            session,
            session_options: options,
            pending_detection: None,
            presets: Vec::new(),
            lesson_progress: None,
            screen,
            page: Page::default(),
            row_list: RowList::default(),
            row_preview: RowPreview::default(),
            mode: InputMode::Normal,
            message: None,
            hit_areas: HitAreas::default(),
            undo_stack: Vec::new(),
            undo_depth_at_write: Some(0),
            last_build_exit_state: None,
            pending_effects: PendingEffects::default(),
        }
    }

    /// Returns the next task to run. The caller passes its events to [`Self::handle_task_event`].
    pub fn take_task(&mut self) -> Option<BackgroundTask> {
        self.pending_effects.task.take()
    }

    pub fn take_clipboard_text(&mut self) -> Option<String> {
        self.pending_effects.clipboard_text.take()
    }

    pub fn take_exit_state(&mut self) -> Option<ExitState> {
        self.pending_effects.exit_state.take()
    }

    /// Returns `false` in a pager, so that the terminal's own text selection works there.
    pub fn should_capture_mouse(&self) -> bool {
        !matches!(self.mode, InputMode::Pager(_))
    }

    pub fn handle_interrupt(&mut self) {
        self.pending_effects.exit_state =
            Some(ExitState { exit_code: INTERRUPTED_EXIT_CODE, exit_message: Vec::new() });
    }

    pub fn cancel_build(&self) {
        if let InputMode::Pager(pager) = &self.mode
            && let Some(RunningTask::Build { cancel_flag }) = &pager.running_task
        {
            cancel_flag.store(true, Ordering::Relaxed);
        }
    }

    pub fn handle_task_event(&mut self, event: TaskEvent) {
        match (event, &mut self.mode) {
            (TaskEvent::InstallFound { label, path }, _) if self.pending_detection.is_some() => {
                add_detected_install_row(&mut self.page, label, path);
                self.row_list.filter_rows(&self.page);
            }
            (TaskEvent::DetectionFinished { installs, presets }, _) => {
                self.finish_detection(*installs, presets)
            }
            (TaskEvent::LogLine(line), InputMode::Pager(pager)) => pager.push_line(line),
            (TaskEvent::Progress(line), InputMode::Pager(pager)) => pager.status = Some(line),
            (TaskEvent::Finished(result), InputMode::Pager(pager)) => {
                let was_build = matches!(pager.running_task, Some(RunningTask::Build { .. }));
                pager.finish_task(&result);
                if was_build {
                    let exit_code = u8::from(result.status == BuildStatus::Failed);
                    self.last_build_exit_state =
                        Some(ExitState { exit_code, exit_message: result.lines });
                }
            }
            _ => {}
        }
    }

    fn finish_detection(&mut self, machine: Machine, presets: Vec<PresetEntry>) {
        let pending = self.pending_detection.take().unwrap_or_default();
        self.machine = add_project_info(&self.session, machine);
        self.presets = presets;
        self.show_screen(self.screen);
        if let Some(InstallRequest { component, path }) = pending.install_request {
            let result = self.select_install_at_path(component, &path);
            self.report_error(result);
        }
        for event in pending.buffered_events {
            if self.pending_effects.exit_state.is_some() {
                break;
            }
            self.handle_event(event);
        }
    }

    pub(super) fn start_detection(&mut self) {
        let preset_list_options =
            (self.screen == Screen::Presets).then(|| self.session_options.clone());
        self.pending_effects.task =
            Some(BackgroundTask::Detect { session: self.session.clone(), preset_list_options });
        self.pending_detection.get_or_insert_default();
        self.show_screen(self.screen);
    }

    pub(super) fn report_error(&mut self, result: Result<(), CommandError>) {
        if let Err(error) = result {
            self.set_message(TextStyle::Warning, error.to_string());
        }
    }

    pub(super) fn set_message(&mut self, style: TextStyle, text: impl AsRef<str>) {
        self.message = Some(StyledLine::new(0, style, text));
    }

    pub(super) fn has_unsaved_changes(&self) -> bool {
        self.lesson_progress.is_none() && self.undo_depth_at_write != Some(self.undo_stack.len())
    }

    pub(super) fn create_evaluation(&self) -> Evaluation<'_> {
        Evaluation::new(&self.session, &self.machine)
    }

    fn build_page_context(&self) -> PageContext<'_> {
        PageContext {
            evaluation: self.create_evaluation(),
            presets: &self.presets,
            lesson_progress: self.lesson_progress.as_ref(),
        }
    }

    /// Shows `screen` and runs its entry action: reloading the presets, or marking a lesson solved.
    pub(super) fn navigate_to_screen(&mut self, screen: Screen) {
        self.screen = screen;
        match (screen, &mut self.lesson_progress) {
            (Screen::Presets, _) => return self.start_detection(),
            (Screen::LessonSummary, Some(progress)) => progress.mark_current_passed(),
            _ => {}
        }
        self.show_screen(screen)
    }

    /// Builds the page of `screen`, with the cursor on its recommended row.
    pub(super) fn show_screen(&mut self, screen: Screen) {
        self.screen = screen;
        self.row_list = RowList::default();
        self.rebuild_page();
        self.move_cursor(self.page.initial_row_index);
    }

    /// Rebuilds the current page, and preserves the cursor and the filter.
    pub(super) fn refresh_page(&mut self) {
        self.rebuild_page();
        self.move_cursor(self.row_list.cursor);
    }

    fn rebuild_page(&mut self) {
        self.page = if self.pending_detection.is_some() {
            build_detection_page(self.screen)
        } else {
            build_page(self.screen, &self.build_page_context())
        };
        self.row_list.filter_rows(&self.page);
    }

    /// Moves the cursor to `position` among the filtered rows, and updates `row_preview`.
    pub fn move_cursor(&mut self, position: usize) {
        self.row_list.set_cursor(position);
        self.evaluate_rows(self.row_list.cursor..self.row_list.cursor + 1);
        self.row_preview = self
            .get_selected_row()
            .map(|row| build_row_preview(&self.build_page_context(), self.screen, &self.page, row))
            .unwrap_or_default();
    }

    /// Runs the pending evaluator of each row at `positions` among the filtered rows.
    pub fn evaluate_rows(&mut self, positions: Range<usize>) {
        let mut rows = std::mem::take(&mut self.page.rows);
        let context = LazyCell::new(|| self.build_page_context());
        for &index in
            self.row_list.filtered_indices.iter().take(positions.end).skip(positions.start)
        {
            if let Some(evaluate_row) = rows[index].evaluator.take() {
                evaluate_row(&context, &mut rows[index]);
            }
        }
        drop(context);
        self.page.rows = rows;
    }

    /// Returns the row under the cursor, or `None` while detection is running.
    pub fn get_selected_row(&self) -> Option<&PageRow> {
        if self.pending_detection.is_some() {
            return None;
        }
        self.page.rows.get(self.row_list.get_selected_index()?)
    }
}
