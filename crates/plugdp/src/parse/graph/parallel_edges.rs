//! Decides what repeated edges mean, and merges them.

use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::graph::Vertex;
use plugdp_core::message;

use crate::board::Graph;
use crate::board::graph::NumberColumn;
use crate::parse::context::Context;
use crate::parse::options::ParallelEdges;
use crate::text::ambiguity_error;
use crate::weight::Weight;

/// From this percentage of edges that also appear reversed, the list was probably written from both ends.
const MIRRORED_PERCENTAGE: usize = 90;

/// The number of edges that are searched for their mirrors before all edges are sorted.
const PROBE_COUNT: usize = 16;

/// Applies the option `parallel_edges`. With `merges_mirrored_edges`, the format defines `a b` and `b a` as one edge.
/// In a directed graph they are always distinct.
pub fn resolve_parallel_edges(
    context: &Context,
    graph: &mut Graph,
    merges_mirrored_edges: bool,
) -> Result<()> {
    let option = context.options.parallel_edges;
    let is_directed = graph.is_directed;
    match option {
        None | Some(ParallelEdges::Keep) if is_directed => return Ok(()),
        Some(ParallelEdges::Keep) if !merges_mirrored_edges => return Ok(()),
        None if !merges_mirrored_edges && has_few_mirrors(&graph.edges) => return Ok(()),
        _ => {}
    }

    // Sorting puts the copies of an edge together: first those in ascending direction, and each kind in file order.
    context.check_memory(graph.allocated_bytes() + graph.edges.len() * (size_of::<SortKey>() + 1))?;
    let mut keys = Vec::from_iter(graph.edges.iter().zip(0..).map(|(&[a, b], index)| SortKey {
        endpoints: if is_directed { [a, b] } else { [a.min(b), a.max(b)] },
        is_descending: a > b,
        index,
    }));
    keys.sort_unstable();
    let groups = keys.chunk_by(|a, b| a.endpoints == b.endpoints);
    match option {
        Some(ParallelEdges::Keep) => check_no_mirror(graph, groups),
        Some(ParallelEdges::Merge) => merge_pairs(graph, groups.flat_map(pair_with_first_copy)),
        None if merges_mirrored_edges => merge_pairs(graph, groups.flat_map(pair_with_mirrors)),
        None => check_not_mostly_mirrored(graph, groups),
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    endpoints: [Vertex; 2],
    is_descending: bool,
    index: u32,
}

/// Whether `group`, the sorted copies of one edge, has both directions.
fn is_mirrored(group: &[SortKey]) -> bool {
    group[0].is_descending != group[group.len() - 1].is_descending
}

fn pair_with_first_copy(group: &[SortKey]) -> impl Iterator<Item = [u32; 2]> {
    let indices = group.iter().map(|key| key.index);
    let first = indices.clone().min().expect("a group has at least one edge");
    indices.filter(move |&index| index != first).map(move |index| [first, index])
}

fn pair_with_mirrors(group: &[SortKey]) -> impl Iterator<Item = [u32; 2]> {
    let (ascending, descending) = group.split_at(group.partition_point(|key| !key.is_descending));
    ascending.iter().zip(descending).map(|(a, b)| [a.index, b.index])
}

/// Removes the later edge of each pair of indices.
fn merge_pairs(graph: &mut Graph, pairs: impl Iterator<Item = [u32; 2]>) -> Result<()> {
    let mut is_retained = vec![true; graph.edges.len()];
    for [a, b] in pairs {
        is_retained[a.max(b) as usize] = false;
        check_equal_attributes(graph, [a as usize, b as usize])?;
    }
    let mut flags = is_retained.iter();
    graph.edges.retain(|_| flags.next() == Some(&true));
    graph.edge_attributes.weights.retain(&is_retained);
    graph.edge_attributes.probabilities.retain(&is_retained);
    Ok(())
}

/// Whether none of a few evenly spaced edges has a mirror. One pass then replaces the sort.
fn has_few_mirrors(edges: &[[Vertex; 2]]) -> bool {
    const FILTER_SIZE: usize = 1 << 12;
    let stride = edges.len().div_ceil(PROBE_COUNT).max(1);
    let probes = edges.chunks(stride).filter_map(|chunk| chunk.iter().find(|[a, b]| a != b));
    let mirrors = Vec::from_iter(probes.map(|&[a, b]| [b, a]));
    // A filter on the first endpoint rejects most edges with one lookup.
    let mut filter = [false; FILTER_SIZE];
    for mirror in &mirrors {
        filter[mirror[0] as usize % FILTER_SIZE] = true;
    }
    !edges.iter().any(|edge| filter[edge[0] as usize % FILTER_SIZE] && mirrors.contains(edge))
}

fn check_no_mirror<'k>(graph: &Graph, mut groups: impl Iterator<Item = &'k [SortKey]>) -> Result<()> {
    let Some(group) = groups.find(|group| is_mirrored(group)) else { return Ok(()) };
    let [a, b] = group[0].endpoints.map(|vertex| graph.names.get(vertex as usize));
    let message = message![
        format!(
            "this format always merges an edge with its mirror, such as `{a}` `{b}` and `{b}` `{a}`, so "
        ),
        Parameter::ParallelEdges.with_text("keep"),
        " cannot keep both; remove the option, or save the graph as a list of edges"
    ];
    Err(Error::input(message).with_cause(Cause::InapplicableOption(Parameter::ParallelEdges)))
}

fn check_not_mostly_mirrored<'k>(graph: &Graph, groups: impl Iterator<Item = &'k [SortKey]>) -> Result<()> {
    let mut mirrored_count = 0;
    let mut example = None;
    for group in groups.filter(|group| is_mirrored(group)) {
        mirrored_count += group.len();
        example.get_or_insert(group[0].endpoints);
    }
    let edge_count = graph.edges.iter().filter(|[a, b]| a != b).count();
    let Some(endpoints) = example.filter(|_| 100 * mirrored_count >= MIRRORED_PERCENTAGE * edge_count) else {
        return Ok(());
    };
    let [a, b] = endpoints.map(|vertex| graph.names.get(vertex as usize));
    Err(ambiguity_error(message![
        format!(
            "{mirrored_count} of the {edge_count} edges also appear reversed, such as `{a}` `{b}` and \
             `{b}` `{a}`; add "
        ),
        Parameter::ParallelEdges.with_text("merge"),
        " if each pair is one edge, ",
        Parameter::ParallelEdges.with_text("keep"),
        " if it is two, or ",
        Parameter::Directed.with_flag(true),
        " if they have directions"
    ]))
}

fn check_equal_attributes(graph: &Graph, edges: [usize; 2]) -> Result<()> {
    let check_column = |column: &NumberColumn| {
        let [first, second] = edges.map(|edge| column.get(edge).unwrap_or("none"));
        if first == second || first.parse::<Weight>().is_ok_and(|weight| second.parse() == Ok(weight)) {
            return Ok(());
        }
        let [a, b] = graph.edges[edges[0]].map(|vertex| graph.names.get(vertex as usize));
        let message = message![
            format!(
                "the edge between `{a}` and `{b}` is listed with the values {first} and {second}, so it \
                 cannot be merged; make them equal, or add "
            ),
            Parameter::Weight.with_text("none")
        ];
        Err(column.locate_error(edges[0].max(edges[1]), Error::input(message)))
    };
    check_column(&graph.edge_attributes.weights)?;
    check_column(&graph.edge_attributes.probabilities)
}
