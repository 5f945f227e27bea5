//! Property tests of the solver, its fixes and its install plans.

mod unknown_facts;

use std::borrow::Cow;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use toolfit::advise::{apply_install_steps, solve_with_fixes};
use toolfit::component::Component;
use toolfit::model::{Finding, Problem, Selection, Verdict};
use toolfit::rules::SolverSlot;
use toolfit::settings::{ComponentRequest, PinMatch, Setting, SettingKey};
use toolfit::solve::{
    SelectionCost, SlotOption, find_best_selection, list_slot_options, solve_problem,
};

use crate::support::{build_problem, create_proptest_config, parse_machine};

const LINUX_COMPILERS: &[&str] = &[
    "{ kind = 'gcc', version = '9.5.0', glibc = '2.28' }",
    "{ kind = 'gcc', version = '12.2.0', glibc = '2.36', found = ['first on PATH'] }",
    "{ kind = 'gcc', version = '14.2.0', glibc = '2.41' }",
    "{ kind = 'gcc', version = '15.2.0', glibc = '2.39', found = ['variable CXX'] }",
    "{ kind = 'clang', version = '20.1.8', libstdcxx = '16.1.0' }",
];
const WINDOWS_COMPILERS: &[&str] = &[
    "{ kind = 'msvc', version = '14.0' }",
    "{ kind = 'msvc', version = '14.29.30133' }",
    "{ kind = 'msvc', version = '14.44.35207', found = ['first on PATH'] }",
    "{ kind = 'msvc', version = '14.51.36014' }",
    "{ kind = 'gcc', version = '13.2.0', triple = 'x86_64-w64-mingw32' }",
];
const INSTALL_LISTS: [(&str, &[&str]); 7] = [
    (
        "cuda",
        &[
            "{ version = '8.0' }",
            "{ version = '11.8', vs_integration = [], lacks = ['msbuild'] }",
            "{ version = '12.4', found = ['variable CUDA_PATH'] }",
            "{ version = '12.9', lacks = ['cublas'] }",
            "{ version = '13.2' }",
        ],
    ),
    (
        "cudnn",
        &[
            "{ version = '7.6.5' }",
            "{ version = '8.9.7', cuda = '11' }",
            "{ version = '9.10.2', cuda = '12' }",
            "{ version = '9.29.0', cuda = '13' }",
        ],
    ),
    (
        "gpu",
        &[
            "{ name = 'GeForce GTX 1080', driver = '470.57' }",
            "{ name = 'GeForce RTX 3080', driver = '535.10' }",
            "{ name = 'GeForce RTX 5090', driver = '581.57' }",
            "{ name = 'Radeon RX 7900' }",
        ],
    ),
    (
        "blas",
        &[
            "{ kind = 'openblas', version = '0.3.21', glibc = '2.34' }",
            "{ kind = 'mkl', version = '2025.2', ilp64 = true }",
            "{ kind = 'blis', bits = 32 }",
        ],
    ),
    (
        "python",
        &["{ version = '3.5.4' }", "{ version = '3.8.10', bits = 32 }", "{ version = '3.12.4' }"],
    ),
    (
        "opencl",
        &["{ kind = 'khronos', glibc = '2.34' }", "{ kind = 'intel', lacks = ['library'] }"],
    ),
    (
        "tool",
        &[
            "{ name = 'cmake', version = '3.11.4' }",
            "{ name = 'cmake', version = '4.5.2' }",
            "{ name = 'ninja', version = '1.12.1' }",
        ],
    ),
];
const SETTINGS: &[&str] = &[
    "compiler=gcc",
    "cuda=on",
    "cuda=12",
    "cuda=off",
    "cudnn=on",
    "cudnn=9",
    "arch=61",
    "arch=120",
    "arch=all",
    "blas=on",
    "python=3.8",
    "opencl=on",
    "generator=visual-studio",
    "run_on=elsewhere",
];

#[derive(Debug)]
struct Case {
    machine: String,
    target: &'static str,
    settings: Vec<&'static str>,
}

