//! Built-in targets: project detection, project-specific options and version constraints.

use std::fs;

use crate::support::{Sandbox, TWO_TOOLKITS};
use crate::ui_text;

const WINDOWS_2015: &str = "--machine windows-2015 --target caffe-windows";

pub fn read_cache_script(sandbox: &Sandbox) -> String {
    sandbox.read_file(".toolfit/default/cache.cmake")
}

#[test]
fn mock_projects_are_recognized_and_not_modified() {
    for name in ["caffe", "darknet", "darknet-make", "pytorch", "opencv"] {
        let sandbox = Sandbox::with_mock_project(name);
        assert_eq!(
            sandbox.run_with_machine_file("detect --json").parse_json()["checkout"]["target"],
            name
        );
        let before = sandbox.read_all_files();
        sandbox.run_with_machine_file("generate").assert_exit_code(0);
        let after = sandbox.read_all_files();
        assert!(before.iter().all(|(path, bytes)| after[path] == *bytes), "{name}");
        let has_presets = sandbox.get_path("CMakeUserPresets.json").exists();
        assert_eq!(has_presets, !["darknet-make", "pytorch"].contains(&name), "{name}");
    }
}

#[test]
fn caffe_settings_are_accepted_by_original_name() {
    let sandbox = Sandbox::create_empty();
    let settings = "--set MSVC_VERSION=14 --set with_ninja=1 --set CUDA_ARCH_NAME=Pascal \
               --set CMAKE_CONFIG=RelWithDebInfo --set PYTHON_VERSION=3 --set BUILD_PYTHON=1 \
               --set BUILD_PYTHON_LAYER=0 --set RUN_TESTS=1";
    sandbox
        .run_toolfit(&format!("generate {WINDOWS_2015} {settings}"))
        .assert_exit_code(0)
        .assert_stdout_contains("--set python=3 ");
    for line in ["CUDA_ARCH_BIN \"60;61\"", "BUILD_python_layer \"OFF\"", "TYPE \"RelWithDebInfo\""]
    {
        assert!(read_cache_script(&sandbox).contains(line), "{line}");
    }
    let script = sandbox.read_file("build_win.cmd");
    assert!(script.contains("if not defined RUN_TESTS set \"RUN_TESTS=1\""));
    assert!(script.contains("if not defined RUN_LINT set \"RUN_LINT=0\""));

    let regenerate = format!("generate {WINDOWS_2015} --forget BUILD_PYTHON_LAYER");
    // The output warns against running the project's script of the same name.
    sandbox
        .run_toolfit(&regenerate)
        .assert_exit_code(0)
        .assert_stdout_contains(r"scripts\build_win.cmd");
    assert!(read_cache_script(&sandbox).contains("BUILD_python_layer \"ON\""));
}

#[test]
fn ineffective_setting_maps_to_intended_variable() {
    let sandbox = Sandbox::create_empty();
    let settings = "--set USE_INDEX64=1 --set USE_FLOAT=0";
    sandbox.run_toolfit(&format!(
        "generate --machine linux-workstation --target caffe-opencl {settings}"
    ));
    let cache = read_cache_script(&sandbox);
    assert!(cache.contains("set(USE_INDEX_64 \"ON\"") && cache.contains("set(USE_SINGLE \"OFF\""));
    assert!(!cache.contains("USE_INDEX64") && !cache.contains("USE_FLOAT"));
}

#[test]
fn invalid_project_option_is_rejected_in_arguments_and_presets() {
    let sandbox = Sandbox::with_mock_project("caffe");
    sandbox
        .run_with_machine_file("check --set USE_NCLL=1")
        .assert_usage_error(&["USE_NCLL", "`USE_NCCL`"]);
    sandbox
        .run_with_machine_file("check --set USE_NCCL=maybe")
        .assert_usage_error(&["USE_NCCL", "`maybe`"]);
    sandbox
        .run_with_machine_file("check --set CUDA_ARCH_NAME=Pascl")
        .assert_usage_error(&["Pascl", "`Pascal`"]);

    sandbox.write_file("../custom.toml", "format = 1\nCPU_ONLY = true\nUSE_LMDB = 0");
    let report = sandbox
        .run_with_machine_file("generate --preset ../custom.toml --json")
        .assert_exit_code(0);
    assert_eq!(report.get_selected_version("cuda"), "none");
    assert!(sandbox.read_file(".toolfit/custom/cache.cmake").contains("set(USE_LMDB \"OFF\""));
    sandbox.write_file("../custom.toml", "format = 1\n\nGGML_CUDA = 1");
    sandbox
        .run_with_machine_file("check --preset ../custom.toml")
        .assert_usage_error(&["custom.toml:3", "`ggml_cuda`"]);
}

