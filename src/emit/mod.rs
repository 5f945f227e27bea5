//! Renders a [`Plan`] as files. Every value is escaped for its file format, and a value that a
//! format cannot represent is rejected with an error that names it.

mod cmake;
mod cmd;
mod cmd_syntax;
mod generated_file;
mod msbuild;
mod presets;
mod script;
mod sh;
mod validate;

use self::cmake::{render_cache_file, render_check_script, render_hook_file, render_patch_file};
use self::cmd::{render_cmd_environment_file, render_cmd_script};
use self::msbuild::render_property_sheet;
use self::sh::{render_sh_environment_file, render_sh_script};
use self::validate::validate_plan_values;
use crate::base::Os;
use crate::layout::{
    CACHE_FILE, CHECK_FILE, CMD_ENVIRONMENT_FILE, HOOK_FILE, PATCHES_SUBDIR, PROPERTY_SHEET_FILE,
    SH_ENVIRONMENT_FILE, get_preset_file_path, get_script_name,
};
use crate::plan::Plan;

pub use self::cmd::render_cmd_environment;
pub use self::cmd_syntax::{assemble_batch_file, render_cmd_arguments, split_lines};
pub use self::generated_file::GeneratedFile;
pub use self::msbuild::render_retargeted_project;
pub use self::presets::build_cmake_presets;
pub use self::script::{
    DONE_PREFIX, FAILED_PREFIX, PRESET_LINE_PREFIX, STEP_PREFIX, WARNING_PREFIX,
};
pub use self::sh::render_sh_environment;
pub use self::validate::UnrepresentableValue;

/// Renders the files that depend on nothing but `plan`. The first is the top-level build script.
pub fn render_files(plan: &Plan) -> Result<Vec<GeneratedFile>, UnrepresentableValue> {
    validate_plan_values(plan)?;
    let script_name = get_script_name(plan.os);
    let create_preset_file = |name: &str, contents: String| {
        GeneratedFile::new(get_preset_file_path(&plan.preset_name, name), contents)
    };
    let mut files = if plan.os == Os::Windows {
        vec![
            GeneratedFile::new(script_name, render_cmd_script(plan, ".")?),
            create_preset_file(script_name, render_cmd_script(plan, r"..\..")?),
            create_preset_file(CMD_ENVIRONMENT_FILE, render_cmd_environment_file(plan)?),
        ]
    } else {
        vec![
            GeneratedFile::new(script_name, render_sh_script(plan, "")),
            create_preset_file(script_name, render_sh_script(plan, "/../..")),
            create_preset_file(SH_ENVIRONMENT_FILE, render_sh_environment_file(plan)),
        ]
    };
    if let Some(role) = plan.cache_file_role {
        files.push(create_preset_file(CACHE_FILE, render_cache_file(plan, role)));
    }
    if let Some(check_script) = &plan.check_script {
        files.push(create_preset_file(CHECK_FILE, render_check_script(check_script)));
    }
    if let Some(sheet) = &plan.property_sheet {
        files.push(create_preset_file(PROPERTY_SHEET_FILE, render_property_sheet(sheet)?));
    }
    if !plan.patches.is_empty() {
        files.push(create_preset_file(HOOK_FILE, render_hook_file(plan)));
    }
    for patch in &plan.patches {
        let name = format!("{PATCHES_SUBDIR}/{}", patch.file_name);
        files.push(create_preset_file(&name, render_patch_file(patch)));
    }
    Ok(files)
}
