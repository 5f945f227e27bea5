//! The contents of a target file.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::build_system::{BuildSystem, MsbuildProject, PipPackage};
use super::condition::Condition;
use super::configure_check::{ConfigureCheck, RawConfigureCheck};
use super::constraint::VersionConstraint;
use super::identifier::Identifier;
use super::markers::ProjectMarkers;
use super::option::{ProjectOption, is_builtin_setting};
use super::prerequisite::Prerequisite;
use super::recipe::{ProjectHook, TargetVariable, UsageTemplate};
use super::step::{ExtraStep, RawExtraStep};
use super::version_pattern::{MinimumVersionPattern, VersionPattern};
use crate::base::{HostPath, Os, ParseError, Version, eq_normalized};
use crate::component::{BlasKind, Component, InstallPart, RequirementLevel};
use crate::rule_id::Severity;
use crate::settings::{ComponentRequest, RawSettings, SettingKey};

/// The name of the target for a CMake project that matches no other target.
pub const GENERIC_TARGET_NAME: &str = "cmake";

/// Describes how a project is recognized, what it requires and how it is built.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    #[serde(rename = "format")]
    format_version: u32,
    #[serde(skip)]
    pub name: String,
    /// The name of the project in messages.
    pub title: String,
    /// A one-line description for lists of targets.
    pub description: String,
    /// The target to inherit from.
    extends: Option<String>,

    // Identification
    #[serde(rename = "recognise")]
    pub markers: Option<ProjectMarkers>,
    /// Locations of the project's version in the source tree. The first match is used.
    #[serde(rename = "version")]
    pub version_patterns: Vec<VersionPattern>,
    /// The commits that this file was written for.
    #[serde(rename = "revisions")]
    pub known_revisions: Vec<String>,
    /// The newest project version that this file was written for.
    #[serde(rename = "newest")]
    pub newest_known_version: Option<Version>,

    // Requirements
    /// The supported operating systems. An empty list allows all.
    #[serde(rename = "systems")]
    pub supported_systems: Vec<Os>,
    /// An alternative to suggest if the project cannot be built for a machine.
    #[serde(rename = "otherwise")]
    pub alternative_hint: Option<String>,
    /// Components that are not listed are unused.
    components: BTreeMap<Component, RequirementLevel>,
    /// Overrides of `components` for an operating system.
    #[serde(rename = "components_on")]
    components_by_os: BTreeMap<Os, BTreeMap<Component, RequirementLevel>>,
    /// The project uses CMake's deprecated `FindCUDA`, which needs no Visual Studio integration.
    #[serde(rename = "find_cuda")]
    pub uses_find_cuda: bool,
    /// The project accepts only numeric CUDA architectures, without the suffix `a` or `f`.
    #[serde(rename = "plain_architectures")]
    pub needs_numeric_architectures: bool,
    /// The optional parts of the CUDA toolkit that the project requires.
    pub cuda_parts: Vec<InstallPart>,
    /// The supported BLAS kinds. An empty list allows all.
    pub blas_kinds: Vec<BlasKind>,
    /// The project calls LAPACK through its C interface.
    pub needs_lapacke: bool,
    /// The project passes 64-bit integers to BLAS.
    pub needs_ilp64: bool,
    /// The project finds its libraries through a vcpkg toolchain file.
    pub needs_vcpkg: bool,
    /// The project derives its version from git tags.
    pub needs_git_tags: bool,
    /// Whether git submodules are `optional` or `required`.
    pub submodules: Option<RequirementLevel>,
    #[serde(rename = "python")]
    pub python_requirements: PythonRequirements,
    /// The minimum CMake version of the newest known revision.
    #[serde(rename = "cmake_minimum")]
    pub minimum_cmake_version: Option<Version>,
    #[serde(rename = "cmake_minimum_with_cuda")]
    pub minimum_cmake_version_with_cuda: Option<Version>,
    /// The MSVC and Python pairs for which the project downloads prebuilt dependencies.
    #[serde(rename = "bundles")]
    pub prebuilt_dependencies: Vec<PrebuiltDependencies>,
    /// The boolean variable that, when off, makes the project build without `bundles`.
    #[serde(rename = "bundles_switch")]
    pub prebuilt_dependencies_variable: Option<String>,
    pub libraries: Vec<LibraryDependency>,
    /// An upper estimate of the memory usage of one compiler process.
    pub memory_per_job_mib: Option<u64>,
    /// An upper estimate of the size of the build directory.
    pub disk_mib: Option<u64>,
    #[serde(rename = "limit")]
    pub version_constraints: Vec<VersionConstraint>,
    /// Locations of minimum versions in the source tree. They override those in `limit`.
    #[serde(rename = "floor")]
    pub minimum_version_patterns: Vec<MinimumVersionPattern>,
    #[serde(rename = "prerequisite")]
    pub prerequisites: Vec<Prerequisite>,
    #[serde(rename = "remark")]
    pub notices: Vec<TargetNotice>,

    // Build
    #[serde(rename = "driver")]
    pub build_system: BuildSystem,
    #[serde(rename = "pip")]
    pub pip_package: PipPackage,
    #[serde(rename = "msbuild")]
    pub msbuild_project: Option<MsbuildProject>,
    /// A build script in the project that could be confused with the generated one.
    #[serde(rename = "own_script")]
    pub project_script: Option<String>,
    #[serde(rename = "option")]
    pub options: Vec<ProjectOption>,
    #[serde(rename = "variable")]
    pub variables: Vec<TargetVariable>,
    /// Environment variables to set.
    #[serde(rename = "environment")]
    pub environment_variables: Vec<TargetVariable>,
    /// Inherited environment variables to unset, because they would override the selection.
    #[serde(rename = "clears")]
    pub cleared_variables: Vec<Identifier>,
    #[serde(rename = "hook")]
    pub hooks: Vec<ProjectHook>,
    #[serde(rename = "step")]
    #[schemars(with = "Vec<RawExtraStep>")]
    pub extra_steps: Vec<ExtraStep>,
    #[serde(rename = "proof")]
    #[schemars(with = "Vec<RawConfigureCheck>")]
    pub configure_checks: Vec<ConfigureCheck>,
    pub usage: UsageTemplate,
}

