//! Parses the variable assignments of a Makefile.

use std::collections::HashMap;

use itertools::Itertools;

use super::continuation::join_continuation_lines;
use super::entry::{ImportStatus, ImportedSetting, SettingOrigin};

pub fn parse_makefile(text: &str) -> Vec<ImportedSetting> {
    let mut entries: Vec<ImportedSetting> = Vec::new();
    // For each variable, the index of the entry that determines its current value.
    let mut effective_indices: HashMap<String, usize> = HashMap::new();
    let mut conditional_depth = 0_usize;
    for line in join_continuation_lines(text, '\\') {
        let code = line.text.split('#').next().unwrap_or_default();
        match code.split([' ', '(', '\t']).find(|token| !token.is_empty()) {
            Some("ifeq" | "ifneq" | "ifdef" | "ifndef") => conditional_depth += 1,
            Some("endif") => conditional_depth = conditional_depth.saturating_sub(1),
            _ => {}
        }
        let Some((left_side, value)) = code.split_once('=') else { continue };
        let name = left_side.trim_end_matches([':', '?', '+']).trim().trim_prefix("export ");
        if !is_variable_name(name) {
            continue;
        }
        let value = value.split_whitespace().join(" ");
        let mut entry =
            ImportedSetting::new(name, &value, Some(line.number), SettingOrigin::Script);
        match effective_indices.get(name).copied() {
            _ if conditional_depth > 0 => {
                entry.set_status(ImportStatus::Ignored, "derived from the Makefile's options");
            }
            Some(index) if left_side.ends_with('+') => {
                entries[index].value.extend([" ", &value]);
                continue;
            }
            Some(_) if left_side.ends_with('?') => entry.mark_unused_default(),
            previous_index => {
                if let Some(index) = previous_index {
                    entries[index].mark_overridden(line.number);
                }
                effective_indices.insert(name.to_owned(), entries.len());
            }
        }
        entries.push(entry);
    }
    entries
}

fn is_variable_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
