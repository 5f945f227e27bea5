//! One fuzz entry point for each parser. `mutations.rs` and `fuzz/` both call them.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use toolfit::advise::solve_with_fixes;
use toolfit::base::{
    CudaArch, HostPath, Os, PresetName, TextDocument, Version, parse_define_number,
    parse_define_version,
};
use toolfit::component::Component;
use toolfit::detect::{parse_host_compiler_limits, parse_stl_minimum_cuda, unpack_cuda_version};
use toolfit::diagnose::{DiagnosisContext, LogScanner, diagnose_log, parse_architectures};
use toolfit::emit::render_files;
use toolfit::host::ReplayHost;
use toolfit::import::{ImportOptions, import_preset};
use toolfit::machine::Machine;
use toolfit::model::Problem;
use toolfit::plan::Plan;
use toolfit::preset::Preset;
use toolfit::render::{render_diagnosis, render_imported_settings, render_inventory};
use toolfit::scan::read_project_info;
use toolfit::settings::{ArchRequest, BuildSettings, ComponentRequest, SettingMap};
use toolfit::storage::load_machine;
use toolfit::target::{TargetRegistry, get_generic_target};

pub type Parser = fn(&str);

pub const PARSERS: [(&str, Parser); 7] = [
    ("values", fuzz_values),
    ("headers", fuzz_headers),
    ("logs", fuzz_logs),
    ("imports", fuzz_imports),
    ("cmake-lists", fuzz_cmake_lists),
    ("presets", fuzz_presets),
    ("machines", fuzz_machines),
];

/// If `text` parses as a `T`, asserts that formatting and parsing it again gives an equal value.
fn assert_round_trip<T: FromStr + Display + PartialEq + Debug>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse().ok(), Some(value), "{text:?}");
    }
}

fn fuzz_values(text: &str) {
    assert_round_trip::<Version>(text);
    assert_round_trip::<CudaArch>(text);
    assert_round_trip::<ArchRequest>(text);
    assert_round_trip::<HostPath>(text);
    assert_round_trip::<PresetName>(text);
    Version::find_first_version(text);
    parse_architectures(text);
    for &component in Component::ALL {
        ComponentRequest::parse_for_component(component, text).ok();
    }
    for base in ["/a", r"C:\a", r"\\server\share"] {
        assert!(
            HostPath::new(text).to_absolute(&HostPath::new(base)).get_ancestor(2).is_absolute()
        );
    }
}

fn fuzz_headers(text: &str) {
    parse_define_version(text, &["CUDNN_MAJOR", "CUDNN_MINOR"]);
    parse_define_number(text, "CUDART_VERSION").and_then(unpack_cuda_version);
    parse_host_compiler_limits(text);
    parse_stl_minimum_cuda(text);
}

fn fuzz_logs(text: &str) {
    render_diagnosis(
        &diagnose_log(&LogScanner::scan_text(text), DiagnosisContext::UnknownMachine),
        false,
    );
}

/// Also asserts that the imported preset can be parsed again.
fn fuzz_imports(text: &str) {
    let (document, targets) =
        (TextDocument::new("no/such/file", text), TargetRegistry::get_built_in_targets());
    let options = ImportOptions {
        target_name: None,
        os: Os::Linux,
        configuration_name: None,
        read_document: &|_| Ok(None),
        path_exists: &|_| false,
    };
    if let Ok(imported) = import_preset(&document, targets, &options) {
        render_imported_settings(&imported.entries);
        let preset_file = TextDocument::new("preset", imported.preset.to_toml());
        let mut reparsed =
            Preset::from_document(PresetName::default(), &preset_file, targets).unwrap();
        reparsed.resolve_settings(get_generic_target(), &HostPath::new).unwrap();
        assert_eq!(reparsed.settings, imported.preset.settings);
    }
}

fn fuzz_cmake_lists(text: &str) {
    let (mut host, root) = (ReplayHost::new(Os::Linux), HostPath::new("/src"));
    host.files.entry(root.join_path("CMakeLists.txt")).or_default().text = Some(text.into());
    assert!(
        read_project_info(&host, &root, TargetRegistry::get_built_in_targets()).unwrap().is_some()
    );
}

fn fuzz_presets(text: &str) {
    let document = TextDocument::new("preset", text);
    if let Ok(preset) = Preset::from_document(
        PresetName::default(),
        &document,
        TargetRegistry::get_built_in_targets(),
    ) {
        let mut settings = BuildSettings::default();
        settings.apply_settings(&SettingMap::from_raw(&preset.settings).unwrap());
        solve_and_emit(&load_machine("windows-laptop".as_ref()).unwrap(), settings);
    }
}

fn fuzz_machines(text: &str) {
    if let Ok(machine) = Machine::from_document(&TextDocument::new("machine", text)) {
        render_inventory(&machine, None);
        solve_and_emit(&machine, BuildSettings::default());
    }
}

fn solve_and_emit(machine: &Machine, settings: BuildSettings) {
    let problem = Problem::new(machine, get_generic_target(), settings);
    let advice = solve_with_fixes(&problem);
    let name = PresetName::default();
    render_files(&Plan::new(&problem, &advice.selection, &advice.findings, &name)).ok();
}
