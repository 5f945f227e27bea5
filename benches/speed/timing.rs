//! Measures durations and prints their median.

use std::time::{Duration, Instant};

/// Prints and returns the median of `run_count` measurements, after one warm-up run.
pub fn report_median(
    name: &str,
    run_count: usize,
    mut measure: impl FnMut() -> Duration,
) -> Duration {
    measure();
    let mut durations: Vec<Duration> = (0..run_count).map(|_| measure()).collect();
    durations.sort();
    let median = durations[run_count / 2];
    println!("  {name:58} {:9.2} ms", to_milliseconds(median));
    median
}

pub fn to_milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

pub fn measure_duration<T>(function: impl FnOnce() -> T) -> Duration {
    let start_time = Instant::now();
    std::hint::black_box(function());
    start_time.elapsed()
}
