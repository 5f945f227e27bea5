//! The value of the `arch` setting.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::base::{CudaArch, ParseError, eq_normalized};
use crate::compatibility::find_capability_by_gpu_name;

/// The CUDA architectures to compile for.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum ArchRequest {
    /// The architectures of the installed GPUs, or `All` if there are none.
    #[default]
    Auto,
    /// Every architecture that the toolkit and the target support.
    All,
    List(Vec<CudaArch>),
}

impl FromStr for ArchRequest {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if eq_normalized(text, "auto") {
            return Ok(Self::Auto);
        }
        if eq_normalized(text, "all") {
            return Ok(Self::All);
        }
        let archs = CudaArch::parse_list(text);
        if archs.is_ok() || !text.contains(char::is_alphanumeric) {
            return archs.map(Self::List);
        }
        // GPU names contain spaces, so only commas and semicolons separate them.
        let items = text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty());
        let lists: Vec<_> = items.map(parse_archs_or_gpu_name).collect::<Result<_, _>>()?;
        Ok(Self::List(CudaArch::normalize_arch_list(lists.concat())))
    }
}

fn parse_archs_or_gpu_name(item: &str) -> Result<Vec<CudaArch>, ParseError> {
    // A second number may belong to a second GPU, which would be ignored silently.
    let number_count =
        item.split_whitespace().filter(|word| word.contains(char::is_numeric)).count();
    let is_single_name = number_count <= 1 && !item.contains('+');
    CudaArch::parse_list(item).or_else(|error| match find_capability_by_gpu_name(item) {
        Some(capability) if is_single_name => Ok(vec![CudaArch::from_capability(capability)]),
        Some(_) => Err(ParseError(format!(
            "`{item}` is not a single GPU name. Separate GPU names with commas, or use \
             architecture numbers"
        ))),
        None if number_count > 0 => {
            Err(ParseError(format!("{error}, or a known GPU name such as RTX 4090")))
        }
        None => Err(ParseError(format!(
            "{} A list such as 86,89+ptx or a GPU name such as RTX 4090 is also valid.",
            ParseError::from_unknown_value("architecture", item, ["auto", "all"])
        ))),
    })
}

impl fmt::Display for ArchRequest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::All => f.write_str("all"),
            Self::List(archs) => f.write_str(&archs.iter().join(",")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gpu_names_are_converted_to_architectures() {
        let request: ArchRequest = "GeForce RTX 4090, a100; 75 61+ptx".parse().unwrap();
        assert_eq!(request.to_string(), "61+ptx,75,80,89");
    }

    #[test]
    fn rejects_ambiguous_names_and_empty_lists() {
        for text in ["RTX 3090 RTX 4090", "RTX 4090 86", "RTX 4090+ptx", "GT 730", "", ","] {
            assert!(text.parse::<ArchRequest>().is_err(), "{text}");
        }
    }
}
