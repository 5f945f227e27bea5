//! Evaluates a probe's output: the computed value, the version and the loaded library.

use super::commands::ProbeToolchain;
use super::result::{ProbeResult, ProbeStatus};
use super::script::COMPILED_MARKER;
use crate::base::{HostPath, Os, Version};
use crate::component::Component;
use crate::diagnose::{DiagnosisContext, LogScanner, diagnose_log};
use crate::host::{CommandOutput, Host};
use crate::model::{Finding, Problem};
use crate::rule_id::RuleId;
use itertools::Itertools;

/// Every probe computes this value with the component that it tests.
const EXPECTED_VALUE: &str = "42";

/// The number of output lines that the result of a failed probe includes.
const MAX_OUTPUT_LINES: usize = 40;

/// The exit code of a Windows program that fails to load a DLL. Such a program prints nothing.
const STATUS_DLL_NOT_FOUND: i32 = 0xC000_0135_u32.cast_signed();

struct ProbeFailure {
    cause: Option<RuleId>,
    detail: String,
}

impl ProbeFailure {
    fn new(cause: RuleId, detail: impl Into<String>) -> Self {
        Self { cause: Some(cause), detail: detail.into() }
    }
}

pub struct OutputEvaluator<'a> {
    pub host: &'a dyn Host,
    pub problem: &'a Problem<'a>,
    pub toolchain: &'a ProbeToolchain<'a>,
    pub component: Component,
    pub output: &'a CommandOutput,
}

impl OutputEvaluator<'_> {
    pub fn evaluate_output(&self) -> ProbeResult {
        let loaded_library = self
            .get_field("library")
            .map(HostPath::new)
            .map(|path| self.host.canonicalize_path(&path).unwrap_or(path));
        let result = self.check_output(loaded_library.as_ref()).unwrap_or_else(|failure| {
            let lines = self.output.text.lines().filter(|line| !line.contains(COMPILED_MARKER));
            ProbeResult {
                cause: failure.cause,
                output: Some(lines.take(MAX_OUTPUT_LINES).join("\n")),
                ..ProbeResult::new(self.component, ProbeStatus::Failed, failure.detail)
            }
        });
        ProbeResult { is_compiled: self.get_program_output().is_some(), loaded_library, ..result }
    }

    fn check_output(&self, loaded_library: Option<&HostPath>) -> Result<ProbeResult, ProbeFailure> {
        self.check_exit_code()?;
        if let Some(library) = loaded_library {
            self.check_loaded_library(library)?;
        }
        self.check_version()?;
        self.check_value()
    }

    /// Returns the output of the probe program, or `None` if it did not compile.
    fn get_program_output(&self) -> Option<&str> {
        self.output.text.split_once(COMPILED_MARKER).map(|(_, program_output)| program_output)
    }

    /// Returns the value of the program's `key=value` line.
    fn get_field(&self, key: &str) -> Option<&str> {
        let mut lines = self.get_program_output()?.lines();
        lines.find_map(|line| line.trim().strip_prefix(key)?.strip_prefix('='))
    }

    fn check_exit_code(&self) -> Result<(), ProbeFailure> {
        let default_detail = match self.output.exit_code {
            Some(0) => return Ok(()),
            Some(STATUS_DLL_NOT_FOUND) => {
                return Err(ProbeFailure::new(RuleId::RunPath, "a required DLL is not on PATH."));
            }
            Some(code) => format!("it exited with code {code}."),
            None => "it was terminated by a signal.".to_owned(),
        };
        let scan = LogScanner::scan_text(self.get_program_output().unwrap_or(&self.output.text));
        let findings = diagnose_log(&scan, DiagnosisContext::KnownSelection(self.problem)).findings;
        let error = findings.into_iter().find(Finding::is_error);
        let rule = error.as_ref().map(|error| error.rule);
        let excerpt = error.and_then(|error| error.evidence.into_iter().next());
        Err(ProbeFailure {
            cause: rule.filter(|&rule| rule != RuleId::BuildFailed),
            detail: excerpt.map_or(default_detail, |excerpt| excerpt.text),
        })
    }

    fn check_loaded_library(&self, library: &HostPath) -> Result<(), ProbeFailure> {
        // The OpenCL ICD loader only dispatches to drivers, so any loader that finds a device works.
        let is_working_icd_loader =
            self.component == Component::OpenCl && self.get_field("value").is_some();
        if is_working_icd_loader || self.is_selected_library(library) {
            return Ok(());
        }
        let cause = match self.component {
            Component::Cudnn => RuleId::CudnnShadowed,
            _ => RuleId::RuntimeShadowed,
        };
        Err(ProbeFailure::new(
            cause,
            format!("it loaded {library} instead of the selected library."),
        ))
    }

    fn is_selected_library(&self, loaded_library: &HostPath) -> bool {
        let installs = self.toolchain.installs;
        let (libraries, runtime_dir): (Vec<&HostPath>, _) = match self.component {
            Component::Cudnn if let Some(cudnn) = &installs.cudnn => {
                (cudnn.library.iter().collect(), cudnn.runtime_dir.as_ref())
            }
            Component::Blas if let Some(blas) = &installs.blas => {
                (blas.iter_link_libraries().collect(), blas.runtime_dir.as_ref())
            }
            Component::OpenCl if let Some(opencl) = &installs.opencl => {
                (opencl.library.iter().collect(), None)
            }
            _ => return true,
        };
        let resolves_to = |path: &HostPath, expected: &HostPath| {
            self.host.canonicalize_path(path).is_ok_and(|resolved| resolved == *expected)
        };
        if installs.os == Os::Windows {
            // The linked file is an import library, and the DLL is in another directory.
            let loaded_dir = loaded_library.get_ancestor(1);
            return runtime_dir.is_some_and(|runtime_dir| resolves_to(runtime_dir, &loaded_dir));
        }
        // macOS loads a framework from the system and not from the SDK.
        libraries.iter().any(|library| {
            resolves_to(library, loaded_library) || library.get_file_name().ends_with(".framework")
        })
    }

    fn check_version(&self) -> Result<(), ProbeFailure> {
        if let Some(actual) = self.get_field("version").and_then(Version::parse_prefix)
            && let Some(install) = self.toolchain.installs.get_install(self.component)
            && let Some(expected) = install.get_version()
            && !actual.matches_known_parts(expected)
        {
            let cause = match self.component {
                Component::Cuda => RuleId::MixedCuda,
                Component::Cudnn => RuleId::CudnnMixed,
                _ => RuleId::ProbeFailed,
            };
            let detail = format!("it reported version {actual}, but {expected} is selected.");
            return Err(ProbeFailure::new(cause, detail));
        }
        Ok(())
    }

    fn check_value(&self) -> Result<ProbeResult, ProbeFailure> {
        let component = self.component;
        let skip_reason =
            self.get_field("not_run").or(self.toolchain.get_gpu_skip_reason(component));
        match (self.get_field("value"), skip_reason) {
            (Some(EXPECTED_VALUE), _) => Ok(ProbeResult::new(
                component,
                ProbeStatus::Passed,
                component.get_info().probe_success_message,
            )),
            (None, Some(reason)) => {
                let detail = format!("it compiles, links and starts, but {reason}");
                Ok(ProbeResult::new(component, ProbeStatus::NotRun, detail))
            }
            (value, _) => {
                let value = value.unwrap_or("no value");
                let detail = format!("it computed {value}, expected {EXPECTED_VALUE}.");
                Err(ProbeFailure { cause: None, detail })
            }
        }
    }
}
