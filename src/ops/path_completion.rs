//! Tab completion of a path on the workspace's host.

use crate::base::Os;
use crate::host::FileType;
use crate::session::Workspace;

pub struct PathCompletion {
    /// The input, extended by the longest common prefix of `candidates`.
    pub text: String,
    /// The matching file names, sorted. Not empty.
    pub candidates: Vec<String>,
}

/// Completes the last component of `input`. Returns `None` if no file name matches.
pub fn complete_path(workspace: &Workspace, input: &str) -> Option<PathCompletion> {
    let host = &workspace.host;
    let is_windows = host.get_os() == Os::Windows;
    let separators: &[char] = if is_windows { &['\\', '/'] } else { &['/'] };
    let input = input.trim_start_matches('"');
    let (parent, prefix) = input.split_at(input.rfind(separators).map_or(0, |index| index + 1));
    let directory = workspace.resolve_user_path(if parent.is_empty() { "." } else { parent });

    let fold_case = |text: &str| if is_windows { text.to_lowercase() } else { text.to_owned() };
    let mut candidates = host.read_directory(&directory).ok()?;
    candidates.retain(|name| {
        let is_hidden = name.starts_with('.') && prefix.is_empty();
        fold_case(name).starts_with(&fold_case(prefix))
            && !is_hidden
            && !name.contains(char::is_control)
    });
    candidates.sort();

    let (first, others) = candidates.split_first()?;
    let lengths = others.iter().map(|other| count_common_prefix(first, other, is_windows));
    let mut text = parent.to_owned();
    text.extend(first.chars().take(lengths.min().unwrap_or(usize::MAX)));
    if others.is_empty()
        && host.get_file_type(&directory.join_path(first)) == Ok(FileType::Directory)
    {
        text.push(separators[0]);
    }
    Some(PathCompletion { text, candidates })
}

/// Returns the number of leading characters that `left` and `right` have in common.
fn count_common_prefix(left: &str, right: &str, should_ignore_case: bool) -> usize {
    let pairs = left.chars().zip(right.chars());
    pairs.take_while(|(a, b)| a == b || (should_ignore_case && a.eq_ignore_ascii_case(b))).count()
}
