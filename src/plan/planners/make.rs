//! Plans a build that runs make in the source directory.

use super::output::PlannerOutput;
use crate::base::quote_posix;
use crate::plan::context::PlanContext;
use crate::plan::environment::BuildEnvironment;
use crate::plan::relocatable::RelocatableString;
use crate::plan::steps::{BuildStep, StepProgram, add_extra_steps};
use crate::plan::variables::{CacheVariable, convert_bool_to_digit, merge_variables};
use crate::target::TemplateVariable;

pub fn plan_build(context: &mut PlanContext) -> PlannerOutput {
    context.escape_template_value = escape_template_value;
    let variables = merge_variables(context, Vec::new());
    let steps = add_extra_steps(context, [plan_make_step(context, &variables)]);
    PlannerOutput::new(context, variables, BuildEnvironment::for_target(context, None), steps)
}

/// Escapes `value` for make, which expands `$` and passes the result to a shell. Paths remain
/// relative, because make runs in the source directory.
fn escape_template_value(
    variable: TemplateVariable,
    value: RelocatableString,
) -> RelocatableString {
    let text = value.to_plain_string();
    let quoted = if variable.is_argument_list() { text } else { quote_posix(&text) };
    quoted.replace('$', "$$").into()
}

fn plan_make_step(context: &PlanContext, variables: &[CacheVariable]) -> BuildStep {
    let assignments = variables.iter().map(|variable| {
        format!("{}={}", variable.name, convert_bool_to_digit(&variable.value.to_plain_string()))
    });
    BuildStep::new("Build", StepProgram::Make)
        .with_args(context.job_count.map(|job_count| format!("-j{job_count}")))
        .with_args(assignments)
        .with_working_directory("")
        .with_comment("Command-line variables override those in the Makefile.")
}
