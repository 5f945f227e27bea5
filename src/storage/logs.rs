//! Streams the input of `diagnose` into a scanner: a file, standard input, a build directory or a
//! Visual Studio solution.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::documents::{create_read_error, read_document};
use super::files::{has_extension, iter_directory};
use crate::base::InputError;
use crate::diagnose::{LogScanner, ScanResult};
use crate::layout::{CMAKE_CACHE_FILE, CMAKE_FILES_DIR};

/// The largest real solutions have a few hundred projects.
const MAX_PROJECT_COUNT: usize = 2000;

/// The length of the prefix that determines whether the input is binary.
const SAMPLE_BYTES: u64 = 4096;

/// Scans `path`, where `-` means standard input.
pub fn scan_input(path: &Path) -> Result<ScanResult, InputError> {
    let mut scanner = LogScanner::default();
    if path == Path::new("-") {
        scan_stream(io::stdin().lock(), "standard input", &mut scanner)?;
    } else if path.is_dir() {
        scan_files(path, &list_build_directory_files(path)?, &mut scanner)?;
    } else if has_extension(path, "sln") {
        scan_files(path.parent().unwrap_or(path), &list_solution_projects(path)?, &mut scanner)?;
    } else {
        scan_file(path, &mut scanner)?;
    }
    Ok(scanner.finish_scan())
}

/// Scans `files`, and reports their names relative to `base_dir`.
fn scan_files(
    base_dir: &Path,
    files: &[PathBuf],
    scanner: &mut LogScanner,
) -> Result<(), InputError> {
    for file in files {
        scanner.begin_file(file.strip_prefix(base_dir).unwrap_or(file).display().to_string());
        scan_file(file, scanner)?;
    }
    Ok(())
}

fn scan_file(path: &Path, scanner: &mut LogScanner) -> Result<(), InputError> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| create_read_error(&name, &error))?;
    scan_stream(file, &name, scanner)
}

fn scan_stream(input: impl Read, name: &str, scanner: &mut LogScanner) -> Result<(), InputError> {
    let to_input_error = |error| create_read_error(name, &error);
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut reader = BufReader::with_capacity(64 << 10, decoder);
    let mut sample = Vec::new();
    reader.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample).map_err(to_input_error)?;
    if is_binary(&sample) {
        let message = "the input is not text. Decompress an archive first; UTF-16 requires a byte \
                       order mark";
        return Err(InputError::new(name, message));
    }
    scanner.push_bytes(&sample);
    io::copy(&mut reader, scanner).map_err(to_input_error)?;
    Ok(())
}

/// A killed build can leave a NUL byte in its log, so binary input must also have more than 5%
/// control characters.
fn is_binary(sample: &[u8]) -> bool {
    let control_bytes =
        sample.iter().filter(|&&byte| byte < b' ' && !b"\t\n\r\x1b".contains(&byte));
    sample.contains(&0) && control_bytes.count() * 20 > sample.len()
}

/// Returns the CMake cache, and the files in which CMake records the compiler versions.
fn list_build_directory_files(build_dir: &Path) -> Result<Vec<PathBuf>, InputError> {
    let cache_file = build_dir.join(CMAKE_CACHE_FILE);
    if !cache_file.is_file() {
        let message = "the directory has no CMakeCache.txt. Pass a build directory or a build log";
        return Err(InputError::new(build_dir.display(), message));
    }
    let file_names = ["CMakeCXXCompiler.cmake", "CMakeCUDACompiler.cmake"];
    let compiler_files = iter_directory(&build_dir.join(CMAKE_FILES_DIR))
        .flat_map(|entry| file_names.map(|name| entry.path().join(name)))
        .filter(|file| file.is_file());
    Ok([cache_file].into_iter().chain(compiler_files).collect())
}

/// Returns the existing project files of `solution`, which itself has no CUDA or toolset settings.
fn list_solution_projects(solution: &Path) -> Result<Vec<PathBuf>, InputError> {
    let document = read_document(solution)?;
    let projects: Vec<PathBuf> = document
        .text
        .split('"')
        .filter(|name| name.ends_with(".vcxproj"))
        .take(MAX_PROJECT_COUNT + 1)
        .map(|name| solution.with_file_name(name.replace('\\', "/")))
        .filter(|file| file.is_file())
        .collect();
    if projects.is_empty() {
        let message = "the solution references no existing .vcxproj file. Pass the project file";
        return Err(InputError::new(document.name, message));
    }
    if projects.len() > MAX_PROJECT_COUNT {
        let message = format!("the solution has more than {MAX_PROJECT_COUNT} projects");
        return Err(InputError::new(document.name, message));
    }
    Ok(projects)
}
