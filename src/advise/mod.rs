//! Computes what the user can do about findings: fixes, the conflicting settings and the install
//! plan. Each recommendation is validated by solving the problem again with it applied.

mod candidates;
mod conflict;
mod fixes;
mod install_plan;
mod packages;
mod repairs;
mod report;
mod unsupported_gpu;

pub use self::candidates::{CandidateEvaluation, evaluate_candidate, evaluate_candidates};
pub use self::install_plan::{apply_install_steps, plan_component_install};
pub use self::report::{CheckReport, build_check_report, solve_with_fixes};
