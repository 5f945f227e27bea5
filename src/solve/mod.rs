//! Selects the components, the CUDA architectures, CMake and the generator together. Every function
//! here is a pure function of a [`Problem`](crate::model::Problem).

mod cost;
mod disabled;
mod drift;
mod options;
mod search;
mod solution;

pub use self::cost::SelectionCost;
pub use self::disabled::require_component;
pub use self::options::{SlotOption, list_slot_options};
pub use self::search::find_best_selection;
pub use self::solution::{Solution, solve_problem};
