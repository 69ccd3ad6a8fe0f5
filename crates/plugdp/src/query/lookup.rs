//! Looks up one solution without enumerating the others, and the weights of its parts.

use std::ops::ControlFlow;
use std::sync::Arc;

use ethnum::I256;
use foldhash::{HashMap, HashSet};
use plugdp_core::backward::{Selection, with_backward_table};
use plugdp_core::error::Result;
use plugdp_core::graph::{Role, Vertex};
use plugdp_core::solutions;
use plugdp_core::sweep::SweepRequest;
use plugdp_core::value::{MaxPlus, RoundUpFloat};

use super::decode::SolutionDecoder;
use super::fixed_choices::FixedChoices;
use crate::board::{Board, Cell};
use crate::family::descriptor::{RequiredVertices, SolutionKind};
use crate::family::rule_spec::VertexTracking;
use crate::problem::{Model, Problem};
use crate::solution::Solution;
use crate::weight::Weight;

impl Problem {
    /// The solution that has the cells, edges, tiles and colors of `candidate` in any order, if there is one. Its weight
    /// and order are this problem's. Only the choices of `candidate` are swept.
    ///
    /// ```
    /// # use plugdp::*;
    /// let square = cycle(Board::new(2, 2)).list(1)?.remove(0);
    /// assert_eq!(cycle(Board::new(40, 40)).find_solution(&square)?, Some(square.clone()));
    /// assert_eq!(cycle(Board::new(4, 4)).cover().find_solution(&square)?, None);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::best`].
    pub fn find_solution(&self, candidate: &Solution) -> Result<Option<Solution>> {
        let full_model = Model::new(self)?;
        let decoder = SolutionDecoder::new(&full_model)?;
        let is_candidate = |solution: &Solution| canonicalize(solution) == canonicalize(candidate);
        if let Some(color_count) = self.options.colors {
            return Ok(find_coloring(&full_model, &decoder, candidate, color_count).filter(is_candidate));
        }
        let cells = HashSet::from_iter(&candidate.cells);
        let is_used = Vec::from_iter(decoder.cells.iter().map(|cell| cells.contains(cell)));
        let items = select_items(&full_model, &decoder, candidate, &is_used);
        if let Some(rule) = &full_model.custom_rule {
            let find_in = |problem: &Self| {
                let rule = FixedChoices::new(&full_model, rule.clone(), candidate);
                problem.find_custom_solution(rule, &items).map(|solution| solution.filter(is_candidate))
            };
            let solution = find_in(self)?;
            // Solutions that look alike may differ in the weights of their moves.
            let has_other_weight =
                solution.as_ref().is_some_and(|solution| solution.weight != candidate.weight);
            if has_other_weight
                && full_model.weight_scale.as_ref().is_none_or(|scale| scale.allows(candidate.weight))
            {
                let bounded = self.clone().min_weight(candidate.weight).max_weight(candidate.weight);
                return Ok(find_in(&bounded).ok().flatten().or(solution));
            }
            return Ok(solution);
        }
        if full_model.has_forbidden_chord(&items) {
            return Ok(None);
        }

        let mut model = Model::new(self)?;
        // The scale has the indices of the full graph, so the weight is checked afterwards.
        let weight_scale = model.weight_scale.take();
        model.graph = full_model.graph.select_items(&items);
        // Required vertices prune the sweep, but as terminals they would change the solutions.
        if self.family.descriptor().required_vertices != RequiredVertices::Terminals {
            for (role, &is_used) in model.graph.roles.iter_mut().zip(&is_used) {
                if is_used && *role == Role::Optional {
                    *role = Role::Required;
                }
            }
        }
        if model.find_infeasibility_reason().is_some() {
            return Ok(None);
        }

        // If `candidate` is a solution, it is the unique maximum of these scores.
        let vertex_scores =
            Vec::from_iter(is_used.iter().map(|&is_used| I256::new(if is_used { 1 } else { -1 })));
        let is_vertex_set = model.solution_kind() == SolutionKind::Vertices;
        let item_scores = vec![I256::ONE; if is_vertex_set { 0 } else { items.len() }];
        let rule = model.build_rule(VertexTracking::Exact);
        let plan = model.plan(&*rule, None)?;
        let score = MaxPlus {
            plan: &plan,
            vertex_weights: &vertex_scores,
            item_weights: &item_scores,
            label_weights: &[],
            component_weight: I256::ZERO,
            limb_count: 1,
        };
        let request = SweepRequest::new(&plan, &rule, &self.settings, full_model.bytes + model.bytes);
        let mut best = None;
        with_backward_table(
            request,
            &score,
            model.build_bound_layout()?.map(|layout| layout.into_filter()).as_ref(),
            |table| {
                solutions::find_top_k(table, &score, 1, &mut |selection| {
                    let items = selection.items.iter().map(|&index| items[index as usize]).collect();
                    best = Some(decoder.decode(&Selection { items, ..selection.clone() }));
                    ControlFlow::Continue(0)
                })
            },
        )?;
        let best = best.filter(|best| weight_scale.is_none_or(|scale| scale.allows(best.weight)));
        Ok(best.filter(is_candidate))
    }

    /// A solution of `rule` with exactly `items`. A custom rule may depend on the edges that it does not choose.
    fn find_custom_solution(&self, rule: FixedChoices, items: &[u32]) -> Result<Option<Solution>> {
        let mut model = Model::new(self)?;
        model.graph.labels = (0..model.graph.roles.len() as u32).collect();
        model.custom_rule = Some(Arc::new(rule));
        model.fix_items(items);
        let mut solution = None;
        self.with_query_context(&model, VertexTracking::Exact, |context| {
            with_backward_table(context.request, &RoundUpFloat, context.degrees, |table| {
                solutions::enumerate_solutions(table, &mut |selection| {
                    solution = Some(context.decoder.decode(selection));
                    ControlFlow::Break(())
                })
            })
            .map(Some)
        })?;
        Ok(solution)
    }
}

