//! `toolfit learn`. A lesson has a simulated machine, settings that fail on it, and a goal.

use std::path::Path;

use super::detection::DetectedSession;
use super::evaluation::Evaluation;
use crate::advise::apply_install_steps;
use crate::base::{InputError, ParseError, TextDocument, eq_normalized};
use crate::component::Component;
use crate::machine::Machine;
use crate::model::{Finding, InstallStep};
use crate::rule_id::RuleId;
use crate::session::{MachineSource, Session};
use crate::settings::RunOn;
use crate::storage::{LessonFile, LessonSource, Storage};
use crate::target::{GENERIC_TARGET_NAME, TargetRegistry};

#[derive(Clone)]
pub struct Lesson {
    pub title: String,
    pub scenario: String,
    pub goal: String,
    /// Shown when the lesson is solved.
    pub explanation: String,
    /// The finding that the user must resolve.
    pub initial_finding: Finding,
    pub initial_state: DetectedSession,
    /// Disabling one of these does not solve the lesson.
    required_components: Vec<Component>,
    run_on: RunOn,
}

#[derive(Clone)]
pub struct LessonEntry {
    pub name: String,
    pub lesson: Result<Lesson, InputError>,
}

impl LessonEntry {
    fn from_source(source: LessonSource, targets: &TargetRegistry) -> Self {
        let lesson = source.document.and_then(|document| Lesson::from_document(&document, targets));
        Self { name: source.name, lesson }
    }
}

pub struct LessonCatalog {
    /// The built-in lessons, then the user's, then the team's.
    pub entries: Vec<LessonEntry>,
    targets: TargetRegistry,
}

pub fn load_lessons(storage: &Storage) -> Result<LessonCatalog, InputError> {
    let targets = storage.load_targets()?;
    let sources = storage.read_lessons().into_iter();
    let entries = sources.map(|source| LessonEntry::from_source(source, &targets)).collect();
    Ok(LessonCatalog { entries, targets })
}

/// Returns the index of the valid lesson that `value` denotes: a name, a number from 1, or a path,
/// whose lesson is appended to `catalog`. Of two lessons with one name, the later one is selected.
pub fn select_lesson(catalog: &mut LessonCatalog, value: &str) -> Result<usize, InputError> {
    let LessonCatalog { entries, targets } = catalog;
    let index = if value.contains(['/', '\\', '.']) {
        entries.push(LessonEntry::from_source(LessonSource::from_file(Path::new(value)), targets));
        entries.len() - 1
    } else if let Some(index) = entries.iter().rposition(|entry| eq_normalized(&entry.name, value))
    {
        index
    } else if let Ok(number) = value.parse::<usize>()
        && (1..=entries.len()).contains(&number)
    {
        number - 1
    } else {
        let names = entries.iter().map(|entry| &entry.name);
        return Err(InputError::new(
            "learn",
            ParseError::from_unknown_value("lesson", value, names),
        ));
    };
    entries[index].lesson.as_ref().map_err(InputError::clone)?;
    Ok(index)
}

/// Applies `steps` to the simulated machine of `session`. Does nothing for a detected machine.
pub fn simulate_install(session: &mut Session, steps: &[InstallStep]) {
    if let MachineSource::File { machine, .. } = &mut session.machine_source {
        **machine = apply_install_steps(machine, steps);
    }
}

impl Lesson {
    fn from_document(
        document: &TextDocument,
        targets: &TargetRegistry,
    ) -> Result<Self, InputError> {
        let file = LessonFile::from_document(document)?;
        let session = create_lesson_session(&file, targets)
            .map_err(|error| InputError::new(&document.name, error))?;
        let run_on = session.configuration.get_settings().run_on;
        let initial_state = DetectedSession::from_session(session);
        let findings = initial_state.create_evaluation().get_solution().findings.clone();
        let Some(initial_finding) =
            findings.into_iter().find(|finding| is_rule_violation(finding, file.rule))
        else {
            let message = format!("[machine] and [set] produce no finding of rule {}", file.rule);
            return Err(InputError::new(&document.name, message));
        };
        Ok(Self {
            title: file.title,
            scenario: file.scenario,
            goal: file.goal,
            explanation: file.explanation,
            initial_finding,
            initial_state,
            required_components: file.required_components,
            run_on,
        })
    }

    /// Returns why `evaluation` does not meet the goal, or `None` if it does.
    pub fn get_failure_reason(&self, evaluation: &Evaluation) -> Option<String> {
        let solution = evaluation.get_solution();
        let unresolved_finding = solution.findings.iter().find(|finding| {
            finding.is_error() || is_rule_violation(finding, self.initial_finding.rule)
        });
        let disabled_component = self
            .required_components
            .iter()
            .find(|&&component| solution.selection.get_install(component).is_none());
        let initial_target = &self.initial_state.session.configuration.target;
        if let Some(finding) = unresolved_finding {
            Some(finding.message.clone())
        } else if let Some(component) = disabled_component {
            Some(format!("It builds, but without {}.", component.get_display_name()))
        } else if evaluation.problem.settings.run_on != self.run_on {
            Some("It builds, but not for the machine that must run it.".into())
        } else if evaluation.problem.target.name != initial_target.name {
            Some(format!("The target must remain {}.", initial_target.name))
        } else {
            None
        }
    }
}

fn create_lesson_session(
    file: &LessonFile,
    targets: &TargetRegistry,
) -> Result<Session, ParseError> {
    let target = targets.find_target(file.target.as_deref().unwrap_or(GENERIC_TARGET_NAME))?;
    let document = TextDocument::new("machine", format!("format = 1\n{}", file.machine));
    let machine = Machine::from_document(&document)
        .map_err(|error| ParseError(format!("in [machine]: {}", error.message)))?;
    let mut session = Session::from_machine("of this lesson", machine, target.clone());
    for (name, value) in &file.settings {
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        session.apply_assignment(name, &value)?;
    }
    Ok(session)
}

fn is_rule_violation(finding: &Finding, rule: RuleId) -> bool {
    finding.rule == rule && finding.is_error_or_warning()
}
