//! The progress and the result of a build.

use std::time::Duration;

use super::findings::render_finding;
use super::line::{StyledLine, TextStyle, pad_to_width};
use crate::runner::{BuildProgress, BuildResult, BuildStatus};

const STEP_NAME_WIDTH: usize = 13;
const BAR_WIDTH: usize = 24;

/// Renders the current step, a progress bar if the build tool reports counts, and the elapsed and
/// remaining time.
pub fn render_build_progress(progress: &BuildProgress) -> StyledLine {
    let bar = progress.completed_fraction.map(format_progress_bar).unwrap_or_default();
    let mut times = format_duration(progress.elapsed);
    if let Some(remaining) = progress.estimate_remaining_time()
        && remaining.as_secs() > 0
    {
        times += &format!(", about {} remaining", format_duration(remaining));
    }
    StyledLine::new(0, TextStyle::Heading, pad_to_width(&progress.step_name, STEP_NAME_WIDTH))
        .with_span(TextStyle::Plain, bar)
        .with_span(TextStyle::Dim, times)
}

pub fn render_build_result(result: &BuildResult) -> Vec<StyledLine> {
    let elapsed = format_duration(Duration::from_secs_f64(result.elapsed_seconds));
    let render_output = |indent, style| {
        result
            .output_lines
            .iter()
            .map(move |line| StyledLine::new(indent, style, line).without_wrapping())
    };
    let mut lines = vec![StyledLine::default()];
    match result.status {
        BuildStatus::Passed => {
            lines.push(
                StyledLine::new(0, TextStyle::Success, format!("Built in {elapsed}. "))
                    .with_span(TextStyle::Plain, format!("Log: {}", result.log_path)),
            );
            lines.extend(render_output(0, TextStyle::Plain));
        }
        BuildStatus::Failed => {
            lines.extend(render_output(2, TextStyle::Dim));
            lines.extend(result.findings.iter().flat_map(|finding| render_finding(finding, &[])));
        }
        BuildStatus::Interrupted => lines.push(
            StyledLine::new(0, TextStyle::Warning, format!("Stopped after {elapsed}. "))
                .with_span(TextStyle::Plain, "The next build resumes incrementally."),
        ),
    }
    lines
}

fn format_progress_bar(completed_fraction: f64) -> String {
    let filled = "#".repeat((completed_fraction * BAR_WIDTH as f64) as usize);
    format!("[{filled:-<BAR_WIDTH$}] {:3.0}%  ", (completed_fraction * 100.0).floor())
}

/// Formats `duration` as `0:07`, `12:30` or `2:05:00`.
fn format_duration(duration: Duration) -> String {
    let minutes = duration.as_secs() / 60;
    let seconds = duration.as_secs() % 60;
    match minutes / 60 {
        0 => format!("{minutes}:{seconds:02}"),
        hours => format!("{hours}:{:02}:{seconds:02}", minutes % 60),
    }
}
