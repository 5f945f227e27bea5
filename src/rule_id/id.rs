//! The table of causes and their rules.

use crate::base::string_enum;

/// Declares [`CauseId`] and [`RuleId`] from one table that lists the rules of each cause.
macro_rules! define_rule_ids {
    ($($cause:ident = $cause_name:literal { $($rule:ident = $rule_name:literal,)+ })+) => {
        string_enum! {
            /// A root cause of failed builds.
            pub enum CauseId: "cause" {
                $($cause = $cause_name,)+
            }
        }

        string_enum! {
            /// One check. Its name is that of its cause, optionally followed by `/DETAIL`.
            pub enum RuleId: "rule" {
                $($($rule = $rule_name,)+)+
            }
        }

        impl RuleId {
            pub fn get_cause(self) -> CauseId {
                match self {
                    $($(Self::$rule)|+ => CauseId::$cause,)+
                }
            }
        }
    };
}

define_rule_ids! {
    HostCompilerUnsupported = "host-compiler-unsupported" {
        HostGcc = "host-compiler-unsupported/gcc",
        HostClang = "host-compiler-unsupported/clang",
        HostMsvc = "host-compiler-unsupported/msvc",
        HostKind = "host-compiler-unsupported/kind",
        OlderToolset = "host-compiler-unsupported/older-toolset",
    }
    MsvcStlMismatch = "msvc-stl-mismatch" {
        StlMinimumCuda = "msvc-stl-mismatch/cuda-floor",
        MixedToolsets = "msvc-stl-mismatch/mixed",
        DeveloperPromptMismatch = "msvc-stl-mismatch/prompt",
    }
    SystemHeadersTooNew = "system-headers-too-new" {
        GlibcTooNew = "system-headers-too-new/glibc",
        LibstdcxxTooNew = "system-headers-too-new/libstdcxx",
        HeaderIncompatibility = "system-headers-too-new/header",
        WindowsSdkTooNew = "system-headers-too-new/windows-sdk",
    }
    BuildToolsNotFound = "build-tools-not-found" {
        NoCompiler = "build-tools-not-found/compiler",
        NoWindowsSdk = "build-tools-not-found/windows-sdk",
        NoCmake = "build-tools-not-found/cmake",
        NoGenerator = "build-tools-not-found/generator",
    }
    SysrootMismatch = "sysroot-mismatch" {
        SysrootGlibc = "sysroot-mismatch/glibc",
        SysrootHeaders = "sysroot-mismatch/headers",
    }
    BitnessMismatch = "bitness-mismatch" {
        BitnessMismatch = "bitness-mismatch",
    }
    CompilerTooNewForProject = "compiler-too-new-for-project" {
        CompilerTooNew = "compiler-too-new-for-project",
    }
    CompilerTooOldForProject = "compiler-too-old-for-project" {
        CompilerTooOld = "compiler-too-old-for-project",
    }
    ProjectUnsupported = "project-unsupported" {
        UnsupportedOs = "project-unsupported/system",
        UnsupportedGpu = "project-unsupported/gpu",
        NoProject = "project-unsupported/no-checkout",
        ProjectMismatch = "project-unsupported/other-tree",
        UnknownRevision = "project-unsupported/revision",
        ProjectNotice = "project-unsupported/remark",
        NoSettings = "project-unsupported/no-settings",
    }
    ProjectIncomplete = "project-incomplete" {
        MissingSubmodules = "project-incomplete/submodules",
        MissingPrerequisite = "project-incomplete/part",
    }
    CudaNotFound = "cuda-not-found" {
        NoCuda = "cuda-not-found/missing",
        CudaIncomplete = "cuda-not-found/incomplete",
        UnknownCuda = "cuda-not-found/unknown-release",
    }
    CudaVsIntegration = "cuda-vs-integration" {
        VsIntegration = "cuda-vs-integration",
    }
    MultipleCuda = "multiple-cuda" {
        MixedCuda = "multiple-cuda/mixed-install",
        CudaEnvironmentMismatch = "multiple-cuda/environment",
    }
    CudaTooNewForProject = "cuda-too-new-for-project" {
        CudaTooNew = "cuda-too-new-for-project",
    }
    CudaTooOldForProject = "cuda-too-old-for-project" {
        CudaTooOld = "cuda-too-old-for-project",
    }
    ArchTooOld = "arch-too-old" {
        ArchTooOld = "arch-too-old",
    }
    ArchTooNew = "arch-too-new" {
        ArchTooNew = "arch-too-new",
        PtxOnly = "arch-too-new/ptx-only",
    }
    ArchInvalid = "arch-invalid" {
        ArchInvalid = "arch-invalid",
    }
    ArchLacksFeature = "arch-lacks-feature" {
        ArchMissingFeature = "arch-lacks-feature",
    }
    NoKernelImage = "no-kernel-image" {
        NoKernelImage = "no-kernel-image",
    }
    DriverTooOld = "driver-too-old" {
        DriverTooOld = "driver-too-old/version",
        DriverTooOldForPtx = "driver-too-old/ptx",
        NoDriver = "driver-too-old/missing",
    }
    NoNvidiaGpu = "no-nvidia-gpu" {
        NoNvidiaGpu = "no-nvidia-gpu",
    }
    CudnnNotFound = "cudnn-not-found" {
        NoCudnn = "cudnn-not-found/missing",
        CudnnIncomplete = "cudnn-not-found/incomplete",
    }
    CudnnMismatch = "cudnn-mismatch" {
        CudnnCudaMismatch = "cudnn-mismatch/cuda",
        CudnnGpuMismatch = "cudnn-mismatch/gpu",
        CudnnMixed = "cudnn-mismatch/files",
        CudnnShadowed = "cudnn-mismatch/shadowed",
        CudnnTooOld = "cudnn-mismatch/too-old",
    }
    CudnnTooNew = "cudnn-too-new" {
        CudnnTooNew = "cudnn-too-new",
    }
    BlasNotFound = "blas-not-found" {
        NoBlas = "blas-not-found/missing",
        BlasIncomplete = "blas-not-found/incomplete",
        BlasKind = "blas-not-found/kind",
        NoLapack = "blas-not-found/lapack",
        BlasIntegerSize = "blas-not-found/integer-size",
    }
    PythonIncomplete = "python-incomplete" {
        NoPython = "python-incomplete/missing",
        PythonIncomplete = "python-incomplete/parts",
        PythonVersion = "python-incomplete/version",
        PythonPackages = "python-incomplete/packages",
        PythonExternallyManaged = "python-incomplete/managed",
    }
    PythonPrebuiltMismatch = "python-prebuilt-mismatch" {
        NoPrebuiltDependencies = "python-prebuilt-mismatch",
    }
    PythonDebugLib = "python-debug-lib" {
        PythonDebugLibrary = "python-debug-lib",
    }
    BoostPythonName = "boost-python-name" {
        BoostPython = "boost-python-name",
    }
    Numpy2 = "numpy2" {
        Numpy = "numpy2",
    }
    OpenClSdkNotFound = "opencl-sdk-not-found" {
        NoOpenCl = "opencl-sdk-not-found/missing",
        OpenClIncomplete = "opencl-sdk-not-found/incomplete",
    }
    OpenClNoPlatform = "opencl-no-platform" {
        NoOpenClPlatform = "opencl-no-platform",
    }
    ViennaCl = "viennacl" {
        ViennaCl = "viennacl",
    }
    LibraryNotFound = "library-not-found" {
        NoLibrary = "library-not-found",
    }
    LibraryTooNew = "library-too-new" {
        LibraryTooNew = "library-too-new",
    }
    OpenCvTooNew = "opencv-too-new" {
        OpenCvTooNew = "opencv-too-new",
    }
    ProtobufTooNew = "protobuf-too-new" {
        ProtobufTooNew = "protobuf-too-new",
    }
    CmakeTooOld = "cmake-too-old" {
        CmakeTooOldForProject = "cmake-too-old/project",
        CmakeTooOldForGenerator = "cmake-too-old/generator",
        CmakeTooOldForCuda = "cmake-too-old/cuda",
        CmakeTooOldForPresets = "cmake-too-old/presets",
    }
    CmakeTooNew = "cmake-too-new" {
        CmakePolicies = "cmake-too-new/policies",
        CmakeRemovedGenerator = "cmake-too-new/generator",
    }
    CacheOrGeneratorMismatch = "cache-or-generator-mismatch" {
        UnmanagedCache = "cache-or-generator-mismatch/cache",
        OutdatedFiles = "cache-or-generator-mismatch/outdated",
        UnsupportedGenerator = "cache-or-generator-mismatch/generator",
        MakefileIgnored = "cache-or-generator-mismatch/makefile-config",
    }
    PathSpaceOrNonAscii = "path-space-or-non-ascii" {
        UnsupportedPath = "path-space-or-non-ascii/path",
        UnsupportedTempDirectory = "path-space-or-non-ascii/temp",
    }
    PdbOrSccache = "pdb-or-sccache" {
        PdbWithCache = "pdb-or-sccache",
        ZiPropertySheet = "pdb-or-sccache/sheet",
    }
    SourceCodePage = "source-code-page" {
        CodePage = "source-code-page",
    }
    WrongShell = "wrong-shell" {
        ShellMismatch = "wrong-shell",
    }
    FeatureDropped = "feature-dropped" {
        ComponentDisabled = "feature-dropped/no-fit",
        NoToolkit = "feature-dropped/no-toolkit",
        DisabledByLock = "feature-dropped/stored",
        LockedInstallReplaced = "feature-dropped/changed",
        SelectionOverridden = "feature-dropped/overridden",
        ConflictingSettings = "feature-dropped/contradiction",
        SelectionNotApplied = "feature-dropped/not-taken",
        DisabledSilently = "feature-dropped/silently",
    }
    RuntimeLibraryMissing = "runtime-library-missing" {
        RunPath = "runtime-library-missing/path",
        RuntimeShadowed = "runtime-library-missing/shadowed",
    }
    OutOfMemory = "out-of-memory" {
        OutOfMemory = "out-of-memory",
    }
    DiskFull = "disk-full" {
        DiskFull = "disk-full",
    }
    ProbeFailed = "probe-failed" {
        ProbeFailed = "probe-failed",
    }
    BuildFailed = "build-failed" {
        BuildFailed = "build-failed",
    }
}

impl RuleId {
    /// Returns the part of the name after `/`, or an empty string if there is none.
    pub fn get_detail(self) -> &'static str {
        self.as_str().split_once('/').map_or("", |(_, detail)| detail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rule_name_starts_with_its_cause_name() {
        for rule in RuleId::ALL {
            assert_eq!(rule.as_str().split('/').next(), Some(rule.get_cause().as_str()));
        }
    }
}
