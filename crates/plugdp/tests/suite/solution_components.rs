//! The components of solutions, against a flood fill, and how pictures show them.

use std::collections::BTreeSet;

use plugdp::{Board, Cell, Family, Graph, Lattice, Problem, Solution, cells, coloring, forest, partition};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;

fn flood_components(case: &Case, solution: &Solution) -> BTreeSet<BTreeSet<Cell>> {
    let all_cells = Vec::from_iter(case.cells.iter().map(|&cell| Cell::from(cell)));
    let edges = match case.family {
        Family::Cells | Family::Region => {
            case.edges().iter().map(|edge| edge.map(|index| all_cells[index])).collect()
        }
        Family::Tiling => {
            solution.tiles.iter().flat_map(|tile| tile.iter().map(|&cell| [tile[0], cell])).collect()
        }
        _ => solution.edges.clone(),
    };
    let members =
        if matches!(case.family, Family::Edges | Family::Forest) { &all_cells } else { &solution.cells };
    let flood = |&source: &Cell| {
        let mut component = BTreeSet::from([source]);
        while let Some(edge) = edges.iter().find(|edge| {
            component.contains(&edge[0]) != component.contains(&edge[1])
                && edge.iter().all(|cell| members.contains(cell))
        }) {
            component.extend(edge);
        }
        component
    };
    members.iter().map(flood).collect()
}

#[test]
fn components_match_a_flood_fill() {
    let mut split_count = 0;
    for (seed, &(_, family)) in (0..90).zip(Family::NAMES.iter().cycle()) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let boards = Lattice::NAMES.map(|(_, lattice)| Case::random(rng, family, lattice, 14));
        for case in boards.into_iter().chain([Case::random_graph(rng, family, 12)]) {
            let problem =
                if family == Family::Coloring { case.to_problem().colors(3) } else { case.to_problem() };
            for solution in problem.sample(4, seed).unwrap() {
                let components = solution.components();
                let expected = flood_components(&case, &solution);
                assert_eq!(components.concat().len(), expected.iter().flatten().count(), "{case:?}");
                let actual = components.iter().map(|cells| cells.iter().copied().collect());
                assert_eq!(BTreeSet::from_iter(actual), expected, "{case:?}");
                if matches!(family, Family::Cycle | Family::Loops | Family::Path | Family::Links) {
                    assert_eq!(components.concat(), solution.cells, "{case:?}");
                } else {
                    assert!(
                        components.is_sorted() && components.iter().all(|cells| cells.is_sorted()),
                        "{case:?}"
                    );
                }
                split_count += usize::from(components.len() > 1);
            }
        }
    }
    assert!(split_count > 500, "{split_count}");
}

#[test]
fn find_solution_rejects_a_partition_that_lacks_an_inner_edge() {
    let problem = partition(Board::new(2, 3));
    for solution in problem.list(100).unwrap() {
        assert_eq!(problem.find_solution(&solution), Ok(Some(solution)));
    }
    let mut whole = problem.clone().components(1).list(1).unwrap().remove(0);
    assert_eq!(problem.clone().components(2).find_solution(&whole), Ok(None));
    whole.edges.pop();
    assert_eq!(problem.find_solution(&whole), Ok(None));
}

/// The text, the SVG and the DOT of the first solution.
fn render_first(problem: &Problem) -> [String; 3] {
    let picture = problem.picture().unwrap();
    let solutions = problem.list(1).unwrap();
    [picture.text(&solutions[0], false), picture.svg(&solutions), picture.dot(&solutions)]
}

#[test]
fn pictures_outline_districts_and_mark_roots() {
    let halves = |board| partition(board).root((0, 0)).root((0, 1)).component_size(2);
    let [text, svg, dot] = render_first(&halves(Board::new(2, 2)));
    assert_eq!(text, "┌───┬───┐\n│ R │ R │\n│   │   │\n│   │   │\n└───┴───┘\n");
    let count_border_segments =
        |svg: &str| svg.lines().find(|line| line.starts_with("<path")).unwrap().matches('M').count();
    assert_eq!((count_border_segments(&svg), svg.matches(">R<").count()), (10, 2));
    assert_eq!(dot.matches("peripheries=2").count(), 2);

    // Seven hexagons have 42 sides, of which 2 are on each of their 12 edges.
    let flower = Board::new(3, 3).lattice(Lattice::Hex).block((2, 0)).block((2, 2));
    let [text, svg, _] = render_first(&partition(flower).root((1, 1)));
    assert_eq!((text.matches('1').count(), text.matches("R1").count()), (7, 1));
    assert_eq!(count_border_segments(&svg), 18);
}

#[test]
fn adjacent_districts_have_different_fills() {
    let problem = partition(Board::new(5, 5)).component_size(..=2);
    let picture = problem.picture().unwrap();
    for solution in problem.sample(10, 1).unwrap() {
        let svg = picture.svg(std::slice::from_ref(&solution));
        let polygons = svg.lines().filter(|line| line.starts_with("<polygon"));
        let fills = Vec::from_iter(polygons.map(|line| line.split('"').nth(3).unwrap()));
        for [a, b] in Case::plain(Family::Partition, Lattice::Square, (5, 5, 1)).edges() {
            let edge = [a, b].map(|index| Cell::from((index / 5, index % 5)));
            assert_eq!(fills[a] == fills[b], solution.edges.contains(&edge));
        }
    }
}

#[test]
fn text_lists_the_colors_and_components_of_a_graph() {
    let build_board = || Board::from(Graph::from_edges([("a", "b"), ("b", "c")]));
    let [a, b, c] = [0, 1, 2].map(|vertex| (vertex, 0));
    let get_text = |problem| render_first(&problem)[0].clone();
    assert!(["1: a c\n2: b\n", "1: b\n2: a c\n"].contains(&&*get_text(coloring(build_board()).colors(2))));
    assert_eq!(get_text(partition(build_board()).components(2).require_edge(b, c)), "a\nb c\n");
    assert_eq!(get_text(forest(build_board()).components(2).require_edge(b, c)), "b c\na\n");
    assert_eq!(get_text(cells(build_board()).require(a).require(c).forbid(b)), "a\nc\n");
}
