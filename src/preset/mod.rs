//! Presets: named sets of settings, and their TOML format.

mod edit;
mod file;
mod scope;

pub use self::file::Preset;
pub use self::scope::PresetScope;
