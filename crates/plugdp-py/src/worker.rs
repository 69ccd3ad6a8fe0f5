//! Runs a query on a worker thread, so that the calling thread can handle Ctrl-C and report progress.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{process, thread};

use plugdp::Settings;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::caller::{self, Job};
use crate::error::to_py_error;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_UNREAD_RESULTS: usize = 2;

/// A result, `None` after the last result, or an error.
type Message<T> = plugdp::Result<Option<T>>;

/// What a worker thread sends.
enum Event<T> {
    Message(Message<T>),
    Job(Job),
}

pub struct ResultSender<T>(SyncSender<Event<T>>);

impl<T> ResultSender<T> {
    /// Blocks while [`MAX_UNREAD_RESULTS`] are unread. Breaks if the [`Worker`] has been dropped.
    pub fn send(&self, result: T) -> ControlFlow<()> {
        self.0.send(Event::Message(Ok(Some(result)))).map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }
}

/// A non-negative `f64` that only increases. Such floats are ordered like their bit patterns.
#[derive(Default)]
struct AtomicFraction(AtomicU64);

impl AtomicFraction {
    fn load(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }

    /// Returns the previous value.
    fn fetch_max(&self, fraction: f64) -> f64 {
        f64::from_bits(self.0.fetch_max(fraction.to_bits(), Relaxed))
    }
}

/// The handle of a worker thread. Dropping it cancels the query without waiting for the thread.
pub struct Worker<T> {
    events: Mutex<Receiver<Event<T>>>,
    warnings: Mutex<Receiver<String>>,
    is_cancelled: Arc<AtomicBool>,
    completed_fraction: Arc<AtomicFraction>,
    reported_fraction: AtomicFraction,
    progress_callback: Option<Py<PyAny>>,
    /// The thread does not exist in a forked child, which has another ID.
    process_id: u32,
}

impl<T: Send + 'static> Worker<T> {
    /// Passes `query` the `settings`, with cancellation, progress and warnings connected to the handle.
    pub fn spawn(
        mut settings: Settings,
        progress_callback: Option<Py<PyAny>>,
        query: impl FnOnce(Settings, &ResultSender<T>) -> plugdp::Result<()> + Send + 'static,
    ) -> PyResult<Self> {
        let is_cancelled = Arc::default();
        settings.cancel = Some(Arc::clone(&is_cancelled));

        let completed_fraction = Arc::<AtomicFraction>::default();
        if progress_callback.is_some() {
            let completed_fraction = Arc::clone(&completed_fraction);
            settings.progress = Some(Arc::new(move |fraction| _ = completed_fraction.fetch_max(fraction)));
        }

        let (warning_sender, warnings) = channel();
        settings.remark = Some(Arc::new(move |warning: &str| _ = warning_sender.send(warning.to_owned())));

        let (sender, events) = sync_channel(MAX_UNREAD_RESULTS);
        thread::Builder::new().spawn(move || {
            let job_sender = sender.clone();
            caller::connect(move |job| _ = job_sender.send(Event::Job(job)));
            let sender = ResultSender(sender);
            let last_message = query(settings, &sender).map(|()| None);
            let _ = sender.0.send(Event::Message(last_message));
        })?;
        Ok(Self {
            events: Mutex::new(events),
            warnings: Mutex::new(warnings),
            is_cancelled,
            completed_fraction,
            reported_fraction: AtomicFraction::default(),
            progress_callback,
            process_id: process::id(),
        })
    }

    /// Waits for the next result. Returns `None` after the last one.
    pub fn receive(&self, py: Python) -> PyResult<Option<T>> {
        while self.process_id == process::id() {
            py.check_signals()?;
            let event = self.poll_event(py);
            self.log_warnings(py)?;
            match event {
                Ok(Event::Job(job)) => job(py)?,
                Ok(Event::Message(Ok(None))) => return self.report_progress(py, 1.0).map(|()| None),
                Ok(Event::Message(result)) => return result.map_err(to_py_error),
                Err(RecvTimeoutError::Timeout) => {
                    self.report_progress(py, self.completed_fraction.load().min(1.0))?;
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Err(worker_lost_error())
    }

    /// Waits for the result of a query that sends exactly one.
    pub fn receive_only_result(&self, py: Python) -> PyResult<T> {
        let result = self.receive(py)?.ok_or_else(worker_lost_error)?;
        self.report_progress(py, 1.0)?;
        Ok(result)
    }

    /// Cancels a count, and waits until it has saved and closed its checkpoint, or for a second Ctrl-C.
    pub fn cancel_and_wait(&self, py: Python) {
        self.is_cancelled.store(true, Relaxed);
        while py.check_signals().is_ok() && matches!(self.poll_event(py), Err(RecvTimeoutError::Timeout)) {}
        let _ = self.log_warnings(py);
    }

    fn poll_event(&self, py: Python) -> Result<Event<T>, RecvTimeoutError> {
        py.detach(|| {
            let events = self.events.lock().map_err(|_| RecvTimeoutError::Disconnected)?;
            events.recv_timeout(POLL_INTERVAL)
        })
    }

    fn log_warnings(&self, py: Python) -> PyResult<()> {
        let warnings = self.warnings.lock().map_or(Vec::new(), |warnings| warnings.try_iter().collect());
        for warning in warnings {
            let logger = py.import("logging")?.call_method1("getLogger", ("plugdp",))?;
            logger.call_method1("warning", (warning,))?;
        }
        Ok(())
    }

    /// Passes the callback the increase in `fraction` since its last call, as tqdm's `update` expects.
    fn report_progress(&self, py: Python, fraction: f64) -> PyResult<()> {
        let increment = fraction - self.reported_fraction.fetch_max(fraction);
        if let Some(callback) = &self.progress_callback
            && increment > 0.0
        {
            callback.call1(py, (increment,))?;
        }
        Ok(())
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Relaxed);
    }
}

fn worker_lost_error() -> PyErr {
    PyRuntimeError::new_err("the worker thread ended in a panic or was lost in a fork; repeat the query")
}
