//! Pictures of every family on every lattice.

use plugdp::Lattice;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;

fn strip_colour_codes(text: &str) -> String {
    let plain_text: String = text
        .split('\x1b')
        .enumerate()
        .map(|(index, part)| if index == 0 { part } else { &part[part.find('m').unwrap() + 1..] })
        .collect();
    plain_text.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

#[test]
fn distinct_solutions_render_distinctly() {
    let mut drawn_count = 0;
    for family in crate::list_uncolored_families() {
        for (seed, (_, lattice)) in (0..70).zip(Lattice::NAMES.into_iter().cycle()) {
            let case = Case::random(&mut ChaCha8Rng::seed_from_u64(seed), family, lattice, 20);
            let problem = case.to_problem();
            let mut renderings = std::collections::HashSet::new();
            let picture = problem.picture().unwrap();
            let solutions = problem.list(30).unwrap();
            for solution in solutions.iter().filter(|solution| !solution.cells.is_empty()) {
                let text = picture.text(solution, false);
                let svg = picture.svg(std::slice::from_ref(solution));
                assert!(
                    !text.contains('\x1b')
                        && strip_colour_codes(&picture.text(solution, true)).trim() == text.trim(),
                    "{case:?}"
                );
                assert!(!svg.contains("NaN") && !svg.contains("inf"), "{case:?}");
                assert!(renderings.insert(text.clone()) && renderings.insert(svg), "{case:?}\n{text}");
                drawn_count += 1;
            }
            if let Some(heat) = problem.heat().unwrap().filter(|heat| !heat.cells.is_empty()) {
                assert_eq!(
                    picture.heat_text(&heat, false).matches('[').count(),
                    case.cells.len(),
                    "{case:?}"
                );
                assert!(picture.heat_svg(&heat).contains("100%"));
            }
        }
    }
    assert!(drawn_count > 3000, "{drawn_count}");
}

#[test]
fn text_renders_crossing_diagonals() {
    let problem = plugdp::matching(plugdp::Board::new(2, 2).lattice(Lattice::King)).cover();
    let picture = problem.picture().unwrap();
    assert!(
        problem
            .list(3)
            .unwrap()
            .iter()
            .any(|solution| picture.text(solution, false) == "●   ●\n  ╳\n●   ●\n")
    );
}
