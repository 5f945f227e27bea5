//! A thread pool that grows when its workers block, and abandons jobs that time out.
//!
//! A system call on an unresponsive network drive cannot be interrupted, so the workers are never
//! joined. They exit when the pool is dropped and their current job returns.

use std::sync::{Arc, Condvar, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use crate::base::lock_mutex;

/// Most jobs take microseconds, so starting more threads than this costs more than it saves.
const MAX_INITIAL_WORKER_COUNT: usize = 6;

/// If jobs are queued and none starts within this timeout, the workers are assumed to be blocked on
/// I/O and `worker_count` is doubled.
const STALL_TIMEOUT: Duration = Duration::from_millis(3);

type Task = Box<dyn FnOnce() + Send>;

pub struct WorkerPool {
    sender: mpsc::Sender<Task>,
    receiver: Arc<Mutex<mpsc::Receiver<Task>>>,
    worker_count: usize,
}

/// Jobs that were submitted together.
pub struct JobBatch<T, R>(Arc<SharedBatch<T, R>>);

struct SharedBatch<T, R> {
    jobs: Vec<T>,
    progress: Mutex<BatchProgress<R>>,
    /// Notified only after the last job, which saves a context switch for each of the others.
    completion: Condvar,
}

struct BatchProgress<R> {
    results: Vec<Option<R>>,
    queued_count: usize,
    unfinished_count: usize,
    /// When a job last started. Initially, when the batch was submitted.
    last_start_time: Instant,
}

impl WorkerPool {
    /// Starts one worker for each core, plus one to overlap the wait for a child process.
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        let mut pool = Self { sender, receiver: Arc::new(Mutex::new(receiver)), worker_count: 0 };
        let core_count = thread::available_parallelism().map_or(1, usize::from);
        pool.add_workers(MAX_INITIAL_WORKER_COUNT.min(core_count + 1));
        pool
    }

    fn add_workers(&mut self, count: usize) {
        for _ in 0..count {
            let receiver = Arc::clone(&self.receiver);
            if thread::Builder::new().spawn(move || run_worker(&receiver)).is_ok() {
                self.worker_count += 1;
            }
        }
    }

    /// Queues a call of `handler` for each of `jobs`, behind the jobs of earlier batches.
    pub fn submit_jobs<T: Send + Sync + 'static, R: Send + 'static>(
        &self,
        jobs: Vec<T>,
        handler: impl Fn(&T) -> R + Send + Sync + 'static,
    ) -> JobBatch<T, R> {
        let progress = Mutex::new(BatchProgress {
            results: jobs.iter().map(|_| None).collect(),
            queued_count: jobs.len(),
            unfinished_count: jobs.len(),
            last_start_time: Instant::now(),
        });
        let batch = Arc::new(SharedBatch { jobs, progress, completion: Condvar::new() });
        let handler = Arc::new(handler);
        for index in 0..batch.jobs.len() {
            let batch = Arc::clone(&batch);
            let handler = Arc::clone(&handler);
            self.sender.send(Box::new(move || batch.run_job(index, &*handler))).ok();
        }
        JobBatch(batch)
    }

    /// Waits for `batch` and returns its results in job order. Each job gets at least `timeout`
    /// from its start; `on_timeout` is called with each job that has not finished by then.
    pub fn collect_results<T, R>(
        &mut self,
        JobBatch(batch): JobBatch<T, R>,
        timeout: Duration,
        mut on_timeout: impl FnMut(&T),
    ) -> Vec<R> {
        let mut progress = lock_mutex(&batch.progress);
        while progress.unfinished_count > 0 {
            let Some(remaining) = timeout.checked_sub(progress.last_start_time.elapsed()) else {
                break;
            };
            let queued_count = progress.queued_count;
            let wait_time = if queued_count > 0 { STALL_TIMEOUT } else { remaining };
            (progress, _) = batch
                .completion
                .wait_timeout(progress, wait_time)
                .unwrap_or_else(PoisonError::into_inner);
            if progress.queued_count == queued_count {
                self.add_workers(self.worker_count.min(queued_count));
            }
        }
        let mut results = Vec::new();
        for (job, result) in batch.jobs.iter().zip(&mut progress.results) {
            match result.take() {
                Some(result) => results.push(result),
                None => on_timeout(job),
            }
        }
        results
    }
}

fn run_worker(receiver: &Mutex<mpsc::Receiver<Task>>) {
    loop {
        // Unlike `while let`, this releases the lock before the task runs.
        let Ok(task) = lock_mutex(receiver).recv() else { return };
        task();
    }
}

impl<T, R> SharedBatch<T, R> {
    fn run_job(&self, index: usize, handler: &impl Fn(&T) -> R) {
        {
            let mut progress = lock_mutex(&self.progress);
            progress.queued_count -= 1;
            progress.last_start_time = Instant::now();
        }
        let result = handler(&self.jobs[index]);
        let mut progress = lock_mutex(&self.progress);
        progress.results[index] = Some(result);
        progress.unfinished_count -= 1;
        if progress.unfinished_count == 0 {
            self.completion.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIMEOUT: Duration = Duration::from_secs(1);

    /// Blocks forever if `job` is less than 20.
    fn double_or_block(job: &u32) -> u32 {
        if *job < 20 {
            loop {
                thread::park();
            }
        }
        job * 2
    }

    #[test]
    fn only_blocked_jobs_time_out() {
        let mut pool = WorkerPool::new();
        let batch = pool.submit_jobs((0..100).collect(), double_or_block);
        let mut timed_out_jobs = Vec::new();
        let results = pool.collect_results(batch, TIMEOUT, |job| timed_out_jobs.push(*job));
        assert_eq!(results, (20..100).map(|job| job * 2).collect::<Vec<_>>());
        assert_eq!(timed_out_jobs, (0..20).collect::<Vec<_>>());
    }

    #[test]
    fn batch_completes_while_earlier_batch_is_blocked() {
        let mut pool = WorkerPool::new();
        pool.submit_jobs((0..20).collect(), double_or_block);
        let batch = pool.submit_jobs(vec![21], double_or_block);
        assert_eq!(pool.collect_results(batch, TIMEOUT * 10, |job| panic!("job {job}")), [42]);
    }
}
