//! Compares the rules with the measured behavior of nvcc releases, recorded in `tests/measured/`.

use toolfit::model::Finding;
use toolfit::solve::solve_problem;

use crate::support::{build_problem, get_repository_path, parse_machine};

fn read_tsv_rows(file_name: &str) -> Vec<Vec<String>> {
    let text =
        std::fs::read_to_string(get_repository_path("tests/measured").join(file_name)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// Returns the cause of each error finding for the combination.
fn find_error_causes(nvcc: &str, compiler: &str, arch: &str) -> Vec<&'static str> {
    let machine = parse_machine(&format!(
        "os = 'linux'\ncuda = [{{ nvcc = '{nvcc}' }}]\ncompiler = [{compiler}]"
    ));
    let problem = build_problem(&machine, "cmake", &["run_on=elsewhere", &format!("arch={arch}")]);
    let findings = solve_problem(&problem).findings.into_iter();
    findings.filter(Finding::is_error).map(|error| error.rule.get_cause().as_str()).collect()
}

#[test]
fn host_compiler_verdicts_match_measurements() {
    let rows = read_tsv_rows("nvcc-host-compilers.tsv");
    assert!(rows.len() > 100);
    for row in rows {
        let [nvcc, kind, version, libstdcxx, glibc, verdict, cause] = &row[..] else {
            panic!("expected 7 columns: {row:?}");
        };
        let compiler = format!(
            "{{ kind = '{kind}', version = '{version}', glibc = '{glibc}', libstdcxx = '{libstdcxx}' }}"
        );
        let expected = if verdict == "fail" { vec![cause] } else { Vec::new() };
        assert_eq!(find_error_causes(nvcc, &compiler, "80"), expected, "{row:?}");
    }
}

#[test]
fn architecture_verdicts_match_measurements() {
    let rows = read_tsv_rows("nvcc-architectures.tsv");
    assert!(rows.len() > 100);
    for row in rows {
        let [nvcc, arch, verdict, ..] = &row[..] else { panic!("expected 3 columns: {row:?}") };
        let compiler = "{ kind = 'gcc', version = '9.5.0', glibc = '2.28' }";
        let errors = find_error_causes(nvcc, compiler, arch);
        assert_eq!(errors.len(), usize::from(verdict == "fail"), "{row:?}: {errors:?}");
        assert!(errors.iter().all(|cause| cause.starts_with("arch-")), "{row:?}: {errors:?}");
    }
}
