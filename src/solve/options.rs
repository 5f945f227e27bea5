//! Lists the values that the settings and the locked selection permit for each slot.

use std::cmp::Reverse;

use itertools::Itertools;

use super::cost::SelectionCost;
use crate::base::{CudaArch, Os};
use crate::component::{Component, Install, InstallOrigin, Tool};
use crate::model::{Problem, Selection};
use crate::rules::{SolverSlot, resolve_architectures};
use crate::settings::{ArchRequest, ComponentRequest, Generator, PinMatch};

/// The effort of installing CMake or a build tool: the unit of `ComponentInfo::install_cost`.
const TOOL_INSTALL_COST: u32 = 1;

/// One possible value of a slot.
#[derive(Debug, Clone)]
pub struct SlotOption<'a> {
    /// The part of the cost that is independent of the other slots.
    pub cost: SelectionCost,
    value: SlotValue<'a>,
}

/// An `index` refers to the machine's list of installs. `None` disables the component.
#[derive(Debug, Clone)]
enum SlotValue<'a> {
    Install { component: Component, index: Option<usize> },
    Cuda { index: Option<usize>, arch: Vec<CudaArch> },
    Tools { generator: Generator, cmake: Option<&'a Tool>, build_tool: Option<&'a Tool> },
}

impl SlotValue<'_> {
    fn from_install_index(problem: &Problem, component: Component, index: Option<usize>) -> Self {
        if component != Component::Cuda {
            return Self::Install { component, index };
        }
        let cuda = index.and_then(|index| problem.machine.cuda_installs.as_ref()?.get(index));
        Self::Cuda { index, arch: resolve_architectures(problem, cuda) }
    }
}

impl<'a> SlotOption<'a> {
    pub fn apply_to_selection(&self, problem: &Problem<'a>, selection: &mut Selection<'a>) {
        match &self.value {
            SlotValue::Install { component, index } => {
                selection.select_install(problem.machine, *component, *index);
            }
            SlotValue::Cuda { index, arch } => {
                selection.select_install(problem.machine, Component::Cuda, *index);
                selection.arch.clone_from(arch);
            }
            SlotValue::Tools { generator, cmake, build_tool } => {
                selection.generator = *generator;
                selection.cmake = *cmake;
                selection.build_tool = *build_tool;
            }
        }
    }
}

/// Returns the options of `slot` that satisfy the pins, sorted by cost. The list is never empty.
pub fn list_slot_options<'a>(problem: &Problem<'a>, slot: SolverSlot) -> Vec<SlotOption<'a>> {
    let mut options = match slot {
        SolverSlot::Component(component) => list_component_options(problem, component),
        SolverSlot::Tools => list_tool_options(problem),
    };
    options.sort_by_key(|option| option.cost);
    options
}

/// Returns whether `component` should be enabled although nothing requires it. CUDA is not if the
/// machine has no NVIDIA GPU and `arch` is `auto`.
pub fn is_component_useful(problem: &Problem, component: Component) -> bool {
    component != Component::Cuda
        || !problem.runs_without_nvidia_gpu()
        || problem.settings.arch != ArchRequest::Auto
}

fn list_component_options<'a>(problem: &Problem<'a>, component: Component) -> Vec<SlotOption<'a>> {
    let lock = &problem.locked_selection;
    let installs = problem.machine.list_installs(component).unwrap_or_default();
    let is_required = problem.requires_component(component);
    let has_locked_install = lock.get_locked_install(component).is_some();
    let is_locked = |index: usize| lock.contains_install(component, installs[index]);

    let mut indices = list_matching_indices(problem.settings.get_request(component), &installs);
    let is_frozen = lock.is_frozen && indices.iter().copied().any(is_locked);
    if !problem.may_use_component(component) {
        indices.clear();
    } else if has_locked_install {
        // A locked install that no longer exists is reported, never replaced silently.
        if is_frozen || !(0..installs.len()).any(is_locked) {
            indices.retain(|&index| is_locked(index));
        }
    } else if !is_required
        && (lock.is_component_disabled(component) || !is_component_useful(problem, component))
    {
        indices.clear();
    }

    let build_option = |index: Option<usize>, cost: SelectionCost| {
        let changes_lock = has_locked_install && !index.is_some_and(is_locked);
        SlotOption {
            cost: SelectionCost { lock_change_count: changes_lock.into(), ..cost },
            value: SlotValue::from_install_index(problem, component, index),
        }
    };
    let info = component.get_info();
    let mut options = Vec::with_capacity(indices.len() + 1);
    for (rank, &index) in indices.iter().enumerate() {
        let cost =
            SelectionCost::from_install(installs[index], info.env_var_names, info.install_cost)
                .with_preference_rank(SolverSlot::Component(component), rank);
        options.push(build_option(Some(index), cost));
    }
    if options.is_empty() || !(is_required || is_frozen) {
        options.push(build_option(None, SelectionCost::from_disabled_component(component)));
    }
    options
}

