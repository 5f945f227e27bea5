//! Paths on the inspected machine, whose operating system may differ from the one toolfit runs on.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::str::FromStr;

use super::parse_error::ParseError;
use super::string_enum::impl_serde_via_string;

/// A normalized path in the syntax of its own operating system. A path that starts with a drive
/// letter or `\\` is a Windows path: it uses backslashes and compares case-insensitively.
#[derive(Clone)]
pub struct HostPath(String);

impl HostPath {
    /// Normalizes separators, and removes empty and `.` components. Keeps `..` components.
    pub fn new(text: &str) -> Self {
        let is_windows = is_windows_path(text);
        let separator = if is_windows { r"\" } else { "/" };
        let prefix = [r"\\", "/"].into_iter().find(|prefix| text.starts_with(prefix)).unwrap_or("");
        let components: Vec<&str> = text
            .split(|c| c == '/' || (is_windows && c == '\\'))
            .filter(|component| !is_redundant_component(component))
            .collect();
        let is_drive_root = is_windows && prefix.is_empty() && components.len() == 1;
        let suffix = if is_drive_root { separator } else { "" };
        let normalized = format!("{prefix}{}{suffix}", components.join(separator));
        // `./C:` is a directory named `C:`, and must not become a drive.
        if !is_windows && is_windows_path(&normalized) {
            Self(format!("./{normalized}"))
        } else {
            Self(normalized)
        }
    }

    /// Returns `None` if `path` is not valid Unicode, because no generated file could represent it.
    pub fn from_native(path: &Path) -> Option<Self> {
        path.to_str().map(Self::new)
    }

    /// Returns the same text as a path of the machine that toolfit runs on. It is meaningful only
    /// if the path belongs to a host for which `Host::is_local` is true.
    pub fn as_native_path(&self) -> &Path {
        Path::new(&self.0)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_windows(&self) -> bool {
        is_windows_path(&self.0)
    }

    pub fn is_unc_path(&self) -> bool {
        self.0.starts_with(r"\\")
    }

    pub fn is_absolute(&self) -> bool {
        self.is_windows() || self.0.starts_with('/')
    }

    fn get_separator(&self) -> char {
        if self.is_windows() { '\\' } else { '/' }
    }

    /// Appends `relative`, which may use `/` as its separator on any system.
    pub fn join_path(&self, relative: impl AsRef<str>) -> Self {
        let relative = relative.as_ref();
        // Fast path: detection joins thousands of paths, and nearly all are already normalized.
        if self.0.starts_with('/')
            && self.0.len() > 1
            && !relative.split('/').any(is_redundant_component)
        {
            return Self([&self.0, "/", relative].concat());
        }
        let separator = if self.0.is_empty() { "" } else { "/" };
        Self::new(&[&self.0, separator, relative].concat())
    }

    /// Resolves this path against the directory `base`, and removes `..` components lexically.
    pub fn to_absolute(&self, base: &Self) -> Self {
        let absolute = match self.0.strip_prefix(['\\', '/']) {
            // On Windows, `\x` is relative to the root of the current drive.
            Some(relative) if base.is_windows() && !self.is_windows() => {
                base.get_root().join_path(relative)
            }
            _ if self.is_absolute() => self.clone(),
            _ => base.join_path(&self.0),
        };
        let mut components = Vec::new();
        for component in absolute.get_components() {
            if component == ".." {
                components.pop();
            } else {
                components.push(component);
            }
        }
        absolute.get_root().join_path(components.join("/"))
    }

    /// Returns the byte length of the root: `/`, `C:\` or `\\server\share`.
    fn get_root_length(&self) -> usize {
        match self.0.strip_prefix(r"\\") {
            Some(rest) => {
                rest.match_indices('\\').nth(1).map_or(self.0.len(), |(offset, _)| offset + 2)
            }
            None if self.is_windows() => r"C:\".len(),
            None => usize::from(self.0.starts_with('/')),
        }
    }

    pub fn get_root(&self) -> Self {
        Self(self.0[..self.get_root_length()].to_owned())
    }

    /// Returns the components that follow the root.
    pub fn get_components(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0[self.get_root_length()..].split(self.get_separator()).filter(|name| !name.is_empty())
    }

    /// Returns the last component, or an empty string for a root.
    pub fn get_file_name(&self) -> &str {
        self.get_components().next_back().unwrap_or_default()
    }

    /// Returns the file name without `.exe`.
    pub fn get_program_name(&self) -> &str {
        self.get_file_name().trim_suffix(".exe")
    }

    pub fn has_file_name(&self, name: &str) -> bool {
        self.get_file_name() == name
            || (self.is_windows() && self.get_file_name().eq_ignore_ascii_case(name))
    }

    pub fn get_parent(&self) -> Option<Self> {
        let name = self.get_components().next_back()?;
        let end = (self.0.len() - name.len()).saturating_sub(1).max(self.get_root_length());
        Some(Self(self.0[..end].to_owned()))
    }

    /// Returns the directory `levels` above this path, or the root if the path is not that deep.
    pub fn get_ancestor(&self, levels: usize) -> Self {
        self.iter_ancestors().nth(levels).unwrap_or_else(|| self.get_root())
    }

    /// Yields this path and then each of its parent directories.
    pub fn iter_ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::get_parent)
    }

