//! The solver's input and output.

mod conditions;
mod finding;
mod fix;
mod locked_selection;
mod problem;
mod selection;
mod subject;

pub use self::finding::{Finding, LogExcerpt, Verdict};
pub use self::fix::{Fix, FixKind, InstallStep};
pub use self::locked_selection::{LockedInstall, LockedSelection};
pub use self::problem::{Problem, is_cuda_dependent};
pub use self::selection::Selection;
pub use self::subject::FindingSubject;
