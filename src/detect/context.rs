//! The detectors' interface to the host. A failed operation returns `None` and adds a note.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::file_cache::{DirectoryListing, FileCache};
use super::options::DetectOptions;
use super::trust::TrustPolicy;
use crate::base::{Cpu, HostPath, Os, find_define, lock_mutex};
use crate::host::{BinaryInfo, CommandOutput, FileType, Host, HostCommand, HostError, HostProgram};

/// Version macros are defined near the top of headers that can be 600 kB long.
const HEADER_PREFIX_BYTES: u64 = 16 << 10;

pub struct DetectContext {
    pub host: Arc<dyn Host>,
    pub options: DetectOptions,
    pub os: Os,
    pub cpu: Cpu,
    file_cache: FileCache,
    notes: Mutex<BTreeSet<String>>,
    skipped_paths: Mutex<BTreeSet<String>>,
    trust_policy: OnceLock<TrustPolicy>,
    dpkg_status: OnceLock<String>,
}

impl DetectContext {
    pub fn new(host: Arc<dyn Host>, options: DetectOptions) -> Self {
        Self {
            os: host.get_os(),
            cpu: host.get_cpu(),
            file_cache: FileCache::new(Arc::clone(&host)),
            host,
            options,
            notes: Mutex::default(),
            skipped_paths: Mutex::default(),
            trust_policy: OnceLock::new(),
            dpkg_status: OnceLock::new(),
        }
    }

    /// Records a problem that may have prevented an install from being detected. Notes can contain
    /// the values of environment variables, so they are not logged.
    pub fn add_note(&self, note: String) {
        lock_mutex(&self.notes).insert(note);
    }

    /// Records that `path` is excluded deliberately.
    pub fn record_skipped_path(&self, path: &HostPath, reason: &str) {
        if lock_mutex(&self.skipped_paths).insert(format!("{path}: {reason}")) {
            tracing::debug!(%path, reason, "path skipped");
        }
    }

    pub fn list_notes(&self) -> Vec<String> {
        lock_mutex(&self.notes).iter().cloned().collect()
    }

    pub fn list_skipped_paths(&self) -> Vec<String> {
        lock_mutex(&self.skipped_paths).iter().cloned().collect()
    }

    /// Adds a note if `result` is an error other than `NotFound`. `operation` is a verb.
    fn report_error<T>(
        &self,
        operation: &str,
        path: &HostPath,
        result: Result<T, HostError>,
    ) -> Option<T> {
        if let Err(error) = &result
            && *error != HostError::NotFound
        {
            tracing::debug!(operation, %path, %error, "host operation failed");
            self.add_note(format!("Failed to {operation} {path}: {error}"));
        }
        result.ok()
    }

    pub fn get_file_type(&self, path: &HostPath) -> Option<FileType> {
        self.report_error("access", path, self.file_cache.get_file_type(path))
    }

    pub fn is_file(&self, path: &HostPath) -> bool {
        self.get_file_type(path) == Some(FileType::File)
    }

    pub fn is_directory(&self, path: &HostPath) -> bool {
        self.get_file_type(path) == Some(FileType::Directory)
    }

    pub fn canonicalize_path(&self, path: &HostPath) -> Option<HostPath> {
        self.report_error("access", path, self.file_cache.canonicalize_path(path))
    }

    /// Returns the canonical path of `path` if that is a file.
    pub fn canonicalize_file(&self, path: &HostPath) -> Option<HostPath> {
        self.canonicalize_path(path).filter(|file| self.is_file(file))
    }

    /// Resolves the symlinks in all components of `path` except the last.
    pub fn canonicalize_parent(&self, path: &HostPath) -> Option<HostPath> {
        self.report_error("access", path, self.file_cache.canonicalize_parent(path))
    }

    pub fn read_to_string(&self, file: &HostPath) -> Option<String> {
        self.report_error("read", file, self.host.read_to_string(file))
    }

    /// Returns a prefix of `header` that defines `macro_name`, or else the whole file.
    pub fn read_through_define(&self, header: &HostPath, macro_name: &str) -> Option<String> {
        let result = self.host.read_file_prefix(header, HEADER_PREFIX_BYTES);
        let mut prefix = self.report_error("read", header, result)?;
        // The last line may be incomplete.
        prefix.truncate(prefix.rfind('\n').unwrap_or(0));
        match find_define(&prefix, macro_name) {
            Some(_) => Some(prefix),
            None => self.read_to_string(header),
        }
    }

    /// Returns an empty `BinaryInfo` if `file` is `None` or cannot be read.
    pub fn inspect_binary(&self, file: Option<&HostPath>, symbols: &[&str]) -> BinaryInfo {
        file.and_then(|file| {
            self.report_error("read", file, self.host.inspect_binary(file, symbols))
        })
        .unwrap_or_default()
    }

    /// Returns an empty listing if `directory` cannot be read.
    pub fn read_directory(&self, directory: &HostPath) -> DirectoryListing {
        self.report_error("list", directory, self.file_cache.read_directory(directory))
            .unwrap_or_default()
    }

    /// Returns the contents of dpkg's package database, which is read on the first call.
    pub fn get_dpkg_status(&self) -> &str {
        self.dpkg_status.get_or_init(|| {
            self.read_to_string(&HostPath::new("/var/lib/dpkg/status")).unwrap_or_default()
        })
    }

