//! Counts that are distributed over several ranks. Here the ranks are threads; the command's tests use MPI.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use plugdp::{Board, Cluster, ErrorKind, Lattice, Problem, Result, Settings, Sweep, cycle, matching, tree};

use crate::checkpoints::{cancel_at_fraction, with_checkpoint};
use crate::{corner_paths, fresh_temp_path, naive, random_cases, settings_for_sweep};

struct ThreadRank {
    rank: usize,
    senders: Vec<Sender<Vec<u64>>>,
    receivers: Vec<Mutex<Receiver<Vec<u64>>>>,
}

impl Cluster for ThreadRank {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.senders.len()
    }

    fn ranks_on_host(&self) -> usize {
        self.size()
    }

    fn exchange(
        &self,
        to: usize,
        sent: &[&[u64]],
        from: usize,
        received: &mut [&mut [u64]],
    ) -> io::Result<()> {
        sent.iter().try_for_each(|words| self.senders[to].send(words.to_vec())).map_err(io::Error::other)?;
        for words in received {
            words.copy_from_slice(&self.receivers[from].lock().unwrap().recv().map_err(io::Error::other)?);
        }
        Ok(())
    }
}

/// The result of `run_query` on each of `size` ranks. It receives the rank and its settings.
pub fn run_on_ranks<T: Send>(
    size: usize,
    settings: &Settings,
    run_query: impl Fn(usize, Settings) -> Result<T> + Sync,
) -> Vec<Result<T>> {
    let mut ranks =
        Vec::from_iter((0..size).map(|rank| ThreadRank { rank, senders: Vec::new(), receivers: Vec::new() }));
    for (from, to) in (0..size * size).map(|pair| (pair / size, pair % size)) {
        let (sender, receiver) = channel();
        ranks[from].senders.push(sender);
        ranks[to].receivers.push(receiver.into());
    }
    std::thread::scope(|scope| {
        let spawn_rank = |rank: ThreadRank| {
            scope.spawn(|| {
                run_query(rank.rank, Settings { cluster: Some(Arc::new(rank)), ..settings.clone() })
            })
        };
        Vec::from_iter(ranks.into_iter().map(spawn_rank))
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    })
}

#[test]
fn every_rank_returns_the_naive_count() {
    for (index, case) in random_cases(2).enumerate() {
        let size = 2 + index % 2;
        let expected = naive::count_by_size(&case);
        let counts = run_on_ranks(size, &settings_for_sweep(Sweep::Block), |_, settings| {
            case.to_problem().settings(settings).count_by_size_mod(1 << 63)
        });
        assert_eq!(counts, vec![Ok(expected); size], "{case:?}");
    }
}

#[test]
fn large_layers_are_partitioned_over_any_rank_count() {
    let problems = [
        corner_paths(14),
        matching(Board::new(17, 17)),
        // Without the redundant `require`, a determinant would replace the sweep.
        tree(Board::new(9, 9)).cover().require((0, 0)),
        cycle(Board::new(11, 11)).min_size(6),
        cycle(Board::new(6, 6).lattice(Lattice::Knight)).cover(),
        cycle(Board::new(6, 1000)).cover(),
    ];
    for (problem, size) in problems.iter().zip([2, 3, 5].into_iter().cycle()) {
        let threads = Settings { threads: 2.try_into().ok(), ..Settings::default() };
        let counts = run_on_ranks(size, &threads, |_, settings| problem.clone().settings(settings).count());
        assert_eq!(counts, vec![problem.count(); size]);
    }
    let count_part =
        |problem: Problem| problem.count_part(plugdp::Share { residue_bits: 32, .."2/2".parse()? });
    let parts =
        run_on_ranks(3, &Settings::default(), |_, settings| count_part(corner_paths(13).settings(settings)));
    assert_eq!(parts, vec![count_part(corner_paths(13)); 3]);
}

#[test]
fn checkpoint_resumes_with_another_rank_count() {
    let path = fresh_temp_path("ranks.checkpoint");
    for (size, fraction) in [(3, 0.2), (1, 0.4), (2, 0.6), (4, 2.0)] {
        let settings = with_checkpoint(&path, cancel_at_fraction(fraction, Settings::default()));
        for count in run_on_ranks(size, &settings, |_, settings| corner_paths(14).settings(settings).count())
        {
            let expected = if fraction > 1.0 {
                Ok(corner_paths(14).count().unwrap())
            } else {
                Err(ErrorKind::Cancelled)
            };
            assert_eq!(count.map_err(|error| error.kind()), expected);
        }
    }
}

#[test]
fn failure_of_one_rank_fails_every_rank() {
    let out_of_memory = run_on_ranks(3, &Settings::default(), |rank, settings| {
        corner_paths(15).settings(Settings { memory: (rank == 1).then_some(6 << 20), ..settings }).count()
    });
    let kinds = Vec::from_iter(out_of_memory.into_iter().map(|count| count.unwrap_err().kind()));
    assert_eq!(kinds, [ErrorKind::Fault, ErrorKind::TooLarge, ErrorKind::Fault]);

    let mismatched = run_on_ranks(2, &Settings::default(), |rank, settings| {
        corner_paths(12 + rank).settings(settings).count()
    });
    assert!(
        mismatched[0].is_err()
            && mismatched[1].as_ref().unwrap_err().to_string().contains("different queries")
    );
}
