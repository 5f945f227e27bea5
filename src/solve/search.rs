//! Branch-and-bound search over the tree of slots.
//!
//! A rule reads only its own slot and that slot's ancestors, and costs are additive. Once a slot
//! has a value, the subtree of each child can therefore be solved independently.

use std::collections::HashMap;
use std::ops::Add;

use fnv::FnvBuildHasher;

use super::cost::SelectionCost;
use super::options::{SlotOption, list_slot_options};
use crate::component::Compiler;
use crate::model::{Problem, Selection};
use crate::rules::SolverSlot;

pub struct SearchResult<'a> {
    pub selection: Selection<'a>,
    pub cost: SelectionCost,
}

/// Returns the selection that has the lowest cost. It may have errors.
pub fn find_best_selection<'a>(problem: &Problem<'a>) -> SearchResult<'a> {
    let options_by_slot: Vec<_> =
        SolverSlot::list_slots().map(|slot| list_slot_options(problem, slot)).collect();
    let mut search = SearchState {
        problem,
        options_by_slot: &options_by_slot,
        selection: Selection::default(),
        representative_compilers: Default::default(),
        subtree_cache: HashMap::default(),
    };
    let best = search.solve_subtree(SolverSlot::ROOT, None);
    let mut selection = search.selection;
    for (options, index) in options_by_slot.iter().zip(best.option_indices) {
        options[index].apply_to_selection(problem, &mut selection);
    }
    SearchResult { selection, cost: best.cost }
}

struct SearchState<'p, 'a> {
    problem: &'p Problem<'a>,
    options_by_slot: &'p [Vec<SlotOption<'a>>],
    /// The partial selection of the current branch.
    selection: Selection<'a>,
    /// For each slot, one compiler of each equivalence class that the search has visited.
    representative_compilers: [Vec<&'a Compiler>; SolverSlot::COUNT],
    subtree_cache: HashMap<SubtreeKey, SubtreeResult, FnvBuildHasher>,
}

/// Everything that the result of a subtree depends on.
#[derive(PartialEq, Eq, Hash)]
struct SubtreeKey {
    slot_index: usize,
    /// The index of the compiler's class in the slot's `representative_compilers`.
    compiler_class: usize,
    /// The index of the option of the CUDA slot, if that slot is an ancestor.
    cuda_option: Option<usize>,
}

/// The best assignment of a slot and its descendants.
#[derive(Clone, Copy, Default)]
struct SubtreeResult {
    cost: SelectionCost,
    /// The index of the option of each slot. It is 0 for the slots outside the subtree.
    option_indices: [usize; SolverSlot::COUNT],
}

/// Combines the results of disjoint sets of slots.
impl Add for SubtreeResult {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            cost: self.cost + other.cost,
            option_indices: std::array::from_fn(|index| {
                self.option_indices[index] + other.option_indices[index]
            }),
        }
    }
}

impl SearchState<'_, '_> {
    /// Returns a lower bound on the total cost of the descendants of `slot`.
    fn compute_lower_bound(&self, slot: SolverSlot) -> SelectionCost {
        slot.list_children().fold(SelectionCost::default(), |sum, child| {
            let cheapest_option = &self.options_by_slot[child.get_index()][0];
            sum + cheapest_option.cost + self.compute_lower_bound(child)
        })
    }

    /// Solves a subtree once for each class of equivalent compilers. Without this cache, every
    /// cuDNN would be checked against every pair of compiler and toolkit.
    fn solve_memoized(&mut self, slot: SolverSlot, cuda_option: Option<usize>) -> SubtreeResult {
        // A compiler that is not equivalent to itself belongs to no class.
        let compiler = match self.selection.compiler {
            Some(compiler) if slot.treats_as_equivalent(compiler, compiler) => compiler,
            _ => return self.solve_subtree(slot, cuda_option),
        };
        let slot_index = slot.get_index();
        let representatives = &mut self.representative_compilers[slot_index];
        let existing_class =
            representatives.iter().position(|other| slot.treats_as_equivalent(other, compiler));
        let compiler_class = existing_class.unwrap_or_else(|| {
            representatives.push(compiler);
            representatives.len() - 1
        });
        let key = SubtreeKey { slot_index, compiler_class, cuda_option };
        if let Some(result) = self.subtree_cache.get(&key) {
            return *result;
        }
        let result = self.solve_subtree(slot, cuda_option);
        self.subtree_cache.insert(key, result);
        result
    }

    fn solve_subtree(&mut self, slot: SolverSlot, cuda_option: Option<usize>) -> SubtreeResult {
        let lower_bound = self.compute_lower_bound(slot);
        let mut best: Option<SubtreeResult> = None;
        for (index, option) in self.options_by_slot[slot.get_index()].iter().enumerate() {
            let can_prune =
                |cost: SelectionCost| best.is_some_and(|best| cost + lower_bound >= best.cost);
            // The options are sorted by cost, so no later one can be better either.
            if can_prune(option.cost) {
                break;
            }
            option.apply_to_selection(self.problem, &mut self.selection);
            let cost = option.cost + SelectionCost::from_rules(self.problem, slot, &self.selection);
            if can_prune(cost) {
                continue;
            }
            let mut result = SubtreeResult { cost, ..SubtreeResult::default() };
            result.option_indices[slot.get_index()] = index;
            let cuda_option = if slot == SolverSlot::CUDA { Some(index) } else { cuda_option };
            for child in slot.list_children() {
                result = result + self.solve_memoized(child, cuda_option);
            }
            if best.is_none_or(|best| result.cost < best.cost) {
                best = Some(result);
            }
        }
        best.unwrap_or_default()
    }
}