/// Returns the indices of the `installs` that match `request`, most preferred first. An install
/// whose match is unknown is included only if no install is known to match.
fn list_matching_indices(request: &ComponentRequest, installs: &[&dyn Install]) -> Vec<usize> {
    let match_request = |index: usize| match request {
        ComponentRequest::Pin(pin) => pin.match_install(installs[index]),
        _ => PinMatch::Match,
    };
    let best_match = (0..installs.len()).map(match_request).max();
    let Some(best_match @ (PinMatch::Match | PinMatch::Unknown)) = best_match else {
        return Vec::new();
    };
    let mut indices: Vec<usize> =
        (0..installs.len()).filter(|&index| match_request(index) == best_match).collect();
    indices.sort_by_key(|&index| {
        let install = installs[index];
        let is_incomplete = !install.get_missing_parts().is_empty();
        (install.get_kind_rank(), is_incomplete, Reverse(install.get_version()))
    });
    indices
}

/// Returns one option for each pair of a generator and a CMake install.
fn list_tool_options<'a>(problem: &Problem<'a>) -> Vec<SlotOption<'a>> {
    let mut cmakes: Vec<Option<&Tool>> = rank_tools(problem, "cmake").map(Some).collect();
    if cmakes.is_empty() || !problem.target.build_system.runs_cmake() {
        cmakes = vec![None];
    }
    let mut options = Vec::new();
    for generator in list_generators(problem) {
        let build_tool = rank_tools(problem, generator.as_str()).next();
        let needs_install =
            build_tool.is_some_and(|tool| tool.origins.contains(&InstallOrigin::Hypothetical));
        let changes_lock =
            problem.locked_selection.generator.is_some_and(|locked| locked != generator);
        let generator_cost = SelectionCost {
            lock_change_count: changes_lock.into(),
            install_cost: if needs_install { TOOL_INSTALL_COST } else { 0 },
            ..SelectionCost::default()
        };
        for &cmake in &cmakes {
            let cmake_cost = cmake.map(|tool| compute_tool_cost(problem, tool)).unwrap_or_default();
            options.push(SlotOption {
                cost: (generator_cost + cmake_cost)
                    .with_preference_rank(SolverSlot::Tools, options.len()),
                value: SlotValue::Tools { generator, cmake, build_tool },
            });
        }
    }
    options
}

fn list_generators(problem: &Problem) -> impl Iterator<Item = Generator> {
    let lock = &problem.locked_selection;
    let frozen_generator = if lock.is_frozen { lock.generator } else { None };
    let fixed_generator = problem
        .settings
        .generator
        .or(problem.target.build_system.get_required_generator())
        .or(frozen_generator);
    Generator::ALL.iter().copied().filter(move |&generator| match fixed_generator {
        Some(fixed_generator) => generator == fixed_generator,
        None => generator != Generator::VisualStudio || problem.machine.os == Os::Windows,
    })
}

/// Returns the installs of the tool `name`, most preferred first.
fn rank_tools<'a>(problem: &Problem<'a>, name: &'static str) -> impl Iterator<Item = &'a Tool> {
    problem.machine.find_tools(name).sorted_by_key(|tool| {
        (!tool.missing_parts.is_empty(), compute_tool_cost(problem, tool), Reverse(tool.version))
    })
}

/// Prefers the locked install of a tool: the installs are nearly equivalent, but switching between
/// them rebuilds everything.
fn compute_tool_cost(problem: &Problem, tool: &Tool) -> SelectionCost {
    let is_locked =
        tool.path.as_ref().is_some_and(|path| problem.locked_selection.tool_paths.contains(path));
    SelectionCost {
        environment_mismatch: (!is_locked).into(),
        ..SelectionCost::from_install(tool, &[], TOOL_INSTALL_COST)
    }
}
