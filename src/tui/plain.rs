//! The line-oriented front end (`--plain`), for screen readers, pipes and dumb terminals.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc;
use std::thread;

use crossterm::event::KeyCode;
use itertools::Itertools;

use super::app::{App, ExitState, InputMode};
use super::keys::{KEY_BINDINGS, KeyCommand, find_key_command};
use super::page::{PageRow, Screen};
use super::prompt::MAX_INPUT_BYTES;
use super::task::{BackgroundTask, EVENT_QUEUE_CAPACITY};
use crate::base::{InputError, decode_bytes};
use crate::cmake::parse_cmake_bool;
use crate::host::register_interrupt_flag;
use crate::ops::CommandError;
use crate::render::{RowStatus, StyledLine, TextStyle};

/// The number of detail lines that are printed with a page. The `z` key prints all of them.
const MAX_DETAIL_LINES: usize = 12;

/// The commands that are omitted from the list of keys, because they have a different syntax here
/// or require a full-screen terminal.
const FULL_SCREEN_COMMANDS: [KeyCommand; 4] =
    [KeyCommand::Accept, KeyCommand::Up, KeyCommand::Toggle, KeyCommand::Copy];

/// A letter whose command is enabled on the current page.
struct AvailableKey {
    letter: char,
    label: &'static str,
    help_text: &'static str,
}

struct PlainUi {
    app: App,
    print_lines: fn(&[StyledLine]),
    /// The most recent output of `render_page`. An unchanged page is not printed again.
    last_printed_page: Vec<StyledLine>,
}

pub fn run_plain_ui(app: App, print_lines: fn(&[StyledLine])) -> Result<ExitState, CommandError> {
    let mut ui = PlainUi { app, print_lines, last_printed_page: Vec::new() };
    loop {
        while let Some(task) = ui.app.take_task() {
            ui.run_task(task)?;
        }
        if let Some(exit_state) = ui.app.take_exit_state() {
            return Ok(exit_state);
        }
        ui.read_next_input()?;
    }
}

impl PlainUi {
    /// Prints the output of `task` as it arrives, and returns when the task has finished.
    fn run_task(&mut self, task: BackgroundTask) -> io::Result<()> {
        if let BackgroundTask::Build { cancel_flag, .. } = &task {
            register_interrupt_flag(cancel_flag);
        }
        let (sender, receiver) = mpsc::sync_channel(EVENT_QUEUE_CAPACITY);
        let send_event = move |event| {
            sender.send(event).ok();
        };
        thread::Builder::new().spawn(move || task.run_to_completion(send_event))?;
        for event in receiver {
            let is_final = !event.is_intermediate();
            self.app.handle_task_event(event);
            self.flush_pager_lines();
            if is_final {
                break;
            }
        }
        Ok(())
    }

    fn flush_pager_lines(&mut self) {
        if let InputMode::Pager(pager) = &mut self.app.mode {
            (self.print_lines)(&pager.lines.drain(..).collect_vec());
        }
    }

    fn read_next_input(&mut self) -> Result<(), CommandError> {
        (self.print_lines)(self.app.message.take().as_slice());
        self.flush_pager_lines();
        match &mut self.app.mode {
            InputMode::Pager(pager) => {
                if let Some(fix) = &pager.fix
                    && read_confirmation(&format!("{} Apply this fix?", fix.summary))?
                {
                    self.app.execute_command(KeyCommand::ApplyFix);
                } else {
                    self.app.execute_command(KeyCommand::Back);
                }
            }
            InputMode::Confirm { question, .. } => {
                let is_confirmed = read_confirmation(question)?;
                self.app.handle_confirmation(is_confirmed);
            }
            InputMode::Prompt(prompt) => {
                let text = read_value(&prompt.get_label(), prompt.get_default_value())?;
                prompt.input = text.into();
                self.app.submit_prompt();
            }
            InputMode::Filter => {
                self.app.row_list.filter = read_input_line("Filter")?.into();
                self.app.mode = InputMode::Normal;
                self.app.apply_filter();
            }
            InputMode::Normal => self.read_page_command()?,
        }
        Ok(())
    }

    /// Reads an optional key followed by an optional row number, such as `z3`, and executes it.
    fn read_page_command(&mut self) -> Result<(), CommandError> {
        let page = self.render_page();
        if page != self.last_printed_page {
            (self.print_lines)(&page);
            self.last_printed_page = page;
        }
        let default_number = self.app.row_list.get_selected_index().map_or(0, |index| index + 1);
        let input = read_input_line(&format!("Row number or key [{default_number}]"))?;
        let number_start = input.find(|character: char| character.is_ascii_digit());
        let (key, number) = input.split_at(number_start.unwrap_or(input.len()));
        let position =
            number.parse().ok().and_then(|number| self.app.row_list.find_row_number(number));
        if let Some(position) = position {
            self.app.move_cursor(position);
        }
        if let Some(command) = parse_key_command(key.trim())
            && self.app.get_command_state(command).is_enabled()
            && (position.is_some() || number.is_empty())
        {
            match command {
                KeyCommand::Help => (self.print_lines)(&self.render_help()),
                command => self.app.execute_command(command),
            }
        } else {
            let message = format!("Invalid choice `{input}`. Enter ? for help.");
            (self.print_lines)(&[StyledLine::from_plain_text(0, message)]);
        }
        Ok(())
    }

