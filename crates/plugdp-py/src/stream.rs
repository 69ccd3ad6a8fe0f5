//! A lazy iterator over the solutions that a worker thread produces.

use std::mem;
use std::ops::ControlFlow;

use plugdp::Problem;
use pyo3::prelude::*;

use crate::convert::CellIndexer;
use crate::results::Solution;
use crate::settings::RunSettings;
use crate::worker::Worker;

/// A batch is sent once it has more solutions than this.
const MAX_BATCH_SIZE: usize = 256;

/// On a large board, a batch is sent once its solutions could have more cells than this.
const MAX_BATCH_CELL_COUNT: usize = 1 << 16;

/// An interrupted `__next__` can be retried.
#[pyclass(module = "plugdp._native")]
pub struct Stream {
    /// `None` once the stream is exhausted.
    worker: Option<Worker<Vec<Solution>>>,
    batch: std::vec::IntoIter<Solution>,
    remaining_count: usize,
}

type Visitor<'a> = &'a mut dyn FnMut(plugdp::Solution) -> ControlFlow<()>;

impl Stream {
    /// Streams the first `limit` solutions that `query` visits.
    pub fn start(
        py: Python,
        settings: &RunSettings,
        problem: &Problem,
        limit: usize,
        query: impl FnOnce(&Problem, Visitor) -> plugdp::Result<()> + Send + 'static,
    ) -> PyResult<Self> {
        let worker = settings.spawn_worker(py, problem, |problem, sender| {
            let indexer = CellIndexer::new(problem.board());
            let cell_count = problem.board().sides().into_iter().fold(1, usize::saturating_mul);
            let max_batch_size = MAX_BATCH_SIZE.min(MAX_BATCH_CELL_COUNT / cell_count.max(1));
            let mut batch = Vec::new();
            let mut sent_count = 0;
            let result = query(&problem, &mut |solution| {
                batch.push(Solution::pack(&solution, indexer));
                // Batches grow from 1, which bounds the latency of the first solutions.
                if batch.len() <= max_batch_size.min(sent_count / 8) {
                    return ControlFlow::Continue(());
                }
                sent_count += batch.len();
                sender.send(mem::take(&mut batch))
            });
            let _ = sender.send(batch);
            result
        })?;
        Ok(Self { worker: Some(worker), batch: Vec::new().into_iter(), remaining_count: limit })
    }
}

#[pymethods]
impl Stream {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Solution>> {
        while let Some(worker) = &self.worker
            && self.remaining_count > 0
        {
            if let Some(solution) = self.batch.next() {
                self.remaining_count -= 1;
                return Ok(Some(solution));
            }
            let Some(batch) = worker.receive(py)? else { break };
            self.batch = batch.into_iter();
        }
        self.worker = None;
        Ok(None)
    }
}
