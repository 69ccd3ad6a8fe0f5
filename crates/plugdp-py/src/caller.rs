//! Lets a worker thread run Python code on the thread that waits for it.
//!
//! Only there can Ctrl-C interrupt that code, and an exception reach the caller with its traceback. A worker thread never
//! attaches to the interpreter, so it can also outlive it.

use std::cell::OnceCell;
use std::sync::mpsc::channel;

use plugdp::{Cause, Error, Parameter};
use pyo3::prelude::*;

pub type Job = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

thread_local! {
    /// Passes a job to the waiting thread, or drops it if that thread waits no more.
    static SUBMIT_JOB: OnceCell<Box<dyn Fn(Job)>> = const { OnceCell::new() };
}

/// Makes the current thread a worker, whose jobs go to `submit_job`.
pub fn connect(submit_job: impl Fn(Job) + 'static) {
    SUBMIT_JOB.with(|cell| _ = cell.set(Box::new(submit_job)));
}

/// Blocks until the waiting thread has run `work`. If that fails, its exception is raised there.
pub fn run_on_caller<T: Send + 'static>(
    work: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
) -> plugdp::Result<T> {
    let (sender, receiver) = channel();
    let job: Job = Box::new(move |py| work(py).map(|result| _ = sender.send(result)));
    SUBMIT_JOB.with(|cell| cell.get().expect("a problem with a function runs on a worker thread")(job));
    receiver.recv().map_err(|_| {
        Error::input("the function raised an exception in this query; repeat the query")
            .with_cause(Cause::InvalidValue(Parameter::Function))
    })
}
