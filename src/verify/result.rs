//! The result of one probe.

use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::base::{HostPath, string_enum};
use crate::component::Component;
use crate::rule_id::RuleId;

string_enum! {
    pub enum ProbeStatus: "status" {
        Passed = "passed",
        Failed = "failed",
        NotRun = "not-run",
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize)]
pub struct ProbeResult {
    pub component: Component,
    pub status: ProbeStatus,
    /// What the probe verified, why it failed, or why it did not run.
    pub detail: String,
    /// Whether the probe compiled and linked.
    #[serde(rename = "compiled")]
    pub is_compiled: bool,
    pub cause: Option<RuleId>,
    #[serde(rename = "library")]
    pub loaded_library: Option<HostPath>,
    #[serde(rename = "seconds")]
    pub elapsed_seconds: f64,
    /// The output of a failed probe.
    pub output: Option<String>,
}

impl ProbeResult {
    pub(super) fn new(component: Component, status: ProbeStatus, detail: impl ToString) -> Self {
        Self {
            component,
            status,
            detail: detail.to_string(),
            is_compiled: false,
            cause: None,
            loaded_library: None,
            elapsed_seconds: 0.0,
            output: None,
        }
    }
}
