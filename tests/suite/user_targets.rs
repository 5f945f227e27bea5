//! Target files in the user's configuration directory and in the checkout.

use std::fs;

use crate::support::Sandbox;
use crate::targets::read_cache_script;

#[test]
fn checkout_target_overrides_user_target() {
    let sandbox = Sandbox::with_cmake_project();
    let format_target = |default: &str| {
        format!(
            "format = 1\nextends = 'cmake'\nrecognise = {{ project = 'demo' }}\n\
             limit = [{{ of = 'cuda', max = 12.4, because = 'of a bug' }}]\n\
             option = [{{ name = 'DEMO_FAST', about = 'Go fast.', default = '{default}' }}]"
        )
    };
    sandbox.write_file("../config/targets/demo.toml", format_target("ON"));
    assert_eq!(
        sandbox
            .run_with_machine_file("generate --json")
            .assert_exit_code(0)
            .get_selected_version("cuda"),
        "12.4"
    );
    assert!(read_cache_script(&sandbox).contains("set(DEMO_FAST \"ON\""));
    sandbox.run_toolfit("explain demo_fast").assert_exit_code(0).assert_stdout_contains("Go fast.");

    sandbox.write_file(".config/toolfit/targets/demo.toml", format_target("OFF"));
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    assert!(read_cache_script(&sandbox).contains("set(DEMO_FAST \"OFF\""));
    sandbox.write_file(".config/toolfit/targets/demo.toml", "format = 1\nlimits = []");
    sandbox.run_with_machine_file("check").assert_usage_error(&["demo.toml:2", "`limits`"]);
}

#[test]
fn target_file_cannot_inject_script_lines() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("CMakeLists.txt", "project(${name})");
    let write_target = |body: &str| {
        let header = "format = 1\nrecognise = {}\ntitle = \"a\\ntouch x\"";
        sandbox.write_file(".config/toolfit/targets/injection.toml", format!("{header}\n{body}"));
    };
    write_target(r#"variable = [{ name = "A", value = "1", why = "b\ntouch x" }]"#);
    sandbox.run_with_machine_file("generate").assert_exit_code(0);
    assert!(
        !(sandbox.read_file("build_unix.sh") + &read_cache_script(&sandbox)).contains("\ntouch x")
    );
    write_target(r#"usage = { example = ["a\ntouch x"] }"#);
    sandbox.run_with_machine_file("generate").assert_usage_error(&["control character"]);
}

#[test]
fn pip_table_controls_editable_mode_and_exported_defines() {
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("pyproject.toml", "build-backend = 'scikit_build_core.build'");
    let print_script = |pip_table: &str| {
        let header = "format = 1\ndriver = 'pip'\ncomponents = { python = 'required' }";
        sandbox.write_file("../config/targets/package.toml", format!("{header}\n{pip_table}"));
        sandbox
            .run_with_machine_file("generate --print --target package --set define.USE_FOO=ON")
            .assert_exit_code(0)
    };
    let output = print_script("").assert_stdout_contains("--no-build-isolation -v -e .");
    assert!(!output.stdout.contains("export USE_FOO"));
    print_script("pip = { editable = false, export_prefixes = ['USE_'] }")
        .assert_stdout_contains("--no-build-isolation -v .")
        .assert_stdout_contains("export USE_FOO=1");
}

#[test]
fn documented_example_target_works() {
    let page =
        fs::read_to_string(crate::support::get_repository_path("docs/target-files.md")).unwrap();
    let sandbox = Sandbox::with_cmake_project();
    sandbox.write_file("CMakeLists.txt", "project(tracer)");
    sandbox.write_file(
        ".config/toolfit/targets/tracer.toml",
        page.split("```").nth(1).unwrap().trim_prefix("toml"),
    );
    sandbox.run_with_machine_file("generate --set TRACER_VIEWER=1").assert_exit_code(0);
    assert_eq!(
        sandbox.run_with_machine_file("detect --json").parse_json()["checkout"]["target"],
        "tracer"
    );
    assert!(read_cache_script(&sandbox).contains("set(TRACER_GPU \"ON\""));
}
