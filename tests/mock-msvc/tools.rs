//! A mock of cl.exe, link.exe, rc.exe and mt.exe for Wine, selected by the executable's name. It
//! translates MSVC options for Clang and lld, and uses MinGW's headers and libraries.
//!
//! Like the real tools, it finds those through `INCLUDE` and `LIB`, so it works only after the
//! `vcvarsall.bat` of its toolset has run.

use std::path::{Path, PathBuf};
use std::process::{Command, exit};

const ZIG: &str = r"C:\rig\clang\ziglang\zig.exe";
const RUNTIME: [&str; 7] = ["stdc++", "mingw32", "gcc", "gcc_eh", "mingwex", "msvcrt", "kernel32"];

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let executable = std::env::current_exe().unwrap();
    match executable.file_stem().unwrap().to_str().unwrap() {
        "cl" => compile_source(&args, executable.ancestors().nth(4).unwrap()),
        "link" => {
            link_objects(&args, &get_last_option_value(&args, "out:").unwrap_or_else(|| exit(0)))
        }
        _ => {}
    }
}

/// Returns the remainder of each argument that starts with `/name` or `-name`.
fn get_option_values(args: &[String], name: &str) -> Vec<String> {
    let parse_value =
        |arg: &String| Some(arg.strip_prefix(['/', '-'])?.strip_prefix(name)?.to_owned());
    args.iter().filter_map(parse_value).collect()
}

fn get_last_option_value(args: &[String], name: &str) -> Option<String> {
    get_option_values(args, name).pop()
}

fn split_path_variable(variable: &str) -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os(variable).unwrap_or_default()).collect()
}

fn run_or_exit(command: &mut Command) {
    if !command.status().unwrap().success() {
        exit(2);
    }
}

fn compile_source(args: &[String], toolset: &Path) {
    if split_path_variable("INCLUDE").first() != Some(&toolset.join("include")) {
        println!(
            "fatal error C1034: INCLUDE does not start with the headers of {}",
            toolset.display()
        );
        exit(2);
    }
    let is_source = |arg: &&String| [".c", ".cpp", ".cxx"].iter().any(|end| arg.ends_with(end));
    let source = Path::new(args.iter().find(is_source).unwrap_or_else(|| exit(0)));
    let stem = source.file_stem().unwrap().to_str().unwrap();
    let object = get_last_option_value(args, "Fo").unwrap_or(format!("{stem}.obj"));
    let version = toolset.file_name().unwrap().to_str().unwrap();

    let patched_source = Path::new(&object).with_extension(source.extension().unwrap());
    let patched_source = patched_source
        .with_file_name(format!("as-msvc-{}", patched_source.file_name().unwrap().display()));
    std::fs::write(
        &patched_source,
        insert_msvc_macros(&std::fs::read_to_string(source).unwrap(), version),
    )
    .unwrap();

    let mut clang = Command::new(ZIG);
    clang.args(["clang", "-femulated-tls", "-c", "-o", &object]).arg(&patched_source);
    // MinGW's __cpuidex conflicts with the one in Clang's cpuid.h.
    clang.arg("-D__CPUID_H").arg("-iquote").arg(Path::new(".").join(source).parent().unwrap());
    clang.arg(format!("-DMOCK_TOOLSET=\"{version}\""));
    for (msvc_option, clang_option) in [("D", "-D"), ("I", "-I"), ("external:I", "-I")] {
        clang.args(
            get_option_values(args, msvc_option)
                .iter()
                .map(|value| format!("{clang_option}{value}")),
        );
    }
    for directory in split_path_variable("INCLUDE") {
        clang.arg("-isystem").arg(directory);
    }
    run_or_exit(&mut clang);
    if !get_option_values(args, "c").contains(&String::new()) {
        link_objects(
            &[args, &[object]].concat(),
            &get_last_option_value(args, "Fe").unwrap_or(format!("{stem}.exe")),
        );
    }
}

/// Defines MSVC's macros after the last `#include`, because they would break MinGW's headers.
fn insert_msvc_macros(source: &str, version: &str) -> String {
    let source = format!("\n{source}");
    let last_include = source
        .rfind("\n#include")
        .and_then(|offset| Some(offset + 1 + source[offset + 1..].find('\n')?));
    let (includes, rest) = source.split_at(last_include.unwrap_or(0));
    let undefines =
        ["__clang__", "__GNUC__", "__GNUG__", "__MINGW32__"].map(|name| format!("#undef {name}\n"));
    let defines = format!("#define _MSC_VER 19{}\n#define _M_X64 100\n", &version[3..5]);
    format!("{includes}\n{}{defines}{rest}", undefines.concat())
}

fn link_objects(args: &[String], output: &str) {
    let is_input = |arg: &&String| {
        [".obj", ".lib"].iter().any(|end| arg.ends_with(end)) && Path::new(arg).is_file()
    };
    let mut lld = Command::new(ZIG);
    lld.args(["lld-link", "-lldmingw", "-alternatename:__image_base__=__ImageBase"]);
    lld.args(
        split_path_variable("LIB")
            .iter()
            .map(|directory| format!("-libpath:{}", directory.display())),
    );
    match get_last_option_value(args, "LD") {
        Some(_) => lld.args(["-dll", "-entry:DllMainCRTStartup", "dllcrt2.o"]),
        None => lld.arg("crt2.o"),
    };
    lld.arg(format!("-out:{output}")).args(args.iter().filter(is_input));
    run_or_exit(lld.args(RUNTIME.map(|name| format!("lib{name}.a"))));
}
