//! The error type for a value that cannot be parsed, with spelling suggestions.

/// An error message lists the valid values only if there are at most this many.
const MAX_LISTED_VALUES: usize = 24;

/// Limits the cost of computing edit distances for a very long input.
const MAX_COMPARED_CHARS: usize = 100;

/// A complete error message, without the location of the value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub String);

impl ParseError {
    /// Returns the error for a `value` that is not in `valid_values`. The message starts with
    /// "unknown `noun`", suggests the closest match and lists the valid values.
    pub fn from_unknown_value<S: AsRef<str>>(
        noun: &str,
        value: &str,
        valid_values: impl IntoIterator<Item = S>,
    ) -> Self {
        let valid_values: Vec<S> = valid_values.into_iter().collect();
        let valid_values: Vec<&str> = valid_values.iter().map(AsRef::as_ref).collect();
        let mut message = format!("unknown {noun} `{value}`.");
        if let Some(suggestion) = find_closest_match(value, &valid_values) {
            message += &format!(" Did you mean `{suggestion}`?");
        }
        if (1..=MAX_LISTED_VALUES).contains(&valid_values.len()) {
            message += &format!(" Choose from: {}.", valid_values.join(", "));
        }
        Self(message)
    }
}

/// Returns the candidate that is most similar to `value`, ignoring case. The first one wins a tie.
fn find_closest_match<'a>(value: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let value: String =
        value.chars().take(MAX_COMPARED_CHARS).flat_map(char::to_lowercase).collect();
    candidates
        .iter()
        .rev()
        .filter_map(|&candidate| {
            Some((candidate, score_similarity(&value, &candidate.to_lowercase())?))
        })
        .max_by(|(_, left), (_, right)| left.total_cmp(right))
        .map(|(candidate, _)| candidate)
}

/// Returns `None` if `candidate` is too different from `value` to suggest.
fn score_similarity(value: &str, candidate: &str) -> Option<f64> {
    let edit_score = strsim::normalized_damerau_levenshtein(value, candidate);
    let prefix_score = strsim::jaro_winkler(value, candidate);
    (edit_score >= 0.5 || prefix_score >= 0.8).then_some(edit_score + prefix_score)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_error(value: &str) -> String {
        ParseError::from_unknown_value("system", value, ["windows", "linux"]).0
    }

    #[test]
    fn typo_suggests_the_closest_match() {
        let message = format_error("Linus");
        assert!(message.contains("Did you mean `linux`?"), "{message}");
    }

    #[test]
    fn unrelated_value_has_no_suggestion() {
        assert_eq!(format_error("plan9"), "unknown system `plan9`. Choose from: windows, linux.");
    }
}
