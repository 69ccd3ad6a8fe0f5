//! What the threads of one search share: the graph, the work limit and the reason to stop.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::parameters::BidirectionalParameters;
use super::quotient::QuotientGraph;
use crate::error::{Error, ErrorKind};
use crate::runtime::Runtime;

/// Why a search ends without a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    WorkLimit,
    MemoryLimit,
    Cancelled,
    /// A count exceeds its integer type.
    CountOverflow,
    /// A state has more relevant vertices than its multiset holds.
    MultisetOverflow,
}

/// Converts the error of a memory check.
impl From<Error> for StopReason {
    fn from(error: Error) -> Self {
        if error.kind() == ErrorKind::Cancelled { Self::Cancelled } else { Self::MemoryLimit }
    }
}

pub struct SearchContext<'a> {
    pub graph: &'a QuotientGraph,
    pub runtime: &'a Runtime<'a>,
    pub parameters: BidirectionalParameters,
    /// The total over all threads, which does not depend on their number.
    pub spent_work: &'a AtomicU64,
    pub work_limit: u64,
    /// The first failure of any thread.
    pub stop_reason: OnceLock<StopReason>,
}

impl SearchContext<'_> {
    /// Records `work`, and fails if the search must stop.
    pub fn add_work(&self, work: u64) -> Result<(), StopReason> {
        self.runtime.settings.check_cancelled()?;
        if self.spent_work.fetch_add(work, Relaxed) + work > self.work_limit {
            return Err(StopReason::WorkLimit);
        }
        self.stop_reason.get().map_or(Ok(()), |&reason| Err(reason))
    }

    /// The result of `run_task` for each of `tasks`, in order. `total_work` determines the number of threads.
    pub fn map_parallel<T: Sync, R: Send>(
        &self,
        tasks: &[T],
        total_work: u64,
        run_task: impl Fn(&T) -> Result<R, StopReason> + Sync,
    ) -> Result<Vec<R>, StopReason> {
        let max_useful_count = (total_work / self.parameters.min_thread_work).min(tasks.len() as u64);
        let mut thread_count = self.runtime.select_thread_count(max_useful_count as usize);
        let mut results = Vec::from_iter(tasks.iter().map(|_| None));
        while results.iter().any(Option::is_none) {
            let pending_tasks = tasks.iter().zip(&mut results).filter(|(_, result)| result.is_none());
            let mut workers = vec![(); thread_count];
            let outcome =
                self.runtime.for_each_parallel(&mut workers, pending_tasks, |(), (task, result)| {
                    match run_task(task) {
                        Ok(value) => *result = Some(value),
                        // The task is repeated with fewer threads, since the others hold memory too.
                        Err(StopReason::MemoryLimit) if thread_count > 1 => {}
                        Err(reason) => {
                            self.stop_reason.get_or_init(|| reason);
                            return Err(Error::cancelled());
                        }
                    }
                    Ok(())
                });
            outcome.map_err(|error| *self.stop_reason.get_or_init(|| error.into()))?;
            thread_count /= 2;
        }
        Ok(results.into_iter().flatten().collect())
    }
}
