//! The settings of one query, and the ways to run it.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use plugdp::{Checkpoint, Device, DeviceSpec, Problem, Settings};
use pyo3::prelude::*;

use crate::error::{InputError, parse_argument, to_py_error};
use crate::worker::{ResultSender, Worker};

/// The resource limits and the progress callback of one query.
#[pyclass(frozen, module = "plugdp._native")]
#[derive(Default)]
pub struct RunSettings {
    settings: Settings,
    progress_callback: Option<Py<PyAny>>,
}

#[pymethods]
impl RunSettings {
    #[new]
    fn new(
        threads: Option<NonZeroUsize>,
        memory: Option<&str>,
        progress_callback: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let memory = parse_memory("memory", memory)?.or_else(plugdp_cli::query_slurm_memory_limit);
        Ok(Self { settings: Settings { threads, memory, ..Settings::default() }, progress_callback })
    }

    /// Returns a copy that writes a checkpoint to `path` every `interval_seconds`.
    fn with_checkpoint(&self, py: Python, path: PathBuf, interval_seconds: Option<f64>) -> PyResult<Self> {
        let mut checkpoint = Checkpoint::new(path);
        if let Some(seconds) = interval_seconds {
            checkpoint.every = Some(Duration::try_from_secs_f64(seconds).map_err(|_| {
                InputError::new_err(format!(
                    "checkpoint_every={seconds} is out of range; give a non-negative number of seconds"
                ))
            })?);
        }
        let settings = Settings { checkpoint: Some(checkpoint), ..self.settings.clone() };
        Ok(Self { settings, progress_callback: self.clone_callback(py) })
    }

    /// Returns a copy that counts on `device`, in at most `memory` of it.
    fn with_device(&self, py: Python, device: &str, memory: Option<&str>) -> PyResult<Self> {
        let key = (parse_argument(device)?, parse_memory("device_memory", memory)?);
        let device = py.detach(|| get_device(key)).map_err(to_py_error)?;
        let settings = Settings { device, ..self.settings.clone() };
        Ok(Self { settings, progress_callback: self.clone_callback(py) })
    }
}

fn parse_memory(keyword: &str, text: Option<&str>) -> PyResult<Option<u64>> {
    let parse = |text| {
        plugdp_cli::parse_memory(text)
            .map_err(|hint| InputError::new_err(format!("{keyword}={text:?} is not valid: {hint}")))
    };
    text.map(parse).transpose()
}

/// A device with its memory limit.
type DeviceKey = (DeviceSpec, Option<u64>);

/// Opening a GPU takes longer than many counts, so the last one stays open.
fn get_device(key: DeviceKey) -> plugdp::Result<Option<Arc<dyn Device>>> {
    static LAST_DEVICE: Mutex<Option<(DeviceKey, Arc<dyn Device>)>> = Mutex::new(None);
    static OWNER_PROCESS_ID: OnceLock<u32> = OnceLock::new();
    let (spec, memory) = key;
    if spec != DeviceSpec::Cpu && *OWNER_PROCESS_ID.get_or_init(process::id) != process::id() {
        return Err(plugdp::Error::input(
            "a forked process cannot use a GPU once its parent has; use multiprocessing's `spawn` start method",
        ));
    }
    let mut last_device = LAST_DEVICE.lock().expect("opening a device does not panic");
    if let Some((_, device)) =
        last_device.as_ref().filter(|(last_key, device)| *last_key == key && !device.is_lost())
    {
        return Ok(Some(device.clone()));
    }
    Ok(spec.open(memory)?.inspect(|device| *last_device = Some((key, device.clone()))))
}

impl RunSettings {
    pub fn has_checkpoint(&self) -> bool {
        self.settings.checkpoint.is_some()
    }

    pub fn has_device(&self) -> bool {
        self.settings.device.is_some()
    }

    /// Runs `query` on the calling thread, for a query that is faster than spawning a thread.
    pub fn run_inline<T: Send>(
        &self,
        py: Python,
        problem: &Problem,
        query: impl FnOnce(Problem) -> plugdp::Result<T> + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| query(self.configure(problem))).map_err(to_py_error)?;
        if let Some(callback) = &self.progress_callback {
            callback.call1(py, (1.0,))?;
        }
        Ok(result)
    }

    /// Runs `query` on a worker thread and waits for its result.
    pub fn run_on_thread<T: Send + 'static>(
        &self,
        py: Python,
        problem: &Problem,
        query: impl FnOnce(Problem) -> plugdp::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let worker = self.spawn_worker(py, problem, |problem, sender| {
            let _ = sender.send(query(problem)?);
            Ok(())
        })?;
        let result = worker.receive_only_result(py);
        if result.is_err() && self.has_checkpoint() {
            worker.cancel_and_wait(py);
        }
        result
    }

    /// Starts `query`, which may send many results, on a worker thread.
    pub fn spawn_worker<T: Send + 'static>(
        &self,
        py: Python,
        problem: &Problem,
        query: impl FnOnce(Problem, &ResultSender<T>) -> plugdp::Result<()> + Send + 'static,
    ) -> PyResult<Worker<T>> {
        let problem = problem.clone();
        Worker::spawn(self.settings.clone(), self.clone_callback(py), |settings, sender| {
            query(problem.settings(settings), sender)
        })
    }

    fn configure(&self, problem: &Problem) -> Problem {
        problem.clone().settings(self.settings.clone())
    }

    fn clone_callback(&self, py: Python) -> Option<Py<PyAny>> {
        self.progress_callback.as_ref().map(|callback| callback.clone_ref(py))
    }
}
