//! Checks that the help of each subcommand lists exactly the shared options that it takes.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const FILES: [(&str, &str); 6] = [
    ("map", "a.\n..\n"),
    ("grid", "1,2,3,4\n1,2,1,1\n"),
    ("titled", "title\n..\n..\n"),
    ("graph", "a,b,weight\nx,y,0.5\ny,z,0.5\nz,x,0.25\n"),
    ("vertices", "x,0.5\ny,0.5\nz,0.5\n"),
    ("constraints", r#"{"cells": [[0, 0]], "count": "1"}"#),
];

/// A valid use of each option of a board: the input, and then the option.
const BOARD_CASES: [&str; 19] = [
    "SIZE --lattice hex",
    "SIZE --wrap cols",
    "grid --format grid",
    "map --open a.",
    "map --blocked a",
    "map --required a",
    "graph --columns a,b",
    "graph --weight none",
    "titled --header",
    "grid --no-header",
    "graph --directed",
    "graph --no-directed",
    "graph --parallel-edges merge",
    "graph --vertex-weights vertices --require x --require y --weight none",
    "SIZE --json",
    "SIZE --threads 1",
    "SIZE --memory 1G",
    "SIZE --quiet",
    "SIZE --sweep hashed",
];

/// A valid use of each other option of a problem: the family, the input, and then the option.
const PROBLEM_CASES: [&str; 30] = [
    "cycle SIZE --cover",
    "cycle SIZE --require 0,0",
    "cycle SIZE --forbid 0,0",
    "cycle SIZE --require-edge 0,0:0,1",
    "cycle SIZE --forbid-edge 0,0:0,1",
    "edges SIZE --each degree=2",
    "cycle SIZE --induced",
    "cycle SIZE --constraints constraints",
    "cycle SIZE --min-size 4",
    "cycle SIZE --max-size 4",
    "cycle SIZE --min-weight 4",
    "cycle SIZE --max-weight 4",
    "forest SIZE --components 1",
    "forest SIZE --root 0,0",
    "edges SIZE --connect 0,0 --connect 1,1",
    "forest SIZE --component-size 1..2",
    "forest grid --component-weight 1..4",
    "cycle grid --weighted",
    "cycle SIZE --fugacity 2",
    "loops SIZE --component-fugacity 2",
    "path SIZE --start 0,0",
    "path SIZE --end 0,0",
    "path SIZE --via 1,1 --start 0,0",
    "links SIZE --pair 0,0:1,1",
    "loops SIZE --loops 1",
    "loops SIZE --no-nesting",
    "tiling SIZE --tiles tromino",
    "tiling SIZE --fixed",
    "tiling SIZE --tile-count domino=1..",
    "coloring SIZE --colors 3",
];

fn run_command(arguments: &str, directory: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plugdp"));
    command.args(arguments.split_whitespace()).current_dir(directory).output().unwrap()
}

/// The options in the help of `subcommand` that are under a heading of their own.
fn list_grouped_options(subcommand: &str) -> Vec<String> {
    let help =
        String::from_utf8(run_command(&format!("{subcommand} --help"), Path::new(".")).stdout).unwrap();
    let (_, groups) = help.split_once("--help").unwrap();
    let lines =
        groups.lines().filter_map(|line| line.strip_prefix("      --").or(line.strip_prefix("  -q, --")));
    lines.map(|line| format!("--{}", line.split(' ').next().unwrap())).collect()
}

/// The first option in each of `cases` must be in the help of `subcommand` if and only if the case is valid input.
fn check_help(subcommand: &str, size: &str, cases: &[String]) {
    let directory = tempfile::tempdir().unwrap();
    for (name, contents) in FILES {
        fs::write(directory.path().join(name), contents).unwrap();
    }
    let mut unchecked_options = list_grouped_options(subcommand);
    for case in cases {
        let option = case.split(' ').find(|word| word.starts_with("--")).unwrap();
        let is_listed = unchecked_options.extract_if(.., |listed| listed == option).count() > 0;
        let output = run_command(&format!("{subcommand} {}", case.replace("SIZE", size)), directory.path());
        let message = String::from_utf8_lossy_owned(output.stderr);
        // Status 1 means that there is no solution.
        let expected_codes = if is_listed { 0..=1 } else { 2..=2 };
        assert!(expected_codes.contains(&output.status.code().unwrap()), "{subcommand} {case}: {message}");
    }
    unchecked_options.retain(|option| {
        !["--checkpoint", "--checkpoint-every", "--part", "--residue-bits"].contains(&&**option)
    });
    assert!(unchecked_options.is_empty(), "{subcommand} has no case for {unchecked_options:?}");
}

#[test]
fn help_of_each_query_lists_the_options_that_it_takes() {
    let board_cases = BOARD_CASES.map(|case| format!("path {case}"));
    let cases = [&board_cases[..], &PROBLEM_CASES.map(String::from)].concat();
    for subcommand in ["count", "plan", "best --max", "sample", "list", "heat", "order", "trace"] {
        check_help(subcommand, "2x3", &cases);
    }
    check_help("series --terms 2", "2xn", &cases);
    check_help("reliability --p 0.5", "2x3", &BOARD_CASES.map(String::from));
}

#[test]
fn help_of_other_subcommands_lists_the_global_options_that_they_take() {
    let all_options = ["--json", "--threads", "--memory", "--quiet", "--sweep"];
    assert_eq!(list_grouped_options("puzzle"), all_options);
    assert_eq!(list_grouped_options("judge"), all_options);
    assert_eq!(list_grouped_options("combine"), ["--json", "--quiet"]);
    assert_eq!(list_grouped_options("completions"), ["--quiet"]);
}
