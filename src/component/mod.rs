//! The components of a toolchain, and one type for the installs of each.
//!
//! The install types are also the entries of a machine file. Editors show their doc comments
//! through the JSON Schema, so those comments refer to the serialized keys.

mod blas;
mod compiler;
mod cuda;
mod cudnn;
mod default_paths;
mod info;
mod install;
mod installation;
mod opencl;
mod origin;
mod package;
mod part;
mod python;
mod requirement;

pub use self::blas::{Blas, BlasKind};
pub use self::compiler::{Compiler, CompilerKind};
pub use self::cuda::{Cuda, MsbuildTemplate};
pub use self::cudnn::Cudnn;
pub use self::default_paths::DefaultPaths;
pub use self::info::Component;
pub use self::install::Install;
pub use self::installation::Installation;
pub use self::opencl::{OpenCl, OpenClDriver, OpenClKind};
pub use self::origin::{InstallOrigin, InstallSource};
pub use self::package::{Library, Tool, Vcpkg};
pub use self::part::InstallPart;
pub use self::python::Python;
pub use self::requirement::RequirementLevel;