#[test]
fn minimum_version_in_checkout_overrides_target() {
    let sandbox = Sandbox::with_mock_project("pytorch");
    let output = sandbox.run_with_machine_file("check --json --set cuda=12.4").assert_exit_code(1);
    output.assert_finding("cuda-too-old-for-project", &["cmake/public/cuda.cmake", "12.6"]);
    sandbox.write_file("version.txt", "2.16.0");
    sandbox.write_file("cmake/public/cuda.cmake", "\"PyTorch requires CUDA 12.1 or above.\"");
    sandbox.run_with_machine_file("check --set cuda=12.4").assert_exit_code(0);
}

#[test]
fn pytorch_build_command_depends_on_version() {
    let sandbox = Sandbox::with_mock_project("pytorch");
    let print_script =
        || sandbox.run_with_machine_file("generate --print").assert_exit_code(0).stdout;
    assert!(print_script().contains("setup.py install"));
    sandbox.write_file("pyproject.toml", "build-backend = \"scikit_build_core.build\"");
    assert!(print_script().contains("-m pip install --no-build-isolation -v -e ."));

    fs::remove_file(sandbox.get_path("version.txt")).unwrap();
    sandbox.write_file("setup.py", "version = os.x\nversion = '1.1.0'\n");
    assert_eq!(
        sandbox.run_with_machine_file("detect --json").parse_json()["checkout"]["version"],
        "1.1.0"
    );
    let notices = sandbox
        .run_with_machine_file("check --json")
        .assert_finding("project-unsupported/remark", &["Python 3."])
        .assert_finding("project-unsupported/remark", &[ui_text::PYTORCH_REBUILD_NOTICE]);
    notices.assert_finding("cuda-too-new-for-project", &["PyTorch", "CUDA", " 10"]);
}

#[test]
fn pytorch_exports_defines_with_known_prefixes() {
    let options = "--set define.USE_NCCL=OFF --set define.BUILD_BINARY=ON --set define.OTHER=ON";
    let output = Sandbox::with_mock_project("pytorch")
        .run_with_machine_file(&format!("generate --print {options}"))
        .assert_exit_code(0)
        .assert_stdout_contains("export USE_NCCL=0\n")
        .assert_stdout_contains("export BUILD_BINARY=1\n");
    assert!(!output.stdout.contains("export OTHER"));
}

#[test]
fn empty_submodule_gives_one_finding() {
    let sandbox = Sandbox::with_mock_project("pytorch");
    sandbox.write_file(".gitmodules", "[submodule \"a\"]\r\n\tpath = third_party/cpuinfo\r\n");
    sandbox.run_with_machine_file("check").assert_exit_code(0);
    fs::remove_file(sandbox.get_path("third_party/cpuinfo/CMakeLists.txt")).unwrap();
    let output = sandbox
        .run_with_machine_file("check --json")
        .assert_exit_code(1)
        .assert_stdout_contains("third_party/cpuinfo");
    assert_eq!(output.get_rule_ids("error"), ["project-incomplete/submodules"]);

    // For a generic project it is a warning, unless `add_subdirectory` refers to the submodule.
    let generic = Sandbox::with_cmake_project();
    generic.write_file(".gitmodules", "path = vendor/x");
    assert_eq!(
        generic.run_with_machine_file("check --json").get_rule_ids("warning"),
        ["project-incomplete/submodules"]
    );
    generic.write_file("CMakeLists.txt", "project(a)\nadd_subdirectory(vendor/x)");
    generic
        .run_with_machine_file("check")
        .assert_exit_code(1)
        .assert_stdout_contains("git submodule update");
}

