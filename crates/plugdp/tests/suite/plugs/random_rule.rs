//! Random plug functions on small boards, and their solutions by brute force.

use std::collections::{BTreeMap, BTreeSet};

use plugdp::{Board, Connectivity, Lattice, PlugMove, PlugRule, Problem, Wrap, plugs};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

type Position = (usize, usize);

/// Plugs are below this, and the highest is no edge.
const PLUG_COUNT: u8 = 3;

const MAX_SOLUTION_COUNT: usize = 1500;
const MAX_NODE_COUNT: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NaiveSolution {
    pub weight: i64,
    pub cells: BTreeSet<Position>,
    pub edges: BTreeSet<[Position; 2]>,
    pub labels: BTreeMap<Position, String>,
}

pub struct Enumerated {
    pub solution: NaiveSolution,
    pub factor: i64,
    pub component_sizes: Vec<usize>,
}

#[derive(Clone)]
struct RandomMove {
    inputs: Vec<u8>,
    outputs: Vec<u8>,
    weight: Option<i64>,
    label: Option<char>,
    increment: u32,
}

#[derive(Clone, Debug)]
pub struct RandomCase {
    seed: u64,
    sides: [usize; 2],
    pub lattice: Lattice,
    pub wrap: Wrap,
    pub connectivity: Option<Connectivity>,
    blocked: Option<Position>,
    required: Option<Position>,
    /// The function treats this cell differently.
    special: Option<Position>,
    max_counter: Option<usize>,
}

impl RandomCase {
    pub fn generate(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let lattice = if rng.random_ratio(1, 3) { Lattice::Hex } else { Lattice::Square };
        let wrap = [Wrap::None, Wrap::None, Wrap::Cols, Wrap::Both][rng.random_range(0..4)];
        let mut sides = [rng.random_range(1..=3), rng.random_range(2..=3)];
        if lattice == Lattice::Hex && wrap != Wrap::None {
            sides = if sides[0] == 3 { [3, 2] } else { [sides[0], 4] };
        }
        let mut pick_cell = || {
            let cell = (rng.random_range(0..sides[0]), rng.random_range(0..sides[1]));
            rng.random_ratio(1, 3).then_some(cell)
        };
        let [blocked, required, special] = [(); 3].map(|()| pick_cell());
        Self {
            seed,
            sides,
            lattice,
            wrap,
            connectivity: Connectivity::NAMES.get(seed as usize % 6).map(|&(_, connectivity)| connectivity),
            blocked,
            required: required.filter(|_| required != blocked),
            special,
            max_counter: rng.random_bool(0.5).then(|| rng.random_range(0..4)),
        }
    }

    /// A case that suits a strip.
    pub fn generate_plain(seed: u64) -> Self {
        let case = Self::generate(seed);
        let wrap = if case.wrap == Wrap::Both { Wrap::None } else { case.wrap };
        Self { blocked: None, required: None, special: None, wrap, ..case }
    }

    fn get_arity(&self) -> usize {
        if self.lattice == Lattice::Hex { 3 } else { 2 }
    }

    fn list_moves(&self, is_special: bool) -> Vec<RandomMove> {
        let mut rng = ChaCha8Rng::seed_from_u64(2 * self.seed + u64::from(is_special));
        let arity = self.get_arity();
        let mut moves = Vec::new();
        for code in 0..u32::from(PLUG_COUNT).pow(2 * arity as u32) {
            let get_digit = |side| (code / u32::from(PLUG_COUNT).pow(side) % u32::from(PLUG_COUNT)) as u8;
            let plugs = Vec::from_iter((0..2 * arity as u32).map(get_digit));
            let probability = if plugs.contains(&(PLUG_COUNT - 1)) { 0.1 } else { 0.9 };
            for _ in 0..usize::from(rng.random_bool(probability)) * (1 + usize::from(rng.random_ratio(1, 8)))
            {
                moves.push(RandomMove {
                    inputs: plugs[..arity].to_vec(),
                    outputs: plugs[arity..].to_vec(),
                    weight: rng.random_bool(0.6).then(|| rng.random_range(-2..=3)),
                    label: rng.random_ratio(1, 3).then(|| rng.random_range('a'..='c')),
                    increment: if rng.random_ratio(1, 5) { rng.random_range(1..=2) } else { 0 },
                });
            }
        }
        moves
    }

