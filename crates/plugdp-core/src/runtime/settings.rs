//! The resources that a run may use.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::cluster::Cluster;
use super::device::Device;
use super::system_memory;
use crate::error::{Error, Result, parse_enum_name};

/// A back end, which determines how layers of states are stored.
///
/// ```
/// # use plugdp::*;
/// let hashed = Settings { sweep: Some(Sweep::Hashed), ..Settings::default() };
/// assert_eq!(cycle(Board::new(3, 3)).settings(hashed).count()?, 13_u32.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sweep {
    /// Dense blocks of values, updated by compiled programs. It is faster wherever links do not cross.
    Block,
    /// Hash tables of states. It stores no zeros, so it is faster on non-planar or sparse inputs.
    Hashed,
    /// A hashed sweep of each branch of a graph, with joins where branches meet. It needs a low treewidth, where the
    /// others need a narrow frontier across the whole graph.
    Joined,
}

impl Sweep {
    /// Every sweep, with its name.
    pub const NAMES: [(&str, Self); 3] =
        [("block", Self::Block), ("hashed", Self::Hashed), ("joined", Self::Joined)];
}

impl FromStr for Sweep {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_enum_name("sweep", name, &Self::NAMES)
    }
}

/// Threads, memory, progress, cancellation and checkpoints for a run. The default suits most callers.
///
/// No setting changes a count or an optimal weight. [`Self::sweep`] can change the order in which solutions are listed,
/// which of several tied solutions is returned, which samples a seed produces, and the rounding of floating-point results.
///
/// ```
/// # use plugdp::*;
/// let small = Settings { memory: Some(10 << 20), ..Settings::default() };
/// assert!(cycle(Board::new(18, 18)).settings(small).count().is_err());
/// ```
#[derive(Clone, Default)]
pub struct Settings {
    /// The maximum number of threads; by default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The memory limit in bytes. The default is 90% of what is available within the machine and the process's
    /// cgroups. On Linux, `ulimit -v` and `ulimit -d` cap both the default and an explicit limit.
    pub memory: Option<u64>,
    /// The back end to use; by default, the one expected to be faster.
    pub sweep: Option<Sweep>,
    /// Setting this flag makes the run return [`ErrorKind::Cancelled`](crate::error::ErrorKind::Cancelled) promptly.
    /// A count with a checkpoint first finishes its window of steps, and saves.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Called periodically, from any thread, with the estimated fraction of the work that is complete.
    pub progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
    /// Receives warnings and notices about a count: that it switches to residues, resumes, or cannot save.
    pub remark: Option<WarningCallback>,
    /// Where a count saves its work, and resumes from.
    pub checkpoint: Option<Checkpoint>,
    /// The processes that share a count. Each must run the same query, and gets the same answer.
    pub cluster: Option<Arc<dyn Cluster>>,
    /// The GPU on which counts run; by default they run on the CPU, as all other queries do.
    pub device: Option<Arc<dyn Device>>,
}

type WarningCallback = Arc<dyn Fn(&str) + Send + Sync>;

impl Settings {
    /// The maximum number of threads that a run will use. A `ulimit` on memory lowers it, since each thread reserves memory.
    ///
    /// ```
    /// let settings = plugdp::Settings { threads: 3.try_into().ok(), ..Default::default() };
    /// assert_eq!(settings.most_threads(), 3);
    /// ```
    pub fn most_threads(&self) -> usize {
        let requested_count =
            self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        system_memory::cap_thread_count(requested_count)
    }

    /// The default for [`Self::memory`], for a process whose job scheduler grants it `quota_bytes`.
    ///
    /// ```
    /// assert!(plugdp::Settings::query_default_memory(1000 << 20) <= 900 << 20);
    /// ```
    pub fn query_default_memory(quota_bytes: u64) -> u64 {
        system_memory::query_default_limit(quota_bytes)
    }

    /// Fails if the run was cancelled.
    #[doc(hidden)]
    pub fn check_cancelled(&self) -> Result<()> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            Err(Error::cancelled())
        } else {
            Ok(())
        }
    }

    #[doc(hidden)]
    pub fn warn(&self, warning: &str) {
        if let Some(on_warning) = &self.remark {
            on_warning(warning);
        }
    }

    /// Warns that a count by `method` ignores the checkpoint and the cluster, if either is set.
    #[doc(hidden)]
    pub fn warn_no_checkpoint(&self, method: &str) {
        if self.checkpoint.is_some() || self.cluster.is_some() {
            self.warn(&format!("this count {method}, which keeps no checkpoint and uses one process"));
        }
    }

    /// Warns that a count by `method` ignores the device, if one is set.
    #[doc(hidden)]
    pub fn warn_cpu_fallback(&self, method: &str) {
        if let Some(device) = &self.device {
            self.warn(&format!("this count {method}, so it runs on the CPU and not on {}", device.name()));
        }
    }

    /// The settings for a count that is only a part of another query.
    #[doc(hidden)]
    pub fn for_subquery(&self) -> Self {
        Self { progress: None, remark: None, checkpoint: None, cluster: None, device: None, ..self.clone() }
    }
}

/// A file in which a count saves its work: at intervals, when it is cancelled, and when it completes. The same
/// count resumes from it, with any threads or cluster. Any other file at that path is rejected.
///
/// ```
/// # use plugdp::*;
/// let path = std::env::temp_dir().join(format!("tours-{}.checkpoint", std::process::id()));
/// let settings = Settings { checkpoint: Some(Checkpoint::new(&path)), ..Settings::default() };
/// assert_eq!(cycle(Board::new(8, 8)).cover().settings(settings).count()?, 4_638_576_u32.into());
/// # std::fs::remove_file(path).unwrap();
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// The file. A save is first written beside it, with `.plugdp-partial` added to the name.
    pub path: PathBuf,
    /// The time between saves. By default it is ten minutes, or longer if saving would take over 4% of the time.
    pub every: Option<Duration>,
}

impl Checkpoint {
    /// A checkpoint at `path`, with the default interval.
    ///
    /// ```
    /// assert_eq!(plugdp::Checkpoint::new("tours.checkpoint").every, None);
    /// ```
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), every: None }
    }
}
