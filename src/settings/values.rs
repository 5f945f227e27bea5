//! The settings whose values are closed sets.

use crate::base::string_enum;

string_enum! {
    /// A CMake generator. The variants are in order of preference.
    #[derive(Default)]
    pub enum Generator: "generator" {
        #[default]
        Ninja = "ninja",
        VisualStudio = "visual-studio",
        Make = "make",
    }
}

string_enum! {
    /// The value of `CMAKE_BUILD_TYPE`.
    #[derive(Default)]
    pub enum BuildType: "build type" {
        #[default]
        Release = "Release",
        Debug = "Debug",
        RelWithDebInfo = "RelWithDebInfo",
    }
}

string_enum! {
    /// Where the program will run. This machine's GPU and driver are checked only for `here`.
    #[derive(Default)]
    pub enum RunOn: "run_on value" {
        #[default]
        Here = "here",
        Elsewhere = "elsewhere",
    }
}

string_enum! {
    /// Where MSVC stores debug information: nowhere, in each object file (/Z7), or in a PDB (/Zi).
    pub enum DebugInfo: "debug_info value" {
        None = "none",
        Embedded = "embedded",
        Pdb = "pdb",
    }
}

string_enum! {
    /// A step of the build script that is disabled by default.
    pub enum OptionalStep: "optional step" {
        Lint = "run_lint",
        Tests = "run_tests",
        Install = "run_install",
    }
}

impl OptionalStep {
    /// Returns the environment variable that overrides this setting for one run of the script.
    pub fn get_env_var_name(self) -> String {
        self.as_str().to_ascii_uppercase()
    }
}
