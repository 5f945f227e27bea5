//! Benchmarks the commands, the solver and the wizard against comparable tools. `benches/run`
//! installs those tools and runs this. Arguments select the groups whose names contain them.
#![allow(clippy::unwrap_used)]

#[cfg(unix)]
mod commands;
#[cfg(unix)]
mod detect;
#[cfg(unix)]
mod diagnose;
#[cfg(unix)]
mod inputs;
#[cfg(unix)]
mod process;
mod solver;
mod timing;
#[cfg(unix)]
mod wizard;

const GROUPS: &[(&str, fn())] = cfg_select! {
    unix => &[
        ("detect", detect::bench_detection),
        ("selection", commands::bench_selection_commands),
        ("standalone", commands::bench_standalone_commands),
        ("solver", solver::bench_solver),
        ("wizard", wizard::bench_wizard),
        ("diagnose", diagnose::bench_diagnosis),
        ("build", commands::bench_build_commands),
    ],
    _ => &[("solver", solver::bench_solver)],
};

fn main() {
    let filters: Vec<String> =
        std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for (name, run_group) in GROUPS {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            println!("{name}");
            run_group();
        }
    }
}
