//! The input from which every page is built.

use super::lesson_progress::LessonProgress;
use crate::component::Component;
use crate::model::{Finding, Fix, FixKind};
use crate::ops::{Evaluation, Lesson, PresetEntry};

pub struct PageContext<'a> {
    pub evaluation: Evaluation<'a>,
    pub presets: &'a [PresetEntry],
    pub lesson_progress: Option<&'a LessonProgress>,
}

impl PageContext<'_> {
    pub fn get_current_lesson(&self) -> Option<&Lesson> {
        self.lesson_progress?.get_current_lesson()
    }

    pub fn find_fix(&self, finding: &Finding) -> Option<Fix> {
        let finding = self.evaluation.get_finding_with_fixes(finding);
        find_applicable_fix(finding, self.lesson_progress.is_some())
    }

    /// Returns whether building without CUDA would leave a GPU unused, and the user has not
    /// confirmed that.
    pub fn would_leave_gpu_unused(&self) -> bool {
        let problem = &self.evaluation.problem;
        problem.get_target_gpus().next().is_some() && problem.may_use_component(Component::Cuda)
    }
}

/// Returns the best fix that the wizard can apply. `can_install` is true only in a lesson, where
/// installs are simulated.
pub fn find_applicable_fix(finding: &Finding, can_install: bool) -> Option<Fix> {
    finding.fixes.iter().find(|fix| can_install || fix.kind != FixKind::Install).cloned()
}
