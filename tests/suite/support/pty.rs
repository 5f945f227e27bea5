//! Runs a program in an 80x24 pseudo-terminal and parses its screen.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{Sandbox, TOOLFIT};
use crate::ui_text::format_current_step;

pub const ENTER: &str = "\r";
pub const DOWN: &str = "\x1b[B";
pub const LEFT: &str = "\x1b[D";

/// The maximum wait for output. Only a failing test reaches it.
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct PtySession {
    child: Box<dyn Child + Send + Sync>,
    pty: Box<dyn MasterPty + Send>,
    writer: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// The terminal attributes before the program started.
    initial_termios: String,
}

impl PtySession {
    /// Spawns toolfit with the whitespace-separated arguments in `options`.
    pub fn spawn_toolfit(sandbox: &Sandbox, options: &str) -> Self {
        Self::spawn_command(Self::build_toolfit_command(sandbox, options))
    }

    pub fn build_toolfit_command(sandbox: &Sandbox, options: &str) -> CommandBuilder {
        let mut command = CommandBuilder::new(TOOLFIT);
        command.args(options.split_whitespace());
        command.cwd(&sandbox.checkout);
        command.env_clear();
        for (name, value) in sandbox.get_environment() {
            command.env(name, value);
        }
        command
    }

    pub fn spawn_command(command: CommandBuilder) -> Self {
        let size = PtySize { rows: 24, cols: 80, ..PtySize::default() };
        let pair = native_pty_system().openpty(size).unwrap();
        let initial_termios = format!("{:?}", pair.master.get_termios());
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                sender.send(buffer[..count].to_vec()).ok();
            }
        });
        let [rows, columns] = [size.rows, size.cols].map(|count| count.try_into().unwrap());
        let writer = pair.master.take_writer().unwrap();
        let parser = vt100::Parser::new(rows, columns, 0);
        Self { child, pty: pair.master, writer, output, parser, initial_termios }
    }

    pub fn get_screen_text(&self) -> String {
        self.parser.screen().rows(0, 80).map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) -> &mut Self {
        while !self.get_screen_text().contains(text) {
            let Ok(bytes) = self.output.recv_timeout(TIMEOUT) else {
                panic!(
                    "timed out waiting for {text:?}; the screen shows:\n{}",
                    self.get_screen_text()
                )
            };
            self.parser.process(&bytes);
        }
        self
    }

    #[track_caller]
    pub fn wait_for_step(&mut self, step: &str) -> &mut Self {
        self.wait_for_text(&format_current_step(step))
    }

    pub fn press_keys(&mut self, keys: &str) -> &mut Self {
        self.writer.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits for each of `steps` in order, and presses Enter on it.
    #[track_caller]
    pub fn accept_steps(&mut self, steps: &[&str]) -> &mut Self {
        for step in steps {
            self.wait_for_step(step).press_keys(ENTER);
        }
        self
    }

    pub fn get_process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Returns the exit code, and asserts that the program restored the terminal state.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> u32 {
        while let Ok(bytes) = self.output.recv_timeout(TIMEOUT) {
            self.parser.process(&bytes);
        }
        let screen = self.parser.screen();
        let is_restored =
            !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None;
        assert!(is_restored, "{}", self.get_screen_text());
        assert_eq!(format!("{:?}", self.pty.get_termios()), self.initial_termios);
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for PtySession {
    fn drop(&mut self) {
        self.child.kill().ok();
    }
}
