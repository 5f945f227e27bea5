//! Foundation types that every other module shares: versions, paths, GPU architectures, quoting,
//! TOML documents and embedded assets.

mod arch;
mod assets;
mod c_header;
mod checksum;
mod document;
mod input_error;
mod mutex;
mod parse_error;
mod path;
mod platform;
mod preset_name;
mod quoting;
mod string_enum;
mod text;
mod version;
mod version_range;

pub use self::arch::{ArchSuffix, CodeKind, ComputeCapability, CudaArch};
pub use self::assets::{Asset, get_asset_text, list_assets, list_preset_assets, parse_asset};
pub use self::c_header::{find_define, parse_define_number, parse_define_version};
pub use self::checksum::{
    CHECKSUM_PREFIX, ChecksumStatus, compute_digest, insert_checksum, verify_checksum,
};
pub use self::document::{FORMAT_VERSION, MAX_FILE_BYTES, TextDocument};
pub use self::input_error::InputError;
pub use self::mutex::lock_mutex;
pub use self::parse_error::ParseError;
pub use self::path::HostPath;
pub use self::platform::{Cpu, Os};
pub use self::preset_name::PresetName;
pub use self::quoting::{format_cli_option, quote_posix};
pub use self::string_enum::FromStrVisitor;
pub(crate) use self::string_enum::{impl_serde_via_string, string_enum};
pub use self::text::{
    decode_bytes, decode_owned_bytes, eq_normalized, join_with_and, sanitize_control_chars,
};
pub use self::version::Version;
pub use self::version_range::VersionRange;
