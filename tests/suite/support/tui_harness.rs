//! Runs the wizard in the test process, on an in-memory terminal and with synchronous tasks.

use std::sync::{Arc, mpsc};

use crossterm::event::{Event, KeyCode};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use toolfit::host::Host;
use toolfit::session::{Session, SessionOptions, Workspace};
use toolfit::storage::UserConfig;
use toolfit::tui::{App, ExitState, Theme, draw_app};

use crate::ui_text::format_current_step;

pub fn create_app(
    host: impl Host + 'static,
    user_config: UserConfig,
    options: SessionOptions,
) -> App {
    let workspace = Workspace::open_directory(Arc::new(host), user_config, &options).unwrap();
    App::new(Session::from_options(workspace, &options).unwrap(), options)
}

pub struct TuiHarness {
    pub app: App,
    pub terminal: Terminal<TestBackend>,
    pub theme: Theme,
    pub exit_state: Option<ExitState>,
}

impl TuiHarness {
    /// Draws the first frame without running any task.
    pub fn without_running_tasks(app: App) -> Self {
        let terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        let theme = Theme { has_color: true, is_ascii: false };
        let mut harness = Self { app, terminal, theme, exit_state: None };
        harness.draw_frame();
        harness
    }

    pub fn new(app: App) -> Self {
        let mut harness = Self::without_running_tasks(app);
        harness.run_pending_tasks();
        harness
    }

    pub fn open_session(
        host: impl Host + 'static,
        user_config: UserConfig,
        options: SessionOptions,
    ) -> Self {
        Self::new(create_app(host, user_config, options))
    }

    pub fn draw_frame(&mut self) {
        self.terminal.draw(|frame| draw_app(frame, &mut self.app, self.theme)).unwrap();
    }

    pub fn run_pending_tasks(&mut self) -> &mut Self {
        while let Some(task) = self.app.take_task() {
            let (sender, receiver) = mpsc::channel();
            task.run_to_completion(move |event| sender.send(event).unwrap_or_default());
            for event in receiver.try_iter() {
                self.app.handle_task_event(event);
            }
        }
        self.exit_state = self.exit_state.take().or(self.app.take_exit_state());
        self.draw_frame();
        self
    }

    pub fn send_event(&mut self, event: Event) -> &mut Self {
        self.app.handle_event(event);
        self.run_pending_tasks()
    }

    /// Sends one key event for each character of `keys`: `\n` is Enter and `\x1b` is Esc.
    pub fn press_keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let code = match key {
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '\x1b' => KeyCode::Esc,
                key => KeyCode::Char(key),
            };
            self.send_event(Event::Key(code.into()));
        }
        self
    }

    /// Presses Tab until `step` is the current step, which changes no setting.
    #[track_caller]
    pub fn skip_to_step(&mut self, step: &str) -> &mut Self {
        for _ in 0..10 {
            if !self.get_screen_text().contains(&format_current_step(step)) {
                self.press_keys("\t");
            }
        }
        self.assert_screen_contains(&format_current_step(step))
    }

    pub fn resize_terminal(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.terminal.backend_mut().resize(columns, rows);
        self.send_event(Event::Resize(columns, rows))
    }

    pub fn get_screen_text(&self) -> String {
        let buffer = self.terminal.backend().buffer();
        let rows = buffer.content.chunks(usize::from(buffer.area.width.max(1)));
        rows.map(|row| {
            let text: String = row.iter().map(|cell| cell.symbol()).collect();
            text.trim_end().to_owned() + "\n"
        })
        .collect()
    }

    #[track_caller]
    pub fn assert_screen_contains(&mut self, expected: &str) -> &mut Self {
        let screen = self.get_screen_text();
        assert!(screen.contains(expected), "{expected:?} not on the screen:\n{screen}");
        self
    }
}
