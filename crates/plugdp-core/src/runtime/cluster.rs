//! The processes that share one count, and the communication between them.

use std::io;

use crate::error::{Error, Result};

/// Transfers words between the processes, or *ranks*, of one job. The command implements it on MPI.
///
/// Rank 0 is the root: it plans, writes the checkpoint, and starts each block sweep on the others. If any rank gets
/// an error, the caller must abort the whole job, since the others may be waiting for it.
///
/// ```
/// # use plugdp::*;
/// struct SingleProcess;
///
/// impl Cluster for SingleProcess {
///     fn rank(&self) -> usize { 0 }
///     fn size(&self) -> usize { 1 }
///     fn ranks_on_host(&self) -> usize { 1 }
///     fn exchange(&self, _: usize, _: &[&[u64]], _: usize, _: &mut [&mut [u64]]) -> std::io::Result<()> {
///         Err(std::io::Error::other("there is no other rank"))
///     }
/// }
/// let settings = Settings { cluster: Some(std::sync::Arc::new(SingleProcess)), ..Settings::default() };
/// assert_eq!(cycle(Board::new(3, 3)).settings(settings).count()?, 13_u32.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
pub trait Cluster: Send + Sync {
    /// The rank of this process, from 0.
    fn rank(&self) -> usize;

    /// The number of processes.
    fn size(&self) -> usize;

    /// The number of ranks on this host. They divide its default threads and memory, so a rank
    /// that is bound to its own cores should set [`Settings::threads`](super::settings::Settings::threads).
    fn ranks_on_host(&self) -> usize;

    /// Sends each of `sent` to rank `to`, while it fills each of `received` from rank `from`. Messages between
    /// two ranks arrive in order, and are as long as their receiver expects: at most 2^27 words.
    /// Only the thread that started the query calls it.
    ///
    /// # Errors
    /// If communication with a rank fails.
    fn exchange(
        &self,
        to: usize,
        sent: &[&[u64]],
        from: usize,
        received: &mut [&mut [u64]],
    ) -> io::Result<()>;
}

/// The maximum length of one message, within MPI's 32-bit element counts.
const MAX_MESSAGE_WORDS: usize = 1 << 27;

/// Point-to-point and collective operations on a cluster. The default is a single process.
#[derive(Clone, Copy, Default)]
pub struct Communicator<'a>(Option<&'a dyn Cluster>);

impl<'a> Communicator<'a> {
    pub fn new(cluster: Option<&'a dyn Cluster>) -> Self {
        Self(cluster)
    }

    pub fn rank(self) -> usize {
        self.0.map_or(0, Cluster::rank)
    }

    pub fn size(self) -> usize {
        self.0.map_or(1, Cluster::size)
    }

    pub fn ranks_on_host(self) -> usize {
        self.0.map_or(1, Cluster::ranks_on_host)
    }

    /// Whether this is the root rank.
    pub fn is_root(self) -> bool {
        self.rank() == 0
    }

    pub fn is_single_process(self) -> bool {
        self.size() == 1
    }

    /// The destination and the source for each round of an all-to-all exchange. In a round, every rank is the
    /// destination of exactly one other.
    pub fn exchange_schedule(self) -> impl Iterator<Item = (usize, usize)> {
        let rank = self.rank();
        let size = self.size();
        (1..size).map(move |shift| ((rank + shift) % size, (rank + size - shift) % size))
    }

    /// See [`Cluster::exchange`].
    pub fn exchange(
        self,
        to: usize,
        sent: &[&[u64]],
        from: usize,
        received: &mut [&mut [u64]],
    ) -> Result<()> {
        let Some(cluster) = self.0 else { return Ok(()) };
        cluster.exchange(to, sent, from, received).map_err(|error| {
            Error::fault(format!(
                "a rank was lost, as seen from rank {}: {error}; run the job again",
                self.rank()
            ))
        })
    }

    /// Sends `record` to rank `to` and receives one from rank `from`, each if given. A record's length precedes it.
    fn send_receive(self, to: Option<usize>, record: &[u64], from: Option<usize>) -> Result<Vec<u64>> {
        let sent_len = [record.len() as u64];
        let mut received_len = [0];
        let mut received_header = from.map(|_| &mut received_len[..]);
        let destination = to.unwrap_or(0);
        let source = from.unwrap_or(0);
        self.exchange(
            destination,
            to.map(|_| &sent_len[..]).as_slice(),
            source,
            received_header.as_mut_slice(),
        )?;

        let mut received = vec![0; received_len[0] as usize];
        let sent_chunks = Vec::from_iter(record.chunks(MAX_MESSAGE_WORDS));
        self.exchange(
            destination,
            &sent_chunks,
            source,
            &mut Vec::from_iter(received.chunks_mut(MAX_MESSAGE_WORDS)),
        )?;
        Ok(received)
    }

    pub fn send(self, to: usize, record: &[u64]) -> Result<()> {
        self.send_receive(Some(to), record, None).map(drop)
    }

    pub fn receive(self, from: usize) -> Result<Vec<u64>> {
        self.send_receive(None, &[], Some(from))
    }

    /// The root's `record`, on every rank.
    pub fn broadcast(self, record: Vec<u64>) -> Result<Vec<u64>> {
        if !self.is_root() {
            return self.receive(0);
        }
        for rank in 1..self.size() {
            self.send(rank, &record)?;
        }
        Ok(record)
    }

    /// Each rank's `record`, on every rank.
    pub fn all_gather(self, record: Vec<u64>) -> Result<Vec<Vec<u64>>> {
        let mut records = vec![Vec::new(); self.size()];
        for (to, from) in self.exchange_schedule() {
            records[from] = self.send_receive(Some(to), &record, Some(from))?;
        }
        records[self.rank()] = record;
        Ok(records)
    }
}
