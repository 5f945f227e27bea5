//! The conditions under which an entry of a target file applies.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::Os;
use crate::component::Component;
use crate::settings::{BuildType, DebugInfo, Generator, RunOn};

/// A condition that is true if every key that it specifies matches.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Condition {
    /// The component is enabled.
    #[serde(rename = "with")]
    pub with_component: Option<Component>,
    /// The selected install of the `with` component is of this kind.
    #[serde(rename = "kind")]
    pub component_kind: Option<String>,
    /// The component is not enabled.
    #[serde(rename = "without")]
    pub without_component: Option<Component>,
    /// The component is off, or installed but not selected, so the project must not search for it.
    #[serde(rename = "refused")]
    pub excluded_component: Option<Component>,
    pub os: Option<Os>,
    pub run_on: Option<RunOn>,
    #[serde(rename = "config")]
    pub build_type: Option<BuildType>,
    pub generator: Option<Generator>,
    pub debug_info: Option<DebugInfo>,
    /// The variable is true, through a user setting or the default of its option.
    #[serde(rename = "on")]
    pub enabled_variable: Option<String>,
    /// The nested condition is false.
    #[serde(rename = "unless")]
    pub negated_condition: Option<Box<Condition>>,
}

impl Condition {
    /// Returns whether this condition names a component. Nested conditions are not examined.
    pub fn depends_on_component(&self) -> bool {
        self.with_component.or(self.without_component).or(self.excluded_component).is_some()
    }

    /// Returns this condition, followed by the chain of its `negated_condition`s.
    pub fn list_nested_conditions(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |condition| condition.negated_condition.as_deref())
    }
}
