//! Install steps that add no new component: missing parts, drivers and libraries.

use std::collections::BTreeMap;

use super::packages::{find_apt_library_version, find_conda_library_version, has_apt};
use crate::base::{HostPath, Os, Version, join_with_and};
use crate::compatibility::{find_gpu_family, find_known_library};
use crate::component::{
    Compiler, Cuda, Install, InstallOrigin, InstallPart, Installation, Library, OpenClDriver,
    Python,
};
use crate::machine::{Machine, MachineChange};
use crate::model::{Finding, FindingSubject, InstallStep, Problem, Selection};
use crate::rule_id::RuleId;
use crate::rules::{find_toolkit_release, list_missing_python_packages};

/// Returns the step that completes the install that `finding` is about, or that installs the
/// missing library or driver.
pub fn find_repair_for_finding(
    problem: &Problem,
    selection: &Selection,
    finding: &Finding,
) -> Option<InstallStep> {
    let machine = problem.machine;
    if let Some(FindingSubject::Library(name)) = finding.subjects.first()
        && machine.is_library_absent(name)
    {
        return plan_library_install(machine, name);
    }
    match finding.rule {
        RuleId::NoCompiler => plan_compiler_repair(machine, selection.compiler?),
        RuleId::CudaIncomplete => plan_cuda_repair(problem, selection.cuda?),
        RuleId::PythonIncomplete | RuleId::PythonPackages => {
            plan_python_repair(problem, selection.python?)
        }
        RuleId::PythonExternallyManaged => plan_virtual_environment(problem, selection.python?),
        RuleId::NoOpenClPlatform if has_apt(machine) => Some(InstallStep {
            name: "PoCL (an OpenCL driver for the CPU)".into(),
            instructions: "sudo apt install pocl-opencl-icd".into(),
            needs_administrator: true,
            per_user_instructions: None,
            change: MachineChange::OpenClDriver(OpenClDriver { name: "libpocl.so".into() }),
        }),
        _ => None,
    }
}

fn plan_compiler_repair(machine: &Machine, compiler: &Compiler) -> Option<InstallStep> {
    let &[missing_part] = compiler.missing_parts.as_slice() else { return None };
    let instructions = match missing_part {
        InstallPart::WindowsSdk => "In the Visual Studio Installer, add the component \
                                    Microsoft.VisualStudio.Component.Windows11SDK.22621"
            .into(),
        InstallPart::Cxx if has_apt(machine) => {
            format!("sudo apt install g++-{}", compiler.version?.get_major())
        }
        _ => return None,
    };
    let repaired = Compiler { missing_parts: Vec::new(), ..compiler.clone() };
    Some(InstallStep {
        name: format!("{} for {}", missing_part.describe_part(), compiler.format_label()),
        instructions,
        needs_administrator: true,
        per_user_instructions: None,
        change: Installation::Compiler(repaired).into(),
    })
}

/// Returns the step that adds the toolkit's libraries. It does not add the MSBuild files.
fn plan_cuda_repair(problem: &Problem, cuda: &Cuda) -> Option<InstallStep> {
    let mut repaired = Cuda { extra_libraries: None, ..cuda.clone() };
    repaired.missing_parts.retain(|part| !part.is_cuda_library());
    if repaired.missing_parts.iter().any(|&part| part != InstallPart::Msbuild) {
        return None;
    }
    let release = cuda.get_release()?;
    let root = cuda.path.as_ref()?;
    let is_conda = cuda.origins.contains(&InstallOrigin::CONDA);
    let instructions = if is_conda {
        // The full set is several gigabytes, so it is installed only if the target needs it.
        let packages = if problem.target.cuda_parts.iter().any(|part| part.is_extra_library()) {
            "cuda-libraries-dev"
        } else {
            "libcublas-dev libcurand-dev cuda-driver-dev"
        };
        format!("conda install -p \"{root}\" -c conda-forge {packages} cuda-version={release}")
    } else if problem.machine.os == Os::Windows {
        format!("Run the CUDA {release} installer again, and select Development > Libraries")
    } else {
        format!(
            "From NVIDIA's repository, install cuda-libraries-dev-{}-{}",
            release.get_major(),
            release.get_minor()
        )
    };
    Some(InstallStep {
        name: format!("the libraries of {}", cuda.format_label()),
        instructions,
        needs_administrator: !is_conda,
        per_user_instructions: None,
        change: Installation::Cuda(repaired).into(),
    })
}

