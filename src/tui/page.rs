//! The content of a screen: a list of rows, each with its details and its action.

use std::rc::Rc;
use std::sync::Arc;

use super::context::PageContext;
use crate::base::{ComputeCapability, PresetName};
use crate::component::Component;
use crate::model::{Finding, FindingSubject, Fix};
use crate::preset::PresetScope;
use crate::render::{RowStatus, StyledLine};
use crate::settings::{SettingKey, SettingMap};
use crate::target::Target;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    /// The initial screen if the directory contains no project.
    Welcome,
    Examples,
    Presets,
    Lessons,
    LessonIntro,
    LessonSummary,
    Step(WizardStep),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WizardStep {
    Project,
    Component(Component),
    Arch,
    Options,
    Review,
}

impl WizardStep {
    /// Returns the steps in order: one for each component, with the architectures after CUDA.
    pub fn list_steps() -> Vec<Self> {
        let mut steps = vec![Self::Project];
        for &component in Component::ALL {
            steps.push(Self::Component(component));
            if component == Component::Cuda {
                steps.push(Self::Arch);
            }
        }
        steps.extend([Self::Options, Self::Review]);
        steps
    }

    pub fn get_title(self) -> &'static str {
        match self {
            Self::Project => "Project",
            Self::Component(component) => component.get_display_name(),
            Self::Arch => "CUDA arch",
            Self::Options => "Options",
            Self::Review => "Review",
        }
    }
}

/// The value that a text prompt requests.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PromptKind {
    SourceDirectory,
    SampleDirectory,
    InstallPath(Component),
    Architectures,
    Setting(SettingKey),
    /// An option that the target declares.
    ProjectOption {
        name: String,
        is_path: bool,
    },
    /// A CMake cache variable, as `NAME=VALUE`.
    Define,
    PresetName(PresetScope),
}

/// The effect of pressing Enter on a row. Each `usize` is an index into the list of presets or
/// lessons.
#[derive(Debug, Clone)]
pub enum RowAction {
    /// Goes to the next step without pinning the selection, so a setting of `auto` stays `auto`.
    Continue,
    ApplyAndContinue(SettingMap),
    /// Applies the settings and stays on the current row.
    ApplySettings(SettingMap),
    SelectTarget(Arc<Target>),
    Navigate(Screen),
    OpenPrompt(PromptKind),
    OpenExample(&'static str),
    WriteFiles {
        should_overwrite: bool,
        should_build: bool,
    },
    Verify,
    OverwritePreset(PresetName, PresetScope),
    SwitchPreset(usize),
    OpenPreset(usize),
    RemovePreset(usize),
    StartLesson(usize),
    Quit,
    /// Explains why the row has no other action.
    ShowMessage(String),
}

#[derive(Clone)]
pub struct PageRow {
    pub status: RowStatus,
    pub label: String,
    /// The dimmed text after the label, such as a path or a value.
    pub annotation: String,
    /// Whether the row represents the current selection, which is independent of the cursor.
    pub is_current: bool,
    /// The one-sentence explanation of `status`, which `--plain` prints after the label.
    pub status_reason: Option<String>,
    pub detail_lines: Vec<StyledLine>,
    pub action: RowAction,
    /// Whether `action` would leave a GPU unused. If so, Enter shows a warning instead.
    pub is_gpu_left_unused: bool,
    pub fix: Option<Fix>,
    /// The settings that Space applies, if the row is a checkbox.
    pub toggle_settings: Option<SettingMap>,
    /// For the current selection, the subject whose script statements the preview lists.
    pub subject: Option<FindingSubject>,
    /// For an architecture row, the value that a GPU name in the filter is compared with.
    pub compute_capability: Option<ComputeCapability>,
    /// Computes the remaining fields. It runs the solver, so it is deferred until the row is
    /// visible.
    pub evaluator: Option<RowEvaluator>,
}

pub type RowEvaluator = Rc<dyn Fn(&PageContext, &mut PageRow)>;

impl PageRow {
    pub fn new(label: impl Into<String>, action: RowAction, detail_lines: Vec<StyledLine>) -> Self {
        Self {
            status: RowStatus::Blank,
            label: label.into(),
            annotation: String::new(),
            is_current: false,
            status_reason: None,
            detail_lines,
            action,
            is_gpu_left_unused: false,
            fix: None,
            toggle_settings: None,
            subject: None,
            compute_capability: None,
            evaluator: None,
        }
    }

    /// Creates a row whose details are the single paragraph `text`.
    pub fn from_description(label: impl Into<String>, action: RowAction, text: &str) -> Self {
        Self::new(label, action, vec![StyledLine::from_plain_text(0, text)])
    }

    pub fn with_lazy_evaluation(
        self,
        evaluator: impl Fn(&PageContext, &mut PageRow) + 'static,
    ) -> Self {
        Self { evaluator: Some(Rc::new(evaluator)), ..self }
    }

    /// Sets `status` and `status_reason` from the row's most severe finding.
    pub fn set_status(&mut self, worst_finding: Option<&Finding>) {
        self.status = RowStatus::from_severity(worst_finding.map(|finding| finding.severity));
        self.status_reason = worst_finding.map(|finding| finding.message.clone());
    }
}

/// One entry of the sidebar.
#[derive(Debug, Clone)]
pub struct StepState {
    pub step: WizardStep,
    /// A short description of the step's selection.
    pub value: String,
    /// Whether the step selects no install or no architecture.
    pub is_empty: bool,
    pub status: RowStatus,
    /// Whether navigation skips the step because it does not apply.
    pub is_skipped: bool,
}

#[derive(Clone, Default)]
pub struct Page {
    pub title: String,
    pub intro: String,
    /// The longer explanation that the `e` key shows after `intro`.
    pub help_text: Option<String>,
    pub rows: Vec<PageRow>,
    /// The index of the recommended row, where the cursor starts.
    pub initial_row_index: usize,
    /// The prompt that the `p` key or a paste opens.
    pub prompt_kind: Option<PromptKind>,
    pub steps: Vec<StepState>,
}

/// The effects of the row under the cursor.
#[derive(Default)]
pub struct RowPreview {
    /// The row's details, including its changes to other steps and to the script.
    pub detail_lines: Vec<StyledLine>,
    /// The index in `detail_lines` where the changes to the script start.
    pub script_start_index: usize,
    /// The new state of each step that the row would change.
    pub changed_steps: Vec<StepState>,
}
