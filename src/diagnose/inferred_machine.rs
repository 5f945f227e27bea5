//! Builds a machine description from the facts in a log.

use std::sync::Arc;

use super::fact::{LogFact, LogFactKind, find_fact, parse_fact};
use crate::base::{Os, Version};
use crate::component::{
    Compiler, CompilerKind, Component, Cuda, Cudnn, Installation, Python, Tool,
};
use crate::machine::{Gpu, Machine};
use crate::model::Problem;
use crate::settings::{ComponentRequest, PinMatch, Setting, SettingKey, SettingMap};
use crate::target::{Target, TargetRegistry, get_generic_target};

/// The machine, project and toolchain that a log describes.
pub struct InferredMachine {
    machine: Machine,
    target: Option<Arc<Target>>,
    /// The installs and architectures that the build is known to have used.
    pins: SettingMap,
}

impl InferredMachine {
    /// With `local_machine`, the installs that `facts` name are looked up on that machine, and
    /// added if it has no match.
    pub fn new(facts: &[LogFact], local_machine: Option<&Machine>) -> Self {
        let compiler = infer_compiler(facts);
        let is_msvc = compiler.as_ref().is_some_and(|compiler| compiler.kind == CompilerKind::Msvc);
        let os = if is_msvc {
            Os::Windows
        } else {
            parse_fact(facts, LogFactKind::Os).unwrap_or(Os::Linux)
        };
        let mut inferred = Self {
            machine: local_machine.cloned().unwrap_or_else(|| build_unknown_machine(os, facts)),
            target: find_fact(facts, LogFactKind::Target).and_then(|fact| {
                TargetRegistry::get_built_in_targets().find_target(&fact.value).ok().cloned()
            }),
            pins: SettingMap::new(),
        };

        // `add_installation` has no effect on a list that is unknown (`None`), so each list is
        // initialized first.
        if let Some(version) = parse_fact(facts, LogFactKind::Python)
            && inferred.get_target().is_some_and(|target| !target.prebuilt_dependencies.is_empty())
        {
            inferred.machine.python_installs.get_or_insert_default();
            let python = Python { version: Some(version), ..Python::default() };
            inferred.pin_component(Component::Python, Installation::Python(python));
        }
        // A log from Windows may mention GCC, but nvcc cannot have used it.
        if let Some(compiler) = compiler
            && (is_msvc || os != Os::Windows)
        {
            inferred.machine.compilers.get_or_insert_default();
            inferred.pin_component(Component::Compiler, Installation::Compiler(compiler));
        }
        if let Some(cuda) = infer_cuda(facts) {
            inferred.machine.cuda_installs.get_or_insert_default();
            inferred.pin_component(Component::Cuda, Installation::Cuda(cuda));
            if let Some(version) = parse_fact(facts, LogFactKind::Cudnn) {
                inferred.machine.cudnn_installs.get_or_insert_default();
                let cudnn = Cudnn { version: Some(version), ..Cudnn::default() };
                inferred.pin_component(Component::Cudnn, Installation::Cudnn(cudnn));
            }
        }
        inferred.pins.extend(parse_fact(facts, LogFactKind::Arch).map(Setting::Arch));
        inferred
    }

    /// Pins `component` to the release of `installation`, which is added to the machine unless an
    /// existing install matches.
    fn pin_component(&mut self, component: Component, installation: Installation) {
        let request = installation.as_install().map(ComponentRequest::from_install);
        let Some(ComponentRequest::Pin(pin)) = request else { return };
        let installs = self.machine.list_installs(component).unwrap_or_default();
        if installs.iter().all(|&install| pin.match_install(install) != PinMatch::Match) {
            self.machine.add_installation(installation, &[]);
        }
        self.pins.insert_setting(Setting::Component(component, pin.into()));
    }

    /// Returns the target that the log identifies.
    pub fn get_target(&self) -> Option<&Target> {
        self.target.as_deref()
    }

    /// Returns whether the log identifies the install of `component` that the build used.
    pub fn is_pinned(&self, component: Component) -> bool {
        self.pins.contains_key(&SettingKey::Component(component))
    }

    /// Returns the problem that reproduces the logged build. `fallback_target` applies if the log
    /// identifies no target.
    pub fn build_problem<'a>(&'a self, fallback_target: Option<&'a Target>) -> Problem<'a> {
        let target = self
            .get_target()
            .or(fallback_target)
            .filter(|target| target.supports_os(self.machine.os))
            .unwrap_or(get_generic_target());
        Problem::new(&self.machine, target, Default::default()).with_settings(&self.pins)
    }
}

/// Returns a machine that has only the GPU and the build tools that `facts` describe.
fn build_unknown_machine(os: Os, facts: &[LogFact]) -> Machine {
    let mut machine = Machine::new(os);
    if let Some(fact) = find_fact(facts, LogFactKind::Gpu) {
        let mut gpu = Gpu {
            name: fact.value.clone(),
            driver_version: parse_fact(facts, LogFactKind::Driver),
            ..Gpu::default()
        };
        gpu.infer_missing_fields();
        machine.gpus = Some(vec![gpu]);
    }
    let cmake_version = parse_fact(facts, LogFactKind::Cmake);
    machine.tools = Some(vec![
        Tool { name: "cmake".into(), version: cmake_version, ..Tool::default() },
        Tool { name: "ninja".into(), ..Tool::default() },
    ]);
    machine
}

/// Returns the compiler whose fact has the most reliable source.
fn infer_compiler(facts: &[LogFact]) -> Option<Compiler> {
    let compiler_kinds = [
        (LogFactKind::Msvc, CompilerKind::Msvc),
        (LogFactKind::Gcc, CompilerKind::Gcc),
        (LogFactKind::Clang, CompilerKind::Clang),
    ];
    let (_, mut compiler) = compiler_kinds
        .into_iter()
        .filter_map(|(fact_kind, kind)| {
            let fact = find_fact(facts, fact_kind)?;
            let version = Some(fact.value.parse().ok()?);
            Some((fact.source, Compiler { kind, version, ..Compiler::default() }))
        })
        .min_by_key(|(source, _)| *source)?;
    compiler.normalize_msvc_version();
    Some(compiler)
}

fn infer_cuda(facts: &[LogFact]) -> Option<Cuda> {
    let version: Version = parse_fact(facts, LogFactKind::Cuda)?;
    Some(Cuda {
        version: Some(version.truncate_parts(2)),
        // 12.4.131 is an nvcc build number, whereas 12.4.1 is a toolkit update.
        nvcc_version: (version.get_patch() >= 10).then_some(version),
        ..Cuda::default()
    })
}
