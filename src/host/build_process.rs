//! The process of a build script, which may run for hours and spawn thousands of descendants.

use std::io::{self, PipeWriter};
use std::path::Path;
use std::process::{Command, Stdio};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::child::spawn_in_group;

/// A running build script. It has its own process group, so Ctrl+C reaches only toolfit and the
/// process tree is still intact when [`Self::terminate_tree`] walks it.
///
/// Only the script itself is waited for: a compiler cache server that it started keeps running.
pub struct BuildProcess(Box<dyn ChildWrapper>);

impl BuildProcess {
    /// Runs `script` in `directory`, with standard output and standard error redirected to
    /// `output`. `script` must be a relative path that needs no quoting.
    pub fn spawn_script(directory: &Path, script: &str, output: PipeWriter) -> io::Result<Self> {
        let mut shell = build_shell_command(script);
        let command = shell.command_mut();
        command.current_dir(directory).env("TOOLFIT_NO_PAUSE", "1").env_remove("NINJA_STATUS");
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        spawn_in_group(shell).map(Self)
    }

    pub fn has_exited(&mut self) -> io::Result<bool> {
        Ok(self.0.inner_mut().try_wait()?.is_some())
    }

    /// Waits for the script to exit, and returns whether its exit code is 0.
    pub fn wait_for_success(&mut self) -> io::Result<bool> {
        Ok(self.0.inner_mut().wait()?.success())
    }

    /// Terminates the script and all of its descendants.
    pub fn terminate_tree(&mut self) {
        #[cfg(unix)]
        terminate_descendants(self.0.id());
        self.0.start_kill().ok();
        self.0.inner_mut().wait().ok();
    }
}

#[cfg(unix)]
fn build_shell_command(script: &str) -> CommandWrap {
    let mut command = Command::new("/bin/sh");
    command.arg(script);
    command.into()
}

#[cfg(windows)]
fn build_shell_command(script: &str) -> CommandWrap {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    let mut command = Command::new(super::child::get_system_root().join(r"System32\cmd.exe"));
    command.args(["/d", "/c", &script.replace('/', r"\")]);
    let mut shell = CommandWrap::from(command);
    shell.wrap(process_wrap::std::CreationFlags(CREATE_NEW_PROCESS_GROUP));
    shell
}

/// Terminates `root_pid` and its descendants. Killing the process group is not enough, because
/// Ninja puts each compiler in a group of its own. SIGTERM is sent before SIGKILL, which lets make
/// and Ninja delete partially written outputs.
#[cfg(unix)]
fn terminate_descendants(root_pid: u32) {
    use std::time::{Duration, Instant};

    use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System};

    const TERMINATION_TIMEOUT: Duration = Duration::from_secs(2);
    const POLL_INTERVAL: Duration = Duration::from_millis(20);

    let Ok(mut system) = System::new() else { return };
    let deadline = Instant::now() + TERMINATION_TIMEOUT;
    // Kept across iterations, because an orphaned process no longer has its original parent.
    let mut tree_pids = vec![Pid::from_u32(root_pid)];
    let mut signal = Some(Signal::Term);
    loop {
        let refresh_kind = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, refresh_kind);
        while let Some(child) = system.processes().values().find(|process| {
            !tree_pids.contains(&process.pid())
                && process.parent().is_some_and(|parent| tree_pids.contains(&parent))
        }) {
            tree_pids.push(child.pid());
        }
        let running: Vec<_> = tree_pids
            .iter()
            .filter_map(|&pid| system.process(pid))
            .filter(|process| process.status() != ProcessStatus::Zombie)
            .collect();
        let is_timed_out = Instant::now() > deadline;
        if is_timed_out {
            signal = Some(Signal::Kill);
        }
        if let Some(signal) = signal.take() {
            for process in &running {
                process.kill_with(signal);
            }
        }
        if running.is_empty() || is_timed_out {
            return;
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::{BufRead, BufReader, PipeReader};

    use tempfile::TempDir;

    use super::*;

    /// Prints `started`, waits for the file `stop`, and prints `stopped`.
    const SERVER_SCRIPT: &str = if cfg!(windows) {
        "@echo started\r\n:loop\r\n@if not exist stop goto loop\r\n@echo stopped\r\n"
    } else {
        "echo started; until [ -e stop ]; do sleep 0.05; done; echo stopped"
    };

    /// Runs `script`, and returns after the server that it launches has printed its first line.
    fn spawn_build(directory: &Path, script: &str) -> (BuildProcess, BufReader<PipeReader>) {
        fs::write(directory.join("server.cmd"), SERVER_SCRIPT).unwrap();
        fs::write(directory.join("build.cmd"), script).unwrap();
        let (reader, writer) = io::pipe().unwrap();
        let process = BuildProcess::spawn_script(directory, "build.cmd", writer).unwrap();
        let mut reader = BufReader::new(reader);
        reader.skip_until(b'\n').unwrap();
        (process, reader)
    }

    /// Stops the server if it is running, and returns the output up to EOF.
    fn stop_server(directory: &Path, reader: BufReader<PipeReader>) -> String {
        fs::write(directory.join("stop"), "").unwrap();
        io::read_to_string(reader).unwrap()
    }

    #[test]
    fn background_server_survives_normal_exit() {
        let directory = TempDir::new().unwrap();
        let script = if cfg!(windows) { "@start /b cmd /c server.cmd" } else { "sh server.cmd &" };
        let (mut process, reader) = spawn_build(directory.path(), script);
        assert!(process.wait_for_success().unwrap());
        assert!(process.has_exited().unwrap());
        drop(process);
        assert!(stop_server(directory.path(), reader).contains("stopped"));
    }

    #[test]
    fn terminate_tree_kills_descendants() {
        let directory = TempDir::new().unwrap();
        // `set -m` puts the server in its own process group, as Ninja does with compilers.
        let script = if cfg!(windows) {
            "@cmd /c server.cmd"
        } else {
            "bash -c 'set -m; sh server.cmd & wait'"
        };
        let (mut process, reader) = spawn_build(directory.path(), script);
        process.terminate_tree();
        assert!(!stop_server(directory.path(), reader).contains("stopped"));
    }
}
