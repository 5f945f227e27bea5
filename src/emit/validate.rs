//! Rejects values that cannot be escaped in any of the generated formats.

use crate::base::Os;
use crate::plan::{Plan, RelocatableString};

/// A value that a generated file cannot represent.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{subject} cannot be written, because {reason}: {value:?}")]
pub struct UnrepresentableValue {
    pub subject: String,
    pub value: String,
    /// A clause that follows "because".
    pub reason: &'static str,
}

impl UnrepresentableValue {
    pub(super) fn new(subject: &str, value: impl Into<String>, reason: &'static str) -> Self {
        Self { subject: subject.to_owned(), value: value.into(), reason }
    }
}

pub fn validate_plan_values(plan: &Plan) -> Result<(), UnrepresentableValue> {
    validate_paths(plan)?;
    validate_control_characters(plan)?;
    if plan.cache_file_role.is_some() {
        for variable in &plan.cache_variables {
            validate_cache_value(&variable.name, &variable.value.to_plain_string())?;
        }
    }
    Ok(())
}

fn validate_paths(plan: &Plan) -> Result<(), UnrepresentableValue> {
    const PATH_ENTRY: &str = "The PATH entry";

    for row in &plan.summary_rows {
        if let Some(path) = &row.path {
            validate_path(plan.os, row.label, path.as_str())?;
        }
    }
    for file in &plan.required_files {
        validate_path(plan.os, "The path", file.as_str())?;
    }
    for directory in &plan.environment.path_entries {
        validate_path(plan.os, PATH_ENTRY, directory.as_str())?;
        if plan.os != Os::Windows && directory.as_str().contains(':') {
            let reason = "the colon is the separator in PATH";
            return Err(UnrepresentableValue::new(PATH_ENTRY, directory.as_str(), reason));
        }
    }
    validate_path(plan.os, "build_dir", &plan.build_dir.to_plain_string())
}

fn validate_path(os: Os, subject: &str, path: &str) -> Result<(), UnrepresentableValue> {
    let reason = if path.contains(';') {
        "CMake treats a semicolon as a list separator"
    } else if os != Os::Windows && path.contains('\\') {
        "CMake treats a backslash as a path separator"
    } else {
        return Ok(());
    };
    Err(UnrepresentableValue::new(subject, path, reason))
}

/// Some values come from an untrusted target file, and a line break in one would inject commands.
fn validate_control_characters(plan: &Plan) -> Result<(), UnrepresentableValue> {
    let validate_text = |subject: &str, value: &RelocatableString| {
        let text = value.to_plain_string();
        if text.contains(char::is_control) {
            return Err(UnrepresentableValue::new(
                subject,
                text,
                "it contains a control character",
            ));
        }
        Ok(())
    };
    for variable in &plan.cache_variables {
        validate_text(&variable.name, &variable.value)?;
    }
    for (name, value) in &plan.environment.variables {
        validate_text(name, value)?;
    }
    for step in &plan.steps {
        for value in step.args.iter().chain(&step.working_directory) {
            validate_text(&step.name, value)?;
        }
    }
    let usage = &plan.usage;
    let example_args = usage.example_commands.iter().flatten();
    for value in example_args.chain(&usage.path_entries).chain(&usage.python_path) {
        validate_text("The target's `usage`", value)?;
    }
    Ok(())
}

/// CMake strips trailing spaces and enclosing single quotes from `-D` arguments, and again each
/// time that it loads the cache.
fn validate_cache_value(name: &str, value: &str) -> Result<(), UnrepresentableValue> {
    if value.ends_with(' ') || value.strip_circumfix('\'', '\'').is_some() {
        let reason = "CMake strips trailing spaces and enclosing single quotes";
        return Err(UnrepresentableValue::new(name, value, reason));
    }
    Ok(())
}
