//! The instructions for running the build output.

use super::context::PlanContext;
use super::relocatable::RelocatableString;
use super::template_values::render_template;
use crate::base::Os;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct UsageInstructions {
    /// Directories to prepend to `PATH`.
    pub path_entries: Vec<RelocatableString>,
    /// The directory to prepend to `PYTHONPATH`.
    pub python_path: Option<RelocatableString>,
    pub example_commands: Vec<Vec<RelocatableString>>,
}

/// `program_subdirectory` is appended to the target's program directory, and may be empty.
pub fn build_usage_instructions(
    context: &PlanContext,
    program_subdirectory: &str,
) -> UsageInstructions {
    let template = &context.problem.target.usage;
    let mut usage = UsageInstructions::default();
    if let Some(directory) = &template.program_directory {
        let directory = context.build_dir.clone().join_path(directory);
        usage.path_entries.push(directory.join_path(program_subdirectory));
    }
    if context.problem.machine.os == Os::Windows {
        let directories = template.dll_directories.iter();
        usage.path_entries.extend(directories.filter_map(|path| render_template(context, path)));
    }
    if !template.example_command.is_empty() {
        usage.example_commands.push(template.example_command.iter().map(Into::into).collect());
    }
    if let Some(command) = build_import_command(context) {
        usage.example_commands.push(command);
        usage.python_path =
            template.python_path.as_ref().and_then(|path| render_template(context, path));
    }
    usage
}

/// Returns a command that imports the project's Python module, if the build produces one.
fn build_import_command(context: &PlanContext) -> Option<Vec<RelocatableString>> {
    let target = context.problem.target;
    if let Some(variable) = &target.python_requirements.enable_variable
        && context.problem.is_variable_off(variable)
    {
        return None;
    }
    let interpreter = context.installs.python.as_ref()?.path.as_ref()?;
    let module = target.usage.python_module.as_ref()?;
    Some(vec![interpreter.as_str().into(), "-c".into(), format!("import {module}").into()])
}
