//! Generates synthetic installs, files and logs of a given size.

use std::fs;
use std::io::{BufWriter, Write};
use std::os::unix::fs::symlink;
use std::path::Path;

use tempfile::TempDir;
use toolfit::base::HostPath;
use toolfit::host::RealHost;
use toolfit::storage::extract_sample_project;

pub fn write_file(root: &Path, file: &str, text: &str) {
    fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
    fs::write(root.join(file), text).unwrap();
}

pub fn create_sample_project() -> TempDir {
    let directory = TempDir::new().unwrap();
    extract_sample_project(&RealHost, &HostPath::from_native(directory.path()).unwrap()).unwrap();
    directory
}

/// Creates `15 * scale` installs that have the files that detection reads. Each compiler is a copy
/// of `g++`.
pub fn create_installs(scale: usize) -> TempDir {
    let directory = TempDir::new().unwrap();
    let root = directory.path();
    let add_file = |file: String, text: &str| write_file(root, &file, text);
    let padding = "/* padding for the size   */\n".repeat(10_000);
    for index in 0..2 * scale {
        let version_json = r#"{"cuda":{"version":"12.9.1"},"cuda_nvcc":{"version":"12.9.86"}}"#;
        add_file(format!("cuda{index}/version.json"), version_json);
        add_file(
            format!("cuda{index}/include/cuda_runtime_api.h"),
            &format!("#define CUDART_VERSION 12090\n{padding}"),
        );
        for file in ["bin/nvcc", "nvvm/bin/cicc", "lib64/libcudart.so", "include/crt/host_config.h"]
        {
            add_file(format!("cuda{index}/{file}"), "");
        }
    }
    for index in 0..3 * scale {
        fs::create_dir_all(root.join(format!("gcc{index}/bin"))).unwrap();
        fs::copy("/usr/bin/g++", root.join(format!("gcc{index}/bin/g++"))).unwrap();
    }
    for index in 0..10 * scale {
        add_file(
            format!("python{index}/include/python3.12/patchlevel.h"),
            "#define PY_VERSION \"3.12.1\"",
        );
        for file in ["bin/python3.12", "include/python3.12/Python.h", "lib/libpython3.12.so"] {
            add_file(format!("python{index}/{file}"), "");
        }
        symlink("python3.12", root.join(format!("python{index}/bin/python3"))).unwrap();
    }
    directory
}

/// Writes a verbose build log of about `byte_count` bytes, with an error in its last line. File
/// names vary, as in a real log.
pub fn write_build_log(file: &Path, byte_count: usize, line_ending: &str) {
    const DIRECTORIES: [&str; 5] =
        ["aten/src/native", "modules/dnn", "src/layers", "util", "jit/ir"];
    let mut log = BufWriter::new(fs::File::create(file).unwrap());
    let mut length = 0;
    for index in (0usize..).map(|index| index.wrapping_mul(2_654_435_761) % 99_991) {
        let source = format!("{}/unit_{index:x}", DIRECTORIES[index % DIRECTORIES.len()]);
        let line = match index % 7 {
            0..3 => {
                format!("[{index}/99991] Building CXX object CMakeFiles/lib.dir/{source}.cpp.o")
            }
            3 => format!(
                "/usr/bin/c++ -DNDEBUG -I/home/ann/lib/include -isystem /opt/deps/include -O3 \
                 -std=gnu++17 -fPIC -Wall -Werror=return-type -o {source}.o -c {source}.cpp"
            ),
            4 => format!(
                "/usr/local/cuda-12.4/bin/nvcc -O3 -gencode arch=compute_86,code=sm_86 \
                 -Xcompiler -fPIC -x cu -c {source}.cu -o {source}.cu.o"
            ),
            5 => format!(
                "{source}.cpp:{index}:9: warning: unused variable 'i{index}' [-Wunused-variable]"
            ),
            _ => format!("  {index} |     int i{index} = values.size() - offset;"),
        } + line_ending;
        length += line.len();
        if length > byte_count {
            break;
        }
        log.write_all(line.as_bytes()).unwrap();
    }
    writeln!(log, "a.cu:1:10: fatal error: cudnn.h: No such file or directory").unwrap();
}

pub fn generate_cmake_cache(entry_count: usize) -> String {
    let format_entries = |index| {
        format!(
            "//Builds part {index}\nWITH_PART_{index}:BOOL=ON\nPART_{index}_DIR:PATH=/opt/{index}\n"
        )
    };
    (0..entry_count / 2).map(format_entries).collect::<String>()
        + "CMAKE_BUILD_TYPE:STRING=Release\n"
}
