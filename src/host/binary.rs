//! Reads the headers of executables and libraries, without loading the rest of the file.

use std::ffi::CStr;
use std::fs::File;

use memchr::memmem;
use object::read::archive::ArchiveFile;
use object::read::elf::{FileHeader, SectionHeader};
use object::{Architecture, Endianness, FileKind, Object, ReadCache, ReadRef, elf};

use super::interface::BinaryInfo;
use crate::base::{Cpu, Version};

const GLIBC_VERSION_PREFIX: &[u8] = b"\0GLIBC_";

/// Returns an empty `BinaryInfo` if the format of `file` is not recognized.
pub fn inspect_binary_file(file: File, symbols: &[&str]) -> BinaryInfo {
    let data = &ReadCache::new(file);
    match FileKind::parse(data) {
        Ok(FileKind::Elf32) => inspect_elf::<elf::FileHeader32<Endianness>>(data, symbols),
        Ok(FileKind::Elf64) => inspect_elf::<elf::FileHeader64<Endianness>>(data, symbols),
        Ok(FileKind::Archive) => inspect_archive(data, symbols),
        _ => Some(BinaryInfo { cpu: read_object_cpu(data), ..BinaryInfo::default() }),
    }
    .unwrap_or_default()
}

fn inspect_elf<Elf>(data: &ReadCache<File>, symbols: &[&str]) -> Option<BinaryInfo>
where
    Elf: FileHeader<Endian = Endianness>,
{
    let header = Elf::parse(data).ok()?;
    let endian = header.endian().ok()?;
    let cpu = match header.e_machine(endian) {
        elf::EM_X86_64 => Some(Cpu::X64),
        elf::EM_386 => Some(Cpu::X86),
        elf::EM_AARCH64 => Some(Cpu::Arm64),
        elf::EM_ARM => Some(Cpu::Arm),
        elf::EM_PPC64 => Some(Cpu::Ppc64),
        _ => None,
    };
    // The dynamic string table contains every exported symbol and every required symbol version.
    let read_string_table = || {
        let sections = header.sections(endian, data).ok()?;
        let (_, section) = sections.section_by_name(endian, b".dynstr")?;
        section.data(endian, data).ok()
    };
    let strings = read_string_table().unwrap_or_default();
    let parse_glibc_version = |offset: usize| {
        let version = CStr::from_bytes_until_nul(&strings[offset + GLIBC_VERSION_PREFIX.len()..]);
        Version::parse_prefix(version.ok()?.to_str().ok()?)
    };
    let symbols = symbols
        .iter()
        .filter(|symbol| memmem::find(strings, format!("\0{symbol}\0").as_bytes()).is_some());
    Some(BinaryInfo {
        cpu,
        glibc: memmem::find_iter(strings, GLIBC_VERSION_PREFIX)
            .filter_map(parse_glibc_version)
            .max(),
        symbols: symbols.map(|&symbol| symbol.to_owned()).collect(),
    })
}

/// Inspects a static library or a Windows import library.
fn inspect_archive(data: &ReadCache<File>, symbols: &[&str]) -> Option<BinaryInfo> {
    let archive = ArchiveFile::parse(data).ok()?;
    let mut members = archive.members().flatten().take(4);
    let cpu = members.find_map(|member| read_object_cpu(member.data(data).ok()?));
    let symbol_table = archive.symbols().ok().flatten().into_iter().flatten().flatten();
    // 32-bit Windows and macOS prefix every C symbol with an underscore.
    let symbols = symbol_table
        .filter_map(|symbol| find_requested_symbol(symbols, symbol.name().trim_prefix(b"_")));
    Some(BinaryInfo { cpu, glibc: None, symbols: symbols.collect() })
}

fn find_requested_symbol(symbols: &[&str], name: &[u8]) -> Option<String> {
    symbols.iter().find(|symbol| symbol.as_bytes() == name).map(|symbol| (*symbol).to_owned())
}

fn read_object_cpu<'a>(data: impl ReadRef<'a>) -> Option<Cpu> {
    match object::File::parse(data).ok()?.architecture() {
        Architecture::X86_64 => Some(Cpu::X64),
        Architecture::I386 => Some(Cpu::X86),
        Architecture::Aarch64 => Some(Cpu::Arm64),
        Architecture::Arm => Some(Cpu::Arm),
        Architecture::PowerPc64 => Some(Cpu::Ppc64),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_cpu_of_test_executable() {
        let program = File::open(std::env::current_exe().unwrap()).unwrap();
        assert_eq!(inspect_binary_file(program, &[]).cpu, Cpu::from_triple(std::env::consts::ARCH));
    }

    #[test]
    fn empty_file_has_no_binary_info() {
        assert_eq!(
            inspect_binary_file(tempfile::tempfile().unwrap(), &["dgemm_"]),
            BinaryInfo::default()
        );
    }
}
