//! The key bindings, from which the footer, the help screen and `--plain` are all derived.

use crossterm::event::KeyCode::{self, Char};
use crossterm::event::{KeyEvent, KeyModifiers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyCommand {
    Accept,
    DisableGpu,
    Back,
    NextStep,
    Up,
    Down,
    FirstRow,
    LastRow,
    ScrollUp,
    ScrollDown,
    ApplyFix,
    Toggle,
    OpenPrompt,
    OpenPreset,
    ComparePresets,
    Remove,
    Undo,
    Copy,
    Filter,
    Explain,
    Zoom,
    ShowMatrix,
    Rescan,
    Help,
    Quit,
}

/// The availability of a command on the current screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommandState {
    Disabled,
    /// Enabled, but omitted from the footer.
    Hidden,
    /// Enabled, and listed in the footer with this label.
    Visible(&'static str),
}

impl CommandState {
    pub fn is_enabled(self) -> bool {
        self != Self::Disabled
    }

    pub fn get_label(self) -> Option<&'static str> {
        match self {
            Self::Visible(label) => Some(label),
            Self::Disabled | Self::Hidden => None,
        }
    }

    /// Returns `self` if `condition` is true, and [`Self::Disabled`] otherwise.
    pub fn enable_if(self, condition: bool) -> Self {
        if condition { self } else { Self::Disabled }
    }
}

pub struct KeyBinding {
    pub command: KeyCommand,
    pub keys: &'static [KeyCode],
    /// The names that the help screen lists. The footer shows only the first.
    pub key_names: &'static [&'static str],
    pub help_text: &'static str,
}

const fn bind_keys(
    command: KeyCommand,
    keys: &'static [KeyCode],
    key_names: &'static [&'static str],
    help_text: &'static str,
) -> KeyBinding {
    KeyBinding { command, keys, key_names, help_text }
}

/// All bindings, in the order in which the footer lists them.
#[rustfmt::skip]
pub const KEY_BINDINGS: &[KeyBinding] = &[
    bind_keys(KeyCommand::Accept, &[KeyCode::Enter], &["Enter"], "Select the row under the cursor"),
    bind_keys(KeyCommand::DisableGpu, &[Char('c')], &["c"], "Disable CUDA and build for the CPU only"),
    bind_keys(KeyCommand::Back, &[KeyCode::Esc, KeyCode::Left, KeyCode::BackTab, KeyCode::Backspace, Char('h'), Char('b')],
         &["Esc", "Left", "h", "b"], "Go back, keeping your changes"),
    bind_keys(KeyCommand::NextStep, &[KeyCode::Tab, KeyCode::Right, Char('l')], &["Tab", "Right", "l"], "Go to the next step without changing the selection"),
    bind_keys(KeyCommand::Up, &[KeyCode::Up, Char('k')], &["Up", "k"], "Move up"),
    bind_keys(KeyCommand::Down, &[KeyCode::Down, Char('j')], &["Down", "j"], "Move down"),
    bind_keys(KeyCommand::FirstRow, &[KeyCode::Home, Char('g')], &["Home", "g"], "Move to the first row"),
    bind_keys(KeyCommand::LastRow, &[KeyCode::End, Char('G')], &["End", "G"], "Move to the last row"),
    bind_keys(KeyCommand::ScrollUp, &[KeyCode::PageUp, Char('K')], &["PgUp", "K"], "Scroll the details up"),
    bind_keys(KeyCommand::ScrollDown, &[KeyCode::PageDown, Char('J')], &["PgDn", "J"], "Scroll the details down"),
    bind_keys(KeyCommand::ApplyFix, &[Char('f')], &["f"], "Apply the suggested fix"),
    bind_keys(KeyCommand::Toggle, &[Char(' ')], &["Space"], "Toggle a checkbox, or mark a preset for comparison"),
    bind_keys(KeyCommand::OpenPrompt, &[Char('p')], &["p"], "Enter an install path, or a list of GPUs"),
    bind_keys(KeyCommand::OpenPreset, &[Char('o')], &["o"], "Open a preset for editing, without switching to it"),
    bind_keys(KeyCommand::ComparePresets, &[Char('d')], &["d"], "Compare a preset with the marked or the active preset"),
    bind_keys(KeyCommand::Remove, &[Char('x'), KeyCode::Delete], &["x"], "Remove a preset, or cancel a build"),
    bind_keys(KeyCommand::Undo, &[Char('u')], &["u"], "Undo the last change"),
    bind_keys(KeyCommand::Copy, &[Char('y')], &["y"], "Copy a command from the details; repeat for the next one"),
    bind_keys(KeyCommand::Filter, &[Char('/')], &["/"], "Filter the rows"),
    bind_keys(KeyCommand::Explain, &[Char('e')], &["e"], "Explain this step and the terms on the screen"),
    bind_keys(KeyCommand::Zoom, &[Char('z')], &["z"], "Show the details full-screen, where text can be selected"),
    bind_keys(KeyCommand::ShowMatrix, &[Char('m')], &["m"], "Show the compatibility matrix of CUDA, compilers and GPUs"),
    bind_keys(KeyCommand::Rescan, &[Char('r')], &["r"], "Rescan the machine for installs"),
    bind_keys(KeyCommand::Help, &[Char('?'), KeyCode::F(1)], &["?", "F1"], "Show this help"),
    bind_keys(KeyCommand::Quit, &[Char('q')], &["q"], "Quit. Ctrl+C quits without confirmation"),
];

pub fn find_key_command(key: KeyEvent) -> Option<KeyCommand> {
    if key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT) {
        return match key.code {
            Char('u') => Some(KeyCommand::ScrollUp),
            Char('d') => Some(KeyCommand::ScrollDown),
            _ => None,
        };
    }
    let binding = KEY_BINDINGS.iter().find(|binding| binding.keys.contains(&key.code))?;
    Some(binding.command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_is_bound_to_one_command() {
        for binding in KEY_BINDINGS {
            for &key in binding.keys {
                assert_eq!(find_key_command(key.into()), Some(binding.command), "{key}");
            }
        }
    }
}
