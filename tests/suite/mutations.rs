//! Applies random edits to the fuzz seeds and passes the results to each parser.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::parsers::PARSERS;
use crate::support::{create_proptest_config, list_data_files};

const SPLICES: [&str; 12] =
    ["", "\n", "é", "\\", "\"", "(", ")", "=", ".", "0", "4294967296", "18446744073709551615"];

proptest! {
    #![proptest_config(create_proptest_config(60))]

    #[test]
    fn mutated_seeds_do_not_panic(
        edits in proptest::collection::vec((any::<Index>(), 0..6usize, select(&SPLICES[..])), 0..4),
    ) {
        for (name, parse) in PARSERS {
            for seed in list_data_files(&format!("tests/fuzz-seeds/{name}")).values() {
                let mut text = std::fs::read_to_string(seed).unwrap();
                for (offset, length, splice) in &edits {
                    let start = text.floor_char_boundary(offset.index(text.len() + 1));
                    text.replace_range(start..text.floor_char_boundary(start + length), splice);
                }
                parse(&text);
            }
        }
    }
}
