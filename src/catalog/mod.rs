//! The built-in reference texts in `assets/`: causes, settings and glossary.

mod causes;
mod glossary;
mod settings;

pub use self::causes::{
    Cause, Confidence, LogSignature, SignatureFix, create_finding, find_rule_description,
    get_cause_description, list_signatures,
};
pub use self::glossary::{
    GlossaryTerm, find_glossary_term, find_terms_in_text, get_glossary_terms,
};
pub use self::settings::{SettingHelp, get_settings_help};
