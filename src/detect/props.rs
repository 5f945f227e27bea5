//! Parses a toolkit's `CUDA X.Y.props`, which defines how MSBuild invokes nvcc.

use crate::component::MsbuildTemplate;

/// Returns the command-line templates that contain `/Zi`, and the templates that reference those,
/// because MSBuild expands references while it reads the file. Returns `None` for invalid XML.
pub fn parse_zi_templates(props: &str) -> Option<Vec<MsbuildTemplate>> {
    let document = roxmltree::Document::parse(props).ok()?;
    let groups = document.descendants().filter(|node| node.has_tag_name("ItemDefinitionGroup"));
    let mut templates: Vec<MsbuildTemplate> = Vec::new();
    for item in groups.flat_map(|group| group.children()) {
        let item_start_index = templates.len();
        for metadata in item.children().filter(roxmltree::Node::is_element) {
            let text = metadata.text().unwrap_or_default();
            let is_referenced =
                |template: &MsbuildTemplate| text.contains(&format!("%({})", template.name));
            if text.contains(" /Zi") || templates[item_start_index..].iter().any(is_referenced) {
                templates.push(MsbuildTemplate {
                    item_type: item.tag_name().name().to_owned(),
                    name: metadata.tag_name().name().to_owned(),
                    text: text.to_owned(),
                });
            }
        }
    }
    Some(templates)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn includes_templates_that_reference_zi_template() {
        let props = r#"<Project xmlns="urn:x"><ItemDefinitionGroup>
            <CudaCompile>
              <Host>-Xcompiler &quot;/nologo /Zi&quot;</Host><Other>-x cu</Other>
              <Runtime>%(Other) %(Host)</Runtime><Whole>nvcc %(Runtime)</Whole>
            </CudaCompile>
            <CudaLink><Link>%(Host)</Link></CudaLink>
        </ItemDefinitionGroup></Project>"#;
        let templates = parse_zi_templates(props).unwrap();
        let names: Vec<_> = templates.iter().map(|template| &template.name).collect();
        assert_eq!(names, ["Host", "Runtime", "Whole"]);
        assert_eq!(templates[0].text, r#"-Xcompiler "/nologo /Zi""#);
        assert_eq!(parse_zi_templates(&props.replace("/Zi", "[Format]")), Some(Vec::new()));
    }
}
