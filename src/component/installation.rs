//! The sum of all install types, which detection returns and a fix adds to a machine.

use serde::Serialize;

use super::blas::Blas;
use super::compiler::Compiler;
use super::cuda::Cuda;
use super::cudnn::Cudnn;
use super::info::Component;
use super::install::Install;
use super::opencl::OpenCl;
use super::package::{Library, Tool, Vcpkg};
use super::python::Python;

/// An owned install of any kind.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Installation {
    Compiler(Compiler),
    Cuda(Cuda),
    Cudnn(Cudnn),
    Blas(Blas),
    Python(Python),
    OpenCl(OpenCl),
    Tool(Tool),
    Library(Library),
    Vcpkg(Vcpkg),
}

impl Installation {
    /// Returns the install with its component, or `None` for a tool, a library or a vcpkg root.
    pub fn as_component(&self) -> Option<(Component, &dyn Install)> {
        match self {
            Self::Compiler(install) => Some((Component::Compiler, install)),
            Self::Cuda(install) => Some((Component::Cuda, install)),
            Self::Cudnn(install) => Some((Component::Cudnn, install)),
            Self::Blas(install) => Some((Component::Blas, install)),
            Self::Python(install) => Some((Component::Python, install)),
            Self::OpenCl(install) => Some((Component::OpenCl, install)),
            Self::Tool(_) | Self::Library(_) | Self::Vcpkg(_) => None,
        }
    }

    /// Returns `None` for a vcpkg root, which has no version or origins.
    pub fn as_install(&self) -> Option<&dyn Install> {
        match self {
            Self::Tool(package) | Self::Library(package) => Some(package),
            _ => self.as_component().map(|(_, install)| install),
        }
    }
}
