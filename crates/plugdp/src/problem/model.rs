//! Validates a problem, and converts it to the hypergraph and the rule that have exactly its solutions.

use std::ops::RangeInclusive;
use std::sync::Arc;

use plugdp_core::constraint::CountRange;
use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::graph::{Hypergraph, Role, Vertex, compute_distances};
use plugdp_core::message;
use plugdp_core::plan::Order;
use plugdp_core::rule::{DistanceLowerBound, Rule};
use plugdp_core::runtime::cache::RuleCache;
use plugdp_core::runtime::memory::MemoryBudget;
use plugdp_core::runtime::settings::Settings;
use plugdp_core::value::{DegreeMetric, Factors};

use super::constraints::compile_constraints;
use super::definition::Problem;
use super::validation::validate_options;
use super::weight_scale::WeightScale;
use crate::board::{Board, Tiles, VertexIndex};
use crate::family::bit_bound::ONE_BIT;
use crate::family::descriptor::{RequiredVertices, RuleSource, SingleVertex, SolutionKind};
use crate::family::infeasibility::{Components, check_size_bounds, compute_reachable_sums};
use crate::family::registry::Family;
use crate::family::route::Route;
use crate::family::rule_spec::{RuleSpec, VertexTracking};
use crate::family::spec::ResolvedSpec;
use crate::family::view::ModelView;
use crate::plugs::Tabulation;
use crate::statistic::Statistic;
use crate::statistic::axis::Axis;

/// The limit on the sum of the vertex counts of all items.
const MAX_INCIDENCE_COUNT: usize = 1 << 25;

/// The peak memory of building the hypergraph and its plan, per vertex and per vertex of each item.
const BYTES_PER_VERTEX: usize = 76;
const BYTES_PER_INCIDENCE: usize = 20;

/// A validated problem, as a hypergraph whose items are edges or tile placements.
pub struct Model<'a> {
    pub family: Family,
    pub custom_rule: Option<Arc<dyn Rule>>,
    /// The move tables of a plug function.
    pub tabulation: Option<Arc<Tabulation>>,
    pub board: &'a Board,
    pub options: &'a ResolvedSpec,
    /// If it is set, a sweep omits the other edges, and their solutions. It is in ascending order.
    pub edge_subset: Option<Vec<u32>>,
    pub settings: &'a Settings,
    pub vertex_index: VertexIndex<'a>,
    pub graph: Hypergraph,
    /// The vertices at which paths must end: the only start and the only end, or consecutive pairs.
    pub terminals: Vec<Vertex>,
    pub route: Route,
    /// Whether a vertex with no edge can be a solution.
    pub allows_single_vertex: bool,
    /// Whether the rule reports where each component closes.
    pub tracks_components: bool,
    /// If it does, the allowed numbers of components.
    pub component_range: CountRange,
    /// A range that contains the number of components of every solution.
    pub(super) component_counts: RangeInclusive<usize>,
    /// Why no solution meets the options on components, if simple arithmetic shows that.
    pub component_infeasibility: Option<String>,
    /// What a count tabulates.
    pub statistics: &'a [Statistic],
    /// Present if the weight is tabulated or bounded.
    pub weight_scale: Option<WeightScale>,
    /// Present if a solution counts as a product.
    pub factors: Option<Factors>,
    /// The possible vertex counts of an item, in ascending order.
    item_areas: Vec<usize>,
    /// The name of each origin of the constraints of `graph`.
    pub(super) constraint_names: Vec<String>,
    /// An order that suits the constraints better than its estimated cost shows. It is used if its states can be packed.
    pub(super) preferred_order: Option<Order>,
    /// An upper bound on the memory of the model and its plan.
    pub bytes: usize,
}

impl<'a> Model<'a> {
    /// If the tile areas cannot sum to the board's area, there is no solution, and the placements are omitted.
    pub fn new(problem: &'a Problem) -> Result<Self> {
        Self::build(problem, false)
    }

