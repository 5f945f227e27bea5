//! Checks that the manual matches the rule catalog and the built-in presets.

use std::fmt::Write;

use toolfit::base::list_preset_assets;
use toolfit::render::{HelpTopicKind, list_help_topics};
use toolfit::target::TargetRegistry;

use crate::support::get_repository_path;
use crate::ui_text;

const RULES_PAGE_HEADER: &str = "# Causes and rules

Each finding has a rule id, which is either a cause or `cause/detail`. `toolfit explain NAME` prints
the same text, and `--allow` accepts either form. [Verdicts](verdicts.md) describes the severities.

This page is generated from `assets/causes/` by `UPDATE_DOCS=1 cargo test docs`.
";

fn render_rules_page() -> String {
    let escape_markdown =
        |text: &str| text.replace('\\', r"\\").replace('<', r"\<").replace('_', r"\_");
    let mut page = RULES_PAGE_HEADER.to_owned();
    for cause in list_help_topics(TargetRegistry::get_built_in_targets())
        .iter()
        .filter(|topic| topic.kind == HelpTopicKind::Cause)
    {
        let advice = cause.sections[ui_text::FIX_SECTION].concat();
        write!(
            page,
            "\n## {}\n\n{} {}\n",
            cause.name,
            escape_markdown(&cause.description),
            escape_markdown(&advice)
        )
        .unwrap();
        let rules = cause.sections.get(ui_text::RULES_SECTION).into_iter().flatten();
        for (index, (rule, description)) in
            rules.filter_map(|text| text.split_once(": ")).enumerate()
        {
            let separator = if index == 0 { "\n" } else { "" };
            writeln!(page, "{separator}- `{rule}`: {}", escape_markdown(description)).unwrap();
        }
    }
    page
}

/// Asserts that the generated `file` contains `text`. With `UPDATE_DOCS` set, writes it first.
#[track_caller]
pub fn assert_file_up_to_date(file: &str, text: &str) {
    let path = get_repository_path(file);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(stored == text, "{file} is out of date. Run: UPDATE_DOCS=1 cargo test");
}

#[test]
fn rules_page_is_up_to_date() {
    assert_file_up_to_date("docs/rules.md", &render_rules_page());
}

#[test]
fn presets_page_quotes_built_in_descriptions() {
    let read_file = |file: &str| std::fs::read_to_string(get_repository_path(file)).unwrap();
    let page = read_file("docs/presets.md");
    for asset in list_preset_assets() {
        let name = asset.get_stem();
        let preset: toml::Table = read_file(&format!("presets/{name}.toml")).parse().unwrap();
        let expected_row = format!("| `{name}` | {} |", preset["description"].as_str().unwrap());
        assert!(page.contains(&expected_row), "docs/presets.md has no row {expected_row}");
    }
}
