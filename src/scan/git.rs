//! Reads git metadata directly from its files. Running git would apply the configuration of an
//! untrusted repository.

use super::source_tree::SourceTree;

/// PyTorch has about 40 submodules.
const MAX_SUBMODULES: usize = 256;

const ABBREVIATED_HASH_LENGTH: usize = 12;

/// Returns the abbreviated commit hash of `HEAD`.
pub fn read_git_revision(tree: SourceTree) -> Option<String> {
    let head = tree.read_file(".git/HEAD")?;
    let hash = match head.trim().strip_prefix("ref: ") {
        Some(ref_name) => tree
            .read_file(&format!(".git/{ref_name}"))
            .or_else(|| read_packed_ref(tree, ref_name))?,
        None => head,
    };
    let abbreviated = hash.get(..ABBREVIATED_HASH_LENGTH)?;
    abbreviated.bytes().all(|byte| byte.is_ascii_hexdigit()).then(|| abbreviated.to_owned())
}

fn read_packed_ref(tree: SourceTree, ref_name: &str) -> Option<String> {
    let refs = tree.read_file(".git/packed-refs")?;
    let hash = refs.lines().find_map(|line| line.strip_suffix(ref_name)?.strip_suffix(' '))?;
    Some(hash.to_owned())
}

/// Returns whether the repository has tags. Returns `None` for a linked worktree or a submodule,
/// where `.git` is a file and the tags are stored elsewhere.
pub fn has_git_tags(tree: SourceTree) -> Option<bool> {
    if tree.read_file(".git").is_some() {
        return None;
    }
    Some(
        !tree.is_empty_directory(".git/refs/tags")
            || tree.read_file(".git/packed-refs").is_some_and(|refs| refs.contains("/tags/")),
    )
}

/// Returns the paths in `.gitmodules` whose directories are empty or missing.
pub fn list_empty_submodules(tree: SourceTree) -> Vec<String> {
    let text = tree.read_file(".gitmodules").unwrap_or_default();
    text.lines()
        .filter_map(|line| line.split_once('='))
        .filter(|(key, _)| key.trim() == "path")
        .map(|(_, path)| path.trim().trim_matches('"'))
        .take(MAX_SUBMODULES)
        .filter(|path| tree.is_empty_directory(path))
        .map(str::to_owned)
        .collect()
}
