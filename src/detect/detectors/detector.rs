//! The interface of a detector, and helpers that detectors share.

use super::candidate::InstallCandidate;
use super::layout::PrefixLayout;
use crate::base::{HostPath, Os};
use crate::component::{InstallPart, Installation};
use crate::detect::context::DetectContext;

const APPLE_DEVELOPER_DIRECTORIES: [&str; 2] =
    ["/Library/Developer/CommandLineTools", "/Applications/Xcode.app"];

pub trait Detector {
    /// Returns a candidate if the program `name` in `directory` belongs to this detector. On
    /// Windows, `name` is in lowercase and has no `.exe`. Called for every file on `PATH`.
    fn find_program_candidate(
        &self,
        _context: &DetectContext,
        _directory: &HostPath,
        _name: &str,
    ) -> Option<InstallCandidate> {
        None
    }

    /// Returns the candidates that the headers and libraries of a prefix indicate.
    fn find_prefix_candidates(&self, _layout: &PrefixLayout) -> Vec<InstallCandidate> {
        Vec::new()
    }

    /// Returns the installs of `candidate`, without origins.
    fn inspect_candidate(
        &self,
        context: &DetectContext,
        candidate: &InstallCandidate,
    ) -> Vec<Installation>;
}

/// Returns whether `program` is one of the stubs in macOS's `/usr/bin` that open an installer when
/// no developer tools are installed, and if so records it as skipped.
pub fn skip_apple_stub(context: &DetectContext, program: &HostPath) -> bool {
    let is_stub = context.os == Os::Macos
        && program.get_ancestor(1).as_str() == "/usr/bin"
        && !APPLE_DEVELOPER_DIRECTORIES
            .iter()
            .any(|path| context.is_directory(&HostPath::new(path)));
    if is_stub {
        context.record_skipped_path(program, "a stub that installs Apple's command line tools");
    }
    is_stub
}

/// Takes each part with whether it is present, and returns those that are not.
pub fn collect_missing_parts<const N: usize>(parts: [(InstallPart, bool); N]) -> Vec<InstallPart> {
    parts.into_iter().filter(|(_, is_present)| !is_present).map(|(part, _)| part).collect()
}
