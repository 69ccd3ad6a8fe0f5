//! Draws a puzzle and its solutions side by side as SVG. Coordinates are pixels.

use plugdp::Cell;
use unicode_width::UnicodeWidthStr;

use super::clue::Clue;
use super::genre::Layout;
use super::outcome::{Diagram, EdgeStyle, Outcome};

const CELL_SIDE: usize = 36;
const MARGIN: usize = 18;
const CAPTION_HEIGHT: usize = 22;
/// An upper bound on the mean width of a character of a caption.
const CAPTION_CHARACTER_WIDTH: usize = 8;

const PATH_COLOURS: [&str; 8] =
    ["#2f6fb3", "#d0433f", "#3f9b4f", "#8a63b8", "#e8862b", "#2aa7b0", "#e07bb0", "#94644a"];
const DIFFERENCE_COLOUR: &str = "#ffd84d";
const GRID_COLOUR: &str = "#cfccc4";
const CLUE_COLOUR: &str = "#222";
const SHADED_COLOUR: &str = "#4a4a4f";
const ARROW_CELL_COLOUR: &str = "#e6e4de";

pub fn render_svg(outcome: &Outcome) -> String {
    let mut captions = vec![outcome.format_verdict()];
    if outcome.diagrams.len() > 1 {
        captions.push("yellow edges are where these two differ".into());
    }
    let panel_width = outcome.grid.col_count * CELL_SIDE + 2 * MARGIN;
    let panel_height = outcome.grid.row_count * CELL_SIDE + 2 * MARGIN;
    let caption_widths = captions.iter().map(|caption| caption.len() * CAPTION_CHARACTER_WIDTH + 2 * MARGIN);
    let width = caption_widths.fold(outcome.diagrams.len() * panel_width, usize::max);
    let height = panel_height + captions.len() * CAPTION_HEIGHT + MARGIN / 2;

    let mut elements = vec![format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="sans-serif" text-anchor="middle">"#
    )];
    elements.push(r#"<rect width="100%" height="100%" fill="white"/>"#.into());
    let first_x = (width - outcome.diagrams.len() * panel_width) / 2 + MARGIN;
    for (index, diagram) in outcome.diagrams.iter().enumerate() {
        elements.push(format!(r#"<g transform="translate({} {MARGIN})">"#, first_x + index * panel_width));
        elements.extend(draw_background(outcome, diagram));
        elements.extend(draw_edges(outcome.genre.layout, diagram));
        elements.extend(outcome.grid.iter_clues().filter_map(|(cell, clue)| draw_clue(cell, clue)));
        elements.push("</g>".into());
    }
    for (index, caption) in captions.iter().enumerate() {
        elements.push(draw_text(
            [width / 2, panel_height + index * CAPTION_HEIGHT + MARGIN / 2],
            14,
            caption,
        ));
    }
    elements.join("\n") + "\n</svg>\n"
}

fn locate_corner(cell: Cell) -> [usize; 2] {
    [cell.col * CELL_SIDE, cell.row * CELL_SIDE]
}

fn locate_centre(cell: Cell) -> [usize; 2] {
    locate_corner(cell).map(|coordinate| coordinate + CELL_SIDE / 2)
}

/// A dot on each corner, or a square for each cell.
fn draw_background(Outcome { genre, grid, .. }: &Outcome, diagram: &Diagram) -> Vec<String> {
    if genre.layout == Layout::Corners {
        let corners = (0..=grid.row_count).flat_map(|row| (0..=grid.col_count).map(move |col| (row, col)));
        return corners.map(|corner| draw_circle(locate_corner(corner.into()), 1, CLUE_COLOUR)).collect();
    }
    let draw_square = |(cell, clue): (Cell, &Clue)| {
        let fill = match (genre.layout, clue) {
            _ if diagram.shaded_cells.contains(&cell) => SHADED_COLOUR,
            (_, Clue::Empty) => "none",
            (Layout::ShadedCentres, _) => ARROW_CELL_COLOUR,
            (_, Clue::Blocked) => SHADED_COLOUR,
            _ => "none",
        };
        let [x, y] = locate_corner(cell);
        format!(
            r#"<rect x="{x}" y="{y}" width="{CELL_SIDE}" height="{CELL_SIDE}" fill="{fill}" stroke="{GRID_COLOUR}"/>"#
        )
    };
    grid.iter_clues().map(draw_square).collect()
}

/// The highlights of the differences, and then one element for each path.
fn draw_edges(layout: Layout, diagram: &Diagram) -> Vec<String> {
    let locate_vertex = if layout == Layout::Corners { locate_corner } else { locate_centre };
    let draw_path = |is_selected: &dyn Fn(&EdgeStyle) -> bool, colour: &str, width: usize| {
        let edges = diagram.edges.iter().filter(|(_, style)| is_selected(style));
        let segments = edges.map(|(edge, _)| edge.map(locate_vertex));
        let data = String::from_iter(segments.map(|[[x1, y1], [x2, y2]]| format!("M{x1} {y1}L{x2} {y2}")));
        (!data.is_empty()).then(|| {
            format!(r#"<path d="{data}" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"/>"#)
        })
    };
    let highlight = draw_path(&|style| style.is_difference, DIFFERENCE_COLOUR, 15);
    let paths = (0..).map_while(|index| {
        draw_path(&|style| style.path_index == index, PATH_COLOURS[index % PATH_COLOURS.len()], 5)
    });
    highlight.into_iter().chain(paths).collect()
}

fn draw_clue(cell: Cell, clue: &Clue) -> Option<String> {
    let centre = locate_centre(cell);
    let text = clue.to_string();
    let font_size = (42 / text.width().max(1)).min(18);
    match clue {
        Clue::Empty | Clue::Blocked => None,
        Clue::WhitePearl => Some(draw_circle(centre, 11, "white")),
        Clue::BlackPearl => Some(draw_circle(centre, 11, CLUE_COLOUR)),
        Clue::Label(_) => {
            Some(draw_circle(centre, 14, "white") + &draw_text(centre, font_size.min(16), &text))
        }
        _ => Some(draw_text(centre, font_size, &text)),
    }
}

fn draw_circle([x, y]: [usize; 2], radius: usize, fill: &str) -> String {
    format!(
        r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{CLUE_COLOUR}" stroke-width="1.5"/>"#
    )
}

/// Centres `text` on a point. The baseline is explicit, because not every renderer has `dominant-baseline`.
fn draw_text([x, y]: [usize; 2], font_size: usize, text: &str) -> String {
    let baseline = y + font_size * 3 / 8;
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x}" y="{baseline}" font-size="{font_size}" fill="{CLUE_COLOUR}">{text}</text>"#)
}
