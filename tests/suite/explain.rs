//! `toolfit explain` and the glossary.

use crate::support::Sandbox;
use crate::ui_text;

#[test]
fn cause_topic_shows_error_message_fix_and_sources() {
    let output = Sandbox::create_empty().run_toolfit("explain No-Kernel-Image").assert_exit_code(0);
    output
        .assert_stdout_contains("no kernel image is available")
        .assert_stdout_contains(ui_text::FIX_SECTION)
        .assert_stdout_contains(ui_text::SOURCES_SECTION);
}

#[test]
fn glossary_terms_are_explained_and_cross_referenced() {
    let sandbox = Sandbox::create_empty();
    for term in [
        "toolkit",
        "driver",
        "PTX",
        "machine code",
        "toolset",
        "Visual Studio",
        "SDK",
        "ICD",
        "cache",
    ] {
        assert_eq!(
            sandbox.run_with_args("explain --json", &[term]).assert_exit_code(0).parse_json()["kind"],
            "term"
        );
    }
    // `generator` is both a setting and a term, so its topic includes the term's definition.
    sandbox
        .run_toolfit("explain generator")
        .assert_exit_code(0)
        .assert_stdout_contains(ui_text::GENERATOR_DEFINITION);
    sandbox
        .run_toolfit("explain no-kernel-image")
        .assert_exit_code(0)
        .assert_stdout_contains("machine-code, ptx");
}
