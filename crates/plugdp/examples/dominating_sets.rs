//! A custom family: sets of cells such that every cell is chosen or has a chosen neighbour.
//!
//! Run it with `cargo run --example dominating_sets`. With the side of a square board as its argument, it only counts.

use plugdp::rule::{Choice, Marks, Move, Role, Rule, Shape, Step};
use plugdp::{Board, Goal};

// The mark of a frontier cell records whether an eliminated neighbour dominates it, or has fixed its choice.
const FREE: u32 = 0;
const DOMINATED: u32 = 1;
const CHOSEN: u32 = 2;
const EXCLUDED: u32 = 3;
const EXCLUDED_AND_DOMINATED: u32 = 4;

/// A cell that is still undominated when it is eliminated needs a later neighbour. It marks the first one that
/// will be chosen and excludes the earlier ones, so that each set is counted once.
struct Dominating;

impl Rule for Dominating {
    fn shape(&self) -> Shape {
        Shape::marks(EXCLUDED_AND_DOMINATED + 1)
    }

    fn moves(&self, step: &Step, mut marks: Marks, emit: &mut dyn FnMut(Move)) {
        let mut emit_move =
            |is_chosen, marks| emit(Move { choice: Choice::vertex(is_chosen), marks, link: None });
        let own_mark = marks.get(0);
        let neighbours = 1..step.sites.len();
        if own_mark < EXCLUDED {
            let dominate = |mark| {
                [DOMINATED, DOMINATED, CHOSEN, EXCLUDED_AND_DOMINATED, EXCLUDED_AND_DOMINATED][mark as usize]
            };
            emit_move(
                true,
                neighbours.clone().fold(marks, |marks, site| marks.with(site, dominate(marks.get(site)))),
            );
        }
        match own_mark {
            _ if own_mark == CHOSEN || step.sites[0].role == Role::Required => {}
            DOMINATED | EXCLUDED_AND_DOMINATED => emit_move(false, marks),
            _ => {
                for site in neighbours {
                    let mark = marks.get(site);
                    if mark < EXCLUDED {
                        emit_move(false, marks.with(site, CHOSEN));
                    }
                    marks = match mark {
                        CHOSEN => return,
                        FREE => marks.with(site, EXCLUDED),
                        DOMINATED => marks.with(site, EXCLUDED_AND_DOMINATED),
                        _ => marks,
                    };
                }
            }
        }
    }
}

fn build_unit_weight_board(side: usize) -> Board {
    (0..side * side).fold(Board::new(side, side), |board, cell| board.weight((cell / side, cell % side), 1))
}

fn main() -> plugdp::Result<()> {
    if let Some(side) = std::env::args().nth(1).and_then(|side| side.parse().ok()) {
        println!("{}", plugdp::custom(Board::new(side, side), Dominating).count()?);
        return Ok(());
    }
    let problem = plugdp::custom(build_unit_weight_board(7), Dominating);
    println!("{} dominating sets", problem.count()?);
    if let Some(best) = problem.best(Goal::Min, 1)? {
        println!("{} of them have only {} cells:", best.ties, best.solutions[0].weight);
        print!("{}", problem.picture()?.text(&best.solutions[0], false));
    }
    Ok(())
}

#[test]
fn count_and_optimum_match_brute_force() {
    for side in 1..=4_usize {
        let is_within_one_step =
            |a: usize, b: usize| (a / side).abs_diff(b / side) + (a % side).abs_diff(b % side) <= 1;
        let cells = 0..side * side;
        let is_dominating = |set: &u32| {
            cells.clone().all(|a| cells.clone().any(|b| set >> b & 1 == 1 && is_within_one_step(a, b)))
        };
        let sets = (0..1 << cells.len()).filter(is_dominating);
        let problem = plugdp::custom(build_unit_weight_board(side), Dominating);
        assert_eq!(problem.count(), Ok(sets.clone().count().into()));
        assert_eq!(problem.optimum(Goal::Min), Ok(sets.map(|set| i64::from(set.count_ones()).into()).min()));
    }
}
