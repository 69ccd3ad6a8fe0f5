//! Random problems as plain data, with their own definition of each lattice.

use plugdp::{Board, Family, Graph, Lattice, Problem, Tiles, Wrap};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

pub type Coordinates = (usize, usize, usize);

/// Drawn tiles, some symmetric and some not.
const SHAPES: [&str; 9] = ["#", "##", "#\n#", "###", "##\n#.", "##\n##", ".##\n##.", "###\n..#", "#.#\n###"];

/// Cells are indices into `cells`.
#[derive(Clone, Debug)]
pub struct Case {
    pub family: Family,
    pub lattice: Lattice,
    pub wrap: Wrap,
    pub sides: Coordinates,
    pub blocked: Vec<Coordinates>,
    pub cells: Vec<Coordinates>,
    /// If there are any, these edges replace the lattice.
    pub graph: Option<Vec<[usize; 2]>>,
    pub cover: bool,
    pub required: Vec<usize>,
    pub start: Option<usize>,
    pub end: Option<usize>,
    pub pairs: Vec<[usize; 2]>,
    pub loops: Option<usize>,
    pub no_nesting: bool,
    /// If it is empty, the tiles are dominoes.
    pub tiles: Vec<&'static str>,
    pub fixed: bool,
    pub min_size: Option<usize>,
    pub max_size: Option<usize>,
    pub cell_weights: Vec<i64>,
    pub edge_weights: Vec<([usize; 2], i64)>,
}

impl Case {
    /// An open board with no options.
    pub fn plain(family: Family, lattice: Lattice, sides: Coordinates) -> Self {
        let all =
            (0..sides.0).flat_map(|r| (0..sides.1).flat_map(move |c| (0..sides.2).map(move |z| (r, c, z))));
        let cells = all.filter(|&(r, c, _)| lattice != Lattice::Triangle || c <= r).collect();
        Self {
            family,
            lattice,
            wrap: Wrap::None,
            sides,
            blocked: Vec::new(),
            cells,
            graph: None,
            cover: false,
            required: Vec::new(),
            start: None,
            end: None,
            pairs: Vec::new(),
            loops: None,
            no_nesting: false,
            tiles: Vec::new(),
            fixed: false,
            min_size: None,
            max_size: None,
            cell_weights: Vec::new(),
            edge_weights: Vec::new(),
        }
    }

    /// A random problem with at most `max_edges` edges.
    pub fn random(rng: &mut ChaCha8Rng, family: Family, lattice: Lattice, max_edges: usize) -> Self {
        let mut sides = (rng.random_range(1..=6), rng.random_range(1..=6), 1);
        let mut wrap = *[Wrap::None, Wrap::None, Wrap::Cols, Wrap::Both].choose(rng).unwrap();
        match lattice {
            Lattice::Triangle => {
                sides.1 = sides.0;
                wrap = Wrap::None;
            }
            Lattice::Hex | Lattice::Honeycomb if sides.1 % 2 == 1 => wrap = Wrap::None,
            Lattice::Square if rng.random_bool(0.15) => sides = (sides.0.min(3), sides.1.min(3), 2),
            _ => {}
        }
        let mut case = Self { wrap, ..Self::plain(family, lattice, sides) };
        let blocked_fraction = *[0.0, 0.1, 0.25].choose(rng).unwrap();
        case.blocked = case.cells.extract_if(.., |_| rng.random_bool(blocked_fraction)).collect();

        // Most cases should be near the limit, where the sweeps are not trivial.
        let cell_count = case.cells.len();
        let edge_count = case.edges().len();
        let is_enumerable = edge_count <= max_edges
            && (cell_count <= 16 || !matches!(family, Family::Independent | Family::Region | Family::Cells));
        if !is_enumerable
            || (2 * edge_count <= max_edges && rng.random_bool(0.9))
            || (family == Family::Links && cell_count < 2)
        {
            return Self::random(rng, family, lattice, max_edges);
        }
        case.add_options(rng);
        case
    }

    /// A random problem on a multigraph, which may have self-loops, isolated vertices and vertices of high degree.
    pub fn random_graph(rng: &mut ChaCha8Rng, family: Family, max_edges: usize) -> Self {
        let vertex_count = rng.random_range(2..=max_edges.min(12));
        let hub_probability = rng.random_range(0.0..0.6);
        let edges = (0..rng.random_range(max_edges / 2..=max_edges)).map(|_| {
            [
                if rng.random_bool(hub_probability) { 0 } else { rng.random_range(0..vertex_count) },
                rng.random_range(0..vertex_count),
            ]
        });
        let mut case =
            Self { graph: Some(edges.collect()), ..Self::plain(family, Lattice::King, (vertex_count, 1, 1)) };
        case.add_options(rng);
        Self { lattice: Lattice::Square, ..case }
    }

