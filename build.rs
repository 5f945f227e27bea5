//! Triggers a rebuild when a file is added to a directory that `include_dir!` embeds.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=presets");
}
