//! Tests of back-end selection and the driver loop, on grid graphs.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::backend_selection::{BackendSelector, SelectionParameters};
use super::driver::{SweepOutcome, run_schedule};
use super::request::SweepRequest;
use crate::error::Cause;
use crate::graph::{Hypergraph, Role};
use crate::hashed::{self, HashedParameters};
use crate::plan::{CostModel, Crossings, Order, Plan};
use crate::rule::{DistanceLowerBound, Independent, PathOrCycle, Rule};
use crate::runtime::cache::Cache;
use crate::runtime::settings::{Settings, Sweep};
use crate::value::BigCount;

struct Fixture {
    plan: Plan,
    rule: Arc<dyn Rule>,
    settings: Settings,
}

impl Fixture {
    /// A square grid of `side` vertices a side, swept by rows.
    fn new(side: u32, rule: Arc<dyn Rule>) -> Self {
        let vertex_count = side * side;
        let mut graph = Hypergraph::new(vec![Role::Optional; vertex_count as usize]);
        for vertex in 0..vertex_count {
            if vertex % side + 1 < side {
                graph.add_item(&[vertex, vertex + 1]);
            }
            if vertex + side < vertex_count {
                graph.add_item(&[vertex, vertex + side]);
            }
        }
        let get_sort_key = |vertex: u32| i64::from(vertex % side * side) - i64::from(vertex / side);
        let order = Order {
            vertices: (0..vertex_count).collect(),
            frontier_sort_keys: (0..vertex_count).map(get_sort_key).collect(),
            line_starts: (0..side).map(|row| row * side).collect(),
        };
        let order = Plan::select_order(&graph, [order].into_iter(), 64, CostModel::default()).unwrap();
        Self { plan: order.into_plan(&graph, false, 64).unwrap(), rule, settings: Settings::default() }
    }

    fn cycles(side: u32) -> Self {
        let lower_bound = DistanceLowerBound { distances: Vec::new(), terminals: Vec::new() };
        Self::new(side, Arc::new(PathOrCycle::cycle(false, lower_bound)))
    }

    fn request(&self) -> SweepRequest<'_> {
        SweepRequest::new(&self.plan, &self.rule, &self.settings, 0)
    }

    fn with_selector<T>(&self, has_degree_bound: bool, work: impl FnOnce(BackendSelector) -> T) -> T {
        self.request()
            .with_context(&BigCount, |context| work(BackendSelector::new(context, has_degree_bound)))
    }

    fn select_backend(&self, parameters: SelectionParameters) -> Sweep {
        self.with_selector(false, |mut selector| {
            selector.parameters = parameters;
            let backend = selector.select_backend().unwrap();
            assert_eq!(selector.predict_backend(), backend);
            backend
        })
    }
}

#[test]
fn select_backend_hashes_only_wide_linked_plans_with_distant_crossings() {
    let parameters = |max_nonplanar_block_width| SelectionParameters {
        max_nonplanar_block_width,
        ..SelectionParameters::default()
    };
    let mut cycles = Fixture::cycles(6);
    assert!(cycles.plan.is_planar());
    assert_eq!(cycles.select_backend(parameters(5)), Sweep::Block);
    cycles.plan.crossings = Crossings::Local;
    assert_eq!(cycles.select_backend(parameters(5)), Sweep::Block);
    cycles.plan.crossings = Crossings::Distant;
    assert_eq!(cycles.select_backend(parameters(5)), Sweep::Hashed);
    assert_eq!(cycles.select_backend(parameters(6)), Sweep::Block);

    // A plan with one line comes from a search, and has the higher threshold.
    cycles.plan.line_starts.truncate(1);
    assert_eq!(cycles.select_backend(parameters(5)), Sweep::Block);

    let mut independent_sets = Fixture::new(6, Arc::new(Independent));
    independent_sets.plan.crossings = Crossings::Distant;
    assert_eq!(independent_sets.select_backend(parameters(5)), Sweep::Block);
}

