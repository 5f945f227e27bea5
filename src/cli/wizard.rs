//! `toolfit` without a command, and `toolfit learn`.

use std::io::{IsTerminal, stdin, stdout};

use super::args::{DisplayArgs, LearnArgs};
use super::exit_code::SUCCESS_EXIT_CODE;
use super::logging::defer_log_output;
use super::print::print_lines;
use crate::base::InputError;
use crate::host::{Host, RealHost};
use crate::ops::{
    CommandError, LessonEntry, load_lessons, open_fallback_session, open_local_workspace,
    open_storage_at, select_lesson,
};
use crate::render::{StyledLine, TextStyle, compute_max_width, pad_to_width};
use crate::session::{Session, SessionOptions};
use crate::tui::{App, Theme, run_full_screen, run_plain_ui};

pub fn run_wizard(options: SessionOptions, display: &DisplayArgs) -> Result<u8, CommandError> {
    let workspace = open_local_workspace(&options)?;
    let app = match Session::from_options(workspace.clone(), &options) {
        Ok(session) => App::new(session, options),
        Err(error) if options.has_selection_options() => return Err(error.into()),
        // The active preset is invalid. The preset list shows the error, and offers the others.
        Err(error) => {
            let session = open_fallback_session(&workspace, &options).ok_or(error)?;
            App::new(session, options).with_presets_screen()
        }
    };
    run_interactive_app(app, display)
}

pub fn run_learn_command(args: &LearnArgs) -> Result<u8, CommandError> {
    let mut catalog = load_lessons(&open_storage_at(&args.source))?;
    if args.list {
        print_lines(&render_lesson_list(&catalog.entries));
        return Ok(SUCCESS_EXIT_CODE);
    }
    let start_index = match &args.lesson {
        Some(lesson) => Some(select_lesson(&mut catalog, lesson)?),
        None => None,
    };
    run_interactive_app(App::from_lessons(catalog.entries, start_index), &args.display)
}

fn render_lesson_list(entries: &[LessonEntry]) -> Vec<StyledLine> {
    let width = compute_max_width(entries.iter().map(|entry| &entry.name)) + 2;
    let render_entry = |entry: &LessonEntry| {
        let name = StyledLine::new(0, TextStyle::Heading, pad_to_width(&entry.name, width));
        match &entry.lesson {
            Ok(lesson) => name.with_span(TextStyle::Plain, &lesson.title),
            Err(error) => name
                .with_span(TextStyle::Error, "invalid: ")
                .with_span(TextStyle::Plain, error.to_string()),
        }
    };
    entries.iter().map(render_entry).collect()
}

fn run_interactive_app(app: App, display: &DisplayArgs) -> Result<u8, CommandError> {
    let has_env_value = |name, value| RealHost.get_env_var(name).as_deref() == Some(value);
    // Under Wine, the screen can be drawn only through a pipe.
    let has_terminal = has_env_value("TOOLFIT_ASSUME_TERMINAL", "1")
        || (stdin().is_terminal() && stdout().is_terminal());
    let exit_state = if display.plain || (has_terminal && has_env_value("TERM", "dumb")) {
        run_plain_ui(app, print_lines)?
    } else if has_terminal {
        let theme = Theme::from_environment(&RealHost, display.ascii);
        defer_log_output(|| run_full_screen(app, theme))?
    } else {
        let message =
            "standard input and output must be a terminal. Use `toolfit generate`, or pass --plain";
        return Err(InputError::new("cannot open the wizard", message).into());
    };
    print_lines(&exit_state.exit_message);
    Ok(exit_state.exit_code)
}
