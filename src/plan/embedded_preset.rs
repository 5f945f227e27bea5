//! The preset at the end of a script, from which `toolfit import` restores the selection.

use crate::component::{Component, RequirementLevel};
use crate::model::{Problem, Selection};
use crate::preset::Preset;
use crate::settings::{ArchRequest, ComponentRequest, Pin, Setting};
use crate::target::GENERIC_TARGET_NAME;

/// Returns the settings of `problem`, with every choice in `selection` pinned.
pub fn build_embedded_preset(problem: &Problem, selection: &Selection) -> Preset {
    let mut settings = problem.settings.get_non_default_settings();
    for &component in Component::ALL {
        if let Some(request) = pin_component(problem, selection, component) {
            settings.insert_setting(Setting::Component(component, request));
        }
    }
    if !selection.arch.is_empty() {
        settings.insert_setting(Setting::Arch(ArchRequest::List(selection.arch.clone())));
    }
    settings.insert_setting(Setting::Generator(Some(selection.generator)));
    Preset {
        target: Some(problem.target.name.clone()).filter(|name| name != GENERIC_TARGET_NAME),
        allowed_rules: problem.settings.allowed_rules.clone(),
        settings: settings.to_raw(),
        ..Preset::default()
    }
}

/// Returns the request that reproduces the choice for `component`, or `None` if toolfit made none.
fn pin_component(
    problem: &Problem,
    selection: &Selection,
    component: Component,
) -> Option<ComponentRequest> {
    if problem.get_requirement_level(component) == RequirementLevel::Unused {
        return None;
    }
    let installs = problem.machine.list_installs(component)?;
    match selection.get_install(component) {
        Some(install) => Some(Pin::find_shortest_discoverable_pin(install, &installs).into()),
        None if problem.requires_component(component) => None,
        None => Some(ComponentRequest::Off),
    }
}
