//! Problems about loops.

use plugdp::{Board, Goal, Lattice, Problem, cycle, loops};
use rand::prelude::*;

use super::common::{format_numbered_answer, format_plain_answer};
use crate::judge::case::Case;
use crate::judge::contest::{ContestProblem, Framing};
use crate::judge::generator::{CaseGenerator, format_grid};
use crate::judge::reader::{ParseError, Reader};

pub const HDU1693: ContestProblem = ContestProblem {
    id: "hdu1693",
    title: "Eat the Trees",
    teaches: "plugs without connectivity",
    command: Some("plugdp count loops map.txt --cover"),
    framing: Framing::CountPrefix,
    max_width: 11,
    max_case_count: 10,
    parse_case: |reader| {
        let (rows, cols) = reader.read_size()?;
        Ok(Case::Count(loops(reader.read_number_grid(rows, cols, 0..=1)?.to_board(0)).cover(), None))
    },
    format_answer: |number, answer| format!("Case {number}: There are {answer} ways to eat the trees."),
    generate_case: |generator| {
        let rows = generator.sample_side(1, 11);
        let cols = generator.sample_side(1, 11);
        format!("{rows} {cols}\n{}", generator.sample_map(rows, cols, '1', '0', " "))
    },
};

const HIVE_COLS: usize = 8;

pub const ZOJ3466: ContestProblem = ContestProblem {
    id: "zoj3466",
    title: "The Hive II",
    teaches: "the same plugs on hexagons",
    command: Some("plugdp count loops map.txt --cover --lattice hex"),
    framing: Framing::UntilEof,
    max_width: HIVE_COLS,
    max_case_count: 50,
    parse_case: |reader| {
        let rows = reader.read_number("the number of rows", 1..=Board::MAX_CELLS / HIVE_COLS)?;
        let mut board = Board::new(rows, HIVE_COLS).lattice(Lattice::Hex);
        for _ in 0..reader.read_number("the number of blocked cells", 0..=rows * HIVE_COLS)? {
            let expected =
                format!("a blocked cell: a letter for one of the {rows} rows, then one from A to H");
            let token = reader.read_token(&expected)?;
            board = match token.to_ascii_uppercase().as_bytes() {
                &[row @ b'A'..=b'Z', col @ b'A'..=b'H'] if usize::from(row - b'A') < rows => {
                    board.block((usize::from(row - b'A'), usize::from(col - b'A')))
                }
                _ => return Err(reader.make_mismatch_error(token, &expected)),
            };
        }
        Ok(Case::Count(loops(board).cover(), None))
    },
    format_answer: format_plain_answer,
    generate_case: |generator| {
        let rows = generator.sample_side(1, 10);
        let names = (b'A'..).flat_map(|row| (b'A'..=b'H').map(move |col| [row, col].map(char::from)));
        let mask = generator.sample_blocked_mask(rows, HIVE_COLS);
        let blocked_names: Vec<String> = names
            .zip(mask)
            .filter(|&(_, is_blocked)| is_blocked)
            .map(|(name, _)| String::from_iter(name))
            .collect();
        format!("{rows} {}\n{}\n", blocked_names.len(), blocked_names.join(" "))
    },
};

pub const URAL1519: ContestProblem = ContestProblem {
    id: "ural1519",
    title: "Formula 1",
    teaches: "brackets, and closing the one loop at the last open cell",
    command: Some("plugdp count cycle map.txt --cover"),
    framing: Framing::SingleCase,
    max_width: 12,
    max_case_count: 1,
    parse_case: |reader| {
        let (rows, cols) = reader.read_size()?;
        Ok(Case::Count(cycle(reader.read_map(rows, cols, ".*")?.to_board('*')).cover(), None))
    },
    format_answer: format_plain_answer,
    generate_case: |generator| {
        let rows = generator.sample_side(2, 12);
        let cols = generator.sample_side(2, 12);
        format!("{rows} {cols}\n{}", generator.sample_map(rows, cols, '.', '*', ""))
    },
};

