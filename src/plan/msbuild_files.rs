//! The contents of the files that are generated for MSBuild.

use indexmap::IndexMap;

use super::relocatable::RelocatableString;
use crate::base::{HostPath, Version};

/// A property sheet. MSBuild imports it after the project's settings, so it overrides them.
#[derive(Debug, Clone, PartialEq)]
pub struct PropertySheet {
    pub properties: IndexMap<String, RelocatableString>,
    pub metadata: Vec<ItemMetadata>,
}

/// Default metadata for all items of `item_type`: `literal_value` followed by `expression`.
#[derive(Debug, Clone, PartialEq)]
pub struct ItemMetadata {
    pub item_type: String,
    pub name: String,
    /// Text that is escaped, so that MSBuild does not expand it.
    pub literal_value: RelocatableString,
    /// Text in which MSBuild expands `$(...)` and `%(...)`.
    pub expression: String,
}

impl ItemMetadata {
    pub(super) fn from_expression(item_type: &str, name: &str, expression: &str) -> Self {
        Self {
            item_type: item_type.to_owned(),
            name: name.to_owned(),
            literal_value: RelocatableString::default(),
            expression: expression.to_owned(),
        }
    }

    /// Returns metadata that prepends `directory` to the existing list called `name`.
    pub(super) fn from_prepended_directory(
        item_type: &str,
        name: &str,
        directory: &HostPath,
    ) -> Self {
        Self {
            literal_value: directory.as_str().into(),
            ..Self::from_expression(item_type, name, &format!(";%({name})"))
        }
    }
}

/// The edits that retarget a copy of a `.vcxproj` file to the selection.
#[derive(Debug, Clone, PartialEq)]
pub struct RetargetedProject {
    /// Relative to the source directory.
    pub original_path: String,
    pub file_name: String,
    /// New values for properties that the project defines.
    pub replaced_properties: IndexMap<&'static str, String>,
    /// Properties that are defined before the first import.
    pub added_properties: IndexMap<String, RelocatableString>,
    pub cuda_customizations: Option<CudaBuildCustomizations>,
    pub removed_macros: Vec<String>,
}

/// The toolkit's `.props` and `.targets` files. A project imports them by a literal path that no
/// property can redirect, so the path is edited.
#[derive(Debug, Clone, PartialEq)]
pub struct CudaBuildCustomizations {
    pub release: Version,
    /// `None` for the `BuildCustomizations` directory of Visual Studio.
    pub directory: Option<HostPath>,
}
