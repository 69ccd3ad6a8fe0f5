//! Upper bounds on the score that a state can still gain, for any rule.
//!
//! ```text
//!     forward sweep -->|      not yet swept      |<-- reverse sweep
//!     its best score     + each positive weight  +    its best score      >= the score of any solution
//! ```
//!
//! A narrow beam finds a solution, whose score is the *floor*. Two sweeps then start from opposite ends. Each drops the
//! states that the bound above keeps from reaching the floor, and so tightens that bound for the other. The one with fewer
//! states advances. Once they have met the bound is tight, and the reverse sweep finishes quickly.

use super::step_bounds::StepBounds;
use crate::backend::SweepContext;
use crate::error::Result;
use crate::hashed::{HashedParameters, Shard, Worker};
use crate::state::packing::Packing;
use crate::sweep::SweepRequest;
use crate::value::{Accumulator, MaxPlus};

/// The beam takes at most this fraction of the work, and has at most this many states.
const BEAM_WORK_DIVISOR: usize = 8;
const MAX_BEAM_WIDTH: usize = 1 << 13;

/// What the search may assume and spend.
#[derive(Clone, Copy)]
pub struct BoundRequest {
    /// How far the floor is below the beam's solution, in multiples of the mean magnitude of a weight.
    pub slack: f64,
    /// In states of all steps.
    pub max_work: usize,
}

pub struct ScoreBounds {
    pub optimum: i64,
    /// Every solution that scores at least this has at least `min_scores` after each step of the forward plan.
    pub floor: i64,
    pub min_scores: Vec<i64>,
}

/// `requests` have linear plans with opposite orders, and `scores` the same weights of one limb along each. Returns
/// `None` if the beam finds no solution, or if the work exceeds its limit.
pub fn find_score_bounds(
    requests: [SweepRequest; 2],
    scores: [MaxPlus; 2],
    request: BoundRequest,
) -> Result<Option<ScoreBounds>> {
    requests[0].with_context(&scores[0], |forward| {
        // One runtime accounts for the memory of both.
        let plan = requests[1].plan;
        let reverse =
            SweepContext { plan, packing: Packing::for_plan(forward.packing.shape, plan), ..forward };
        let search = match forward.packing.state_words().max(reverse.packing.state_words()) {
            ..=3 => search_bounds::<3>,
            4..=5 => search_bounds::<5>,
            _ => search_bounds::<{ Packing::MAX_STATE_WORDS }>,
        };
        search([forward, reverse], &scores, request)
    })
}

/// A hashed sweep that advances one step at a time.
struct StepwiseSweep<'a, const W: usize> {
    context: SweepContext<'a>,
    worker: Worker<'a, W>,
    /// The best score before the first step, and after each completed one.
    max_scores: Vec<i64>,
}

impl<'a, const W: usize> StepwiseSweep<'a, W> {
    fn new(context: SweepContext<'a>, score: &'a MaxPlus) -> Self {
        let mut worker = Worker::new(context, score, HashedParameters::default());
        worker.load_shard(&Shard::initial(score.one()));
        Self { context, worker, max_scores: vec![0] }
    }

    fn get_position(&self) -> usize {
        self.max_scores.len() - 1
    }

    fn is_finished(&self) -> bool {
        self.get_position() == self.context.plan.sequence.len()
    }

    /// Runs the next step, and then `prune`. Returns the number of states that are left.
    fn advance(&mut self, prune: impl FnOnce(&mut Shard<W>)) -> Result<usize> {
        self.worker.run_step(self.get_position(), None)?;
        let layer = self.worker.get_shard();
        prune(layer);
        self.max_scores.push(MaxPlus::decode_limb(layer.values.words.iter().copied().max().unwrap_or(0)));
        Ok(layer.states.len())
    }

    /// The best score of a solution, once it is finished.
    fn find_optimum(&mut self) -> Option<i64> {
        let SweepContext { rule, packing, .. } = self.context;
        let layer = self.worker.get_shard();
        layer.retain(|state, _| rule.accepts(packing.counters(state)));
        layer.values.words.iter().copied().max().map(MaxPlus::decode_limb)
    }
}

/// The score of some solution. Each open component of a state will cost something to connect, here `component_penalty`.
fn run_beam<const W: usize>(
    mut sweep: StepwiseSweep<W>,
    width: usize,
    component_penalty: i64,
) -> Result<Option<i64>> {
    let packing = sweep.context.packing;
    while !sweep.is_finished() {
        sweep.advance(|layer| {
            if layer.states.len() <= width + width / 4 {
                return;
            }
            let rank = |(index, (&state, &word)): (usize, _)| {
                (
                    packing.count_components::<W>(state) as i64 * component_penalty
                        - MaxPlus::decode_limb(word),
                    index,
                )
            };
            let ranks = Vec::from_iter(layer.states.iter().zip(&layer.values.words).enumerate().map(rank));
            let cutoff = *ranks.clone().select_nth_unstable(width).1;
            let mut ranks = ranks.into_iter();
            layer.retain(|_, _| ranks.next() < Some(cutoff));
        })?;
    }
    Ok(sweep.find_optimum())
}

fn search_bounds<'a, const W: usize>(
    contexts: [SweepContext<'a>; 2],
    scores: &'a [MaxPlus; 2],
    request: BoundRequest,
) -> Result<Option<ScoreBounds>> {
    let step_count = contexts[0].plan.sequence.len();
    let bounds = [0, 1].map(|side| StepBounds::new(&scores[side]));
    let new_sweep = |side: usize| StepwiseSweep::<W>::new(contexts[side], &scores[side]);
    let beam_width = (request.max_work / BEAM_WORK_DIVISOR / step_count.max(1)).clamp(1, MAX_BEAM_WIDTH);
    let mean_magnitude = bounds[0].mean_magnitude;
    let Some(incumbent) = run_beam(new_sweep(0), beam_width, (mean_magnitude / 2.0) as i64)? else {
        return Ok(None);
    };
    let mut floor =
        incumbent.saturating_sub((request.slack * mean_magnitude).ceil() as i64).max(i64::MIN / 2);

    let mut sweeps = [0, 1].map(new_sweep);
    let mut state_counts = [1, 1];
    let mut work = 0;
    while !sweeps[1].is_finished() {
        let have_met = bounds[0].count_eliminated(sweeps[0].get_position())
            + bounds[1].count_eliminated(sweeps[1].get_position())
            >= contexts[0].plan.order.vertices.len();
        let side = usize::from(have_met || state_counts[1] < state_counts[0]);
        let remaining = bounds[side].bound_remaining(
            sweeps[side].get_position() + 1,
            &bounds[1 - side],
            &sweeps[1 - side].max_scores,
        );
        let min_score = floor.saturating_sub(remaining);
        state_counts[side] = sweeps[side]
            .advance(|layer| layer.retain(|_, words| MaxPlus::decode_limb(words[0]) >= min_score))?;
        work += state_counts[side];
        if work > request.max_work {
            return Ok(None);
        }
        let position = sweeps[1].get_position().min(step_count.saturating_sub(1));
        contexts[0].runtime.report_progress(&(position..position + 1), 0.0);
    }
    let optimum = sweeps[1].find_optimum().expect("the solution of the beam reaches the floor");
    floor = floor.saturating_add(optimum - incumbent);
    let to_min_score = |position| {
        floor.saturating_sub(bounds[0].bound_remaining(position, &bounds[1], &sweeps[1].max_scores))
    };
    Ok(Some(ScoreBounds { optimum, floor, min_scores: (1..=step_count).map(to_min_score).collect() }))
}
