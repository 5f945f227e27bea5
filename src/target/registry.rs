//! The set of available targets: those of the checkout, those of the user and the built-in ones.

use std::sync::{Arc, LazyLock, OnceLock};

use serde::de::DeserializeOwned;

use super::definition::{GENERIC_TARGET_NAME, Target};
use super::extends::{TargetDocument, load_target};
use super::markers::ProjectMarkers;
use super::validate::validate_target;
use crate::base::{Asset, InputError, ParseError, TextDocument, eq_normalized, list_assets};

/// Targets with unique names, in order of precedence: checkout, user, built-in.
#[derive(Debug, Clone)]
pub struct TargetRegistry(Vec<Arc<TargetEntry>>);

/// A lazily parsed target. A command uses one target, and parsing all built-in targets would take
/// longer than the command itself, so only `description` and `markers` are parsed eagerly.
#[derive(Debug)]
struct TargetEntry {
    name: String,
    description: String,
    markers: Option<ProjectMarkers>,
    target: OnceLock<Arc<Target>>,
}

impl TargetEntry {
    fn from_asset(asset: Asset) -> Arc<Self> {
        Arc::new(Self {
            name: asset.get_stem().into(),
            description: parse_single_line_value(asset.text, "description = ").unwrap_or_default(),
            markers: parse_single_line_value(asset.text, "recognise = "),
            target: OnceLock::new(),
        })
    }

    fn from_target(target: Target) -> Arc<Self> {
        Arc::new(Self {
            name: target.name.clone(),
            description: target.description.clone(),
            markers: target.markers.clone(),
            target: Arc::new(target).into(),
        })
    }

    fn get_target(&self) -> &Arc<Target> {
        self.target.get_or_init(|| {
            let documents = list_built_in_documents();
            let index = documents.iter().take_while(|document| document.name != self.name).count();
            let target = load_target(&documents, index)
                .unwrap_or_else(|error| panic!("invalid built-in target {error}"));
            Arc::new(target)
        })
    }
}

impl TargetRegistry {
    pub fn get_built_in_targets() -> &'static Self {
        static BUILT_IN_TARGETS: LazyLock<TargetRegistry> = LazyLock::new(|| {
            TargetRegistry(
                list_assets("targets").into_iter().map(TargetEntry::from_asset).collect(),
            )
        });
        &BUILT_IN_TARGETS
    }

    /// Loads `documents`, which are in order of precedence, and appends the built-in targets.
    pub fn from_documents(mut documents: Vec<TargetDocument>) -> Result<Self, InputError> {
        let built_in_targets = Self::get_built_in_targets();
        if documents.is_empty() {
            return Ok(built_in_targets.clone());
        }
        documents.iter().try_for_each(TargetDocument::validate_syntax)?;
        let custom_count = documents.len();
        documents.extend(list_built_in_documents());

        let mut registry = Self(Vec::new());
        for (index, document) in documents[..custom_count].iter().enumerate() {
            let target = load_target(&documents, index)?;
            validate_target(&target).map_err(|error| document.create_error(error))?;
            registry.add_unless_shadowed(TargetEntry::from_target(target));
        }
        for entry in &built_in_targets.0 {
            registry.add_unless_shadowed(Arc::clone(entry));
        }
        Ok(registry)
    }

    fn add_unless_shadowed(&mut self, entry: Arc<TargetEntry>) {
        if self.0.iter().all(|existing| existing.name != entry.name) {
            self.0.push(entry);
        }
    }

    /// Iterates over all targets, which forces each of them to be parsed.
    pub fn iter_targets(&self) -> impl Iterator<Item = &Arc<Target>> {
        self.0.iter().map(|entry| entry.get_target())
    }

    /// Returns the name and description of each target.
    pub fn list_descriptions(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|entry| (entry.name.as_str(), entry.description.as_str()))
    }

    /// Returns the name and markers of each target that has markers.
    pub fn list_markers(&self) -> impl DoubleEndedIterator<Item = (&str, &ProjectMarkers)> {
        self.0.iter().filter_map(|entry| Some((entry.name.as_str(), entry.markers.as_ref()?)))
    }

    pub fn find_target(&self, name: &str) -> Result<&Arc<Target>, ParseError> {
        match self.0.iter().find(|entry| eq_normalized(&entry.name, name.trim())) {
            Some(entry) => Ok(entry.get_target()),
            None => {
                let known_names = self.0.iter().map(|entry| &entry.name);
                Err(ParseError::from_unknown_value("target", name, known_names))
            }
        }
    }
}

/// Parses the TOML value on the first line of `text` that starts with `prefix`.
fn parse_single_line_value<T: DeserializeOwned>(text: &str, prefix: &str) -> Option<T> {
    let value = text.lines().find_map(|line| line.strip_prefix(prefix))?;
    T::deserialize(toml::de::ValueDeserializer::parse(value).ok()?).ok()
}

