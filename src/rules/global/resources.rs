//! Checks the job count against the memory size, and the free disk space.

use crate::model::{Fix, FixKind, Selection};
use crate::rule_id::RuleId;
use crate::rules::collector::FindingCollector;
use crate::settings::Setting;

/// The disk space of a build whose target specifies none.
const DEFAULT_DISK_MIB: u64 = 256;

pub fn check_resources(collector: &mut FindingCollector, selection: &Selection) {
    check_memory(collector, selection);
    check_disk_space(collector);
}

fn check_memory(collector: &mut FindingCollector, selection: &Selection) {
    let problem = collector.problem;
    let job_limit = problem.compute_memory_job_limit(selection.cuda.is_some());
    let (Some(job_limit), Some(memory_mib)) = (job_limit, problem.machine.memory_mib) else {
        return;
    };
    match (problem.settings.job_count, problem.machine.core_count) {
        (Some(job_count), _) if job_count.get() > job_limit => {
            collector.add_warning(RuleId::OutOfMemory, &[], || {
                format!(
                    "jobs={job_count} may run out of memory: {} is enough for about {job_limit} \
                     parallel jobs.",
                    format_gib(memory_mib)
                )
            });
            collector.suggest_fix(|| {
                let summary = "Limit the job count to the available memory.";
                Fix::from_setting(FixKind::Switch, summary, Setting::Jobs(None))
            });
        }
        (None, Some(core_count)) if core_count > job_limit => {
            collector.add_note(RuleId::OutOfMemory, &[], || {
                format!(
                    "The build runs {job_limit} jobs on {core_count} cores to stay within {} of \
                     memory.",
                    format_gib(memory_mib)
                )
            });
        }
        _ => {}
    }
}

fn check_disk_space(collector: &mut FindingCollector) {
    let problem = collector.problem;
    let required_mib = problem.target.disk_mib.unwrap_or(DEFAULT_DISK_MIB);
    // The free space was measured in the source directory, and `build_dir` may be on another disk.
    if problem.settings.build_dir.is_none()
        && let Some(free_mib) = problem.machine.disk_free_mib
        && free_mib < required_mib
    {
        collector.add_warning(RuleId::DiskFull, &[], || {
            format!(
                "The source directory has {} of free disk space, and the build may need {}.",
                format_gib(free_mib),
                format_gib(required_mib)
            )
        });
    }
}

fn format_gib(size_mib: u64) -> String {
    format!("{:.1} GiB", size_mib as f64 / 1024.0)
}
