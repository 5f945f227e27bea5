//! The hardware and the installs that detection found.

use itertools::Itertools;

use super::line::{StyledLine, TextStyle, compute_max_width, pad_to_width};
use crate::base::{HostPath, join_with_and};
use crate::component::{Component, Install, InstallOrigin, InstallPart};
use crate::machine::{Gpu, Machine};

struct InstallSection<'a> {
    title: &'static str,
    /// `None` if the installs are unknown.
    installs: Option<Vec<&'a dyn Install>>,
}

/// Renders the output of `toolfit detect`. Abbreviates `home_dir` to `~` in install paths.
pub fn render_inventory(machine: &Machine, home_dir: Option<&HostPath>) -> Vec<StyledLine> {
    let sections = list_install_sections(machine);
    let all_installs = sections.iter().flat_map(|section| section.installs.iter().flatten());
    let label_width = compute_max_width(all_installs.map(|install| install.format_label())) + 2;

    let mut lines = vec![render_system_summary(machine)];
    lines.extend(render_inventory_section("GPU", machine.gpus.as_deref(), render_gpu));
    for InstallSection { title, installs } in &sections {
        lines.extend(render_inventory_section(title, installs.as_deref(), |&install| {
            render_install(install, label_width, home_dir)
        }));
    }
    lines.extend(render_inventory_section(
        "OpenCL drivers",
        machine.opencl_drivers.as_deref(),
        |driver| StyledLine::from_plain_text(0, &driver.name),
    ));
    if let Some(vcpkg_installs) = &machine.vcpkg_installs
        && !vcpkg_installs.is_empty()
    {
        lines.extend(render_inventory_section("vcpkg", Some(vcpkg_installs), |vcpkg| {
            StyledLine::from_plain_text(0, format!("{}  ", vcpkg.path))
                .with_span(TextStyle::Dim, vcpkg.triplets.join(", "))
        }));
    }
    if !machine.notes.is_empty() {
        lines.push(StyledLine::default());
    }
    lines.extend(machine.notes.iter().map(|note| render_detection_note(note)));
    lines
}

pub fn render_detection_note(note: &str) -> StyledLine {
    StyledLine::new(0, TextStyle::Warning, "note: ").with_span(TextStyle::Plain, note)
}

/// Returns the details of `install` and its missing parts, separated by commas.
pub fn format_install_details(install: &dyn Install) -> String {
    install.format_details().into_iter().chain(format_missing_parts(install)).join(", ")
}

/// Returns a phrase such as `missing cuBLAS and cuRAND`, or `None` if `install` is complete.
fn format_missing_parts(install: &dyn Install) -> Option<String> {
    let mut parts = install.get_missing_parts().to_vec();
    // The details of a cross-compiler already name its target.
    parts.retain(|&part| part != InstallPart::NativeTarget);
    if parts.is_empty() {
        return None;
    }
    Some(format!("missing {}", join_with_and(parts.iter().map(|part| part.describe_part()))))
}

/// Lists how detection found `install`. Mentions the default location only if there is no other
/// origin.
pub fn format_origins(install: &dyn Install) -> String {
    let origins = install.get_origins();
    origins
        .iter()
        .filter(|origin| **origin != InstallOrigin::WellKnownPath || origins.len() == 1)
        .map(InstallOrigin::describe_origin)
        .dedup()
        .join(", ")
}

fn list_install_sections(machine: &Machine) -> Vec<InstallSection<'_>> {
    let mut sections: Vec<_> = Component::ALL
        .iter()
        .map(|&component| InstallSection {
            title: component.get_display_name(),
            installs: machine.list_installs(component),
        })
        .collect();
    for (title, packages) in [("Tools", &machine.tools), ("Libraries", &machine.libraries)] {
        let installs = packages.as_deref().map(to_dyn_installs);
        sections.push(InstallSection { title, installs });
    }
    sections
}

fn to_dyn_installs<T: Install>(installs: &[T]) -> Vec<&dyn Install> {
    installs.iter().map(|install| install as &dyn Install).collect()
}

/// `items` is `None` if they are unknown, as opposed to absent.
fn render_inventory_section<T>(
    title: &str,
    items: Option<&[T]>,
    render_item: impl Fn(&T) -> StyledLine,
) -> Vec<StyledLine> {
    let heading = StyledLine::new(0, TextStyle::Heading, title);
    match items {
        None => vec![heading.with_span(TextStyle::Dim, ": unknown")],
        Some([]) => vec![heading.with_span(TextStyle::Dim, ": none")],
        Some(items) => {
            let mut lines = vec![heading];
            lines.extend(items.iter().map(|item| render_item(item).with_extra_indent(2)));
            lines
        }
    }
}

fn render_install(
    install: &dyn Install,
    label_width: usize,
    home_dir: Option<&HostPath>,
) -> StyledLine {
    let is_incomplete = install.get_missing_parts().iter().any(|part| !part.is_optional());
    let label_style = if is_incomplete { TextStyle::Warning } else { TextStyle::Plain };
    let path = install.get_path().map(|path| abbreviate_home_dir(path, home_dir) + "  ");
    let mut details = format_install_details(install);
    let origins = format_origins(install);
    if !origins.is_empty() {
        let separator = if details.is_empty() { "" } else { " " };
        details += &format!("{separator}[{origins}]");
    }
    StyledLine::new(0, label_style, pad_to_width(&install.format_label(), label_width))
        .with_span(TextStyle::Plain, path.unwrap_or_default())
        .with_span(TextStyle::Dim, details)
}

/// Replaces the prefix `home_dir` with `~`, unless it is the root directory or a Windows path.
fn abbreviate_home_dir(path: &HostPath, home_dir: Option<&HostPath>) -> String {
    if let Some(home_dir) = home_dir
        && home_dir.get_parent().is_some()
        && !home_dir.is_windows()
        && let Some(relative_path) = path.strip_prefix(home_dir)
    {
        format!("~/{relative_path}")
    } else {
        path.to_string()
    }
}

fn render_system_summary(machine: &Machine) -> StyledLine {
    let properties = [
        machine.distribution.clone(),
        machine.is_wsl.map(|_| "WSL".into()),
        machine.cpu.map(|cpu| cpu.to_string()),
        machine.core_count.map(|count| format!("{count} cores")),
        machine.memory_mib.map(|mib| format!("{} GiB of memory", round_to_gib(mib))),
        machine.disk_free_mib.map(|mib| format!("{} GiB of free disk space", round_to_gib(mib))),
        machine.code_page.map(|code_page| format!("code page {code_page}")),
        machine.vs_prompt.as_ref().map(|prompt| format!("developer prompt of {prompt}")),
    ];
    let details = properties.into_iter().flatten().join(", ");
    let separator = if details.is_empty() { "" } else { ": " };
    StyledLine::new(0, TextStyle::Heading, machine.os.get_display_name())
        .with_span(TextStyle::Dim, format!("{separator}{details}"))
}

fn round_to_gib(size_mib: u64) -> u64 {
    size_mib.saturating_add(512) / 1024
}

fn render_gpu(gpu: &Gpu) -> StyledLine {
    let line = StyledLine::from_plain_text(0, format!("{}  ", gpu.format_label()));
    if gpu.is_driver_missing {
        line.with_span(TextStyle::Warning, "no driver")
    } else if !gpu.is_nvidia() {
        line.with_span(TextStyle::Dim, "no CUDA support (not an NVIDIA GPU)")
    } else if let Some(version) = gpu.driver_version {
        line.with_span(TextStyle::Dim, format!("driver {version}"))
    } else {
        line.with_span(TextStyle::Dim, "driver version unknown")
    }
}
