//! CMake's file formats.

mod lexer;
mod presets;
mod value;

pub use self::lexer::{CmakeCommand, parse_cmake_commands};
pub use self::presets::{
    MalformedPresetsError, compute_preset_checksum, contains_preset_name, merge_cmake_presets,
};
pub use self::value::{eq_cmake_value, is_cmake_truthy, parse_cmake_bool};
