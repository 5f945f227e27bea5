//! The argument of `--allow`: one rule, or every rule of a cause.

use std::fmt;
use std::str::FromStr;

use super::id::{CauseId, RuleId};
use crate::base::{ParseError, eq_normalized, impl_serde_via_string};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RuleSelector {
    /// Every rule of this cause.
    Cause(CauseId),
    Rule(RuleId),
}

impl RuleSelector {
    /// Returns whether it selects `rule` and `--allow` can override that rule.
    pub fn matches_rule(self, rule: RuleId) -> bool {
        (self == Self::Rule(rule) || self == Self::Cause(rule.get_cause())) && rule.is_allowable()
    }

    fn as_str(self) -> &'static str {
        match self {
            Self::Cause(cause) => cause.as_str(),
            Self::Rule(rule) => rule.as_str(),
        }
    }
}

impl FromStr for RuleSelector {
    type Err = ParseError;

    /// A name that is both a cause and a rule selects the cause.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut selectors =
            RuleId::ALL.iter().flat_map(|&rule| [Self::Cause(rule.get_cause()), Self::Rule(rule)]);
        let names = selectors.clone().map(Self::as_str);
        selectors
            .find(|selector| eq_normalized(selector.as_str(), text.trim()))
            .ok_or_else(|| ParseError::from_unknown_value("rule", text, names))
    }
}

impl fmt::Display for RuleSelector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl_serde_via_string!(RuleSelector);
