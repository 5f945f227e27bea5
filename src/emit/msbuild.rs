//! Renders the MSBuild files: the property sheet, and the retargeted copy of a project.

use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use roxmltree::{Document, Node};

use super::generated_file::GeneratedFile;
use super::validate::UnrepresentableValue;
use crate::base::{CHECKSUM_PREFIX, insert_checksum};
use crate::layout::{PROPERTY_SHEET_FILE, get_preset_file_path};
use crate::plan::{
    CudaBuildCustomizations, Plan, PropertySheet, RelocatableString, RetargetedProject,
};
use crate::target::Identifier;

/// The reason why a project file cannot be retargeted. The caller prepends the path of the file.
#[derive(Debug, thiserror::Error)]
pub enum MsbuildProjectError {
    #[error("is not valid XML: {0}")]
    InvalidXml(#[from] roxmltree::Error),
    #[error("is not a C++ project: it does not import {0}")]
    MissingImport(&'static str),
    #[error(transparent)]
    UnrepresentableValue(#[from] UnrepresentableValue),
}

/// Replaces a byte range of the original project file.
struct TextEdit {
    range: Range<usize>,
    replacement: String,
}

impl TextEdit {
    fn from_insertion(offset: usize, text: String) -> Self {
        Self { range: offset..offset, replacement: text }
    }
}

fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Escapes `text` for XML, and so that MSBuild expands nothing in it.
fn escape_msbuild_literal(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if "%*?@$();'".contains(character) {
            escaped += &format!("%{:02X}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escape_xml(&escaped)
}

fn render_msbuild_value(value: &RelocatableString) -> String {
    value.render_segments(escape_msbuild_literal, |path| {
        let path = escape_msbuild_literal(&path.replace('/', r"\"));
        format!(r"$(MSBuildThisFileDirectory)..\..\{path}")
    })
}

/// `content` must already be escaped.
fn render_xml_element(name: &str, content: &str) -> Result<String, UnrepresentableValue> {
    if name.parse::<Identifier>().is_err() {
        let reason = "only letters, digits and _ are supported";
        return Err(UnrepresentableValue::new("An MSBuild element name", name, reason));
    }
    Ok(format!("<{name}>{content}</{name}>"))
}

fn render_property_group(
    properties: &IndexMap<String, RelocatableString>,
) -> Result<String, UnrepresentableValue> {
    let mut elements = String::new();
    for (name, value) in properties {
        elements += &format!("    {}\n", render_xml_element(name, &render_msbuild_value(value))?);
    }
    Ok(format!("<PropertyGroup>\n{elements}  </PropertyGroup>\n"))
}

fn render_header_comment(description: &str) -> String {
    format!("<!-- {description}\n     {CHECKSUM_PREFIX}\n-->\n")
}

pub fn render_property_sheet(sheet: &PropertySheet) -> Result<String, UnrepresentableValue> {
    let mut items = String::new();
    for group in sheet.metadata.chunk_by(|left, right| left.item_type == right.item_type) {
        let mut content = String::from("\n");
        for metadata in group {
            let value =
                render_msbuild_value(&metadata.literal_value) + &escape_xml(&metadata.expression);
            content += &format!("      {}\n", render_xml_element(&metadata.name, &value)?);
        }
        content += "    ";
        items += &format!("    {}\n", render_xml_element(&group[0].item_type, &content)?);
    }
    let comment = render_header_comment(
        "Written by toolfit. MSBuild imports this file after the settings of the project.",
    );
    let properties = render_property_group(&sheet.properties)?;
    Ok(insert_checksum(&format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
{comment}<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  {properties}  <ItemDefinitionGroup>
{items}  </ItemDefinitionGroup>
</Project>
"#
    )))
}

/// Applies the edits in `project` to the XML text `original`, and preserves all other text.
pub fn render_retargeted_project(
    plan: &Plan,
    project: &RetargetedProject,
    original: &str,
) -> Result<GeneratedFile, MsbuildProjectError> {
    let document = Document::parse(original)?;
    let comment = render_header_comment(
        "Written by toolfit: a copy retargeted to the selected toolchain. Edit the original.",
    );
    let mut edits = vec![
        TextEdit::from_insertion(document.root_element().range().start, comment),
        TextEdit::from_insertion(
            find_import_offset(&document, "Microsoft.Cpp.Default.props")?,
            render_property_group(&project.added_properties)? + "  ",
        ),
        TextEdit::from_insertion(
            find_import_offset(&document, "Microsoft.Cpp.targets")?,
            format!("<Import Project=\"{PROPERTY_SHEET_FILE}\" />\n  "),
        ),
    ];
    edits.extend(document.descendants().filter_map(|node| compute_node_edit(project, node)));
    let contents = insert_checksum(&apply_edits(original, edits));
    Ok(GeneratedFile::new(get_preset_file_path(&plan.preset_name, &project.file_name), contents))
}

/// Returns the byte offset of the element that imports `file_name`.
fn find_import_offset(
    document: &Document,
    file_name: &'static str,
) -> Result<usize, MsbuildProjectError> {
    document
        .descendants()
        .find(|node| node.attribute("Project").is_some_and(|path| path.ends_with(file_name)))
        .map(|node| node.range().start)
        .ok_or(MsbuildProjectError::MissingImport(file_name))
}

fn apply_edits(original: &str, mut edits: Vec<TextEdit>) -> String {
    edits.sort_by_key(|edit| edit.range.start);
    let mut text = String::new();
    let mut offset = 0;
    for TextEdit { range, replacement } in edits {
        text += original.get(offset..range.start).unwrap_or_default();
        text += &replacement;
        offset = offset.max(range.end);
    }
    text + &original[offset..]
}

fn compute_node_edit(project: &RetargetedProject, node: Node) -> Option<TextEdit> {
    let tag_name = node.tag_name().name();
    if tag_name == "Import" {
        return retarget_cuda_import(project.cuda_customizations.as_ref()?, node);
    }
    let content = node.first_child().filter(Node::is_text)?;
    let replacement = if let Some(value) = project.replaced_properties.get(tag_name) {
        escape_msbuild_literal(value)
    } else if tag_name == "PreprocessorDefinitions" {
        let is_removed = |name: &str| project.removed_macros.iter().any(|removed| removed == name);
        escape_xml(&content.text()?.split(';').filter(|name| !is_removed(name)).join(";"))
    } else {
        return None;
    };
    Some(TextEdit { range: content.range(), replacement })
}

/// Redirects `import` to `customizations` if it imports a `CUDA X.Y.props` or `.targets` file.
fn retarget_cuda_import(
    customizations: &CudaBuildCustomizations,
    import: Node,
) -> Option<TextEdit> {
    let attribute = import.attribute_node("Project")?;
    let (_, suffix) = attribute.value().split_once(r"BuildCustomizations\CUDA ")?;
    let extension = escape_xml(suffix.rsplit('.').next()?);
    let directory = match &customizations.directory {
        Some(directory) => escape_msbuild_literal(directory.as_str()),
        None => r"$(VCTargetsPath)\BuildCustomizations".to_owned(),
    };
    let replacement = format!(r"{directory}\CUDA {}.{extension}", customizations.release);
    Some(TextEdit { range: attribute.range_value(), replacement })
}