pub const FZU1977: ContestProblem = ContestProblem {
    id: "fzu1977",
    title: "Pandora adventure",
    teaches: "optional cells, and a state for the closed loop",
    command: Some("plugdp count cycle map.txt --open '*' --required O --blocked X"),
    framing: Framing::CountPrefix,
    max_width: 12,
    max_case_count: 100,
    parse_case: |reader| {
        let (rows, cols) = reader.read_size()?;
        let grid = reader.read_map(rows, cols, "O*X")?;
        Ok(Case::Count(grid.find_cells('O').fold(cycle(grid.to_board('X')), Problem::require), None))
    },
    format_answer: format_numbered_answer,
    generate_case: |generator| loop {
        let rows = generator.sample_side(1, 12);
        let cols = generator.sample_side(1, 12);
        // With many optional cells, a large board's answer would not fit in 64 bits.
        let optional_probability =
            generator.rng.random::<f64>().min(8.0 / (rows * cols).saturating_sub(80) as f64);
        let map = generator.sample_map(rows, cols, 'O', 'X', "");
        let map: String =
            map.chars()
                .map(|symbol| {
                    if symbol == 'O' && generator.rng.random_bool(optional_probability) {
                        '*'
                    } else {
                        symbol
                    }
                })
                .collect();
        if map.matches('O').count() >= 3 {
            break format!("{rows} {cols}\n{map}");
        }
    },
};

pub const HDU1964: ContestProblem = ContestProblem {
    id: "hdu1964",
    title: "Pipes",
    teaches: "the minimum-weight loop, with edge weights",
    command: None,
    framing: Framing::CountPrefix,
    max_width: 10,
    max_case_count: 60,
    parse_case: |reader| Ok(Case::Optimum(cycle(parse_floor_plan(reader)?).cover(), Goal::Min)),
    format_answer: format_plain_answer,
    generate_case: generate_floor_plan,
};

/// The character that a floor plan must have at `line` and `column`, or `None` where it has an edge cost.
fn get_fixed_symbol(rows: usize, cols: usize, line: usize, column: usize) -> Option<char> {
    let is_border = line == 0 || line == 2 * rows || column == 0 || column == 2 * cols;
    match (line % 2, column % 2) {
        (1, 1) => Some(' '),
        (0, 0) => Some('#'),
        _ => is_border.then_some('#'),
    }
}

fn parse_floor_plan(reader: &mut Reader) -> Result<Board, ParseError> {
    let (rows, cols) = reader.read_size()?;
    let line_length = 2 * cols + 1;
    let expected =
        format!("a line of the floor plan: {line_length} characters, with a digit between adjacent rooms");
    let mut board = Board::new(rows, cols);
    for line in 0..=2 * rows {
        let text = reader.read_line(&expected)?;
        let is_valid = text.char_indices().all(|(column, symbol)| {
            get_fixed_symbol(rows, cols, line, column)
                .map_or(symbol.is_ascii_digit(), |fixed| symbol == fixed)
        });
        if text.len() != line_length || !is_valid {
            return Err(reader.make_mismatch_error(text, &expected));
        }
        for (column, symbol) in text.char_indices() {
            if let Some(cost) = symbol.to_digit(10) {
                let source = ((line - 1) / 2, (column - 1) / 2);
                board = board.edge_weight(source, (line / 2, column / 2), i64::from(cost));
            }
        }
    }
    Ok(board)
}

fn generate_floor_plan(generator: &mut CaseGenerator) -> String {
    let rows = generator.sample_side(2, 10);
    let cols = generator.sample_side(2, 10);
    // A Hamiltonian cycle needs an even number of cells.
    let cols = cols + rows * cols % 2;
    let line_length = 2 * cols + 1;
    let costs = generator.sample_numbers((2 * rows + 1) * line_length, 0, 9);
    let symbols = costs.into_iter().enumerate().map(|(index, cost)| {
        get_fixed_symbol(rows, cols, index / line_length, index % line_length)
            .map_or(cost.to_string(), String::from)
    });
    format!("{rows} {cols}\n{}", format_grid(symbols, line_length, ""))
}

pub const HDU4285: ContestProblem = ContestProblem {
    id: "hdu4285",
    title: "circuits",
    teaches: "counting loops, and nesting by the parity of the plugs to the left",
    command: Some("plugdp count loops map.txt --cover --loops 3 --no-nesting --mod 1000000007"),
    framing: Framing::CountPrefix,
    max_width: 12,
    max_case_count: 10,
    parse_case: |reader| {
        let (rows, cols) = reader.read_size()?;
        let loop_count = reader.read_number("the number of loops", 0..=usize::MAX)?;
        let problem =
            loops(reader.read_map(rows, cols, ".*")?.to_board('*')).cover().loops(loop_count).no_nesting();
        Ok(Case::Count(problem, Some(1_000_000_007)))
    },
    format_answer: format_plain_answer,
    generate_case: |generator| {
        let rows = generator.sample_side(2, 12);
        let cols = generator.sample_side(2, 12);
        let loop_count = if generator.rng.random_bool(0.1) {
            generator.rng.random_range(0..=300)
        } else {
            generator.rng.random_range(1..=rows * cols / 4)
        };
        format!("{rows} {cols} {loop_count}\n{}", generator.sample_map(rows, cols, '.', '*', ""))
    },
};
