//! Translates the options that constrain a problem into count and table constraints on its hypergraph.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use plugdp_core::constraint::{Condition, Constraint, CountRange, Variable};
use plugdp_core::csr::CsrLists;
use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::graph::Vertex;
use plugdp_core::message;

use super::tile_counts::Placements;
use crate::board::Place;
use crate::constraint::{Scope, parse_each};
use crate::family::descriptor::SolutionKind;
use crate::family::view::ModelView;

/// The limit on the sum of the variable counts of all constraints.
const MAX_VARIABLE_COUNT: usize = 1 << 23;

/// The limit on the size of the automaton of a count: its variables times the largest bound in its range.
const MAX_AUTOMATON_SIZE: usize = 1 << 22;

/// A constraint on the edges of a set of cells becomes a table of all their assignments.
const MAX_EXPANDED_CELL_COUNT: usize = 16;

/// The peak memory of a variable, while the plan is built.
pub const BYTES_PER_VARIABLE: usize = 120;

/// What a listed constraint adds to that: its text, its name, and checks that no other step shares.
const BYTES_PER_LISTED_CONSTRAINT: usize = 1200;

#[derive(Default)]
pub struct CompiledConstraints {
    pub constraints: Vec<Constraint>,
    /// The name of each [`Constraint::origin`].
    pub names: Vec<String>,
    pub size_bytes: usize,
}

/// Compiles the constraints among the options of `model`, whose solutions are of `kind`.
pub fn compile_constraints(model: &ModelView, kind: SolutionKind) -> Result<CompiledConstraints> {
    let options = model.options;
    if options.find_constraint_option().is_none() {
        return Ok(CompiledConstraints::default());
    }
    let mut builder = ConstraintBuilder::new(model, kind);
    builder.compiled.size_bytes = BYTES_PER_LISTED_CONSTRAINT * options.constraints.len();
    for &cell in &options.forbid {
        let vertex = model.vertex_index.resolve_vertex(cell, "the forbidden cell")?;
        builder.start_option(format!("the forbidden cell {}", builder.format_cell(cell)?));
        builder.add(&[vertex], &[], Condition::Count(0.into()))?;
    }
    let edge_options =
        [("required", &options.require_edge, (1..).into()), ("forbidden", &options.forbid_edge, 0.into())];
    for (adjective, edges, range) in edge_options {
        for &edge in edges {
            let endpoints = builder.resolve_edge(edge)?;
            builder.start_option(format!("the {adjective} edge {}", builder.format_edge(edge)?));
            builder.add(&[], &[endpoints], Condition::Count(CountRange::clone(&range)))?;
        }
    }
    for text in &options.each {
        let (scope, range) = parse_each(text)?;
        builder.start_option(format!("each {scope}={range}"));
        builder.add_scope(scope, &Condition::Count(range))?;
    }
    if !options.tile_count.is_empty() {
        let placements = Placements::new(model);
        for text in &options.tile_count {
            let (variables, range) = placements.parse_count(text)?;
            builder.start_option(format!("the tile count {text}"));
            builder.push(variables, Condition::Count(range))?;
        }
    }
    if options.induced {
        builder.start_option("being induced".into());
        if options.separates_components() { builder.forbid_local_chords()? } else { builder.add_induced()? }
    }
    for (index, constraint) in options.constraints.iter().enumerate() {
        builder.start_option(constraint.get_name(index));
        builder.add_listed(constraint).map_err(|error| error.in_file(constraint.get_name(index)))?;
    }
    Ok(builder.compiled)
}

struct ConstraintBuilder<'a> {
    model: &'a ModelView<'a>,
    kind: SolutionKind,
    /// The distinct neighbours of each vertex on the board, in ascending order.
    neighbours: CsrLists,
    items_by_vertex: CsrLists,
    /// Equal conditions share their memory.
    conditions: HashSet<Arc<Condition>>,
    variable_count: usize,
    compiled: CompiledConstraints,
}