fn generate_case() -> impl Strategy<Value = Case> {
    let generate_list = |name: &'static str, entries: &'static [&str]| {
        let subset = subsequence(entries, 0..=entries.len().min(3));
        subset.prop_map(move |entries| format!("{name} = [{}]\n", entries.join(", ")))
    };
    let systems =
        [("linux", LINUX_COMPILERS, "caffe"), ("windows", WINDOWS_COMPILERS, "caffe-windows")];
    select(systems.to_vec()).prop_flat_map(move |(os, compilers, caffe_target)| {
        let lists = (
            generate_list("compiler", compilers),
            INSTALL_LISTS.map(|(name, entries)| generate_list(name, entries)),
        );
        let targets = select(vec!["cmake", "cmake", "darknet", caffe_target]);
        (lists, targets, subsequence(SETTINGS, 0..=3)).prop_map(
            move |((compiler_list, other_lists), target, settings)| Case {
                machine: format!("os = '{os}'\n{compiler_list}{}", other_lists.concat()),
                target,
                settings,
            },
        )
    })
}

/// Returns the minimum cost over all assignments of `slots`, checking each complete selection.
fn find_minimum_cost<'a>(
    problem: &Problem<'a>,
    slots: &[SolverSlot],
    selection: &Selection<'a>,
) -> SelectionCost {
    let Some((&slot, remaining_slots)) = slots.split_first() else {
        let costs = SolverSlot::list_slots()
            .map(|slot| SelectionCost::from_rules(problem, slot, selection));
        return costs.fold(SelectionCost::default(), |sum, cost| sum + cost);
    };
    let compute_cost = |option: &SlotOption<'a>| {
        let mut selection = selection.clone();
        option.apply_to_selection(problem, &mut selection);
        option.cost + find_minimum_cost(problem, remaining_slots, &selection)
    };
    list_slot_options(problem, slot).iter().map(compute_cost).min().unwrap()
}

proptest! {
    #![proptest_config(create_proptest_config(200))]

    #[test]
    fn solver_matches_brute_force(case in generate_case()) {
        let machine = parse_machine(&case.machine);
        let problem = build_problem(&machine, case.target, &case.settings);
        let slots: Vec<SolverSlot> = SolverSlot::list_slots().collect();
        let expected = find_minimum_cost(&problem, &slots, &Selection::default());
        prop_assert_eq!(find_best_selection(&problem).cost, expected);
    }

    #[test]
    fn pin_is_satisfied_or_reported_as_error(case in generate_case()) {
        let machine = parse_machine(&case.machine);
        let problem = build_problem(&machine, case.target, &case.settings);
        let solution = solve_problem(&problem);
        for &component in Component::ALL {
            let has_error = solution.findings.iter().any(Finding::is_error);
            match (problem.settings.get_request(component), solution.selection.get_install(component)) {
                (ComponentRequest::Pin(pin), Some(selected)) => prop_assert_ne!(pin.match_install(selected), PinMatch::Mismatch),
                (ComponentRequest::Pin(_) | ComponentRequest::On, None) => prop_assert!(has_error, "{component}"),
                (ComponentRequest::Off, selected) => prop_assert!(selected.is_none()),
                _ => {}
            }
        }
    }

    #[test]
    fn install_order_does_not_affect_selection(case in generate_case()) {
        let machine = parse_machine(&case.machine);
        let mut reversed = machine.clone();
        reversed.compilers.get_or_insert_default().reverse();
        reversed.cuda_installs.get_or_insert_default().reverse();
        reversed.cudnn_installs.get_or_insert_default().reverse();
        reversed.tools.get_or_insert_default().reverse();
        let expected = solve_problem(&build_problem(&machine, case.target, &case.settings)).selection;
        let actual = solve_problem(&build_problem(&reversed, case.target, &case.settings)).selection;
        prop_assert_eq!(actual, expected);
    }

    #[test]
    fn every_fix_removes_its_finding_and_adds_no_error(case in generate_case()) {
        let machine = parse_machine(&case.machine);
        let before = solve_with_fixes(&build_problem(&machine, case.target, &case.settings)).findings;
        for (finding, fix) in before.iter().flat_map(|finding| finding.fixes.iter().map(move |fix| (finding, fix))) {
            // Apply the installs, then the original settings followed by those of the fix.
            let repaired = apply_install_steps(&machine, &fix.install_steps);
            let original = case.settings.iter().map(ToString::to_string);
            let added = fix.settings.to_raw().into_iter().map(|(key, value)| format!("{key}={value}"));
            let settings: Vec<String> = original.chain(added).collect();
            for after in solve_problem(&build_problem(&repaired, case.target, &settings)).findings {
                let was_error = before.iter().any(|old| old.is_error() && old.has_same_key(&after));
                prop_assert!(!(after.is_error_or_warning() && after.has_same_key(finding)), "{fix:?} does not remove {after:?}");
                prop_assert!(was_error || !after.is_error(), "{fix:?} adds {after:?}");
            }
        }
    }

    #[test]
    fn conflict_set_is_minimal(case in generate_case()) {
        let machine = parse_machine(&case.machine);
        let original = build_problem(&machine, case.target, &case.settings);
        let conflict = solve_with_fixes(&original).conflicting_settings;
        let fails_with_only = |is_pinned: &dyn Fn(&SettingKey) -> bool| {
            let mut settings = original.settings.clone().into_owned();
            for key in original.settings.get_pinned_settings().to_raw().into_keys().filter(|key| !is_pinned(key)) {
                settings.apply_setting(Setting::parse_value(&key, "auto").unwrap());
            }
            find_best_selection(&Problem { settings: Cow::Owned(settings), ..original.clone() }).cost.error_count > 0
        };
        for removed_key in conflict.iter_keys() {
            prop_assert!(fails_with_only(&|key| conflict.contains_key(key)));
            prop_assert!(!fails_with_only(&|key| conflict.contains_key(key) && key != removed_key));
        }
    }
}

