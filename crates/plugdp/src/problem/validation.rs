//! The checks on a problem's options that do not depend on its board.

use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::message;

use super::definition::Problem;
use super::statistics::validate_statistics;
use super::weight_bounds::parse_weight_bounds;
use crate::family::descriptor::RuleSource;
use crate::family::registry::Family;

pub fn validate_options(problem: &Problem) -> Result<()> {
    let Problem { family, options, .. } = problem;
    if let Some(option) = options.list_family_options().find(|&option| !family.descriptor().accepts(option)) {
        return Err(inapplicable_option_error(*family, option));
    }
    problem.validate_colors()?;
    if options.vertex_p.is_some() {
        let message = message![Parameter::VertexProbability, " applies only to reliability; remove it"];
        return Err(Error::input(message).with_cause(Cause::InapplicableOption(Parameter::VertexProbability)));
    }
    if options.directed && problem.board.graph().is_none() {
        let message = message![
            Parameter::Directed,
            " applies to a graph, but this is a board, whose edges have no direction; remove it"
        ];
        return Err(Error::input(message).with_cause(Cause::InapplicableOption(Parameter::Directed)));
    }
    if let (Some(min_size), Some(max_size)) = (options.min_size, options.max_size)
        && min_size > max_size
    {
        let message = message![
            Parameter::MinSize.with_number(min_size),
            " is above ",
            Parameter::MaxSize.with_number(max_size),
            "; swap them, or remove one",
        ];
        return Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::MinSize)));
    }
    parse_weight_bounds(options)?;
    validate_statistics(problem)?;
    let pair_count = options.pairs.len();
    if pair_count == 0 && family.descriptor().accepts(Parameter::Pairs) {
        let message = message![
            format!(
                "`{family}` needs a pair of terminals; write a letter twice on a map, or give two cells in "
            ),
            Parameter::Pairs,
        ];
        return Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::Pairs)));
    }
    if pair_count > Problem::MAX_PAIRS {
        let message = format!(
            "too large: there are {pair_count} pairs, and the limit is {}; remove some",
            Problem::MAX_PAIRS
        );
        return Err(Error::too_large(message).with_cause(Cause::InvalidValue(Parameter::Pairs)));
    }
    if matches!(family.descriptor().rule, RuleSource::Custom) && problem.custom_rule.is_none() {
        return Err(Error::input(format!(
            "the family `{family}` needs a rule; create the problem with `plugdp::{family}`"
        )));
    }
    if let Some((cell, symbol)) = problem.board.symbols.iter().find(|(_, symbol)| !symbol.has_meaning)
        && *family != Family::Plugs
    {
        let symbol = symbol.character.escape_debug();
        return Err(Error::input(format!(
            "cell {cell} is `{symbol}`, but only `plugs` reads symbols; remove it"
        )));
    }
    problem.validate_connectivity()
}

fn inapplicable_option_error(family: Family, option: Parameter) -> Error {
    let map_symbols = match option {
        Parameter::Start => " (or S on a map)",
        Parameter::End => " (or E or T on a map)",
        _ => "",
    };
    let alternatives = Family::NAMES.iter().filter(|(_, other)| other.descriptor().accepts(option));
    let alternatives = Vec::from_iter(alternatives.map(|(name, _)| format!("`{name}`"))).join(" or ");
    let message = if option == Parameter::Directed {
        message![
            format!("these edges are directed, and `{family}` is defined for undirected ones; use "),
            option.with_flag(false),
            format!(" to ignore their directions, or the family {alternatives}"),
        ]
    } else {
        message![
            format!("`{family}` does not take "),
            option,
            format!("{map_symbols}; remove it, or use the family {alternatives}"),
        ]
    };
    Error::input(message).with_cause(Cause::InapplicableOption(option))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, Tiles};

    #[test]
    fn each_family_option_is_accepted_by_exactly_its_family() {
        type BuilderMethod = fn(Problem) -> Problem;
        let cases: [(Parameter, &str, BuilderMethod); _] = [
            (Parameter::Start, "path", |problem| problem.start((0, 0))),
            (Parameter::End, "path", |problem| problem.end((0, 0))),
            (Parameter::Via, "path", |problem| problem.via((0, 0))),
            (Parameter::Pairs, "links", |problem| problem.pair((0, 0), (0, 1))),
            (Parameter::Loops, "loops", |problem| problem.loops(1)),
            (Parameter::NoNesting, "loops", Problem::no_nesting),
            (Parameter::Tiles, "tiling", |problem| problem.tiles(Tiles::default())),
            (Parameter::Fixed, "tiling", Problem::fixed),
            (Parameter::Colors, "coloring", |problem| problem.colors(3)),
            (Parameter::TileCount, "tiling", |problem| problem.tile_count("domino", 1)),
        ];
        for (option, accepting_name, set_option) in cases {
            for &(name, family) in Family::NAMES {
                let result = set_option(Problem::new(family, Board::new(3, 3))).count();
                let expected = (name != accepting_name).then_some(Cause::InapplicableOption(option));
                assert_eq!(result.err().map(|error| error.cause()), expected, "{name}");
            }
        }
    }
}