fn plan_python_repair(problem: &Problem, python: &Python) -> Option<InstallStep> {
    let path = python.path.as_ref()?;
    let release = python.version?.truncate_parts(2);
    let is_missing = |part| python.missing_parts.contains(&part);
    let needs_headers = is_missing(InstallPart::Headers) || is_missing(InstallPart::Library);
    let mut packages = list_missing_python_packages(problem, python).into_names();
    let mut repaired = Python { missing_parts: Vec::new(), ..python.clone() };
    if let Some(installed) = &mut repaired.packages {
        // The versions that will be installed are unknown, and 0 violates no maximum.
        installed.extend(packages.iter().map(|&name| (name.to_owned(), Version::new([0]))));
    }
    if is_missing(InstallPart::Numpy) {
        packages.push("numpy");
    }
    if is_missing(InstallPart::Program) || (packages.is_empty() && !needs_headers) {
        return None;
    }

    // Debian's system Python rejects pip, and pip cannot install Python's headers.
    let uses_apt = has_apt(problem.machine) && path.get_ancestor(1).as_str() == "/usr/bin";
    let instructions = if uses_apt {
        let mut apt_packages: Vec<String> =
            packages.iter().map(|name| format_debian_package_name(name)).collect();
        if needs_headers {
            apt_packages.insert(0, format!("python{release}-dev"));
        }
        format!("sudo apt install {}", apt_packages.join(" "))
    } else if needs_headers {
        return None;
    } else {
        format!("\"{path}\" -m pip install {}", packages.join(" "))
    };
    if needs_headers {
        packages.insert(0, "the headers");
    }
    Some(InstallStep {
        name: format!("{} for {}", join_with_and(packages), python.format_label()),
        instructions,
        needs_administrator: uses_apt,
        per_user_instructions: None,
        change: Installation::Python(repaired).into(),
    })
}

fn format_debian_package_name(pypi_name: &str) -> String {
    let module_name = match pypi_name {
        "scikit-image" => "skimage",
        "pyyaml" => "yaml",
        name => name,
    };
    format!("python3-{module_name}")
}

/// Returns the step that creates a virtual environment from `base`, with every package that the
/// target needs.
fn plan_virtual_environment(problem: &Problem, base: &Python) -> Option<InstallStep> {
    let base_path = base.path.as_ref()?;
    let source_dir = problem.get_project().and_then(|project| project.path.as_ref());
    let directory = source_dir.map_or(HostPath::new(".venv"), |root| root.join_path(".venv"));
    let interpreter = directory.join_path("bin/python");
    let without_packages = Python { packages: Some(BTreeMap::new()), ..Python::default() };
    let packages = list_missing_python_packages(problem, &without_packages).into_names();
    let instructions = format!(
        "\"{base_path}\" -m venv \"{directory}\" && \"{interpreter}\" -m pip install numpy {}",
        packages.join(" ")
    );
    let mut python = Python {
        path: Some(interpreter),
        is_externally_managed: false,
        packages: None,
        origins: Vec::new(),
        ..base.clone()
    };
    python.missing_parts.retain(|&part| part != InstallPart::Numpy);
    Some(InstallStep {
        name: format!("a virtual environment for {}", base.format_label()),
        instructions,
        needs_administrator: false,
        per_user_instructions: None,
        change: Installation::Python(python).into(),
    })
}

fn plan_library_install(machine: &Machine, name: &str) -> Option<InstallStep> {
    let packages = &find_known_library(name)?.package_names;
    let conda_version = find_conda_library_version(name);
    let conda_pin = conda_version.map(|version| format!("={version}")).unwrap_or_default();
    let conda_command = format!("conda install -c conda-forge {}{conda_pin}", packages.conda);
    let uses_apt = has_apt(machine);
    let (instructions, version) = match machine.os {
        Os::Windows => (format!("vcpkg install {}:x64-windows", packages.vcpkg), None),
        Os::Macos => (format!("brew install {}", packages.brew), None),
        Os::Linux if uses_apt => {
            (format!("sudo apt install {}", packages.apt), find_apt_library_version(machine, name))
        }
        Os::Linux => (conda_command.clone(), conda_version),
    };
    let library = Library { name: name.to_owned(), version, ..Library::default() };
    Some(InstallStep {
        name: library.format_label(),
        instructions,
        needs_administrator: uses_apt,
        per_user_instructions: uses_apt.then_some(conda_command),
        change: Installation::Library(library).into(),
    })
}

/// Returns the newest driver branch that supports every target GPU, or `None` if the current branch
/// still supports them all.
pub fn find_last_supported_driver(problem: &Problem) -> Option<Version> {
    problem
        .get_target_gpus()
        .filter_map(|gpu| find_gpu_family(gpu.compute_capability?)?.last_driver)
        .min()
}

/// Returns the step that installs the driver that is bundled with the selected toolkit, or the
/// toolkit's minimum driver if the bundled one no longer supports a target GPU.
pub fn plan_driver_install(problem: &Problem, selection: &Selection) -> Option<InstallStep> {
    let release = find_toolkit_release(selection.cuda?)?;
    let os = problem.machine.os;
    let last_supported = find_last_supported_driver(problem);
    let version = release
        .get_bundled_driver(os)
        .filter(|&bundled| last_supported.is_none_or(|last| !bundled.is_newer_than(last)))
        .or(release.get_min_driver(os))?;
    let instructions = match (os, problem.machine.is_wsl) {
        (Os::Linux, Some(true)) => {
            "Install the driver in Windows, not in WSL: https://www.nvidia.com/drivers"
        }
        (Os::Linux, _) => {
            "Install your distribution's package, or a driver from https://www.nvidia.com/drivers"
        }
        _ => "Download the driver for your GPU from https://www.nvidia.com/drivers",
    };
    let maximum = last_supported
        .map(|last| format!(" (up to {last}, the last branch that supports this GPU)"));
    Some(InstallStep {
        name: format!("NVIDIA driver {version} or newer{}", maximum.unwrap_or_default()),
        instructions: instructions.into(),
        needs_administrator: true,
        per_user_instructions: None,
        change: MachineChange::Driver(version),
    })
}
