//! Glossary entries.

use super::line::{StyledLine, TextStyle};
use crate::catalog::GlossaryTerm;

impl GlossaryTerm {
    pub fn render_lines(&self) -> [StyledLine; 3] {
        [
            StyledLine::new(0, TextStyle::Heading, &self.name),
            StyledLine::from_plain_text(2, &self.definition),
            StyledLine::default(),
        ]
    }
}
