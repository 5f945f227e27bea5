//! Where a preset is defined.

use crate::base::string_enum;

string_enum! {
    /// Where a preset is defined. If several presets share a name, the earliest scope takes
    /// precedence.
    #[derive(Default)]
    pub enum PresetScope: "preset scope" {
        /// Specified by its file path.
        File = "file",
        Team = "team",
        #[default]
        User = "user",
        BuiltIn = "built-in",
        /// The preset file no longer exists, so the copy in the stored selection is used.
        Stored = "stored",
    }
}

impl PresetScope {
    /// Returns the scope that a command writes to, given whether `--team` was passed.
    pub fn from_team_flag(is_team: bool) -> Self {
        if is_team { Self::Team } else { Self::User }
    }
}
