//! Problems about paths.

use plugdp::Place::{BottomLeft, BottomRight, TopLeft};
use plugdp::{Board, Goal, links, path};
use rand::prelude::*;

use super::common::{MAX_WEIGHT, format_numbered_answer, format_plain_answer};
use crate::judge::case::Case;
use crate::judge::contest::{ContestProblem, Framing};
use crate::judge::generator::format_grid;

pub const POJ1739: ContestProblem = ContestProblem {
    id: "poj1739",
    title: "Tony's Tour",
    teaches: "closing a path into a loop, and where that reduction fails",
    command: Some("plugdp count path map.txt --cover --start bottom-left --end bottom-right"),
    framing: Framing::ZeroTerminated,
    max_width: 8,
    max_case_count: 50,
    parse_case: |reader| {
        let (rows, cols) = reader.read_size()?;
        let grid = reader.read_map(rows, cols, ".#")?;
        if grid.find_cells('#').any(|cell| cell == (rows - 1, 0) || cell == (rows - 1, cols - 1)) {
            return Ok(Case::Constant("0"));
        }
        Ok(Case::Count(path(grid.to_board('#')).cover().start(BottomLeft).end(BottomRight), None))
    },
    format_answer: format_plain_answer,
    generate_case: |generator| {
        let rows = generator.sample_side(1, 8);
        let cols = generator.sample_side(1, 8);
        format!("{rows} {cols}\n{}", generator.sample_map(rows, cols, '.', '#', ""))
    },
};

pub const HDU3377: ContestProblem = ContestProblem {
    id: "hdu3377",
    title: "Plan",
    teaches: "endpoints at fixed cells, and negative weights",
    command: Some("plugdp best path grid.csv --max --start top-left --end bottom-right"),
    framing: Framing::UntilEof,
    max_width: 8,
    max_case_count: 50,
    parse_case: |reader| {
        let (rows, cols) = reader.read_size()?;
        let board = reader.read_number_grid(rows, cols, -MAX_WEIGHT..=MAX_WEIGHT)?.to_weighted_board();
        Ok(Case::Optimum(path(board).start(TopLeft).end(BottomRight), Goal::Max))
    },
    format_answer: format_numbered_answer,
    generate_case: |generator| {
        let rows = generator.sample_side(1, 8);
        let cols = generator.sample_side(1, 9);
        format!(
            "{rows} {cols}\n{}",
            format_grid(generator.sample_numbers(rows * cols, -2000, 2000), cols, " ")
        )
    },
};

pub const ZOJ3213: ContestProblem = ContestProblem {
    id: "zoj3213",
    title: "Beautiful Meadow",
    teaches: "endpoints anywhere, and the path of one cell",
    command: Some("plugdp best path grid.csv --max --blocked 0 --min-size 0"),
    framing: Framing::CountPrefix,
    max_width: 7,
    max_case_count: 59,
    parse_case: |reader| {
        let (rows, cols) = reader.read_size()?;
        let grid = reader.read_number_grid(rows, cols, 0..=MAX_WEIGHT)?;
        Ok(Case::Optimum(
            path(grid.find_cells(0).fold(grid.to_weighted_board(), Board::block)).min_size(0),
            Goal::Max,
        ))
    },
    format_answer: format_plain_answer,
    generate_case: |generator| {
        let rows = generator.sample_side(1, 7);
        let cols = generator.sample_side(1, 7);
        let weights = generator.sample_numbers(rows * cols, 1, 60_000);
        let blocked_probability = generator.rng.random_range(0.0..0.5);
        let weights = weights
            .into_iter()
            .map(|weight| if generator.rng.random_bool(blocked_probability) { 0 } else { weight });
        format!("{rows} {cols}\n{}", format_grid(weights, cols, " "))
    },
};

pub const POJ3133: ContestProblem = ContestProblem {
    id: "poj3133",
    title: "Manhattan Wiring",
    teaches: "plugs with a colour",
    command: Some("plugdp best links map.txt --min --open 0 --blocked 1"),
    framing: Framing::ZeroTerminated,
    max_width: 9,
    max_case_count: 30,
    parse_case: |reader| {
        let (rows, cols) = reader.read_size()?;
        let grid = reader.read_number_grid(rows, cols, 0..=3)?;
        let mut problem = links(grid.to_board(1));
        for label in [2, 3] {
            let [first, second] = grid.find_cells(label).collect::<Vec<_>>()[..] else {
                return Err(reader.make_error(format!("this grid needs exactly two cells labelled {label}")));
            };
            problem = problem.pair(first, second);
        }
        Ok(Case::Optimum(problem, Goal::Min))
    },
    format_answer: format_plain_answer,
    generate_case: |generator| {
        let rows = generator.sample_side(2, 9);
        let cols = generator.sample_side(2, 9);
        let mut cells: Vec<u8> =
            generator.sample_blocked_mask(rows, cols).into_iter().map(u8::from).collect();
        let indices = (0..cells.len()).sample(&mut generator.rng, 4);
        let mut labels = [2, 2, 3, 3];
        labels.shuffle(&mut generator.rng);
        for (index, label) in indices.into_iter().zip(labels) {
            cells[index] = label;
        }
        format!("{rows} {cols}\n{}", format_grid(cells, cols, " "))
    },
};

pub const ZOJ3256: ContestProblem = ContestProblem {
    id: "zoj3256",
    title: "Tour in the Castle",
    teaches: "a transfer matrix, for a billion columns",
    command: Some("plugdp count path 7x999999999 --cover --start top-left --end bottom-left --mod 7777777"),
    framing: Framing::UntilEof,
    max_width: 7,
    max_case_count: 19,
    parse_case: |reader| {
        let rows = reader.read_number("the number of rows", 2..=Board::MAX_CELLS)?;
        let cols = reader.read_number("the number of columns", 1..=Board::MAX_LENGTH)?;
        // Chessboard parity excludes exactly these sizes. A residue of 0 would not prove that there is no path.
        if rows % 2 == 1 && cols % 2 == 0 {
            return Ok(Case::Constant("Impossible"));
        }
        Ok(Case::Count(path(Board::new(rows, cols)).cover().start(TopLeft).end(BottomLeft), Some(7_777_777)))
    },
    format_answer: format_plain_answer,
    generate_case: |generator| {
        format!("{} {}\n", generator.sample_side(2, 7), generator.sample_length(1_000_000_000))
    },
};
