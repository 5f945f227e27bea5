//! Finds the fixes of a finding: switch installs, install a package, or disable a feature.
//! A fix is offered only after the problem has been solved again with the fix applied.

use std::iter;

use itertools::Itertools;

use super::install_plan::{InstallPlanner, apply_install_steps};
use super::repairs::find_repair_for_finding;
use crate::base::join_with_and;
use crate::component::{Component, RequirementLevel};
use crate::model::{
    Finding, FindingSubject, Fix, FixKind, InstallStep, Problem, Selection, is_cuda_dependent,
};
use crate::rule_id::RuleId;
use crate::settings::{
    ArchRequest, ComponentRequest, Pin, PinMatch, RunOn, Setting, SettingKey, SettingMap,
};
use crate::solve::{Solution, find_best_selection, require_component, solve_problem};

pub struct FixFinder<'s, 'a> {
    pub problem: &'s Problem<'a>,
    pub solution: &'s Solution<'a>,
    pub install_planner: &'s InstallPlanner<'s, 'a>,
    pub install_plan: &'s [InstallStep],
}

/// One difference between the current selection and an alternative.
struct SelectionChange {
    /// The setting that selects the alternative.
    setting: Setting,
    /// The name of the alternative in the fix's summary.
    description: String,
}

impl FixFinder<'_, '_> {
    /// Returns the valid fixes of `finding`, in the order of [`FixKind`].
    pub fn find_fixes(&self, finding: &Finding) -> Vec<Fix> {
        if !finding.is_error_or_warning() {
            return Vec::new();
        }
        let is_valid = |fix: &Fix| self.is_valid_fix(finding, fix);
        let mut fixes = self.find_switch_fixes(finding);
        fixes.extend(finding.suggested_fix.clone().filter(is_valid));
        fixes.extend(self.find_install_fix(finding));
        fixes.extend(self.list_disable_fixes(finding).into_iter().filter(is_valid));
        fixes.sort_by_key(|fix| fix.kind);
        fixes.dedup_by(|left, right| left.kind == right.kind && left.settings == right.settings);
        fixes
    }

    /// Returns whether `fix` removes `finding` and adds no error.
    fn is_valid_fix(&self, finding: &Finding, fix: &Fix) -> bool {
        // The solver never reports this rule, so its absence below would prove nothing.
        if finding.rule == RuleId::UnsupportedGpu && fix.kind != FixKind::Disable {
            return false;
        }
        let updated_machine;
        let mut problem = self.problem.with_settings(&fix.settings);
        if fix.settings.contains_key(&SettingKey::BuildDir) {
            problem.unmanaged_cache_directory = None;
        }
        if !fix.install_steps.is_empty() {
            updated_machine = apply_install_steps(self.problem.machine, &fix.install_steps);
            problem.machine = &updated_machine;
        }
        let solution = solve_problem(&problem);
        // Disabling a component implicitly hides its finding and does not resolve it.
        let disables_implicitly = finding.iter_components().any(|component| {
            solution.selection.get_install(component).is_none()
                && !problem.is_component_off(component)
        });
        let keeps_finding = solution
            .findings
            .iter()
            .any(|other| other.is_error_or_warning() && other.has_same_key(finding));
        !disables_implicitly && !keeps_finding && !solution.has_new_errors_since(self.solution)
    }

    /// Returns the entries of `finding.subjects` that are fixed by a setting or by the locked
    /// selection; the solver has already searched the others. For a disabled component, also
    /// considers the compiler and CUDA.
    fn list_pinned_subjects(&self, finding: &Finding) -> Vec<FindingSubject> {
        let indirect_subjects = match finding.rule {
            RuleId::ComponentDisabled => FindingSubject::COMPILER_AND_CUDA,
            _ => &[],
        };
        let subjects = finding.subjects.iter().chain(indirect_subjects).copied();
        subjects.filter(|&subject| self.is_pinned(subject)).dedup().collect()
    }

    fn is_pinned(&self, subject: FindingSubject) -> bool {
        let settings = &self.problem.settings;
        let lock = &self.problem.locked_selection;
        match subject {
            FindingSubject::Component(component) => {
                let request = settings.get_request(component);
                matches!(request, ComponentRequest::Pin(_) | ComponentRequest::Off)
                    || lock.components.contains_key(&component)
            }
            FindingSubject::Arch => settings.arch != ArchRequest::Auto || lock.arch.is_some(),
            FindingSubject::Generator => settings.generator.is_some() || lock.generator.is_some(),
            FindingSubject::Driver | FindingSubject::Cmake | FindingSubject::Library(_) => false,
        }
    }