#[test]
fn select_backend_hashes_large_steps_unless_forced() {
    let parameters =
        |max_block_sites| SelectionParameters { max_block_sites, ..SelectionParameters::default() };
    let mut cycles = Fixture::cycles(6);
    assert_eq!(cycles.select_backend(parameters(3)), Sweep::Block);
    assert_eq!(cycles.select_backend(parameters(2)), Sweep::Hashed);
    cycles.settings.sweep = Some(Sweep::Block);
    assert_eq!(cycles.select_backend(parameters(2)), Sweep::Block);
    cycles.settings.sweep = Some(Sweep::Hashed);
    assert_eq!(cycles.select_backend(parameters(3)), Sweep::Hashed);
}

#[test]
fn select_backend_rejects_a_lower_bound_above_the_memory_limit() {
    let mut fixture = Fixture::cycles(30);
    fixture.settings.memory = Some(64 << 20);
    let error = fixture.with_selector(false, |selector| selector.select_backend()).unwrap_err();
    let Cause::MemoryLimit { limit_bytes, required_bytes } = error.cause() else { panic!("{error}") };
    assert_eq!(limit_bytes, 64 << 20);
    // Any even subset of the 30 edges below the first row can occur, and a value takes 8 bytes.
    assert!(required_bytes >= 8 << 29, "{error}");
}

#[test]
fn pruned_state_limit_requires_a_degree_bound_and_follows_the_forced_backend() {
    let mut cycles = Fixture::cycles(10);
    let get_limit = |cycles: &Fixture, has_degree_bound| {
        cycles.with_selector(has_degree_bound, |selector| selector.pruned_state_limit())
    };
    assert_eq!(get_limit(&cycles, false), None);
    assert!((100..100_000).contains(&get_limit(&cycles, true).unwrap()));
    cycles.settings.sweep = Some(Sweep::Hashed);
    assert_eq!(get_limit(&cycles, true), Some(usize::MAX));
    cycles.settings.sweep = Some(Sweep::Block);
    assert_eq!(get_limit(&cycles, true), None);
}

#[test]
fn small_layer_state_limit_applies_to_narrow_plans_without_cached_programs() {
    let get_limit = |request: SweepRequest| {
        request
            .with_context(&BigCount, |context| BackendSelector::new(context, false).small_layer_state_limit())
    };
    assert_eq!(get_limit(Fixture::cycles(9).request()), None);

    let cycles = Fixture::cycles(8);
    let expected = Some(SelectionParameters::default().max_small_states);
    let cache = Cache::default().for_rule("cycles".into());
    let cached_request = SweepRequest { cache: Some(&cache), ..cycles.request() };
    assert_eq!(get_limit(cached_request), expected);
    assert_eq!(get_limit(cached_request), None);
    assert_eq!(get_limit(cycles.request()), expected);
}

/// The number of cycles on a 6x6 grid, or `None` if a layer exceeds `max_states`.
fn count_cycles(parameters: HashedParameters, max_states: usize) -> Option<u64> {
    let mut cycles = Fixture::cycles(6);
    cycles.settings.threads = 3.try_into().ok();
    cycles.request().with_context(&BigCount, |context| {
        let backend = hashed::new_backend(context, &BigCount, None, parameters).unwrap();
        let mut count = 0;
        let outcome = run_schedule(context, backend, Some(max_states), &mut |states| {
            count = states.iter().filter(|state| context.rule.accepts(state.0)).map(|state| state.1[0]).sum();
            ControlFlow::Break(())
        });
        assert_eq!(context.runtime.reserved_bytes(), 0);
        (outcome.unwrap() == SweepOutcome::Completed).then_some(count)
    })
}

#[test]
fn hashed_sweep_is_independent_of_its_parameters_and_releases_its_memory() {
    let fine_grained = HashedParameters {
        max_window_steps: 2,
        states_per_shard: 4,
        memory_check_interval: 3,
        transition_cache_bytes: 0,
        transition_cache_divisor: usize::MAX,
        ..HashedParameters::default()
    };
    for parameters in [HashedParameters::default(), fine_grained] {
        // OEIS A140517.
        assert_eq!(count_cycles(parameters, usize::MAX), Some(1_222_363));
        assert_eq!(count_cycles(parameters, 10), None);
    }
}
