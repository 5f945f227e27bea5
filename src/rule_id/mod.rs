//! The identifiers of causes and rules. `assets/causes/` describes each one.

mod category;
mod id;
mod library;
mod selector;
mod severity;

pub use self::category::CauseCategory;
pub use self::id::{CauseId, RuleId};
pub use self::library::LibraryRules;
pub use self::selector::RuleSelector;
pub use self::severity::Severity;
