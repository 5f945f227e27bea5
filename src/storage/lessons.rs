//! Finds and parses lesson files.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;

use super::directories::Storage;
use super::documents::read_document;
use super::files::list_toml_files;
use crate::base::{InputError, TextDocument, list_assets};
use crate::component::Component;
use crate::layout::LESSONS_SUBDIR;
use crate::rule_id::RuleId;

/// The format of a lesson file. `docs/teaching.md` describes each key.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonFile {
    #[serde(rename = "format")]
    _format_version: u32,
    pub title: String,
    #[serde(rename = "story")]
    pub scenario: String,
    pub goal: String,
    #[serde(rename = "moral")]
    pub explanation: String,
    pub rule: RuleId,
    #[serde(rename = "keep", default)]
    pub required_components: Vec<Component>,
    pub target: Option<String>,
    #[serde(rename = "set", default)]
    pub settings: IndexMap<String, toml::Value>,
    pub machine: toml::Table,
}

impl LessonFile {
    pub fn from_document(document: &TextDocument) -> Result<Self, InputError> {
        document.parse_as(&["set", "environment"])
    }
}

/// The name and the unparsed text of a lesson.
pub struct LessonSource {
    pub name: String,
    pub document: Result<TextDocument, InputError>,
}

impl LessonSource {
    pub fn from_file(path: &Path) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Self { name: strip_number_prefix(&stem).to_owned(), document: read_document(path) }
    }
}

impl Storage {
    /// Returns the built-in lessons, then the user's, then the team's.
    pub fn read_lessons(&self) -> Vec<LessonSource> {
        let built_in_lessons = list_assets("lessons").into_iter().map(|asset| LessonSource {
            name: strip_number_prefix(asset.get_stem()).to_owned(),
            document: Ok(TextDocument::new(asset.file_name, asset.text)),
        });
        let directories =
            [self.get_user_config_path(LESSONS_SUBDIR), self.get_team_config_path(LESSONS_SUBDIR)];
        let files = directories.iter().flatten().flat_map(|directory| list_toml_files(directory));
        built_in_lessons.chain(files.map(|file| LessonSource::from_file(&file))).collect()
    }
}

/// Removes the optional number that determines the sort order, as in `2-new-card`.
fn strip_number_prefix(stem: &str) -> &str {
    match stem.split_once('-') {
        Some((prefix, name)) if prefix.parse::<u32>().is_ok() => name,
        _ => stem,
    }
}
