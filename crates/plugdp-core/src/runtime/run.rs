//! The runtime of one sweep: its threads, memory budget, progress, statistics and cancellation.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::memory::MemoryBudget;
use super::settings::Settings;
use super::statistics::{Clock, WindowObserver, WindowStatistics};
use crate::error::{Error, Message, Result};

/// Builds the hint of a memory error.
pub type MemoryHint<'a> = &'a (dyn Fn() -> Message + Sync);

/// The resources of one sweep, shared by its threads.
pub struct Runtime<'a> {
    pub settings: &'a Settings,
    pub observer: Option<WindowObserver<'a>>,
    pub clock: Option<Clock<'a>>,
    budget: MemoryBudget,
    memory_hint: MemoryHint<'a>,
    /// The sum of all live reservations.
    pub(super) reserved_bytes: AtomicUsize,
    /// The estimated fraction of the work that precedes each step, followed by 1.
    step_fractions: Vec<f64>,
    /// The bits of the highest fraction reported. Non-negative floats are ordered as their bits are.
    max_reported_fraction: AtomicU64,
    max_thread_count: OnceLock<usize>,
    has_failed_task: AtomicBool,
    is_cancellation_deferred: AtomicBool,
    value_bits: AtomicU32,
}

impl<'a> Runtime<'a> {
    /// `caller_bytes` is the memory that the caller uses throughout the sweep.
    pub fn new(settings: &'a Settings, caller_bytes: usize, memory_hint: MemoryHint<'a>) -> Self {
        Self {
            settings,
            observer: None,
            clock: None,
            budget: MemoryBudget::new(settings.memory, caller_bytes),
            memory_hint,
            reserved_bytes: AtomicUsize::new(0),
            step_fractions: Vec::new(),
            max_reported_fraction: AtomicU64::new(0),
            max_thread_count: OnceLock::new(),
            has_failed_task: AtomicBool::new(false),
            is_cancellation_deferred: AtomicBool::new(false),
            value_bits: AtomicU32::new(u64::BITS),
        }
    }

    /// Sets the relative cost of each step, which progress reports require.
    pub fn set_step_costs(&mut self, costs: impl Iterator<Item = f64>) {
        if self.settings.progress.is_none() {
            return;
        }
        let mut total_cost = 0.0;
        self.step_fractions = vec![0.0];
        for cost in costs {
            total_cost += cost;
            self.step_fractions.push(total_cost);
        }
        for fraction in &mut self.step_fractions {
            *fraction /= total_cost;
        }
    }

    /// Reports that `fraction` of the work on `steps` is complete. The reported progress never decreases, even if
    /// steps are repeated.
    pub fn report_progress(&self, steps: &Range<usize>, fraction: f64) {
        let Some(on_progress) = &self.settings.progress else { return };
        let progress =
            self.step_fractions[steps.start] * (1.0 - fraction) + self.step_fractions[steps.end] * fraction;
        let previous_bits = self.max_reported_fraction.fetch_max(progress.to_bits(), Relaxed);
        on_progress(f64::from_bits(previous_bits.max(progress.to_bits())));
    }

    /// The time in seconds, or 0 if there is no clock.
    pub fn read_clock(&self) -> f64 {
        self.clock.map_or(0.0, |clock| clock())
    }

    /// Passes the statistics of a window to the observer, if there is one, and fails if that cancels the sweep.
    pub fn report_statistics(&self, get_statistics: impl FnOnce() -> WindowStatistics) -> Result<()> {
        match self.observer {
            Some(observer) if !observer(get_statistics()) => Err(Error::cancelled()),
            _ => Ok(()),
        }
    }

