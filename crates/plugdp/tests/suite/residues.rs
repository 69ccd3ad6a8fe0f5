//! Exact counts from residues: automatically under a low memory limit, and in parts.

use std::sync::{Arc, Mutex};

use plugdp::{Board, Combined, ErrorKind, Part, Problem, Settings, Share, combine, cycle, matching};

use crate::{corner_paths, naive, random_cases};

fn count_all_parts(problem: &Problem, of: usize, residue_bits: u32, by_size: bool) -> Vec<Part> {
    let count_part = |index| problem.count_part(Share { index, of, residue_bits, by_size }).unwrap();
    (1..=of).map(|index| count_part(index).to_string().parse().unwrap()).collect()
}

#[test]
fn combine_matches_the_naive_count() {
    for case in random_cases(12) {
        let by_size = naive::count_by_size(&case);
        let count = Combined::Count(by_size.values().sum::<u64>().into());
        assert_eq!(combine(&count_all_parts(&case.to_problem(), 2, 63, false)), Ok(count), "{case:?}");
        let by_size =
            Combined::BySize(by_size.into_iter().map(|(size, count)| (size, count.into())).collect());
        assert_eq!(combine(&count_all_parts(&case.to_problem(), 1, 32, true)), Ok(by_size), "{case:?}");
    }
}

#[test]
fn combine_reconstructs_multi_limb_counts() {
    for family in crate::list_block_families() {
        let problem = Problem::new(family, Board::new(6, 40));
        let problem = if family == plugdp::Family::Links { problem.pair((0, 0), (5, 39)) } else { problem };
        assert_eq!(
            combine(&count_all_parts(&problem, 3, 32, false)),
            problem.count().map(Combined::Count),
            "{family}"
        );
    }
}

#[test]
fn count_selects_the_largest_representation_that_fits() {
    // The values span several limbs, so the three representations differ in size even at a small width.
    let problem = matching(Board::new(19, 21));
    let expected = problem.count().unwrap();
    for (mebibytes, expected_warning) in [(200, None), (20, Some("63 bits")), (11, Some("32 bits"))] {
        let warnings = Arc::new(Mutex::new(Vec::new()));
        let log = warnings.clone();
        let on_warning = Arc::new(move |line: &str| log.lock().unwrap().push(line.to_owned()));
        let settings = Settings {
            memory: Some(mebibytes << 20),
            threads: 1.try_into().ok(),
            remark: Some(on_warning),
            ..Settings::default()
        };
        assert_eq!(problem.clone().settings(settings).count().as_ref(), Ok(&expected));
        let last = warnings.lock().unwrap().pop();
        assert_eq!(last.is_some(), expected_warning.is_some(), "{last:?}");
        assert!(
            last.iter()
                .zip(expected_warning)
                .all(|(warning, expected_warning)| warning.contains(expected_warning)),
            "{last:?}"
        );
    }
}

#[test]
fn combine_rejects_inconsistent_parts() {
    let format_combine_error = |parts: &[&[Part]]| combine(&parts.concat()).unwrap_err().to_string();
    let halves = count_all_parts(&corner_paths(10), 2, 63, false);
    let thirds = count_all_parts(&corner_paths(10), 3, 63, false);
    assert_eq!(
        combine(&[&halves[..], &halves].concat()),
        Ok(Combined::Count(41_044_208_702_632_496_804_u128.into()))
    );
    assert!(format_combine_error(&[&thirds[1..2]]).starts_with("2 parts of 3 are missing, from 1, 3"));
    assert!(format_combine_error(&[&halves[..1], &thirds[1..]]).contains("in different ways"));
    assert!(
        format_combine_error(&[&halves[..1], &count_all_parts(&corner_paths(10), 2, 32, false)[1..]])
            .contains("in different ways")
    );
    assert!(
        format_combine_error(&[
            &halves[..1],
            &count_all_parts(&cycle(Board::new(10, 10)), 2, 63, false)[1..]
        ])
        .contains("different problems")
    );

    let text = halves[1].to_string();
    let digit_index = text.find(r#"","modulus""#).unwrap() - 1;
    let corrupted: Part = format!(
        "{}{}{}",
        &text[..digit_index],
        (text.as_bytes()[digit_index] - b'0' + 1) % 10,
        &text[digit_index + 1..]
    )
    .parse()
    .unwrap();
    assert_eq!(combine(&[halves[0].clone(), corrupted.clone()]).unwrap_err().kind(), ErrorKind::Fault);
    assert!(format_combine_error(&[&halves, &[corrupted]]).contains("two results for part 2/2 differ"));

    let too_many = corner_paths(10).count_part("1/4".parse().unwrap()).unwrap_err();
    assert!(too_many.to_string().ends_with("ask for at most 3"), "{too_many}");
}

#[test]
fn read_all_accepts_logs_and_encodings() {
    let stored = include_str!("../data/corner-paths-10.parts");
    let utf16 = Vec::from_iter(format!("\u{feff}{stored}").encode_utf16().flat_map(u16::to_le_bytes));
    let labelled = format!("+ grep plugdp_part\n0: {}", stored.replace('\n', "\n[1,0]<stdout>:"));
    for bytes in [
        stored.into(),
        labelled.into_bytes(),
        format!("\u{feff}job 7\r\n\r\n{}", stored.replace('\n', "\r\n")).into_bytes(),
        utf16,
    ] {
        assert_eq!(Part::read_all(&bytes), Ok(count_all_parts(&corner_paths(10), 2, 63, false)));
    }
    let truncation_error = Part::read_all(&stored.as_bytes()[..stored.len() - 9]).unwrap_err();
    assert!(
        truncation_error.to_string().starts_with("line 2, column 1: this part is damaged"),
        "{truncation_error}"
    );
}

#[test]
fn parsing_a_part_names_the_invalid_field_and_its_value() {
    let line = include_str!("../data/corner-paths-10.parts").lines().next().unwrap();
    for (valid, invalid, expected_message) in [
        (r#""bound_bits":81"#, r#""bound_bits":-81"#, "`bound_bits` is -81"),
        (r#""of":2"#, r#""of":"2""#, r#"`of` is "2""#),
        (r#""count":""#, r#""total":""#, "`count` is null"),
        (r#""plugdp_part":1"#, r#""plugdp_part":2"#, "its version is 2"),
    ] {
        let error = line.replace(valid, invalid).parse::<Part>().unwrap_err();
        assert!(error.to_string().contains(expected_message), "{error}");
    }
}
