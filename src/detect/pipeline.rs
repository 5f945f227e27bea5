//! Runs the stages of detection.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use super::context::DetectContext;
use super::detectors::{find_candidates, inspect_candidate, merge_candidates};
use super::hardware::{HardwareQuery, add_hardware_info};
use super::location::{SearchLocation, merge_locations};
use super::merge::build_machine;
use super::options::DetectOptions;
use super::pool::{JobBatch, WorkerPool};
use super::sources::list_sources;
use crate::component::Install;
use crate::host::Host;
use crate::machine::Machine;

#[derive(Debug, Clone)]
pub struct DetectionResult {
    pub machine: Machine,
    /// Each location that was searched, with its origins.
    pub searched_paths: Vec<String>,
    /// Each path that was deliberately excluded, with the reason.
    pub skipped_paths: Vec<String>,
}

/// Called on a worker thread with each install of a component as soon as it has been inspected.
/// Duplicates are merged later, so it may be called more than once for the same install.
pub type InstallCallback = Box<dyn Fn(&dyn Install) + Send + Sync>;

pub fn detect_installs(host: Arc<dyn Host>, options: &DetectOptions) -> DetectionResult {
    detect_with_callback(host, options, None)
}

pub fn detect_with_callback(
    host: Arc<dyn Host>,
    options: &DetectOptions,
    install_callback: Option<InstallCallback>,
) -> DetectionResult {
    let context = Arc::new(DetectContext::new(host, options.clone()));
    let mut runner = StageRunner { context: Arc::clone(&context), pool: WorkerPool::new() };

    // The NVML query is the slowest job, so start it first and join it last.
    let hardware_stage =
        runner.start_stage("query hardware", HardwareQuery::ALL.into(), HardwareQuery::run_query);

    let locations =
        runner.run_stage("list locations", list_sources(&context), |source, context| {
            source.find_locations(context)
        });
    let locations = merge_locations(locations.into_iter().flatten());
    let searched_paths = locations.iter().map(SearchLocation::format_with_origins).collect();

    let candidates = runner.run_stage("find candidates", locations, |location, context| {
        find_candidates(context, location)
    });
    let candidates = merge_candidates(candidates.into_iter().flatten());

    let installs = runner.run_stage("inspect candidates", candidates, move |candidate, context| {
        let installs = inspect_candidate(context, candidate);
        for detected in &installs {
            if let Some(callback) = &install_callback
                && let Some((_, install)) = detected.installation.as_component()
            {
                callback(install);
            }
        }
        installs
    });

    let mut machine = build_machine(&context, installs.into_iter().flatten().collect());
    add_hardware_info(&mut machine, runner.join_stage(hardware_stage));
    machine.notes = context.list_notes();
    DetectionResult { machine, searched_paths, skipped_paths: context.list_skipped_paths() }
}

/// Runs the jobs of each stage in one shared pool, and reports those that time out.
struct StageRunner {
    context: Arc<DetectContext>,
    pool: WorkerPool,
}

struct RunningStage<T, R> {
    name: &'static str,
    start_time: Instant,
    batch: JobBatch<T, R>,
}

impl StageRunner {
    fn run_stage<T: Display + Send + Sync + 'static, R: Send + 'static>(
        &mut self,
        name: &'static str,
        jobs: Vec<T>,
        handler: impl Fn(&T, &DetectContext) -> R + Send + Sync + 'static,
    ) -> Vec<R> {
        let stage = self.start_stage(name, jobs, handler);
        self.join_stage(stage)
    }

    fn start_stage<T: Send + Sync + 'static, R: Send + 'static>(
        &self,
        name: &'static str,
        jobs: Vec<T>,
        handler: impl Fn(&T, &DetectContext) -> R + Send + Sync + 'static,
    ) -> RunningStage<T, R> {
        tracing::debug!(stage = name, job_count = jobs.len(), "detection stage started");
        let start_time = Instant::now();
        let context = Arc::clone(&self.context);
        let batch = self.pool.submit_jobs(jobs, move |job| handler(job, &context));
        RunningStage { name, start_time, batch }
    }

    fn join_stage<T: Display, R>(&mut self, stage: RunningStage<T, R>) -> Vec<R> {
        let timeout = self.context.options.timeout;
        let results = self.pool.collect_results(stage.batch, timeout, |job| {
            tracing::debug!(stage = stage.name, %job, ?timeout, "job timed out");
            self.context.add_note(format!("Reading {job} timed out after {timeout:?}"));
        });
        let elapsed = stage.start_time.elapsed();
        tracing::debug!(stage = stage.name, ?elapsed, "detection stage finished");
        results
    }
}
