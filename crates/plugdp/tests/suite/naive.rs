//! Enumerates solutions from their definitions. It shares no logic with the library.

use std::collections::{BTreeMap, BTreeSet};

use plugdp::{Family, Lattice, Wrap};

use crate::case::Case;

/// A set of cells, one bit each.
pub type CellSet = u64;
type Edge = [usize; 2];

pub fn to_cell_set(cells: impl IntoIterator<Item = usize>) -> CellSet {
    cells.into_iter().fold(0, |to_cell_set, cell| to_cell_set | 1 << cell)
}

/// A solution: its cells, and its edges or tiles in ascending order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NaiveSolution {
    pub size: usize,
    pub cells: CellSet,
    pub items: Vec<CellSet>,
}

/// How many solutions there are of each size.
pub fn count_by_size(case: &Case) -> BTreeMap<usize, u64> {
    let mut counts = BTreeMap::new();
    enumerate_solutions(case).iter().for_each(|solution| *counts.entry(solution.size).or_default() += 1);
    counts
}

pub fn enumerate_solutions(case: &Case) -> Vec<NaiveSolution> {
    let all = to_cell_set(0..case.cells.len());
    let edges = case.edges();
    let required = if case.cover { all } else { to_cell_set(case.required.iter().copied()) };
    let mut solutions = Vec::new();
    let mut emit = |size: usize, cells: CellSet, mut items: Vec<CellSet>| {
        if required & !cells == 0
            && size >= case.min_size.unwrap_or(0)
            && size <= case.max_size.unwrap_or(size)
        {
            items.sort_unstable();
            solutions.push(NaiveSolution { size, cells, items });
        }
    };

    match case.family {
        Family::Tiling => for_each_tiling(&list_placements(case), all, &[], &mut |tiles| {
            emit(tiles.len(), all, tiles.to_vec())
        }),
        Family::Independent | Family::Region | Family::Cells => {
            for cells in 0..=all {
                let inner: Vec<Edge> =
                    edges.iter().copied().filter(|&edge| to_cell_set(edge) & !cells == 0).collect();
                let is_connected = cells.count_ones() == 1 || find_components(&inner) == [cells];
                let is_valid = match case.family {
                    Family::Region => is_connected,
                    Family::Independent => inner.is_empty(),
                    _ => true,
                };
                if is_valid {
                    emit(cells.count_ones() as usize, cells, Vec::new());
                }
            }
        }
        Family::Partition => for_each_partition(&edges, all, &[], &mut |sets| {
            let is_inner = |edge: &CellSet| sets.iter().any(|set| edge & !set == 0);
            emit(sets.len(), all, edges.iter().map(|&edge| to_cell_set(edge)).filter(is_inner).collect());
        }),
        family => {
            (0..case.cells.len())
                .filter(|&cell| is_single_cell_solution(case, cell))
                .for_each(|cell| emit(0, 1 << cell, Vec::new()));
            let max_degree = match family {
                Family::Matching => 1,
                Family::Tree | Family::Forest | Family::Connected | Family::Edges => usize::MAX,
                _ => 2,
            };
            for_each_edge_set(
                &edges,
                max_degree,
                &mut Vec::new(),
                &mut vec![0; case.cells.len()],
                &mut |chosen, degrees| {
                    let used = to_cell_set(chosen.iter().flatten().copied());
                    if required & !used == 0
                        && is_solution(case, chosen, degrees, if required == 0 { all } else { required })
                    {
                        emit(chosen.len(), used, chosen.iter().map(|&edge| to_cell_set(edge)).collect());
                    }
                },
            );
        }
    }
    solutions
}

/// Whether `cell` without any edge is a solution.
fn is_single_cell_solution(case: &Case, cell: usize) -> bool {
    let is_allowed = case.min_size == Some(0) || (case.cover && case.cells.len() == 1);
    let is_every_end = case.start.iter().chain(&case.end).all(|&end| end == cell);
    match case.family {
        Family::Path => is_every_end && (is_allowed || (case.start.is_some() && case.end.is_some())),
        Family::Tree => is_allowed,
        Family::Connected => case.cells.len() == 1,
        _ => false,
    }
}

