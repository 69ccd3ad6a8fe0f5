//! Permutations of the vertices, and the conjugacy classes of a group of them.

use std::collections::BTreeSet;

use num_integer::Integer;
use plugdp_core::graph::Vertex;

/// The image of each vertex. The identity is the least permutation of its length.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Permutation(pub(super) Vec<Vertex>);

/// The symmetries that generate conjugate cyclic groups. They fix equally many solutions, so one represents them all.
#[derive(Clone)]
pub struct ConjugacyClass {
    /// The least member. Among shifts, that is the shortest.
    pub representative: Permutation,
    pub member_count: usize,
}

impl Permutation {
    pub fn identity(vertex_count: usize) -> Self {
        Self((0..vertex_count as Vertex).collect())
    }

    pub fn apply(&self, vertex: Vertex) -> Vertex {
        self.0[vertex as usize]
    }

    /// The images of `vertices`, in ascending order.
    pub fn apply_to_set(&self, vertices: &[Vertex]) -> Vec<Vertex> {
        let mut images = Vec::from_iter(vertices.iter().map(|&vertex| self.apply(vertex)));
        images.sort_unstable();
        images
    }

    /// The cycles that contain `vertices`, in the order of their first occurrence there. Each starts with that vertex.
    pub fn list_cycles(&self, vertices: impl IntoIterator<Item = Vertex>) -> Vec<Vec<Vertex>> {
        let mut is_listed = vec![false; self.0.len()];
        let mut cycles = Vec::new();
        for mut vertex in vertices {
            let mut cycle = Vec::new();
            while !std::mem::replace(&mut is_listed[vertex as usize], true) {
                cycle.push(vertex);
                vertex = self.apply(vertex);
            }
            if !cycle.is_empty() {
                cycles.push(cycle);
            }
        }
        cycles
    }

    /// The least positive power that is the identity.
    pub fn compute_period(&self) -> usize {
        self.list_cycles(0..self.0.len() as Vertex).iter().fold(1, |period, cycle| period.lcm(&cycle.len()))
    }

    /// The powers that generate the same group.
    fn list_generators(&self) -> impl Iterator<Item = Self> {
        let period = self.compute_period();
        let multiply = |power: &Self| Some(Self(power.0.iter().map(|&vertex| self.apply(vertex)).collect()));
        let powers = (1..=period).zip(std::iter::successors(Some(self.clone()), multiply));
        powers.filter(move |(exponent, _)| exponent.gcd(&period) == 1).map(|(_, power)| power)
    }

    /// The same permutation after every vertex is renamed by `renaming`.
    fn conjugate_by(&self, renaming: &Self) -> Self {
        let mut images = vec![0; self.0.len()];
        for (&renamed_vertex, &image) in renaming.0.iter().zip(&self.0) {
            images[renamed_vertex as usize] = renaming.apply(image);
        }
        Self(images)
    }
}

/// The classes of `group`, starting with that of the identity.
pub fn list_conjugacy_classes(group: &BTreeSet<Permutation>) -> Vec<ConjugacyClass> {
    let mut unclassified = BTreeSet::from_iter(group);
    let mut classes = Vec::new();
    while let Some(&representative) = unclassified.first() {
        let mut member_count = 0;
        for generator in representative.list_generators() {
            if unclassified.contains(&generator) {
                let conjugates = group.iter().map(|renaming| generator.conjugate_by(renaming));
                member_count += conjugates.filter(|conjugate| unclassified.remove(conjugate)).count();
            }
        }
        classes.push(ConjugacyClass { representative: representative.clone(), member_count });
    }
    classes
}
