//! `toolfit import`, with a small synthetic input in each format.

use itertools::Itertools;
use serde_json::{Value, json};
use toolfit::base::{Os, TextDocument};
use toolfit::import::{ImportOptions, import_preset};
use toolfit::target::TargetRegistry;

use crate::support::{ProcessOutput, Sandbox};

/// Imports `text`. Returns the preset on one line, without `format` and `description`, and the
/// names of the settings that were imported, ignored and unsupported.
fn import_text(text: impl AsRef<[u8]>, options: &str) -> (String, [String; 3]) {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("old", text);
    let report =
        sandbox.run_with_machine_file(&format!("import old --json {options}")).parse_json();
    let join_names = |status: &str| {
        let entries = report["entries"].as_array().unwrap().iter();
        let matching = entries.filter(|entry| entry["fate"] == status);
        matching.map(|entry| entry["name"].as_str().unwrap()).join(" ")
    };
    let lines = report["preset"].as_str().unwrap().lines().skip(2);
    let preset = lines.filter(|line| !line.is_empty()).join("; ").replace('"', "");
    (preset, ["carried", "dead", "not-understood"].map(join_names))
}

const CAFFE_SCRIPT: &str = r#"@echo off
if DEFINED APPVEYOR (
    if NOT DEFINED CPU_ONLY set CPU_ONLY=1
) else (
    :: set WITH_NINJA=1
    if NOT DEFINED MSVC_VERSION set MSVC_VERSION=12
    SET "WITH_NINJA=0"
    if NOT DEFINED PYTHON_VERSION set PYTHON_VERSION=3
    if NOT DEFINED RUN_TESTS set RUN_TESTS=1
)
set MSVC_VERSION=14
set CUSTOM=1
if %WITH_NINJA% EQU 1 set USE_NCCL=1
del important.txt
cmake -DBLAS=Open -DCUDA_ARCH_BIN="52 61" ^
      -DCPU_ONLY:BOOL=%CPU_ONLY% -DUSE_CUDNN=1 -DEXTRA=on ..
"#;

#[test]
fn imports_caffe_script_in_utf8_and_utf16() {
    let (preset, names_by_status) = import_text(CAFFE_SCRIPT, "");
    assert_eq!(
        preset,
        "target = caffe-windows; compiler = msvc@14.0; cudnn = on; arch = 52,61; \
         generator = visual-studio; run_tests = 1; [define]; EXTRA = on"
    );
    let imported_names = "WITH_NINJA RUN_TESTS MSVC_VERSION CUDA_ARCH_BIN CPU_ONLY USE_CUDNN EXTRA";
    assert_eq!(
        names_by_status,
        [imported_names, "CPU_ONLY MSVC_VERSION PYTHON_VERSION BLAS", "CUSTOM USE_NCCL"]
    );

    let windows_text = format!("\u{feff}{}", CAFFE_SCRIPT.replace('\n', "\r\n"));
    let utf16_bytes: Vec<u8> = windows_text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(import_text(utf16_bytes, ""), (preset, names_by_status));
}

#[test]
fn imports_caffe_makefile_config() {
    let text = "# CPU_ONLY := 1\nUSE_CUDNN := 1\nCUDA_DIR := /usr/local/cuda-10.2\n\
                CUDA_ARCH := -gencode arch=compute_52,code=sm_52 \\\n\t-gencode arch=compute_61,code=sm_61 # comment\n\
                CUDA_ARCH += -gencode arch=compute_61,code=compute_61\nBLAS := atlas\nBLAS := open\n\
                PYTHON_INCLUDE := /usr/include/python3.6m\nINCLUDE_DIRS := /opt/include\nTEST_GPUID := 0";
    let (preset, names_by_status) = import_text(text, "");
    assert_eq!(
        preset,
        "target = caffe; cuda = 10.2; cudnn = on; blas = openblas; python = 3.6; arch = 52,61+ptx"
    );
    assert_eq!(
        names_by_status,
        ["USE_CUDNN CUDA_DIR CUDA_ARCH BLAS PYTHON_INCLUDE", "BLAS TEST_GPUID", "INCLUDE_DIRS"]
    );
}

#[test]
fn imports_darknet_makefiles() {
    let text = "GPU=1\nCUDNN=0\nOPENCV=1\nOPENMP=1\nARCH= -gencode arch=compute_75,code=[sm_75,compute_75]\n\
                NVCC=/usr/local/cuda-11.8/bin/nvcc\nifeq ($(GPU), 1)\nCFLAGS+= -DGPU\nendif\n";
    let (preset, names_by_status) = import_text(text, "");
    assert_eq!(
        preset,
        "target = darknet; cuda = 11.8; cudnn = off; arch = 75+ptx; [define]; ENABLE_OPENCV = ON"
    );
    assert_eq!(names_by_status, ["GPU CUDNN OPENCV ARCH NVCC", "OPENMP CFLAGS", ""]);
    let (preset, _) = import_text(text.replace("GPU=1", "GPU=0\nEXECOBJA=art.o"), "");
    assert_eq!(
        preset,
        "target = darknet-make; cuda = off; cudnn = off; [define]; OPENCV = ON; OPENMP = ON"
    );
}

