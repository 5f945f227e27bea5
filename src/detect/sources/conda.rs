//! conda, mamba and micromamba environments, whether active or not.

use super::search_paths::expand_path_pattern;
use crate::base::{HostPath, Os};
use crate::detect::context::DetectContext;

const CONDA_ROOT_NAMES: [&str; 8] = [
    "anaconda3",
    "anaconda2",
    "miniconda3",
    "miniconda",
    "miniforge3",
    "mambaforge",
    "micromamba",
    "conda",
];

pub fn list_conda_environments(context: &DetectContext) -> Vec<HostPath> {
    let parents: &[&str] = match context.os {
        Os::Windows => &["~", "%ProgramData%", "%LOCALAPPDATA%", "%ProgramFiles%", "%SystemDrive%"],
        _ => &["~", "/opt"],
    };
    let parents = parents.iter().flat_map(|parent| expand_path_pattern(context, parent));
    let mut roots: Vec<HostPath> =
        parents.flat_map(|parent| CONDA_ROOT_NAMES.map(|name| parent.join_path(name))).collect();
    for pattern in ["~/.conda", "~/.local/share/mamba", "%MAMBA_ROOT_PREFIX%"] {
        roots.extend(expand_path_pattern(context, pattern));
    }
    roots.extend(
        expand_path_pattern(context, "%CONDA_EXE%").iter().map(|program| program.get_ancestor(2)),
    );
    roots.retain(|root| context.is_directory(root));

    let mut environments: Vec<HostPath> =
        roots.iter().flat_map(|root| context.expand_glob(root, "envs/*")).collect();
    for file in expand_path_pattern(context, "~/.conda/environments.txt") {
        let text = context.read_to_string(&file).unwrap_or_default();
        environments.extend(
            text.lines().map(|line| HostPath::new(line.trim())).filter(HostPath::is_absolute),
        );
    }
    environments.extend(roots);
    environments.retain(|environment| context.is_directory(&environment.join_path("conda-meta")));
    environments
}
