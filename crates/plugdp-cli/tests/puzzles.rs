//! Tests `plugdp puzzle` against a brute force of each genre's rules, and on the forms of input that people have.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use snapbox::cmd::{Command, OutputAssert};

type Point = (i32, i32);
type Clues = Vec<Vec<String>>;

const GRID_COUNT: usize = 150;
const DIRECTIONS: [(char, Point); 4] = [('U', (-1, 0)), ('D', (1, 0)), ('L', (0, -1)), ('R', (0, 1))];

fn run_puzzle(arguments: &str, input: impl AsRef<[u8]>) -> OutputAssert {
    let command = Command::new(env!("CARGO_BIN_EXE_plugdp")).args(["puzzle", "--quiet"]);
    command.args(arguments.split(' ')).stdin(input.as_ref()).assert()
}

fn get_stdout(arguments: &str, input: impl AsRef<[u8]>) -> String {
    String::from_utf8(run_puzzle(arguments, input).success().get_output().stdout.clone()).unwrap()
}

fn list_points(row_count: usize, col_count: usize) -> Vec<Point> {
    (0..row_count as i32).flat_map(|row| (0..col_count as i32).map(move |col| (row, col))).collect()
}

fn list_clues(clues: &Clues) -> Vec<(Point, &str)> {
    list_points(clues.len(), clues[0].len())
        .into_iter()
        .zip(clues.iter().flatten().map(|clue| &**clue))
        .collect()
}

fn find_cells(clues: &Clues, symbol: &str) -> Vec<Point> {
    list_clues(clues).into_iter().filter(|&(_, clue)| clue == symbol).map(|(cell, _)| cell).collect()
}

fn are_adjacent(a: Point, b: Point) -> bool {
    (a.0 - b.0).abs() + (a.1 - b.1).abs() == 1
}

/// Calls `visit` on `path` and on each self-avoiding extension of it through `points`.
fn visit_paths(path: &mut Vec<Point>, points: &[Point], visit: &mut dyn FnMut(&[Point])) {
    visit(path);
    for &point in points {
        if are_adjacent(path[path.len() - 1], point) && !path.contains(&point) {
            path.push(point);
            visit_paths(path, points, visit);
            path.pop();
        }
    }
}

fn count_loops(points: &[Point], is_solution: impl Fn(&[Point]) -> bool) -> usize {
    let mut count = 0;
    for (index, &first) in points.iter().enumerate() {
        visit_paths(&mut vec![first], &points[index..], &mut |path| {
            if let &[_, second, .., last] = path {
                count += usize::from(second < last && are_adjacent(first, last) && is_solution(path));
            }
        });
    }
    count
}

fn count_slitherlink(clues: &Clues) -> usize {
    let numbers = Vec::from_iter(list_clues(clues).into_iter().filter(|&(_, clue)| clue != "."));
    count_loops(&list_points(clues.len() + 1, clues[0].len() + 1), |path| {
        numbers.iter().all(|&((row, col), clue)| {
            let is_corner =
                |point: &Point| (row..=row + 1).contains(&point.0) && (col..=col + 1).contains(&point.1);
            let edges = path.iter().zip(path.iter().cycle().skip(1));
            clue.parse() == Ok(edges.filter(|(a, b)| is_corner(a) && is_corner(b)).count())
        })
    })
}

fn count_masyu(clues: &Clues) -> usize {
    let all_clues = list_clues(clues);
    count_loops(&list_points(clues.len(), clues[0].len()), |path| {
        let is_turn = |index: usize| {
            let [before, after] = [index + path.len() - 1, index + 1].map(|index| path[index % path.len()]);
            before.0 != after.0 && before.1 != after.1
        };
        all_clues.iter().all(|&(cell, clue)| match path.iter().position(|&point| point == cell) {
            _ if clue == "." => true,
            Some(index) => {
                let has_adjacent_turn = is_turn(index + 1) || is_turn(index + path.len() - 1);
                if clue == "w" {
                    !is_turn(index) && has_adjacent_turn
                } else {
                    is_turn(index) && !has_adjacent_turn
                }
            }
            None => false,
        })
    })
}

