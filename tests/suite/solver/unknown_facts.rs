//! Property: for a fixed selection, making one fact unknown removes only the errors of the rules
//! that read that fact.

use proptest::prelude::*;
use proptest::sample::select;
use toolfit::base::CudaArch;
use toolfit::component::Component;
use toolfit::machine::Machine;
use toolfit::model::{Finding, Problem, Selection};
use toolfit::rule_id::RuleId::{self, *};
use toolfit::rules::{check_selection, resolve_architectures};

use crate::support::{build_problem, create_proptest_config, parse_machine};

const LINUX_COMPILERS: &[&str] = &[
    "kind = 'gcc', version = '9.5.0', glibc = '2.28'",
    "kind = 'gcc', version = '14.2.0', glibc = '2.41'",
    "kind = 'clang', version = '21.1.0', glibc = '2.36', libstdcxx = '16.1.0'",
];
const WINDOWS_COMPILERS: &[&str] = &[
    "kind = 'msvc', version = '14.0'",
    "kind = 'msvc', version = '14.44.35207'",
    "kind = 'gcc', version = '13.2.0', triple = 'x86_64-w64-mingw32'",
];

/// The alternatives for the only entry of each list of the machine file.
const LIST_ENTRIES: [(&str, &[&str]); 7] = [
    (
        "cuda",
        &[
            "version = '8.0'",
            "version = '11.8', vs_integration = [], lacks = ['msbuild']",
            "version = '12.4', path = '/opt/$cuda'",
            "version = '12.9', path = '/opt/cuda'",
            "version = '13.2', limits = { max_gcc = '13', min_msvc = 1920 }",
        ],
    ),
    (
        "cudnn",
        &[
            "version = '7.6.5'",
            "version = '8.9.7', cuda = '11', glibc = '2.34'",
            "version = '9.10.2', cuda = '12', runtime_version = '8.9.7'",
            "version = '9.29.0', cuda = '12'",
            "version = '9.29.0', cuda = '13', lacks = ['library']",
        ],
    ),
    (
        "gpu",
        &[
            "compute = '3.5', driver = '470.57'",
            "compute = '6.1', driver = '550.120'",
            "compute = '12.0', driver = '581.57'",
        ],
    ),
    ("blas", &["kind = 'openblas', glibc = '2.34'", "kind = 'blis', bits = 32"]),
    (
        "python",
        &[
            "version = '3.5.4', bits = 32",
            "version = '3.12.4', numpy = '2.4.0', packages = {}",
            "version = '3.12.4', externally_managed = true",
        ],
    ),
    ("opencl", &["kind = 'khronos', glibc = '2.34'", "kind = 'intel', lacks = ['library']"]),
    ("tool", &["name = 'cmake', version = '3.5.1'", "name = 'cmake', version = '4.5.2'"]),
];
const PROJECTS: &[&str] = &[
    "is_present = true",
    "is_present = true, path = '/src/$work'",
    "is_present = true, missing = { 'the modules of opencv_contrib' = '../opencv_contrib' }",
];

/// A fact of the machine file that the test makes unknown.
struct Fact {
    name: &'static str,
    make_unknown: fn(&mut Machine),
    /// The rules whose errors cannot be established without the fact.
    dependent_rules: &'static [RuleId],
}

#[rustfmt::skip]
const FACTS: &[Fact] = &[
    Fact {
        name: "compiler version",
        make_unknown: |machine| get_only_entry(&mut machine.compilers).version = None,
        // The version of MSVC also determines the Visual Studio and the prebuilt dependencies.
        dependent_rules: &[
            CompilerTooOld, CompilerTooNew, HostGcc, HostClang, HostMsvc, StlMinimumCuda,
            LibstdcxxTooNew, NoPrebuiltDependencies, CmakeTooOldForGenerator,
            CmakeRemovedGenerator, VsIntegration,
        ],
    },
    Fact {
        name: "compiler glibc",
        make_unknown: |machine| get_only_entry(&mut machine.compilers).glibc = None,
        dependent_rules: &[GlibcTooNew, SysrootGlibc],
    },
    Fact {
        name: "compiler libstdc++",
        make_unknown: |machine| get_only_entry(&mut machine.compilers).libstdcxx = None,
        dependent_rules: &[LibstdcxxTooNew],
    },
    Fact {
        name: "CUDA version",
        make_unknown: |machine| get_only_entry(&mut machine.cuda_installs).version = None,
        dependent_rules: &[
            CudaTooOld, CudaTooNew, HostGcc, HostClang, HostMsvc, StlMinimumCuda, GlibcTooNew,
            LibstdcxxTooNew, ArchTooOld, ArchTooNew, DriverTooOld, DriverTooOldForPtx,
            CudnnCudaMismatch,
        ],
    },
    Fact {
        name: "CUDA path",
        make_unknown: |machine| get_only_entry(&mut machine.cuda_installs).path = None,
        dependent_rules: &[UnsupportedPath],
    },
    Fact {
        name: "list of CUDA toolkits",
        make_unknown: |machine| machine.cuda_installs = None,
        dependent_rules: &[
            CudaTooOld, CudaTooNew, HostGcc, HostClang, HostMsvc, StlMinimumCuda, GlibcTooNew,
            LibstdcxxTooNew, ArchTooOld, ArchTooNew, DriverTooOld, DriverTooOldForPtx,
            CudnnCudaMismatch, UnsupportedPath, VsIntegration,
        ],
    },
    Fact {
        name: "cuDNN version",
        make_unknown: |machine| get_only_entry(&mut machine.cudnn_installs).version = None,
        dependent_rules: &[
            CudnnTooOld, CudnnTooNew, CudnnMixed, CudnnCudaMismatch, CudnnGpuMismatch,
        ],
    },
    Fact {
        name: "CUDA version of cuDNN",
        make_unknown: |machine| get_only_entry(&mut machine.cudnn_installs).cuda_version = None,
        dependent_rules: &[CudnnCudaMismatch],
    },
    Fact {
        name: "compute capability",
        make_unknown: |machine| get_only_entry(&mut machine.gpus).compute_capability = None,
        dependent_rules: &[NoKernelImage, DriverTooOldForPtx, CudnnGpuMismatch],
    },
    Fact {
        name: "driver version",
        make_unknown: |machine| get_only_entry(&mut machine.gpus).driver_version = None,
        dependent_rules: &[DriverTooOld, DriverTooOldForPtx],
    },
    Fact {
        name: "BLAS glibc",
        make_unknown: |machine| get_only_entry(&mut machine.blas_installs).glibc = None,
        dependent_rules: &[SysrootGlibc],
    },
    Fact {
        name: "Python version",
        make_unknown: |machine| get_only_entry(&mut machine.python_installs).version = None,
        dependent_rules: &[PythonVersion, NoPrebuiltDependencies],
    },
    Fact {
        name: "Python packages",
        make_unknown: |machine| get_only_entry(&mut machine.python_installs).packages = None,
        dependent_rules: &[PythonPackages],
    },
    Fact {
        name: "CMake version",
        make_unknown: |machine| get_only_entry(&mut machine.tools).version = None,
        dependent_rules: &[CmakeTooOldForProject, CmakeTooOldForGenerator, CmakeRemovedGenerator],
    },
    Fact {
        name: "list of tools",
        make_unknown: |machine| machine.tools = None,
        dependent_rules: &[
            CmakeTooOldForProject, CmakeTooOldForGenerator, CmakeRemovedGenerator, NoGenerator,
        ],
    },
];

