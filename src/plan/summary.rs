//! The summary of the selection that a script prints before it builds.

use itertools::Itertools;

use super::context::PlanContext;
use super::variables::CacheVariable;
use crate::base::HostPath;
use crate::component::{Component, Install, RequirementLevel};
use crate::model::Problem;
use crate::target::Target;

const MAX_PROJECT_NAME_LENGTH: usize = 60;

#[derive(Debug, Clone, PartialEq)]
pub struct SummaryRow {
    pub label: &'static str,
    pub value: String,
    /// The location of the install, if the row describes one.
    pub path: Option<HostPath>,
}

/// Returns a row for each component that the target uses, and one for the build tool `tool_name`.
pub fn build_summary_rows(context: &PlanContext, tool_name: &str) -> Vec<SummaryRow> {
    let problem = context.problem;
    let mut rows = Vec::new();
    for &component in Component::ALL {
        if problem.get_requirement_level(component) == RequirementLevel::Unused {
            continue;
        }
        let install = context.installs.get_install(component);
        let value = match install {
            Some(install) => install.format_label(),
            None if problem.requires_component(component) => "detected by CMake".into(),
            None => "none".into(),
        };
        let path = install.and_then(Install::get_path).cloned();
        rows.push(SummaryRow { label: component.get_display_name(), value, path });
        if component == Component::Cuda && !context.selection.arch.is_empty() {
            let value = context.selection.arch.iter().join(" ");
            rows.push(SummaryRow { label: "CUDA arch", value, path: None });
        }
    }
    let value = format!("{tool_name}, {}", problem.settings.build_type);
    rows.push(SummaryRow { label: "Build", value, path: None });
    rows
}

/// Returns `NAME=VALUE` for each option of `target` whose variable is in `variables`.
pub fn format_project_options(target: &Target, variables: &[CacheVariable]) -> Vec<String> {
    target
        .list_variable_options()
        .filter_map(|(option, name)| {
            let variable = variables.iter().find(|variable| variable.name == name)?;
            Some(format!("{}={}", option.name, variable.value.to_plain_string()))
        })
        .collect()
}

/// Returns the name in the `project()` command, or else the title of the target. The name is
/// written into comments, which have no escaping, so a name with special characters is skipped.
pub fn get_project_name<'a>(problem: &'a Problem) -> &'a str {
    let declared_name = problem.get_project().and_then(|project| project.project_name.as_deref());
    declared_name
        .into_iter()
        .chain([problem.target.title.as_str()])
        .find(|name| is_comment_safe_name(name))
        .unwrap_or("this project")
}

fn is_comment_safe_name(name: &str) -> bool {
    name.len() <= MAX_PROJECT_NAME_LENGTH
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-+' ".contains(&byte))
}
