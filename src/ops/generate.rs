//! `toolfit generate`, and the previews of its files.

use serde::Serialize;

use super::error::CommandError;
use super::evaluation::Evaluation;
use crate::advise::CheckReport;
use crate::base::{HostPath, InputError};
use crate::emit::{
    GeneratedFile, UnrepresentableValue, build_cmake_presets, render_files,
    render_retargeted_project,
};
use crate::layout::{
    ACTIVE_PRESET_FILE, BUILD_ROOT_DIR, GITIGNORE_FILE, STATE_DIR, format_cmake_preset_name,
    get_lockfile_path,
};
use crate::model::Verdict;
use crate::plan::{Plan, RelocatableSegment};
use crate::session::Session;
use crate::storage::{BuildDirectory, FileChange, GeneratedOutput, Lockfile, Storage, WriteReport};
use crate::target::BuildSystem;

#[derive(Debug, Clone, Copy)]
pub enum GenerateMode {
    /// With `should_overwrite`, a file that the user wrote or modified is backed up and overwritten.
    Write {
        should_overwrite: bool,
    },
    DryRun,
    PrintScript,
}

pub enum GenerateOutcome {
    /// The verdict is `fail`, so nothing was generated.
    Skipped,
    Written(WriteReport),
    DryRun(Vec<FileChange>),
    Script(String),
}

#[derive(Serialize)]
pub struct GenerateReport<'a> {
    #[serde(flatten)]
    pub check_report: &'a CheckReport<'a>,
    #[serde(flatten)]
    pub outcome: GenerateOutcome,
}

impl Serialize for GenerateOutcome {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Default, Serialize)]
        struct Fields<'a> {
            written: &'a [String],
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            backups: &'a [String],
            #[serde(skip_serializing_if = "Option::is_none")]
            diff: Option<String>,
        }
        let mut fields = Fields::default();
        match self {
            Self::Written(report) => {
                fields.written = &report.files;
                fields.backups = &report.backup_paths;
            }
            Self::DryRun(changes) => {
                fields.diff = Some(changes.iter().map(FileChange::format_diff).collect());
            }
            Self::Skipped | Self::Script(_) => {}
        }
        fields.serialize(serializer)
    }
}

/// Checks the selection and, unless the verdict is `fail`, generates its files.
pub fn generate_files<'a>(
    evaluation: &'a Evaluation,
    mode: GenerateMode,
) -> Result<GenerateReport<'a>, CommandError> {
    let session = evaluation.session;
    if matches!(mode, GenerateMode::Write { .. }) && !session.has_project() {
        let message = "no CMakeLists.txt was found. Pass the source directory with --source, or \
                       pass --target";
        return Err(InputError::new(&session.workspace.source_dir, message).into());
    }
    let check_report = evaluation.get_check_report();
    let outcome = match mode {
        _ if check_report.verdict == Verdict::Fail => GenerateOutcome::Skipped,
        GenerateMode::Write { should_overwrite } => {
            GenerateOutcome::Written(write_files(evaluation, should_overwrite)?)
        }
        GenerateMode::DryRun => GenerateOutcome::DryRun(preview_file_changes(evaluation)?),
        GenerateMode::PrintScript => {
            let script = build_output(evaluation)?.checksummed_files.into_iter().next();
            GenerateOutcome::Script(script.map(|script| script.contents).unwrap_or_default())
        }
    };
    Ok(GenerateReport { check_report, outcome })
}

pub(super) fn write_files(
    evaluation: &Evaluation,
    should_overwrite: bool,
) -> Result<WriteReport, CommandError> {
    let output = build_output(evaluation)?;
    Ok(evaluation.session.workspace.storage.write_output(&output, should_overwrite)?)
}

/// Returns the changes that writing would make.
pub fn preview_file_changes(evaluation: &Evaluation) -> Result<Vec<FileChange>, CommandError> {
    Ok(evaluation.session.workspace.storage.preview_changes(&build_output(evaluation)?)?)
}

