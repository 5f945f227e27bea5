//! Detects GCC and Clang: versioned and triple-prefixed names, MinGW, Apple Clang and clang-cl.

use super::candidate::{CandidateVariant, InstallCandidate};
use super::compiler_info::CompilerInfo;
use super::detector::{Detector, collect_missing_parts, skip_apple_stub};
use crate::base::{Cpu, HostPath, Os, Version, parse_define_version};
use crate::component::{Compiler, InstallPart, Installation};
use crate::detect::context::DetectContext;

/// Each driver name, with the name of the corresponding C++ driver.
const COMPILER_DRIVERS: [(&str, &str); 7] = [
    ("clang-cl", "clang-cl"),
    ("clang++", "clang++"),
    ("clang", "clang++"),
    ("g++", "g++"),
    ("gcc", "g++"),
    ("c++", "c++"),
    ("cc", "c++"),
];

/// The parts of a program name: `x86_64-linux-gnu-` `g++` `-12`.
struct CompilerName<'a> {
    triple: &'a str,
    driver: &'static str,
    cxx_driver: &'static str,
    suffix: &'a str,
}

impl<'a> CompilerName<'a> {
    fn from_program_name(name: &'a str) -> Option<Self> {
        let is_suffix = |segment: &str| {
            ["win32", "posix", "mp"].contains(&segment)
                || Version::split_prefix(segment).is_some_and(|(_, tail)| tail.is_empty())
        };
        let mut stem = name;
        while let Some((head, segment)) = stem.rsplit_once('-')
            && is_suffix(segment)
        {
            stem = head;
        }
        let &(driver, cxx_driver) =
            COMPILER_DRIVERS.iter().find(|(driver, _)| stem.ends_with(driver))?;
        let triple = &stem[..stem.len() - driver.len()];
        let is_triple = triple.ends_with('-') && Cpu::from_triple(triple).is_some();
        (triple.is_empty() || is_triple).then(|| Self {
            triple,
            driver,
            cxx_driver,
            suffix: &name[stem.len()..],
        })
    }

    fn format_cxx_name(&self) -> String {
        format!("{}{}{}", self.triple, self.cxx_driver, self.suffix)
    }
}

pub struct CompilerDetector;

impl Detector for CompilerDetector {
    fn find_program_candidate(
        &self,
        context: &DetectContext,
        directory: &HostPath,
        name: &str,
    ) -> Option<InstallCandidate> {
        let parsed_name = CompilerName::from_program_name(name)?;
        let program = directory.join_path(context.os.format_executable_name(name));
        let is_clang_cl = parsed_name.driver == "clang-cl";
        if (is_clang_cl && context.os != Os::Windows) || skip_apple_stub(context, &program) {
            return None;
        }
        // A C driver and its C++ driver are one install, which is identified by the latter.
        let cxx =
            directory.join_path(context.os.format_executable_name(&parsed_name.format_cxx_name()));
        let canonical_path =
            context.canonicalize_file(if context.is_file(&cxx) { &cxx } else { &program })?;
        if CompilerName::from_program_name(canonical_path.get_program_name()).is_none() {
            let reason =
                format!("a symlink to {}, which is not a compiler", canonical_path.get_file_name());
            context.record_skipped_path(&program, &reason);
            return None;
        }
        let variant =
            if is_clang_cl { CandidateVariant::ClangCl } else { CandidateVariant::Default };
        let candidate = InstallCandidate::new(canonical_path, &program).with_variant(variant);
        Some(candidate.with_name_rank(name, &["c++", "g++", "clang++"]))
    }

    fn inspect_candidate(
        &self,
        context: &DetectContext,
        candidate: &InstallCandidate,
    ) -> Vec<Installation> {
        inspect_compiler(context, candidate).map(Installation::Compiler).into_iter().collect()
    }
}

/// Returns the C++ driver in the directory of the canonical file, which unlike `/usr/bin/c++` does
/// not change with the system default. Returns `None` if there is no C++ driver.
fn find_cxx_driver(context: &DetectContext, candidate: &InstallCandidate) -> Option<HostPath> {
    let CompilerName { triple, cxx_driver, suffix, .. } =
        CompilerName::from_program_name(candidate.canonical_path.get_program_name())?;
    let drivers: &[&str] = match cxx_driver {
        _ if candidate.variant == CandidateVariant::ClangCl => &["clang-cl"],
        "c++" => &["g++", "c++"],
        _ => &[cxx_driver],
    };
    let affixes = [("", suffix), (triple, suffix), ("", ""), (triple, "")];
    let directory = candidate.canonical_path.get_ancestor(1);
    drivers
        .iter()
        .flat_map(|driver| affixes.map(|(triple, suffix)| format!("{triple}{driver}{suffix}")))
        .map(|name| directory.join_path(context.os.format_executable_name(&name)))
        .find(|path| context.canonicalize_path(path).as_ref() == Some(&candidate.canonical_path))
}

