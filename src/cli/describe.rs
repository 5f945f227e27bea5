//! The commands that document toolfit: `explain`, `completions`, `manual` and `schema`.

use std::io;
use std::path::Path;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::args::{Cli, ExplainArgs, SchemaArgs};
use super::exit_code::SUCCESS_EXIT_CODE;
use super::print::{print_json, print_lines, print_raw_text, print_report};
use crate::base::InputError;
use crate::ops::{CommandError, ManualPage, build_schema, load_targets, write_manual};
use crate::render::{find_help_topic, list_help_topics, render_help_index};

pub fn run_explain_command(args: &ExplainArgs) -> Result<u8, CommandError> {
    let targets = load_targets(&args.source)?;
    if let Some(name) = &args.name {
        let topic =
            find_help_topic(name, &targets).map_err(|error| InputError::new("explain", error))?;
        print_report(&args.format, &topic, || topic.render_lines());
    } else if args.format.json {
        print_json(&list_help_topics(&targets));
    } else {
        print_lines(&render_help_index(&targets));
    }
    Ok(SUCCESS_EXIT_CODE)
}

pub fn run_completions_command(shell: Shell) -> Result<u8, CommandError> {
    // Write to a buffer, because clap_complete panics if standard output is a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "toolfit", &mut script);
    print_raw_text(&String::from_utf8_lossy_owned(script));
    Ok(SUCCESS_EXIT_CODE)
}

pub fn run_manual_command(directory: &Path) -> Result<u8, CommandError> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    write_manual(directory, &render_manual_pages(&command)?)?;
    Ok(SUCCESS_EXIT_CODE)
}

/// Returns the man pages of `command` and of its visible subcommands.
fn render_manual_pages(command: &Command) -> io::Result<Vec<ManualPage>> {
    let man = Man::new(command.clone());
    let mut roff = Vec::new();
    man.render(&mut roff)?;
    let text = String::from_utf8_lossy_owned(roff);
    let mut pages = vec![ManualPage { file_name: man.get_filename(), text }];
    for subcommand in command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set()) {
        pages.extend(render_manual_pages(subcommand)?);
    }
    Ok(pages)
}

pub fn run_schema_command(args: &SchemaArgs) -> Result<u8, CommandError> {
    print_json(&build_schema(args.kind, &args.source)?);
    Ok(SUCCESS_EXIT_CODE)
}