fn get_only_entry<T>(list: &mut Option<Vec<T>>) -> &mut T {
    &mut list.as_mut().unwrap()[0]
}

#[derive(Debug)]
struct Case {
    machine: String,
    target: &'static str,
    arch_setting: &'static str,
    generator_setting: &'static str,
}

fn generate_case() -> impl Strategy<Value = Case> {
    let generate_list = |name: &'static str, entries: &'static [&str]| {
        select(entries).prop_map(move |entry| format!("{name} = [{{ {entry} }}]\n"))
    };
    let systems =
        [("linux", LINUX_COMPILERS, "caffe"), ("windows", WINDOWS_COMPILERS, "caffe-windows")];
    select(systems.to_vec()).prop_flat_map(move |(os, compilers, caffe_target)| {
        let machine = (
            generate_list("compiler", compilers),
            LIST_ENTRIES.map(|(name, entries)| generate_list(name, entries)),
            select(PROJECTS),
        )
            .prop_map(move |(compiler, lists, project)| {
                format!("os = '{os}'\ncheckout = {{ {project} }}\n{compiler}{}", lists.concat())
            });
        (
            machine,
            select(vec!["cmake", "darknet", "opencv", "pytorch", caffe_target]),
            select(vec!["arch=auto", "arch=20", "arch=50+ptx", "arch=86", "arch=90a"]),
            select(vec!["generator=ninja", "generator=visual-studio"]),
        )
            .prop_map(|(machine, target, arch_setting, generator_setting)| Case {
                machine,
                target,
                arch_setting,
                generator_setting,
            })
    })
}

impl Case {
    fn build_problem<'a>(&self, machine: &'a Machine) -> Problem<'a> {
        let settings = ["cuda=on", "cudnn=on", self.arch_setting, self.generator_setting];
        build_problem(machine, self.target, &settings)
    }
}

/// Returns the errors of the selection that has `arch` and the only entry of each list.
fn list_errors(problem: &Problem, arch: &[CudaArch]) -> Vec<Finding> {
    let mut selection = Selection {
        arch: arch.to_vec(),
        generator: problem.settings.generator.unwrap(),
        cmake: problem.machine.find_tools("cmake").next(),
        ..Selection::default()
    };
    for &component in Component::ALL {
        selection.select_install(problem.machine, component, Some(0));
    }
    check_selection(problem, &selection).into_iter().filter(Finding::is_error).collect()
}

proptest! {
    #![proptest_config(create_proptest_config(200))]

    #[test]
    fn unknown_fact_removes_only_dependent_errors(case in generate_case()) {
        let machine = parse_machine(&case.machine);
        let problem = case.build_problem(&machine);
        let arch = resolve_architectures(&problem, machine.cuda_installs.iter().flatten().next());
        let errors_before = list_errors(&problem, &arch);
        for fact in FACTS {
            let mut changed_machine = machine.clone();
            (fact.make_unknown)(&mut changed_machine);
            let errors_after = list_errors(&case.build_problem(&changed_machine), &arch);
            for error in &errors_before {
                prop_assert!(
                    fact.dependent_rules.contains(&error.rule)
                        || errors_after.iter().any(|other| other.has_same_key(error)),
                    "an unknown {} removes {}: {}", fact.name, error.rule, error.message
                );
            }
        }
    }
}
