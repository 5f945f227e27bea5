//! The full-screen front end: terminal setup and the blocking event loop.

use std::io;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    Event, MouseEvent, MouseEventKind,
};
use crossterm::{cursor, execute};

use super::app::{App, ExitState};
use super::task::{BackgroundTask, EVENT_QUEUE_CAPACITY, TaskEvent};
use super::view::{Theme, draw_app};
use crate::ops::CommandError;

/// Task events that arrive within this interval are batched into one frame.
const FRAME_INTERVAL: Duration = Duration::from_millis(15);

enum LoopEvent {
    Terminal(io::Result<Event>),
    Task(TaskEvent),
    /// The process received a termination signal.
    Signal,
}

pub fn run_full_screen(mut app: App, theme: Theme) -> Result<ExitState, CommandError> {
    let mut build_thread = None;
    let result = run_event_loop(&mut app, theme, &mut build_thread);
    // Terminate a running build on every exit path, so that no compiler outlives the wizard.
    app.cancel_build();
    if let Some(thread) = build_thread {
        thread.join().ok();
    }
    result
}

fn run_event_loop(
    app: &mut App,
    theme: Theme,
    build_thread: &mut Option<JoinHandle<()>>,
) -> Result<ExitState, CommandError> {
    let (sender, receiver) = mpsc::sync_channel(EVENT_QUEUE_CAPACITY);
    let signal_sender = sender.clone();
    let send_signal = move || {
        signal_sender.send(LoopEvent::Signal).ok();
    };
    ctrlc::set_handler(send_signal).ok();

    let _restore_guard = std::mem::DropGuard::new((), |()| restore_terminal());
    let mut terminal = ratatui::try_init()?;
    // The legacy Windows console has no bracketed paste, so pasted text arrives as key events.
    execute!(io::stdout(), EnableBracketedPaste).ok();
    let input_sender = sender.clone();
    thread::Builder::new().spawn(move || forward_terminal_events(&input_sender))?;

    let mut is_mouse_captured = false;
    loop {
        if let Some(task) = app.take_task() {
            let is_build = matches!(task, BackgroundTask::Build { .. });
            let thread = spawn_task(task, sender.clone())?;
            if is_build {
                *build_thread = Some(thread);
            }
        }
        if is_mouse_captured != app.should_capture_mouse() {
            is_mouse_captured = !is_mouse_captured;
            set_mouse_capture(is_mouse_captured).ok();
        }
        if let Some(text) = app.take_clipboard_text() {
            execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text)).ok();
        }
        terminal.draw(|frame| draw_app(frame, app, theme))?;
        handle_next_events(app, &receiver)?;
        if let Some(exit_state) = app.take_exit_state() {
            return Ok(exit_state);
        }
    }
}

/// Blocks until an event arrives, and handles it. After an intermediate task event, continues with
/// further events until [`FRAME_INTERVAL`] has elapsed.
fn handle_next_events(app: &mut App, receiver: &Receiver<LoopEvent>) -> io::Result<()> {
    let deadline = Instant::now() + FRAME_INTERVAL;
    let mut next_event = receiver.recv().ok();
    while let Some(event) = next_event.take() {
        match event {
            LoopEvent::Terminal(event) => app.handle_event(event?),
            LoopEvent::Signal => app.handle_interrupt(),
            LoopEvent::Task(event) => {
                let is_intermediate = event.is_intermediate();
                app.handle_task_event(event);
                if is_intermediate
                    && let Some(timeout) = deadline.checked_duration_since(Instant::now())
                {
                    next_event = receiver.recv_timeout(timeout).ok();
                }
            }
        }
    }
    Ok(())
}

fn spawn_task(task: BackgroundTask, sender: SyncSender<LoopEvent>) -> io::Result<JoinHandle<()>> {
    let send_event = move |event| {
        sender.send(LoopEvent::Task(event)).ok();
    };
    thread::Builder::new().spawn(move || task.run_to_completion(send_event))
}

/// Forwards input until the receiver is dropped. Ignores mouse motion, which needs no redraw.
fn forward_terminal_events(sender: &SyncSender<LoopEvent>) {
    loop {
        let event = event::read();
        if let Ok(Event::Mouse(MouseEvent { kind: MouseEventKind::Moved, .. })) = event {
            continue;
        }
        if sender.send(LoopEvent::Terminal(event)).is_err() {
            return;
        }
    }
}

fn set_mouse_capture(is_enabled: bool) -> io::Result<()> {
    if is_enabled {
        execute!(io::stdout(), EnableMouseCapture)
    } else {
        execute!(io::stdout(), DisableMouseCapture)
    }
}

/// Resets the terminal modes. On a panic, ratatui's hook leaves the alternate screen before this
/// runs, so the panic message stays visible.
fn restore_terminal() {
    set_mouse_capture(false).ok();
    execute!(io::stdout(), DisableBracketedPaste, cursor::Show).ok();
    ratatui::try_restore().ok();
}