fn list_built_in_documents() -> Vec<TargetDocument> {
    list_assets("targets")
        .into_iter()
        .map(|asset| TargetDocument {
            name: asset.get_stem().to_owned(),
            document: TextDocument::new(asset.file_name, asset.text),
        })
        .collect()
}

/// Returns the built-in target for any CMake project.
pub fn get_generic_target() -> &'static Arc<Target> {
    TargetRegistry::get_built_in_targets()
        .find_target(GENERIC_TARGET_NAME)
        .expect("the generic target is built in")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Os;
    use crate::compatibility::get_provenance_sources;
    use crate::component::{Component, RequirementLevel};

    fn load_registry(files: &[(&str, &str)]) -> Result<TargetRegistry, InputError> {
        let documents = files.iter().map(|(name, text)| TargetDocument {
            name: (*name).to_owned(),
            document: TextDocument::new(format!("{name}.toml"), format!("format = 1\n{text}")),
        });
        TargetRegistry::from_documents(documents.collect())
    }

    #[test]
    fn built_in_targets_are_valid() {
        for entry in &TargetRegistry::get_built_in_targets().0 {
            let target = entry.get_target();
            assert_eq!(validate_target(target), Ok(()), "{}", target.name);
            assert_eq!(entry.markers, target.markers);
            assert_eq!(entry.description, target.description);
            assert!(!target.description.is_empty(), "{}", target.name);
            for constraint in &target.version_constraints {
                let source = &constraint.source;
                assert!(get_provenance_sources().contains_key(source), "{source}");
            }
        }
    }

    #[test]
    fn child_appends_to_parent_lists_and_replaces_matching_items() {
        let child = "extends = 'caffe'\ncomponents = { blas = 'unused' }\n\
                     limit = [{ of = 'cudnn', min = '9', because = 'x' }]";
        let registry = load_registry(&[("caffe", child)]).unwrap();
        let caffe = registry.find_target("caffe").unwrap();
        let get_level = |component| caffe.get_requirement_level(component, Os::Linux);
        assert_eq!(get_level(Component::Blas), RequirementLevel::Unused);
        assert_eq!(get_level(Component::Cuda), RequirementLevel::Recommended);
        for subject in ["cudnn", "cuda"] {
            let constraints = caffe.version_constraints.iter();
            let matching = constraints.filter(|constraint| constraint.subject.as_str() == subject);
            assert_eq!(matching.count(), 1, "{subject}");
        }
        assert_eq!(caffe.title, "Caffe");
        assert_eq!(caffe.get_project_name(), Some("Caffe"));
        assert!(caffe.variables.iter().any(|variable| variable.name.as_str() == "CUDA_ARCH_BIN"));
    }

    #[test]
    fn errors_name_the_file_and_the_invalid_value() {
        for (text, expected) in [
            ("\ntitel = 'x'", "a.toml:3: unknown key `titel`. Did you mean `title`?"),
            ("extends = 'cafe'", "a.toml: unknown target to extend `cafe`. Did you mean `caffe`?"),
            ("extends = 'b'", "cycle in `extends`: a -> b -> a"),
            ("libraries = [{ name = 'bost' }]", "Did you mean `boost`?"),
            ("variable = [{ name = 'A', value = '{cuda.rot}' }]", "a.toml:2: unknown template"),
            ("variable = [{ name = 'A) x(', value = '' }]", "a.toml:2: invalid identifier `A) x(`"),
            ("option = [{ name = 'A', about = '', key = 'cudaa' }]", "Did you mean `cuda`?"),
            ("option = [{ name = 'A', about = '', means = { 1 = 'cuda=of' } }]", "`off`?"),
            ("option = [{ name = 'config', about = '', key = 'compiler' }]", "name of a setting"),
            ("option = [{ name = 'A', about = '', means = { 1 = 'cuda=./x' } }]", "by path"),
            ("option = [{ name = 'A', about = '', key = 'cuda', kind = 'path' }]", "by path"),
            ("step = [{ name = 'A & B', switch = 'run_tests', target = 'a' }]", "name `A & B`"),
            ("step = [{ name = 'A', switch = 'run_tests' }]", "a.toml:2: step `A` must have"),
            ("proof = [{ what = 'A', holds = [] }]", "a.toml:2: the `proof` for A must have"),
            ("proof = [{ what = 'A', file = 'a', entry = 'A', holds = [] }]", "exactly one"),
            ("remark = [{ text = '', when = { generator = 'make', with = 'blas' } }]", "`remark`"),
            ("environment = [{ name = 'source_dir', value = '/' }]", "`source_dir` is reserved"),
            ("driver = 'msbuild'", "requires an `msbuild` table"),
        ] {
            let error = load_registry(&[("a", text), ("b", "extends = 'a'")]).unwrap_err();
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
