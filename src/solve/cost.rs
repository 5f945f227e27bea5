//! The cost function that the solver minimizes.

use std::ops::Add;

use crate::component::{Component, Install, InstallOrigin};
use crate::model::{Problem, Selection};
use crate::rules::{FindingCollector, SolverSlot, check_slot};

/// The `environment_mismatch` of an install that no environment variable selects. It exceeds the
/// number of variables of every component.
const NO_VARIABLE_MATCH_COST: u32 = 8;

/// Compared lexicographically, in field order. Pins have no field, because an option that violates
/// a pin is never generated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SelectionCost {
    pub error_count: u32,
    /// The total effort of installing the hypothetical packages that are selected.
    pub install_cost: u32,
    /// The number of entries of the locked selection that are replaced.
    pub(super) lock_change_count: u32,
    pub(super) disabled_feature_cost: u32,
    /// The number of warnings and unknowns.
    pub(super) warning_count: u32,
    /// The precedence of the variable (`CXX`, `CUDA_PATH`, ...) that selects each install.
    pub(super) environment_mismatch: u32,
    /// Prefers the install that is first on `PATH`, and a system package to a conda package.
    pub(super) path_order_penalty: u32,
    /// For each slot, the index of its option in the order: preferred kind, complete before
    /// incomplete, newest first. The CUDA slot is the most significant.
    pub(super) preference_rank: [u32; SolverSlot::COUNT],
}

impl Add for SelectionCost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            error_count: self.error_count + other.error_count,
            install_cost: self.install_cost + other.install_cost,
            lock_change_count: self.lock_change_count + other.lock_change_count,
            disabled_feature_cost: self.disabled_feature_cost + other.disabled_feature_cost,
            warning_count: self.warning_count + other.warning_count,
            environment_mismatch: self.environment_mismatch + other.environment_mismatch,
            path_order_penalty: self.path_order_penalty + other.path_order_penalty,
            preference_rank: std::array::from_fn(|index| {
                self.preference_rank[index] + other.preference_rank[index]
            }),
        }
    }
}

impl SelectionCost {
    /// Returns the cost of the findings that the rules of `slot` report for `selection`.
    pub fn from_rules(problem: &Problem, slot: SolverSlot, selection: &Selection) -> Self {
        let mut collector = FindingCollector::new_count_only(problem);
        check_slot(&mut collector, selection, slot);
        Self {
            error_count: collector.error_count,
            warning_count: collector.warning_count,
            ..Self::default()
        }
    }

    /// Returns the cost of selecting `install`, which is independent of the other slots.
    /// `install_cost` applies only to a hypothetical install.
    pub(super) fn from_install(
        install: &dyn Install,
        env_var_names: &[&str],
        install_cost: u32,
    ) -> Self {
        let origins = install.get_origins();
        let is_hypothetical = origins.contains(&InstallOrigin::Hypothetical);
        let is_conda_package = is_hypothetical && origins.contains(&InstallOrigin::CONDA);
        let is_first_on_path = origins.contains(&InstallOrigin::FirstOnPath);
        let variable_index = env_var_names.iter().position(|expected| {
            origins
                .iter()
                .any(|origin| matches!(origin, InstallOrigin::EnvVar(name) if name == expected))
        });
        Self {
            install_cost: if is_hypothetical { install_cost } else { 0 },
            environment_mismatch: variable_index
                .map_or(NO_VARIABLE_MATCH_COST, |index| index as u32),
            path_order_penalty: u32::from(!is_first_on_path) + u32::from(is_conda_package),
            ..Self::default()
        }
    }

    /// Returns the cost of disabling `component`. Disabling CUDA costs more than disabling all
    /// other components together.
    pub(super) fn from_disabled_component(component: Component) -> Self {
        let disabled_feature_cost =
            if component == Component::Cuda { Component::ALL.len() as u32 } else { 1 };
        Self { disabled_feature_cost, ..Self::default() }
    }

    pub(super) fn with_preference_rank(mut self, slot: SolverSlot, rank: usize) -> Self {
        // CUDA and the compiler swap indices, so that the newest toolkit decides first.
        let index = match slot {
            SolverSlot::CUDA => SolverSlot::ROOT.get_index(),
            SolverSlot::ROOT => SolverSlot::CUDA.get_index(),
            _ => slot.get_index(),
        };
        self.preference_rank[index] = u32::try_from(rank).unwrap_or(u32::MAX / 2);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_environment_variable_costs_less_than_no_match() {
        for component in Component::ALL {
            let variable_count = component.get_info().env_var_names.len();
            assert!(variable_count <= NO_VARIABLE_MATCH_COST as usize, "{component}");
        }
    }
}
