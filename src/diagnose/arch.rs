//! Determines the cause of nvcc errors that concern CUDA architectures.

use super::fact::{LogFact, LogFactKind, find_fact, parse_fact};
use crate::base::{ComputeCapability, CudaArch, Version};
use crate::compatibility::{find_capability_by_gpu_name, list_cuda_releases};
use crate::component::{Component, Cuda};
use crate::model::{Fix, FixKind};
use crate::rule_id::RuleId;
use crate::rules::{classify_unsupported_arch, find_supporting_release_range};
use crate::settings::{ArchRequest, ComponentRequest, Setting};

/// Returns the rule and the message for an architecture that nvcc rejected. `error_text` is
/// normalized and starts with nvcc's error, such as `Unsupported gpu architecture 'compute_35'`.
pub fn classify_rejected_arch(error_text: &str, facts: &[LogFact]) -> (RuleId, String) {
    let suffix = ["compute_", "sm_"]
        .iter()
        .find_map(|prefix| Some(error_text.split_once(prefix)?.1))
        .unwrap_or_default();
    let digit_count = suffix.bytes().take_while(u8::is_ascii_digit).count();
    // Normalization removes line breaks, so digits from the next line may follow the number.
    let max_digit_count = if suffix.starts_with('1') { 3 } else { 2 };
    if let Ok(capability) = suffix[..digit_count.min(max_digit_count)].parse() {
        return classify_rejected_capability(capability, error_text, facts);
    }
    let (rule, message) = if suffix.starts_with("native") || suffix.starts_with("all") {
        (
            RuleId::CmakeTooOldForCuda,
            "CMake passed `native` or `all` to nvcc as an architecture number. These values \
             require CMake 3.24 or newer.",
        )
    } else if digit_count == 2 {
        (RuleId::ArchTooOld, "CUDA 7.0 and newer do not support compute capability 1.x.")
    } else {
        (RuleId::ArchInvalid, "nvcc received a value that is not a CUDA architecture.")
    };
    (rule, message.into())
}

fn classify_rejected_capability(
    capability: ComputeCapability,
    error_text: &str,
    facts: &[LogFact],
) -> (RuleId, String) {
    let arch = CudaArch::from_capability(capability);
    let Some((first, last)) = find_supporting_release_range(arch) else {
        return classify_unknown_arch(arch, error_text);
    };
    let code = arch.format_code();
    let too_old = (
        RuleId::ArchTooOld,
        format!(
            "This CUDA version no longer supports sm_{code}. CUDA {last} is the last that does."
        ),
    );
    let too_new = (
        RuleId::ArchTooNew,
        format!(
            "This CUDA version does not support sm_{code}, which requires CUDA {first} or newer."
        ),
    );
    let known_releases = list_cuda_releases();
    let is_supported_by_oldest = known_releases.first().is_some_and(|row| row.version == first);
    let is_supported_by_newest = known_releases.last().is_some_and(|row| row.version == last);
    // nvcc stops at the first architecture that it rejects, so it accepted the preceding ones.
    let accepted_older_arch =
        find_oldest_requested_capability(facts).is_some_and(|oldest| oldest < capability);
    let version = parse_fact::<Version>(facts, LogFactKind::Cuda);
    match version.map(|version| version.truncate_parts(2)) {
        Some(release) if release < first => too_new,
        Some(release) if release > last => too_old,
        Some(release) => (
            RuleId::CudaEnvironmentMismatch,
            format!(
                "The log names CUDA {release}, which supports sm_{code}. The build therefore ran \
                 a different nvcc, probably the first one on PATH."
            ),
        ),
        None if is_supported_by_oldest => too_old,
        None if is_supported_by_newest || accepted_older_arch => too_new,
        None => (
            RuleId::ArchTooOld,
            format!(
                "Only CUDA {first} to {last} support sm_{code}, and the log does not state the \
                 CUDA version. Run `nvcc --version` to see whether it is too new or too old."
            ),
        ),
    }
}

/// Classifies an architecture that no release in the compatibility table supports.
fn classify_unknown_arch(arch: CudaArch, error_text: &str) -> (RuleId, String) {
    let code = arch.format_code();
    if classify_unsupported_arch(arch, &Cuda::default()) == RuleId::ArchTooNew {
        (
            RuleId::ArchTooNew,
            format!("sm_{code} is newer than every CUDA release known to toolfit."),
        )
    } else if arch.capability == ComputeCapability(21) && error_text.contains("sm_21") {
        // sm_21 existed, but compute_21 never did.
        (RuleId::ArchTooOld, "CUDA 8.0 is the last release that supports sm_21.".into())
    } else {
        let message = format!(
            "CUDA architecture {code} does not exist. Architecture numbers are GPU compute \
             capabilities, not CUDA versions."
        );
        (RuleId::ArchInvalid, message)
    }
}

fn find_oldest_requested_capability(facts: &[LogFact]) -> Option<ComputeCapability> {
    match parse_fact(facts, LogFactKind::Arch)? {
        ArchRequest::List(archs) => Some(archs.first()?.capability),
        ArchRequest::Auto | ArchRequest::All => None,
    }
}

/// Returns the message and the fixes for an error about an instruction that needs the capability
/// `required`, or `None` if every architecture that the build requested has that instruction.
pub fn diagnose_missing_arch_feature(
    signature_message: &str,
    required: ComputeCapability,
    facts: &[LogFact],
) -> Option<(String, Vec<Fix>)> {
    let oldest_requested = find_oldest_requested_capability(facts);
    let message = match oldest_requested {
        Some(oldest) if oldest >= required => return None,
        Some(oldest) => format!("{signature_message} The build targets {oldest}."),
        None => signature_message.to_owned(),
    };
    let fixes = if let Some(LogFact { value: gpu_name, .. }) = find_fact(facts, LogFactKind::Gpu)
        && let Some(capability) = find_capability_by_gpu_name(gpu_name)
    {
        if capability >= required {
            let request = ArchRequest::List(vec![CudaArch::from_capability(capability)]);
            vec![build_arch_fix(format!("Build only for the {gpu_name}."), request)]
        } else {
            vec![build_cpu_only_fix(format!(
                "The {gpu_name} has compute capability {capability} and cannot run this code. \
                 Build for the CPU."
            ))]
        }
    } else {
        let insufficient =
            oldest_requested.map_or(format!("below {required}"), |oldest| oldest.to_string());
        vec![
            build_arch_fix(
                format!(
                    "If your GPU has compute capability {required} or higher, build only for it."
                ),
                ArchRequest::Auto,
            ),
            build_cpu_only_fix(format!(
                "If its compute capability is {insufficient}, it cannot run this code. Build for \
                 the CPU."
            )),
        ]
    };
    Some((message, fixes))
}

fn build_arch_fix(summary: String, request: ArchRequest) -> Fix {
    Fix::from_setting(FixKind::Switch, summary, Setting::Arch(request))
}

fn build_cpu_only_fix(summary: String) -> Fix {
    let setting = Setting::Component(Component::Cuda, ComponentRequest::Off);
    Fix::from_setting(FixKind::Disable, summary, setting)
}
