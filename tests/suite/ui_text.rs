//! The product's wording that tests depend on, because no JSON field, file or exit code exposes the
//! same state. After rewording a message, update its constant here.

// Some constants are used only by tests that are not compiled on other systems.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

// Wizard: steps and screens
pub const ARCH_STEP: &str = "GPU code";
pub const PROJECT_DETECTED: &str = "recognised";
pub const PROJECT_DESCRIPTION: &str = "The checkout holds";
pub const DETECTION_IN_PROGRESS: &str = "Looking for compilers";
pub const CONTINUE_WITH_PROJECT: &str = "Go on with";
pub const TRY_EXAMPLE_MACHINE: &str = "Try an example machine";
pub const EXTRACT_SAMPLE: &str = "Unpack the sample";
pub const EXTRACT_PROMPT: &str = "Unpack into";
pub const NO_PROJECT_IN_DIRECTORY: &str = "no CMakeLists.txt was found";
pub const TARGET_GPU_PROMPT: &str = "card will run the program?";
pub const GPU_UNUSED_WARNING: &str = "This would leave your GPU unused";
pub const INSTALL_PLAN_ROW: &str = "What to install";
pub const INSTALL_PLAN_HEADING: &str = "To install";
pub const WRITE_AND_BUILD: &str = "Write and build";
pub const WRITE_BLOCKED: &str = "Nothing can be written yet";
pub const TERMINAL_TOO_SMALL: &str = "too small";
pub const VERDICT_PASS: &str = "Verdict: pass";
pub const VERDICT_FAIL: &str = "Verdict: fail";
pub const REMOVE_CPU_ONLY_PROMPT: &str = "Remove cpu-only: its scripts";

// Wizard: rows with a status marker
pub const CURSOR_ON_SELECTED_CUDA_12_9: &str = "> ok   *CUDA 12.9";
pub const CURSOR_ON_SELECTED_GCC_9_9_9: &str = "> ok   *GCC 9.9.9";
pub const CURSOR_ON_INCOMPATIBLE_CUDA_13_0: &str = "> no    CUDA 13.0";
pub const CURSOR_ON_WARNING_CUDA_12_4: &str = "> warn  CUDA 12.4";
pub const WARNING_CUDA_12_4: &str = "warn  CUDA 12.4";
pub const PLAIN_COMPATIBLE_CUDA_12_4: &str = "2. CUDA 12.4, fits.";

// Wizard: key hints
pub const HINT_COMPLETE: &str = "Tab complete";
pub const HINT_CPU_ONLY: &str = "c CPU only";
pub const HINT_EDIT_PRESET: &str = "go through it";
pub const HINT_FIX: &str = "f fix";
pub const HINT_PATH: &str = "p path";
pub const HINT_QUIT: &str = "q quit";
pub const HINT_UNDO: &str = "u undo";

// Wizard: status messages
pub const ALSO_CHANGED_CUDA: &str = "That also changed CUDA";
pub const ALSO_CHANGED_COMPILER: &str = "Compiler to GCC 12.2.0";
pub const BUILD_CANCELLED: &str = "Stopped after";
pub const BUILD_SUCCEEDED: &str = "Built in";
pub const COPIED_FIRST_COMMAND: &str = "Sent to the clipboard (1 of";
pub const FIX_AVAILABLE: &str = "Press f to apply the fix";
pub const JOBS_FIX_APPLIED: &str = "Done: Reduce the number of parallel jobs";
pub const INVALID_CHOICE: &str = "That is not one of the choices";
pub const INPUT_ENDED: &str = "input ended";
pub const MACHINE_CHANGED: &str = "the machine has changed";
pub const REMOVED_CPU_ONLY: &str = "Removed toolfit-cpu-only";
pub const UNDONE: &str = "Undone.";
pub const WROTE_WINDOWS_SCRIPT: &str = "Wrote build_win.cmd";

// Lessons
pub const LESSON_INTRO: &str = "You see:";
pub const LESSON_SOLVED: &str = "That works";
pub const LESSON_UNSOLVED: &str = "Not yet. Go back";
pub const LESSON_CUDA_DISABLED: &str = "but without CUDA";
pub const LESSON_WRONG_MACHINE: &str = "but not for the machine";

// Command output
pub const INVALID_PRESET: &str = "broken";
pub const TEAM_PRESET_TAKES_PRECEDENCE: &str = "the team's preset of that name";
pub const CACHE_CLEARED: &str = "Cleared";
pub const FILE_MODIFIED: &str = "was edited";
pub const FILE_UNMANAGED: &str = "was not written by toolfit";
pub const INVALID_CMAKE_PRESETS: &str = "is not a valid CMake presets file";
pub const FIX_SECTION: &str = "What to do";
pub const SOURCES_SECTION: &str = "Sources";
pub const RULES_SECTION: &str = "What toolfit checks";
pub const GENERATOR_DEFINITION: &str = "keeps the generator that it was first configured with";
pub const PYTORCH_REBUILD_NOTICE: &str = "causes a full rebuild";

// Generated scripts
pub const SCRIPT_SUCCEEDED: &str = "Done.";
pub const SCRIPT_VCVARS_FAILED: &str = "FAILED: Set up the MSVC environment (vcvarsall.bat)";
pub const CHECK_CUDA_DISABLED: &str = "CUDA is disabled";
pub const CHECK_CUDA_UNUSED: &str = "The project does not use CUDA.";
pub const CHECK_COMPILER_IS_GCC_11: &str = "compiler has version 11.";
pub const CHECK_CUDNN_DISABLED: &str = "cuDNN: found OFF";
