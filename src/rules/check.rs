//! Runs the rules of one slot or of a whole selection.

use super::availability::check_availability;
use super::blas::check_blas;
use super::collector::FindingCollector;
use super::compiler::check_compiler;
use super::cuda::check_cuda;
use super::cudnn::check_cudnn;
use super::global::check_global_rules;
use super::opencl::check_opencl;
use super::project::{check_operating_system, check_prerequisites};
use super::python::check_python;
use super::slot::SolverSlot;
use super::tools::check_tools;
use crate::component::Component;
use crate::model::{Finding, Problem, Selection};

/// Returns every finding for `selection`, sorted by severity and then in the order of the slots.
pub fn check_selection(problem: &Problem, selection: &Selection) -> Vec<Finding> {
    let mut collector = FindingCollector::with_messages(problem);
    if check_operating_system(&mut collector).is_continue() {
        for slot in SolverSlot::list_slots() {
            check_slot(&mut collector, selection, slot);
        }
        check_global_rules(&mut collector, selection);
    }
    let mut findings = collector.into_findings();
    findings.sort_by_key(|finding| finding.severity);
    findings
}

/// Runs the rules of `slot`. Only `slot` and its ancestors need to be set in `selection`.
pub fn check_slot(collector: &mut FindingCollector, selection: &Selection, slot: SolverSlot) {
    match slot {
        SolverSlot::Component(component) => check_component(collector, selection, component),
        SolverSlot::Tools => _ = check_tools(collector, selection),
    }
}

fn check_component(collector: &mut FindingCollector, selection: &Selection, component: Component) {
    if check_availability(collector, selection, component).is_break() {
        return;
    }
    let check_install = match component {
        Component::Compiler => check_compiler,
        Component::Cuda => check_cuda,
        Component::Cudnn => check_cudnn,
        Component::Blas => check_blas,
        Component::Python => check_python,
        Component::OpenCl => check_opencl,
    };
    // An error in the install does not cause a missing prerequisite, so both are reported.
    _ = check_install(collector, selection);
    _ = check_prerequisites(collector, selection, Some(component));
}
