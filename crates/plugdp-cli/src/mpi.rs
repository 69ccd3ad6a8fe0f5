//! The MPI implementation of [`Cluster`].

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;

use mpi::Threading;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};
use plugdp::Cluster;

use crate::commands::Subcommand;
use crate::error::CliError;
use crate::output::Output;

struct MpiCluster {
    rank: usize,
    size: usize,
    ranks_on_host: usize,
}

impl Cluster for MpiCluster {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn ranks_on_host(&self) -> usize {
        self.ranks_on_host
    }

    /// Never fails, because MPI aborts the job when a rank is lost.
    fn exchange(
        &self,
        destination_rank: usize,
        send_buffers: &[&[u64]],
        source_rank: usize,
        receive_buffers: &mut [&mut [u64]],
    ) -> io::Result<()> {
        let world = SimpleCommunicator::world();
        let destination = world.process_at_rank(destination_rank as i32);
        let source = world.process_at_rank(source_rank as i32);
        mpi::request::scope(|scope| {
            let mut requests = Vec::from_iter(
                receive_buffers.iter_mut().map(|buffer| source.immediate_receive_into(scope, *buffer)),
            );
            requests.extend(send_buffers.iter().map(|buffer| destination.immediate_send(scope, *buffer)));
            for request in requests {
                request.wait_without_status();
            }
        });
        Ok(())
    }
}

/// Initialises MPI, and calls `run`: on all ranks for `count`, and on rank 0 only for any other subcommand.
pub fn run_as_rank(
    subcommand: &Subcommand,
    output: &mut Output,
    run: fn(&Subcommand, &mut Output) -> Result<(), CliError>,
) -> Result<(), CliError> {
    let (universe, _) =
        mpi::initialize_with_threading(Threading::Funneled).expect("MPI is initialised only once");
    let world = universe.world();
    let rank = world.rank() as usize;
    let size = world.size() as usize;
    let host = world.split_shared(0);
    let ranks_on_host = host.size() as usize;
    // Every rank takes part in the collective, whatever its options.
    let bound_thread_count = divide_bound_threads(
        &gather_affinity_masks(&host),
        host.rank() as usize,
        output.settings.most_threads(),
    );
    output.settings.threads = output.settings.threads.or(bound_thread_count);
    // A communicator must be freed before MPI is finalised.
    drop(host);
    output.settings.cluster = Some(Arc::new(MpiCluster { rank, size, ranks_on_host }));
    output.is_suppressed = rank > 0;

    let result = match subcommand {
        Subcommand::Count(args) if size > 1 && args.query.problem.count_stdin_inputs() > 0 => {
            Err(CliError::invalid_input(format!(
                "only one rank can read standard input, and there are {size}; give a file that all can read"
            )))
        }
        Subcommand::Count(_) => run(subcommand, output),
        _ if rank == 0 => run(subcommand, output),
        _ => Ok(()),
    };
    // Finalising would deadlock with ranks that wait for this one. An exit without it makes MPI abort them.
    if result.is_err() {
        std::mem::forget(universe);
    }
    result
}

/// For each CPU, whether this process may run on it. Without an affinity API, all ranks get equal masks.
fn query_affinity_mask() -> Vec<bool> {
    cfg_select! {
        target_os = "linux" => {
            use rustix::thread::{CpuSet, sched_getaffinity};
            let cpu_set = sched_getaffinity(None).ok();
            (0..CpuSet::MAX_CPU).map(|cpu| cpu_set.is_none_or(|cpu_set| cpu_set.is_set(cpu))).collect()
        }
        _ => vec![true],
    }
}

/// The affinity mask of each rank of `host`.
fn gather_affinity_masks(host: &SimpleCommunicator) -> Vec<Vec<bool>> {
    let mask = query_affinity_mask();
    let mut masks = vec![false; mask.len() * host.size() as usize];
    host.all_gather_into(&mask[..], &mut masks[..]);
    masks.chunks(mask.len()).map(Vec::from).collect()
}

/// Divides `cpu_count`, the CPUs available to `rank`, among the ranks whose `masks` overlap its own.
///
/// Returns `None` if that is every rank on the host, which is the case that the library's default assumes.
fn divide_bound_threads(masks: &[Vec<bool>], rank: usize, cpu_count: usize) -> Option<NonZeroUsize> {
    let overlaps = |mask: &&Vec<bool>| mask.iter().zip(&masks[rank]).any(|(&other, &own)| other && own);
    let sharing_rank_count = masks.iter().filter(overlaps).count();
    if sharing_rank_count == masks.len() {
        return None;
    }
    NonZeroUsize::new((cpu_count / sharing_rank_count.max(1)).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn divide_bound_threads_counts_only_ranks_with_overlapping_masks() {
        for (cpu_ranges, expected) in [
            (vec![0..8, 8..16], Some(8)),
            (vec![0..8, 8..16, 0..8, 8..16], Some(4)),
            (vec![0..1, 0..1, 1..2], Some(1)),
            (vec![0..16, 0..16], None),
        ] {
            let masks = Vec::from_iter(
                cpu_ranges.iter().map(|cpus| (0..16).map(|cpu| cpus.contains(&cpu)).collect()),
            );
            let thread_count = divide_bound_threads(&masks, 0, cpu_ranges[0].len());
            assert_eq!(thread_count.map(usize::from), expected, "{cpu_ranges:?}");
        }
    }
}
