//! `toolfit grid`.

use serde_json::Value;

use crate::support::Sandbox;

/// Returns the rows or columns in `entries` that are marked as installed, with their indices.
fn find_installed(entries: &Value) -> Vec<(usize, &Value)> {
    let indexed = entries.as_array().unwrap().iter().enumerate();
    indexed.filter(|(_, entry)| entry["installed"] == true).collect()
}

#[test]
fn grid_marks_installed_versions_and_agrees_with_check() {
    let sandbox = Sandbox::with_cmake_project();
    let printed = sandbox.run_toolfit("grid --machine windows-laptop").assert_exit_code(0).stdout;
    assert!(printed.lines().all(|line| line.len() <= 80));
    insta::assert_snapshot!(printed);

    let report = sandbox.run_with_machine_file("grid gcc --json").assert_exit_code(0).parse_json();
    let columns = find_installed(&report["grids"][0]["cuda"]);
    let rows = find_installed(&report["grids"][0]["rows"]);
    assert_eq!((columns.len(), rows.len()), (2, 2));
    for (column_index, column) in columns {
        for (_, row) in &rows {
            let gcc = row["label"].as_str().unwrap().replace(' ', "@");
            let cuda = column["release"].as_str().unwrap();
            let check = format!("check --json --set cuda={cuda} --set compiler={gcc}");
            assert_eq!(
                sandbox.run_with_machine_file(&check).parse_json()["verdict"],
                row["verdicts"][column_index],
                "{check}"
            );
        }
    }
}