#[test]
fn machine_without_tools_passes_after_install_plan() {
    let systems = [
        ("os = 'windows'", ["cmake", "darknet", "llama-cpp"]),
        ("os = 'linux'\ndistribution = 'ubuntu 24.04'", ["cmake", "darknet", "caffe"]),
        ("os = 'linux'\ndistribution = 'debian 13'", ["cmake", "darknet", "llama-cpp"]),
        ("os = 'linux'\ndistribution = 'rocky 9.4'", ["cmake", "darknet", "caffe"]),
    ];
    let gpus = ["Tesla K80", "GeForce GTX 1060", "GeForce RTX 5070", "B200"];
    let lists = ["compiler", "cuda", "cudnn", "blas", "python", "opencl", "tool", "library"];
    let empty_lists = lists.map(|list| format!("{list} = []\n")).concat();
    for ((system, targets), gpu) in systems.iter().flat_map(|system| gpus.map(|gpu| (system, gpu)))
    {
        for target in targets {
            let text =
                format!("{system}\n{empty_lists}gpu = [{{ name = '{gpu}', no_driver = true }}]");
            let initial = parse_machine(&text);
            let steps =
                solve_with_fixes(&build_problem(&initial, target, &["cuda=auto"])).install_plan;
            let names: Vec<&str> = steps.iter().map(|step| step.name.as_str()).collect();
            let context = format!("{system}, {gpu}, {target}: {names:?}");
            assert!(
                steps.is_sorted_by_key(|step| step.get_subject()) || *target == "caffe",
                "{context}"
            );
            assert!(
                names.first().is_some_and(|name| name.starts_with("NVIDIA driver")),
                "{context}"
            );

            let updated = apply_install_steps(&initial, &steps);
            let report = solve_with_fixes(&build_problem(&updated, target, &["cuda=auto"]));
            assert_eq!(report.verdict, Verdict::Pass, "{context}: {:#?}", report.findings);
            assert!(report.selection.cuda.is_some(), "{context}");
        }
    }
}
