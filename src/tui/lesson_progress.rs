//! The lessons, and which of them the user has solved in this run.

use std::collections::BTreeSet;

use crate::ops::{DetectedSession, Lesson, LessonEntry};

pub struct LessonProgress {
    pub entries: Vec<LessonEntry>,
    current_index: Option<usize>,
    passed_indices: BTreeSet<usize>,
}

impl LessonProgress {
    pub fn new(entries: Vec<LessonEntry>) -> Self {
        Self { entries, current_index: None, passed_indices: BTreeSet::new() }
    }

    /// Returns the initial state of the lesson at `index`, or `None` if that lesson is invalid.
    pub fn start_lesson(&mut self, index: usize) -> Option<DetectedSession> {
        self.current_index = Some(index);
        Some(self.get_current_lesson()?.initial_state.clone())
    }

    pub fn mark_current_passed(&mut self) {
        self.passed_indices.extend(self.current_index);
    }

    pub fn is_passed(&self, index: usize) -> bool {
        self.passed_indices.contains(&index)
    }

    pub fn get_current_lesson(&self) -> Option<&Lesson> {
        self.entries.get(self.current_index?)?.lesson.as_ref().ok()
    }

    /// Returns the first unsolved lesson, starting at the current one and wrapping around.
    pub fn find_next_lesson_index(&self) -> Option<usize> {
        let start = self.current_index.unwrap_or(0);
        let mut indices = (start..self.entries.len()).chain(0..start);
        indices.find(|&index| !self.is_passed(index) && self.entries[index].lesson.is_ok())
    }
}