#[test]
fn imports_darknet_vcxproj_by_configuration() {
    let format_group = |name: &str, macros: &str, code: &str| {
        format!(
            "<ItemDefinitionGroup Condition=\"'$(Configuration)|$(Platform)'=='{name}|x64'\">\
             <ClCompile><PreprocessorDefinitions>{macros}</PreprocessorDefinitions><SDLCheck>1</SDLCheck></ClCompile>\
             <CudaCompile><CodeGeneration>{code}</CodeGeneration></CudaCompile></ItemDefinitionGroup>"
        )
    };
    let text = format!(
        "<Project><!-- darknet --><PropertyGroup><PlatformToolset>v142</PlatformToolset></PropertyGroup>\
         <Import Project='BuildCustomizations\\CUDA 11.1.props'/>{}{}</Project>",
        format_group("Debug", "GPU", "compute_30,sm_30"),
        format_group("Release", "GPU;CUDNN;OPENCV", "compute_61,sm_61;compute_86,sm_86"),
    );
    let (preset, names_by_status) = import_text(&text, "");
    assert_eq!(
        preset,
        "target = darknet-sln; compiler = msvc@2019; cuda = 11.1; cudnn = on; arch = 61,86; config = Release"
    );
    assert_eq!(names_by_status[1..], ["OPENCV", ""]);
    assert!(
        import_text(&text, "--pick Debug").0.ends_with("cudnn = off; arch = 30; config = Debug")
    );
}

#[test]
fn imports_user_settings_from_cmake_cache() {
    let text = "//Doc\nCMAKE_BUILD_TYPE:STRING=Debug\nCMAKE_CXX_COMPILER:FILEPATH=/usr/bin/g++-12\n\
                CMAKE_AR:FILEPATH=/usr/bin/ar\nCMAKE_CXX_FLAGS:STRING=-Wall\nCPU_ONLY:BOOL=OFF\n\
                CUDA_NVCC_EXECUTABLE:FILEPATH=/usr/local/cuda-12.4/bin/nvcc\nUSE_CUDNN:BOOL=OFF\n\
                CUDNN_LIBRARY:FILEPATH=CUDNN_LIBRARY-NOTFOUND\nBLAS:STRING=Open\nUSE_LMDB:BOOL=OFF\n\
                python_version:STRING=3\nLOG_LEVEL:STRING=info\nCUSTOM:UNINITIALIZED=a;b\n\
                CMAKE_PROJECT_NAME:STATIC=Caffe\nCMAKE_GENERATOR:INTERNAL=Unix Makefiles\n";
    let (preset, names_by_status) = import_text(text, "");
    assert_eq!(
        preset,
        "target = caffe; compiler = gcc@12; cuda = 12.4; cudnn = off; blas = openblas; generator = make; \
         config = Debug; [define]; CMAKE_CXX_FLAGS = -Wall; CUSTOM = a;b; USE_LMDB = OFF"
    );
    assert_eq!(
        names_by_status[1..],
        ["CMAKE_AR CUDNN_LIBRARY python_version CMAKE_PROJECT_NAME", "LOG_LEVEL"]
    );
}

#[test]
fn unversioned_path_is_imported_only_if_it_exists() {
    let cache = "CMAKE_BUILD_TYPE:STRING=\nCMAKE_CUDA_COMPILER:FILEPATH=/opt/sdk/bin/nvcc\n";
    let import_cuda_setting = |path_exists: bool| {
        let options = ImportOptions {
            target_name: None,
            os: Os::Linux,
            configuration_name: None,
            read_document: &|_| Ok(None),
            path_exists: &|_| path_exists,
        };
        let document = TextDocument::new("CMakeCache.txt", cache);
        let imported = import_preset(&document, TargetRegistry::get_built_in_targets(), &options);
        imported.unwrap().preset.settings.remove(&"cuda".parse().unwrap())
    };
    assert_eq!(import_cuda_setting(true).as_deref(), Some("/opt/sdk/bin/nvcc"));
    assert_eq!(import_cuda_setting(false), None);
}

