//! General graphs in SVG.

use std::fmt::Write;

use foldhash::HashMap;

use super::markup::{
    BACKGROUND_COLOUR, GRID_COLOUR, Point, Stroke, TEXT_COLOUR, format_circle, format_label,
};
use super::picture::Picture;
use crate::board::{Cell, Graph};

impl Picture {
    /// `get_stroke` takes an edge ID. Edges and vertices without a style are drawn faintly.
    pub(super) fn draw_graph(
        &self,
        graph: &Graph,
        get_stroke: impl Fn(usize) -> Option<Stroke>,
        get_fill: impl Fn(Cell) -> Option<String>,
    ) -> String {
        let mut background = String::new();
        let mut foreground = String::new();
        let mut copy_indices = HashMap::<_, u32>::default();
        for (id, [a, b]) in graph.edges().enumerate().filter(|(_, [a, b])| a != b) {
            let endpoints = [a.min(b), a.max(b)];
            // Parallel edges curve to alternate sides.
            let copy_index = *copy_indices.entry(endpoints).and_modify(|index| *index += 1).or_default();
            let curvature =
                f64::from(copy_index.div_ceil(2)) * if copy_index % 2 == 0 { -0.25 } else { 0.25 };
            let [[x0, y0], [x1, y1]] = endpoints.map(|vertex| self.vertex_points[vertex.row]);
            let control_x = x0.midpoint(x1) + curvature * (y1 - y0);
            let control_y = y0.midpoint(y1) - curvature * (x1 - x0);
            let stroke = get_stroke(id);
            let layer = if stroke.is_some() { &mut foreground } else { &mut background };
            let Stroke { colour, width } = stroke.unwrap_or_else(|| Stroke::new(GRID_COLOUR, 0.04));
            let _ = writeln!(
                layer,
                "<path d=\"M{x0:.3} {y0:.3}Q{control_x:.3} {control_y:.3} {x1:.3} {y1:.3}\" fill=\"none\" \
                 stroke=\"{colour}\" stroke-width=\"{width:.3}\"/>"
            );
            if self.is_directed {
                let curve = [self.vertex_points[a.row], [control_x, control_y], self.vertex_points[b.row]];
                *layer += &format_arrowhead(curve, 0.09 + width, &colour);
            }
        }
        for (&cell, &[x, y]) in self.open_cells.iter().zip(&self.vertex_points) {
            let radius = if self.terminals.contains_key(&cell) { 0.24 } else { 0.15 };
            let fill = get_fill(cell);
            if self.roots.contains(&cell) {
                foreground += &format_circle([x, y], 0.25, TEXT_COLOUR, "none");
            }
            foreground +=
                &format_circle([x, y], radius, fill.as_deref().unwrap_or(BACKGROUND_COLOUR), GRID_COLOUR);
            foreground += &format_label([x, y - 0.38], 0.26, TEXT_COLOUR, graph.name(cell));
        }
        background + &foreground
    }
}

/// A triangle on a quadratic Bézier curve, which points towards its last point. It is past the middle, where edges
/// often cross.
fn format_arrowhead([tail, control, head]: [Point; 3], size: f64, colour: &str) -> String {
    const CURVE_PARAMETER: f64 = 0.6;
    let interpolate =
        |from: Point, to: Point| [0, 1].map(|axis| from[axis] + CURVE_PARAMETER * (to[axis] - from[axis]));
    // By De Casteljau's construction, the line through these two points is the tangent.
    let before = interpolate(tail, control);
    let after = interpolate(control, head);
    let [x, y] = interpolate(before, after);
    let degrees = (after[1] - before[1]).atan2(after[0] - before[0]).to_degrees();
    format!(
        "<polygon points=\"1,0 -1,0.8 -1,-0.8\" fill=\"{colour}\" \
         transform=\"translate({x:.3} {y:.3}) rotate({degrees:.1}) scale({size:.3})\"/>\n"
    )
}
