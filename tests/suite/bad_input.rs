//! Invalid input is reported with its location and a suggestion, and common variations of valid
//! input are accepted.

use crate::support::{Sandbox, TWO_TOOLKITS};

#[test]
fn invalid_option_error_names_value_and_closest_match() {
    let cases: &[(&str, &[&str])] = &[
        ("--set cudda=12.4", &["--set cudda=12.4", "`cudda`", "`cuda`"]),
        ("--set blas=opnblas", &["opnblas", "`openblas`"]),
        ("--set generator=ninja-build", &["ninja-build", "`ninja`"]),
        ("--set config=Relase", &["Relase", "`Release`"]),
        ("--set cuda", &["cuda", "KEY=VALUE"]),
        ("--set cuda=12.x", &["`12.x`", "version"]),
        ("--set arch=86,ampere", &["`ampere`"]),
        ("--set jobs=0", &["jobs=0"]),
        ("--set compiler=off", &["compiler=off"]),
        ("--set build_dir=.", &["build_dir"]),
        ("--set define.CMAKE_CXX_COMPILER=g++", &["CMAKE_CXX_COMPILER", "`compiler`"]),
        ("--preset cpu_onyl", &["--preset", "`cpu_onyl`", "`cpu-only`"]),
        ("--preset nul", &["nul", "Windows"]),
        ("--target cafe", &["--target", "`cafe`", "`caffe`"]),
        ("--allow no-kernel-imag", &["`no-kernel-image`"]),
        ("--machine windows-latop", &["windows-latop", "`windows-laptop`"]),
        ("--machine missing.toml", &["missing.toml"]),
        ("--search no-such-path", &["no-such-path"]),
        ("--source CMakeLists.txt", &["--source", "CMakeLists.txt"]),
        ("--source no-such-path", &["--source", "no-such-path"]),
    ];
    let sandbox = Sandbox::with_cmake_project();
    let before = sandbox.read_all_files();
    for (options, fragments) in cases {
        let output = sandbox
            .run_toolfit(&format!("generate --json {options}"))
            .assert_usage_error(fragments);
        assert_eq!(output.stdout, "");
    }
    assert_eq!(sandbox.read_all_files(), before);
}

#[test]
fn invalid_preset_error_names_line() {
    let cases: &[(&str, &[&str])] = &[
        ("format = 1\n\ncudnnn = 'on'", &["p.toml:3", "`cudnnn`", "`cudnn`"]),
        ("format = 1\nblas = 'mlk'", &["p.toml:2", "`mlk`", "`mkl`"]),
        ("format = 1\ntarget = 'darknett'", &["p.toml:2", "`darknett`"]),
        ("format = 1\ncuda = 'on'\nCUDA = 'off'", &["p.toml", "`cuda`"]),
        ("format = 2", &["p.toml:1", "format 2"]),
        ("cuda = 'on'", &["p.toml", "`format = 1`"]),
        // Each of these syntax errors gets a specific hint, which one keyword identifies.
        ("format = 1\ncuda = 12.4.1", &["p.toml:2", "quote"]),
        ("format = 1\ncuda = \"C:\\CUDA\"", &["p.toml:2", "backslash"]),
        ("format = 1\ncuda = \"C:\\tools\\new\"", &["single quotes"]),
        ("format = 1\ncuda = “12.4”", &["p.toml:2", "curly"]),
        ("format =\u{a0}1", &["p.toml:1", "no-break space"]),
        ("```toml\nformat = 1\n```", &["p.toml:1", "Markdown"]),
    ];
    let sandbox = Sandbox::with_cmake_project();
    for (text, fragments) in cases {
        sandbox.write_file("p.toml", text);
        sandbox.run_with_machine_file("check --preset p.toml").assert_usage_error(fragments);
    }
}