fn is_solution(case: &Case, chosen: &[Edge], degrees: &[usize], to_connect: CellSet) -> bool {
    let leaves = to_cell_set((0..degrees.len()).filter(|&cell| degrees[cell] == 1));
    if leaves != 0 && matches!(case.family, Family::Cycle | Family::Loops) {
        return false;
    }
    let components = find_components(chosen);
    let is_acyclic =
        components.iter().map(|component| component.count_ones() as usize - 1).sum::<usize>() == chosen.len();
    match case.family {
        Family::Cycle => components.len() == 1,
        Family::Loops => {
            let is_nested = || {
                components
                    .iter()
                    .any(|&a| components.iter().any(|&b| a != b && surrounds(case, chosen, a, b)))
            };
            case.loops.is_none_or(|loops| loops == components.len()) && !(case.no_nesting && is_nested())
        }
        Family::Path => {
            let ends = to_cell_set(case.start.into_iter().chain(case.end));
            components.len() == 1
                && is_acyclic
                && ends & !leaves == 0
                && (case.start.is_none() || case.start != case.end)
        }
        Family::Links => {
            let is_linked =
                |&pair: &Edge| components.iter().any(|component| component & leaves == to_cell_set(pair));
            components.len() == case.pairs.len() && case.pairs.iter().all(is_linked)
        }
        Family::Matching | Family::Edges => true,
        Family::Tree => components.len() == 1 && is_acyclic,
        Family::Forest => is_acyclic,
        Family::Connected => {
            to_connect == 0 || components.iter().any(|component| to_connect & !component == 0)
        }
        family => unreachable!("family = {family} is not an edge set"),
    }
}

/// Whether a ray from a cell of `inner` crosses the loop `outer` an odd number of times.
fn surrounds(case: &Case, chosen: &[Edge], outer: CellSet, inner: CellSet) -> bool {
    let point = |cell: usize| {
        let (row, col, _) = case.cells[cell];
        (col as f64, row as f64 - if case.lattice == Lattice::Hex && col % 2 == 1 { 0.5 } else { 0.0 })
    };
    let (x, y) = point(inner.trailing_zeros() as usize);
    let crossed = chosen.iter().filter(|&&edge| to_cell_set(edge) & outer != 0).filter(|edge| {
        let ((x0, y0), (x1, y1)) = (point(edge[0]), point(edge[1]));
        (y0 > y) != (y1 > y) && x < x0 + (x1 - x0) * (y - y0) / (y1 - y0)
    });
    crossed.count() % 2 == 1
}

type Visit<'a> = &'a mut dyn FnMut(&[Edge], &[usize]);

/// Visits every way to add some of `edges` with no degree above `max`.
fn for_each_edge_set(
    edges: &[Edge],
    max: usize,
    chosen: &mut Vec<Edge>,
    degrees: &mut [usize],
    visit: Visit,
) {
    let Some((&edge, rest)) = edges.split_first() else { return visit(chosen, degrees) };
    for_each_edge_set(rest, max, chosen, degrees, visit);
    if edge.iter().all(|&cell| degrees[cell] < max) {
        chosen.push(edge);
        edge.iter().for_each(|&cell| degrees[cell] += 1);
        for_each_edge_set(rest, max, chosen, degrees, visit);
        edge.iter().for_each(|&cell| degrees[cell] -= 1);
        chosen.pop();
    }
}

/// The connected components of `edges`.
fn find_components(edges: &[Edge]) -> Vec<CellSet> {
    let mut components = Vec::new();
    for edge in edges.iter().map(|&edge| to_cell_set(edge)) {
        let merged = components
            .extract_if(.., |component: &mut CellSet| *component & edge != 0)
            .fold(edge, |all, component| all | component);
        components.push(merged);
    }
    components
}