/// Returns the build script as a new file, even if the verdict is `fail`.
pub fn preview_script(evaluation: &Evaluation) -> Option<FileChange> {
    let files = render_files(&evaluation.plan_script(evaluation.get_solution())).ok()?;
    files.first().map(|script| FileChange::new(&script.path, None, &script.contents))
}

fn build_output(evaluation: &Evaluation) -> Result<GeneratedOutput, CommandError> {
    let Session { workspace, machine_source, configuration } = evaluation.session;
    if machine_source.is_detection() && workspace.source_dir.as_str().contains(';') {
        return Err(CommandError::from(UnrepresentableValue {
            subject: "A build of this source directory".into(),
            value: workspace.source_dir.to_string(),
            reason: "CMake would split the path at the semicolon",
        }));
    }
    let CheckReport { selection, findings, .. } = evaluation.get_check_report();
    let name = &configuration.preset.name;
    let plan = Plan::new(&evaluation.problem, selection, findings, name);
    let lockfile = Lockfile::new(
        &evaluation.problem,
        selection,
        &workspace.source_dir,
        machine_source.get_file_name(),
        configuration.get_overrides(),
        &configuration.preset,
    );
    let mut checksummed_files = render_files(&plan)?;
    checksummed_files.extend(generate_retargeted_project(&workspace.storage, &plan)?);
    checksummed_files.push(GeneratedFile::new(get_lockfile_path(name), lockfile.to_toml()?));

    let mut create_only_files = vec![create_gitignore_file(STATE_DIR)];
    if !plan.is_custom_build_dir {
        create_only_files.push(create_gitignore_file(BUILD_ROOT_DIR));
    }
    let previous_lockfile = workspace.storage.load_lockfile(name).ok().flatten();
    Ok(GeneratedOutput {
        os: plan.os,
        previous_os: previous_lockfile.map(|lockfile| lockfile.os),
        checksummed_files,
        plain_files: vec![GeneratedFile::new(ACTIVE_PRESET_FILE, format!("{name}\n"))],
        create_only_files,
        cmake_preset_name: format_cmake_preset_name(name),
        cmake_presets: plan.has_cmake_presets.then(|| build_cmake_presets(&plan)),
        build_directory: find_build_directory(evaluation.session, &plan),
    })
}

fn create_gitignore_file(directory: &str) -> GeneratedFile {
    GeneratedFile::new(format!("{directory}/{GITIGNORE_FILE}"), "*\n")
}

/// Returns `None` if the build directory is an absolute path on another machine.
fn find_build_directory(session: &Session, plan: &Plan) -> Option<BuildDirectory> {
    let path = match plan.build_dir.0.as_slice() {
        [RelocatableSegment::SourceRelative(relative)] => {
            session.workspace.source_dir.join_path(relative)
        }
        _ if session.machine_source.is_detection() => {
            HostPath::new(&plan.build_dir.to_plain_string())
        }
        _ => return None,
    };
    Some(BuildDirectory {
        path,
        is_custom: plan.is_custom_build_dir,
        // The scripts of other build systems clear the cache when they run, so switching the
        // selection and back without building causes no rebuild.
        expected_stamp: (plan.build_system == BuildSystem::Cmake).then(|| plan.stamp.clone()),
    })
}

/// Generates the retargeted copy of the project's `.vcxproj` file, if `plan` needs one.
fn generate_retargeted_project(
    storage: &Storage,
    plan: &Plan,
) -> Result<Option<GeneratedFile>, InputError> {
    let Some(project) = &plan.retargeted_project else { return Ok(None) };
    let Some(original) = storage.read_source_document(&project.original_path)? else {
        return Ok(None);
    };
    let file = render_retargeted_project(plan, project, &original.text);
    file.map(Some).map_err(|error| InputError::new(&original.name, error))
}