impl<'a> ConstraintBuilder<'a> {
    fn new(model: &'a ModelView<'a>, kind: SolutionKind) -> Self {
        let vertex_count = model.graph.roles.len();
        let edges = model.vertex_index.edges();
        let arcs = edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
        let memberships = model
            .graph
            .items()
            .zip(0..)
            .flat_map(|(members, item)| members.iter().map(move |&vertex| [vertex, item]));
        Self {
            model,
            kind,
            neighbours: CsrLists::from_pairs(vertex_count, arcs).to_deduplicated(),
            items_by_vertex: CsrLists::from_pairs(vertex_count, memberships),
            conditions: HashSet::default(),
            variable_count: 0,
            compiled: CompiledConstraints::default(),
        }
    }

    /// The following constraints have this `name` in messages.
    fn start_option(&mut self, name: String) {
        self.compiled.names.push(name);
    }

    fn format_cell(&self, place: Place) -> Result<String> {
        let board = self.model.board;
        let cell = board.resolve_place(place, "the cell")?;
        Ok(board.graph().map_or_else(|| cell.to_string(), |graph| format!("`{}`", graph.name(cell))))
    }

    fn format_edge(&self, [a, b]: [Place; 2]) -> Result<String> {
        Ok(format!("{}:{}", self.format_cell(a)?, self.format_cell(b)?))
    }

    fn resolve_edge(&self, edge: [Place; 2]) -> Result<[Vertex; 2]> {
        let a = self.model.vertex_index.resolve_vertex(edge[0], "the endpoint")?;
        let b = self.model.vertex_index.resolve_vertex(edge[1], "the endpoint")?;
        if self.neighbours.get(a as usize).binary_search(&b).is_err() {
            return Err(Error::input(format!(
                "there is no edge {}; give two neighbouring cells",
                self.format_edge(edge)?
            )));
        }
        // A path that ends where it starts has no items, so the board decides then.
        let has_arc = || {
            self.list_items([a, b]).next().is_some()
                || self.model.vertex_index.graph_arcs().any(|(_, arc)| arc == [a, b])
        };
        if self.model.graph.is_directed && !has_arc() {
            return Err(Error::input(format!(
                "there is no edge {}, only the reverse; swap its endpoints",
                self.format_edge(edge)?
            )));
        }
        Ok([a, b])
    }

    /// The parallel edges between two vertices, or the tile placements that cover both.
    fn list_items(&self, [a, b]: [Vertex; 2]) -> impl Iterator<Item = u32> {
        let count_items = |vertex: Vertex| self.items_by_vertex.get(vertex as usize).len();
        let [fewer, more] = if count_items(a) <= count_items(b) { [a, b] } else { [b, a] };
        let items = self.items_by_vertex.get(fewer as usize).iter().copied();
        let graph = self.model.graph;
        items.filter(move |&item| {
            if graph.is_directed { graph.item(item) == [a, b] } else { graph.item(item).contains(&more) }
        })
    }

    fn add_scope(&mut self, scope: Scope, condition: &Condition) -> Result<()> {
        let ModelView { board, vertex_index, .. } = *self.model;
        let reject = |reason: &str| {
            let message = message![
                Parameter::Each.with_text(format!("{scope}=...")),
                format!(" needs {reason}; use "),
                Parameter::Constraints,
                " to list the cells or edges"
            ];
            Error::input(message).with_cause(Cause::InapplicableOption(Parameter::Each))
        };
        let [row_count, col_count, _] = board.sides();
        let window_lens = match scope {
            Scope::Degree | Scope::Neighborhood => {
                return (0..vertex_index.vertex_count() as Vertex).try_for_each(|vertex| {
                    let neighbours = self.neighbours.get(vertex as usize).iter().copied();
                    if scope == Scope::Degree {
                        let mut edges = Vec::from_iter(neighbours.clone().map(|other| [vertex, other]));
                        if self.model.graph.is_directed {
                            edges.extend(neighbours.map(|other| [other, vertex]));
                        }
                        self.add(&[], &edges, condition.clone())
                    } else {
                        self.add(&Vec::from_iter(neighbours.chain([vertex])), &[], condition.clone())
                    }
                });
            }
            Scope::Tile if self.kind != SolutionKind::Tiles => return Err(reject("the family `tiling`")),
            Scope::Tile => {
                let placements = Placements::new(self.model);
                return placements
                    .list_by_shape()
                    .try_for_each(|variables| self.push(variables, condition.clone()));
            }
            _ if board.graph().is_some() => return Err(reject("a board, and this is a graph")),
            Scope::Face => {
                let faces =
                    vertex_index.list_faces().ok_or_else(|| reject("a lattice whose edges do not cross"))?;
                return faces.iter().try_for_each(|face| self.add(&[], &list_sides(face), condition.clone()));
            }
            Scope::Window(row_count, col_count) => [row_count, col_count],
            Scope::Row => [1, col_count],
            Scope::Col => [row_count, 1],
        };
        vertex_index.list_windows(window_lens).try_for_each(|cells| self.add(&cells, &[], condition.clone()))
    }