    pub fn to_problem(&self) -> Problem {
        let board = self.blocked.into_iter().fold(Board::new(self.sides[0], self.sides[1]), Board::block);
        self.required.into_iter().fold(self.to_problem_on(board), Problem::require)
    }

    pub fn to_problem_on(&self, board: Board) -> Problem {
        let board = board.lattice(self.lattice).wrap(self.wrap);
        if self.get_arity() == 2 {
            plugs(board, self.to_rule::<2>())
        } else {
            plugs(board, self.to_rule::<3>())
        }
    }

    fn to_rule<const N: usize>(&self) -> PlugRule<u8, N> {
        let move_lists = [false, true].map(|is_special| self.list_moves(is_special));
        let special = self.special;
        let mut rule = PlugRule::new(move |cell, inputs: [u8; N]| {
            let is_special = special.is_some_and(|(row, col)| cell.row() == row && cell.col() == col);
            let convert = |random: &RandomMove| {
                let plug_move =
                    PlugMove::new(random.outputs[..].try_into().unwrap()).increment("k", random.increment);
                random
                    .label
                    .into_iter()
                    .fold(random.weight.into_iter().fold(plug_move, PlugMove::weight), PlugMove::label)
            };
            let moves = move_lists[usize::from(is_special)].iter();
            Vec::from_iter(moves.filter(|random| random.inputs == inputs).map(convert))
        });
        rule = rule.is_edge(|&plug| plug == 1);
        rule = match self.max_counter {
            Some(max_counter) => rule.counter("k", ..=max_counter),
            None => rule.counter("k", 0..),
        };
        if self.wrap != Wrap::None {
            rule = rule.values(0..PLUG_COUNT);
        }
        self.connectivity.into_iter().fold(rule, PlugRule::connectivity)
    }

    /// The cell that gets the output at `index` of `cell`, and the index of its input.
    fn find_receiver(&self, (row, col): Position, index: usize) -> Option<(Position, usize)> {
        let [row, col] = [row, col].map(|coordinate| coordinate as isize);
        let (coordinates, input_index) = if self.lattice == Lattice::Square {
            ([[row, col + 1], [row + 1, col]][index], index)
        } else {
            // In half cells, a hexagon is at the height 2 * row - col % 2.
            let height = 2 * row - col % 2 + [1, 2, 1][index];
            let next_col = col + index as isize - 1;
            ([(height + next_col.rem_euclid(2)) / 2, next_col], 2 - index)
        };
        let is_wrapped = [self.wrap == Wrap::Both, self.wrap != Wrap::None];
        let [row, col] = [0, 1].map(|axis| {
            let side = self.sides[axis] as isize;
            let coordinate = if is_wrapped[axis] && side >= 3 {
                coordinates[axis].rem_euclid(side)
            } else {
                coordinates[axis]
            };
            (0..side).contains(&coordinate).then_some(coordinate as usize)
        });
        let cell = row.zip(col).filter(|&cell| Some(cell) != self.blocked)?;
        Some((cell, input_index))
    }