#[test]
fn imports_cmake_preset_with_inherited_values() {
    let presets = json!({ "version": 3, "configurePresets": [
        { "name": "base", "hidden": true, "inherits": "gpu", "generator": "Ninja", "binaryDir": "${sourceDir}/b",
          "cacheVariables": { "A": "base", "B": true, "C": "${sourceDir}/c" } },
        { "name": "gpu", "inherits": ["base"], "toolset": { "value": "version=14.38,cuda=12.4" },
          "cacheVariables": { "A": { "type": "STRING", "value": "gpu" }, "CMAKE_CUDA_ARCHITECTURES": "native" } },
        { "name": "other" },
    ]});
    let (preset, names_by_status) = import_text(presets.to_string(), "--pick gpu");
    assert_eq!(
        preset,
        "compiler = msvc@14.38; cuda = 12.4; arch = auto; generator = ninja; [define]; A = gpu; B = ON"
    );
    assert_eq!(names_by_status[1..], ["binaryDir", "C"]);

    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("old", presets.to_string());
    sandbox.run_with_machine_file("import old").assert_usage_error(&["gpu, other", "--pick"]);
}

#[test]
fn imported_preset_is_checked_then_printed_or_saved() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("cache", "CUDA_VERSION:STRING=9.0\n");
    let files_before = sandbox.read_all_files();
    let output = sandbox
        .run_with_machine_file("import cache")
        .assert_exit_code(1)
        .assert_stderr_contains("cuda-not-found/missing")
        .assert_stderr_contains("cuda=9.0");
    let mut preset: toml::Table = toml::from_str(&output.stdout).unwrap();
    assert!(preset.remove("description").unwrap().as_str().unwrap().contains("cache"));
    assert_eq!(preset.to_string(), "format = 1\ncuda = \"9.0\"\n");
    sandbox
        .run_with_machine_file("import CMakeLists.txt")
        .assert_usage_error(&["CMakeLists.txt", "CMakeCache.txt"]);
    assert_eq!(sandbox.read_all_files(), files_before);

    sandbox.write_file("cache", "CUDA_VERSION:STRING=12.4\n");
    sandbox.run_with_machine_file("import cache --save old").assert_exit_code(0);
    assert_eq!(
        sandbox.run_with_machine_file("preset use old --json").get_selected_version("cuda"),
        "12.4"
    );
    sandbox
        .run_with_machine_file("import cache --save old")
        .assert_exit_code(2)
        .assert_stderr_contains("--force");
}

#[test]
fn generated_script_round_trips_for_every_target() {
    let options =
        "--set config=RelWithDebInfo --set jobs=3 --set define.A=%x%&é --set run_install=1";
    for target in TargetRegistry::get_built_in_targets().iter_targets() {
        let examples = [
            (Os::Linux, "linux-workstation", "build_unix.sh"),
            (Os::Windows, "windows-laptop", "build_win.cmd"),
        ];
        for (_, machine, script) in examples.into_iter().filter(|(os, ..)| target.supports_os(*os))
        {
            let sandbox = Sandbox::create_empty();
            let run_json =
                |line: String| sandbox.run_toolfit(&format!("{line} --json --machine {machine}"));
            let allow = "--allow python-prebuilt-mismatch --allow library-not-found \
                         --allow project-unsupported --allow cudnn-too-new";
            let generated =
                run_json(format!("generate --target {} {options} {allow}", target.name))
                    .assert_exit_code(0);
            let text = sandbox.read_file(script);
            sandbox.write_file("../moved", &text);
            std::fs::remove_dir_all(sandbox.get_path(".toolfit")).unwrap();

            let get_selection =
                |output: &ProcessOutput| -> Value { output.parse_json()["selection"].clone() };
            let imported = run_json("import ../moved --save default".into()).assert_exit_code(0);
            assert_eq!(
                get_selection(&imported),
                get_selection(&generated),
                "{} on {machine}",
                target.name
            );
            run_json("generate".into()).assert_exit_code(0);
            assert_eq!(sandbox.read_file(script), text);
        }
    }
}

#[test]
fn last_define_wins_and_install_prefix_is_kept() {
    let sandbox = Sandbox::with_cmake_project();
    let line = "cmake -DFOO=ab -DFOO=abc -DCMAKE_INSTALL_PREFIX=D:/caffe/install";
    sandbox.write_file("old.cmd", format!("set MSVC_VERSION=14\n{line}"));
    let report = sandbox.run_toolfit("import old.cmd --json --machine windows-2015").parse_json();
    let entries = report["entries"].as_array().unwrap();
    let statuses: Vec<&Value> = entries.iter().map(|entry| &entry["fate"]).collect();
    assert_eq!(statuses, ["carried", "dead", "carried", "carried"]);
    assert!(report["preset"].as_str().unwrap().contains("FOO = \"abc\""));
}

#[test]
fn carriage_returns_and_no_break_spaces_are_normalized() {
    let sandbox = Sandbox::with_cmake_project();
    let script = "set MSVC_VERSION=14\nset CPU_ONLY=1\n";
    let presets =
        [script.into(), script.replace('\n', "\r"), script.replace(' ', "\u{a0}")].map(|text| {
            sandbox.write_file("old.cmd", text);
            sandbox
                .run_toolfit("import old.cmd --machine windows-2015")
                .assert_stdout_contains("cuda = \"off\"")
                .stdout
        });
    assert!(presets.iter().all_equal());
}
