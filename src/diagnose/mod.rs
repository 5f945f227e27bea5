//! Diagnoses a build log, a bug report, a CMake cache or a project file.
//!
//! [`LogScanner`] streams the input through one automaton that contains two kinds of patterns. A
//! *signature* identifies the cause of a failure. A *fact pattern* extracts a property of the
//! machine that produced the log, such as its CUDA version. [`diagnose_log`] turns the signature
//! matches into findings, and runs the rules on the inferred machine to predict further failures.

mod analyze;
mod arch;
mod context;
mod fact;
mod fact_inference;
mod fact_value;
mod fixes;
mod index;
mod inferred_machine;
mod normalize;
mod pattern_match;
mod patterns;
mod predictions;
mod property_sheet;
mod scan_result;
mod scanner;
mod signature_findings;

pub use self::analyze::{Diagnosis, diagnose_log};
pub use self::context::DiagnosisContext;
pub use self::fact::{LogFact, LogFactKind};
pub use self::fact_inference::infer_facts;
pub use self::fact_value::parse_architectures;
pub use self::fixes::suggest_fixes;
pub use self::index::list_pattern_literals;
pub use self::scan_result::ScanResult;
pub use self::scanner::LogScanner;
