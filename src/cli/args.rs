//! The commands and options. clap turns the doc comments into `--help` and the man pages.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};
use clap_complete::Shell;

use crate::base::PresetName;
use crate::rules::MatrixAxis;
use crate::schema::SchemaKind;
use crate::session::SessionOptions;

/// Detects your compilers, CUDA, cuDNN, BLAS, Python and OpenCL, selects a compatible set, and
/// generates the build script.
///
/// Without a command, toolfit opens the wizard.
#[derive(Debug, Parser)]
#[command(name = "toolfit", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
#[command(
    after_help = "Exit codes: 0 success, 1 a failed check or build, 2 invalid usage or input, \
                  130 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<CliCommand>,
    #[command(flatten)]
    pub session: SessionArgs,
    #[command(flatten)]
    pub display: DisplayArgs,
}

#[derive(Debug, Subcommand)]
pub enum CliCommand {
    /// List all installs, including unusable ones, and how each was found
    Detect(DetectArgs),
    /// Select a compatible toolchain and report problems, without writing files
    Check(CheckArgs),
    /// Check the selection, then write the build script and the CMake presets
    Generate(GenerateArgs),
    /// Test the selection by compiling, linking and running small programs
    Verify(VerifyArgs),
    /// Generate and run the build script, and diagnose it if it fails
    Build(BuildArgs),
    /// List, show, save, switch, compare or remove presets
    #[command(subcommand)]
    Preset(PresetCommand),
    /// Diagnose a failed build from its log, a bug report, a CMake cache or a project file
    Diagnose(DiagnoseArgs),
    /// Convert an existing script, Makefile, CMake cache or project file to a preset
    Import(ImportArgs),
    /// Explain a cause, rule, target, setting, option or term
    Explain(ExplainArgs),
    /// Show the compatibility of CUDA versions with compilers and GPUs
    Grid(GridArgs),
    /// Take short lessons on example machines, without writing files
    Learn(LearnArgs),
    /// Print a shell completion script
    Completions {
        /// The shell to print the script for
        shell: Shell,
    },
    /// Write the man pages to a directory
    Manual {
        /// The output directory
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        output_directory: PathBuf,
    },
    /// Print the JSON Schema of preset, machine or target files
    Schema(SchemaArgs),
    /// Load a driver library and print its properties. Detection runs this in a child process
    #[command(name = "ask", hide = true, subcommand)]
    QueryDriver(DriverQueryCommand),
}

#[derive(Debug, Clone, Args)]
pub struct ProjectArgs {
    /// The project's source directory [default: the current directory]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    source: Option<String>,
    /// Use this target instead of the one detected in the source directory
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Use a machine file or a built-in example machine instead of this machine
    #[arg(long, value_name = "FILE")]
    pub machine: Option<PathBuf>,
    /// Also search this directory: an install prefix, or a directory of prefixes
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, conflicts_with = "machine")]
    search: Vec<String>,
}

#[derive(Debug, Clone, Args)]
pub struct SessionArgs {
    #[command(flatten)]
    pub project: ProjectArgs,
    /// The preset to start from [default: the active preset, or `default`]
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<String>,
    /// Override a setting of the preset, as in --set cuda=12.4. `toolfit explain` lists the keys
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Downgrade this rule's error to a warning. The build script records the override
    #[arg(long, value_name = "RULE")]
    allow: Vec<String>,
    /// Remove a stored --set key, --allow rule or --search directory
    #[arg(long, value_name = "NAME")]
    forget: Vec<String>,
    /// Ignore the stored selection and select again
    #[arg(long)]
    fresh: bool,
}

impl ProjectArgs {
    pub fn to_session_options(&self) -> SessionOptions {
        let Self { source, target, machine, search } = self.clone();
        SessionOptions {
            source_dir: source,
            target,
            machine_file: machine,
            search_paths: search,
            ..SessionOptions::default()
        }
    }
}

