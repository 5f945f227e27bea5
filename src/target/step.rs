//! Optional steps that a target adds to the build script.

use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Condition;
use super::template::Template;
use crate::base::ParseError;
use crate::settings::OptionalStep;

/// A validated `step` entry.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "RawExtraStep")]
pub struct ExtraStep {
    /// Contains only ASCII letters and spaces, so scripts can use it unescaped.
    pub name: String,
    pub optional_step: OptionalStep,
    pub runs_before_build: bool,
    pub action: StepAction,
    pub condition: Condition,
}

/// The command of an [`ExtraStep`]. `working_directory` is relative to the source directory.
#[derive(Debug, Clone)]
pub enum StepAction {
    BuildTarget(String),
    RunCmake { args: Vec<Template>, working_directory: String },
    RunPython { args: Vec<Template>, working_directory: String },
}

/// An optional step of the script. It has exactly one of `target`, `cmake` and `python`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ExtraStep")]
pub(super) struct RawExtraStep {
    name: String,
    /// The setting that enables the step.
    #[serde(rename = "switch")]
    optional_step: OptionalStep,
    #[serde(rename = "before_build", default)]
    runs_before_build: bool,
    /// The CMake target to build.
    #[serde(rename = "target")]
    build_target: Option<String>,
    /// The arguments for CMake.
    #[serde(rename = "cmake")]
    cmake_args: Option<Vec<Template>>,
    /// The arguments for the selected Python interpreter.
    #[serde(rename = "python")]
    python_args: Option<Vec<Template>>,
    /// The working directory for `cmake` or `python`, relative to the source directory.
    #[serde(rename = "folder", default)]
    working_directory: String,
    #[serde(rename = "when", default)]
    condition: Condition,
}

impl TryFrom<RawExtraStep> for ExtraStep {
    type Error = ParseError;

    fn try_from(raw: RawExtraStep) -> Result<Self, ParseError> {
        let RawExtraStep {
            name,
            optional_step,
            runs_before_build,
            working_directory,
            condition,
            ..
        } = raw;
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b' ') {
            return Err(ParseError(format!(
                "invalid step name `{name}`: expected ASCII letters and spaces"
            )));
        }
        let action = match (raw.build_target, raw.cmake_args, raw.python_args) {
            (Some(target), None, None) => StepAction::BuildTarget(target),
            (None, Some(args), None) => StepAction::RunCmake { args, working_directory },
            (None, None, Some(args)) => StepAction::RunPython { args, working_directory },
            _ => {
                return Err(ParseError(format!(
                    "step `{name}` must have exactly one of `target`, `cmake` and `python`"
                )));
            }
        };
        Ok(Self { name, optional_step, runs_before_build, action, condition })
    }
}
