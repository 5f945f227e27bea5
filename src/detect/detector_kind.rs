//! Identifies the detectors: one for each `Component`, and those for other installs.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::component::Component;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DetectorKind {
    /// MSVC, which is found through other locations than GCC and Clang.
    VisualStudio,
    Tool,
    Library,
    Vcpkg,
    #[serde(untagged)]
    Component(Component),
}

impl DetectorKind {
    pub fn list_all() -> &'static [Self] {
        static ALL: LazyLock<Vec<DetectorKind>> = LazyLock::new(|| {
            use DetectorKind::{Library, Tool, Vcpkg, VisualStudio};
            let components = Component::ALL.iter().copied().map(DetectorKind::Component);
            components.chain([VisualStudio, Tool, Library, Vcpkg]).collect()
        });
        &ALL
    }

    /// Returns whether it detects libraries, which `PATH` ranks by prefix and not by program name.
    pub fn is_library(self) -> bool {
        match self {
            Self::Component(component) => !component.get_info().is_program,
            Self::Library => true,
            Self::VisualStudio | Self::Tool | Self::Vcpkg => false,
        }
    }
}
