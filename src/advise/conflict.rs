//! Finds the settings that conflict if every selection has an error.

use crate::model::Problem;
use crate::settings::{Setting, SettingMap};
use crate::solve::find_best_selection;

/// Returns a smallest subset of the pinned settings with which every selection has an error. It is
/// empty if the machine or the project fails without any pin.
pub fn find_minimal_conflict(problem: &Problem) -> SettingMap {
    let pins: Vec<Setting> = problem.settings.get_pinned_settings().into_iter().collect();
    // Exhaustive search is affordable: only the components, `arch` and `generator` can be pinned,
    // and the subsets without errors are the fastest to solve.
    let mut masks: Vec<u32> = (0..1 << pins.len()).collect();
    masks.sort_by_key(|mask| mask.count_ones());
    for mask in masks {
        let mut subset = SettingMap::new();
        let mut unpinned = SettingMap::new();
        for (index, pin) in pins.iter().enumerate() {
            if mask & (1 << index) != 0 {
                subset.insert_setting(pin.clone());
            } else {
                unpinned.extend(Setting::from_unpinned_key(&pin.get_key()));
            }
        }
        if find_best_selection(&problem.with_settings(&unpinned)).cost.error_count > 0 {
            return subset;
        }
    }
    SettingMap::new()
}
