//! The decision variables of the solver, and the tree that they form.

use super::linking::has_same_link_abi;
use crate::component::{Compiler, Component};

/// One decision of the solver. The slots form a tree:
///
/// ```text
/// compiler ─┬─ cuda ─┬─ cudnn
///           │        └─ tools (CMake and the generator)
///           ├─ blas
///           ├─ python
///           └─ opencl
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SolverSlot {
    Component(Component),
    Tools,
}

impl SolverSlot {
    pub const ROOT: Self = Self::Component(Component::Compiler);
    pub const CUDA: Self = Self::Component(Component::Cuda);
    pub const COUNT: usize = Component::ALL.len() + 1;

    /// Returns every slot in index order, in which a parent precedes its children.
    pub fn list_slots() -> impl Iterator<Item = Self> {
        Component::ALL.iter().copied().map(Self::Component).chain([Self::Tools])
    }

    pub fn get_index(self) -> usize {
        match self {
            Self::Component(component) => component as usize,
            Self::Tools => Component::ALL.len(),
        }
    }

    /// Returns whether the rules of this slot and its descendants report the same severities with
    /// compiler `left` as with `right`. The solver's cache relies on it.
    pub fn treats_as_equivalent(self, left: &Compiler, right: &Compiler) -> bool {
        let uses_msvc = left.get_msvc_toolset().is_some() || right.get_msvc_toolset().is_some();
        let Self::Component(component) = self else { return !uses_msvc };
        match component {
            Component::Python => !uses_msvc && has_same_link_abi(left, right),
            Component::Cudnn | Component::Blas | Component::OpenCl => {
                has_same_link_abi(left, right)
            }
            // `false` is always correct, because it only disables the cache.
            _ => false,
        }
    }

    fn get_parent(self) -> Option<Self> {
        match self {
            Self::Component(component) => component.get_info().parent.map(Self::Component),
            Self::Tools => Some(Self::CUDA),
        }
    }

    pub fn list_children(self) -> impl Iterator<Item = Self> {
        Self::list_slots().filter(move |slot| slot.get_parent() == Some(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The solver's cache key contains no ancestor other than these two.
    #[test]
    fn every_parent_is_the_compiler_or_cuda() {
        for slot in SolverSlot::list_slots().skip(1) {
            let parent = slot.get_parent().unwrap();
            assert!([SolverSlot::ROOT, SolverSlot::CUDA].contains(&parent), "{slot:?}");
            assert!(parent.get_index() < slot.get_index(), "{slot:?}");
        }
    }
}
