//! Loads test data. Both test binaries include this module.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use toolfit::base::TextDocument;
use toolfit::host::ReplayHost;
use toolfit::machine::Machine;
use toolfit::model::Problem;
use toolfit::settings::{BuildSettings, Setting};
use toolfit::storage::read_document;
use toolfit::target::TargetRegistry;

/// Resolves `relative` against the repository root.
pub fn get_repository_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Maps the stem of each file in `directory`, relative to the repository root, to its path.
pub fn list_data_files(directory: &str) -> BTreeMap<String, PathBuf> {
    let paths =
        fs::read_dir(get_repository_path(directory)).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), path)).collect()
}

/// Loads `tests/hosts/{name}.toml`.
pub fn load_host(name: &str) -> ReplayHost {
    let file = get_repository_path(&format!("tests/hosts/{name}.toml"));
    ReplayHost::from_document(&read_document(file).unwrap()).unwrap()
}

/// Parses `text` as a machine file without its `format` line.
pub fn parse_machine(text: &str) -> Machine {
    Machine::from_document(&TextDocument::new("machine", format!("format = 1\n{text}"))).unwrap()
}

/// Builds a solver problem. Each element of `assignments` has the form `KEY=VALUE`.
pub fn build_problem<'a>(
    machine: &'a Machine,
    target: &str,
    assignments: &[impl AsRef<str>],
) -> Problem<'a> {
    let mut settings = BuildSettings::default();
    for assignment in assignments {
        let (key, value) = assignment.as_ref().split_once('=').unwrap();
        settings.apply_setting(Setting::parse_value(&key.parse().unwrap(), value).unwrap());
    }
    Problem::new(
        machine,
        TargetRegistry::get_built_in_targets().find_target(target).unwrap(),
        settings,
    )
}
