//! Environment modules that are not loaded; a loaded module is found through `PATH`. Module files
//! are Tcl or Lua programs. They are scanned for the directories that they add, and never executed.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::base::HostPath;
use crate::component::{InstallOrigin, InstallSource};
use crate::detect::context::DetectContext;
use crate::detect::location::{SearchLocation, SearchOrigin, find_install_prefix};

/// A cluster has thousands of modules, so only those whose name contains one of these are read.
const MODULE_NAME_KEYWORDS: [&str; 12] = [
    "cuda", "cudnn", "nvhpc", "gcc", "llvm", "clang", "blas", "mkl", "blis", "python", "cmake",
    "ninja",
];

/// `category/name/version` is the deepest layout in common use.
const MAX_MODULE_DEPTH: usize = 3;

/// Limits the growth of a variable that is repeatedly defined in terms of itself.
const MAX_PATH_LENGTH: usize = 4096;

/// `module_root` is an entry of `MODULEPATH`.
pub fn find_module_locations(
    context: &DetectContext,
    module_root: &HostPath,
) -> Vec<SearchLocation> {
    let mut locations = Vec::new();
    for file in list_module_files(context, module_root, module_root, 1) {
        let name = file.strip_prefix(module_root).unwrap_or_default().trim_suffix(".lua");
        let origin =
            SearchOrigin::new(InstallOrigin::Source(InstallSource::Module(name.to_owned())));
        let text = context.read_to_string(&file).unwrap_or_default();
        locations.extend(origin.resolve_roots(context, parse_module_prefixes(&text)));
    }
    locations
}

/// Lists the relevant files under `directory`, whose entries are `depth` levels below
/// `module_root`.
fn list_module_files(
    context: &DetectContext,
    module_root: &HostPath,
    directory: &HostPath,
    depth: usize,
) -> Vec<HostPath> {
    let mut files = Vec::new();
    for path in context.expand_glob(directory, "*") {
        if path.get_file_name().starts_with('.') {
            continue;
        }
        let is_relevant = has_module_keyword(path.strip_prefix(module_root).unwrap_or_default());
        if context.is_directory(&path) {
            // A top-level directory may be a category, whose name contains no keyword.
            if depth < MAX_MODULE_DEPTH && (is_relevant || depth == 1) {
                files.extend(list_module_files(context, module_root, &path, depth + 1));
            }
        } else if is_relevant {
            files.push(path);
        }
    }
    files
}

fn has_module_keyword(module_name: &str) -> bool {
    module_name
        .to_lowercase()
        .split('/')
        // A version such as `3.2-GCC-12` identifies the toolchain that the module was built with.
        .filter(|segment| !segment.starts_with(|c: char| c.is_ascii_digit()))
        .any(|segment| MODULE_NAME_KEYWORDS.iter().any(|keyword| segment.contains(keyword)))
}

/// Returns the install prefixes of the directories that the module file `text` adds to `PATH` or
/// `LD_LIBRARY_PATH`.
fn parse_module_prefixes(text: &str) -> Vec<HostPath> {
    let mut variables: BTreeMap<&str, String> = BTreeMap::new();
    let mut prefixes = Vec::new();
    for line in text.lines() {
        let tokens: Vec<&str> = line
            .split(|c: char| c.is_whitespace() || "(),=\"'".contains(c))
            .filter(|token| !matches!(*token, "" | "pathJoin" | ".."))
            .collect();
        match tokens.as_slice() {
            ["set" | "local", name, value @ ..] => {
                variables.insert(name, expand_module_path(value, &variables));
            }
            [
                "prepend-path" | "prepend_path" | "append-path" | "append_path",
                "PATH" | "LD_LIBRARY_PATH",
                value @ ..,
            ] => {
                let value = expand_module_path(value, &variables);
                let directories = value.split(':').map(HostPath::new).filter(HostPath::is_absolute);
                prefixes
                    .extend(directories.filter_map(|directory| find_install_prefix(&directory)));
            }
            _ => {}
        }
    }
    prefixes.dedup();
    prefixes
}

/// Expands `tokens` and joins them with `/`. Returns an empty string if the result is too long.
fn expand_module_path(tokens: &[&str], variables: &BTreeMap<&str, String>) -> String {
    let path = tokens.iter().map(|token| expand_variables(token, variables)).join("/");
    if path.len() < MAX_PATH_LENGTH { path } else { String::new() }
}

/// Substitutes Lua's `name` and Tcl's `$name` or `${name}`. An undefined Tcl variable becomes `?`.
fn expand_variables(token: &str, variables: &BTreeMap<&str, String>) -> String {
    let mut segments = token.split('$');
    let head = segments.next().unwrap_or_default();
    let mut expanded = variables.get(head).map_or(head, String::as_str).to_owned();
    for segment in segments {
        let segment = segment.trim_start_matches('{');
        let name_length = segment.find(|c: char| !c.is_alphanumeric() && c != '_');
        let (name, suffix) = segment.split_at(name_length.unwrap_or(segment.len()));
        expanded += variables.get(name).map_or("?", String::as_str);
        expanded += suffix.trim_start_matches('}');
    }
    expanded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_prefix_from_tcl_and_lua_modules() {
        for module in [
            "#%Module\nset ver 12.4\nset root /sw/cuda/${ver}\nprepend-path PATH $root/bin",
            "local root = \"/sw/cuda/12.4\"\nprepend_path(\"PATH\", pathJoin(root, \"bin\"))",
            "local base = '/sw/cuda/12.4'\nprepend_path('LD_LIBRARY_PATH', base .. '/lib64')",
        ] {
            assert_eq!(parse_module_prefixes(module), [HostPath::new("/sw/cuda/12.4")], "{module}");
        }
    }
}