impl SessionArgs {
    pub fn to_session_options(&self) -> SessionOptions {
        let Self { project, preset, set, allow, forget, fresh } = self.clone();
        SessionOptions {
            preset,
            assignments: set,
            allowed_rules: allow,
            overrides_to_remove: forget,
            is_fresh: fresh,
            ..project.to_session_options()
        }
    }
}

#[derive(Debug, Args)]
pub struct DisplayArgs {
    /// Use line-based prompts, for screen readers and terminals without cursor control
    #[arg(long)]
    pub plain: bool,
    /// Use only ASCII characters, for legacy consoles
    #[arg(long, conflicts_with = "plain")]
    pub ascii: bool,
}

#[derive(Debug, Args)]
pub struct OutputFormatArgs {
    /// Print only a JSON document on standard output
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct DetectArgs {
    #[command(flatten)]
    pub session: SessionArgs,
    /// Also write a machine file for sharing, with the home directory masked
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Also list the searched paths, and the skipped paths with the reason
    #[arg(long, short)]
    pub verbose: bool,
    /// Record everything that detection reads, for --replay. The recording is not masked
    #[arg(long, value_name = "FILE", conflicts_with = "machine")]
    pub record: Option<PathBuf>,
    /// Run detection on a host file, such as one from --record, instead of this machine
    #[arg(long, value_name = "FILE", conflicts_with = "machine")]
    pub replay: Option<PathBuf>,
    #[command(flatten)]
    pub format: OutputFormatArgs,
}

#[derive(Debug, Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub session: SessionArgs,
    /// Also list every install, with the reason why it was or was not selected
    #[arg(long, short)]
    pub verbose: bool,
    #[command(flatten)]
    pub format: OutputFormatArgs,
}

#[derive(Debug, Args)]
pub struct GenerateArgs {
    #[command(flatten)]
    pub session: SessionArgs,
    /// Print a diff of the changes, without writing files
    #[arg(long)]
    pub dry_run: bool,
    /// Print the build script, without writing files
    #[arg(long, conflicts_with_all = ["dry_run", "json"])]
    pub print: bool,
    /// Overwrite files that were modified or not generated by toolfit, keeping a backup
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub format: OutputFormatArgs,
}

#[derive(Debug, Args)]
pub struct VerifyArgs {
    #[command(flatten)]
    pub session: SessionArgs,
    #[command(flatten)]
    pub format: OutputFormatArgs,
}

#[derive(Debug, Args)]
pub struct BuildArgs {
    #[command(flatten)]
    pub session: SessionArgs,
    /// Overwrite files that were modified or not generated by toolfit, keeping a backup
    #[arg(long)]
    pub force: bool,
    /// Print the full build output instead of a progress bar
    #[arg(long, short)]
    pub verbose: bool,
    #[command(flatten)]
    pub format: OutputFormatArgs,
}

#[derive(Debug, Subcommand)]
pub enum PresetCommand {
    /// List the presets, each with its verdict on this machine
    List {
        #[command(flatten)]
        project: ProjectArgs,
        #[command(flatten)]
        format: OutputFormatArgs,
    },
    /// Show a preset's settings, and the installs that it selects on this machine
    Show {
        /// The preset to show [default: the active preset]
        #[arg(value_name = "NAME|FILE")]
        name: Option<String>,
        #[command(flatten)]
        project: ProjectArgs,
        #[command(flatten)]
        format: OutputFormatArgs,
    },
    /// Save --preset, --set, --allow and --target as a preset, or without them the current selection
    Save(PresetSaveArgs),
    /// Activate a preset and generate its files
    Use {
        /// The preset to activate
        #[arg(value_name = "NAME|FILE", conflicts_with = "preset")]
        name: String,
        #[command(flatten)]
        generate: GenerateArgs,
    },
    /// Compare two presets
    Diff {
        /// The presets to compare. A single one is compared with the active preset
        #[arg(value_name = "NAME|FILE", required = true, num_args = 1..=2)]
        names: Vec<String>,
        #[command(flatten)]
        project: ProjectArgs,
        #[command(flatten)]
        format: OutputFormatArgs,
    },
    /// Delete a preset, and the files generated for it in the source directory
    Remove {
        /// The preset to delete
        name: PresetName,
        /// Delete the team preset in the source directory instead of the user preset
        #[arg(long)]
        team: bool,
        #[command(flatten)]
        project: ProjectArgs,
        #[command(flatten)]
        format: OutputFormatArgs,
    },
}