    fn add_options(&mut self, rng: &mut ChaCha8Rng) {
        let cells = self.cells.len();
        self.cover = rng.random_bool(0.25);
        let required_fraction = *[0.0, 0.1, 0.3].choose(rng).unwrap();
        self.required = (0..cells).filter(|_| rng.random_bool(required_fraction)).collect();
        let mut random_option =
            |probability, limit: usize| (0..limit).choose(rng).filter(|_| rng.random_bool(probability));
        self.min_size = random_option(0.25, cells + 1).map(|min| min * min / cells.max(1));
        self.max_size = random_option(0.3, cells + 2).map(|max| max.max(self.min_size.unwrap_or(0)));
        let is_flat = self.wrap == Wrap::None && self.sides.2 == 1;
        match self.family {
            Family::Path => {
                self.start = random_option(0.5, cells);
                self.end = random_option(0.5, cells);
            }
            Family::Loops => {
                self.loops = random_option(0.5, 3);
                self.no_nesting =
                    is_flat && !matches!(self.lattice, Lattice::King | Lattice::Knight) && rng.random();
            }
            Family::Links => {
                let mut order: Vec<usize> = (0..cells).collect();
                order.shuffle(rng);
                self.pairs = order.as_chunks().0.iter().copied().take(rng.random_range(1..=3)).collect();
            }
            Family::Tiling if self.lattice == Lattice::Square && self.sides.2 == 1 => {
                self.tiles = SHAPES.into_iter().filter(|_| rng.random_bool(0.35)).collect();
                self.fixed = !self.tiles.is_empty() && rng.random_bool(0.4);
            }
            _ => {}
        }
    }

    pub fn to_problem(&self) -> Problem {
        let board = self.graph.as_ref().map_or_else(
            || Board::cuboid(self.sides.0, self.sides.1, self.sides.2).lattice(self.lattice).wrap(self.wrap),
            |edges| {
                let mut graph = Graph::default();
                (0..self.cells.len()).for_each(|vertex| _ = graph.add_vertex(&vertex.to_string()));
                edges.iter().for_each(|[a, b]| _ = graph.add_edge(&a.to_string(), &b.to_string()));
                graph.into()
            },
        );
        let board = self.blocked.iter().fold(board, |board, &cell| board.block(cell));
        let get_coordinates = |cell: usize| self.cells[cell];
        let board = self
            .cells
            .iter()
            .zip(&self.cell_weights)
            .fold(board, |board, (&cell, &weight)| board.weight(cell, weight));
        let board = self.edge_weights.iter().fold(board, |board, &([a, b], weight)| {
            board.edge_weight(get_coordinates(b), get_coordinates(a), weight)
        });
        let mut problem = Problem::new(self.family, board);
        problem = self.required.iter().map(|&cell| get_coordinates(cell)).fold(problem, Problem::require);
        problem = self.start.map(get_coordinates).into_iter().fold(problem, Problem::start);
        problem = self.end.map(get_coordinates).into_iter().fold(problem, Problem::end);
        problem = self
            .pairs
            .iter()
            .fold(problem, |problem, &[a, b]| problem.pair(get_coordinates(a), get_coordinates(b)));
        problem = self.loops.into_iter().fold(problem, Problem::loops);
        problem = self.min_size.into_iter().fold(problem, Problem::min_size);
        problem = self.max_size.into_iter().fold(problem, Problem::max_size);
        problem = Tiles::parse(&self.tiles.join("\n\n")).into_iter().fold(problem, Problem::tiles);
        problem = if self.no_nesting { problem.no_nesting() } else { problem };
        problem = if self.fixed { problem.fixed() } else { problem };
        if self.cover { problem.cover() } else { problem }
    }

    /// Whether `b`, or a copy of it across a seam, is next to `a`.
    fn is_adjacent(&self, a: Coordinates, b: Coordinates) -> bool {
        let list_offsets = |is_wrapped: bool, side: usize| {
            if is_wrapped && side >= 3 { vec![-(side as i32), 0, side as i32] } else { vec![0] }
        };
        let rows = list_offsets(self.wrap == Wrap::Both, self.sides.0);
        let cols = list_offsets(self.wrap != Wrap::None, self.sides.1);
        let mut shifts = rows.iter().flat_map(|&r| cols.iter().map(move |&c| (r, c)));
        shifts.any(|(r, c)| {
            let down = b.0 as i32 + r - a.0 as i32;
            let right = b.1 as i32 + c - a.1 as i32;
            let is_orthogonal = down.abs() + right.abs() + a.2.abs_diff(b.2) as i32 == 1;
            let is_odd_column = a.1 % 2 == 1;
            match self.lattice {
                Lattice::Square => is_orthogonal,
                Lattice::Hex => {
                    is_orthogonal || (right.abs() == 1 && down == if is_odd_column { -1 } else { 1 })
                }
                Lattice::Triangular | Lattice::Triangle => {
                    is_orthogonal || (down == right && down.abs() == 1)
                }
                Lattice::Honeycomb => {
                    (is_orthogonal && down == 0)
                        || (down, right) == if is_odd_column { (1, -1) } else { (-1, 1) }
                }
                Lattice::King => down.abs().max(right.abs()) == 1,
                Lattice::Knight => (down * right).abs() == 2,
                lattice => unreachable!("lattice = {lattice:?} has no definition"),
            }
        })
    }

    pub fn edges(&self) -> Vec<[usize; 2]> {
        if let Some(edges) = &self.graph {
            return edges.iter().copied().filter(|[a, b]| a != b).collect();
        }
        let pairs = (0..self.cells.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        pairs.filter(|&[a, b]| self.is_adjacent(self.cells[a], self.cells[b])).collect()
    }
}
