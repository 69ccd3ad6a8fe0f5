//! Identifies a count in checkpoints and parts. Stored files depend on these hashes, so they must never change.
//!
//! A fingerprint covers what determines the answer, not the input's syntax: a map and a size that give the same
//! graph have the same fingerprint, and weights are excluded unless the count depends on them.

use plugdp_core::constraint::{Condition, Constraint, Variable};
use plugdp_core::graph::{Measure, MeasureBound, Role};
use plugdp_core::rule::Shape;
use twox_hash::XxHash3_128;

use super::request::CountRequest;
use crate::problem::model::Model;
use crate::statistic::Statistic;
use crate::weight::Weight;

fn hash_words(words: impl IntoIterator<Item = u64>) -> u128 {
    XxHash3_128::oneshot(&Vec::from_iter(words.into_iter().flat_map(u64::to_le_bytes)))
}

fn hash_text(text: &str) -> u128 {
    XxHash3_128::oneshot(text.as_bytes())
}

pub fn split_words(fingerprint: u128) -> [u64; 2] {
    [fingerprint as u64, (fingerprint >> 64) as u64]
}

/// Equal for all the parts of a count.
pub fn hash_problem(model: &Model) -> u128 {
    let graph = &model.graph;
    let options = model.options;
    let hash_item = |members: &[u32]| {
        let mut members = Vec::from_iter(members.iter().copied().map(u64::from));
        if !graph.is_directed {
            members.sort_unstable();
        }
        hash_words(members)
    };
    let encode_role = |role: &Role| match *role {
        Role::Required => 1,
        Role::Terminal(pair) => 2 + u64::from(pair),
        Role::Stop(index) => 1 << 16 | u64::from(index),
        _ => 0,
    };
    let by_size = model.statistics == [Statistic::Size];
    let limits = [options.loops, options.min_size, options.max_size];
    let words = split_words(hash_text(&model.family.to_string()))
        .into_iter()
        .chain(split_words(graph.items().map(hash_item).fold(0, u128::wrapping_add)))
        .chain([by_size, options.no_nesting, model.allows_single_vertex].map(u64::from))
        .chain(limits.into_iter().flat_map(|limit| [limit.is_some().into(), limit.unwrap_or(0) as u64]));
    // The order of the constraints matters, because it determines the auxiliary bits of a saved layer.
    let hash_constraint = |constraint: &Constraint| {
        let variables = constraint.variables.iter().flat_map(|&variable| match variable {
            Variable::Vertex(vertex) => [vertex.into(), 0],
            Variable::Item(item) => split_words(hash_item(graph.item(item))),
        });
        let condition = match &*constraint.condition {
            Condition::Count(range) => hash_text(&range.to_string()),
            Condition::Table(rows) => hash_words(rows.iter().copied()),
        };
        split_words(hash_words(variables.chain(split_words(condition))))
    };
    let hash_measure = |measure: &Measure| {
        let bound = match &*measure.bound {
            MeasureBound::Each(counter) => hash_text(&counter.range.to_string()),
            MeasureBound::Single => 0,
        };
        split_words(hash_words(measure.weights.iter().copied().map(u64::from).chain(split_words(bound))))
    };
    // An infeasible model lacks its measures.
    let component_words = options.find_component_option().map(|_| {
        split_words(hash_text(
            model.component_infeasibility.as_ref().unwrap_or(&model.component_range.to_string()),
        ))
    });
    let statistic_words = model
        .statistics
        .iter()
        .filter(|_| !by_size)
        .flat_map(|statistic| split_words(hash_text(&statistic.to_string())));
    let weight_words = model.weight_scale.as_ref().map(|scale| {
        let hash_weight = |element: u128, weight: Weight| hash_text(&format!("{element} {weight}"));
        let vertices = (0..graph.roles.len() as u32)
            .map(|vertex| hash_weight(vertex.into(), scale.weights.sum(&[vertex], &[])));
        let items = graph
            .items()
            .zip(0..)
            .map(|(members, item)| hash_weight(hash_item(members), scale.weights.sum(&[], &[item])));
        let bounds = scale.bounds.map(|bound| bound.map_or_default(|bound| bound.to_string())).join("..");
        split_words(vertices.chain(items).fold(hash_text(&bounds), u128::wrapping_add))
    });
    let factor_words = model.factors.as_ref().map(|factors| {
        let vertices =
            factors.vertices.iter().zip(0..).map(|(factor, vertex)| format!("vertex {vertex} {factor}"));
        let items = graph
            .items()
            .zip(&factors.items)
            .map(|(members, factor)| format!("item {} {factor}", hash_item(members)));
        let metrics =
            factors.metrics.iter().map(|(metric, factor)| format!("metric {} {factor}", *metric as u32));
        let constants = factors.constants.iter().map(|(count, factor)| format!("constant {count} {factor}"));
        let labels = factors.labels.iter().zip(0..).map(|(factor, label)| format!("label {label} {factor}"));
        let texts = vertices.chain(items).chain(labels).chain(metrics).chain(constants);
        split_words(texts.map(|text| hash_text(&text)).fold(0, u128::wrapping_add))
    });
    let rule_words = model.custom_rule.as_ref().map(|rule| {
        let Shape { marks, counter_bits, linked, .. } = rule.shape();
        split_words(hash_text(&format!("{marks} {counter_bits} {linked} {}", rule.key().unwrap_or_default())))
    });
    hash_words(
        words
            .chain(rule_words.into_iter().flatten())
            .chain(factor_words.into_iter().flatten())
            .chain(statistic_words)
            .chain(weight_words.into_iter().flatten())
            .chain(graph.roles.iter().map(encode_role))
            .chain(graph.labels.iter().copied().map(u64::from))
            .chain(options.colors.map(|count| count as u64))
            .chain(graph.is_directed.then_some(u64::MAX))
            .chain(options.separates_components().then_some(u64::MAX - 1))
            .chain(graph.constraints.iter().flat_map(hash_constraint))
            .chain(component_words.into_iter().flatten())
            .chain(graph.measures.iter().flat_map(hash_measure)),
    )
}

/// Also covers the modulus and the part.
pub fn hash_request(model: &Model, request: CountRequest) -> u128 {
    let problem_words = split_words(hash_problem(model));
    let share_words = request
        .share
        .map_or([0; 3], |share| [share.index as u64, share.of as u64, share.residue_bits.into()]);
    hash_words(problem_words.into_iter().chain([request.modulus.unwrap_or(0)]).chain(share_words))
}
