//! The wizard's state machine. `input` converts events into commands, `commands` executes them, and
//! `actions` and `prompts` handle a selected row and submitted text.

mod actions;
mod commands;
mod hit_areas;
mod input;
mod presets;
mod prompts;
mod row_list;
mod state;

pub use self::hit_areas::{HitAreas, KeyHintArea};
pub use self::state::{App, ExitState, InputMode};