    /// Returns this path relative to `base`, or `None` if it is neither `base` nor inside it.
    pub fn strip_prefix(&self, base: &Self) -> Option<&str> {
        let (prefix, rest) = self.0.split_at_checked(base.0.len())?;
        if prefix != base.0 && !(self.is_windows() && prefix.eq_ignore_ascii_case(&base.0)) {
            return None;
        }
        let is_component_boundary = rest.is_empty() || prefix.ends_with(self.get_separator());
        if is_component_boundary { Some(rest) } else { rest.strip_prefix(self.get_separator()) }
    }

    pub fn starts_with(&self, base: &Self) -> bool {
        self.strip_prefix(base).is_some()
    }

    /// Returns whether the Linux dynamic loader searches this directory by default.
    pub fn is_system_library_directory(&self) -> bool {
        ["/usr/lib", "/usr/lib64"].contains(&self.as_str())
            || (self.get_ancestor(1).as_str() == "/usr/lib"
                && self.get_file_name().contains("-linux-"))
    }

    /// Returns the path with `/` separators, which CMake accepts on every system.
    pub fn to_forward_slashes(&self) -> String {
        if self.is_windows() { self.0.replace('\\', "/") } else { self.0.clone() }
    }

    fn iter_normalized_bytes(&self) -> impl Iterator<Item = u8> {
        let ignores_case = self.is_windows();
        self.0.bytes().map(move |byte| if ignores_case { byte.to_ascii_lowercase() } else { byte })
    }
}

fn is_redundant_component(component: &str) -> bool {
    matches!(component, "" | ".")
}

fn is_windows_path(text: &str) -> bool {
    match text.as_bytes() {
        [drive, b':'] | [drive, b':', b'\\' | b'/', ..] => drive.is_ascii_alphabetic(),
        bytes => bytes.starts_with(br"\\"),
    }
}

impl PartialEq for HostPath {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self.iter_normalized_bytes().eq(other.iter_normalized_bytes())
    }
}

impl Eq for HostPath {}

impl PartialOrd for HostPath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for HostPath {
    fn cmp(&self, other: &Self) -> Ordering {
        self.iter_normalized_bytes().cmp(other.iter_normalized_bytes())
    }
}

impl Hash for HostPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(&self.iter_normalized_bytes().collect::<Vec<u8>>());
    }
}

impl FromStr for HostPath {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        // "C:\tools\new" is a valid TOML string that contains a tab and a newline.
        if text.contains(char::is_control) {
            return Err(ParseError(format!(
                "the path {text:?} contains a control character. In a TOML file, put a Windows \
                 path in single quotes"
            )));
        }
        Ok(Self::new(text))
    }
}

impl fmt::Display for HostPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for HostPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "'{}'", self.0)
    }
}

impl_serde_via_string!(HostPath);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalizes_to_the_syntax_of_each_system() {
        for (text, expected) in
            [("C:/CUDA//v12.4/", r"C:\CUDA\v12.4"), ("/opt/./a\\b/", "/opt/a\\b"), ("c:", r"c:\")]
        {
            assert_eq!(HostPath::new(text).as_str(), expected);
        }
        assert_eq!(HostPath::new("C:/CUDA").join_path("lib/x64").as_str(), r"C:\CUDA\lib\x64");
        assert_eq!(HostPath::new("/").join_path("usr").as_str(), "/usr");
    }

    #[test]
    fn relative_path_does_not_become_a_windows_path() {
        assert!(!HostPath::new("./C:").is_absolute());
        assert!(!HostPath::new(r"./\\a").is_absolute());
    }

    #[test]
    fn only_windows_paths_are_case_insensitive() {
        assert_eq!(HostPath::new(r"C:\Tools"), HostPath::new("c:/tools"));
        assert_ne!(HostPath::new("/Tools"), HostPath::new("/tools"));
    }

    #[test]
    fn ancestors_end_at_the_root() {
        let list_ancestors =
            |text| HostPath::new(text).iter_ancestors().map(|path| path.0).collect::<Vec<_>>();
        assert_eq!(list_ancestors("/a/b"), ["/a/b", "/a", "/"]);
        assert_eq!(list_ancestors(r"C:\a"), [r"C:\a", r"C:\"]);
        assert_eq!(list_ancestors(r"\\server\share\a"), [r"\\server\share\a", r"\\server\share"]);
    }

    #[test]
    fn strip_prefix_matches_whole_components() {
        for (path, base, expected) in [
            ("/usr/local/cuda", "/usr", Some("local/cuda")),
            ("/usr/local", "/", Some("usr/local")),
            ("/usr2", "/usr", None),
            (r"C:\USERS\é", r"c:\users", Some("é")),
        ] {
            assert_eq!(HostPath::new(path).strip_prefix(&HostPath::new(base)), expected, "{path}");
        }
    }

    #[test]
    fn to_absolute_resolves_against_the_base() {
        for (path, base, expected) in [
            ("../x", "/a/b", "/a/x"),
            (r"..\x", r"C:\a\b", r"C:\a\x"),
            (r"\x", r"D:\a", r"D:\x"),
            ("/../x", "/a", "/x"),
            ("./C:", "/a", "/a/C:"),
        ] {
            assert_eq!(HostPath::new(path).to_absolute(&HostPath::new(base)).as_str(), expected);
        }
    }
}
