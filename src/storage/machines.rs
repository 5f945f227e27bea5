//! Loads machine files.

use std::path::Path;

use super::documents::read_document;
use crate::base::{InputError, ParseError, TextDocument};
use crate::machine::{Machine, list_example_machines};

/// Loads the machine file `file_or_example`, or else the built-in example with that name.
pub fn load_machine(file_or_example: &Path) -> Result<Machine, InputError> {
    let name = file_or_example.to_string_lossy();
    if file_or_example.exists() || name.contains(['/', '\\', '.']) {
        return Machine::from_document(&read_document(file_or_example)?);
    }
    let examples = list_example_machines();
    let Some(example) =
        examples.iter().find(|example| example.get_stem().eq_ignore_ascii_case(&name))
    else {
        let known_names = examples.iter().map(|example| example.get_stem());
        let error = ParseError::from_unknown_value("file or example", &name, known_names);
        return Err(InputError::new("--machine", error));
    };
    Machine::from_document(&TextDocument::new(example.get_stem(), example.text))
}
