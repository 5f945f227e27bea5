//! The properties that group causes and rules.

use super::id::{CauseId, RuleId};

/// A group of causes that `diagnose` and the wizard treat alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CauseCategory {
    /// The source tree is incomplete or unsupported, whatever is installed.
    Project,
    /// A component, tool or library is not installed or is incomplete.
    NotFound,
    /// An optional component or a setting has no effect on the build.
    FeatureDisabled,
    /// Any other incompatibility or failure.
    Other,
}

impl CauseId {
    pub fn get_category(self) -> CauseCategory {
        match self {
            Self::ProjectUnsupported | Self::ProjectIncomplete => CauseCategory::Project,
            Self::BuildToolsNotFound
            | Self::CudaNotFound
            | Self::CudnnNotFound
            | Self::BlasNotFound
            | Self::OpenClSdkNotFound
            | Self::LibraryNotFound => CauseCategory::NotFound,
            Self::FeatureDropped => CauseCategory::FeatureDisabled,
            _ => CauseCategory::Other,
        }
    }
}

impl RuleId {
    /// Returns whether `--allow` can override the rule. It cannot where no valid script exists.
    pub fn is_allowable(self) -> bool {
        !self.is_missing_component()
            && !matches!(
                self,
                Self::ConflictingSettings | Self::UnsupportedGenerator | Self::UnmanagedCache
            )
    }

    /// Returns whether the rule reports that a required component has no matching install. The
    /// compiler is excluded, because CMake can fall back to its default compiler.
    fn is_missing_component(self) -> bool {
        matches!(
            self,
            Self::NoCuda | Self::NoCudnn | Self::NoBlas | Self::NoPython | Self::NoOpenCl
        )
    }

    /// Returns whether the build succeeds and the program fails only on this machine's GPU or
    /// driver, so that `run_on=elsewhere` resolves the finding.
    pub fn is_run_time_only(self) -> bool {
        matches!(
            self,
            Self::NoKernelImage | Self::DriverTooOld | Self::DriverTooOldForPtx | Self::NoDriver
        )
    }

    /// Returns whether the rule can report that a GPU stays unused or runs only JIT-compiled PTX.
    /// Even a warning of such a rule starts an install plan.
    pub fn reports_underused_gpu(self) -> bool {
        matches!(self, Self::NoToolkit | Self::ComponentDisabled | Self::PtxOnly | Self::NoDriver)
    }

    /// Returns whether even a warning of the rule excludes a package from an install plan, so that
    /// no package is recommended that might not work.
    pub fn disqualifies_package(self) -> bool {
        matches!(
            self,
            Self::HeaderIncompatibility
                | Self::SysrootHeaders
                | Self::HostGcc
                | Self::HostClang
                | Self::HostMsvc
                | Self::StlMinimumCuda
                | Self::GlibcTooNew
                | Self::LibstdcxxTooNew
                | Self::CompilerTooNew
                | Self::CudaTooOld
                | Self::PtxOnly
                | Self::NoDriver
                | Self::DriverTooOldForPtx
                | Self::CudnnCudaMismatch
                | Self::CudnnGpuMismatch
                | Self::CudnnTooOld
        )
    }
}
