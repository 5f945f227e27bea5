//! The parts of a toolchain that a finding can refer to.

use std::cmp::Ordering;

use crate::compatibility::find_known_library;
use crate::component::Component;
use crate::settings::SettingKey;

/// A part of the toolchain that can be changed to resolve a finding. Sorts in installation order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FindingSubject {
    Driver,
    Component(Component),
    Cmake,
    Generator,
    Arch,
    /// A library of `assets/libraries.toml`.
    Library(&'static str),
}

impl FindingSubject {
    pub const COMPILER: Self = Self::Component(Component::Compiler);
    pub const CUDA: Self = Self::Component(Component::Cuda);
    pub const CUDNN: Self = Self::Component(Component::Cudnn);
    pub const BLAS: Self = Self::Component(Component::Blas);
    pub const PYTHON: Self = Self::Component(Component::Python);
    pub const OPENCL: Self = Self::Component(Component::OpenCl);

    /// The subjects of an incompatibility between nvcc and its host compiler.
    pub const COMPILER_AND_CUDA: &[Self] = &[Self::COMPILER, Self::CUDA];

    /// Returns the subject for the library `name`. Target validation rejects unknown names.
    pub fn from_library_name(name: &str) -> Self {
        Self::Library(find_known_library(name).map_or("", |library| &library.name))
    }

    pub fn get_component(self) -> Option<Component> {
        if let Self::Component(component) = self { Some(component) } else { None }
    }

    /// Returns the key of the setting that changes this subject.
    pub fn get_setting_key(self) -> Option<SettingKey> {
        match self {
            Self::Component(component) => Some(SettingKey::Component(component)),
            Self::Arch => Some(SettingKey::Arch),
            Self::Generator => Some(SettingKey::Generator),
            Self::Driver | Self::Cmake | Self::Library(_) => None,
        }
    }

    /// The compiler precedes CUDA, whose installer integrates with the Visual Studio instances
    /// that it finds.
    fn get_sort_key(self) -> (u8, Option<Component>, &'static str) {
        match self {
            Self::Driver => (0, None, ""),
            Self::COMPILER => (1, None, ""),
            Self::Cmake => (2, None, ""),
            Self::Generator => (3, None, ""),
            Self::CUDA => (4, None, ""),
            Self::Arch => (5, None, ""),
            Self::Component(component) => (6, Some(component), ""),
            Self::Library(name) => (7, None, name),
        }
    }
}

impl Ord for FindingSubject {
    fn cmp(&self, other: &Self) -> Ordering {
        self.get_sort_key().cmp(&other.get_sort_key())
    }
}

impl PartialOrd for FindingSubject {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<Component> for FindingSubject {
    fn from(component: Component) -> Self {
        Self::Component(component)
    }
}
