//! A temporary directory for each test, in which toolfit runs with an isolated environment.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{ProcessOutput, TOOLFIT, TWO_TOOLKITS, get_repository_path};

/// Maps each path under `root` to its content, which is empty for a directory.
fn read_recursively(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut contents = BTreeMap::new();
    let mut directories = vec![root.to_owned()];
    while let Some(directory) = directories.pop() {
        for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() && !path.is_symlink() {
                directories.push(path.clone());
            }
            contents.insert(path.clone(), fs::read(path).unwrap_or_default());
        }
    }
    contents
}

/// A temporary directory with a checkout, a home directory and a configuration directory.
pub struct Sandbox {
    temp_dir: TempDir,
    pub checkout: PathBuf,
}

impl Sandbox {
    pub fn create_empty() -> Self {
        Self::with_checkout_name("checkout")
    }

    fn with_checkout_name(checkout_name: &str) -> Self {
        let temp_dir = TempDir::new().unwrap();
        let checkout = dunce::canonicalize(temp_dir.path()).unwrap().join(checkout_name);
        fs::create_dir_all(&checkout).unwrap();
        Self { temp_dir, checkout }
    }

    /// Creates a minimal CMake project, and writes `TWO_TOOLKITS` to `../machine.toml`.
    pub fn with_cmake_project() -> Self {
        let sandbox = Self::create_empty();
        sandbox
            .write_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(demo)\n");
        sandbox.write_file("../machine.toml", TWO_TOOLKITS);
        sandbox
    }

    /// Extracts toolfit's embedded sample project into the directory `checkout_name`.
    pub fn with_sample(checkout_name: &str) -> Self {
        let sandbox = Self::with_checkout_name(checkout_name);
        for file in toolfit::base::list_assets("sample") {
            sandbox.write_file(file.file_name, file.text);
        }
        sandbox
    }

    /// Copies `tests/projects/{name}`, and writes `TWO_TOOLKITS` to `../machine.toml`.
    pub fn with_mock_project(name: &str) -> Self {
        let sandbox = Self::create_empty();
        let root = get_repository_path("tests/projects").join(name);
        for (path, bytes) in read_recursively(&root).into_iter().filter(|(path, _)| path.is_file())
        {
            sandbox.write_file(path.strip_prefix(&root).unwrap().to_str().unwrap(), bytes);
        }
        sandbox.write_file("../machine.toml", TWO_TOOLKITS);
        sandbox
    }

    /// Resolves `relative` against the checkout. `../name` is a sibling of the checkout.
    pub fn get_path(&self, relative: &str) -> PathBuf {
        match relative.strip_prefix("../") {
            Some(sibling) => dunce::canonicalize(self.temp_dir.path()).unwrap().join(sibling),
            None => self.checkout.join(relative),
        }
    }

    pub fn write_file(&self, relative: &str, bytes: impl AsRef<[u8]>) {
        let path = self.get_path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[cfg(unix)]
    pub fn write_script(&self, relative: &str, commands: &str) {
        // A child process writes it: `exec` fails with ETXTBSY while a fork of this process
        // holds the file open for writing.
        let path = self.get_path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let script = r#"printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod +x "$0""#;
        ProcessOutput::capture_command(
            Command::new("/bin/sh").args(["-c", script]).arg(path).arg(commands),
        )
        .assert_exit_code(0);
    }

    pub fn read_file(&self, relative: &str) -> String {
        fs::read_to_string(self.get_path(relative)).unwrap()
    }

    /// Reads every file in the sandbox, so that a test can detect any modification.
    pub fn read_all_files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        read_recursively(self.temp_dir.path())
    }

    /// Returns toolfit's complete environment, which refers to none of the user's directories.
    pub fn get_environment(&self) -> Vec<(&'static str, PathBuf)> {
        let mut variables = vec![
            ("HOME", self.get_path("../home")),
            ("USERPROFILE", self.get_path("../home")),
            ("TOOLFIT_CONFIG_DIR", self.get_path("../config")),
        ];
        match std::env::var_os("SystemRoot") {
            Some(system_root) => variables.push(("SystemRoot", system_root.into())),
            None => {
                let path = format!("{}:/usr/bin:/bin", self.get_path("../first/bin").display());
                variables.push(("PATH", path.into()))
            }
        }
        variables
    }

    pub fn build_command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(TOOLFIT);
        command.args(args).current_dir(&self.checkout).env_clear().envs(self.get_environment());
        command
    }

    /// Runs toolfit with the whitespace-separated arguments in `line`.
    pub fn run_toolfit(&self, line: &str) -> ProcessOutput {
        self.run_with_args(line, &[])
    }

    /// Like `run_toolfit`, with `--machine ../machine.toml` appended.
    pub fn run_with_machine_file(&self, line: &str) -> ProcessOutput {
        self.run_with_args(line, &["--machine", "../machine.toml"])
    }

    /// Like `run_toolfit`, with `input` on stdin.
    pub fn run_with_stdin(&self, line: &str, input: impl AsRef<[u8]>) -> ProcessOutput {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        let args: Vec<&str> = line.split_whitespace().collect();
        ProcessOutput::capture_with_stdin(&mut self.build_command(&args), file.into())
    }

    /// Like `run_toolfit`, with `extra_args` appended. These may contain whitespace.
    pub fn run_with_args(&self, line: &str, extra_args: &[&str]) -> ProcessOutput {
        let args: Vec<&str> = line.split_whitespace().chain(extra_args.iter().copied()).collect();
        ProcessOutput::capture_command(&mut self.build_command(&args))
    }
}
