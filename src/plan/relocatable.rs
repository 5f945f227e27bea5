//! Strings that remain valid if the source directory is moved after generation.

use crate::base::HostPath;

/// A string whose paths into the source directory are resolved when the generated file is used.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RelocatableString(pub Vec<RelocatableSegment>);

#[derive(Debug, Clone, PartialEq)]
pub enum RelocatableSegment {
    Literal(String),
    /// A path relative to the source directory, with forward slashes.
    SourceRelative(String),
}

impl RelocatableString {
    pub fn from_source_relative(relative_path: impl Into<String>) -> Self {
        Self(vec![RelocatableSegment::SourceRelative(relative_path.into())])
    }

    /// Converts `path`, which is absolute or relative to the source directory.
    pub fn from_path(path: &HostPath) -> Self {
        if path.is_absolute() {
            path.to_forward_slashes().into()
        } else {
            Self::from_source_relative(path.as_str().replace('\\', "/"))
        }
    }

    pub fn with_suffix(mut self, suffix: impl Into<Self>) -> Self {
        self.0.extend(suffix.into().0);
        self
    }

    /// Appends `relative_path` to this directory. An empty `relative_path` changes nothing.
    pub fn join_path(mut self, relative_path: &str) -> Self {
        use RelocatableSegment::{Literal, SourceRelative};
        if !relative_path.is_empty()
            && let Some(Literal(directory) | SourceRelative(directory)) = self.0.last_mut()
        {
            if !directory.is_empty() {
                directory.push('/');
            }
            directory.push_str(relative_path);
        }
        self
    }

    pub fn has_source_relative_path(&self) -> bool {
        self.0.iter().any(|segment| matches!(segment, RelocatableSegment::SourceRelative(_)))
    }

    /// Concatenates the segments, each rendered by the function for its kind.
    pub fn render_segments(
        &self,
        render_literal: impl Fn(&str) -> String,
        render_source_relative: impl Fn(&str) -> String,
    ) -> String {
        self.0
            .iter()
            .map(|segment| match segment {
                RelocatableSegment::Literal(text) => render_literal(text),
                RelocatableSegment::SourceRelative(path) => render_source_relative(path),
            })
            .collect()
    }

    /// Returns the unescaped text, in which source-relative paths remain relative.
    pub fn to_plain_string(&self) -> String {
        self.render_segments(str::to_owned, str::to_owned)
    }
}

impl<S: Into<String>> From<S> for RelocatableString {
    fn from(text: S) -> Self {
        Self(vec![RelocatableSegment::Literal(text.into())])
    }
}
