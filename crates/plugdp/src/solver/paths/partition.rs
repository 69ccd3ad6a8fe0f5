//! The paths or cycles of limited size, as a disjoint union of *parts* that each have a [`Subgraph`].

use std::ops::RangeInclusive;
use std::rc::Rc;

use foldhash::HashMap;
use plugdp_core::graph::Vertex;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::arc_graph::ArcGraph;
use super::balls::BallBuilder;
use super::subgraph::Subgraph;
use crate::family::registry::Family;
use crate::problem::Model;
use crate::solver::work_budget::{SearchResult, WorkBudget};

/// The limits on the parts that an estimate samples, and on its random descents in all of them.
const MAX_SAMPLED_PARTS: usize = 64;
const MAX_PROBES: usize = 1024;

/// Once the stored shapes take this much memory, each new shape is a class of its own.
const MAX_SHAPE_BYTES: usize = 32 << 20;

/// The memory of a stored shape, in addition to its edges.
const BYTES_PER_SHAPE: usize = 64;

pub struct Partition<'a> {
    pub model: &'a Model<'a>,
    /// The allowed sizes, from at least 1.
    pub sizes: RangeInclusive<usize>,
    parts: Parts,
}

enum Parts {
    /// All paths are one part.
    Paths(Rc<Subgraph>),
    /// The cycles of each root are a part.
    Cycles { builder: Box<BallBuilder>, roots: Vec<Vertex> },
}

/// Sets of parts that have the same solutions, up to the names of their vertices.
pub struct Classes {
    /// The first part of each class.
    pub representatives: Vec<u32>,
    /// The class of each part.
    pub indices: Vec<u32>,
}

impl<'a> Partition<'a> {
    /// An upper bound on the memory of a partition, its classes, and a subgraph that may be the whole graph.
    pub fn estimate_bytes(model: &Model) -> usize {
        64 * model.graph.roles.len() + 56 * model.graph.items().len()
    }

    /// A cycle of `model` may have one required vertex.
    pub fn new(model: &'a Model<'a>, sizes: RangeInclusive<usize>) -> Self {
        let graph = ArcGraph::from_model(model, None);
        let parts = if model.family == Family::Cycle {
            let required = model.graph.required_vertices().next();
            let roots =
                required.map_or_else(|| (0..graph.vertex_count() as Vertex).collect(), |root| vec![root]);
            Parts::Cycles { builder: Box::new(BallBuilder::new(graph, *sizes.end(), required)), roots }
        } else {
            Parts::Paths(Rc::new(Subgraph::for_paths(model, &graph, *sizes.end())))
        };
        Self { model, sizes, parts }
    }

    pub fn max_size(&self) -> usize {
        *self.sizes.end()
    }

    pub fn part_count(&self) -> u32 {
        match &self.parts {
            Parts::Paths(_) => 1,
            Parts::Cycles { roots, .. } => roots.len() as u32,
        }
    }

    /// The subgraph of `part`, and the work of building it.
    pub fn build_subgraph(&mut self, part: u32) -> (Rc<Subgraph>, usize) {
        match &mut self.parts {
            Parts::Paths(subgraph) => (subgraph.clone(), 0),
            Parts::Cycles { builder, roots } => {
                let work = builder.explore(roots[part as usize]);
                (Rc::new(builder.to_subgraph()), work)
            }
        }
    }

    /// Samples some of `parts`.
    pub fn estimate_mean_work(&mut self, parts: impl ExactSizeIterator<Item = u32>) -> MeanWork {
        let rng = &mut ChaCha8Rng::seed_from_u64(0);
        // An odd spacing seldom matches the width of a board.
        let spacing = (parts.len() / MAX_SAMPLED_PARTS) | 1;
        let sampled = parts.step_by(spacing);
        let sample_count = sampled.len().max(1);
        let probe_count = MAX_PROBES.min(self.model.graph.items().len()).div_ceil(sample_count).max(1);
        let mut work = MeanWork { build: 0.0, search: 0.0 };
        for part in sampled {
            let (subgraph, build_work) = self.build_subgraph(part);
            work.build += build_work as f64 / sample_count as f64;
            work.search +=
                subgraph.estimate_search_work(self.max_size(), probe_count, rng) / sample_count as f64;
        }
        work
    }

    /// Groups the balls by shape. A lattice has few shapes, whatever its size.
    pub fn classify(&mut self, budget: &mut WorkBudget) -> SearchResult<Classes> {
        let Parts::Cycles { builder, roots } = &mut self.parts else {
            return Ok(Classes { representatives: vec![0], indices: vec![0] });
        };
        let mut classes = Classes { representatives: Vec::new(), indices: Vec::with_capacity(roots.len()) };
        let mut indices_by_shape: HashMap<Box<[Vertex]>, u32> = HashMap::default();
        let mut shape_bytes = 0;
        for (&root, part) in roots.iter().zip(0..) {
            budget.spend(builder.explore(root))?;
            let shape = builder.get_shape();
            let index = indices_by_shape.get(shape).copied().unwrap_or_else(|| {
                let index = classes.representatives.len() as u32;
                classes.representatives.push(part);
                if shape_bytes < MAX_SHAPE_BYTES && budget.fits(shape_bytes + size_of_val(shape)) {
                    shape_bytes += BYTES_PER_SHAPE + size_of_val(shape);
                    indices_by_shape.insert(shape.into(), index);
                }
                index
            });
            classes.indices.push(index);
        }
        Ok(classes)
    }
}

/// The estimated work of building the subgraph of one part, and of searching it.
pub struct MeanWork {
    pub build: f64,
    pub search: f64,
}