/// Returns `None` if the compiler is untrusted.
fn inspect_compiler(context: &DetectContext, candidate: &InstallCandidate) -> Option<Compiler> {
    let cxx_driver = find_cxx_driver(context, candidate);
    let driver = cxx_driver.as_ref().unwrap_or(&candidate.canonical_path);
    if !context.check_trusted(driver) {
        return None;
    }
    let info = CompilerInfo::from_executable(context, driver);
    let triple = info.triple.as_deref();
    let cpu = triple.and_then(Cpu::from_triple);
    let c_compiler =
        driver.get_ancestor(1).join_path(Compiler::derive_c_compiler_name(driver.get_file_name()));
    let mut compiler = Compiler {
        kind: info.kind,
        version: info.version,
        path: Some(driver.clone()),
        c_compiler: context.is_file(&c_compiler).then_some(c_compiler),
        pointer_width: cpu.map(Cpu::get_pointer_width),
        cpu,
        triple: info.triple.clone(),
        missing_parts: collect_missing_parts([
            (InstallPart::Program, info.version.is_some()),
            (InstallPart::Cxx, cxx_driver.is_some()),
            (InstallPart::CxxHeaders, !info.is_missing_cxx_headers),
            (
                InstallPart::NativeTarget,
                triple.is_none_or(|triple| is_native_triple(context, triple)),
            ),
        ]),
        ..Compiler::default()
    };
    if compiler.missing_parts.is_empty() {
        add_runtime_libraries(context, &mut compiler, &driver.get_ancestor(2), info);
    }
    Some(compiler)
}

/// Returns whether the host can run programs that are built for `triple`.
fn is_native_triple(context: &DetectContext, triple: &str) -> bool {
    let os_names: &[&str] = match context.os {
        Os::Windows => &["mingw", "windows"],
        Os::Linux => &["linux"],
        Os::Macos => &["darwin", "macos"],
    };
    let cpu = Cpu::from_triple(triple);
    let is_native_cpu =
        cpu == Some(context.cpu) || (cpu == Some(Cpu::X86) && context.cpu == Cpu::X64);
    // Windows and macOS on Arm emulate x64.
    let has_emulation = context.os != Os::Linux && context.cpu == Cpu::Arm64;
    os_names.iter().any(|name| triple.contains(name)) && (is_native_cpu || has_emulation)
}

/// Sets the glibc and libstdc++ versions of `compiler`, and the directory of its C++ runtime
/// library.
fn add_runtime_libraries(
    context: &DetectContext,
    compiler: &mut Compiler,
    prefix: &HostPath,
    info: CompilerInfo,
) {
    if context.os == Os::Windows && compiler.is_mingw() {
        compiler.runtime_dir = Some(prefix.join_path("bin"));
    }
    if context.os != Os::Linux {
        return;
    }
    let sysroot = info.sysroot.clone().unwrap_or_else(|| HostPath::new("/"));
    compiler.glibc = context
        .read_to_string(&sysroot.join_path("usr/include/features.h"))
        .and_then(|text| parse_define_version(&text, &["__GLIBC__", "__GLIBC_MINOR__"]));
    compiler.sysroot = info.sysroot;
    compiler.libstdcxx = info.libstdcxx_version;
    if prefix.as_str() != "/usr" {
        let directories = [prefix.join_path("lib64"), prefix.join_path("lib")];
        compiler.runtime_dir = context
            .find_file(&directories, &["libstdc++.so.6"])
            .and_then(|library| library.get_parent());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_only_compiler_driver_names() {
        let get_cxx_name =
            |name| CompilerName::from_program_name(name).map(|name| name.format_cxx_name());
        assert_eq!(get_cxx_name("gcc-12").as_deref(), Some("g++-12"));
        assert_eq!(
            get_cxx_name("x86_64-conda-linux-gnu-cc").as_deref(),
            Some("x86_64-conda-linux-gnu-c++")
        );
        assert_eq!(
            get_cxx_name("x86_64-w64-mingw32-g++-12-posix").as_deref(),
            Some("x86_64-w64-mingw32-g++-12-posix")
        );
        assert_eq!(get_cxx_name("clang-mp-17").as_deref(), Some("clang++-mp-17"));
        for name in [
            "c99-gcc",
            "gcc-ar-12",
            "c++filt",
            "clang-format",
            "clang-cpp-14",
            "nvcc",
            "mpicc",
            "distcc",
            "nvc++",
        ] {
            assert_eq!(get_cxx_name(name), None, "{name}");
        }
    }
}