    /// Makes no use of the board's area, so it also stands for other lengths of a strip.
    pub fn with_all_items(problem: &'a Problem) -> Result<Self> {
        Self::build(problem, true)
    }

    fn build(problem: &'a Problem, needs_all_items: bool) -> Result<Self> {
        validate_options(problem)?;
        let Problem { board, options, settings, .. } = problem;
        let descriptor = problem.family.descriptor();
        let vertex_index = VertexIndex::new(board)?;
        if options.no_nesting && !vertex_index.is_planar_embedding() {
            let message = message![
                Parameter::NoNesting,
                " needs a flat board: with a wrap, layers or crossing edges, a loop has no interior; \
                 remove it, or use an unwrapped square, hex, triangular, triangle or honeycomb board",
            ];
            return Err(Error::input(message).with_cause(Cause::InapplicableOption(Parameter::NoNesting)));
        }

        let vertex_count = vertex_index.vertex_count();
        let tiles = (descriptor.solution_kind == SolutionKind::Tiles)
            .then(|| options.tiles.clone().unwrap_or_default());
        let item_areas = tiles.as_ref().map_or(vec![2], Tiles::areas);
        let mut incidence_count = match &tiles {
            Some(tiles) => tiles.bound_placement_area(&vertex_index, options.fixed)?,
            None => 2 * vertex_index.max_edge_count(),
        };
        let omits_placements = tiles.is_some()
            && !needs_all_items
            && !compute_reachable_sums(&item_areas, vertex_count)[vertex_count];
        if omits_placements {
            incidence_count = 0;
        }
        if incidence_count > MAX_INCIDENCE_COUNT {
            return Err(Error::too_large(format!(
                "too large: these tiles fit on this board in too many ways: their placements have up to \
                 {incidence_count} cells, and the limit is {MAX_INCIDENCE_COUNT}; use a smaller board"
            )));
        }
        let bytes =
            board.estimate_bytes() + BYTES_PER_VERTEX * vertex_count + BYTES_PER_INCIDENCE * incidence_count;
        let budget = MemoryBudget::new(settings.memory, 0);
        let check_memory = |bytes, remedy: &str| {
            budget.check_memory(bytes, || {
                message![
                    format!("that is just to plan the sweep, so use {remedy}, or raise "),
                    Parameter::Memory
                ]
            })
        };
        check_memory(bytes, "a smaller board")?;

        let mut graph = Hypergraph::new(assign_roles(problem, &vertex_index)?);
        graph.is_directed = options.directed;
        graph.is_partitioned = descriptor.solution_kind == SolutionKind::Partition;
        let route = Route::resolve(options, &vertex_index)?;
        let mut terminals = locate_terminals(options, &route, &vertex_index)?;
        let mut allows_single_vertex = match descriptor.single_vertex {
            SingleVertex::Never => false,
            SingleVertex::OnRequest => options.min_size == Some(0) || (options.cover && vertex_count == 1),
            SingleVertex::IfWholeGraph => vertex_count == 1,
        };
        if let Some(tiles) = tiles {
            if !omits_placements {
                tiles.visit_placements(&vertex_index, options.fixed, |vertices| graph.add_item(vertices));
            }
        } else if route.is_single_vertex() {
            // The only such path is the vertex itself, so no edge is needed.
            graph.roles[route.starts[0] as usize] = Role::Required;
            terminals.clear();
            allows_single_vertex = true;
        } else if options.directed {
            vertex_index.graph_arcs().for_each(|(_, arc)| graph.add_item(&arc));
        } else {
            for edge in vertex_index.edges() {
                graph.add_item(&edge);
            }
        }
        mark_terminals(&mut graph.roles, &terminals, &vertex_index)?;
        route.mark_vertices(&mut graph, terminals[..2 * options.pairs.len()].as_chunks().0);

        let tabulation = match &problem.custom_rule {
            Some(rule) => rule.label_graph(problem, &vertex_index, &mut graph)?,
            None => None,
        };

        let mut model = Self {
            family: problem.family,
            custom_rule: None,
            bytes: bytes + tabulation.as_ref().map_or(0, |tabulation| tabulation.size_bytes),
            tabulation,
            board,
            options,
            edge_subset: None,
            settings,
            vertex_index,
            graph,
            terminals,
            route,
            allows_single_vertex,
            tracks_components: descriptor.solution_kind == SolutionKind::Partition
                || options.component_fugacity.is_some()
                || problem.statistics.contains(&Statistic::Components),
            component_range: (0..).into(),
            component_counts: 0..=usize::MAX,
            component_infeasibility: None,
            statistics: &problem.statistics,
            weight_scale: None,
            factors: None,
            item_areas,
            constraint_names: Vec::new(),
            preferred_order: None,
        };
        model.apply_component_options(needs_all_items)?;
        model.build_custom_rule(problem)?;
        model.validate_sweep()?;
        let compiled = compile_constraints(&model.as_view(), descriptor.solution_kind)?;
        model.graph.constraints = compiled.constraints;
        model.constraint_names = compiled.names;
        model.bytes += compiled.size_bytes;
        check_memory(
            model.bytes + model.estimate_propagation_bytes(),
            "a smaller board or fewer constraints",
        )?;
        model.apply_statistics()?;
        model.factors = model.build_factors(needs_all_items)?;
        Ok(model)
    }

