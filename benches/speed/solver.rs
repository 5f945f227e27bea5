//! Benchmarks the solver, with and without fixes, on machines with many installs of each component.

use itertools::Itertools;
use toolfit::advise::solve_with_fixes;
use toolfit::base::TextDocument;
use toolfit::compatibility::list_cuda_releases;
use toolfit::machine::Machine;
use toolfit::model::Problem;
use toolfit::settings::{BuildSettings, Setting};
use toolfit::solve::solve_problem;
use toolfit::target::get_generic_target;

use crate::timing::{measure_duration, report_median};

/// Returns a machine file with `install_count` installs of each component. Unless `is_solvable`,
/// every compiler is too new and every library is 32-bit.
pub fn generate_machine_file(install_count: usize, is_solvable: bool) -> String {
    let format_list = |format_fields: &dyn Fn(usize) -> String| {
        (0..install_count)
            .map(|index| format!("{{ {}, path = '/opt/{index}' }}", format_fields(index)))
            .join(", ")
    };
    let releases: Vec<_> = list_cuda_releases().iter().rev().collect();
    let first_gcc = if is_solvable { 5 } else { 17 };
    let bits = if is_solvable { 64 } else { 32 };
    format!(
        "format = 1\nos = 'linux'\ngpu = [{{ name = 'RTX 3080', driver = '550.54' }}]\n\
         tool = [{{ name = 'cmake', version = '3.28' }}, {{ name = 'ninja', version = '1.11' }}]\n\
         compiler = [{}]\ncuda = [{}]\ncudnn = [{}]\nblas = [{}]\npython = [{}]\nopencl = [{}]",
        format_list(&|index| format!(
            "kind = 'gcc', version = '{}.{index}', glibc = '2.39'",
            first_gcc + index % 12
        )),
        format_list(&|index| format!("version = '{}'", releases[index % releases.len()].version)),
        format_list(&|index| format!(
            "version = '9.{}', cuda = '{}', bits = {bits}",
            index % 29,
            11 + index % 3
        )),
        format_list(&|index| format!("kind = 'openblas', version = '0.3.{index}', bits = {bits}")),
        format_list(&|index| format!("version = '3.{index}', bits = {bits}")),
        format_list(&|index| format!("kind = 'khronos', version = '3.{index}', bits = {bits}")),
    )
}

pub fn bench_solver() {
    for (install_count, is_solvable) in [2, 20, 100].into_iter().cartesian_product([true, false]) {
        let document =
            TextDocument::new("machine", generate_machine_file(install_count, is_solvable));
        let machine = Machine::from_document(&document).unwrap();
        let mut settings = BuildSettings::default();
        if !is_solvable {
            for key in ["cuda", "cudnn", "blas", "python", "opencl"] {
                settings.apply_setting(Setting::parse_value(&key.parse().unwrap(), "on").unwrap());
            }
        }
        let problem = Problem::new(&machine, get_generic_target(), settings);
        let name = format!(
            "{install_count} of each, {}",
            if is_solvable { "solvable" } else { "unsolvable" }
        );
        report_median(&format!("{name}: solve"), 9, || {
            measure_duration(|| solve_problem(&problem))
        });
        report_median(&format!("{name}: solve with fixes"), 9, || {
            measure_duration(|| solve_with_fixes(&problem))
        });
    }
}
