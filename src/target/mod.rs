//! Targets: descriptions of how a project is recognized, what it requires and how it is built.
//!
//! Each target is one TOML file. `docs/target-files.md` is the reference for the format.

mod build_system;
mod condition;
mod configure_check;
mod constraint;
mod definition;
mod extends;
mod identifier;
mod markers;
mod option;
mod prerequisite;
mod recipe;
mod registry;
mod step;
mod template;
mod validate;
mod version_pattern;

pub use self::build_system::{BuildSystem, MsbuildProject};
pub use self::condition::Condition;
pub use self::configure_check::{CheckLocation, ConfigureCheck};
pub use self::constraint::{ConstraintSubject, VersionConstraint};
pub use self::definition::{
    GENERIC_TARGET_NAME, LibraryDependency, PrebuiltDependencies, PythonRequirements, Target,
};
pub use self::extends::TargetDocument;
pub use self::identifier::Identifier;
pub use self::markers::{ContentMarker, ProjectMarkers};
pub use self::option::{OptionKind, ProjectOption, is_builtin_setting};
pub use self::prerequisite::Prerequisite;
pub use self::recipe::TargetVariable;
pub use self::registry::{TargetRegistry, get_generic_target};
pub use self::step::{ExtraStep, StepAction};
pub use self::template::{Template, TemplateSegment, TemplateVariable};
