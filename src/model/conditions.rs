//! Evaluates the conditions of a target against a problem and a selection.

use super::problem::Problem;
use super::selection::Selection;
use crate::cmake::is_cmake_truthy;
use crate::component::Component;
use crate::settings::{BuildType, DebugInfo, OptionalStep};
use crate::target::{BuildSystem, Condition};

impl Problem<'_> {
    /// Returns the user's definition of `variable`, or else the default of the target option that
    /// sets it.
    pub fn get_variable_value(&self, variable: &str) -> Option<&str> {
        if let Some(value) = self.settings.defines.get(variable) {
            return Some(value);
        }
        let (option, _) =
            self.target.list_variable_options().find(|(_, name)| *name == variable)?;
        option.get_default_value(self.machine.os)
    }

    /// Returns whether `variable` has a value that CMake treats as false.
    pub fn is_variable_off(&self, variable: &str) -> bool {
        self.get_variable_value(variable).is_some_and(|value| !is_cmake_truthy(value))
    }

    /// Returns whether ccache or sccache is defined as a compiler launcher.
    pub fn has_compiler_cache(&self) -> bool {
        self.settings
            .defines
            .iter()
            .any(|(name, value)| name.ends_with("_COMPILER_LAUNCHER") && value.contains("ccache"))
    }

    /// Returns the debug information format for MSVC. `None` keeps the project's default, and is
    /// always returned for other compilers.
    pub fn resolve_debug_info(&self, selection: &Selection) -> Option<DebugInfo> {
        selection.compiler?.get_msvc_toolset()?;
        let needs_embedded_format =
            self.has_compiler_cache() && self.settings.build_type != BuildType::Release;
        self.settings.debug_info.or(needs_embedded_format.then_some(DebugInfo::Embedded))
    }

    /// Returns whether the generated script has a step that `optional_step` enables.
    pub fn has_step(&self, optional_step: OptionalStep, selection: &Selection) -> bool {
        (optional_step == OptionalStep::Install && self.target.build_system == BuildSystem::Cmake)
            || self.target.extra_steps.iter().any(|step| {
                step.optional_step == optional_step
                    && self.evaluate_condition(&step.condition, selection)
            })
    }

    /// Returns whether every field that `condition` specifies is satisfied.
    pub fn evaluate_condition(&self, condition: &Condition, selection: &Selection) -> bool {
        let is_used = |component| self.uses_component(component, selection);
        let kind_name = condition
            .with_component
            .and_then(|component| selection.get_install(component)?.get_kind_name());
        condition.with_component.is_none_or(is_used)
            && !condition.without_component.is_some_and(is_used)
            && condition
                .excluded_component
                .is_none_or(|component| self.excludes_component(component, selection))
            && condition.component_kind.as_deref().is_none_or(|kind| kind_name == Some(kind))
            && condition.os.is_none_or(|os| os == self.machine.os)
            && condition.run_on.is_none_or(|run_on| run_on == self.settings.run_on)
            && condition.build_type.is_none_or(|build_type| build_type == self.settings.build_type)
            && condition.generator.is_none_or(|generator| generator == selection.generator)
            && condition
                .debug_info
                .is_none_or(|format| Some(format) == self.resolve_debug_info(selection))
            && condition
                .enabled_variable
                .as_ref()
                .is_none_or(|name| self.get_variable_value(name).is_some_and(is_cmake_truthy))
            && !condition
                .negated_condition
                .as_ref()
                .is_some_and(|negated| self.evaluate_condition(negated, selection))
    }

    /// Returns whether the build uses `component`. A required component that the machine file does
    /// not list counts as used, because CMake searches for it.
    fn uses_component(&self, component: Component, selection: &Selection) -> bool {
        selection.get_install(component).is_some() || self.requires_component(component)
    }

    /// Returns whether the project must be prevented from finding `component` by itself: it is
    /// turned off, or installed but not selected.
    fn excludes_component(&self, component: Component, selection: &Selection) -> bool {
        !self.uses_component(component, selection)
            && (self.is_component_off(component)
                || self.machine.list_installs(component).is_some_and(|list| !list.is_empty()))
    }
}
