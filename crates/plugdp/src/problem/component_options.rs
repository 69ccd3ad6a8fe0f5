//! The builder methods of [`Problem`] that concern components. They apply to `edges`, `forest`, `partition`, `loops`
//! and `cells`. In the first three, a cell with no edge is a component too.

use plugdp_core::constraint::CountRange;

use super::definition::Problem;
use crate::board::Place;
use crate::constraint::WeightRange;

impl Problem {
    /// Keeps the solutions whose number of components is in `range`.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(partition(Board::new(4, 4)).components(2).count()?, 627_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn components(self, range: impl Into<CountRange>) -> Self {
        self.update_options(|options| options.components = Some(range.into().to_string()))
    }

    /// Adds `cell` to the roots, and keeps the solutions in which each component has exactly one root.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(forest(Board::new(2, 2)).root((0, 0)).root((1, 1)).count()?, 4_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn root(self, cell: impl Into<Place>) -> Self {
        self.update_options(|options| options.root.push(cell.into()))
    }

    /// Keeps the solutions that use `cell`, in the same component as the cells of all other calls.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cells(Board::new(2, 2)).connect((0, 0)).connect((1, 1)).count()?, 3_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn connect(self, cell: impl Into<Place>) -> Self {
        self.update_options(|options| options.connect.push(cell.into()))
    }

    /// Keeps the solutions in which the number of cells of each component is in `range`.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(partition(Board::new(4, 4)).component_size(4).count()?, 117_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn component_size(self, range: impl Into<CountRange>) -> Self {
        self.update_options(|options| options.component_size = Some(range.into().to_string()))
    }

    /// Keeps the solutions in which the weights of the cells of each component have a sum in `range`. No weight may be
    /// negative.
    ///
    /// ```
    /// # use plugdp::*;
    /// let board = Board::parse("3 1 1 1\n")?;
    /// assert_eq!(partition(board).component_weight(3).count()?, 1_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn component_weight(self, range: impl Into<WeightRange>) -> Self {
        self.update_options(|options| options.component_weight = Some(range.into().to_string()))
    }
}