impl Board {
    /// The weight of each of `solution.cells`. It is empty if the cells of this board have no weights.
    ///
    /// ```
    /// # use plugdp::*;
    /// let board = Board::new(1, 2).weight((0, 1), 7);
    /// let solution = path(board.clone()).list(1)?.remove(0);
    /// assert_eq!(board.collect_cell_weights(&solution)?, [0.into(), 7.into()]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the weight of a vertex is not a number.
    pub fn collect_cell_weights(&self, solution: &Solution) -> Result<Vec<Weight>> {
        if !self.has_cell_weights() {
            return Ok(Vec::new());
        }
        let get_weight = |cell: &Cell| match (self.cell_weights().get(*cell), self.graph()) {
            (None, Some(graph)) => graph.vertex_weight(cell.row, None),
            (weight, _) => Ok(weight.unwrap_or_default()),
        };
        solution.cells.iter().map(get_weight).collect()
    }

    /// The weight of each of `solution.edges`. It is empty if the edges of this board have no weights.
    ///
    /// ```
    /// # use plugdp::*;
    /// let board = Board::new(1, 2).edge_weight((0, 0), (0, 1), 5);
    /// let solution = path(board.clone()).list(1)?.remove(0);
    /// assert_eq!(board.collect_edge_weights(&solution)?, [5.into()]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the weight of an edge is not a number.
    pub fn collect_edge_weights(&self, solution: &Solution) -> Result<Vec<Weight>> {
        if !self.has_edge_weights() {
            return Ok(Vec::new());
        }
        if let Some(graph) = self.graph() {
            let parse_weight =
                |&id: &usize| graph.edge_attributes.weights.parse(id).map(Option::unwrap_or_default);
            return solution.edge_ids.iter().map(parse_weight).collect();
        }
        let get_weight = |&[a, b]: &[Cell; 2]| self.edge_weights().get(&[a.min(b), a.max(b)]).copied();
        Ok(solution.edges.iter().map(|edge| get_weight(edge).unwrap_or_default()).collect())
    }
}

/// The solution in which each open cell has its color in `candidate`, if those colors are valid.
fn find_coloring(
    model: &Model,
    decoder: &SolutionDecoder,
    candidate: &Solution,
    color_count: usize,
) -> Option<Solution> {
    let cell_colors = HashMap::from_iter(candidate.iter_colored_cells());
    let get_color = |cell| cell_colors.get(cell).copied().filter(|&color| color as usize <= color_count);
    let colors: Vec<u32> = decoder.cells.iter().map(get_color).collect::<Option<_>>()?;
    let is_proper = model.graph.items().all(|edge| colors[edge[0] as usize] != colors[edge[1] as usize]);
    if !is_proper || model.find_infeasibility_reason().is_some() {
        return None;
    }
    let vertices = Vec::from_iter(0..colors.len() as Vertex);
    let solution =
        decoder.decode(&Selection { vertices, items: Vec::new(), labels: (0..).zip(colors).collect() });
    model.weight_scale.as_ref().is_none_or(|scale| scale.allows(solution.weight)).then_some(solution)
}

/// The items of `model` that `candidate` chooses, or for a set of vertices, the edges between them.
fn select_items(
    model: &Model,
    decoder: &SolutionDecoder,
    candidate: &Solution,
    is_used: &[bool],
) -> Vec<u32> {
    let item_cells: HashSet<Vec<Cell>> = match model.solution_kind() {
        SolutionKind::Tiles => candidate.tiles.iter().map(|tile| to_sorted(tile)).collect(),
        _ => candidate.edges.iter().map(|edge| to_sorted(edge)).collect(),
    };
    let edge_ids = HashSet::from_iter(&candidate.edge_ids);
    let is_selected = |item: u32, members: &[Vertex]| {
        if !members.iter().all(|&vertex| is_used[vertex as usize]) {
            return false;
        }
        if model.solution_kind() == SolutionKind::Vertices {
            return true;
        }
        let cells = Vec::from_iter(members.iter().map(|&vertex| decoder.cells[vertex as usize]));
        item_cells.contains(&to_sorted(&cells))
            && (model.board.graph().is_none()
                || decoder.list_item_edges(item).all(|id| edge_ids.contains(&id)))
    };
    (0..)
        .zip(model.graph.items())
        .filter(|&(item, members)| is_selected(item, members))
        .map(|(item, _)| item)
        .collect()
}

/// `solution` without its weight, and with every list sorted.
fn canonicalize(solution: &Solution) -> Solution {
    let edges = Vec::from_iter(solution.edges.iter().map(|&[a, b]| [a.min(b), a.max(b)]));
    let tiles = Vec::from_iter(solution.tiles.iter().map(|tile| to_sorted(tile)));
    let colored_cells = to_sorted(&Vec::from_iter(solution.iter_colored_cells()));
    Solution {
        cells: to_sorted(&solution.cells),
        colors: colored_cells.into_iter().map(|(_, color)| color).collect(),
        edges: to_sorted(&edges),
        edge_ids: to_sorted(&solution.edge_ids),
        tiles: to_sorted(&tiles),
        ..Solution::default()
    }
}

fn to_sorted<T: Clone + Ord>(items: &[T]) -> Vec<T> {
    let mut sorted = items.to_vec();
    sorted.sort_unstable();
    sorted
}
