//! Runs child processes with a timeout and an output size limit.

use std::io::{self, PipeReader, Read};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::command::{CommandOutput, HostCommand, HostProgram};
use super::error::{HostError, MAX_READ_BYTES};
use crate::base::decode_owned_bytes;

/// Runs `command`, and kills its process group if it exceeds `command.timeout`.
pub fn run_with_timeout(command: &HostCommand) -> Result<CommandOutput, HostError> {
    let (reader, writer) = io::pipe()?;
    let mut process = Command::new(match &command.program {
        HostProgram::Path(path) => path.as_native_path().to_owned(),
        HostProgram::CurrentExe => std::env::current_exe()?,
    });
    process
        .args(&command.args)
        .current_dir(match &command.working_directory {
            Some(directory) => directory.as_native_path().to_owned(),
            None => get_system_root(),
        })
        // Version banners are parsed, so they must not be localized.
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let mut child = spawn_in_group(process.into())?;

    let deadline = Instant::now() + command.timeout;
    let result = read_output(reader, deadline).and_then(|bytes| {
        let status = wait_for_exit(child.inner_mut(), deadline)?;
        Ok(CommandOutput { exit_code: status.code(), text: decode_owned_bytes(bytes) })
    });
    if result.is_err() {
        child.start_kill().ok();
        // A process that is blocked in a driver can survive the kill, so reap it in the background.
        thread::Builder::new().spawn(move || child.wait()).ok();
    }
    result
}

/// Spawns `command` in a new process group on Unix, or in a new job object on Windows.
///
/// The returned wrapper kills and waits for the whole group; its `inner_mut()` is the direct child.
/// Dropping the wrapper kills nothing. `command` is consumed so that the parent's copies of its
/// pipes are closed, without which a reader would never get EOF.
pub fn spawn_in_group(mut command: CommandWrap) -> io::Result<Box<dyn ChildWrapper>> {
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command.spawn()
}

/// Returns `%SystemRoot%` on Windows and `/` elsewhere.
pub fn get_system_root() -> PathBuf {
    match std::env::var_os("SystemRoot") {
        Some(root) if cfg!(windows) => root.into(),
        _ => "/".into(),
    }
}

fn get_remaining_time(deadline: Instant) -> Result<Duration, HostError> {
    deadline.checked_duration_since(Instant::now()).ok_or(HostError::TimedOut)
}

/// Reads until EOF or `MAX_READ_BYTES`. `reader` is then closed, which stops a child that is still
/// writing.
#[cfg(unix)]
fn read_output(reader: PipeReader, deadline: Instant) -> Result<Vec<u8>, HostError> {
    use rustix::event::{PollFd, PollFlags, poll};

    let mut limited_reader = (&reader).take(MAX_READ_BYTES);
    let mut output = Vec::new();
    let mut buffer = [0; 8192];
    loop {
        let timeout = get_remaining_time(deadline)?.try_into().ok();
        match poll(&mut [PollFd::new(&reader, PollFlags::IN)], timeout.as_ref()) {
            Ok(0) | Err(rustix::io::Errno::INTR) => continue,
            Ok(_) => {}
            Err(errno) => return Err(io::Error::from(errno).into()),
        }
        let byte_count = limited_reader.read(&mut buffer)?;
        output.extend_from_slice(&buffer[..byte_count]);
        if byte_count == 0 || limited_reader.limit() == 0 {
            return Ok(output);
        }
    }
}

/// Reads until EOF or `MAX_READ_BYTES`. Anonymous pipes have no read timeout on Windows, so this
/// needs a thread.
#[cfg(windows)]
fn read_output(reader: PipeReader, deadline: Instant) -> Result<Vec<u8>, HostError> {
    let (sender, receiver) = std::sync::mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut output = Vec::new();
        let result = reader.take(MAX_READ_BYTES).read_to_end(&mut output);
        sender.send(result.map(|_| output)).ok();
    })?;
    Ok(receiver.recv_timeout(get_remaining_time(deadline)?).map_err(|_| HostError::TimedOut)??)
}

/// Polls with exponential backoff. A child that has closed its output has normally exited already.
fn wait_for_exit(child: &mut dyn ChildWrapper, deadline: Instant) -> Result<ExitStatus, HostError> {
    const MAX_POLL_INTERVAL: Duration = Duration::from_millis(20);
    let mut interval = Duration::from_micros(20);
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        thread::sleep(interval.min(get_remaining_time(deadline)?));
        interval = MAX_POLL_INTERVAL.min(interval * 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::HostPath;

    const LONG_TIMEOUT: Duration = Duration::from_secs(60);
    const SHORT_TIMEOUT: Duration = Duration::from_millis(200);

    fn run_shell_script(script: &str, timeout: Duration) -> Result<CommandOutput, HostError> {
        let (shell, option) =
            if cfg!(windows) { ("System32/cmd.exe", "/c") } else { ("bin/sh", "-c") };
        let shell = HostPath::from_native(&get_system_root().join(shell)).unwrap();
        run_with_timeout(&HostCommand {
            program: HostProgram::Path(shell),
            args: vec![option.into(), script.into()],
            working_directory: None,
            timeout,
        })
    }

    #[test]
    fn returns_exit_code_and_both_streams() {
        let output = run_shell_script("echo out&& echo err>&2&& exit 3", LONG_TIMEOUT).unwrap();
        assert_eq!(output.exit_code, Some(3));
        assert_eq!(output.text.lines().map(str::trim).collect::<Vec<_>>(), ["out", "err"]);
    }

    #[test]
    fn blocked_child_times_out() {
        let script =
            if cfg!(windows) { "for /l %i in (0,0,1) do @rem" } else { "sleep 600 & sleep 600" };
        assert_eq!(run_shell_script(script, SHORT_TIMEOUT), Err(HostError::TimedOut));
    }

    #[cfg(unix)]
    #[test]
    fn child_that_closed_its_output_times_out() {
        let result = run_shell_script("exec sleep 600 >&- 2>&-", SHORT_TIMEOUT);
        assert_eq!(result, Err(HostError::TimedOut));
    }

    #[cfg(unix)]
    #[test]
    fn output_is_truncated_at_size_limit() {
        let output = run_shell_script("exec yes", LONG_TIMEOUT).unwrap();
        assert!(!output.is_success());
        assert_eq!(output.text.len() as u64, MAX_READ_BYTES);
    }
}
