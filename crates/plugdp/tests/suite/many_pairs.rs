//! The orders that `links` takes with three pairs or more.

use plugdp::{Board, Cell, Graph, Lattice, Problem, Sweep, Wrap, links, matching};

use crate::settings_for_sweep;

#[test]
fn order_minimizes_the_open_pairs() {
    for is_vertical in [false, true] {
        let to_cell = |along, across| if is_vertical { (along, across) } else { (across, along) };
        let pair = |problem: Problem, across| problem.pair(to_cell(1, across), to_cell(7, across));
        let order = [1, 4, 7].into_iter().fold(links(Board::new(9, 9)), pair).order().unwrap();
        assert_eq!(order[0].col == order[1].col, is_vertical);
    }
}

#[test]
fn terminals_do_not_widen_the_order() {
    let hole = (4..20).flat_map(|row| (4..20).map(move |col| (row, col)));
    let ring = links(hole.fold(Board::new(24, 24), Board::block));
    let terminals = [4, 10, 16]
        .into_iter()
        .flat_map(|offset| [(1, offset), (21, offset), (offset + 2, 1), (offset + 2, 21)]);
    let problem = terminals.fold(ring, |problem, (row, col)| problem.pair((row, col), (row + 1, col + 1)));
    assert!(problem.plan(None, false).unwrap().width <= 10);
}

#[test]
fn diagonal_order_matches_the_count_on_the_graph() {
    let pairs = [[(1, 1), (5, 4)], [(2, 5), (6, 1)], [(1, 3), (4, 2)]].map(|pair| pair.map(Cell::from));
    let plain = Board::new(8, 8);
    let boards =
        [plain.clone().block((6, 4)), plain.clone().wrap(Wrap::Cols), plain.lattice(Lattice::Triangular)];
    let mut diagonal_count = 0;
    for board in boards {
        let problem = pairs.iter().fold(links(board.clone()), |problem, &[a, b]| problem.pair(a, b));
        let order = problem.order().unwrap();
        diagonal_count += usize::from(
            order.array_windows().any(|[a, b]| [a.row.abs_diff(b.row), a.col.abs_diff(b.col)] == [1, 1]),
        );

        let graph = Graph::from_edges(
            matching(board).heat().unwrap().unwrap().edges.iter().map(|&([a, b], _)| (a, b)),
        );
        let vertex = |cell: Cell| graph.vertex(&cell.to_string()).unwrap();
        let on_graph = pairs
            .iter()
            .fold(links(graph.clone().into()), |problem, &[a, b]| problem.pair(vertex(a), vertex(b)));
        let expected = on_graph.count().unwrap();
        for sweep in [Sweep::Block, Sweep::Hashed] {
            assert_eq!(problem.clone().settings(settings_for_sweep(sweep)).count().unwrap(), expected);
        }
    }
    assert!(diagonal_count >= 2, "only {diagonal_count} of the orders are diagonal");
}
