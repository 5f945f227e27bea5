//! The cursor, the filter and the scroll positions of a page.

use tui_input::Input;

use crate::base::ComputeCapability;
use crate::compatibility::find_capability_by_gpu_name;
use crate::tui::page::{Page, PageRow, PromptKind};

#[derive(Default)]
pub struct RowList {
    pub filter: Input,
    /// The indices in `Page::rows` of the rows that match `filter`.
    pub filtered_indices: Vec<usize>,
    /// The position of the cursor in `filtered_indices`.
    pub cursor: usize,
    /// The position of the first visible row. Clamped on each draw.
    pub row_offset: usize,
    /// The index of the first visible detail line. Clamped on each draw.
    pub detail_offset: usize,
    /// The index of the preset that is marked for comparison.
    pub marked_index: Option<usize>,
    /// The row number that the digit keys have entered so far, or 0.
    pub typed_number: usize,
    /// The index of the command in the details that the next copy uses.
    pub next_copy_index: usize,
}

impl RowList {
    /// Returns the index in `Page::rows` of the row under the cursor.
    pub fn get_selected_index(&self) -> Option<usize> {
        self.filtered_indices.get(self.cursor).copied()
    }

    /// Returns the cursor position of the row with the 1-based `number`, if it matches the filter.
    pub fn find_row_number(&self, number: usize) -> Option<usize> {
        self.filtered_indices.iter().position(|&index| index + 1 == number)
    }

    /// Keeps the rows that contain every word of the filter, ignoring case. A GPU name also matches
    /// the row of its architecture.
    pub fn filter_rows(&mut self, page: &Page) {
        let query = self.filter.value().to_lowercase();
        let capability = match page.prompt_kind {
            Some(PromptKind::Architectures) => find_gpu_capability(&query),
            _ => None,
        };
        let is_match = |row: &PageRow| {
            let text = format!("{} {}", row.label, row.annotation).to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
                || (capability.is_some() && row.compute_capability == capability)
        };
        self.filtered_indices =
            (0..page.rows.len()).filter(|&index| is_match(&page.rows[index])).collect();
    }

    /// Updates `row_offset` so that the cursor is visible in a list of `height` rows.
    pub fn scroll_to_cursor(&mut self, height: usize) {
        // Keep one more row visible on each side of the cursor, to show that the list continues.
        let margin = usize::from(height > 2);
        self.row_offset = self
            .row_offset
            .min(self.cursor.saturating_sub(margin))
            .max((self.cursor + margin + 1).saturating_sub(height))
            .min(self.filtered_indices.len().saturating_sub(height));
    }

    pub fn set_cursor(&mut self, position: usize) {
        self.cursor = position.min(self.filtered_indices.len().saturating_sub(1));
        self.detail_offset = 0;
        self.next_copy_index = 0;
    }
}

/// Looks up a GPU `name` whose `RTX` or `GTX` prefix may be omitted, such as `4090`.
fn find_gpu_capability(name: &str) -> Option<ComputeCapability> {
    ["", "RTX ", "GTX "]
        .iter()
        .find_map(|prefix| find_capability_by_gpu_name(&format!("{prefix}{name}")))
}
