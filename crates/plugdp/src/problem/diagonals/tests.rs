use plugdp_core::sweep::{SweepRequest, sum_accepted};
use plugdp_core::value::BigCount;

use super::*;
use crate::family::rule_spec::VertexTracking;
use crate::{Board, Lattice, Problem, Settings, Sweep, Wrap};
use crate::{coloring, connected, cycle, forest, independent, loops, matching, path, tiling, tree};

fn has_diagonal_plan(problem: &Problem) -> bool {
    let model = Model::new(problem).unwrap();
    let plan = model.plan(&*model.build_rule(VertexTracking::Approximate), None).unwrap();
    !model.vertex_index.line_orders().any(|order| order.vertices == plan.order.vertices)
}

#[test]
fn plan_follows_diagonals_only_where_they_have_fewer_states() {
    let square = |side| Board::new(side, side);
    for (name, problem, expected) in [
        ("matchings", matching(square(23)), true),
        ("triangular matchings", matching(square(20).lattice(Lattice::Triangular)), true),
        ("triangular tours", cycle(square(14).lattice(Lattice::Triangular)).cover(), true),
        ("dominoes", tiling(square(26)), true),
        ("forests", forest(square(13)), true),
        ("connected subgraphs", connected(square(13)), true),
        ("a small board", matching(square(10)), false),
        ("a long board", matching(Board::new(18, 200)), false),
        ("a cylinder", matching(square(20).wrap(Wrap::Cols)), false),
        ("hexagonal cells", matching(square(20).lattice(Lattice::Hex)), false),
        ("independent sets", independent(square(30)), false),
        ("colorings", coloring(square(20)).colors(3), false),
        ("Hamiltonian cycles", cycle(square(20)).cover(), false),
        ("Hamiltonian corner paths", path(square(17)).cover().start((0, 0)).end((16, 16)), false),
        ("loop covers", loops(square(22)).cover(), false),
    ] {
        assert_eq!(has_diagonal_plan(&problem), expected, "{name}");
    }
}

#[test]
fn measure_crops_rejects_a_rule_that_detects_nesting() {
    for (problem, expected) in
        [(loops(Board::new(6, 6)), true), (loops(Board::new(6, 6)).no_nesting(), false)]
    {
        let model = Model::new(&problem).unwrap();
        let rule = &*model.build_rule(VertexTracking::Approximate);
        let selector =
            DiagonalSelector { model: &model, graph: &model.graph, rule, parameters: Default::default() };
        let order = model.vertex_index.line_orders().next().unwrap();
        assert_eq!(selector.measure_crops([&order, &order], 4, 1e4).is_some(), expected);
    }
}

#[test]
fn plan_from_order_restores_the_measured_costs() {
    let problem = matching(Board::new(23, 23));
    let model = Model::new(&problem).unwrap();
    let rule = &*model.build_rule(VertexTracking::Approximate);
    let plan = model.plan(rule, None).unwrap();
    assert_eq!(model.plan_from_order(rule, plan.order.clone()).unwrap().costs, plan.costs);
}

/// The counts of small boards, which take line orders, are tested against a brute force.
#[test]
fn diagonal_orders_give_the_counts_of_line_orders() {
    let families: [fn(Board) -> Problem; 6] = [matching, independent, forest, connected, tree, cycle];
    let lattices = [Lattice::Square, Lattice::Triangular, Lattice::Hex, Lattice::Honeycomb];
    let map = Board::parse("....#\n.#...\n.....\n...#.\n").unwrap();
    let boards =
        lattices.map(|lattice| Board::new(3, 4).lattice(lattice)).into_iter().chain([Board::new(5, 5), map]);
    let settings = Settings { sweep: Some(Sweep::Block), ..Settings::default() };
    for (board_index, board) in boards.enumerate() {
        for (family_index, family) in families.iter().enumerate() {
            let problem = family(board.clone());
            let expected = problem.count().unwrap();
            let model = Model::new(&problem).unwrap();
            let rule = model.build_rule(VertexTracking::Approximate);
            for order in model.vertex_index.diagonal_orders(1).chain(model.vertex_index.diagonal_orders(2)) {
                let plan = model.plan_from_order(&*rule, order).unwrap();
                let actual = sum_accepted(SweepRequest::new(&plan, &rule, &settings, 0), &BigCount).unwrap();
                assert_eq!(actual, expected, "board_index = {board_index}, family_index = {family_index}");
            }
        }
    }
}
