//! The contents of a cell.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// In the order of their codes in a URL, which start at 1.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The symbols that a file may have for it, in lower case. The first is the one that is drawn.
    pub fn get_symbols(self) -> [char; 4] {
        match self {
            Self::Up => ['↑', 'u', '^', 'n'],
            Self::Down => ['↓', 'd', 'v', 's'],
            Self::Left => ['←', 'l', '<', 'w'],
            Self::Right => ['→', 'r', '>', 'e'],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clue {
    Empty,
    Blocked,
    /// A clue whose value is hidden.
    Unknown,
    Number(usize),
    WhitePearl,
    BlackPearl,
    Arrow(usize, Direction),
    Label(String),
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Blocked => f.write_str("#"),
            Self::Unknown => f.write_str("?"),
            Self::Number(number) => write!(f, "{number}"),
            Self::WhitePearl => f.write_str("○"),
            Self::BlackPearl => f.write_str("●"),
            Self::Arrow(count, direction) => write!(f, "{count}{}", direction.get_symbols()[0]),
            Self::Label(label) => f.write_str(label),
        }
    }
}
