//! What the caller knows about the origin of a log.

use crate::model::Problem;

/// Determines which machine the rules check and which installs a fix may select.
#[derive(Clone, Copy)]
pub enum DiagnosisContext<'a> {
    /// The log may come from any machine.
    UnknownMachine,
    /// The log comes from the problem's machine, but the build may have used any of its installs.
    LocalMachine(&'a Problem<'a>),
    /// The log comes from a build of the selection that solves the problem.
    KnownSelection(&'a Problem<'a>),
}
