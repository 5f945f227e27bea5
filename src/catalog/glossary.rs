//! The glossary, from `assets/glossary.toml`.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::base::{eq_normalized, parse_asset};

/// A technical term that `toolfit explain` and the wizard define.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GlossaryTerm {
    #[serde(skip)]
    pub name: String,
    /// The phrases that refer to this term in other text.
    aliases: Vec<String>,
    pub definition: String,
}

pub fn get_glossary_terms() -> &'static [GlossaryTerm] {
    static TERMS: LazyLock<Vec<GlossaryTerm>> = LazyLock::new(|| {
        let table: IndexMap<String, GlossaryTerm> = parse_asset("glossary.toml");
        table.into_iter().map(|(name, term)| GlossaryTerm { name, ..term }).collect()
    });
    &TERMS
}

/// Returns the term whose name or alias is `name`, ignoring case and the word separator.
pub fn find_glossary_term(name: &str) -> Option<&'static GlossaryTerm> {
    let name = name.replace(' ', "-");
    let matches_name = |phrase: &String| eq_normalized(&phrase.replace(' ', "-"), &name);
    get_glossary_terms()
        .iter()
        .find(|term| matches_name(&term.name) || term.aliases.iter().any(matches_name))
}

/// Returns the terms that have an alias in `text`, ignoring case.
pub fn find_terms_in_text(text: &str) -> Vec<&'static GlossaryTerm> {
    let text = text.to_ascii_lowercase();
    let occurs_in_text = |alias: &String| contains_phrase(&text, &alias.to_ascii_lowercase());
    get_glossary_terms().iter().filter(|term| term.aliases.iter().any(occurs_in_text)).collect()
}

/// Returns whether `phrase` occurs in `text` other than as part of a longer word or a path.
fn contains_phrase(text: &str, phrase: &str) -> bool {
    let is_word_or_path_char = |c: char| c.is_alphanumeric() || "/\\".contains(c);
    text.match_indices(phrase).any(|(offset, _)| {
        !text[..offset].ends_with(is_word_or_path_char)
            && !text[offset + phrase.len()..].starts_with(is_word_or_path_char)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_term_names(text: &str) -> Vec<&'static str> {
        find_terms_in_text(text).iter().map(|term| term.name.as_str()).collect()
    }

    #[test]
    fn terms_match_whole_words_outside_paths() {
        assert_eq!(find_term_names("Drivers compile ptx."), ["driver", "ptx"]);
        assert!(find_term_names("A spinning /opt/sdk/ in sccache").is_empty());
    }
}
