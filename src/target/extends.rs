//! Deserializes a target file, merged with the targets that it extends.

use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::definition::Target;
use crate::base::{InputError, ParseError, TextDocument, eq_normalized};

/// The built-in targets have a depth of 2.
const MAX_EXTENDS_DEPTH: usize = 16;

/// The longest list in a built-in target has about 30 items.
const MAX_LIST_ITEMS: usize = 256;

/// Keys that a target inherits only from a parent with the same name.
const NON_INHERITED_KEYS: [&str; 8] =
    ["title", "description", "extends", "recognise", "revisions", "systems", "otherwise", "remark"];

/// A list whose items are appended to those of the parent.
struct AppendedList {
    key: &'static str,
    /// An item replaces the inherited items that have the same value in this field.
    identity_field: Option<&'static str>,
}

const APPENDED_LISTS: [AppendedList; 9] = [
    AppendedList { key: "limit", identity_field: Some("of") },
    AppendedList { key: "option", identity_field: Some("name") },
    AppendedList { key: "step", identity_field: Some("name") },
    AppendedList { key: "floor", identity_field: Some("of") },
    AppendedList { key: "prerequisite", identity_field: Some("what") },
    AppendedList { key: "variable", identity_field: None },
    AppendedList { key: "environment", identity_field: None },
    AppendedList { key: "hook", identity_field: None },
    AppendedList { key: "proof", identity_field: Some("what") },
];

/// Tables whose keys are user-defined, and therefore not converted to lower case.
const CASE_SENSITIVE_TABLES: [&str; 1] = ["means"];

/// An unparsed target file.
pub struct TargetDocument {
    pub name: String,
    pub document: TextDocument,
}

impl TargetDocument {
    /// Deserializes this file without its parents, so that an error has the correct line number.
    pub(super) fn validate_syntax(&self) -> Result<(), InputError> {
        self.document.parse_as::<Target>(&CASE_SENSITIVE_TABLES)?;
        Ok(())
    }

    pub(super) fn create_error(&self, message: impl std::fmt::Display) -> InputError {
        InputError::new(&self.document.name, message)
    }
}

/// A parsed file in an `extends` chain.
struct ChainLink<'a> {
    document_index: usize,
    table: DeTable<'a>,
}

/// Loads `documents[index]`. `documents` is in order of precedence and supplies the parents.
pub fn load_target(documents: &[TargetDocument], index: usize) -> Result<Target, InputError> {
    let mut table = DeTable::new();
    let mut parent_name = None;
    for link in resolve_extends_chain(documents, index)?.into_iter().rev() {
        let name = Some(&documents[link.document_index].name);
        let excluded_keys: &[&str] = if name == parent_name { &[] } else { &NON_INHERITED_KEYS };
        table = merge_parent_table(table, link.table, excluded_keys);
        parent_name = name;
    }

    let document = &documents[index];
    for (key, value) in &table {
        if value.get_ref().as_array().is_some_and(|items| items.len() > MAX_LIST_ITEMS) {
            let message = format!("`{key}` exceeds the limit of {MAX_LIST_ITEMS} items");
            return Err(document.create_error(message));
        }
    }
    let mut target = Target::deserialize(toml::Deserializer::from(Spanned::new(0..0, table)))
        .map_err(|error| document.create_error(error.message()))?;
    target.name.clone_from(&document.name);
    if target.title.is_empty() {
        target.title.clone_from(&document.name);
    }
    Ok(target)
}

/// Returns `documents[start_index]` followed by its ancestors.
fn resolve_extends_chain(
    documents: &[TargetDocument],
    start_index: usize,
) -> Result<Vec<ChainLink<'_>>, InputError> {
    let start = &documents[start_index];
    let mut chain: Vec<ChainLink> = Vec::new();
    let mut next_index = Some(start_index);
    while let Some(index) = next_index {
        if chain.iter().any(|link| link.document_index == index) {
            let indices = chain.iter().map(|link| link.document_index).chain([index]);
            let names = indices.map(|index| &documents[index].name).join(" -> ");
            return Err(start.create_error(format!("cycle in `extends`: {names}")));
        }
        if chain.len() > MAX_EXTENDS_DEPTH {
            return Err(start.create_error(format!(
                "`extends` chain of `{}` exceeds the maximum depth of {MAX_EXTENDS_DEPTH}",
                start.name
            )));
        }
        let table = documents[index].document.parse_table(&CASE_SENSITIVE_TABLES)?.into_inner();
        next_index = table
            .get("extends")
            .and_then(|value| value.get_ref().as_str())
            .map(|parent_name| find_parent_index(documents, index, parent_name))
            .transpose()
            .map_err(|error| start.create_error(error))?;
        chain.push(ChainLink { document_index: index, table });
    }
    Ok(chain)
}

/// A target that extends its own name refers to the lower-precedence target that it shadows.
fn find_parent_index(
    documents: &[TargetDocument],
    child_index: usize,
    parent_name: &str,
) -> Result<usize, ParseError> {
    let extends_own_name = eq_normalized(parent_name, &documents[child_index].name);
    let offset = if extends_own_name { child_index + 1 } else { 0 };
    let names = documents[offset..].iter().map(|document| &document.name);
    match names.clone().position(|name| eq_normalized(parent_name, name)) {
        Some(position) => Ok(offset + position),
        None => Err(ParseError::from_unknown_value("target to extend", parent_name, names)),
    }
}

/// Returns `child` with the values that it inherits from `parent`, except for `excluded_keys`.
fn merge_parent_table<'a>(
    parent: DeTable<'a>,
    mut child: DeTable<'a>,
    excluded_keys: &[&str],
) -> DeTable<'a> {
    for (key, inherited) in parent {
        let name = key.get_ref().as_ref();
        if excluded_keys.contains(&name) {
            continue;
        }
        let Some(value) = child.get_mut(name) else {
            child.insert(key, inherited);
            continue;
        };
        match (value.get_mut(), inherited.into_inner()) {
            (DeValue::Array(items), DeValue::Array(inherited)) => {
                if let Some(list) = APPENDED_LISTS.iter().find(|list| list.key == name) {
                    *items = list.merge_items(&inherited, items);
                }
            }
            (DeValue::Table(levels), DeValue::Table(inherited)) if name == "components" => {
                for (component, level) in inherited {
                    levels.entry(component).or_insert(level);
                }
            }
            _ => {}
        }
    }
    child
}

impl AppendedList {
    /// Returns the `parent_items` that are not replaced, followed by `child_items`.
    fn merge_items<'a>(
        &self,
        parent_items: &DeArray<'a>,
        child_items: &DeArray<'a>,
    ) -> DeArray<'a> {
        let replaced: Vec<&str> =
            child_items.iter().filter_map(|item| self.get_identity(item)).collect();
        let retained = parent_items.iter().filter(|item| {
            self.get_identity(item).is_none_or(|identity| !replaced.contains(&identity))
        });
        retained.chain(child_items).cloned().collect()
    }

    fn get_identity<'a>(&self, item: &'a Spanned<DeValue>) -> Option<&'a str> {
        item.get_ref().as_table()?.get(self.identity_field?)?.get_ref().as_str()
    }
}
