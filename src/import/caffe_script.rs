//! Parses the `set` commands and the CMake command line of Caffe's `build_win.cmd`.

use std::collections::HashMap;

use super::continuation::join_continuation_lines;
use super::entry::{ImportStatus, ImportedSetting, SettingOrigin};

/// Blocks that are nested more deeply are not tracked. Caffe's script has a depth of 3.
const MAX_BRANCH_DEPTH: usize = 64;

/// A parenthesized block of an `if` command.
#[derive(Clone, Copy, PartialEq)]
enum BatchBranch {
    /// `if DEFINED APPVEYOR`, which runs only in CI.
    AppVeyor,
    /// The `else` block of that condition, which always runs on the user's machine.
    NonAppVeyor,
    /// Any other condition. It is not evaluated.
    Other,
}

/// `[CONDITION] set NAME=VALUE`.
struct SetCommand<'a> {
    /// The text before `set`, in lowercase.
    condition: &'a str,
    name: &'a str,
    value: &'a str,
}

#[derive(Default)]
struct BatchParser {
    entries: Vec<ImportedSetting>,
    /// For each lowercase variable name, the index of the entry that determines its current value.
    effective_indices: HashMap<String, usize>,
    /// The blocks that enclose the current line, outermost first.
    branches: Vec<BatchBranch>,
}

pub fn parse_caffe_script(text: &str) -> Vec<ImportedSetting> {
    let mut parser = BatchParser::default();
    for line in join_continuation_lines(text, '^') {
        parser.parse_line(line.text.trim().trim_start_matches('@'), line.number);
    }
    parser.entries
}

impl BatchParser {
    fn parse_line(&mut self, line: &str, line_number: usize) {
        let lowercase_line = line.to_ascii_lowercase();
        if ["::", "rem ", "echo"].iter().any(|prefix| lowercase_line.starts_with(prefix)) {
            return;
        }
        let closed_branch = if line.starts_with(')') { self.branches.pop() } else { None };
        if line.ends_with('(') && self.branches.len() < MAX_BRANCH_DEPTH {
            self.branches.push(if closed_branch == Some(BatchBranch::AppVeyor) {
                BatchBranch::NonAppVeyor
            } else if lowercase_line.contains("if defined appveyor") {
                BatchBranch::AppVeyor
            } else {
                BatchBranch::Other
            });
        } else if lowercase_line.starts_with("cmake") {
            self.entries.extend(parse_cmake_defines(line, line_number));
        } else if let Some(command) = parse_set_command(line, &lowercase_line) {
            self.record_assignment(&command, line_number);
        }
    }

    fn record_assignment(&mut self, command: &SetCommand, line_number: usize) {
        let SetCommand { condition, name, value } = *command;
        let mut entry = ImportedSetting::new(name, value, Some(line_number), SettingOrigin::Script);
        let is_default = condition.starts_with("if not defined");
        let is_conditional =
            self.branches.contains(&BatchBranch::Other) || !(condition.is_empty() || is_default);
        let lowercase_name = entry.name.to_ascii_lowercase();
        if self.branches.contains(&BatchBranch::AppVeyor) {
            entry.set_status(ImportStatus::Ignored, "applies only on AppVeyor");
        } else if is_conditional {
            entry.origin = SettingOrigin::Conditional;
        } else if is_default && self.effective_indices.contains_key(&lowercase_name) {
            entry.mark_unused_default();
        } else if let Some(previous_index) =
            self.effective_indices.insert(lowercase_name, self.entries.len())
        {
            self.entries[previous_index].mark_overridden(line_number);
        }
        self.entries.push(entry);
    }
}

fn parse_set_command<'a>(line: &'a str, lowercase_line: &'a str) -> Option<SetCommand<'a>> {
    let offset =
        if lowercase_line.starts_with("set ") { 0 } else { lowercase_line.find(" set ")? + 1 };
    let assignment = line[offset + "set ".len()..].trim().trim_matches('"');
    let (name, value) = assignment.split_once('=')?;
    Some(SetCommand { condition: &lowercase_line[..offset], name, value: value.trim_matches('"') })
}

/// Returns an entry for each `-D` option in `command_line`.
fn parse_cmake_defines(command_line: &str, line_number: usize) -> Vec<ImportedSetting> {
    let mut is_quoted = false;
    let args = command_line.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    args.filter_map(|arg| parse_cmake_define(&arg.replace('"', ""), line_number)).collect()
}

/// Parses `-DNAME[:TYPE]=VALUE`.
fn parse_cmake_define(arg: &str, line_number: usize) -> Option<ImportedSetting> {
    const VARIABLE_DELIMITERS: [char; 2] = ['%', '!'];
    let (typed_name, value) = arg.strip_prefix("-D")?.split_once('=')?;
    let name = typed_name.split(':').next()?;
    let mut entry = ImportedSetting::new(name, value, Some(line_number), SettingOrigin::User);
    if value.strip_circumfix(VARIABLE_DELIMITERS, VARIABLE_DELIMITERS).is_some() {
        entry.set_status(ImportStatus::Imported, "only forwards a script variable to CMake");
    } else if value.contains(VARIABLE_DELIMITERS) {
        entry.set_status(ImportStatus::Unsupported, "the value contains a variable reference");
    }
    Some(entry)
}
