//! Measures the wizard's startup time and key-to-frame latency in a pseudo-terminal.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, PtyPair, PtySize, native_pty_system};

use crate::inputs::{create_installs, create_sample_project};
use crate::process::TOOLFIT;
use crate::timing::{measure_duration, report_median, to_milliseconds};

/// Visits every step, scrolls each list and opens each overlay. No key may open a text prompt,
/// whose frames do not end with `END_OF_FRAME`.
const KEYS: &str = "\rGgj\rjjg\rjj\tj\tj\tjjG\tj\tjjj\tjjjzhehmh?hu";

/// ratatui hides the cursor at the end of each frame.
const END_OF_FRAME: &str = "\x1b[?25l";

/// Appears on the first page once detection has finished.
const DETECTED_TEXT: &str = "detected";

struct Wizard {
    child: Box<dyn Child + Send + Sync>,
    screen: Box<dyn Read + Send>,
    keyboard: Box<dyn Write + Send>,
    _pty: PtyPair,
}

impl Wizard {
    fn spawn_wizard(project: &Path, search_path: Option<&Path>) -> Self {
        let size = PtySize { rows: 50, cols: 160, ..PtySize::default() };
        let pty = native_pty_system().openpty(size).unwrap();
        let mut command = CommandBuilder::new(TOOLFIT);
        command.cwd(project);
        command.env("TOOLFIT_CONFIG_DIR", project);
        if let Some(search_path) = search_path {
            command.args([Path::new("--search"), search_path]);
        }
        let screen = pty.master.try_clone_reader().unwrap();
        let keyboard = pty.master.take_writer().unwrap();
        Self { child: pty.slave.spawn_command(command).unwrap(), screen, keyboard, _pty: pty }
    }

    /// Returns the total CPU time of all threads, from Linux's scheduler statistics.
    fn read_cpu_time(&self) -> Duration {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.process_id().unwrap()));
        let read_thread_time = |thread: fs::DirEntry| {
            let statistics = fs::read_to_string(thread.path().join("schedstat")).unwrap();
            Duration::from_nanos(statistics.split(' ').next().unwrap().parse().unwrap())
        };
        threads.unwrap().flatten().map(read_thread_time).sum()
    }

    /// Reads to the end of the frame that contains `text`.
    fn wait_for_text(&mut self, text: &str) {
        let mut output = String::new();
        let mut buffer = [0; 65536];
        while !output.split_once(text).is_some_and(|(_, suffix)| suffix.ends_with(END_OF_FRAME)) {
            let byte_count = self.screen.read(&mut buffer).unwrap();
            output += &String::from_utf8_lossy(&buffer[..byte_count]);
        }
    }
}

impl Drop for Wizard {
    fn drop(&mut self) {
        self.child.kill().unwrap();
    }
}

pub fn bench_wizard() {
    let project = create_sample_project();
    for (name, expected) in [("first frame", "toolfit"), ("detection complete", DETECTED_TEXT)] {
        report_median(name, 11, || {
            // Declared outside the closure, so that killing the process is not measured.
            let mut wizard = None;
            measure_duration(|| {
                wizard.insert(Wizard::spawn_wizard(project.path(), None)).wait_for_text(expected)
            })
        });
    }
    for scale in [1, 10] {
        let installs = create_installs(scale);
        let name = format!("slowest of {} keys, {} more installs", KEYS.len(), 15 * scale);
        report_median(&name, 5, || {
            let mut wizard = Wizard::spawn_wizard(project.path(), Some(installs.path()));
            wizard.wait_for_text(DETECTED_TEXT);
            let measure_key = |key: u8| {
                measure_duration(|| {
                    wizard.keyboard.write_all(&[key]).unwrap();
                    wizard.wait_for_text("");
                })
            };
            KEYS.bytes().map(measure_key).max().unwrap_or(Duration::ZERO)
        });
    }

    let mut wizard = Wizard::spawn_wizard(project.path(), None);
    wizard.wait_for_text(DETECTED_TEXT);
    std::thread::sleep(Duration::from_secs(2));
    let initial_cpu_time = wizard.read_cpu_time();
    std::thread::sleep(Duration::from_secs(2));
    let idle_cpu_time = wizard.read_cpu_time() - initial_cpu_time;
    println!("  {:58} {:9.2} ms", "CPU time in 2 idle seconds", to_milliseconds(idle_cpu_time));
}
