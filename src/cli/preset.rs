//! `toolfit preset`.

use super::args::{PresetCommand, PresetSaveArgs};
use super::exit_code::SUCCESS_EXIT_CODE;
use super::generate::run_generate_command;
use super::print::print_report;
use crate::ops::{
    CommandError, DetectedSession, PresetComparison, PresetDraft, PresetReport, detect_preset_pair,
    list_presets, open_local_storage, open_local_workspace, open_session, remove_preset,
    save_preset,
};
use crate::preset::PresetScope;
use crate::render::{
    StyledLine, TextStyle, render_preset_comparison, render_preset_details, render_preset_table,
    render_removal_result, render_saved_file,
};
use crate::session::SessionOptions;

pub fn run_preset_command(command: &PresetCommand) -> Result<u8, CommandError> {
    match command {
        PresetCommand::List { project, format } => {
            let options = project.to_session_options();
            let report = list_presets(&open_local_workspace(&options)?, &options, None)?;
            print_report(format, &report, || render_preset_table(&report.presets));
        }
        PresetCommand::Show { name, project, format } => {
            let options = SessionOptions { preset: name.clone(), ..project.to_session_options() };
            let detected = DetectedSession::from_session(open_session(&options)?);
            let report = PresetReport::new(&detected);
            print_report(format, &report, || render_preset_details(&detected.session, &report));
        }
        PresetCommand::Save(args) => run_preset_save(args)?,
        PresetCommand::Use { name, generate: args } => {
            let options =
                SessionOptions { preset: Some(name.clone()), ..args.session.to_session_options() };
            return run_generate_command(args, &options);
        }
        PresetCommand::Diff { names, project, format } => {
            let presets = [names.iter().nth_back(1), names.last()];
            let sessions = detect_preset_pair(&project.to_session_options(), presets)?;
            let comparison = PresetComparison::new(sessions.each_ref());
            print_report(format, &comparison, || render_preset_comparison(&comparison));
        }
        PresetCommand::Remove { name, team, project, format } => {
            let storage = open_local_storage(&project.to_session_options())?;
            let report = remove_preset(&storage, name, PresetScope::from_team_flag(*team))?;
            print_report(format, &report, || render_removal_result(&report));
        }
    }
    Ok(SUCCESS_EXIT_CODE)
}

fn run_preset_save(args: &PresetSaveArgs) -> Result<(), CommandError> {
    let options = args.session.to_session_options();
    let scope = PresetScope::from_team_flag(args.team);
    // Without --force, --description changes only the description of an existing preset.
    let should_keep_existing = args.description.is_some() && !args.force;
    let mut draft = PresetDraft::from_options(&options, &args.name, scope, should_keep_existing)?;
    if args.description.is_some() {
        draft.preset.description = args.description.clone();
    }
    let report = save_preset(draft, args.force)?;

    let mut lines = render_saved_file(&report);
    if !options.search_paths.is_empty() {
        let warning = "A preset does not store --search. To select an install, set its path.";
        lines.push(StyledLine::new(0, TextStyle::Warning, warning));
    }
    lines.push(
        StyledLine::from_plain_text(0, "Switch to it with: ")
            .with_span(TextStyle::Command, format!("toolfit preset use {}", report.name)),
    );
    print_report(&args.format, &report, || lines);
    Ok(())
}
