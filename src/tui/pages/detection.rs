//! The page that is shown while detection runs.

use super::steps::build_empty_step_states;
use crate::tui::page::{Page, PageRow, RowAction, Screen};

pub fn build_detection_page(screen: Screen) -> Page {
    let intro = "Detecting compilers, CUDA, cuDNN, BLAS, Python and OpenCL...".into();
    let (title, steps) = match screen {
        Screen::Step(step) => (step.get_title(), build_empty_step_states()),
        Screen::Presets => ("Presets", Vec::new()),
        _ => ("Welcome", Vec::new()),
    };
    Page { title: title.into(), intro, steps, ..Page::default() }
}

/// Inserts an install at the top of `page`, unless it is already listed.
pub fn add_detected_install_row(page: &mut Page, label: String, path: String) {
    if page.rows.iter().all(|row| row.label != label || row.annotation != path) {
        let row = PageRow::new(label, RowAction::Continue, Vec::new());
        page.rows.insert(0, PageRow { annotation: path, ..row });
    }
}