    fn render_page(&mut self) -> Vec<StyledLine> {
        self.app.evaluate_rows(0..usize::MAX);
        let App { page, row_list, row_preview, screen, .. } = &self.app;
        let step_number = page
            .steps
            .iter()
            .position(|state| Screen::Step(state.step) == *screen)
            .map(|index| format!(", step {} of {}", index + 1, page.steps.len()));
        let mut lines = vec![
            StyledLine::default(),
            StyledLine::new(0, TextStyle::Heading, &page.title)
                .with_span(TextStyle::Plain, step_number.unwrap_or_default()),
            StyledLine::from_plain_text(0, &page.intro),
        ];
        for &index in &row_list.filtered_indices {
            lines.push(render_plain_row(index + 1, &page.rows[index]));
        }
        // The changes to the script are printed only on request.
        let line_count = row_preview.script_start_index.min(MAX_DETAIL_LINES);
        let detail_lines = row_preview.detail_lines.iter().take(line_count);
        lines.extend(detail_lines.filter(|line| !line.spans.is_empty()).cloned());
        let key_hints = self
            .list_available_keys()
            .map(|key| format!("{} {}", key.letter, key.label))
            .join(", ");
        lines.push(StyledLine::new(0, TextStyle::Dim, format!("Keys: {key_hints}.")));
        lines
    }

    fn list_available_keys(&self) -> impl Iterator<Item = AvailableKey> {
        let bindings =
            KEY_BINDINGS.iter().filter(|binding| !FULL_SCREEN_COMMANDS.contains(&binding.command));
        bindings.filter_map(|binding| {
            Some(AvailableKey {
                label: self.app.get_command_state(binding.command).get_label()?,
                letter: binding.keys.iter().rev().find_map(KeyCode::as_char)?,
                help_text: binding.help_text,
            })
        })
    }

    fn render_help(&self) -> Vec<StyledLine> {
        let usage = [
            "Enter a row number to select that row, or nothing for the default in brackets.",
            "A key followed by a number applies to that row: z3 prints the details of row 3, and \
             +3 toggles it.",
        ];
        let keys = self.list_available_keys().map(|key| {
            StyledLine::from_plain_text(2, format!("{}: {}.", key.letter, key.help_text))
        });
        usage.iter().map(|text| StyledLine::from_plain_text(0, text)).chain(keys).collect()
    }
}

fn parse_key_command(key: &str) -> Option<KeyCommand> {
    match key {
        "" => Some(KeyCommand::Accept),
        "+" => Some(KeyCommand::Toggle),
        _ => find_key_command(KeyCode::Char(key.parse().ok()?).into()),
    }
}

fn render_plain_row(number: usize, row: &PageRow) -> StyledLine {
    let status = match row.status {
        RowStatus::Error => "incompatible",
        RowStatus::Warning => "warning",
        RowStatus::Unknown => "unknown",
        RowStatus::Ok => "compatible",
        RowStatus::Blank | RowStatus::Completed => row.status.get_label(),
    };
    // The labels of presets and lessons already start with the row number.
    let label = row.label.trim().trim_prefix(&format!("{number} "));
    let fields = [label, &row.annotation, status, if row.is_current { "selected" } else { "" }];
    let text = fields.iter().filter(|field| !field.is_empty()).join(", ");
    let reason = row.status_reason.as_deref().unwrap_or_default();
    StyledLine::from_plain_text(2, format!("{number}. "))
        .with_span(TextStyle::Plain, format!("{text}. {reason}").trim_end())
}

fn read_confirmation(question: &str) -> Result<bool, CommandError> {
    let input = read_input_line(&format!("{question} [y/N]"))?;
    Ok(parse_cmake_bool(&input) == Some(true))
}

/// Reads a line, and substitutes `default_value` if it is empty.
fn read_value(label: &str, default_value: Option<&str>) -> Result<String, CommandError> {
    let Some(default_value) = default_value else { return read_input_line(label) };
    let input = read_input_line(&format!("{label} [{default_value}]"))?;
    Ok(if input.is_empty() { default_value.to_owned() } else { input })
}

fn read_input_line(label: &str) -> Result<String, CommandError> {
    // `StyledLine` replaces any control characters in `label`.
    write!(io::stdout(), "{}: ", StyledLine::from_plain_text(0, label).to_plain_text())?;
    io::stdout().flush()?;
    let mut bytes = Vec::new();
    io::stdin().lock().take(MAX_INPUT_BYTES as u64).read_until(b'\n', &mut bytes)?;
    let reason = match bytes.len() {
        0 => "unexpected end of input before the wizard finished".to_owned(),
        MAX_INPUT_BYTES => format!("line exceeds the limit of {MAX_INPUT_BYTES} bytes"),
        _ => return Ok(decode_bytes(&bytes).trim().to_owned()),
    };
    Err(InputError::new("stdin", reason).into())
}