    /// Returns the problem in which the `unpinned` subjects can have any value, the components of
    /// `finding` are required, and `finding` counts as an error.
    fn relax_problem(&self, finding: &Finding, unpinned: &[FindingSubject]) -> Problem<'_> {
        let mut settings = SettingMap::new();
        for component in finding.iter_components() {
            if *self.problem.settings.get_request(component) == ComponentRequest::Auto
                && !self.problem.requires_component(component)
            {
                settings.extend(require_component(component));
            }
        }
        for subject in unpinned {
            match subject.get_setting_key() {
                Some(SettingKey::Component(component)) => {
                    settings.extend(require_component(component));
                }
                Some(key) => settings.extend(Setting::from_unpinned_key(&key)),
                None => {}
            }
        }
        let mut problem = self.problem.with_settings(&settings);
        problem.strict_rules.push(finding.rule);
        problem
    }

    /// Returns the valid fixes that change one pinned subject, or else one that changes them all.
    fn find_switch_fixes(&self, finding: &Finding) -> Vec<Fix> {
        let pinned = self.list_pinned_subjects(finding);
        let find_fix = |unpinned: &[FindingSubject]| {
            self.build_switch_fix(finding, unpinned).filter(|fix| self.is_valid_fix(finding, fix))
        };
        let mut fixes: Vec<Fix> =
            pinned.iter().filter_map(|&subject| find_fix(&[subject])).collect();
        if fixes.is_empty() && pinned.len() > 1 {
            fixes.extend(find_fix(&pinned));
        }
        fixes
    }

    fn build_switch_fix(&self, finding: &Finding, unpinned: &[FindingSubject]) -> Option<Fix> {
        let alternative = find_best_selection(&self.relax_problem(finding, unpinned)).selection;
        let (settings, descriptions): (SettingMap, Vec<String>) = finding
            .iter_components()
            .map(FindingSubject::from)
            .chain(unpinned.iter().copied())
            .sorted()
            .dedup()
            .filter_map(|subject| self.find_selection_change(subject, &alternative))
            .map(|change| (change.setting, change.description))
            .unzip();
        if settings.is_empty() {
            return None;
        }
        let changes_only_installs =
            settings.iter_keys().all(|key| matches!(key, SettingKey::Component(_)));
        let suffix = if changes_only_installs { " (already installed)" } else { "" };
        Some(Fix {
            kind: FixKind::Switch,
            summary: format!("Use {}{suffix}.", join_with_and(descriptions)),
            settings,
            install_steps: Vec::new(),
        })
    }

    /// Returns how `alternative` differs from the current selection in `subject`, if it does.
    fn find_selection_change(
        &self,
        subject: FindingSubject,
        alternative: &Selection,
    ) -> Option<SelectionChange> {
        let current = &self.solution.selection;
        match subject {
            FindingSubject::Component(component) => {
                let install = alternative.get_install(component)?;
                if current.contains_install(component, install) {
                    return None;
                }
                let installs = self.problem.machine.list_installs(component)?;
                let pin = Pin::find_shortest_unique_pin(install, &installs);
                let description = match pin {
                    Pin::Path(_) => install.format_with_path(),
                    _ => install.format_label(),
                };
                Some(SelectionChange {
                    setting: Setting::Component(component, pin.into()),
                    description,
                })
            }
            FindingSubject::Arch
                if alternative.arch != current.arch && !alternative.arch.is_empty() =>
            {
                let archs = alternative.arch.iter().join(", ");
                Some(SelectionChange {
                    setting: Setting::Arch(ArchRequest::Auto),
                    description: format!("the default CUDA architectures ({archs})"),
                })
            }
            FindingSubject::Generator if alternative.generator != current.generator => {
                Some(SelectionChange {
                    setting: Setting::Generator(Some(alternative.generator)),
                    description: format!("the {} generator", alternative.generator),
                })
            }
            _ => None,
        }
    }

    /// Returns the first valid install fix. Plans are computed lazily, cheapest first: a repair,
    /// the overall install plan, a plan with the current pins, and a plan without each pin.
    fn find_install_fix(&self, finding: &Finding) -> Option<Fix> {
        let find_in_plan = |steps: &[InstallStep]| self.find_valid_install_fix(finding, steps);
        let fix = find_in_plan(self.find_repair_step(finding).as_slice())
            .or_else(|| find_in_plan(self.install_plan));
        if fix.is_some() || finding.subjects.is_empty() {
            return fix;
        }
        let pinned = self.list_pinned_subjects(finding);
        iter::once(None).chain(pinned.into_iter().map(Some)).find_map(|unpinned| {
            let problem = self.relax_problem(finding, unpinned.as_slice());
            find_in_plan(&self.install_planner.solve_installs(&problem).install_steps)
        })
    }

    /// Tries only the `steps` that install a subject of `finding`, and then all of them.
    fn find_valid_install_fix(&self, finding: &Finding, steps: &[InstallStep]) -> Option<Fix> {
        let direct_steps: Vec<InstallStep> =
            steps.iter().filter(|step| finding.has_subject(step.get_subject())).cloned().collect();
        [direct_steps.as_slice(), steps]
            .into_iter()
            .filter(|candidate| !candidate.is_empty())
            .dedup_by(|left, right| left.len() == right.len())
            .map(|candidate| self.build_install_fix(finding, candidate))
            .find(|fix| self.is_valid_fix(finding, fix))
    }

    /// For a disabled component, returns the repair of the error that requiring it causes.
    fn find_repair_step(&self, finding: &Finding) -> Option<InstallStep> {
        if finding.rule != RuleId::ComponentDisabled {
            return find_repair_for_finding(self.problem, &self.solution.selection, finding);
        }
        let component = finding.iter_components().next()?;
        let problem = self.problem.with_settings(&require_component(component));
        let solution = solve_problem(&problem);
        solution
            .iter_errors()
            .filter(|error| error.subjects == finding.subjects)
            .find_map(|error| find_repair_for_finding(&problem, &solution.selection, error))
    }

    /// Builds a fix from `steps`, with the settings that make the solver select the new installs.
    fn build_install_fix(&self, finding: &Finding, steps: &[InstallStep]) -> Fix {
        let lock = &self.problem.locked_selection;
        // A component that the locked selection disables stays disabled until it is requested.
        let mut settings: SettingMap = finding
            .iter_components()
            .filter(|&component| lock.is_component_disabled(component))
            .flat_map(require_component)
            .collect();
        for step in steps {
            let Some((component, install)) =
                step.change.as_installation().and_then(|added| added.as_component())
            else {
                continue;
            };
            let violates_pin = match self.problem.settings.get_request(component) {
                ComponentRequest::Pin(pin) => pin.match_install(install) != PinMatch::Match,
                _ => false,
            };
            let violates_lock = lock.components.contains_key(&component)
                && !lock.contains_install(component, install);
            if violates_pin || violates_lock {
                let pin =
                    Pin::Spec { kind: install.get_kind_name(), version: install.get_version() };
                settings.insert_setting(Setting::Component(component, pin.into()));
            }
        }
        Fix::from_install_steps(steps.to_vec(), settings)
    }

    /// Returns the fixes that disable a feature. They are not validated yet.
    fn list_disable_fixes(&self, finding: &Finding) -> Vec<Fix> {
        let mut fixes = Vec::new();
        if finding.rule.is_run_time_only() {
            fixes.push(Fix::from_setting(
                FixKind::Disable,
                "Build for another machine, and do not run the program here.",
                Setting::RunOn(RunOn::Elsewhere),
            ));
        }
        // The subjects are ordered with the primary one first, which is the smallest loss.
        let optional_component = finding.iter_components().find(|&component| {
            self.problem.get_requirement_level(component) != RequirementLevel::Required
                && !self.problem.is_component_off(component)
        });
        if let Some(component) = optional_component {
            fixes.push(self.build_disable_fix(component));
        }
        fixes
    }

    /// Builds the fix that disables `component`. For CUDA, also disables its requested dependents.
    fn build_disable_fix(&self, component: Component) -> Fix {
        let mut fix = Fix::from_disabled_component(component);
        if component == Component::Cuda {
            for &other in Component::ALL {
                if is_cuda_dependent(other)
                    && self.problem.settings.get_request(other).is_required()
                {
                    fix.settings.insert_setting(Setting::Component(other, ComponentRequest::Off));
                }
            }
        }
        fix
    }
}
