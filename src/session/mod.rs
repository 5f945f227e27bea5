//! Combines the options, the preset and the lockfile into the solver's [`Problem`].
//!
//! A [`Session`] has three parts: a [`Workspace`] (the source directory), a [`MachineSource`] (where
//! the inventory comes from) and a [`Configuration`] (what the user requested).
//!
//! [`Problem`]: crate::model::Problem

mod configuration;
mod machine_source;
mod open;
mod options;
mod state;
mod workspace;

pub use self::configuration::Configuration;
pub use self::machine_source::MachineSource;
pub use self::options::SessionOptions;
pub use self::state::Session;
pub use self::workspace::{Workspace, resolve_source_dir};
