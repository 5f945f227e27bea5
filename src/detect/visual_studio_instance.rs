//! The Visual Studio Installer's record of one instance.

use serde::Deserialize;

use crate::base::{HostPath, Version};

/// An entry of vswhere's JSON output, or the contents of a `state.json`.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct VisualStudioInstance {
    pub installation_path: HostPath,
    pub installation_version: Option<Version>,
    /// Set by vswhere; `state.json` has `product` instead.
    product_id: Option<String>,
    product: Option<VisualStudioProduct>,
    pub is_complete: Option<bool>,
    pub is_prerelease: Option<bool>,
}

#[derive(Debug, Clone, Deserialize)]
struct VisualStudioProduct {
    id: String,
}

impl VisualStudioInstance {
    /// Returns the last part of the product id, such as `Community` or `BuildTools`.
    pub fn get_edition(&self) -> Option<&str> {
        let product_id = self.product_id.as_ref().or_else(|| Some(&self.product.as_ref()?.id))?;
        product_id.rsplit('.').next()
    }
}
