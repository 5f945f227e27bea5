//! Fixes for findings.

use serde::Serialize;
use serde_with::skip_serializing_none;

use super::subject::FindingSubject;
use crate::base::{join_with_and, string_enum};
use crate::component::{Component, Installation};
use crate::machine::MachineChange;
use crate::settings::{ComponentRequest, Setting, SettingMap};

string_enum! {
    /// The variants are in the order in which fixes are offered.
    pub enum FixKind: "fix kind" {
        Switch = "switch",
        Install = "install",
        Disable = "drop",
    }
}

/// A change of settings or installs that resolves a finding.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Fix {
    pub kind: FixKind,
    pub summary: String,
    /// The settings to apply after `install_steps`.
    #[serde(rename = "set")]
    pub settings: SettingMap,
    /// The packages to install, in installation order.
    #[serde(rename = "install", skip_serializing_if = "Vec::is_empty")]
    pub install_steps: Vec<InstallStep>,
}

impl Fix {
    pub fn from_setting(kind: FixKind, summary: impl Into<String>, setting: Setting) -> Self {
        Self { kind, summary: summary.into(), settings: setting.into(), install_steps: Vec::new() }
    }

    pub fn from_disabled_component(component: Component) -> Self {
        let summary = format!("Build without {}.", component.get_display_name());
        let setting = Setting::Component(component, ComponentRequest::Off);
        Self::from_setting(FixKind::Disable, summary, setting)
    }

    pub fn from_install_steps(install_steps: Vec<InstallStep>, settings: SettingMap) -> Self {
        let names = join_with_and(install_steps.iter().map(|step| &step.name));
        Self {
            kind: FixKind::Install,
            summary: format!("Install {names}."),
            settings,
            install_steps,
        }
    }
}

/// One package to install. toolfit prints the instructions and does not run them.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct InstallStep {
    pub name: String,
    /// A command, or manual steps with a download URL.
    #[serde(rename = "how")]
    pub instructions: String,
    #[serde(rename = "administrator")]
    pub needs_administrator: bool,
    /// An alternative to `instructions` that needs no administrator rights.
    #[serde(rename = "per_user")]
    pub per_user_instructions: Option<String>,
    /// The effect of the install on the machine model.
    #[serde(rename = "adds")]
    pub change: MachineChange,
}

impl InstallStep {
    /// Returns the part of the toolchain that this step installs.
    pub fn get_subject(&self) -> FindingSubject {
        let installation = match &self.change {
            MachineChange::Driver(_) => return FindingSubject::Driver,
            MachineChange::OpenClDriver(_) => return FindingSubject::OPENCL,
            MachineChange::Install(installation) => installation.as_ref(),
        };
        match (installation, installation.as_component()) {
            (_, Some((component, _))) => FindingSubject::Component(component),
            (Installation::Tool(tool), _) if tool.name == "cmake" => FindingSubject::Cmake,
            (Installation::Library(library), _) => FindingSubject::from_library_name(&library.name),
            _ => FindingSubject::Generator,
        }
    }
}