    /// Returns the first existing file, trying all `names` in each of `directories` in turn.
    pub fn find_file<S: AsRef<str>>(
        &self,
        directories: &[HostPath],
        names: &[S],
    ) -> Option<HostPath> {
        directories
            .iter()
            .flat_map(|directory| names.iter().map(|name| directory.join_path(name)))
            .find(|path| self.is_file(path))
    }

    /// Returns the existing paths below `base` that match `pattern`. Each component of `pattern`
    /// may contain one `*`.
    pub fn expand_glob(&self, base: &HostPath, pattern: &str) -> Vec<HostPath> {
        let mut paths = vec![base.clone()];
        for component in pattern.split(['/', '\\']).filter(|component| !component.is_empty()) {
            paths = match component.split_once('*') {
                Some((prefix, suffix)) => paths
                    .iter()
                    .flat_map(|directory| self.list_matching_entries(directory, prefix, suffix))
                    .collect(),
                None => paths.iter().map(|directory| directory.join_path(component)).collect(),
            };
        }
        paths.retain(|path| self.get_file_type(path).is_some());
        paths
    }

    fn list_matching_entries(
        &self,
        directory: &HostPath,
        prefix: &str,
        suffix: &str,
    ) -> Vec<HostPath> {
        let is_equal = |actual: Option<&str>, expected: &str| match actual {
            Some(actual) if self.os == Os::Windows => actual.eq_ignore_ascii_case(expected),
            _ => actual == Some(expected),
        };
        self.read_directory(directory)
            .iter()
            .filter(|name| {
                name.len() >= prefix.len() + suffix.len()
                    && is_equal(name.get(..prefix.len()), prefix)
                    && is_equal(name.get(name.len() - suffix.len()..), suffix)
            })
            .map(|name| directory.join_path(name))
            .filter(|path| self.check_printable_path(path))
            .collect()
    }

    /// Returns whether a script can contain `path`, and adds a note if not.
    pub fn check_printable_path(&self, path: &HostPath) -> bool {
        let path = path.as_str();
        let is_printable =
            !path.contains(|c: char| c == char::REPLACEMENT_CHARACTER || c.is_control());
        if !is_printable {
            tracing::debug!(path, "unprintable path skipped");
            self.add_note(format!("Skipped {path:?}: the path is not printable Unicode"));
        }
        is_printable
    }

    /// Returns the absolute directories in the `PATH`-like environment variable `name`.
    pub fn parse_path_variable(&self, name: &str) -> Vec<HostPath> {
        let value = self.host.get_env_var(name).unwrap_or_default();
        let entries = value.split(self.os.get_path_list_separator());
        let mut directories = Vec::new();
        for entry in entries.filter(|entry| !entry.is_empty()) {
            let directory = HostPath::new(entry.trim_matches('"'));
            if !directory.is_absolute() {
                let reason = format!("a relative {name} entry depends on the current directory");
                self.record_skipped_path(&directory, &reason);
            } else if self.check_printable_path(&directory) {
                directories.push(directory);
            }
        }
        directories
    }

    /// Returns `None` if `program` is untrusted, fails to start or times out.
    pub fn run_program(&self, program: &HostPath, args: &[&str]) -> Option<CommandOutput> {
        if !self.check_trusted(program) {
            return None;
        }
        self.report_error(
            "run",
            program,
            self.run_command(HostProgram::Path(program.clone()), args),
        )
    }

    /// Runs `toolfit ask QUERY LIBRARY`, which loads `library` in a child process.
    pub fn query_driver(&self, query: &str, library: &str) -> Result<CommandOutput, HostError> {
        self.run_command(HostProgram::CurrentExe, &["ask", query, library])
    }

    fn run_command(&self, program: HostProgram, args: &[&str]) -> Result<CommandOutput, HostError> {
        let command = HostCommand {
            program,
            args: args.iter().map(|&arg| arg.to_owned()).collect(),
            working_directory: None,
            // The child times out before its job does, so the job can still return a partial
            // result.
            timeout: self.options.timeout * 5 / 6,
        };
        let start_time = Instant::now();
        let result = self.host.run_command(&command);
        let elapsed = start_time.elapsed();
        let program = &command.program;
        match &result {
            Ok(CommandOutput { exit_code, .. }) => {
                tracing::debug!(%program, ?args, exit_code, ?elapsed, "program exited");
            }
            Err(error) => tracing::debug!(%program, ?args, %error, ?elapsed, "program failed"),
        }
        result
    }

    /// Returns whether the trust policy permits running or loading `file`, and adds a note if not.
    pub fn check_trusted(&self, file: &HostPath) -> bool {
        let Some(canonical_file) = self.canonicalize_path(file) else { return false };
        let policy = self
            .trust_policy
            .get_or_init(|| TrustPolicy::new(&*self.host, &self.file_cache, &self.options));
        let entry = self.canonicalize_parent(file);
        let Some(reason) = policy.get_denial_reason(&canonical_file, entry.as_ref()) else {
            return true;
        };
        tracing::debug!(%file, reason, "untrusted program skipped");
        self.add_note(format!("Did not run {file}: {reason}. Pass it to --search to use it"));
        false
    }
}