    /// In a solution with one component, an edge between two used cells must be used.
    fn add_induced(&mut self) -> Result<()> {
        const UNUSED_EDGE_BETWEEN_USED_CELLS: u64 = 0b011;
        let rows = Vec::from_iter((0..8).filter(|&row| row != UNUSED_EDGE_BETWEEN_USED_CELLS));
        for (edge, item) in self.model.graph.items().zip(0..) {
            let variables = vec![Variable::Vertex(edge[0]), Variable::Vertex(edge[1]), Variable::Item(item)];
            self.push(variables, Condition::Table(rows.clone()))?;
        }
        Ok(())
    }

    /// The sweep rejects every unused edge within a path. These consequences let it do so a line earlier: a path skips
    /// two sides of each face, and adjacent terminals of one pair are joined.
    fn forbid_local_chords(&mut self) -> Result<()> {
        let ModelView { board, vertex_index, terminals, .. } = *self.model;
        let faces = board.graph().map_or_else(|| vertex_index.list_faces(), |_| None);
        for face in faces.into_iter().flatten() {
            self.add(&[], &list_sides(&face), Condition::Count((..=face.len() - 2).into()))?;
        }
        for &pair in terminals.as_chunks().0 {
            for item in Vec::from_iter(self.list_items(pair)) {
                self.push(vec![Variable::Item(item)], Condition::Count(1.into()))?;
            }
        }
        Ok(())
    }

    fn add_listed(&mut self, constraint: &crate::constraint::Constraint) -> Result<()> {
        let condition = constraint.parse_condition()?;
        let mut cells = Vec::new();
        let mut edges = Vec::new();
        let mut seen = HashSet::default();
        for &cell in &constraint.cells {
            let vertex = *cells.push_mut(self.model.vertex_index.resolve_vertex(cell, "the cell")?);
            if !seen.insert([vertex; 2]) {
                return Err(Error::input(format!(
                    "it has the cell {} twice; remove one",
                    self.format_cell(cell)?
                )));
            }
        }
        for &edge in &constraint.edges {
            let [a, b] = *edges.push_mut(self.resolve_edge(edge)?);
            if !seen.insert(if self.model.graph.is_directed { [a, b] } else { [a.min(b), a.max(b)] }) {
                return Err(Error::input(format!(
                    "it has the edge {} twice; remove one",
                    self.format_edge(edge)?
                )));
            }
        }
        self.add(&cells, &edges, condition)
    }

    /// Adds `condition` on `cells` and then `edges`. Each of several parallel edges counts.
    fn add(&mut self, cells: &[Vertex], edges: &[[Vertex; 2]], condition: Condition) -> Result<()> {
        if self.kind == SolutionKind::Vertices && !edges.is_empty() {
            return self.add_expanded(cells, edges, &condition);
        }
        // It stands for an edge that no item has, such as one that no tile covers.
        const UNUSED: Variable = Variable::Item(u32::MAX);
        let mut variables = Vec::from_iter(cells.iter().copied().map(Variable::Vertex));
        for &edge in edges {
            let first_index = variables.len();
            variables.extend(self.list_items(edge).map(Variable::Item));
            match (&condition, variables.len() - first_index) {
                (Condition::Count(_), _) | (_, 1) => {}
                (_, 0) => variables.push(UNUSED),
                _ => {
                    return Err(Error::input(
                        "`allowed` cannot have an edge that several parallel edges or tile placements share; use `count`",
                    ));
                }
            }
        }
        let constraint = Constraint { variables, condition: Arc::new(condition), origin: 0 };
        let Constraint { variables, condition, .. } =
            constraint.substitute(|variable| if variable == UNUSED { Err(false) } else { Ok(variable) });
        self.push(variables, Arc::unwrap_or_clone(condition))
    }

