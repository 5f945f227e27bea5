//! Plans what to install. Every installable package is added to a copy of the machine, with an
//! install cost, and the solver selects from that copy. The packages of a plan are therefore
//! compatible with each other.

use std::cell::OnceCell;

use super::packages::{InstallablePackage, list_installable_packages};
use super::repairs::{find_last_supported_driver, find_repair_for_finding, plan_driver_install};
use crate::base::Version;
use crate::component::{Component, Install, InstallOrigin, RequirementLevel};
use crate::machine::{Machine, MachineChange};
use crate::model::{Finding, FindingSubject, InstallStep, Problem, Selection, is_cuda_dependent};
use crate::rule_id::RuleId;
use crate::rules::check_selection;
use crate::settings::{ComponentRequest, SettingMap};
use crate::solve::{Solution, find_best_selection, require_component, solve_problem};

/// The effort of upgrading the NVIDIA driver, on the scale of `ComponentInfo::install_cost`.
const DRIVER_INSTALL_COST: u32 = 2;

pub struct InstallPlanner<'p, 'a> {
    problem: &'p Problem<'a>,
    available_packages: OnceCell<AvailablePackages>,
}

struct AvailablePackages {
    packages: Vec<InstallablePackage>,
    /// The machine with every package added as a hypothetical install.
    machine: Machine,
    /// `machine` with the newest driver that its GPUs support.
    machine_with_newest_driver: OnceCell<Machine>,
}

/// The lowest-cost set of packages for a problem.
pub struct InstallSolution {
    pub install_steps: Vec<InstallStep>,
    pub outcome: InstallOutcome,
}

/// The state after the steps of an [`InstallSolution`]. A warning that disqualifies a package
/// counts as an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InstallOutcome {
    Solved,
    /// An error about the compiler, the toolkit or the architectures remains.
    ToolchainError,
    OtherError,
}

impl<'p, 'a> InstallPlanner<'p, 'a> {
    pub fn new(problem: &'p Problem<'a>) -> Self {
        Self { problem, available_packages: OnceCell::new() }
    }

    fn get_available_packages(&self) -> &AvailablePackages {
        self.available_packages.get_or_init(|| {
            let packages = list_installable_packages(self.problem.machine);
            let mut machine = self.problem.machine.clone();
            for package in &packages {
                if let Some(installation) = package.install_step.change.as_installation() {
                    machine.add_installation(installation.clone(), package.get_origins());
                }
            }
            AvailablePackages { packages, machine, machine_with_newest_driver: OnceCell::new() }
        })
    }

    fn get_machine_with_newest_driver(&self) -> &Machine {
        let available = self.get_available_packages();
        available.machine_with_newest_driver.get_or_init(|| {
            let version =
                find_last_supported_driver(self.problem).unwrap_or(Version::new([u32::MAX]));
            let mut machine = available.machine.clone();
            machine.apply_change(MachineChange::Driver(version));
            machine
        })
    }

    /// Returns the lowest-cost set of packages that solves `problem`, which may differ from
    /// `self.problem` in its settings and target. Includes a driver upgrade only if that lowers the
    /// error count or the total install cost.
    pub fn solve_installs(&self, problem: &Problem) -> InstallSolution {
        let mut problem =
            Problem { machine: &self.get_available_packages().machine, ..problem.clone() };
        problem.strict_rules.extend(RuleId::ALL.iter().filter(|rule| rule.disqualifies_package()));
        problem.locked_selection.to_mut().is_frozen = false;

        let mut best = find_best_selection(&problem);
        let mut install_steps = Vec::new();
        if (best.cost.error_count > 0 || best.cost.install_cost > DRIVER_INSTALL_COST)
            && problem.get_target_gpus().next().is_some()
        {
            let machine = self.get_machine_with_newest_driver();
            let upgraded = find_best_selection(&Problem { machine, ..problem.clone() });
            if (upgraded.cost.error_count, upgraded.cost.install_cost + DRIVER_INSTALL_COST)
                < (best.cost.error_count, best.cost.install_cost)
            {
                install_steps.extend(plan_driver_install(&problem, &upgraded.selection));
                best = upgraded;
            }
        }
        install_steps.extend(self.list_install_steps(&best.selection));
        install_steps.sort_by_key(InstallStep::get_subject);

        let outcome = if best.cost.error_count == 0 {
            InstallOutcome::Solved
        } else if check_selection(&problem, &best.selection).iter().any(is_toolchain_error) {
            InstallOutcome::ToolchainError
        } else {
            InstallOutcome::OtherError
        };
        InstallSolution { install_steps, outcome }
    }

    /// Returns the install step of each hypothetical install in `selection`.
    fn list_install_steps(&self, selection: &Selection) -> Vec<InstallStep> {
        let packages = &self.get_available_packages().packages;
        let components =
            Component::ALL.iter().filter_map(|&component| selection.get_install(component));
        let tools = selection.cmake.into_iter().chain(selection.build_tool);
        components
            .chain(tools.map(|tool| tool as &dyn Install))
            .filter(|install| install.get_origins().contains(&InstallOrigin::Hypothetical))
            .filter_map(|install| packages.iter().find(|package| package.provides_install(install)))
            .map(|package| package.install_step.clone())
            .collect()
    }

