//! Builds the page of each screen from the session and the machine, without side effects.

mod arch;
mod common;
mod component;
mod detection;
mod file_row;
mod lessons;
mod options;
mod presets;
mod preview;
mod project;
mod review;
mod steps;
mod welcome;

use self::arch::build_arch_page;
use self::component::build_component_page;
use self::lessons::{build_lesson_intro_page, build_lesson_list_page, build_lesson_summary_page};
use self::options::build_options_page;
use self::presets::build_presets_page;
use self::project::build_project_page;
use self::review::build_review_page;
use self::steps::{build_step_states, is_fixable_in_step};
use self::welcome::{build_examples_page, build_welcome_page};
use super::context::PageContext;
use super::page::{Page, Screen, WizardStep};

pub use self::arch::build_run_on_settings;
pub use self::detection::{add_detected_install_row, build_detection_page};
pub use self::preview::build_row_preview;
pub use self::steps::format_step_changes;

pub fn build_page(screen: Screen, context: &PageContext) -> Page {
    let step = match screen {
        Screen::Welcome => return build_welcome_page(context),
        Screen::Examples => return build_examples_page(),
        Screen::Presets => return build_presets_page(context),
        Screen::Lessons => return build_lesson_list_page(context),
        Screen::LessonIntro => return build_lesson_intro_page(context),
        Screen::LessonSummary => return build_lesson_summary_page(context),
        Screen::Step(step) => step,
    };
    let mut page = match step {
        WizardStep::Project => build_project_page(context),
        WizardStep::Component(component) => build_component_page(context, component),
        WizardStep::Arch => build_arch_page(context),
        WizardStep::Options => build_options_page(context),
        WizardStep::Review => build_review_page(context),
    };
    if let Some(current_row) = page.rows.iter_mut().find(|row| row.is_current) {
        let findings = &context.evaluation.get_solution().findings;
        current_row.fix = findings
            .iter()
            .filter(|finding| is_fixable_in_step(step, finding))
            .find_map(|finding| context.find_fix(finding));
    }
    Page { title: step.get_title().into(), steps: build_step_states(&context.evaluation), ..page }
}
