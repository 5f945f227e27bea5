//! Expands the template variables of a target file.

use itertools::Itertools;

use super::context::PlanContext;
use super::nvcc_flags::needs_gencode_flags;
use super::relocatable::RelocatableString;
use crate::base::{CudaArch, HostPath};
use crate::component::BlasKind;
use crate::layout::OBJECT_DIR;
use crate::machine::Machine;
use crate::target::{Template, TemplateSegment, TemplateVariable};

/// Expands `template`. Returns `None` if the value of one of its variables is unknown.
pub fn render_template(context: &PlanContext, template: &Template) -> Option<RelocatableString> {
    let mut rendered = RelocatableString::default();
    for segment in &template.0 {
        rendered = match segment {
            TemplateSegment::Literal(text) => rendered.with_suffix(text),
            TemplateSegment::Variable(variable) => {
                let value = resolve_template_variable(context, *variable)?;
                rendered.with_suffix((context.escape_template_value)(*variable, value))
            }
        };
    }
    Some(rendered)
}

/// Returns the value of `variable`, or `None` if it is unknown or its component is not selected.
pub fn resolve_template_variable(
    context: &PlanContext,
    variable: TemplateVariable,
) -> Option<RelocatableString> {
    use TemplateVariable::*;

    let installs = &context.installs;
    let cuda = installs.cuda.as_ref();
    let cudnn = installs.cudnn.as_ref();
    let blas = installs.blas.as_ref();
    let python = installs.python.as_ref();
    let opencl = installs.opencl.as_ref();
    let architectures = Some(&context.selection.arch).filter(|list| !list.is_empty());
    let text: String = match variable {
        SourceDir => return Some(RelocatableString::from_source_relative("")),
        BuildDir => return Some(context.build_dir.clone()),
        ObjectDir => return Some(context.build_dir.clone().join_path(OBJECT_DIR)),
        BuildType => context.problem.settings.build_type.to_string(),
        JobCount => context.job_count?.to_string(),

        CCompiler => format_path(&installs.compiler.as_ref()?.c_compiler)?,
        CxxCompiler => installs.get_cxx_path()?.to_forward_slashes(),
        IncludeFlags => installs.list_include_flags().join(" "),
        LinkFlags => installs.list_link_flags().join(" "),

        CudaRelease => cuda?.get_release()?.to_string(),
        CudaRoot => format_path(&cuda?.path)?,
        CudaTargetRoot => format_parent_path(&cuda?.include_dir)?,
        CudaNvcc => format_path(&cuda?.nvcc_path)?,
        CudaLibrary => format_path(&cuda?.library)?,
        CudaLibraryDir => format_parent_path(&cuda?.library)?,
        CudaHostCompiler => installs.get_cuda_host_compiler()?.to_forward_slashes(),
        NvccOverrides => format_cmake_list(context.nvcc_override_flags.iter())?,
        NvccFlags => format_cmake_list(context.list_nvcc_flags().iter())?,

        ArchCmake | ArchFlags if architectures.is_none() => return None,
        ArchCmake if needs_gencode_flags(context.selection) => "OFF".into(),
        ArchCmake => architectures?.iter().map(format_cmake_arch).join(";"),
        ArchFlags => context.list_nvcc_flags().join(" "),
        ArchNumbers => architectures?.iter().map(|arch| arch.format_code()).join(";"),
        ArchPtx => architectures?
            .iter()
            .filter(|arch| arch.has_ptx)
            .map(|arch| arch.format_code())
            .join(";"),
        ArchTorch => architectures?.iter().map(format_torch_arch).join(";"),

        CudnnRoot => format_path(&cudnn?.path)?,
        CudnnInclude => format_path(&cudnn?.include_dir)?,
        CudnnLibrary => format_path(&cudnn?.library)?,
        CudnnLibraryDir => format_parent_path(&cudnn?.library)?,

        BlasRoot => format_path(&blas?.path)?,
        BlasInclude => format_path(&blas?.include_dir)?,
        BlasLibrary => format_path(&blas?.library)?,
        BlasLibraryDir => format_parent_path(&blas?.library)?,
        BlasLibraries => {
            format_cmake_list(blas?.iter_link_libraries().map(HostPath::to_forward_slashes))?
        }
        BlasVendor => get_cmake_blas_vendor(blas?.kind).into(),
        BlasIntegerBytes => if blas?.is_ilp64? { "8" } else { "4" }.into(),
        LapackeInclude => format_path(&blas?.lapacke_include_dir)?,

        PythonExecutable => format_path(&python?.path)?,
        PythonMajor => python?.version?.get_major().to_string(),
        PythonRelease => python?.version?.truncate_parts(2).to_string(),
        PythonInclude => format_path(&python?.include_dir)?,
        PythonLibrary => format_path(&python?.library)?,
        NumpyInclude => format_path(&python?.numpy_include_dir)?,
        NumpyVersion => python?.numpy_version?.to_string(),

        OpenClInclude => format_path(&opencl?.include_dir)?,
        OpenClLibrary => format_path(&opencl?.library)?,
        VcpkgToolchain => find_vcpkg_toolchain_file(context.problem.machine)?.to_forward_slashes(),
    };
    Some(text.into())
}

fn format_path(path: &Option<HostPath>) -> Option<String> {
    Some(path.as_ref()?.to_forward_slashes())
}

fn format_parent_path(path: &Option<HostPath>) -> Option<String> {
    format_path(&path.as_ref()?.get_parent())
}

/// Joins `items` with semicolons. Returns `None` if there are none.
pub fn format_cmake_list(mut items: impl Iterator<Item: std::fmt::Display>) -> Option<String> {
    Some(items.join(";")).filter(|list| !list.is_empty())
}

/// Formats `arch` for `CMAKE_CUDA_ARCHITECTURES`: `89` with PTX, `86-real` without.
fn format_cmake_arch(arch: &CudaArch) -> String {
    arch.format_code() + if arch.has_ptx { "" } else { "-real" }
}

/// Formats `arch` for `TORCH_CUDA_ARCH_LIST`: `8.6`, `9.0a` or `8.9+PTX`.
fn format_torch_arch(arch: &CudaArch) -> String {
    let code = arch.format_code();
    let suffix = code.trim_start_matches(|character: char| character.is_ascii_digit());
    format!("{}{suffix}{}", arch.capability, if arch.has_ptx { "+PTX" } else { "" })
}

fn get_cmake_blas_vendor(kind: BlasKind) -> &'static str {
    match kind {
        BlasKind::OpenBlas => "OpenBLAS",
        BlasKind::Mkl => "Intel10_64_dyn",
        BlasKind::Accelerate => "Apple",
        BlasKind::Blis => "FLAME",
        BlasKind::Atlas => "ATLAS",
    }
}

/// Prefers a vcpkg export, which was created for one project, to a root with arbitrary packages.
fn find_vcpkg_toolchain_file(machine: &Machine) -> Option<HostPath> {
    let roots = machine.vcpkg_installs.iter().flatten().map(|vcpkg| &vcpkg.path);
    let root = roots.min_by_key(|root| !root.get_file_name().starts_with("vcpkg-export"))?;
    Some(root.join_path("scripts/buildsystems/vcpkg.cmake"))
}
