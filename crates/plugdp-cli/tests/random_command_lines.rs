//! Seeded random command lines, with the options that `--help` lists and with extreme values, get an answer or an error.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output};

use plugdp::Family;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

const RUNS_PER_SUBCOMMAND: usize = 120;

/// Each with the arguments that it requires, or that keep its output short.
const SUBCOMMANDS: [&str; 11] = [
    "count",
    "plan",
    "best --min",
    "best --max",
    "sample",
    "list --limit=3",
    "heat",
    "series --terms=3",
    "order",
    "trace",
    "reliability --p=0.5",
];

const FILES: [(&str, &str); 4] = [
    ("map.txt", "..#\n.o.\n...\n"),
    ("blocked.txt", "##\n##\n"),
    ("weights.txt", "1 -2 0 4\n0.5 # 1e30 3\n"),
    ("graph.edges", "0,0 0,0 3\n0,0 0,1 0\n0,1 1,1 -1\n1,1 0,0 2\n0,0 0,1 2\n"),
];

/// The values to try for an option whose help has `value_name`, separated by spaces.
fn list_values(value_name: &str) -> &'static str {
    match value_name {
        "CELL" => "0,0 0,1 1,1 top-left bottom-right 0,0,1 18446744073709551615,0",
        "CELL:CELL" => "0,0:0,1 0,1:1,1 0,0:1,1 1,1:1,1",
        "RANGE" => "0 1 2.. ..3 odd 1,even ..18446744073709551615 4294967296..",
        "SCOPE=RANGE" => "degree=..2 face=1 neighborhood=odd row=0 col=1.. 2x2=..2 tile=1 4294967296x1=1",
        "NAME=RANGE" => "domino=1 domino=..18446744073709551615 monomino=0",
        "W" | "X" | "P" => "0 1 -1 0.5 7 1e-400 1e75 -1e38",
        "STATISTIC,..." => "size weight components turns boundary size,weight",
        "LATTICE" => "hex triangular triangle honeycomb king knight",
        "WRAP" => "cols both",
        "SWEEP" => "block hashed joined",
        "TILES" => "tromino monomino,domino soma 1x101 0x1",
        "I/N" => "1/1 2/3 0/1 1/4294967296",
        "SIZE" => "1 8M 1G",
        "DEVICE" => "cpu",
        "FILE" => "file",
        _ => "0 1 2 3 4 32 4294967296 9223372036854775808 18446744073709551615",
    }
}

fn run_command(directory: &Path, arguments: &[String]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_plugdp")).current_dir(directory).args(arguments).output().unwrap()
}

/// Each long option in `help`, with the name of its value if it takes one.
fn parse_options(help: &str) -> BTreeMap<&str, Option<&str>> {
    let definitions = help.lines().filter_map(|line| line.strip_prefix("      --"));
    definitions
        .filter_map(|definition| {
            let mut words = definition.split(' ');
            Some((words.next()?, words.next().and_then(|word| word.strip_prefix('<')?.strip_suffix('>'))))
        })
        .collect()
}

fn generate_arguments(
    subcommand: &str,
    options: &BTreeMap<&str, Option<&str>>,
    rng: &mut ChaCha8Rng,
) -> Vec<String> {
    let mut arguments = Vec::from_iter(subcommand.split(' ').map(String::from));
    if arguments[0] != "reliability" {
        let (name, family) = *Family::NAMES.choose(rng).unwrap();
        arguments.push(name.into());
        arguments.extend(match family {
            Family::Links => Some("--pair=0,0:1,1".into()),
            Family::Coloring => Some("--colors=3".into()),
            _ => None,
        });
    }
    let inputs = match arguments[0].as_str() {
        "series" => vec!["2xn", "nx1", "nxn"],
        _ => [&["1x1", "2x2", "2x3", "3x3", "2x2x2"][..], &FILES.map(|(name, _)| name)].concat(),
    };
    arguments.push(inputs.choose(rng).unwrap().to_string());
    let option_count = rng.random_range(1..=3);
    for (name, value_name) in options.iter().sample(rng, option_count) {
        let value = value_name.and_then(|value_name| list_values(value_name).split(' ').choose(rng));
        arguments.push(value.map_or_else(|| format!("--{name}"), |value| format!("--{name}={value}")));
    }
    arguments
}

#[test]
fn random_command_lines_end_with_an_answer_or_an_error() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    FILES.iter().for_each(|(name, text)| std::fs::write(directory.join(name), text).unwrap());
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    for subcommand in SUBCOMMANDS {
        let name = subcommand.split(' ').next().unwrap();
        let help = String::from_utf8(run_command(directory, &[name.into(), "--help".into()]).stdout).unwrap();
        let options = parse_options(&help);
        assert_eq!(options.get("require"), Some(&Some("CELL")), "{help}");
        let mut answer_count = 0;
        for _ in 0..RUNS_PER_SUBCOMMAND {
            let arguments = generate_arguments(subcommand, &options, rng);
            let Output { status, stderr, .. } = run_command(directory, &arguments);
            let message = String::from_utf8(stderr).unwrap();
            let context = format!("plugdp {}: {status}: {message}", arguments.join(" "));
            match status.code() {
                Some(0 | 1) => answer_count += 1,
                Some(2 | 3) => assert!(message.contains("error: "), "{context}"),
                _ => panic!("{context}"),
            }
        }
        assert!(answer_count >= RUNS_PER_SUBCOMMAND / 20, "`{subcommand}` gave only {answer_count} answers");
    }
}