/// The project's requirements on a Python install, in addition to the interpreter.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PythonRequirements {
    #[serde(rename = "headers")]
    pub needs_headers: bool,
    pub numpy: Option<RequirementLevel>,
    #[serde(rename = "boost")]
    pub needs_boost: bool,
    /// Packages that are required only to import the built module.
    #[serde(rename = "packages")]
    pub runtime_packages: Vec<String>,
    pub build_packages: Vec<String>,
    /// A boolean variable that disables the bindings. If off, only the interpreter is required.
    #[serde(rename = "switch")]
    pub enable_variable: Option<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PrebuiltDependencies {
    pub msc_ver: u32,
    #[serde(rename = "python")]
    pub python_version: Version,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LibraryDependency {
    pub name: String,
    /// A boolean cache variable. If it is off, the library is not required.
    #[serde(rename = "switch")]
    pub enable_variable: Option<String>,
    /// The library is required only if this component is enabled.
    #[serde(rename = "with")]
    pub enabling_component: Option<Component>,
    /// Neither `bundles` nor vcpkg provides the library.
    #[serde(rename = "apart", default)]
    pub is_installed_separately: bool,
}

/// A message that is reported before the build, such as a notice about downloads.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TargetNotice {
    pub text: String,
    /// Defaults to `note`.
    pub severity: Option<Severity>,
    #[serde(rename = "when", default)]
    pub condition: Condition,
}

impl Target {
    pub fn get_requirement_level(&self, component: Component, os: Os) -> RequirementLevel {
        if component == Component::Compiler {
            return RequirementLevel::Required;
        }
        let os_level = self.components_by_os.get(&os).and_then(|levels| levels.get(&component));
        os_level.or(self.components.get(&component)).copied().unwrap_or(RequirementLevel::Unused)
    }

    pub fn supports_os(&self, os: Os) -> bool {
        self.supported_systems.is_empty() || self.supported_systems.contains(&os)
    }

    /// Returns the name in the `project()` command, if the markers specify it.
    pub fn get_project_name(&self) -> Option<&str> {
        self.markers.as_ref()?.project_name.as_deref()
    }

    /// Returns whether the target has a variable `name` that depends on the selection.
    pub fn has_selection_variable(&self, name: &str) -> bool {
        self.variables.iter().any(|variable| {
            variable.depends_on_selection() && variable.list_names().any(|known| known == name)
        })
    }

    pub fn find_option(&self, name: &str) -> Option<&ProjectOption> {
        self.options
            .iter()
            .find(|option| option.list_names().any(|known| eq_normalized(known, name.trim())))
    }

    /// Returns each option that sets a variable, with the name of that variable.
    pub fn list_variable_options(&self) -> impl Iterator<Item = (&ProjectOption, &str)> {
        self.options.iter().filter_map(|option| Some((option, option.get_variable_name()?)))
    }

    /// Returns the settings for `name=value`, where `name` is a setting or a project option.
    /// `previous` contains the earlier assignments, and `to_absolute` resolves a relative path.
    pub fn translate_assignment(
        &self,
        name: &str,
        value: &str,
        previous: &RawSettings,
        to_absolute: &dyn Fn(&str) -> HostPath,
    ) -> Result<RawSettings, ParseError> {
        if let Some(option) = self.find_option(name)
            && !is_builtin_setting(name, value)
        {
            let mut settings = option.expand_to_settings(value, to_absolute)?;
            // `BUILD_PYTHON=1` must not discard the pin of an earlier `PYTHON_VERSION=3`.
            settings.retain(|key, value| value != "on" || !is_component_required(previous, key));
            return Ok(settings);
        }
        let option_names = self.options.iter().map(|option| option.name.to_string());
        let key = SettingKey::parse_with_suggestions(name, option_names)?;
        Ok(RawSettings::from([(key, value.to_owned())]))
    }
}

/// Returns whether `key` names a component that `settings` already requires.
fn is_component_required(settings: &RawSettings, key: &SettingKey) -> bool {
    let (SettingKey::Component(component), Some(value)) = (key, settings.get(key)) else {
        return false;
    };
    ComponentRequest::parse_for_component(*component, value)
        .is_ok_and(|request| request.is_required())
}
