//! Fixes for failures that a log contains but the rules did not predict.

use std::cmp::Reverse;
use std::num::NonZeroU32;

use itertools::Itertools;

use crate::advise::plan_component_install;
use crate::base::join_with_and;
use crate::catalog::get_cause_description;
use crate::component::{Component, Install, RequirementLevel};
use crate::model::{Fix, FixKind, Problem};
use crate::rule_id::RuleId;
use crate::settings::{Pin, Setting};
use crate::solve::{Solution, require_component, solve_problem};
use crate::target::{Target, TemplateVariable};

/// Adds the generic fixes for `rule` to `candidates`, and returns those that change a setting of
/// `problem` without introducing an error.
pub fn suggest_fixes(rule: RuleId, mut candidates: Vec<Fix>, problem: &Problem) -> Vec<Fix> {
    let baseline = solve_problem(problem);
    if let Some(component) = get_cause_description(rule.get_cause()).too_new_component {
        candidates.extend(suggest_older_install(component, problem, &baseline));
        candidates.extend(suggest_disabling_component(component, problem));
    }
    if rule == RuleId::OutOfMemory {
        candidates.extend(suggest_fewer_jobs(problem, &baseline));
    }
    candidates.retain(|fix| {
        problem.with_settings(&fix.settings).settings != problem.settings
            && is_valid_fix(fix, problem, &baseline)
    });
    candidates
}

fn is_valid_fix(fix: &Fix, problem: &Problem, baseline: &Solution) -> bool {
    !solve_problem(&problem.with_settings(&fix.settings)).has_new_errors_since(baseline)
}

fn build_switch_fix(component: Component, install: &dyn Install, problem: &Problem) -> Fix {
    let installs = problem.machine.list_installs(component).unwrap_or_default();
    let pin = Pin::find_shortest_unique_pin(install, &installs);
    let summary = format!("Use {} (already installed).", install.format_with_path());
    Fix::from_setting(FixKind::Switch, summary, Setting::Component(component, pin.into()))
}

/// Suggests the newest compatible install that is older than the selected one and of the same kind.
fn suggest_older_install(
    component: Component,
    problem: &Problem,
    baseline: &Solution,
) -> Option<Fix> {
    let selected = baseline.selection.get_install(component)?;
    let mut installs = problem.machine.list_installs(component)?;
    installs.retain(|install| {
        install.get_kind_name() == selected.get_kind_name()
            && install.get_version().is_some()
            && install.get_version() < selected.get_version()
    });
    installs.sort_by_key(|install| Reverse(install.get_version()));
    installs
        .into_iter()
        .map(|install| build_switch_fix(component, install, problem))
        .find(|fix| is_valid_fix(fix, problem, baseline))
}

fn suggest_disabling_component(component: Component, problem: &Problem) -> Option<Fix> {
    if problem.get_requirement_level(component) == RequirementLevel::Required {
        return None;
    }
    Some(Fix::from_disabled_component(component))
}

fn suggest_fewer_jobs(problem: &Problem, baseline: &Solution) -> Option<Fix> {
    let job_count = problem.compute_job_count(baseline.selection.cuda.is_some())?;
    let reduced_count = job_count.div_ceil(2);
    if reduced_count == job_count {
        return None;
    }
    let summary =
        format!("Reduce the number of parallel jobs from {job_count} to {reduced_count}.");
    Some(Fix::from_setting(FixKind::Switch, summary, Setting::Jobs(NonZeroU32::new(reduced_count))))
}

/// Returns the fixes for a `component` that a build outside toolfit did not find: a compatible
/// install if the machine has one, otherwise the packages to install.
pub fn suggest_install(component: Component, problem: &Problem) -> Vec<Fix> {
    let settings = require_component(component);
    let Solution { selection, findings } = solve_problem(&problem.with_settings(&settings));
    if let Some(install) = selection.get_install(component)
        && !findings.iter().any(|finding| finding.is_error() && finding.has_subject(component))
    {
        return vec![build_switch_fix(component, install, problem)];
    }
    let install_steps = plan_component_install(problem, component);
    if install_steps.is_empty() {
        return Vec::new();
    }
    vec![Fix::from_install_steps(install_steps, settings)]
}

/// Returns a sentence that lists the variables from which `target` reads the paths of `component`.
pub fn describe_path_variables(target: &Target, component: Component) -> Option<String> {
    let is_component_path = |variable: TemplateVariable| {
        variable.get_component() == Some(component) && variable.is_path()
    };
    let variables = target.variables.iter().chain(&target.environment_variables);
    let names = variables
        .filter(|variable| variable.value.list_variables().any(is_component_path))
        .flat_map(|variable| variable.list_names())
        .filter(|name| !name.ends_with("_INTERNAL"))
        .unique();
    let names = join_with_and(names);
    (!names.is_empty()).then(|| format!("{} reads its location from {names}.", target.title))
}
