//! How strongly a project depends on a component or a part.

use crate::base::string_enum;

string_enum! {
    /// The variants are ordered from the weakest to the strongest dependency.
    pub enum RequirementLevel: "requirement level" {
        Unused = "unused",
        /// Enabled only if the user requests it, because few users benefit from it.
        OnRequest = "on-request",
        Optional = "optional",
        /// Optional, but included in an install plan.
        Recommended = "recommended",
        Required = "required",
    }
}
