//! Formats reports as lines of styled text. The command line and the wizard display the same lines,
//! each with its own colors and width.

mod build;
mod diagnosis;
mod explain;
mod findings;
mod generated_files;
mod glossary;
mod help_topic;
mod import;
mod inventory;
mod line;
mod machine_directory;
mod matrix;
mod overview;
mod presets;
mod status;
mod target;

pub use self::build::{render_build_progress, render_build_result};
pub use self::diagnosis::render_diagnosis;
pub use self::explain::{find_help_topic, list_help_topics, render_help_index};
pub use self::findings::{
    render_candidates, render_check_report, render_finding, render_install_instructions,
    render_install_plan, render_note, render_outdated_findings, render_probe_result,
    render_verdict,
};
pub use self::generated_files::{render_file_diff, render_generate_outcome, render_write_result};
pub use self::help_topic::HelpTopicKind;
pub use self::import::render_imported_settings;
pub use self::inventory::{
    format_install_details, format_origins, render_detection_note, render_inventory,
};
pub use self::line::{StyledLine, StyledSpan, TextStyle, compute_max_width, pad_to_width};
pub use self::machine_directory::render_machine_directory;
pub use self::matrix::render_compatibility_matrices;
pub use self::overview::{render_overview, render_overview_and_report};
pub use self::presets::{
    get_preset_status_label, render_preset_comparison, render_preset_details,
    render_preset_selection, render_preset_summary, render_preset_table, render_removal_result,
    render_saved_file,
};
pub use self::status::RowStatus;
pub use self::target::{build_target_topic, describe_option_values};
