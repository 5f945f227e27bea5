//! Detection options on the simulated hosts in `tests/hosts/`.

use std::sync::Arc;
use std::time::Duration;

use toolfit::base::{HostPath, TextDocument};
use toolfit::component::Component;
use toolfit::detect::{DetectOptions, detect_installs};
use toolfit::host::{Host, ReplayHost};
use toolfit::machine::Machine;
use toolfit::settings::{Pin, PinMatch};

use crate::support::{Sandbox, get_repository_path, load_host};

fn detect_machine(host: ReplayHost, configure: impl FnOnce(&mut DetectOptions)) -> Machine {
    let mut options = DetectOptions::new(host.get_current_dir().unwrap());
    configure(&mut options);
    detect_installs(Arc::new(host), &options).machine
}

/// Returns the labels of the installs of `component` that match a pin of `path`.
fn find_pinned_installs(host_name: &str, component: Component, path: &str) -> Vec<String> {
    let path = HostPath::new(path);
    let machine =
        detect_machine(load_host(host_name), |options| options.search_paths.push(path.clone()));
    let pin = Pin::Path(path);
    let installs = machine.list_installs(component).unwrap().into_iter();
    let matching = installs.filter(|install| pin.match_install(*install) == PinMatch::Match);
    matching.map(|install| install.format_label()).collect()
}

#[test]
fn path_pin_matches_root_subdirectory_or_file() {
    use Component::{Blas, Compiler, Cuda, Cudnn, Python};
    let toolset = r"D:\VS2022\VC\Tools\MSVC\14.38.33130";
    let cl = format!(r"{toolset}\bin\Hostx64\x64\cl.exe");
    let cases = [
        ("windows-visual-studios", Compiler, r"d:\vs2022", "MSVC 14.44.35207, MSVC 14.38.33130"),
        ("windows-visual-studios", Compiler, toolset, "MSVC 14.38.33130"),
        ("windows-visual-studios", Compiler, &cl, "MSVC 14.38.33130"),
        ("windows-cuda", Cuda, r"D:\CUDA", "CUDA 11.8, CUDA 8.0"),
        ("windows-cuda", Cuda, "D:/CUDA/v11.8/bin", "CUDA 11.8"),
        ("windows-cuda", Cudnn, r"D:\cudnn-8.0-windows10-x64-v5.1", "cuDNN 5.1.10"),
        ("windows-libraries", Blas, r"C:\OpenBLAS\lib\libopenblas.lib", "OpenBLAS 0.3.28"),
        ("windows-pythons", Python, r"D:\project\.venv", "Python 3.13.1"),
        ("ubuntu-workstation", Cuda, "/usr/local/cuda", "CUDA 11.4"),
        ("ubuntu-workstation", Cuda, "/usr/local/cuda/bin/nvcc", "CUDA 11.4"),
        ("ubuntu-workstation", Compiler, "/usr/bin/c++", "GCC 11.4.0"),
        ("ubuntu-workstation", Cuda, "/opt/cudnn-old", ""),
    ];
    for (host, component, path, expected) in cases {
        assert_eq!(find_pinned_installs(host, component, path).join(", "), expected, "{path}");
    }
}

#[test]
fn detection_skips_path_entry_after_timeout() {
    let mut host = load_host("ubuntu-workstation");
    let expected = detect_machine(host.clone(), |_| {});
    host.env_vars.get_mut("PATH").unwrap().push_str(":/net/offline/bin");
    host.files.entry(HostPath::new("/net")).or_default().delay_ms = Some(3_600_000);
    let mut machine = detect_machine(host, |options| options.timeout = Duration::from_secs(2));
    let notes = std::mem::take(&mut machine.notes);
    assert_eq!(notes.len(), 1, "{notes:?}");
    for fragment in ["/net/offline/bin", "PATH", "2"] {
        assert!(notes[0].contains(fragment), "{notes:?}");
    }
    assert_eq!(machine, expected);
}

#[test]
fn conda_gcc_is_detected_without_running_it() {
    let text = r#"
        format = 1
        os = "linux"
        vars = { PATH = "/env/bin" }
        [files]
        "/env/bin/x86_64-conda-linux-gnu-c++".run."*" = { hangs = true }
        "/env/bin/x86_64-conda-linux-gnu-g++".run."*" = { hangs = true }
        "/env/conda-meta/gxx_impl_linux-64-13.4.0-h5415f34_20.json" = {}
        "/env/lib/gcc/x86_64-conda-linux-gnu/13.4.0/specs" = {}
        "/env/x86_64-conda-linux-gnu/sysroot/usr/include/features.h" = {}
    "#;
    let host = ReplayHost::from_document(&TextDocument::new("conda", text)).unwrap();
    let machine = detect_machine(host, |_| {});
    assert_eq!(machine.notes, [""; 0]);
    let [gcc] = machine.compilers.as_deref().unwrap() else { panic!("{machine:#?}") };
    assert_eq!(gcc.version, "13.4.0".parse().ok());
    assert_eq!(gcc.sysroot, Some(HostPath::new("/env/x86_64-conda-linux-gnu/sysroot")));
}

#[test]
fn verbose_detect_lists_searched_and_skipped_paths() {
    let file = get_repository_path("tests/hosts/windows-pythons.toml");
    Sandbox::create_empty()
        .run_with_args("detect --verbose --replay", &[file.to_str().unwrap()])
        .assert_exit_code(0)
        .assert_stdout_contains(r"D:\envs\caffe (conda)")
        .assert_stdout_contains(r"WindowsApps\python.exe")
        .assert_stdout_contains("alias")
        .assert_stdout_contains(r"D:\Removed")
        .assert_stdout_contains("HKCU");
}