    /// Fails if the sweep was cancelled, or if a task on another thread has failed.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.has_failed_task.load(Relaxed) {
            return Err(Error::cancelled());
        }
        if self.is_cancellation_deferred.load(Relaxed) { Ok(()) } else { self.settings.check_cancelled() }
    }

    /// Makes [`Self::check_cancelled`] ignore `Settings::cancel`. The driver reads the flag between windows instead.
    pub fn defer_cancellation(&self) {
        self.is_cancellation_deferred.store(true, Relaxed);
    }

    pub fn value_bits(&self) -> u32 {
        self.value_bits.load(Relaxed)
    }

    /// Records that numbers of fewer than `bits` would take less memory, for a retry after a memory error.
    pub fn set_value_bits(&self, bits: usize) {
        self.value_bits.store(bits as u32, Relaxed);
    }

    /// The sum of all live [reservations](super::Reservation).
    pub fn reserved_bytes(&self) -> usize {
        self.reserved_bytes.load(Relaxed)
    }

    /// Whether all reservations plus `extra_bytes` are within the memory limit.
    pub fn fits(&self, extra_bytes: usize) -> bool {
        self.budget.fits(self.reserved_bytes().saturating_add(extra_bytes))
    }

    /// Fails if all reservations plus `extra_bytes` exceed the memory limit, or if the sweep was cancelled.
    pub fn check_memory(&self, extra_bytes: usize) -> Result<()> {
        self.check_memory_with_hint(extra_bytes, self.memory_hint)
    }

    /// As [`Self::check_memory`], but without the reservations. It suits a loose bound on short-lived memory, which
    /// must stop runaway growth, and must not reject a sweep that its forecast accepts.
    pub fn check_memory_alone(&self, bytes: usize) -> Result<()> {
        self.budget.check_memory(bytes, self.memory_hint)?;
        self.check_cancelled()
    }

    /// As [`Self::check_memory`], for memory that does not depend on the frontier width.
    pub fn check_memory_with_hint(&self, extra_bytes: usize, hint: MemoryHint) -> Result<()> {
        self.budget.check_memory(self.reserved_bytes().saturating_add(extra_bytes), hint)?;
        self.check_cancelled()
    }

    /// The number of threads to use for work that can occupy at most `max_useful_count`.
    pub fn select_thread_count(&self, max_useful_count: usize) -> usize {
        if max_useful_count <= 1 {
            return 1;
        }
        max_useful_count.min(*self.max_thread_count.get_or_init(|| self.settings.most_threads()))
    }

    /// Runs `run_task` on each of `tasks`, in order, with one thread for each of `workers`. The first error stops all
    /// threads, and is returned.
    pub fn for_each_parallel<S: Send, T>(
        &self,
        workers: &mut [S],
        tasks: impl Iterator<Item = T> + Send,
        run_task: impl Fn(&mut S, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let tasks = Mutex::new(tasks);
        let thread_count = workers.len();
        let workers = Mutex::new(workers.iter_mut());
        self.run_on_threads(thread_count, &|| {
            let Some(worker) = take_next(&workers) else { return Ok(()) };
            while let Some(task) = take_next(&tasks) {
                self.check_cancelled()?;
                run_task(worker, task)?;
            }
            Ok(())
        })
    }

    /// Calls `work` on `thread_count` threads, including this one.
    fn run_on_threads(&self, thread_count: usize, work: &(dyn Fn() -> Result<()> + Sync)) -> Result<()> {
        if thread_count <= 1 {
            return work();
        }
        let first_error = OnceLock::new();
        let run_thread = || {
            if let Err(error) = work() {
                first_error.get_or_init(|| error);
                self.has_failed_task.store(true, Relaxed);
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..thread_count {
                // If a thread cannot be spawned, the others run its tasks.
                let _ = std::thread::Builder::new().spawn_scoped(scope, run_thread);
            }
            run_thread();
        });
        self.has_failed_task.store(false, Relaxed);
        first_error.into_inner().map_or(Ok(()), Err)
    }
}

fn take_next<I: Iterator>(iterator: &Mutex<I>) -> Option<I::Item> {
    iterator.lock().ok()?.next()
}