#[test]
fn opencv_cuda_requires_contrib() {
    let sandbox = Sandbox::with_mock_project("opencv");
    let output = sandbox
        .run_with_machine_file("check --json")
        .assert_exit_code(0)
        .assert_stdout_contains("opencv_contrib");
    assert_eq!(output.get_selected_version("cuda"), "none");
    assert_eq!(output.get_rule_ids("warning").len(), 1);
    let output = sandbox.run_with_machine_file("check --json --set cuda=on").assert_exit_code(1);
    output.assert_finding("project-incomplete/part", &["cudev", "../opencv_contrib/modules"]);

    sandbox.write_file("../opencv_contrib-4.14.0/modules/cudev/CMakeLists.txt", "");
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    assert!(read_cache_script(&sandbox).contains("/../opencv_contrib-4.14.0/modules\""));
    let missing_path = "check --json --set OPENCV_EXTRA_MODULES_PATH=/none --set cuda=on";
    sandbox
        .run_with_machine_file(missing_path)
        .assert_exit_code(1)
        .assert_finding("project-incomplete/part", &["cudev", "/none"]);
}

#[test]
fn darknet_hank_requires_git_tags() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("CMakeLists.txt", "PROJECT (Darknet LANGUAGES C CXX)");
    sandbox.write_file("CM_version.cmake", "");
    sandbox.write_file("src-lib/a", "");
    sandbox
        .run_with_machine_file("check")
        .assert_exit_code(1)
        .assert_stdout_contains("git fetch --unshallow --tags");
    sandbox.write_file(".git/packed-refs", "0123 refs/tags/v5.1");
    sandbox.run_with_machine_file("check").assert_exit_code(0);
}

#[test]
fn fork_is_checked_against_its_source_files() {
    let sandbox = Sandbox::with_mock_project("caffe");
    sandbox.write_file("../machine.toml", TWO_TOOLKITS.replace("12.9", "13.0"));
    sandbox.write_file(".git/HEAD", "0123456789abcdef0123456789abcdef01234567");
    sandbox.write_file("src/caffe/common.cpp", "prop.clockRate");
    let output = sandbox.run_with_machine_file("check --json --set cuda=13").assert_exit_code(1);
    output.assert_finding("project-unsupported/revision", &["0123456789ab", "9b89154"]);
    sandbox.write_file("src/caffe/common.cpp", "");
    sandbox.run_with_machine_file("check --set cuda=13").assert_exit_code(0);
    let output = sandbox.run_with_machine_file("check --json --target llama-cpp");
    output.assert_finding("project-unsupported/other-tree", &["project(llama.cpp)"]);
}

#[test]
fn darknet_sln_generates_retargeted_xml() {
    let sandbox = Sandbox::with_mock_project("darknet");
    let generate = "generate --machine windows-laptop --target darknet-sln --set cudnn=off";
    sandbox.run_with_args(generate, &["--set", r"build_dir=D:\R&D (x86) 100%"]).assert_exit_code(0);
    let [project, sheet] = ["darknet.vcxproj", "toolfit.props"]
        .map(|name| sandbox.read_file(&format!(".toolfit/default/{name}")));
    let get_element_text = |xml: &str, name: &str| {
        let document = roxmltree::Document::parse(xml).unwrap();
        let node = document.descendants().find(|node| node.has_tag_name(name)).unwrap();
        node.text().unwrap().to_owned()
    };
    assert_eq!(get_element_text(&project, "PlatformToolset"), "v143");
    assert_eq!(
        get_element_text(&project, "PreprocessorDefinitions"),
        "GPU;%(PreprocessorDefinitions)"
    );
    assert_eq!(get_element_text(&sheet, "CodeGeneration"), "compute_89,sm_89");
    assert_eq!(get_element_text(&sheet, "OutDir"), r"D:/R&D %28x86%29 100%25\");
    assert!(!project.contains("CUDA 11.1"));

    sandbox.write_file("build/darknet/darknet.vcxproj", "<Project>");
    sandbox.run_toolfit(generate).assert_usage_error(&["darknet.vcxproj", "XML"]);
}

#[test]
fn project_option_does_not_shadow_setting_of_same_name() {
    let sandbox = Sandbox::with_mock_project("darknet-make");
    for (setting, expected) in [("CUDNN=1", "--set cudnn=on"), ("cudnn=9.10", "--set cudnn=9.10")] {
        sandbox
            .run_with_machine_file(&format!("check --set {setting}"))
            .assert_stdout_contains(expected);
    }
}
