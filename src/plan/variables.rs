//! The variables that are passed to the build system: CMake cache variables, make variables or
//! MSBuild properties.

use indexmap::IndexMap;

use super::context::PlanContext;
use super::relocatable::RelocatableString;
use super::template_values::render_template;
use crate::base::HostPath;
use crate::target::TargetVariable;

/// List variables for which a `define.NAME` setting extends the generated value.
const APPENDED_LIST_VARIABLES: [&str; 6] = [
    "CUDA_NVCC_FLAGS",
    "CMAKE_PREFIX_PATH",
    "CMAKE_LIBRARY_PATH",
    "CMAKE_BUILD_RPATH",
    "CMAKE_INSTALL_RPATH",
    "CMAKE_VS_GLOBALS",
];

#[derive(Debug, Clone, PartialEq)]
pub struct CacheVariable {
    pub name: String,
    pub value: RelocatableString,
    /// A comment that starts a new group of variables in the cache file.
    pub comment: Option<String>,
}

impl CacheVariable {
    pub(super) fn new(name: &str, value: impl Into<RelocatableString>) -> Self {
        Self { name: name.to_owned(), value: value.into(), comment: None }
    }

    pub(super) fn with_comment(self, comment: &str) -> Self {
        Self { comment: Some(comment.to_owned()), ..self }
    }
}

/// Builds a list of variables with a common comment, which is attached to the first one.
pub struct VariableGroup {
    comment: Option<String>,
    variables: Vec<CacheVariable>,
}

impl VariableGroup {
    pub fn new(comment: impl Into<String>) -> Self {
        Self { comment: Some(comment.into()), variables: Vec::new() }
    }

    pub fn add_variable(&mut self, name: &str, value: impl Into<RelocatableString>) {
        let comment = self.comment.take();
        self.variables.push(CacheVariable { comment, ..CacheVariable::new(name, value) });
    }

    pub fn add_if_some(&mut self, name: &str, value: Option<impl Into<RelocatableString>>) {
        if let Some(value) = value {
            self.add_variable(name, value);
        }
    }

    pub fn into_variables(self) -> Vec<CacheVariable> {
        self.variables
    }
}

/// Converts `ON` and `OFF` to `1` and `0`, for programs that do not parse CMake booleans.
pub fn convert_bool_to_digit(value: &str) -> &str {
    match value {
        "ON" => "1",
        "OFF" => "0",
        other => other,
    }
}

/// Returns `planner_variables`, then the variables of the target, then the user's `define.NAME`
/// settings. Of several variables with the same name, the last one takes effect.
pub fn merge_variables(
    context: &PlanContext,
    planner_variables: Vec<CacheVariable>,
) -> Vec<CacheVariable> {
    let mut generated: IndexMap<String, CacheVariable> = planner_variables
        .into_iter()
        .chain(build_project_variables(context))
        .map(|variable| (variable.name.clone(), variable))
        .collect();
    let mut user_group = VariableGroup::new("User-defined variables, from define.NAME.");
    for (name, user_value) in &context.problem.settings.defines {
        let generated_value = generated.shift_remove(name).map(|variable| variable.value);
        if name == "CMAKE_CUDA_FLAGS"
            && let Some(flags) = context.format_cuda_flags()
        {
            user_group.add_variable(name, format!("{flags} {user_value}"));
        } else if APPENDED_LIST_VARIABLES.contains(&name.as_str())
            && let Some(list) = generated_value
        {
            user_group.add_variable(name, list.with_suffix(format!(";{user_value}")));
        } else {
            user_group.add_variable(name, user_value);
        }
    }
    generated.into_values().chain(user_group.into_variables()).collect()
}

/// Renders those `definitions` whose condition is true and whose value is known, under each of
/// their names.
pub fn render_target_variables(
    context: &PlanContext,
    definitions: &[TargetVariable],
) -> Vec<CacheVariable> {
    let mut variables = Vec::new();
    for definition in definitions {
        if context.evaluate_condition(&definition.condition)
            && let Some(value) = render_template(context, &definition.value)
        {
            let mut comment = definition.comment.clone();
            for name in definition.list_names() {
                let variable = CacheVariable::new(name, value.clone());
                variables.push(CacheVariable { comment: comment.take(), ..variable });
            }
        }
    }
    variables
}

/// Returns the target's variables, the defaults of its options and the paths of its prerequisites.
fn build_project_variables(context: &PlanContext) -> Vec<CacheVariable> {
    let problem = context.problem;
    let mut variables = render_target_variables(context, &problem.target.variables);
    if let Some(first) = variables.first_mut() {
        first.comment.get_or_insert_with(|| "Project-specific variables.".into());
    }
    let mut options = VariableGroup::new("Project options.");
    for (option, name) in problem.target.list_variable_options() {
        if variables.iter().all(|variable| variable.name != name) {
            options.add_if_some(name, option.get_default_value(problem.machine.os));
        }
    }
    for prerequisite in &problem.target.prerequisites {
        if let Some(name) = &prerequisite.variable
            && let Some(project) = problem.get_project()
            && let Some(path) = project.prerequisite_paths.get(&prerequisite.name)
            && context.evaluate_condition(&prerequisite.condition)
        {
            options.add_variable(name, RelocatableString::from_path(&HostPath::new(path)));
        }
    }
    variables.extend(options.into_variables());
    variables
}