fn count_yajilin(clues: &Clues) -> usize {
    let empty_cells = find_cells(clues, ".");
    count_loops(&empty_cells, |path| {
        let shaded_cells = Vec::from_iter(empty_cells.iter().copied().filter(|cell| !path.contains(cell)));
        let is_satisfied = |((row, col), clue): (Point, &str)| {
            DIRECTIONS.iter().all(|&(letter, (down, right))| {
                let ray = (1..9).map(|distance| (row + distance * down, col + distance * right));
                let shaded_count = ray.filter(|cell| shaded_cells.contains(cell)).count();
                clue.strip_suffix(letter).is_none_or(|number| number.parse() == Ok(shaded_count))
            })
        };
        shaded_cells.iter().all(|&a| !shaded_cells.iter().any(|&b| are_adjacent(a, b)))
            && list_clues(clues).into_iter().all(is_satisfied)
    })
}

fn count_simple_loop(clues: &Clues) -> usize {
    let empty_cells = find_cells(clues, ".");
    count_loops(&empty_cells, |path| path.len() == empty_cells.len())
}

/// The number of ways to join each of `pairs` so that the paths use all `empty_cells`, and none touches itself.
fn count_numberlink(pairs: &[Vec<Point>], empty_cells: &[Point]) -> usize {
    let [pair, other_pairs @ ..] = pairs else { return usize::from(empty_cells.is_empty()) };
    let mut count = 0;
    visit_paths(&mut vec![pair[0]], empty_cells, &mut |path| {
        let path = [path, &[pair[1]]].concat();
        let is_induced_path =
            (0..path.len()).all(|b| (0..b).all(|a| are_adjacent(path[a], path[b]) == (a + 1 == b)));
        if is_induced_path {
            let remaining_cells =
                Vec::from_iter(empty_cells.iter().copied().filter(|cell| !path.contains(cell)));
            count += count_numberlink(other_pairs, &remaining_cells);
        }
    });
    count
}

/// Checks `--count` on random grids of up to `max_size`, in which the clues from `generate_clues` are scattered.
fn check_counts(
    genre: &str,
    max_size: [usize; 2],
    generate_clues: impl Fn(&mut ChaCha8Rng) -> Vec<&'static str>,
    count_solutions: impl Fn(&Clues) -> usize,
) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut cases = Vec::new();
    while cases.len() < GRID_COUNT {
        let mut size = max_size.map(|side| rng.random_range(3..=side));
        size.shuffle(&mut rng);
        let mut cells = Vec::from_iter(generate_clues(&mut rng).into_iter().map(String::from));
        cells.resize(size[0] * size[1], ".".into());
        cells.shuffle(&mut rng);
        let clues = Vec::from_iter(cells.chunks(size[1]).map(<[_]>::to_vec));
        let expected = count_solutions(&clues);
        // Most random grids have no solution, so every other case must have one.
        if expected > 0 || cases.len() % 2 == 0 {
            cases.push((String::from_iter(clues.iter().map(|row| row.join(" ") + "\n")), expected));
        }
    }
    let input = String::from_iter(cases.iter().map(|(text, _)| format!("{text}\n")));
    let counts = get_stdout(&format!("{genre} - --count"), input);
    assert_eq!(counts.lines().count(), GRID_COUNT);
    for ((text, expected), actual) in cases.iter().zip(counts.lines()) {
        assert_eq!(actual, expected.to_string(), "\n{text}");
    }
}