    /// In a set of cells, an edge is used if both its cells are. So `condition` becomes a table on the cells alone.
    fn add_expanded(&mut self, cells: &[Vertex], edges: &[[Vertex; 2]], condition: &Condition) -> Result<()> {
        let mut indices = HashMap::default();
        let mut variables = Vec::new();
        for &vertex in cells.iter().chain(edges.as_flattened()) {
            indices.entry(vertex).or_insert_with(|| {
                variables.push(Variable::Vertex(vertex));
                variables.len() - 1
            });
        }
        if variables.len() > MAX_EXPANDED_CELL_COUNT {
            return Err(Error::too_large(format!(
                "too large: in a family of cell sets, a constraint on edges may involve {MAX_EXPANDED_CELL_COUNT} cells, \
                 and {} involves {}; constrain the cells instead",
                self.compiled.names[self.compiled.names.len() - 1],
                variables.len()
            )));
        }
        // For each cell and edge, the cells that it needs and how many times it counts.
        let cell_terms = cells.iter().map(|vertex| (1 << indices[vertex], 1));
        let edge_terms = edges
            .iter()
            .map(|edge| (1 << indices[&edge[0]] | 1 << indices[&edge[1]], self.list_items(*edge).count()));
        let terms: Vec<(u64, usize)> = cell_terms.chain(edge_terms).collect();
        let allowed_rows: HashSet<u64> = if let Condition::Table(rows) = condition {
            rows.iter().copied().collect()
        } else {
            HashSet::default()
        };
        let is_allowed = |&row: &u64| {
            let true_terms = terms.iter().enumerate().filter(|(_, (mask, _))| row & mask == *mask);
            match condition {
                Condition::Count(range) => {
                    range.contains(true_terms.map(|(_, (_, multiplicity))| multiplicity).sum())
                }
                Condition::Table(_) => allowed_rows.contains(&true_terms.map(|(index, _)| 1 << index).sum()),
            }
        };
        let rows = (0..1 << variables.len()).filter(is_allowed).collect();
        self.push(variables, Condition::Table(rows))
    }

    /// Adds a constraint of the current option.
    fn push(&mut self, variables: Vec<Variable>, condition: Condition) -> Result<()> {
        let origin = self.compiled.names.len() - 1;
        let name = &self.compiled.names[origin];
        self.variable_count += variables.len().max(1);
        if self.variable_count > MAX_VARIABLE_COUNT {
            return Err(Error::too_large(format!(
                "too large: the constraints may have {MAX_VARIABLE_COUNT} cells and edges in total, and {name} exceeds that; use a smaller board"
            )));
        }
        if let Condition::Count(range) = &condition
            && variables.len() * range.find_threshold(variables.len()) > MAX_AUTOMATON_SIZE
        {
            return Err(Error::too_large(format!(
                "too large: {name} counts {} cells and edges, and that times its largest bound may be {MAX_AUTOMATON_SIZE}; \
                 split it, or bound the size of the solution instead",
                variables.len()
            )));
        }
        self.compiled.size_bytes += BYTES_PER_VARIABLE * variables.len();
        let condition = self.conditions.get(&condition).cloned().unwrap_or_else(|| Arc::new(condition));
        self.conditions.insert(condition.clone());
        self.compiled.constraints.push(Constraint { variables, condition, origin: origin as u32 });
        Ok(())
    }
}

/// The edges around `face`.
fn list_sides(face: &[Vertex]) -> Vec<[Vertex; 2]> {
    face.iter().zip(face.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]).collect()
}
