//! Marginals in SVG.

use super::heat_scale::{GRADIENT_STOPS, to_heat_colour};
use super::markup::{
    BACKGROUND_COLOUR, GRID_COLOUR, Stroke, TEXT_COLOUR, WHITE, format_circle, format_document, format_label,
};
use super::picture::Picture;
use crate::solution::Heat;

const LEGEND_WIDTH: f64 = 4.0;

impl Picture {
    /// Renders the marginals as an SVG document, with a legend below them.
    ///
    /// ```
    /// # use plugdp::*;
    /// let tours = cycle(Board::new(2, 2));
    /// assert!(tours.picture()?.heat_svg(&tours.heat()?.unwrap()).contains("100%"));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn heat_svg(&self, heat: &Heat) -> String {
        let [min, max] = self.compute_bounding_box();
        let width = (max[0] - min[0]).max(LEGEND_WIDTH + 1.0);
        let height = max[1] - min[1];
        let x = (width - max[0] - min[0]) / 2.0;
        let y = -min[1];
        let panel = self.draw_heat(heat);
        let legend = draw_legend((width - LEGEND_WIDTH) / 2.0, height);
        let body = format!("<g transform=\"translate({x:.3} {y:.3})\">\n{panel}</g>\n{legend}");
        format_document([width, height + 1.0], &body)
    }

    fn draw_heat(&self, heat: &Heat) -> String {
        if let Some(graph) = self.board.graph() {
            let get_stroke = |id: usize| {
                let &(_, marginal) = heat.edges.get(id)?;
                Some(Stroke::new(to_heat_colour(marginal), 0.04 + 0.12 * marginal))
            };
            return self.draw_graph(graph, get_stroke, |cell| heat.find_marginal(cell).map(to_heat_colour));
        }
        // Edges are drawn over the cells, so if there are any, a circle shows each cell's marginal.
        let has_edges = !heat.edges.is_empty();
        let mut body = self.draw_background(|cell| {
            if has_edges {
                BACKGROUND_COLOUR.into()
            } else {
                to_heat_colour(heat.find_marginal(cell).unwrap_or(0.0))
            }
        });
        let mut edges = heat.edges.clone();
        edges.retain(|&(_, marginal)| marginal > 0.0);
        edges.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        for (edge, marginal) in edges {
            body += &self.draw_edges(
                &[edge],
                Stroke::new(to_heat_colour(marginal), 0.05 + 0.2 * marginal),
                "round",
            );
        }
        if has_edges || !self.has_polygon_cells() {
            let radius = if has_edges { 0.19 } else { 0.36 };
            for &(cell, marginal) in &heat.cells {
                body += &format_circle(self.compute_centre(cell), radius, &to_heat_colour(marginal), WHITE);
            }
        }
        body
    }
}

fn draw_legend(left: f64, top: f64) -> String {
    let mut legend = String::from("<linearGradient id=\"heat\">");
    for index in 0..GRADIENT_STOPS.len() {
        let offset = index as f64 / (GRADIENT_STOPS.len() - 1) as f64;
        legend += &format!("<stop offset=\"{offset:.3}\" stop-color=\"{}\"/>", to_heat_colour(offset));
    }
    legend += &format!(
        "</linearGradient>\n<rect x=\"{left:.3}\" y=\"{top:.3}\" width=\"{LEGEND_WIDTH}\" height=\"0.3\" \
         fill=\"url(#heat)\" stroke=\"{GRID_COLOUR}\" stroke-width=\"0.02\"/>\n"
    );
    for (fraction, text) in [(0.0, "0%"), (0.5, "50%"), (1.0, "100%")] {
        legend += &format_label([left + fraction * LEGEND_WIDTH, top + 0.58], 0.3, TEXT_COLOUR, text);
    }
    legend
}
