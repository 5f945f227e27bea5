//! A selection as a table, which reports display and `preset diff` compares.

use itertools::Itertools;

use crate::base::HostPath;
use crate::component::{Component, Install, RequirementLevel};
use crate::model::{Problem, Selection};
use crate::target::BuildSystem;

pub struct SelectionRow {
    /// Also the `name` in the JSON of `preset diff`.
    pub title: &'static str,
    pub value: String,
    /// The location of the selected install.
    pub path: Option<HostPath>,
}

impl SelectionRow {
    fn new(title: &'static str, value: impl ToString) -> Self {
        Self { title, value: value.to_string(), path: None }
    }
}

pub fn build_selection_rows(problem: &Problem, selection: &Selection) -> Vec<SelectionRow> {
    let mut rows = Vec::new();
    for &component in Component::ALL {
        if problem.get_requirement_level(component) == RequirementLevel::Unused {
            continue;
        }
        let is_known = problem.machine.list_installs(component).is_some();
        rows.push(SelectionRow {
            title: component.get_display_name(),
            value: if is_known { selection.format_label(component) } else { "unknown".into() },
            path: selection.get_install(component).and_then(Install::get_path).cloned(),
        });
        if component == Component::Cuda && !selection.arch.is_empty() {
            rows.push(SelectionRow::new("CUDA arch", selection.arch.iter().join(" ")));
        }
    }
    let settings = &problem.settings;
    let build_tools = format_build_tools(problem.target.build_system, selection);
    rows.push(SelectionRow::new("Build", format!("{build_tools}, {}", settings.build_type)));
    // Always list these, because another person's preset can set them to any directory.
    rows.extend(settings.build_dir.as_ref().map(|path| SelectionRow::new("Build dir", path)));
    rows.extend(settings.install_prefix.as_ref().map(|path| SelectionRow::new("Install", path)));
    rows
}

fn format_build_tools(build_system: BuildSystem, selection: &Selection) -> String {
    let cmake = selection.cmake.map_or("CMake".into(), Install::format_label);
    match build_system {
        BuildSystem::Cmake => format!("{cmake}, {}", selection.generator),
        BuildSystem::Pip => format!("{build_system}, {cmake}, {}", selection.generator),
        BuildSystem::Make | BuildSystem::Msbuild => build_system.to_string(),
    }
}
