//! The files of `assets/` and `presets/`, embedded in the executable.

use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

static ASSETS_DIR: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

static PRESETS_DIR: Dir = include_dir!("$CARGO_MANIFEST_DIR/presets");

/// An embedded text file.
#[derive(Debug, Clone, Copy)]
pub struct Asset {
    pub file_name: &'static str,
    pub text: &'static str,
}

impl Asset {
    /// Returns the file name without `.toml`.
    pub fn get_stem(self) -> &'static str {
        self.file_name.trim_suffix(".toml")
    }
}

/// Returns the files in `assets/{directory}`, sorted by stem.
pub fn list_assets(directory: &str) -> Vec<Asset> {
    ASSETS_DIR.get_dir(directory).map(collect_assets).unwrap_or_default()
}

/// Returns the files in `presets/`, sorted by stem.
pub fn list_preset_assets() -> Vec<Asset> {
    collect_assets(&PRESETS_DIR)
}

/// Returns the contents of `assets/{path}`, or an empty string if there is no such file.
pub fn get_asset_text(path: &str) -> &'static str {
    ASSETS_DIR.get_file(path).and_then(|file| file.contents_utf8()).unwrap_or_default()
}

/// Deserializes the TOML file `assets/{path}`.
///
/// # Panics
/// If the file is malformed. This does not depend on user input, and the tests load every asset.
pub fn parse_asset<T: DeserializeOwned>(path: &str) -> T {
    toml::from_str(get_asset_text(path))
        .unwrap_or_else(|error| panic!("failed to parse embedded asset {path}: {error}"))
}

fn collect_assets(directory: &'static Dir) -> Vec<Asset> {
    let assets = directory.files().filter_map(|file| {
        Some(Asset { file_name: file.path().file_name()?.to_str()?, text: file.contents_utf8()? })
    });
    let mut assets: Vec<Asset> = assets.collect();
    assets.sort_by_key(|asset| asset.get_stem());
    assets
}
