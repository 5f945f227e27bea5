//! The solver's results for one session, computed on demand.

use std::cell::OnceCell;

use crate::advise::{
    CandidateEvaluation, CheckReport, build_check_report, evaluate_candidate,
    plan_component_install,
};
use crate::component::{Component, Install};
use crate::machine::Machine;
use crate::model::{Finding, InstallStep, Problem};
use crate::plan::Plan;
use crate::session::Session;
use crate::settings::SettingMap;
use crate::solve::{Solution, solve_problem};

pub struct Evaluation<'a> {
    pub session: &'a Session,
    pub problem: Problem<'a>,
    solution: OnceCell<Solution<'a>>,
    check_report: OnceCell<CheckReport<'a>>,
}

impl<'a> Evaluation<'a> {
    pub fn new(session: &'a Session, machine: &'a Machine) -> Self {
        Self::from_problem(session, session.build_problem(machine))
    }

    fn from_problem(session: &'a Session, problem: Problem<'a>) -> Self {
        Self { session, problem, solution: OnceCell::new(), check_report: OnceCell::new() }
    }

    /// Returns the evaluation that would result from applying `settings`.
    pub fn with_settings(&self, settings: &SettingMap) -> Self {
        Self::from_problem(self.session, self.problem.with_settings(settings))
    }

    /// Returns the selection and its findings, without fixes.
    pub fn get_solution(&self) -> &Solution<'a> {
        self.solution.get_or_init(|| solve_problem(&self.problem))
    }

    /// Returns the solution with its fixes, which takes much longer than [`Self::get_solution`].
    pub fn get_check_report(&self) -> &CheckReport<'a> {
        self.check_report.get_or_init(|| self.compute_check_report())
    }

    pub fn into_check_report(mut self) -> CheckReport<'a> {
        self.check_report.take().unwrap_or_else(|| self.compute_check_report())
    }

    fn compute_check_report(&self) -> CheckReport<'a> {
        build_check_report(&self.problem, self.get_solution().clone())
    }

    /// Returns the equivalent of `finding` that has fixes, if it is an error or a warning.
    pub fn get_finding_with_fixes<'f>(&'f self, finding: &'f Finding) -> &'f Finding {
        if !finding.is_error_or_warning() {
            return finding;
        }
        let findings = &self.get_check_report().findings;
        findings.iter().find(|candidate| candidate.has_same_key(finding)).unwrap_or(finding)
    }

    /// Evaluates selecting `install` for `component`, together with `implied_settings`. `None`
    /// disables the component. `is_selected` states whether that is the current selection.
    pub fn evaluate_candidate(
        &self,
        component: Component,
        install: Option<&'a dyn Install>,
        is_selected: bool,
        implied_settings: &SettingMap,
    ) -> CandidateEvaluation<'a> {
        let problem = self.problem.with_settings(implied_settings);
        let installs = problem.machine.list_installs(component).unwrap_or_default();
        evaluate_candidate(
            &problem,
            self.get_solution(),
            component,
            install,
            &installs,
            is_selected,
        )
    }

    /// Returns what to install in order to use `component`.
    pub fn suggest_installs(&self, component: Component) -> Vec<InstallStep> {
        plan_component_install(&self.problem, component)
    }

    /// Returns the plan of the build script for `solution`.
    pub fn plan_script(&self, solution: &Solution) -> Plan {
        let preset_name = &self.session.configuration.preset.name;
        Plan::new(&self.problem, &solution.selection, &solution.findings, preset_name)
    }
}
