//! The structure and the layout of a help topic.

use indexmap::IndexMap;
use itertools::{Itertools, chain};
use serde::Serialize;

use super::line::{StyledLine, TextStyle};
use crate::base::string_enum;
use crate::catalog::find_terms_in_text;

string_enum! {
    pub enum HelpTopicKind: "kind of topic" {
        Setting = "setting",
        Target = "target",
        Option = "option",
        Cause = "cause",
        Rule = "rule",
        Term = "term",
    }
}

/// One entry of the built-in reference. Serializes to the JSON of `toolfit explain`.
#[derive(Debug, Serialize)]
pub struct HelpTopic {
    pub kind: HelpTopicKind,
    pub name: String,
    #[serde(rename = "meaning")]
    pub description: String,
    /// Maps each heading to its items, in display order.
    pub sections: IndexMap<&'static str, Vec<String>>,
}

impl HelpTopic {
    /// Omits empty items and sections, and appends a "See also" section with the glossary terms
    /// that occur in the text.
    pub(super) fn new<const N: usize>(
        kind: HelpTopicKind,
        name: &str,
        description: &str,
        sections: [(&'static str, Vec<String>); N],
    ) -> Self {
        let mut sections = IndexMap::from(sections);
        let text = chain([description], sections.values().flatten().map(String::as_str)).join(" ");
        let related_terms = find_terms_in_text(&text)
            .into_iter()
            .map(|term| &term.name)
            .filter(|term_name| *term_name != name)
            .join(", ");
        sections.insert("See also", vec![related_terms]);
        for items in sections.values_mut() {
            items.retain(|item| !item.is_empty());
        }
        sections.retain(|_, items| !items.is_empty());
        Self { kind, name: name.to_owned(), description: description.to_owned(), sections }
    }

    pub fn render_lines(&self) -> Vec<StyledLine> {
        let mut lines = vec![
            StyledLine::new(0, TextStyle::Heading, &self.name)
                .with_span(TextStyle::Dim, format!(" ({})", self.kind)),
            StyledLine::from_plain_text(2, &self.description),
        ];
        for (heading, items) in &self.sections {
            let bullet = if items.len() > 1 { "- " } else { "" };
            lines.extend([StyledLine::default(), StyledLine::new(0, TextStyle::Heading, heading)]);
            for item in items {
                lines
                    .push(StyledLine::from_plain_text(2, bullet).with_span(TextStyle::Plain, item));
            }
        }
        lines
    }
}
