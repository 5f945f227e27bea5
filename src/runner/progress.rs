//! Tracks the progress of a build from the counters that Ninja and make print.

use std::time::Duration;

use crate::emit::STEP_PREFIX;

/// The remaining time is estimated only from samples that span at least this duration.
const MIN_SAMPLE_DURATION: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy)]
struct ProgressSample {
    time: Duration,
    fraction: f64,
}

#[derive(Debug, Clone, Default)]
pub struct BuildProgress {
    pub step_name: String,
    /// From 0 to 1. `None` if the current step has printed no counter.
    pub completed_fraction: Option<f64>,
    /// The time since the script started.
    pub elapsed: Duration,
    first_sample: Option<ProgressSample>,
    last_sample_time: Duration,
}

impl BuildProgress {
    pub(super) fn update_from_line(&mut self, line: &str, elapsed: Duration) {
        self.elapsed = elapsed;
        if let Some(step_name) = line.strip_prefix(STEP_PREFIX) {
            *self = Self { step_name: step_name.to_owned(), elapsed, ..Self::default() };
        } else if let Some(fraction) = parse_progress_fraction(line) {
            // A lower counter starts a new build, for example after a sub-build that CMake ran.
            if self.completed_fraction.is_none_or(|previous| fraction < previous) {
                self.first_sample = Some(ProgressSample { time: elapsed, fraction });
            }
            self.completed_fraction = Some(fraction);
            self.last_sample_time = elapsed;
        }
    }

    /// Extrapolates the current step's rate linearly.
    pub fn estimate_remaining_time(&self) -> Option<Duration> {
        let first_sample = self.first_sample?;
        let fraction = self.completed_fraction?;
        let sample_duration = self.last_sample_time - first_sample.time;
        if sample_duration < MIN_SAMPLE_DURATION {
            return None;
        }
        let seconds =
            sample_duration.as_secs_f64() * (1.0 - fraction) / (fraction - first_sample.fraction);
        let remaining_at_last_sample = Duration::try_from_secs_f64(seconds).ok()?;
        Some(remaining_at_last_sample.saturating_sub(self.elapsed - self.last_sample_time))
    }
}

/// Parses a leading `[12/340]` or `[ 45%]`, which pip indents.
fn parse_progress_fraction(line: &str) -> Option<f64> {
    let (counter, _) = line.trim_start().strip_prefix('[')?.split_once(']')?;
    let (completed, total) =
        counter.split_once('/').or_else(|| Some((counter.strip_suffix('%')?, "100")))?;
    let parse_count = |text: &str| text.trim().parse::<u32>().ok().map(f64::from);
    let fraction = parse_count(completed)? / parse_count(total)?;
    (0.0..=1.0).contains(&fraction).then_some(fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each of `lines` has the elapsed seconds at which it is printed.
    fn estimate_after_lines(lines: &[(u64, &str)]) -> Option<Duration> {
        let mut progress = BuildProgress::default();
        for &(seconds, line) in lines {
            progress.update_from_line(line, Duration::from_secs(seconds));
        }
        progress.estimate_remaining_time()
    }

    #[test]
    fn parses_only_valid_counters() {
        assert_eq!(parse_progress_fraction("  [3/4] Linking"), Some(0.75));
        assert_eq!(parse_progress_fraction("[ 50%] Built target a"), Some(0.5));
        for line in ["[0/0]", "[5/4]", "[a/b]", "see [1/2]", "[1/2", "[-1%]"] {
            assert_eq!(parse_progress_fraction(line), None, "{line}");
        }
    }

    #[test]
    fn remaining_time_uses_rate_of_current_step() {
        let lines = [(0, "[1/1] x"), (50, "== Build"), (60, "[0/8] a"), (80, "[2/8] b"), (85, "c")];
        assert_eq!(estimate_after_lines(&lines), Some(Duration::from_secs(55)));
        assert_eq!(estimate_after_lines(&lines[..3]), None);
        assert_eq!(estimate_after_lines(&[(0, "[1/8] a"), (9, "[1/8] a")]), None);
    }
}