    pub fn as_view(&self) -> ModelView<'_> {
        ModelView {
            board: self.board,
            options: self.options,
            vertex_index: &self.vertex_index,
            graph: &self.graph,
            terminals: &self.terminals,
            route: &self.route,
            allows_single_vertex: self.allows_single_vertex,
            tracks_components: self.tracks_components,
            component_counts: &self.component_counts,
            item_areas: &self.item_areas,
        }
    }

    pub fn solution_kind(&self) -> SolutionKind {
        self.family.descriptor().solution_kind
    }

    /// Whether a solution is a path with an end that is not fixed to one vertex.
    pub(super) fn has_free_end(&self) -> bool {
        self.family.descriptor().accepts(Parameter::Start) && self.terminals.len() < 2
    }

    pub fn is_bounded(&self) -> bool {
        self.options.is_bounded()
    }

    pub fn has_custom_rule(&self) -> bool {
        self.custom_rule.is_some()
    }

    pub fn build_rule(&self, tracking: VertexTracking) -> Arc<dyn Rule> {
        self.build_rule_for_subgraph(&self.graph, tracking)
    }

    /// The rule for `subgraph`, whose vertex numbering the rule's distance bound uses.
    pub fn build_rule_for_subgraph(&self, subgraph: &Hypergraph, tracking: VertexTracking) -> Arc<dyn Rule> {
        (self.select_rule(tracking).build)(self.compute_distance_bound(subgraph))
    }

    fn select_rule(&self, tracking: VertexTracking) -> RuleSpec {
        // A constraint on a vertex, or its weight, needs to know whether it is used.
        let weighs_vertices = (self.weight_scale.is_some() && self.board.has_cell_weights())
            || self.factors.as_ref().is_some_and(|factors| !factors.vertices.is_empty());
        let tracking = if weighs_vertices || self.graph.has_vertex_constraints() {
            VertexTracking::Exact
        } else {
            tracking
        };
        let spec = match self.family.descriptor().rule {
            RuleSource::BuiltIn(select_rule) => select_rule(&self.as_view(), tracking),
            RuleSource::Custom => RuleSpec::from_custom(
                self.custom_rule.clone().expect("`validate_options` checked `custom_rule`"),
            ),
        };
        if !self.tracks_components {
            return spec;
        }
        let plural_noun = if self.solution_kind().has_paths() { "loops" } else { "components" };
        spec.count_components(&self.component_range, plural_noun)
    }

    /// The landmark is the last terminal, or else the last vertex, because a sweep is likely to end near it.
    fn compute_distance_bound(&self, graph: &Hypergraph) -> DistanceLowerBound {
        let mut vertices = 0..graph.roles.len() as Vertex;
        let is_terminal = |&vertex: &Vertex| matches!(graph.roles[vertex as usize], Role::Terminal(_));
        let terminals = Vec::from_iter(vertices.clone().filter(is_terminal));
        let distances = match terminals.last().copied().or(vertices.next_back()) {
            Some(landmark) if self.is_bounded() => compute_distances(&graph.neighbours(), landmark),
            _ => Vec::new(),
        };
        DistanceLowerBound { distances, terminals }
    }

    /// The metric whose degree is the size of a solution.
    pub(super) fn get_size_metric(&self) -> DegreeMetric {
        match self.solution_kind() {
            SolutionKind::Vertices => DegreeMetric::Vertices,
            SolutionKind::Partition => DegreeMetric::Components,
            _ => DegreeMetric::Items,
        }
    }

    pub fn compute_size_bounds(&self) -> Axis {
        let view = self.as_view();
        (self.family.descriptor().size_range)(&view).into_axis(&view, self.get_size_metric())
    }

    /// `subgraph` has at most 2 to this power solutions. For a custom rule, this is only an estimate.
    pub fn compute_bit_bound(&self, subgraph: &Hypergraph) -> u64 {
        (self.family.descriptor().bit_bound)(subgraph, &self.as_view()).div_ceil(ONE_BIT)
    }

    /// The first reason found why there is no solution, as a sentence.
    pub fn find_infeasibility_reason(&self) -> Option<String> {
        if self.graph.required_vertices().next().is_some() {
            let reason =
                (self.family.descriptor().find_infeasibility)(&self.as_view(), &Components::new(&self.graph));
            if reason.is_some() {
                return reason;
            }
        }
        check_size_bounds(&self.compute_size_bounds())
            .or_else(|| self.component_infeasibility.clone())
            .or_else(|| self.weight_scale.as_ref()?.infeasibility.clone())
            .or_else(|| self.find_contradiction())
    }
}

