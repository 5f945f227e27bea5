//! Fuzzes the parser named by the environment variable `PARSER`. `fuzz/run` builds and runs it.
#![no_main]

use std::sync::LazyLock;

#[path = "../tests/suite/parsers.rs"]
mod parsers;

static PARSER: LazyLock<parsers::Parser> = LazyLock::new(|| {
    let name = std::env::var("PARSER").unwrap_or_default();
    parsers::PARSERS.iter().find(|(key, _)| *key == name).expect("unknown PARSER").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(&String::from_utf8_lossy(bytes)));
