//! The queries on a board whose length varies.

mod recurrence;
mod terms;
