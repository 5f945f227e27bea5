//! Enforces the layers of `docs/architecture.md` by reading the paths that each source file names.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A top-level module may import only the modules that precede it.
#[rustfmt::skip]
const MODULE_ORDER: &[&str] = &[
    // Foundations
    "base", "layout", "compatibility", "cmake",
    // Data model
    "rule_id", "component", "machine", "settings", "target", "project", "preset", "model", "catalog",
    // Computation
    "rules", "solve", "advise", "plan", "emit", "diagnose", "import", "schema",
    // I/O
    "host", "storage", "detect", "scan", "verify", "runner",
    // Use cases
    "session", "ops",
    // Front ends
    "render", "tui", "cli",
];

/// The only modules that may contain `SYSTEM_ACCESS`.
const SYSTEM_MODULES: &[&str] = &["host", "storage"];

#[rustfmt::skip]
const SYSTEM_ACCESS: &[&str] = &[
    "std::fs", "std::env", "std::process", "fs_err", "tempfile::", "directories::ProjectDirs",
    ".as_native_path()", ".exists()", ".is_file()", ".is_dir()", ".is_symlink()", "Path::is_file",
    "Path::exists",
];

const FRONT_ENDS: &[&str] = &["render", "tui", "cli"];

/// A front end may import types from these modules, but reaches their functions through `ops`.
const BACK_ENDS: &[&str] = &["solve", "advise", "storage", "detect", "scan", "verify", "runner"];

type ModulePath = Vec<String>;

struct SourceFile {
    module: ModulePath,
    /// The file without its comments and its unit tests.
    code: String,
}

impl SourceFile {
    fn belongs_to(&self, modules: &[&str]) -> bool {
        modules.contains(&self.module[0].as_str())
    }

    /// Returns every path that starts with `crate`, `super` or `self`, made absolute.
    fn list_referenced_paths(&self) -> Vec<ModulePath> {
        // `$crate` is skipped, because a macro's paths are resolved where it is expanded.
        let is_path_character = |c: char| c.is_alphanumeric() || "_:$".contains(c);
        let mut paths = Vec::new();
        for text in self.code.split(|c| !is_path_character(c)) {
            let mut path = match text.split_once("::") {
                Some(("crate", _)) => Vec::new(),
                Some(("super" | "self", _)) => self.module.clone(),
                _ => continue,
            };
            for segment in text.split("::") {
                match segment {
                    "crate" | "self" | "" => {}
                    "super" => path.truncate(path.len() - 1),
                    name => path.push(name.to_owned()),
                }
            }
            paths.push(path);
        }
        paths
    }
}

fn collect_source_files(directory: &Path, parent: &[String], files: &mut Vec<SourceFile>) {
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.to_vec();
        if name != "mod" {
            module.push(name.to_owned());
        }
        if path.is_dir() {
            collect_source_files(&path, &module, files);
        } else if module != ["lib"] && module != ["main"] {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| !line.starts_with("mod tests"));
            let lines = lines.filter(|line| !line.trim_start().starts_with("//"));
            files.push(SourceFile { module, code: lines.collect::<Vec<_>>().join("\n") });
        }
    }
}

fn read_source_files() -> Vec<SourceFile> {
    let mut files = Vec::new();
    collect_source_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut files);
    files
}

/// Returns the edges between sibling modules. An import from a parent's `mod.rs`, which declares
/// the importing module, is an edge from that parent to itself.
fn build_dependency_graph(files: &[SourceFile]) -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let modules: BTreeSet<&[String]> = files.iter().map(|file| file.module.as_slice()).collect();
    let mut graph: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for file in files {
        for path in file.list_referenced_paths() {
            let depth = file.module.iter().zip(&path).take_while(|(a, b)| a == b).count();
            if depth == file.module.len() {
                continue;
            }
            let (dependent, dependency) = match path.get(..=depth) {
                Some(sibling) if modules.contains(sibling) => (&file.module[..=depth], sibling),
                _ => (&path[..depth], &path[..depth]),
            };
            graph.entry(dependent.to_vec()).or_default().insert(dependency.to_vec());
        }
    }
    graph
}

#[test]
fn modules_import_only_from_earlier_layers() {
    let files = read_source_files();
    let modules: BTreeSet<&str> = files.iter().map(|file| file.module[0].as_str()).collect();
    assert_eq!(modules, MODULE_ORDER.iter().copied().collect());

    let get_index = |module: &str| MODULE_ORDER.iter().position(|name| *name == module).unwrap();
    let mut violations = Vec::new();
    for file in &files {
        for path in file.list_referenced_paths() {
            if path.first().is_none_or(|module| get_index(module) > get_index(&file.module[0])) {
                violations.push(format!("{} -> {}", file.module.join("::"), path.join("::")));
            }
        }
    }
    assert_eq!(violations, [""; 0]);
}

#[test]
fn files_have_no_import_cycle() {
    let mut graph = build_dependency_graph(&read_source_files());
    // Remove the modules that are on no cycle: those without dependencies or without dependents.
    loop {
        let previous = graph.clone();
        graph.retain(|module, dependencies| {
            dependencies.retain(|dependency| previous.contains_key(dependency));
            !dependencies.is_empty() && previous.values().any(|others| others.contains(module))
        });
        if graph == previous {
            break;
        }
    }
    let mut edges = Vec::new();
    for (module, dependencies) in &graph {
        for dependency in dependencies {
            edges.push(format!("{} -> {}", module.join("::"), dependency.join("::")));
        }
    }
    assert_eq!(edges, [""; 0], "`a -> a` means that a file in `a/` imports from `a/mod.rs`");
}

#[test]
fn only_host_and_storage_access_the_system() {
    let mut violations = Vec::new();
    for file in read_source_files().iter().filter(|file| !file.belongs_to(SYSTEM_MODULES)) {
        for access in SYSTEM_ACCESS.iter().filter(|access| file.code.contains(*access)) {
            violations.push(format!("{}: {access}", file.module.join("::")));
        }
    }
    assert_eq!(violations, [""; 0]);
}

#[test]
fn front_ends_call_the_solver_and_storage_only_through_ops() {
    let mut violations = Vec::new();
    for file in read_source_files().iter().filter(|file| file.belongs_to(FRONT_ENDS)) {
        for module in BACK_ENDS {
            for statement in file.code.split(&format!("crate::{module}")).skip(1) {
                let imports = statement.split([';', '(']).next().unwrap();
                let mut names = imports.split([':', '{', '}', ',', ' ', '\n']);
                if imports.is_empty() || names.any(|name| name.starts_with(char::is_lowercase)) {
                    violations.push(format!("{}: {module}{imports}", file.module.join("::")));
                }
            }
        }
    }
    assert_eq!(violations, [""; 0]);
}
