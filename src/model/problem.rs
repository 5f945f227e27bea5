//! The solver's input: everything that a verdict depends on.

use std::borrow::Cow;

use super::locked_selection::LockedSelection;
use crate::base::{HostPath, Version};
use crate::component::{Component, RequirementLevel};
use crate::machine::{Gpu, Machine, ProjectInfo};
use crate::rule_id::RuleId;
use crate::settings::{ArchRequest, BuildSettings, ComponentRequest, RunOn, SettingMap};
use crate::target::Target;

/// The memory of one compile job, for a target that specifies none.
const CXX_JOB_MEMORY_MIB: u64 = 768;
const CUDA_JOB_MEMORY_MIB: u64 = 1536;

#[derive(Debug, Clone)]
pub struct Problem<'a> {
    pub machine: &'a Machine,
    pub target: &'a Target,
    pub settings: Cow<'a, BuildSettings>,
    pub locked_selection: Cow<'a, LockedSelection>,
    /// The directory that was searched for the project. `None` if `machine` comes from a file.
    pub source_directory: Option<&'a HostPath>,
    /// The build directory, if it contains a CMake cache that toolfit did not create.
    pub unmanaged_cache_directory: Option<HostPath>,
    /// The rules whose warnings the solver counts as errors, to search for a fix that avoids them.
    pub strict_rules: Vec<RuleId>,
}

impl<'a> Problem<'a> {
    pub fn new(machine: &'a Machine, target: &'a Target, settings: BuildSettings) -> Self {
        Self {
            machine,
            target,
            settings: Cow::Owned(settings),
            locked_selection: Cow::default(),
            source_directory: None,
            unmanaged_cache_directory: None,
            strict_rules: Vec::new(),
        }
    }

    /// Returns a copy with `settings` applied and the entries that they override unlocked.
    pub fn with_settings(&self, settings: &SettingMap) -> Self {
        let mut problem = self.clone();
        if !settings.is_empty() {
            problem.settings.to_mut().apply_settings(settings);
            problem.locked_selection.to_mut().unlock_keys(settings.iter_keys());
        }
        problem
    }

    pub fn get_project(&self) -> Option<&'a ProjectInfo> {
        self.machine.project_info.as_ref()
    }

    /// Returns the target's title for the start of a sentence. Only a leading `the` or `this` is
    /// capitalized, so that a name such as `darknet` keeps its spelling.
    pub fn format_capitalized_title(&self) -> String {
        let title = &self.target.title;
        title.strip_prefix("th").map_or_else(|| title.clone(), |rest| format!("Th{rest}"))
    }

    /// Returns how strongly the target and the project's own files depend on `component`. The
    /// result is never [`RequirementLevel::OnRequest`].
    pub fn get_requirement_level(&self, component: Component) -> RequirementLevel {
        if self.is_required_by_project(component) {
            return RequirementLevel::Required;
        }
        match self.target.get_requirement_level(component, self.machine.os) {
            RequirementLevel::OnRequest if self.settings.get_request(component).is_required() => {
                RequirementLevel::Optional
            }
            RequirementLevel::OnRequest => RequirementLevel::Unused,
            level => level,
        }
    }

    /// Returns whether the project's own files require `component`, regardless of the target.
    pub fn is_required_by_project(&self, component: Component) -> bool {
        self.get_project().is_some_and(|project| project.required_components.contains(&component))
    }

    /// Returns whether a selection without `component` is an error.
    pub fn requires_component(&self, component: Component) -> bool {
        self.settings.get_request(component).is_required()
            || self.get_requirement_level(component) == RequirementLevel::Required
            || (component == Component::Cuda && self.is_cuda_implied())
    }

    /// Returns whether an explicit architecture list or a required component needs CUDA.
    fn is_cuda_implied(&self) -> bool {
        *self.settings.get_request(Component::Cuda) == ComponentRequest::Auto
            && self.get_requirement_level(Component::Cuda) != RequirementLevel::Unused
            && (matches!(self.settings.arch, ArchRequest::List(_))
                || Component::ALL.iter().any(|&component| {
                    is_cuda_dependent(component) && self.requires_component(component)
                }))
    }

    /// Returns whether the settings contain `COMPONENT=off`.
    pub fn is_component_off(&self, component: Component) -> bool {
        *self.settings.get_request(component) == ComponentRequest::Off
    }

    /// Returns whether the target uses `component` and the settings do not disable it.
    pub fn may_use_component(&self, component: Component) -> bool {
        !self.is_component_off(component)
            && self.get_requirement_level(component) != RequirementLevel::Unused
    }

    /// Returns the NVIDIA GPUs that the program must run on: none with `run_on=elsewhere`.
    pub fn get_target_gpus(&self) -> impl Iterator<Item = &'a Gpu> + use<'a> {
        let runs_here = self.settings.run_on == RunOn::Here;
        self.machine.iter_nvidia_gpus().take_while(move |_| runs_here)
    }

    /// Returns whether the program runs on a machine that is known to have no NVIDIA GPU.
    pub fn runs_without_nvidia_gpu(&self) -> bool {
        self.settings.run_on == RunOn::Here && self.machine.is_nvidia_gpu_absent()
    }

    /// Returns the project's `cmake_minimum_required`, or else that of the target's newest known
    /// revision.
    pub fn get_minimum_cmake_version(&self) -> Option<Version> {
        self.get_project()
            .and_then(|project| project.cmake_minimum)
            .or(self.target.minimum_cmake_version)
    }

    /// Returns whether the project's policy version is older than 3.5, which CMake 4 rejects.
    pub fn has_removed_policies(&self) -> bool {
        self.get_project()
            .and_then(|project| project.cmake_policies)
            .or(self.target.minimum_cmake_version)
            .is_some_and(|policy_version| policy_version < Version::new([3, 5]))
    }

    /// Returns the number of parallel jobs that the memory allows, which is at least 1, or `None`
    /// if the memory size is unknown.
    pub fn compute_memory_job_limit(&self, uses_cuda: bool) -> Option<u32> {
        let default_mib = if uses_cuda { CUDA_JOB_MEMORY_MIB } else { CXX_JOB_MEMORY_MIB };
        let job_memory_mib = self.target.memory_per_job_mib.unwrap_or(default_mib).max(1);
        let job_count = self.machine.memory_mib? / job_memory_mib;
        Some(u32::try_from(job_count).unwrap_or(u32::MAX).max(1))
    }

    /// Returns the `jobs` setting, or else the core count limited by memory. `None` keeps the
    /// build tool's default.
    pub fn compute_job_count(&self, uses_cuda: bool) -> Option<u32> {
        if let Some(job_count) = self.settings.job_count {
            return Some(job_count.into());
        }
        let memory_limit = self.compute_memory_job_limit(uses_cuda).unwrap_or(u32::MAX);
        Some(self.machine.core_count?.clamp(1, memory_limit))
    }
}

/// Returns whether `component` can be used only together with CUDA, as cuDNN can.
pub fn is_cuda_dependent(component: Component) -> bool {
    component.get_info().parent == Some(Component::Cuda)
}
