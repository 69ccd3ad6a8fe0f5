//! Positions the vertices of a general graph.

use std::f64::consts::TAU;

use super::markup::Point;
use crate::board::Graph;

/// The file's coordinates, scaled so that the vertices do not overlap, or else points on a circle.
pub fn compute_layout(graph: &Graph) -> Vec<Point> {
    let vertex_count = graph.vertex_count() as f64;
    let reduce_axis = |axis: usize, select: fn(f64, f64) -> f64| {
        graph.points().map(|point| point[axis]).reduce(select).unwrap_or(0.0)
    };
    let min = [0, 1].map(|axis| reduce_axis(axis, f64::min));
    let max = [0, 1].map(|axis| reduce_axis(axis, f64::max));
    let span = (max[0] - min[0]).max(max[1] - min[1]);
    if span > 1e-100 {
        let scale_point =
            |point: Point| [0, 1].map(|axis| (point[axis] - min[axis]) / span * 2.5 * vertex_count.sqrt());
        return graph.points().map(scale_point).collect();
    }
    let radius = (1.2 * vertex_count / TAU).max(1.5);
    (0..graph.vertex_count())
        .map(|vertex| (TAU * vertex as f64 / vertex_count).sin_cos())
        .map(|(sin, cos)| [radius * sin, -radius * cos])
        .collect()
}
