//! The row that previews one generated file.

use crate::base::decode_bytes;
use crate::render::{StyledLine, TextStyle, render_file_diff};
use crate::storage::FileChange;
use crate::tui::page::{PageRow, RowAction};

pub fn build_file_row(change: &FileChange) -> PageRow {
    let annotation = match &change.old_contents {
        None => "new",
        Some(_) if change.needs_write() => "changed",
        Some(_) => "unchanged",
    };
    let action =
        RowAction::ShowMessage("This is a preview. Press z to view it full-screen.".into());
    let row = PageRow::new(&change.path, action, Vec::new());
    let change = change.clone();
    PageRow { annotation: annotation.into(), ..row }.with_lazy_evaluation(move |_, row| {
        if change.old_contents.is_some() && change.needs_write() {
            row.detail_lines = render_file_diff(&change);
            row.detail_lines.extend([
                StyledLine::default(),
                StyledLine::new(0, TextStyle::Heading, "New contents:"),
            ]);
        }
        row.detail_lines.extend(
            decode_bytes(&change.new_contents)
                .lines()
                .map(|line| StyledLine::from_plain_text(0, line)),
        );
    })
}
