//! Notes on where the environment differs from the selection, which the generated files override.

use crate::base::join_with_and;
use crate::component::{Compiler, Component, Cuda, Install, InstallOrigin};
use crate::model::{FindingSubject, Selection};
use crate::rule_id::RuleId;
use crate::rules::collector::FindingCollector;

pub fn check_environment(collector: &mut FindingCollector, selection: &Selection) {
    if let Some(toolset) = selection.compiler.and_then(Compiler::get_msvc_toolset) {
        check_msvc_environment(collector, toolset);
    }
    if let Some(cuda) = selection.cuda {
        check_cuda_environment(collector, cuda);
    }
}

fn check_msvc_environment(collector: &mut FindingCollector, toolset: &Compiler) {
    if toolset.is_default_toolset == Some(false) {
        collector.add_note(RuleId::OlderToolset, &[FindingSubject::COMPILER], || {
            format!(
                "{} is not Visual Studio's default toolset, so the script selects it with \
                 -vcvars_ver.",
                toolset.format_label()
            )
        });
    }
    if let Some(prompt) = &collector.problem.machine.vs_prompt
        && !toolset.origins.contains(&InstallOrigin::FirstOnPath)
    {
        collector.add_note(RuleId::DeveloperPromptMismatch, &[FindingSubject::COMPILER], || {
            format!(
                "This is a Developer Command Prompt for {prompt}. The script replaces its \
                 environment with that of {}.",
                toolset.format_label()
            )
        });
    }
}

fn check_cuda_environment(collector: &mut FindingCollector, cuda: &Cuda) {
    let installs = collector.problem.machine.cuda_installs.iter().flatten();
    let mut mismatches = Vec::new();
    for other in installs.filter(|other| !std::ptr::eq(*other, cuda)) {
        for origin in &other.origins {
            let variable = match origin {
                InstallOrigin::FirstOnPath => "PATH",
                InstallOrigin::EnvVar(name) if Component::Cuda.is_selected_by(origin) => name,
                _ => continue,
            };
            mismatches.push(format!("{variable} points to {}", other.format_label()));
        }
    }
    if !mismatches.is_empty() {
        collector.add_note(RuleId::CudaEnvironmentMismatch, &[FindingSubject::CUDA], || {
            format!(
                "{}. The generated files use {} instead.",
                join_with_and(&mismatches),
                cuda.format_label()
            )
        });
    }
}
