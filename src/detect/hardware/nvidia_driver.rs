//! Queries the NVIDIA driver for its GPUs: through NVML in a child process, then `nvidia-smi`.

use crate::base::{HostPath, Os};
use crate::detect::context::DetectContext;
use crate::host::{HostError, NVML_SONAME};
use crate::machine::{Gpu, GpuVendor};

/// Returns an empty list if there is no working driver, and `None` if the query timed out or
/// `nvidia-smi` could not be run.
pub fn query_driver_gpus(context: &DetectContext) -> Option<Vec<Gpu>> {
    let directories = list_driver_directories(context);
    if let Some(library) = find_nvml(context, &directories) {
        match context.query_driver("gpus", &library) {
            Ok(output) if output.is_success() => return Some(parse_gpu_csv(&output.text)),
            // Exit code 1 is an ordinary failure, such as a library that does not load.
            Ok(output) if output.exit_code != Some(1) => context
                .add_note(format!("Failed to query GPUs through NVML ({library}): it crashed")),
            // nvidia-smi uses NVML, so it would time out too.
            Err(HostError::TimedOut) => {
                context
                    .add_note(format!("Failed to query GPUs through NVML ({library}): timed out"));
                return None;
            }
            _ => {}
        }
    }
    match context.find_file(&directories, &[context.os.format_executable_name("nvidia-smi")]) {
        Some(program) => query_nvidia_smi(context, &program),
        None => Some(Vec::new()),
    }
}

fn list_driver_directories(context: &DetectContext) -> Vec<HostPath> {
    match context.os {
        Os::Macos => Vec::new(),
        Os::Linux => {
            ["/usr/bin", "/usr/lib/wsl/lib", "/usr/local/nvidia/bin"].map(HostPath::new).into()
        }
        Os::Windows => [("SystemRoot", "System32"), ("ProgramFiles", "NVIDIA Corporation/NVSMI")]
            .into_iter()
            .filter_map(|(variable, subdirectory)| {
                Some(HostPath::new(&context.host.get_env_var(variable)?).join_path(subdirectory))
            })
            .collect(),
    }
}

/// Returns the path of NVML, or its soname if the dynamic loader may find it.
fn find_nvml(context: &DetectContext, directories: &[HostPath]) -> Option<String> {
    match context.find_file(directories, &["nvml.dll", NVML_SONAME]) {
        Some(file) => Some(file.to_string()),
        None if context.os == Os::Linux && context.host.may_load_nvml() => Some(NVML_SONAME.into()),
        None => None,
    }
}

fn query_nvidia_smi(context: &DetectContext, program: &HostPath) -> Option<Vec<Gpu>> {
    let mut error_text = String::new();
    // Drivers older than 510 reject a query that contains `compute_cap`.
    for fields in ["name,driver_version,compute_cap", "name,driver_version"] {
        let query = format!("--query-gpu={fields}");
        let output = context.run_program(program, &[&query, "--format=csv,noheader"])?;
        if output.is_success() {
            return Some(parse_gpu_csv(&output.text));
        }
        error_text = output.text;
    }
    let message = error_text.lines().next().unwrap_or("no output");
    context.add_note(format!("Failed to query GPUs with {program}: {message}"));
    Some(Vec::new())
}

/// Parses lines of the form `name, driver version[, compute capability]`.
fn parse_gpu_csv(csv: &str) -> Vec<Gpu> {
    let parse_line = |line: &str| {
        let mut fields = line.split(',').map(str::trim);
        Some(Gpu {
            name: fields.next()?.to_owned(),
            vendor: Some(GpuVendor::Nvidia),
            driver_version: fields.next()?.parse().ok(),
            compute_capability: fields.next().and_then(|field| field.parse().ok()),
            is_driver_missing: false,
        })
    };
    csv.lines().filter_map(parse_line).collect()
}
