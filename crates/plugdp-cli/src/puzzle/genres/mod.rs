//! The rules, the file syntax and the URL codes of each kind of puzzle.

mod codes;
mod masyu;
mod numberlink;
mod simple_loop;
mod slitherlink;
mod yajilin;

use super::genre::Genre;

pub const GENRES: [&Genre; 5] =
    [&slitherlink::GENRE, &masyu::GENRE, &yajilin::GENRE, &numberlink::GENRE, &simple_loop::GENRE];
