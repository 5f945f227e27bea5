//! Validation of a target beyond what deserialization enforces.

use super::build_system::BuildSystem;
use super::condition::Condition;
use super::definition::Target;
use crate::base::{ParseError, list_assets};
use crate::compatibility::{list_known_libraries, list_known_python_packages};

/// Validates `target` after it has been merged with the targets that it extends.
pub fn validate_target(target: &Target) -> Result<(), ParseError> {
    validate_references(target)?;
    validate_environment_names(target)?;
    validate_generator_conditions(target)?;
    for option in &target.options {
        option.validate_option()?;
    }
    match &target.msbuild_project {
        Some(project) => project.validate_path(),
        None if target.build_system == BuildSystem::Msbuild => {
            Err(ParseError("driver `msbuild` requires an `msbuild` table".into()))
        }
        None => Ok(()),
    }
}

/// Checks that the libraries, Python packages and patch files that `target` names exist.
fn validate_references(target: &Target) -> Result<(), ParseError> {
    for library in &target.libraries {
        let known_names = list_known_libraries().iter().map(|known| known.name.as_str());
        require_known_name("library", &library.name, known_names)?;
    }
    let python = &target.python_requirements;
    for package in python.runtime_packages.iter().chain(&python.build_packages) {
        let known_names = list_known_python_packages().iter().map(String::as_str);
        require_known_name("Python package", package, known_names)?;
    }
    let patches =
        target.version_constraints.iter().filter_map(|constraint| constraint.patch.as_ref());
    for file in patches.chain(target.hooks.iter().map(|hook| &hook.file)) {
        let known_names = list_assets("compat").into_iter().map(|asset| asset.file_name);
        require_known_name("patch file", file, known_names)?;
    }
    Ok(())
}

fn require_known_name<'a>(
    category: &str,
    name: &str,
    known_names: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), ParseError> {
    if known_names.clone().any(|known| known == name) {
        Ok(())
    } else {
        Err(ParseError::from_unknown_value(category, name, known_names))
    }
}

/// Checks that `target` neither sets nor clears a variable that the generated scripts use.
fn validate_environment_names(target: &Target) -> Result<(), ParseError> {
    let assigned = target.environment_variables.iter().flat_map(|variable| variable.list_names());
    let cleared = target.cleared_variables.iter().map(|name| name.as_str());
    for name in assigned.chain(cleared) {
        if matches!(name, "source_dir" | "build_dir")
            || name.to_ascii_uppercase().starts_with("TF_")
        {
            return Err(ParseError(format!(
                "environment variable `{name}` is reserved for the generated scripts"
            )));
        }
    }
    Ok(())
}

/// Rejects conditions that the solver cannot evaluate, because it selects the generator
/// independently of the components.
fn validate_generator_conditions(target: &Target) -> Result<(), ParseError> {
    for notice in &target.notices {
        let condition = &notice.condition;
        let is_generator_only = condition.generator.is_some()
            && !condition.list_nested_conditions().any(Condition::depends_on_component);
        if depends_on_generator(condition) && !is_generator_only {
            return Err(ParseError(
                "a `remark` can depend on `generator` only outside `unless`, and only if it does \
                 not depend on a component"
                    .into(),
            ));
        }
    }
    for prerequisite in &target.prerequisites {
        if depends_on_generator(&prerequisite.condition) {
            return Err(ParseError(format!(
                "prerequisite `{}` must not depend on `generator`",
                prerequisite.name
            )));
        }
    }
    Ok(())
}

fn depends_on_generator(condition: &Condition) -> bool {
    condition.list_nested_conditions().any(|nested| nested.generator.is_some())
}
