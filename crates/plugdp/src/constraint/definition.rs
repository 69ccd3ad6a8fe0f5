//! A constraint on listed cells and edges.

use plugdp_core::constraint::{Condition, CountRange};
use plugdp_core::error::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::board::Place;

/// A condition on which of some cells and edges a solution uses, for [`Problem::constraints`](crate::Problem::constraints).
///
/// ```
/// # use plugdp::*;
/// let corners = [(0, 0).into(), (1, 1).into()];
/// let exactly_one = Constraint::count(corners, [], 1);
/// assert_eq!(cells(Board::new(2, 2)).constraints([exactly_one]).count()?, 8_u8.into());
/// let both_or_neither = Constraint::allowed(corners, [], ["00", "11"]).named("the diagonal");
/// assert_eq!(independent(Board::new(2, 2)).constraints([both_or_neither]).count()?, 5_u8.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Constraint<C = Place> {
    #[serde(default = "Vec::new")]
    pub(crate) cells: Vec<C>,
    #[serde(default = "Vec::new")]
    pub(crate) edges: Vec<[C; 2]>,
    pub(crate) count: Option<String>,
    pub(crate) allowed: Option<Vec<String>>,
    pub(crate) name: Option<String>,
}

impl Constraint {
    /// The most cells and edges in a constraint that lists its allowed assignments.
    pub const MAX_TABLE_WIDTH: usize = plugdp_core::constraint::Constraint::MAX_TABLE_VARIABLES;

    /// The number of used `cells` and `edges` must be in `range`. [`Constraint`] has an example.
    pub fn count(
        cells: impl IntoIterator<Item = Place>,
        edges: impl IntoIterator<Item = [Place; 2]>,
        range: impl Into<CountRange>,
    ) -> Self {
        let count = Some(range.into().to_string());
        Self { cells: Vec::from_iter(cells), edges: Vec::from_iter(edges), count, allowed: None, name: None }
    }

    /// The use of `cells` and then `edges` must be one of `rows`, each of which has a `0` or a `1` for each.
    /// [`Constraint`] has an example.
    pub fn allowed(
        cells: impl IntoIterator<Item = Place>,
        edges: impl IntoIterator<Item = [Place; 2]>,
        rows: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        let allowed = Some(rows.into_iter().map(Into::into).collect());
        Self { cells: Vec::from_iter(cells), edges: Vec::from_iter(edges), count: None, allowed, name: None }
    }

    /// Sets the name by which errors and contradictions refer to it. [`Constraint`] has an example.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}

impl<C> Constraint<C> {
    /// Its name, if it is the constraint at `index` of a problem.
    pub(crate) fn get_name(&self, index: usize) -> String {
        self.name.clone().unwrap_or_else(|| format!("constraint {}", index + 1))
    }

    pub(crate) fn cells_mut(&mut self) -> impl Iterator<Item = &mut C> {
        self.cells.iter_mut().chain(self.edges.iter_mut().flatten())
    }

    pub(crate) fn convert_cells<D>(self, convert: impl Fn(C) -> Result<D>) -> Result<Constraint<D>> {
        let Self { cells, edges, count, allowed, name } = self;
        let cells = cells.into_iter().map(&convert).collect::<Result<_>>()?;
        let edges = edges.into_iter().map(|[a, b]| Ok([convert(a)?, convert(b)?])).collect::<Result<_>>()?;
        Ok(Constraint { cells, edges, count, allowed, name })
    }

    /// The condition on its cells and then its edges.
    pub(crate) fn parse_condition(&self) -> Result<Condition> {
        let width = self.cells.len() + self.edges.len();
        match (&self.count, &self.allowed) {
            _ if width == 0 => {
                Err(Error::input("it has nothing to constrain; give `cells`, `edges` or both"))
            }
            (Some(range), None) => range.parse().map(Condition::Count),
            (None, Some(_)) if width > Constraint::MAX_TABLE_WIDTH => Err(Error::too_large(format!(
                "too large: `allowed` is for at most {} cells and edges, and this has {width}; split it, or use `count`",
                Constraint::MAX_TABLE_WIDTH
            ))),
            (None, Some(rows)) => {
                rows.iter().map(|row| parse_row(row, width)).collect::<Result<_>>().map(Condition::Table)
            }
            _ => Err(Error::input("give exactly one of `count` and `allowed`")),
        }
    }
}

fn parse_row(row: &str, width: usize) -> Result<u64> {
    if row.len() != width || !row.bytes().all(|digit| matches!(digit, b'0' | b'1')) {
        return Err(Error::input(format!(
            "{row:?} is not an assignment; write {width} digits, a 0 or a 1 for each cell and then each edge"
        )));
    }
    Ok(row.bytes().rfold(0, |high, digit| high << 1 | u64::from(digit == b'1')))
}