/// The components of a solution of a family that accepts options on them.
pub fn list_components(case: &Case, solution: &NaiveSolution) -> Vec<CellSet> {
    let is_used = |&edge: &Edge| match case.family {
        Family::Cells => to_cell_set(edge) & !solution.cells == 0,
        _ => solution.items.contains(&to_cell_set(edge)),
    };
    let has_lone_cells = matches!(case.family, Family::Edges | Family::Forest | Family::Partition);
    let members = (0..case.cells.len()).filter(|cell| has_lone_cells || solution.cells >> cell & 1 == 1);
    let edges = case.edges().into_iter().filter(is_used).chain(members.map(|cell| [cell; 2]));
    find_components(&Vec::from_iter(edges))
}

/// Visits every way to split `remaining` into connected sets, after `sets`.
fn for_each_partition(
    edges: &[Edge],
    remaining: CellSet,
    sets: &[CellSet],
    emit: &mut dyn FnMut(&[CellSet]),
) {
    if remaining == 0 {
        return emit(sets);
    }
    let last_cell = 1 << remaining.ilog2();
    let mut connected_sets = BTreeSet::from([last_cell]);
    // A set is greater than its subsets, so this visits each after it is found.
    while let Some(set) = connected_sets.pop_first() {
        let extensions = edges.iter().map(|&edge| to_cell_set(edge)).filter(|edge| edge & set != 0);
        connected_sets.extend(extensions.map(|edge| set | edge & remaining).filter(|&other| other != set));
        for_each_partition(edges, remaining ^ set, &[sets, &[set]].concat(), emit);
    }
}

/// Every set of cells that one tile can cover.
fn list_placements(case: &Case) -> Vec<CellSet> {
    if case.tiles.is_empty() {
        return case.edges().into_iter().map(to_cell_set).collect();
    }
    let wrap_coordinate = |coordinate: i32, side: usize, wraps: bool| {
        if wraps && side >= 3 { coordinate.rem_euclid(side as i32) } else { coordinate }
    };
    let cell = |row: i32, col: i32| {
        let row = wrap_coordinate(row, case.sides.0, case.wrap == Wrap::Both);
        let col = wrap_coordinate(col, case.sides.1, case.wrap != Wrap::None);
        case.cells.iter().position(|&(r, c, _)| (r as i32, c as i32) == (row, col))
    };
    let mut placements = BTreeSet::new();
    for drawing in &case.tiles {
        let rows = drawing.lines().zip(0..);
        let mut shape: Vec<(i32, i32)> =
            rows.flat_map(|(line, r)| line.match_indices('#').map(move |(c, _)| (r, c as i32))).collect();
        for orientation in 1..=if case.fixed { 1 } else { 8 } {
            for (row, col) in (-3..10).flat_map(|row| (-3..10).map(move |col| (row, col))) {
                let covered = to_cell_set(shape.iter().filter_map(|&(r, c)| cell(row + r, col + c)));
                placements
                    .extend(Some(covered).filter(|covered| covered.count_ones() as usize == shape.len()));
            }
            shape =
                shape.into_iter().map(|(r, c)| if orientation == 4 { (r, -c) } else { (c, -r) }).collect();
        }
    }
    placements.into_iter().collect()
}

fn for_each_tiling(
    placements: &[CellSet],
    uncovered: CellSet,
    tiles: &[CellSet],
    emit: &mut dyn FnMut(&[CellSet]),
) {
    if uncovered == 0 {
        return emit(tiles);
    }
    for placement in placements
        .iter()
        .filter(|&placement| placement & !uncovered == 0 && placement >> uncovered.ilog2() == 1)
    {
        for_each_tiling(placements, uncovered ^ placement, &[tiles, &[*placement]].concat(), emit);
    }
}
