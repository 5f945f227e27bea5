//! Parses one configuration of a Visual Studio project, including darknet's feature macros.

use roxmltree::{Document, Node};

use super::entry::{ImportedSetting, SettingOrigin};
use crate::base::{InputError, ParseError, TextDocument};

const DEFAULT_CONFIGURATION: &str = "Release|x64";

/// Bounds the cost of visiting a node's ancestors. Real projects have a depth of 5.
const MAX_XML_DEPTH: usize = 64;

/// darknet's macros that enable a component. If one is not defined, the component is disabled.
const COMPONENT_MACROS: [&str; 2] = ["GPU", "CUDNN"];

/// darknet's other feature macros, which are reported only if they are defined.
const OPTION_MACROS: [&str; 2] = ["CUDNN_HALF", "OPENCV"];

/// Returns the entries that apply to `configuration_name`, which is `NAME` or `NAME|PLATFORM`.
pub fn parse_vcxproj(
    document: &TextDocument,
    configuration_name: Option<&str>,
) -> Result<Vec<ImportedSetting>, InputError> {
    let xml = parse_xml(document)?;
    let configuration = select_configuration(&xml, configuration_name)?;

    // `Document::text_pos_at` rescans the text from its start on every call.
    let newline_offsets: Vec<usize> =
        memchr::memchr_iter(b'\n', document.text.as_bytes()).collect();
    let create_entry = |name: &str, value: &str, node: Node| {
        let line_index = newline_offsets.partition_point(|&offset| offset < node.range().start);
        ImportedSetting::new(name, value, Some(line_index + 1), SettingOrigin::Script)
    };

    let build_type = configuration.split('|').next().unwrap_or_default();
    let mut entries =
        vec![ImportedSetting::new("Configuration", build_type, None, SettingOrigin::Script)];
    for node in xml.descendants() {
        if let Some(version) = parse_cuda_import(node) {
            entries.push(create_entry("CUDA", version, node));
        }
    }
    for node in xml.descendants() {
        if !is_property(node) || !applies_to_configuration(node, &configuration) {
            continue;
        }
        let name = node.tag_name().name();
        let value = node.text().unwrap_or_default();
        match name {
            "PlatformToolset" | "CodeGeneration" => entries.push(create_entry(name, value, node)),
            "PreprocessorDefinitions" => {
                for macro_name in COMPONENT_MACROS.into_iter().chain(OPTION_MACROS) {
                    if value.split(';').any(|definition| definition.trim() == macro_name) {
                        entries.push(create_entry(macro_name, "1", node));
                    } else if COMPONENT_MACROS.contains(&macro_name) {
                        entries.push(create_entry(macro_name, "0", node));
                    }
                }
            }
            _ if value.trim().is_empty() => {}
            _ => entries.push(ImportedSetting {
                origin: SettingOrigin::ProjectProperty,
                ..create_entry(name, value, node)
            }),
        }
    }
    Ok(entries)
}

fn parse_xml(document: &TextDocument) -> Result<Document<'_>, InputError> {
    let xml = Document::parse(&document.text)
        .map_err(|error| InputError::new(&document.name, format!("invalid XML: {error}")))?;
    if xml.descendants().any(|node| node.ancestors().nth(MAX_XML_DEPTH).is_some()) {
        let message = format!("XML nesting exceeds the maximum depth of {MAX_XML_DEPTH}");
        return Err(InputError::new(&document.name, message));
    }
    Ok(xml)
}

/// Returns the requested configuration as `NAME|PLATFORM`. If the project declares its
/// configurations, it must be one of them.
fn select_configuration(xml: &Document, requested: Option<&str>) -> Result<String, InputError> {
    let configuration = match requested {
        None => DEFAULT_CONFIGURATION.to_owned(),
        Some(name) if name.contains('|') => name.to_owned(),
        Some(name) => format!("{name}|x64"),
    };
    let declared: Vec<&str> = xml
        .descendants()
        .filter(|node| node.has_tag_name("ProjectConfiguration"))
        .filter_map(|node| node.attribute("Include"))
        .collect();
    if declared.is_empty() || declared.iter().any(|name| name.eq_ignore_ascii_case(&configuration))
    {
        return Ok(configuration);
    }
    let error = ParseError::from_unknown_value("configuration", &configuration, declared);
    Err(InputError::new("--pick", error))
}

/// Returns `12.4` for `<Import Project="...\CUDA 12.4.props" />`.
fn parse_cuda_import<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    if !node.has_tag_name("Import") {
        return None;
    }
    node.attribute("Project")?.rsplit_once("CUDA ")?.1.strip_suffix(".props")
}

/// Returns whether `node` is a leaf element of a property group or an item definition group.
fn is_property(node: Node) -> bool {
    node.is_element()
        && node.first_element_child().is_none()
        && node.ancestors().any(|ancestor| {
            ancestor.has_tag_name("PropertyGroup") || ancestor.has_tag_name("ItemDefinitionGroup")
        })
}

/// Returns whether every enclosing condition on `$(Configuration)` names `configuration`.
fn applies_to_configuration(node: Node, configuration: &str) -> bool {
    node.ancestors()
        .filter_map(|ancestor| ancestor.attribute("Condition"))
        .filter(|condition| condition.contains("$(Configuration)"))
        .all(|condition| condition.to_lowercase().contains(&configuration.to_lowercase()))
}
