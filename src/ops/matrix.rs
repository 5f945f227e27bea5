//! `toolfit grid`.

use serde::Serialize;

use crate::machine::Machine;
use crate::rules::{CompatibilityMatrix, MatrixAxis, build_compatibility_matrix};

#[derive(Serialize)]
pub struct MatrixReport {
    #[serde(rename = "grids")]
    pub matrices: Vec<CompatibilityMatrix>,
}

/// Builds one matrix for each of `axes`, which default to those of the machine's operating system.
pub fn build_matrices(machine: &Machine, axes: &[MatrixAxis]) -> MatrixReport {
    let axes = if axes.is_empty() { MatrixAxis::list_axes_for_os(machine.os) } else { axes };
    let matrices = axes.iter().map(|&axis| build_compatibility_matrix(machine, axis)).collect();
    MatrixReport { matrices }
}
