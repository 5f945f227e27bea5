//! Reads and writes toolfit's own files, and the files that the user names on the command line.
//!
//! [`Storage`] is the only access to a source directory's `.toolfit/` and `.config/toolfit/`, and
//! to the user's configuration directory.

mod cache;
mod change;
mod directories;
mod documents;
mod error;
mod files;
mod lessons;
mod lockfile;
mod logs;
mod machines;
mod output;
mod presets;
mod removal;
mod sample;
mod search_paths;
mod state;
mod targets;
mod temporary;
mod transaction;

pub use self::cache::BuildDirectory;
pub use self::change::FileChange;
pub use self::directories::{Storage, UserConfig};
pub use self::documents::{read_document, read_document_if_exists};
pub use self::error::{FileConflict, WriteConflict, WriteError};
pub use self::files::{is_directory, list_toml_files, reject_symlink, write_file};
pub use self::lessons::{LessonFile, LessonSource};
pub use self::lockfile::{Lockfile, Overrides};
pub use self::logs::scan_input;
pub use self::machines::load_machine;
pub use self::output::{GeneratedOutput, WriteReport};
pub use self::presets::{PresetStore, is_preset_file, read_preset_file};
pub use self::removal::RemovalReport;
pub use self::sample::extract_sample_project;
pub use self::temporary::TemporaryDirectory;
pub use self::transaction::replace_files;
