//! The stamp: a digest of everything that makes the contents of a build directory reusable.
//!
//! The stamp is stored in users' build directories. Any change to its inputs or their order,
//! including the format of install labels, clears those directories after an upgrade of toolfit.

use super::context::PlanContext;
use super::environment::BuildEnvironment;
use super::variables::CacheVariable;
use crate::base::compute_digest;
use crate::component::Component;
use crate::model::Selection;

/// The cache variable that stores the stamp.
pub const STAMP_VARIABLE: &str = "TOOLFIT_SELECTION";

/// The components that contribute to the stamp even if they are not selected. Do not extend this
/// list: a new component must leave the stamps of the selections that do not use it unchanged.
const ALWAYS_STAMPED_COMPONENTS: [Component; 6] = [
    Component::Compiler,
    Component::Cuda,
    Component::Cudnn,
    Component::Blas,
    Component::Python,
    Component::OpenCl,
];

/// By convention, an environment variable with this suffix sets a build's parallelism, as in
/// `MAX_JOBS` and `CARGO_BUILD_JOBS`. That does not affect the build output.
const JOB_COUNT_SUFFIX: &str = "_JOBS";

pub fn compute_stamp(
    context: &PlanContext,
    variables: &[CacheVariable],
    environment: &BuildEnvironment,
) -> String {
    // Labels contain the version, which detects an in-place upgrade that changes no path.
    let mut lines = list_component_labels(context.selection, &ALWAYS_STAMPED_COMPONENTS);
    if let Some(numpy_version) = context.selection.python.and_then(|python| python.numpy_version) {
        lines.push(numpy_version.get_major().to_string());
    }
    for variable in variables {
        lines.push(format!("{}={}", variable.name, variable.value.to_plain_string()));
    }
    for (name, value) in &environment.variables {
        if !name.ends_with(JOB_COUNT_SUFFIX) {
            lines.push(format!("{name}={}", value.to_plain_string()));
        }
    }
    lines.extend(context.patches.iter().map(|patch| patch.file_name.to_owned()));
    lines.push(context.generator.to_args().join(" "));
    compute_digest(&lines.join("\n"))
}

/// Returns the label of each of `always_stamped`, and then of each other selected component.
fn list_component_labels(selection: &Selection, always_stamped: &[Component]) -> Vec<String> {
    let other_selected = Component::ALL.iter().filter(|component| {
        !always_stamped.contains(component) && selection.get_install(**component).is_some()
    });
    let components = always_stamped.iter().chain(other_selected);
    components.map(|&component| selection.format_label(component)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::component::Python;

    #[test]
    fn additional_component_contributes_only_if_selected() {
        let always_stamped = [Component::Compiler];
        assert_eq!(list_component_labels(&Selection::default(), &always_stamped), ["none"]);

        let python = Python::default();
        let selection = Selection { python: Some(&python), ..Selection::default() };
        let expected = ["none", &selection.format_label(Component::Python)];
        assert_eq!(list_component_labels(&selection, &always_stamped), expected);
    }
}
