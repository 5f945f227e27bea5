//! Checks the OpenCL SDK, which the build needs, and the drivers, which the program needs.

use std::ops::ControlFlow::Continue;

use super::availability::check_completeness;
use super::collector::{FindingCollector, RuleFlow};
use super::linking::check_link_compatibility;
use crate::component::{Component, RequirementLevel};
use crate::model::{FindingSubject, Selection};
use crate::rule_id::{RuleId, Severity};
use crate::settings::RunOn;

pub fn check_opencl(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    let Some(opencl) = selection.opencl else { return Continue(()) };
    check_completeness(collector, RuleId::OpenClIncomplete, FindingSubject::OPENCL, opencl)?;
    let include_dir = opencl.include_dir.as_ref();
    check_link_compatibility(collector, selection, FindingSubject::OPENCL, opencl, include_dir)?;
    check_opencl_drivers(collector)
}

fn check_opencl_drivers(collector: &mut FindingCollector) -> RuleFlow {
    let problem = collector.problem;
    let has_no_driver = problem.machine.opencl_drivers.as_ref().is_some_and(Vec::is_empty);
    if problem.settings.run_on != RunOn::Here || !has_no_driver {
        return Continue(());
    }
    let is_expected = problem.requires_component(Component::OpenCl)
        || problem.get_requirement_level(Component::OpenCl) == RequirementLevel::Recommended;
    let severity = if is_expected { Severity::Warning } else { Severity::Note };
    collector.add_finding(severity, RuleId::NoOpenClPlatform, &[FindingSubject::OPENCL], || {
        "No OpenCL driver (ICD) is registered. The program will build, but will find no OpenCL \
         platform."
            .to_owned()
    })
}
