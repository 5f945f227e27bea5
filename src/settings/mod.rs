//! Setting keys and their values, as given with `--set` or in a preset.
//!
//! [`RawSettings`] contains the text that the user wrote, [`SettingMap`] a set of parsed
//! [`Setting`]s, and [`BuildSettings`] a value for every key.

mod arch_request;
mod build_settings;
mod component_request;
mod key;
mod map;
mod pin;
mod raw;
mod setting;
mod values;

pub use self::arch_request::ArchRequest;
pub use self::build_settings::BuildSettings;
pub use self::component_request::ComponentRequest;
pub use self::key::SettingKey;
pub use self::map::SettingMap;
pub use self::pin::{Pin, PinMatch};
pub use self::raw::{RawSettings, find_changed_keys, format_set_options, parse_settings};
pub use self::setting::Setting;
pub use self::values::{BuildType, DebugInfo, Generator, OptionalStep, RunOn};