fn choose_clues(rng: &mut ChaCha8Rng, max_count: usize, symbols: &[&'static str]) -> Vec<&'static str> {
    (0..rng.random_range(1..=max_count)).map(|_| *symbols.choose(rng).unwrap()).collect()
}

#[test]
fn slitherlink_matches_brute_force() {
    let symbols = ["0", "1", "1", "2", "2", "3", "3", "4"];
    check_counts("slitherlink", [3, 3], |rng| choose_clues(rng, 5, &symbols), count_slitherlink);
}

#[test]
fn masyu_matches_brute_force() {
    check_counts("masyu", [4, 5], |rng| choose_clues(rng, 3, &["w", "w", "b"]), count_masyu);
}

#[test]
fn yajilin_matches_brute_force() {
    let symbols = ["#", "0U", "0D", "0L", "0R", "1U", "1D", "1L", "1R", "2D", "2R"];
    check_counts("yajilin", [4, 5], |rng| choose_clues(rng, 2, &symbols), count_yajilin);
}

#[test]
fn simple_loop_matches_brute_force() {
    check_counts("simple-loop", [4, 5], |rng| choose_clues(rng, 2, &["#"]), count_simple_loop);
}

#[test]
fn numberlink_matches_brute_force() {
    let labels = ["A", "A", "B", "B", "10", "10", "#", "C", "C"];
    let generate_clues = |rng: &mut ChaCha8Rng| labels[..*[4, 6, 7, 9].choose(rng).unwrap()].to_vec();
    check_counts("numberlink", [3, 4], generate_clues, |clues| {
        let pairs = ["A", "B", "10", "C"].map(|label| find_cells(clues, label));
        count_numberlink(
            &Vec::from_iter(pairs.into_iter().filter(|pair| !pair.is_empty())),
            &find_cells(clues, "."),
        )
    });
}

#[test]
fn every_form_of_a_grid_gives_the_same_output() {
    let expected = get_stdout("slitherlink -", "3..\n..2\n");
    for text in [
        "\u{feff}3..\r\n..2",
        "3..\r..2\r",
        "\n\n  3 - -  \n  - - 2\n\n",
        "\t3..\n\t..2\n",
        "# Puzzle 1\n3 2\n\n3..\n..2\n",
        "2x3\n3 . .\n. . 2\n",
        "sep=,\n3,,\n,,2.0\n",
        "```\n3..\n..2\n```\n",
        "\"3\";\"\";\"\"\n\"\";\"\";\"2\"\n",
        "3\t\t\n\t\t2\n",
        "http://pzv.jp/p.html?slither_edit/3/2/dh7/&source=chat\n",
    ] {
        assert_eq!(get_stdout("slitherlink -", text), expected, "{text:?}");
    }
    let utf16 = Vec::from_iter("\u{feff}3..\n..2\n".encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(get_stdout("slitherlink -", utf16), expected);
}

#[test]
fn urls_and_files_have_the_same_clues() {
    for (genre, query, text) in [
        ("slitherlink", "slither/4/2/6.3gc", "1.?3\n.2..\n"),
        ("masyu", "mashu/4/2/l0i", "bw..\n..b.\n"),
        ("yajilin", "yajilin/b/4/2/10+4.b701a30", "0^ # ? .\n. 1s . <0\n"),
        ("yajilin", "yajirin/3/2/a41c10", ".1→.\n..0u\n"),
        ("numberlink", "numlin/3/2/ag-11a-11g", "10 . 17\n10 17 .\n"),
        ("simple-loop", "simpleloop/3/2/gg", "#..\n..x\n"),
        ("simple-loop", "simpleloop/3/2/", "...\n...\n"),
    ] {
        let [from_url, from_text] = [&format!("https://puzz.link/p?{query}"), text]
            .map(|input| run_puzzle(&format!("{genre} - --json"), input).get_output().stdout.clone());
        assert!(!from_url.is_empty(), "{query}");
        assert_eq!(String::from_utf8(from_url), String::from_utf8(from_text));
    }
}

#[test]
fn invalid_input_is_rejected_with_its_position() {
    for (genre, text, expected) in [
        ("slitherlink", "...\n.5.\n", "2:2: `5` is not a slitherlink cell"),
        ("slitherlink", "...\n..\n", "2:3: this row has 2 cells, and line 1 has 3"),
        ("slitherlink", "3,.,\n.,.,\n", "1:5: this cell is blank"),
        ("slitherlink", "My puzzle\n...\n...\n", "1:1: `M` is not"),
        ("slitherlink", "...\n\n...\n", "1:1: this line stands alone"),
        ("slitherlink", "3 3\n...\n...\n", "1:1: the size is 3 by 3, but 2 rows of 3 cells follow"),
        ("slitherlink", "2 2\n. .\n. .\n", "1:1: this line may be the size or the first row"),
        ("slitherlink", &".".repeat(301), "1:1: a puzzle has from 1 to 300 rows and columns"),
        ("slitherlink", "# no rows\n", " it has no puzzle"),
        ("masyu", "○.\n●\u{1b}\n", "2:2: `[..]u{1b}` is not a masyu cell"),
        ("masyu", "pzprv3\nmashu\n", "1:1: this is a pzprv3 file"),
        ("yajilin", ". 2\n. .\n", "1:3: `2` is not a yajilin cell"),
        ("numberlink", "A.A\n.B.\n", "2:2: the label `B` appears once"),
        ("numberlink", "A0A\n000\n", "2:2: the label `0` appears 4 times"),
        ("numberlink", "..\n..\n", "1:1: there is no label"),
        ("numberlink", "\u{202e}.\u{202e}\n", "1:1: `[..]` is not a numberlink cell"),
        ("masyu", "https://puzz.link/", "1:19: this URL has no `?`"),
        ("masyu", "puzz.link/p?slither/3/2/dh7", "1:13: this is a slitherlink URL"),
        ("masyu", "puzz.link/p?sudoku/9/9/", "1:13: `sudoku` is not a supported puzzle"),
        ("masyu", "puzz.link/p?mashu/f/3/1/0", "1:19: `f` selects a variant"),
        ("masyu", "puzz.link/p?mashu/3", "1:20: expected the number of rows"),
        ("masyu", "puzz.link/p?mashu/0/3/", "1:19: a puzzle has from 1 to 300"),
        ("masyu", "puzz.link/p?mashu/3/2/0", "1:24: the URL ends after 3 of 6 cells"),
        ("masyu", "puzz.link/p?mashu/3/2/000", "1:25: `0` follows the last cell"),
        ("masyu", "puzz.link/p?mashu/3/2/0z", "1:24: `z` is not a masyu code"),
        ("yajilin", "puzz.link/p?yajilin/3/2/e4", "1:26: `4` is not a yajilin code"),
    ] {
        run_puzzle(&format!("{genre} -"), text)
            .code(2)
            .stdout_eq("")
            .stderr_eq(format!("error: <stdin>:{expected}[..]\n"));
    }
}

#[test]
fn other_empty_symbols_are_labels_beside_dots() {
    assert_eq!(get_stdout("numberlink - --count", "_._\n-.-\n,.,\nA.A\n"), "1\n");
}

#[test]
fn svg_escapes_labels() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("solution.svg");
    run_puzzle(&format!("numberlink - --svg {}", path.display()), "<a>& . <a>&\n").success();
    assert_eq!(std::fs::read_to_string(path).unwrap().matches(">&lt;a&gt;&amp;</text>").count(), 2);
}

#[test]
fn svg_highlights_only_the_differences() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("solutions.svg");
    run_puzzle(&format!("slitherlink - --svg {}", path.display()), "3.\n..\n").success();
    let record: serde_json::Value =
        serde_json::from_str(&get_stdout("slitherlink - --json", "3.\n..\n")).unwrap();
    let svg = std::fs::read_to_string(path).unwrap();
    let highlights = svg.lines().filter(|line| line.contains("#ffd84d"));
    let count_differences =
        |index: usize| record["solutions"][index]["differences"].as_array().unwrap().len();
    let highlighted_count: usize = highlights.map(|line| line.matches('M').count()).sum();
    assert_eq!(highlighted_count, count_differences(0) + count_differences(1));
    assert!(highlighted_count >= 4);
}
