//! Checks the BLAS library against the project and the compiler.

use std::ops::ControlFlow::Continue;

use itertools::Itertools;

use super::availability::check_completeness;
use super::collector::{FindingCollector, RuleFlow};
use super::linking::check_link_compatibility;
use crate::component::{Blas, BlasKind, Component, Install, RequirementLevel};
use crate::model::{FindingSubject, Selection};
use crate::rule_id::{RuleId, Severity};
use crate::settings::{ComponentRequest, Pin};

const BLAS_SUBJECTS: &[FindingSubject] = &[FindingSubject::BLAS];

pub fn check_blas(collector: &mut FindingCollector, selection: &Selection) -> RuleFlow {
    let Some(blas) = selection.blas else { return Continue(()) };
    check_completeness(collector, RuleId::BlasIncomplete, FindingSubject::BLAS, blas)?;
    check_blas_kind(collector, blas)?;
    check_lapack(collector, blas)?;
    check_integer_size(collector, blas)?;
    let include_dir = blas.include_dir.as_ref();
    check_link_compatibility(collector, selection, FindingSubject::BLAS, blas, include_dir)
}

fn check_blas_kind(collector: &mut FindingCollector, blas: &Blas) -> RuleFlow {
    let problem = collector.problem;
    let supported_kinds = &problem.target.blas_kinds;
    if supported_kinds.is_empty() || supported_kinds.contains(&blas.kind) {
        return Continue(());
    }
    collector.add_error(RuleId::BlasKind, BLAS_SUBJECTS, || {
        format!(
            "{} does not support {}. Supported BLAS libraries: {}.",
            problem.format_capitalized_title(),
            blas.format_with_path(),
            supported_kinds.iter().map(|kind| kind.get_display_name()).join(", ")
        )
    })
}

fn check_lapack(collector: &mut FindingCollector, blas: &Blas) -> RuleFlow {
    let problem = collector.problem;
    // ATLAS provides LAPACK in a separate library.
    let is_lapack_missing = blas.has_lapack == Some(false) && blas.kind != BlasKind::Atlas;
    if is_lapack_missing
        && let Some(level) = problem.get_project().and_then(|project| project.lapack)
    {
        let severity = Severity::from_confirmed(level == RequirementLevel::Required);
        collector.add_finding(severity, RuleId::NoLapack, BLAS_SUBJECTS, || {
            format!(
                "CMakeLists.txt uses LAPACK, which {} does not provide.",
                blas.format_with_path()
            )
        })?;
    }
    let is_lapacke_missing = problem.machine.is_detected && blas.lapacke_include_dir.is_none();
    // Accelerate has its own C interface to LAPACK.
    if problem.target.needs_lapacke
        && blas.kind != BlasKind::Accelerate
        && (is_lapack_missing || is_lapacke_missing)
    {
        collector.add_error(RuleId::NoLapack, BLAS_SUBJECTS, || {
            let missing =
                if is_lapack_missing { "LAPACK" } else { "lapacke.h (Debian: liblapacke-dev)" };
            format!(
                "{} would be built without LAPACK: {} does not provide {missing}.",
                problem.format_capitalized_title(),
                blas.format_with_path()
            )
        })?;
    }
    Continue(())
}

fn check_integer_size(collector: &mut FindingCollector, blas: &Blas) -> RuleFlow {
    let problem = collector.problem;
    match blas.is_ilp64 {
        Some(false) if problem.target.needs_ilp64 => {
            collector.add_error(RuleId::BlasIntegerSize, BLAS_SUBJECTS, || {
                format!(
                    "{} requires 64-bit BLAS integers (ILP64), but {} uses 32-bit integers (LP64).",
                    problem.format_capitalized_title(),
                    blas.format_with_path()
                )
            })
        }
        Some(true) if !problem.target.needs_ilp64 => {
            // A pin by path shows that the user selected this library deliberately.
            let severity = match problem.settings.get_request(Component::Blas) {
                ComponentRequest::Pin(Pin::Path(_)) => Severity::Note,
                _ => Severity::Warning,
            };
            collector.add_finding(severity, RuleId::BlasIntegerSize, BLAS_SUBJECTS, || {
                format!(
                    "{} uses 64-bit integers (ILP64). Most projects pass 32-bit integers (LP64) \
                     and would compute wrong results.",
                    blas.format_with_path()
                )
            })
        }
        _ => Continue(()),
    }
}