impl Problem {
    /// The cache entries for the rule of `model`. A custom rule without a key has none.
    pub(crate) fn get_rule_cache(&self, model: &Model, tracking: VertexTracking) -> Option<RuleCache> {
        let cache = self.cache.as_ref()?;
        Some(cache.for_rule(model.select_rule(tracking).key?))
    }
}

fn assign_roles(problem: &Problem, vertex_index: &VertexIndex) -> Result<Vec<Role>> {
    let options = &problem.options;
    let requires_all = match problem.family.descriptor().required_vertices {
        RequiredVertices::Filter => options.cover,
        RequiredVertices::All => true,
        RequiredVertices::Terminals => options.cover || options.require.is_empty(),
    };
    let mut roles =
        vec![if requires_all { Role::Required } else { Role::Optional }; vertex_index.vertex_count()];
    for &cell in &options.require {
        roles[vertex_index.resolve_vertex(cell, "the required cell")? as usize] = Role::Required;
    }
    Ok(roles)
}

fn locate_terminals(
    options: &ResolvedSpec,
    route: &Route,
    vertex_index: &VertexIndex,
) -> Result<Vec<Vertex>> {
    let paired =
        options.pairs.iter().flatten().map(|&cell| vertex_index.resolve_vertex(cell, "the terminal"));
    route.terminals().map(Ok).chain(paired).collect()
}

fn mark_terminals(roles: &mut [Role], terminals: &[Vertex], vertex_index: &VertexIndex) -> Result<()> {
    for (index, &terminal) in terminals.iter().enumerate() {
        let role = &mut roles[terminal as usize];
        if matches!(role, Role::Terminal(_)) {
            let cell = vertex_index.format_vertex(terminal);
            let message = format!("{cell} is a terminal twice; use a different cell for each terminal");
            return Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::Pairs)));
        }
        *role = Role::Terminal((index / 2) as u8);
    }
    Ok(())
}