    /// Returns one plan for everything that is missing, including what is needed to use the GPU.
    /// The plan is empty if nothing is missing, or if no set of packages resolves the errors.
    pub fn build_install_plan(&self, solution: &Solution) -> Vec<InstallStep> {
        let problem = self.problem;
        let findings: Vec<&Finding> =
            solution.findings.iter().filter(|finding| may_need_install(finding)).collect();
        if findings.is_empty() {
            return Vec::new();
        }
        // Repairing the existing installs is preferred to adding new ones.
        let mut repairs: Vec<InstallStep> = findings
            .iter()
            .filter_map(|finding| find_repair_for_finding(problem, &solution.selection, finding))
            .collect();
        if repairs.len() == findings.len()
            && !list_findings_after_install(problem, &repairs).iter().any(may_need_install)
        {
            return repairs;
        }
        for settings in list_feature_sets(problem) {
            let InstallSolution { mut install_steps, outcome } =
                self.solve_installs(&problem.with_settings(&settings));
            if outcome == InstallOutcome::Solved {
                // The solver does not select libraries, so their steps come from the repairs.
                repairs.retain(|step| matches!(step.get_subject(), FindingSubject::Library(_)));
                install_steps.append(&mut repairs);
                return install_steps;
            }
        }
        Vec::new()
    }
}

fn is_toolchain_error(finding: &Finding) -> bool {
    const TOOLCHAIN_SUBJECTS: [FindingSubject; 3] =
        [FindingSubject::COMPILER, FindingSubject::CUDA, FindingSubject::Arch];
    (finding.is_error() || finding.rule.disqualifies_package())
        && finding.rule != RuleId::MissingPrerequisite
        && finding.subjects.iter().any(|subject| TOOLCHAIN_SUBJECTS.contains(subject))
}

/// Returns whether an install plan should try to resolve `finding`.
fn may_need_install(finding: &Finding) -> bool {
    if finding.rule.reports_underused_gpu() {
        finding.is_error_or_warning()
            && (finding.has_subject(FindingSubject::CUDA)
                || finding.has_subject(FindingSubject::Driver))
    } else {
        finding.is_error() && !finding.subjects.is_empty()
    }
}

/// Returns the settings for which a plan is tried, in order: with all recommended components, with
/// only CUDA, and with only the required components.
fn list_feature_sets(problem: &Problem) -> Vec<SettingMap> {
    let recommended =
        Component::ALL.iter().copied().filter(|&component| is_recommended(problem, component));
    let mut feature_sets = vec![recommended.flat_map(require_component).collect()];
    if is_recommended(problem, Component::Cuda) {
        feature_sets.push(require_component(Component::Cuda));
    }
    feature_sets.push(SettingMap::new());
    feature_sets.dedup();
    feature_sets
}

/// Returns whether a plan should include `component` although its setting is `auto`.
fn is_recommended(problem: &Problem, component: Component) -> bool {
    let is_cuda = component == Component::Cuda;
    let needs_gpu = is_cuda || is_cuda_dependent(component);
    let can_use_gpu =
        problem.get_target_gpus().next().is_some() && !problem.is_component_off(Component::Cuda);
    let minimum_level =
        if is_cuda { RequirementLevel::Optional } else { RequirementLevel::Recommended };
    *problem.settings.get_request(component) == ComponentRequest::Auto
        && problem.get_requirement_level(component) >= minimum_level
        && (can_use_gpu || !needs_gpu)
}

/// Returns a copy of `machine` as it would be after `steps`.
pub fn apply_install_steps(machine: &Machine, steps: &[InstallStep]) -> Machine {
    let mut machine = machine.clone();
    for step in steps {
        machine.apply_change(step.change.clone());
    }
    machine
}

fn list_findings_after_install(problem: &Problem, steps: &[InstallStep]) -> Vec<Finding> {
    let machine = apply_install_steps(problem.machine, steps);
    solve_problem(&Problem { machine: &machine, ..problem.clone() }).findings
}

/// Returns the steps that install a compatible `component`, or an empty list if there are none.
pub fn plan_component_install(problem: &Problem, component: Component) -> Vec<InstallStep> {
    let subject = FindingSubject::from(component);
    let required_problem = problem.with_settings(&require_component(component));
    let mut steps = InstallPlanner::new(problem).solve_installs(&required_problem).install_steps;
    steps.retain(|step| step.get_subject() == subject);
    let has_remaining_error = list_findings_after_install(&required_problem, &steps)
        .iter()
        .any(|finding| finding.is_error() && finding.subjects == [subject]);
    if has_remaining_error { Vec::new() } else { steps }
}
