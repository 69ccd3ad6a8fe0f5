//! SVG colours and elements.

/// `x` and `y`. Adjacent cells are one unit apart, and `y` grows downwards.
pub type Point = [f64; 2];

pub const PALETTE: [&str; 10] = [
    "#2f6fb3", "#e8862b", "#3f9b4f", "#d0433f", "#8a63b8", "#e0b92e", "#2aa7b0", "#e07bb0", "#93ad36",
    "#94644a",
];
pub const BACKGROUND_COLOUR: &str = "#f7f6f2";
pub const GRID_COLOUR: &str = "#cfccc4";
pub const BLOCKED_COLOUR: &str = "#4a4a4f";
pub const TEXT_COLOUR: &str = "#222";
pub const WHITE: &str = "#fff";

const PIXELS_PER_UNIT: f64 = 36.0;

/// The style of an edge.
pub struct Stroke {
    pub colour: String,
    pub width: f64,
}

impl Stroke {
    pub fn new(colour: impl Into<String>, width: f64) -> Self {
        Self { colour: colour.into(), width }
    }
}

pub fn format_document([width, height]: Point, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width:.3} {height:.3}\" width=\"{:.0}\" height=\"{:.0}\" \
         font-family=\"sans-serif\" text-anchor=\"middle\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n",
        width * PIXELS_PER_UNIT,
        height * PIXELS_PER_UNIT,
    )
}

pub fn format_circle([x, y]: Point, radius: f64, fill: &str, stroke: &str) -> String {
    format!(
        "<circle cx=\"{x:.3}\" cy=\"{y:.3}\" r=\"{radius}\" fill=\"{fill}\" stroke=\"{stroke}\" stroke-width=\"0.03\"/>\n"
    )
}

/// One path of all `segments`, or nothing if there is none.
pub fn format_segments(segments: impl Iterator<Item = [Point; 2]>, stroke: Stroke, line_cap: &str) -> String {
    let path: String =
        segments.map(|[[x0, y0], [x1, y1]]| format!("M{x0:.3} {y0:.3}L{x1:.3} {y1:.3}")).collect();
    if path.is_empty() {
        return path;
    }
    let Stroke { colour, width } = stroke;
    format!(
        "<path d=\"{path}\" stroke=\"{colour}\" stroke-width=\"{width:.3}\" stroke-linecap=\"{line_cap}\"/>\n"
    )
}

/// A square around `centre`, extended by `extension` to the right and downwards.
pub fn format_square(centre: Point, side: f64, extension: f64, fill: &str) -> String {
    let [x, y] = centre.map(|coordinate| coordinate - side / 2.0);
    let side = side + extension;
    format!("<rect x=\"{x:.3}\" y=\"{y:.3}\" width=\"{side:.3}\" height=\"{side:.3}\" fill=\"{fill}\"/>\n")
}

/// Text centred on a point. It is scaled down from a usual font size, since renderers round tiny ones.
pub fn format_label([x, y]: Point, size: f64, fill: &str, text: &str) -> String {
    format!(
        "<text transform=\"translate({x:.3} {y:.3}) scale({:.4})\" y=\"7\" font-size=\"20\" fill=\"{fill}\">{}</text>\n",
        size / 20.0,
        escape_xml(text)
    )
}

/// Escapes `text` for an element or an attribute. Control characters are replaced, since XML cannot encode most.
pub fn escape_xml(text: &str) -> String {
    let escape_character = |character: char| match character {
        '&' | '<' | '>' | '"' => format!("&#{};", u32::from(character)),
        '\u{fffe}' | '\u{ffff}' => '\u{fffd}'.into(),
        _ if character.is_control() => '\u{fffd}'.into(),
        _ => character.into(),
    };
    text.chars().map(escape_character).collect()
}

/// A label small enough to fit in a cell.
pub fn format_cell_label(centre: Point, fill: &str, text: &str) -> String {
    format_label(centre, (1.0 / text.chars().count() as f64).min(0.4), fill, text)
}
