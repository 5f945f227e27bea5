//! Runs the probes in parallel.

use std::time::{Duration, Instant};
use std::{io, panic, thread};

use super::commands::{ProbeCommands, ProbeToolchain};
use super::outcome::OutputEvaluator;
use super::result::{ProbeResult, ProbeStatus};
use super::script::{render_cmd_script, render_sh_script};
use crate::base::{HostPath, Os, list_assets};
use crate::component::Component;
use crate::emit::UnrepresentableValue;
use crate::host::{Host, HostCommand, HostError, HostProgram};
use crate::model::{Finding, Problem, Selection};
use crate::plan::{BuildEnvironment, RelocatableString, ResolvedInstalls, get_nvcc_override_flags};
use crate::rules::needs_private_temp_directory;
use crate::settings::RunOn;
use crate::storage::TemporaryDirectory;

/// nvcc takes a few seconds for each architecture, and the first run may JIT-compile PTX.
const PROBE_TIMEOUT: Duration = Duration::from_secs(180);

#[derive(Debug, thiserror::Error)]
pub enum VerifyError {
    #[error("failed to create the probe files: {0}")]
    Io(#[from] io::Error),
    #[error(transparent)]
    UnrepresentableValue(#[from] UnrepresentableValue),
}

/// Runs one probe for each component of `selection`. Calls `on_result` as each probe finishes.
pub fn run_probes(
    host: &dyn Host,
    problem: &Problem,
    selection: &Selection,
    findings: &[Finding],
    on_result: &(dyn Fn(&ProbeResult) + Sync),
) -> Result<Vec<ProbeResult>, VerifyError> {
    let installs = ResolvedInstalls::from_selection(problem, selection);
    let working_dir = RelocatableString::from_source_relative("");
    let runner = &ProbeRunner {
        host,
        problem,
        directory: create_probe_directory(host, problem, selection)?,
        environment: BuildEnvironment::new(problem, selection, &installs, &working_dir, None),
        toolchain: ProbeToolchain {
            installs: &installs,
            architectures: &selection.arch,
            nvcc_override_flags: get_nvcc_override_flags(selection, findings),
            gpu_unavailable_reason: get_gpu_unavailable_reason(problem),
        },
    };
    Ok(thread::scope(|scope| {
        let mut threads = Vec::new();
        for &component in Component::ALL {
            if selection.get_install(component).is_some() {
                threads.push(scope.spawn(move || {
                    let result = runner.run_timed_probe(component);
                    on_result(&result);
                    result
                }));
            }
        }
        let results = threads.into_iter().map(|thread| thread.join());
        results.map(|result| result.unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    }))
}

fn create_probe_directory(
    host: &dyn Host,
    problem: &Problem,
    selection: &Selection,
) -> io::Result<TemporaryDirectory> {
    // If nvcc cannot handle the path in TEMP, it cannot compile a probe there either.
    let is_temp_unusable = needs_private_temp_directory(problem, selection);
    let parent = if is_temp_unusable { host.get_env_var("ProgramData") } else { None };
    let directory = TemporaryDirectory::create_directory("toolfit-verify-", parent.as_deref())?;
    for file in list_assets("probes") {
        directory.write_file(file.file_name, file.text)?;
    }
    Ok(directory)
}

fn get_gpu_unavailable_reason(problem: &Problem) -> Option<&'static str> {
    if problem.settings.run_on == RunOn::Elsewhere {
        Some("the build targets another machine")
    } else if problem.machine.gpus.is_none() {
        None
    } else if problem.get_target_gpus().next().is_none() {
        Some("there is no NVIDIA GPU")
    } else if problem.get_target_gpus().all(|gpu| gpu.is_driver_missing) {
        Some("the GPU has no driver")
    } else {
        None
    }
}

struct ProbeRunner<'a> {
    host: &'a dyn Host,
    problem: &'a Problem<'a>,
    directory: TemporaryDirectory,
    environment: BuildEnvironment,
    toolchain: ProbeToolchain<'a>,
}

impl ProbeRunner<'_> {
    fn run_timed_probe(&self, component: Component) -> ProbeResult {
        let start_time = Instant::now();
        let mut result = self
            .run_probe(component)
            .unwrap_or_else(|error| ProbeResult::new(component, ProbeStatus::NotRun, error));
        result.elapsed_seconds = (start_time.elapsed().as_secs_f64() * 100.0).round() / 100.0;
        tracing::debug!(%component, status = %result.status, result.elapsed_seconds, "ran probe");
        result
    }

    fn run_probe(&self, component: Component) -> Result<ProbeResult, VerifyError> {
        let commands = match self.toolchain.build_probe_commands(component) {
            Ok(commands) => commands,
            Err(reason) => return Ok(ProbeResult::new(component, ProbeStatus::NotRun, reason)),
        };
        Ok(match self.host.run_command(&self.write_script(component, &commands)?) {
            Ok(output) => {
                let Self { host, problem, toolchain, .. } = self;
                OutputEvaluator { host: *host, problem, toolchain, component, output: &output }
                    .evaluate_output()
            }
            Err(HostError::TimedOut) => {
                let detail = format!("it timed out after {} s.", PROBE_TIMEOUT.as_secs());
                ProbeResult::new(component, ProbeStatus::Failed, detail)
            }
            Err(error) => ProbeResult::new(
                component,
                ProbeStatus::NotRun,
                format!("failed to run the shell: {error}"),
            ),
        })
    }

    /// Writes the script for `commands`, and returns the command that runs it.
    fn write_script(
        &self,
        component: Component,
        commands: &ProbeCommands,
    ) -> Result<HostCommand, VerifyError> {
        let (shell, args) = if self.host.get_os() == Os::Windows {
            let name = format!("{component}.cmd");
            self.directory.write_file(&name, &render_cmd_script(&self.environment, commands)?)?;
            let system_root = self.host.get_env_var("SystemRoot").unwrap_or_default();
            let shell = HostPath::new(&system_root).join_path("System32/cmd.exe");
            (shell, vec!["/d".into(), "/c".into(), format!(r".\{name}")])
        } else {
            let name = format!("{component}.sh");
            self.directory.write_file(&name, &render_sh_script(&self.environment, commands))?;
            (HostPath::new("/bin/sh"), vec![name])
        };
        Ok(HostCommand {
            program: HostProgram::Path(shell),
            args,
            working_directory: Some(self.directory.get_path()),
            timeout: PROBE_TIMEOUT,
        })
    }
}
