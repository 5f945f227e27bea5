//! The interactive wizard.
//!
//! [`App`] is the state machine. `pages` builds the content of each screen as data, and `task` runs
//! slow operations on a background thread. Two front ends display the same pages: `terminal` draws
//! them full-screen with `view`, and `plain` prints them line by line.

mod app;
mod context;
mod keys;
mod lesson_progress;
mod page;
mod pager;
mod pages;
mod plain;
mod prompt;
mod task;
mod terminal;
mod view;

pub use self::app::{App, ExitState};
pub use self::plain::run_plain_ui;
pub use self::task::{TaskEvent, TaskResult};
pub use self::terminal::run_full_screen;
pub use self::view::{Theme, draw_app};