#[derive(Debug, Args)]
pub struct PresetSaveArgs {
    /// The preset to create or update
    pub name: PresetName,
    #[command(flatten)]
    pub session: SessionArgs,
    /// A one-line description of the preset
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
    /// Save a team preset in the source directory, to be committed
    #[arg(long)]
    pub team: bool,
    /// Overwrite the settings of an existing preset with the current selection
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub format: OutputFormatArgs,
}

#[derive(Debug, Args)]
pub struct DiagnoseArgs {
    /// A log, bug report, CMakeCache.txt, build directory, .vcxproj, .props or .sln file, or - for
    /// standard input
    pub file: PathBuf,
    /// Assume that the input is from this machine, and suggest fixes that use its installs
    #[arg(long)]
    pub here: bool,
    #[command(flatten)]
    pub project: ProjectArgs,
    #[command(flatten)]
    pub format: OutputFormatArgs,
}

#[derive(Debug, Args)]
pub struct ImportArgs {
    /// A build_win.cmd, Makefile.config, darknet Makefile or .vcxproj, CMakeCache.txt, CMake presets
    /// file, or a script generated by toolfit
    pub file: PathBuf,
    /// The CMake preset or .vcxproj configuration to import
    #[arg(long, value_name = "NAME")]
    pub pick: Option<String>,
    /// Save the preset with this name instead of printing it
    #[arg(long, value_name = "NAME")]
    pub save: Option<PresetName>,
    /// Save a team preset in the source directory, to be committed
    #[arg(long, requires = "save")]
    pub team: bool,
    /// Overwrite the settings of an existing preset
    #[arg(long, requires = "save")]
    pub force: bool,
    #[command(flatten)]
    pub project: ProjectArgs,
    #[command(flatten)]
    pub format: OutputFormatArgs,
}

#[derive(Debug, Args)]
pub struct GridArgs {
    /// The tables to show: gcc, clang, msvc or gpu [default: those for the machine's OS]
    #[arg(value_name = "TABLE")]
    pub axes: Vec<MatrixAxis>,
    #[command(flatten)]
    pub project: ProjectArgs,
    #[command(flatten)]
    pub format: OutputFormatArgs,
}

#[derive(Debug, Args)]
pub struct LearnArgs {
    /// The lesson to start with: a name or a lesson file
    #[arg(value_name = "NAME|FILE")]
    pub lesson: Option<String>,
    /// List the lessons and exit
    #[arg(long, conflicts_with = "lesson")]
    pub list: bool,
    /// Also load the lessons of this source directory
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, default_value = ".")]
    pub source: PathBuf,
    #[command(flatten)]
    pub display: DisplayArgs,
}

#[derive(Debug, Args)]
pub struct ExplainArgs {
    /// The topic to explain [default: list the topics]
    pub name: Option<String>,
    /// Also load the targets of this source directory
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, default_value = ".")]
    pub source: PathBuf,
    #[command(flatten)]
    pub format: OutputFormatArgs,
}

#[derive(Debug, Args)]
pub struct SchemaArgs {
    /// The file format: preset, machine or target
    pub kind: SchemaKind,
    /// Also include the options of the targets in this source directory
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, default_value = ".")]
    pub source: PathBuf,
}

#[derive(Debug, Subcommand)]
pub enum DriverQueryCommand {
    /// Print the GPUs that this NVML library reports
    Gpus { nvml: String },
    /// Print the CUDA version that this cuDNN library was built for
    Cudnn { library: String },
}
