//! A solution with its fixes and its install plan.

use serde::Serialize;

use super::conflict::find_minimal_conflict;
use super::fixes::FixFinder;
use super::install_plan::InstallPlanner;
use super::unsupported_gpu::find_unsupported_gpu;
use crate::model::{Finding, FindingSubject, InstallStep, Problem, Selection, Verdict};
use crate::settings::SettingMap;
use crate::solve::{Solution, solve_problem};

/// A solution with its validated fixes. Serializes to the JSON of `toolfit check`.
#[derive(Debug, Clone, Serialize)]
pub struct CheckReport<'a> {
    pub verdict: Verdict,
    pub selection: Selection<'a>,
    pub findings: Vec<Finding>,
    /// A smallest set of settings that cannot all be satisfied.
    #[serde(rename = "conflict", skip_serializing_if = "SettingMap::is_empty")]
    pub conflicting_settings: SettingMap,
    /// One compatible set of all required installs, in installation order.
    #[serde(rename = "shopping_list", skip_serializing_if = "Vec::is_empty")]
    pub install_plan: Vec<InstallStep>,
}

pub fn solve_with_fixes<'a>(problem: &Problem<'a>) -> CheckReport<'a> {
    build_check_report(problem, solve_problem(problem))
}

/// Adds the fixes and the install plan to `solution`, which must be that of `problem`.
pub fn build_check_report<'a>(
    problem: &Problem<'a>,
    mut solution: Solution<'a>,
) -> CheckReport<'a> {
    let install_planner = InstallPlanner::new(problem);
    let install_plan = install_planner.build_install_plan(&solution);
    if let Some(root_cause) = find_unsupported_gpu(problem, &install_planner, &solution) {
        // The other CUDA errors and warnings are its consequences, and no install resolves them.
        solution.findings.retain(|finding| {
            !(finding.is_error_or_warning() && finding.has_subject(FindingSubject::CUDA))
        });
        solution.findings.insert(0, root_cause);
    }
    let fix_finder = FixFinder {
        problem,
        solution: &solution,
        install_planner: &install_planner,
        install_plan: &install_plan,
    };
    let findings: Vec<Finding> = solution
        .findings
        .iter()
        .map(|finding| Finding { fixes: fix_finder.find_fixes(finding), ..finding.clone() })
        .collect();
    let verdict = Verdict::from_findings(&findings);
    let conflicting_settings =
        if verdict == Verdict::Fail { find_minimal_conflict(problem) } else { SettingMap::new() };
    tracing::debug!(
        build_target = %problem.target.name,
        %verdict,
        rules = ?findings.iter().map(|finding| finding.rule.as_str()).collect::<Vec<_>>(),
        install_step_count = install_plan.len(),
        "checked the selection"
    );
    CheckReport {
        verdict,
        selection: solution.selection,
        findings,
        conflicting_settings,
        install_plan,
    }
}
