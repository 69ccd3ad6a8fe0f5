//! Renders solutions and marginals as text, SVG and DOT.

mod canvas;
mod colours;
mod dot;
mod geometry;
mod graph_layout;
mod graph_svg;
mod graph_text;
mod heat_scale;
mod heat_svg;
mod markup;
mod picture;
mod svg;
mod text;

pub use picture::Picture;