    /// Every solution, or `None` if there are too many.
    pub fn enumerate(&self) -> Option<Vec<Enumerated>> {
        let cells = (0..self.sides[0]).flat_map(|row| (0..self.sides[1]).map(move |col| (row, col)));
        let cells = Vec::from_iter(cells.filter(|&cell| Some(cell) != self.blocked));
        // Each connection is a sender and its output, and then a receiver and its input.
        let mut connections = Vec::new();
        for (sender, &cell) in cells.iter().enumerate() {
            for output in 0..self.get_arity() {
                let receiver = self.find_receiver(cell, output);
                connections.extend(
                    receiver
                        .map(|(other, input)| [sender, output, cells.binary_search(&other).unwrap(), input]),
                );
            }
        }
        let move_lists = [false, true].map(|is_special| self.list_moves(is_special));
        let mut partial_solutions: Vec<Vec<&RandomMove>> = vec![Vec::new()];
        for (index, &cell) in cells.iter().enumerate() {
            let is_within_borders = |random: &&RandomMove| {
                (0..self.get_arity()).all(|side| {
                    (random.outputs[side] == 0
                        || connections.iter().any(|connection| connection[..2] == [index, side]))
                        && (random.inputs[side] == 0
                            || connections.iter().any(|connection| connection[2..] == [index, side]))
                })
            };
            let candidates = Vec::from_iter(
                move_lists[usize::from(Some(cell) == self.special)].iter().filter(is_within_borders),
            );
            if candidates.len() * partial_solutions.len() > MAX_NODE_COUNT {
                return None;
            }
            let extensions = partial_solutions
                .iter()
                .flat_map(|moves| candidates.iter().map(|&next| [&moves[..], &[next]].concat()));
            let is_consistent = |moves: &Vec<&RandomMove>| {
                connections.iter().all(|&[sender, output, receiver, input]| {
                    sender.max(receiver) > index
                        || moves[sender].outputs[output] == moves[receiver].inputs[input]
                })
            };
            partial_solutions = extensions.filter(is_consistent).collect();
        }
        let evaluate = |moves: &Vec<&RandomMove>| {
            let edges =
                connections.iter().filter(|&&[sender, output, ..]| moves[sender].outputs[output] == 1);
            let edges = edges.map(|&[sender, _, receiver, _]| {
                [sender.min(receiver), sender.max(receiver)].map(|index| cells[index])
            });
            self.evaluate(&cells, moves, edges.collect())
        };
        Some(Vec::from_iter(partial_solutions.iter().filter_map(evaluate)))
            .filter(|solutions| solutions.len() <= MAX_SOLUTION_COUNT)
    }

    fn evaluate(
        &self,
        cells: &[Position],
        moves: &[&RandomMove],
        edges: BTreeSet<[Position; 2]>,
    ) -> Option<Enumerated> {
        let labels = BTreeMap::from_iter(
            cells.iter().zip(moves).filter_map(|(&cell, random)| Some((cell, random.label?.to_string()))),
        );
        let endpoints = BTreeSet::from_iter(edges.iter().flatten().copied());
        let used_cells = BTreeSet::from_iter(endpoints.iter().chain(labels.keys()).copied());
        let members =
            if self.connectivity == Some(Connectivity::Components) { &used_cells } else { &endpoints };
        let mut components = Vec::from_iter(members.iter().map(|&cell| vec![cell]));
        for edge in &edges {
            let merged =
                components.extract_if(.., |component| edge.iter().any(|cell| component.contains(cell)));
            let merged = merged.flatten().collect();
            components.push(merged);
        }
        let degrees = endpoints.iter().map(|cell| edges.iter().filter(|edge| edge.contains(cell)).count());
        let is_tree = components.len() == 1 && edges.len() + 1 == endpoints.len();
        let has_form = match self.connectivity {
            Some(Connectivity::Cycle) => components.len() == 1 && degrees.clone().all(|degree| degree == 2),
            Some(Connectivity::Loops) => degrees.clone().all(|degree| degree == 2),
            Some(Connectivity::Path) => is_tree && degrees.clone().all(|degree| degree <= 2),
            Some(Connectivity::Tree) => is_tree,
            _ => true,
        };
        let counter: u32 = moves.iter().map(|random| random.increment).sum();
        let is_allowed = has_form
            && self.max_counter.is_none_or(|max_counter| counter as usize <= max_counter)
            && self.required.is_none_or(|cell| used_cells.contains(&cell));
        let weights = moves.iter().filter_map(|random| random.weight);
        is_allowed.then(|| Enumerated {
            factor: weights.clone().product(),
            component_sizes: components.iter().map(Vec::len).collect(),
            solution: NaiveSolution { weight: weights.sum(), cells: used_cells, edges, labels },
        })
    }
}
