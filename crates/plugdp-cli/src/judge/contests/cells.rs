//! Problems whose state is one bit per frontier cell.

use plugdp::{Board, Goal, Lattice, independent, tiling};

use super::common::{MAX_WEIGHT, format_plain_answer};
use crate::judge::case::Case;
use crate::judge::contest::{ContestProblem, Framing};
use crate::judge::generator::format_grid;
use crate::judge::grid::Grid;

pub const POJ2411: ContestProblem = ContestProblem {
    id: "poj2411",
    title: "Mondriaan's Dream",
    teaches: "the broken profile, one bit per column",
    command: Some("plugdp count tiling 10x11"),
    framing: Framing::ZeroTerminated,
    max_width: 11,
    max_case_count: 100,
    parse_case: |reader| {
        let (rows, cols) = reader.read_size()?;
        Ok(Case::Count(tiling(Board::new(rows, cols)), None))
    },
    format_answer: format_plain_answer,
    generate_case: |generator| format!("{} {}\n", generator.sample_side(1, 11), generator.sample_side(1, 11)),
};

pub const HDU1565: ContestProblem = ContestProblem {
    id: "hdu1565",
    title: "方格取数(1)",
    teaches: "a maximum instead of a sum, and storing only the reachable states",
    command: Some("plugdp best independent grid.csv --max"),
    framing: Framing::UntilEof,
    max_width: 20,
    max_case_count: 10,
    parse_case: |reader| {
        let side = reader.read_number("the side", 0..=Board::MAX_CELLS.isqrt())?;
        if side == 0 {
            return Ok(Case::Constant("0"));
        }
        // This judge's line breaks do not follow the rows.
        let values = (0..side * side).map(|_| reader.read_number("a cell's number", 0..=MAX_WEIGHT));
        let grid = Grid { rows: side, cols: side, values: values.collect::<Result<_, _>>()? };
        Ok(Case::Optimum(independent(grid.to_weighted_board()), Goal::Max))
    },
    format_answer: format_plain_answer,
    generate_case: |generator| {
        let side = generator.sample_side(1, 20);
        format!("{side}\n{}", format_grid(generator.sample_numbers(side * side, 0, 999), side, " "))
    },
};

pub const HDU2167: ContestProblem = ContestProblem {
    id: "hdu2167",
    title: "Pebbles",
    teaches: "a frontier one cell longer, for the diagonal",
    command: Some("plugdp best independent grid.csv --max --lattice king"),
    framing: Framing::UntilEof,
    max_width: 15,
    max_case_count: 40,
    parse_case: |reader| {
        let side = reader.clone().read_line("a board")?.split_whitespace().count();
        let grid = reader.read_number_grid(side, side, 0..=MAX_WEIGHT)?;
        if !reader.is_at_line_end() {
            return Err(reader.make_error(format!("the first row has {side} numbers, and this one has more")));
        }
        Ok(Case::Optimum(independent(grid.to_weighted_board().lattice(Lattice::King)), Goal::Max))
    },
    format_answer: format_plain_answer,
    generate_case: |generator| {
        let side = generator.sample_side(3, 15);
        format_grid(generator.sample_numbers(side * side, 10, 99), side, " ") + "\n"
    },
};
