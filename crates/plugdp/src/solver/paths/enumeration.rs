//! Counts, lists and samples the solutions of a [`Partition`] by enumerating them.

use plugdp_core::solutions::VisitSolution;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::arc_graph::ArcId;
use super::partition::{Classes, Partition};
use super::subgraph::Subgraph;
use crate::solver::work_budget::{SearchResult, Stop, WorkBudget};

/// Classifies the parts, and returns the estimated work of a whole count, unless `budget` does not allow that.
pub fn prepare_count(partition: &mut Partition, budget: &mut WorkBudget) -> SearchResult<(Classes, f64)> {
    let part_count = partition.part_count();
    let mean_work = partition.estimate_mean_work(0..part_count);
    let classification_work = mean_work.build * f64::from(part_count);
    budget.check_work(classification_work + mean_work.search)?;
    let classes = partition.classify(budget)?;
    let mean_work = partition.estimate_mean_work(classes.representatives.iter().copied());
    let work =
        classification_work + (mean_work.build + mean_work.search) * classes.representatives.len() as f64;
    budget.check_work(work)?;
    Ok((classes, work))
}

pub struct SolutionCounts {
    classes: Classes,
    /// The solutions of one part of each class. Each was enumerated, so no count overflows.
    by_class: Vec<u64>,
    /// Indexed by the size.
    pub by_size: Vec<u128>,
}

pub fn count_solutions(partition: &mut Partition, budget: &mut WorkBudget) -> SearchResult<SolutionCounts> {
    let (classes, estimated_work) = prepare_count(partition, budget)?;
    budget.expect_work(estimated_work);
    let mut multiplicities = vec![0; classes.representatives.len()];
    classes.indices.iter().for_each(|&index| multiplicities[index as usize] += 1);
    let mut by_class = Vec::new();
    let mut by_size = vec![0; partition.max_size() + 1];
    for (&part, multiplicity) in classes.representatives.iter().zip(multiplicities) {
        let (subgraph, work) = partition.build_subgraph(part);
        budget.spend(work)?;
        let mut count = 0;
        visit_solutions(partition, &subgraph, partition.max_size(), budget, |path, _| {
            count += 1;
            by_size[path.len()] += multiplicity;
            Ok(())
        })?;
        by_class.push(count);
    }
    Ok(SolutionCounts { classes, by_class, by_size })
}

/// Draws the index of each solution, and enumerates its part up to it.
pub fn sample_solutions(
    partition: &mut Partition,
    sample_count: usize,
    seed: u64,
    budget: &mut WorkBudget,
    visit: VisitSolution,
) -> SearchResult<()> {
    let counts = count_solutions(partition, budget)?;
    let mut total = 0;
    let end_indices = Vec::from_iter(counts.classes.indices.iter().map(|&class| {
        total += u128::from(counts.by_class[class as usize]);
        total
    }));
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    for _ in (0..sample_count).take_while(|_| total > 0) {
        let index = rng.random_range(0..total);
        let part = end_indices.partition_point(|&end_index| end_index <= index);
        let mut remaining_count = end_indices[part] - index;
        let (subgraph, _) = partition.build_subgraph(part as u32);
        let mut sample = None;
        budget.commit();
        let result = visit_solutions(partition, &subgraph, partition.max_size(), budget, |path, _| {
            remaining_count -= 1;
            if remaining_count > 0 {
                return Ok(());
            }
            sample = Some(subgraph.to_selection(path));
            Err(Stop::Abandoned)
        });
        match sample {
            Some(selection) => budget.emit(&selection, visit)?,
            None => result?,
        }
    }
    Ok(())
}

/// Lists each part in rounds of ascending size, so that a loose limit does not delay the short solutions.
pub fn list_solutions(
    partition: &mut Partition,
    budget: &mut WorkBudget,
    visit: VisitSolution,
) -> SearchResult<()> {
    for part in 0..partition.part_count() {
        let (subgraph, work) = partition.build_subgraph(part);
        budget.spend(work)?;
        let distances = subgraph.sources.iter().map(|&source| subgraph.distances[source as usize] as usize);
        let mut min_size = distances.min().unwrap_or(0).max(*partition.sizes.start());
        let mut size_count = 2;
        while min_size <= partition.max_size() {
            let max_size = partition.max_size().min(min_size + size_count - 1);
            visit_solutions(partition, &subgraph, max_size, budget, |path, budget| {
                if path.len() >= min_size { budget.emit(&subgraph.to_selection(path), visit) } else { Ok(()) }
            })?;
            min_size = max_size + 1;
            size_count += size_count / 2;
        }
    }
    Ok(())
}

/// Visits each solution in `subgraph` that has an allowed size up to `max_size`.
fn visit_solutions(
    partition: &Partition,
    subgraph: &Subgraph,
    max_size: usize,
    budget: &mut WorkBudget,
    mut visit: impl FnMut(&[ArcId], &mut WorkBudget) -> SearchResult<()>,
) -> SearchResult<()> {
    subgraph.search(max_size, |path| {
        budget.spend(subgraph.measure_step(path, max_size))?;
        if path.len() >= *partition.sizes.start() && subgraph.is_solution(partition.model, path) {
            visit(path, budget)?;
        }
        Ok(true)
    })
}