#[test]
fn invalid_machine_file_error_names_line() {
    let cases: &[(&str, &[&str])] = &[
        ("os = 'windos'", &["machine.toml:2", "`windos`"]),
        ("os = 'linux'\ncompilers = []", &["machine.toml:3", "`compilers`", "`compiler`"]),
        ("os = 'linux'\n[[gpu]]\ncompute = '8.66'", &["machine.toml:4", "`8.66`"]),
        ("os = 'linux'\ncuda = [{ version = '12.4' }", &["machine.toml:3"]),
    ];
    let sandbox = Sandbox::with_cmake_project();
    for (text, fragments) in cases {
        sandbox.write_file("../machine.toml", format!("format = 1\n{text}"));
        sandbox.run_with_machine_file("check").assert_usage_error(fragments);
    }
    sandbox.write_file("../machine.toml", vec![b' '; 9 << 20]);
    sandbox.run_with_machine_file("check").assert_usage_error(&["machine.toml", "8 MiB"]);
}

#[test]
fn oversized_cmake_lists_is_rejected() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("CMakeLists.txt", vec![b' '; 17 << 20]);
    sandbox.run_with_machine_file("check").assert_usage_error(&["CMakeLists.txt", "16 MiB"]);
}

#[test]
fn encoding_line_ending_case_and_quoting_do_not_affect_result() {
    let preset = "format = 1\ncuda = \"12.4\"\npython = \"3.10\"\narch = \"86,89\"\n";
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    type Encoder<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encoders: [Encoder; 5] = [
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.replace('\n', "\r\n").into(),
        &utf16,
        &|text| text.replace("cuda", "CUDA").replace("linux", "Linux").into(),
        &|text| text.replace("\"12.4\"", "12.4").replace("\"3.10\"", "3.10").into(),
    ];
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("p.toml", preset);
    let expected =
        sandbox.run_with_machine_file("check --json --preset p.toml").assert_exit_code(0);
    assert_eq!(expected.get_selected_version("python"), "3.10.4");
    for encode in encoders {
        sandbox.write_file("p.toml", encode(preset));
        sandbox.write_file("../machine.toml", encode(TWO_TOOLKITS));
        assert_eq!(
            sandbox.run_with_machine_file("check --json --preset p.toml").stdout,
            expected.stdout
        );
    }
}

#[test]
fn version_and_arch_list_notations_are_equivalent() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("../machine.toml", TWO_TOOLKITS.replace("12.4", "12.4.1"));
    let notations = [
        ("cuda=v12.4", "arch=sm_86 sm_89"),
        ("CUDA=V12.4.1", "arch=8.6;8.9"),
        ("cuda= 12.4 ", "ARCH=SM_89, 86-real"),
    ];
    for (cuda, arch) in notations {
        let output = sandbox
            .run_with_args("check --json --machine ../machine.toml --set", &[cuda, "--set", arch]);
        assert_eq!(output.get_selected_version("cuda"), "12.4.1");
        assert_eq!(output.parse_json()["selection"]["arch"], serde_json::json!(["86", "89"]));
    }
}

#[test]
fn unrepresentable_value_is_rejected() {
    let cases = [
        ("windows-laptop", "build_dir=a\"b", "double quote"),
        ("linux-workstation", "build_dir=a;b", "semicolon"),
        ("linux-workstation", "define.NOTE=ends in a space ", "NOTE"),
        ("linux-workstation", "define.NOTE=two\nlines", "control character"),
    ];
    let sandbox = Sandbox::with_cmake_project();
    let before = sandbox.read_all_files();
    for (machine, setting, fragment) in cases {
        sandbox
            .run_with_args("generate --machine", &[machine, "--set", setting])
            .assert_usage_error(&[fragment]);
    }
    assert_eq!(sandbox.read_all_files(), before);
}

#[test]
fn escape_sequences_in_input_are_not_printed() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("../machine.toml", TWO_TOOLKITS.replace("GeForce", r"\u001b]0;title\u0007"));
    for command in ["detect", "check --set arch=50"] {
        let output = sandbox.run_with_machine_file(command).assert_stdout_contains("title");
        assert!(!output.stdout.contains(['\x1b', '\x07']));
    }
}
