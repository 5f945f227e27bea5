//! Helpers that several pages share.

use crate::catalog::get_settings_help;
use crate::model::Finding;
use crate::render::{StyledLine, render_finding};
use crate::settings::SettingKey;
use crate::tui::page::{Page, PageRow};

/// Returns a page without rows that has the help text of the setting `key`.
pub fn build_setting_page(key: &SettingKey) -> Page {
    let Some(help) = get_settings_help().get(&key.to_string()) else { return Page::default() };
    Page { intro: help.summary.clone(), help_text: help.details.clone(), ..Page::default() }
}

/// Returns the index of the row for the current selection, or 0 if there is none.
pub fn find_current_row_index(rows: &[PageRow]) -> usize {
    rows.iter().position(|row| row.is_current).unwrap_or(0)
}

/// Renders each finding in full, followed by a blank line.
pub fn render_finding_details<'f>(
    findings: impl IntoIterator<Item = &'f Finding>,
) -> Vec<StyledLine> {
    let mut lines = Vec::new();
    for finding in findings {
        lines.extend(render_finding(finding, &[]));
        lines.push(StyledLine::default());
    }
    lines
}
