//! The command lines that compile and run each probe. They invoke the compilers directly, because
//! CMake's configure step alone takes longer than all of the probes.

use crate::base::{CudaArch, HostPath, Os, join_with_and};
use crate::component::{BlasKind, CompilerKind, Component, InstallPart};
use crate::plan::ResolvedInstalls;

pub struct ProbeCommands {
    pub compile_command: Vec<String>,
    pub run_command: Vec<String>,
}

/// The reason why a probe cannot be built.
#[derive(Debug, thiserror::Error)]
pub enum SkipReason {
    #[error("no C++ compiler is selected")]
    NoCompiler,
    #[error("the CUDA toolkit has no nvcc")]
    NoNvcc,
    #[error("no {} install is selected", .0.get_display_name())]
    NotSelected(Component),
    #[error("the install is missing {}", join_with_and(.0.iter().map(|part| part.describe_part())))]
    MissingParts(Vec<InstallPart>),
}

pub struct ProbeToolchain<'a> {
    pub installs: &'a ResolvedInstalls,
    pub architectures: &'a [CudaArch],
    pub nvcc_override_flags: Vec<String>,
    /// `None` if GPU code can run on this machine.
    pub gpu_unavailable_reason: Option<&'static str>,
}

/// The inputs of the C++ compiler, other than the source file.
#[derive(Default)]
struct CompileInputs<'a> {
    include_dirs: Vec<&'a HostPath>,
    libraries: Vec<&'a HostPath>,
    define: Option<&'static str>,
    is_python_extension: bool,
}

impl ProbeToolchain<'_> {
    /// Returns why the probe of `component` must start without using the GPU, if it must.
    pub fn get_gpu_skip_reason(&self, component: Component) -> Option<&'static str> {
        match component {
            Component::Cuda | Component::Cudnn => self.gpu_unavailable_reason,
            _ => None,
        }
    }

    pub fn build_probe_commands(&self, component: Component) -> Result<ProbeCommands, SkipReason> {
        let cxx_path = self.installs.get_cxx_path().ok_or(SkipReason::NoCompiler)?;
        let output_file = match (component, self.installs.os) {
            (Component::Python, Os::Windows) => "probe_extension.pyd".to_owned(),
            (Component::Python, _) => "probe_extension.so".to_owned(),
            (_, Os::Windows) => format!(r".\{component}.exe"),
            _ => format!("./{component}"),
        };
        let compile_command = if component == Component::Cuda {
            self.build_nvcc_command(&output_file).ok_or(SkipReason::NoNvcc)?
        } else {
            let inputs = self.collect_compile_inputs(component)?;
            let source_file = format!("{component}.cpp");
            let kind = self.installs.compiler.as_ref().map(|compiler| compiler.kind);
            let args = if matches!(kind, Some(CompilerKind::Msvc | CompilerKind::ClangCl)) {
                build_msvc_args(source_file, &output_file, &inputs)
            } else {
                self.build_gnu_args(source_file, &output_file, &inputs)
            };
            [cxx_path.to_string()].into_iter().chain(args).collect()
        };
        Ok(ProbeCommands {
            compile_command,
            run_command: self.build_run_command(component, output_file),
        })
    }

    fn build_run_command(&self, component: Component, output_file: String) -> Vec<String> {
        if component == Component::Python {
            let interpreter = self.installs.python.iter().flat_map(|python| &python.path);
            let args = ["-B", "import_probe.py"].map(String::from);
            interpreter.map(HostPath::to_string).chain(args).collect()
        } else if self.get_gpu_skip_reason(component).is_some() {
            vec![output_file, "without-gpu".into()]
        } else {
            vec![output_file]
        }
    }

    fn collect_compile_inputs(
        &self,
        component: Component,
    ) -> Result<CompileInputs<'_>, SkipReason> {
        let installs = self.installs;
        let not_selected = SkipReason::NotSelected(component);
        let mut inputs = CompileInputs::default();
        match component {
            Component::Compiler | Component::Cuda => {}
            Component::Cudnn => {
                let cudnn = installs.cudnn.as_ref().ok_or(not_selected)?;
                let cuda =
                    installs.cuda.as_ref().ok_or(SkipReason::NotSelected(Component::Cuda))?;
                inputs.include_dirs.extend(cudnn.include_dir.iter().chain(&cuda.include_dir));
                inputs.libraries.extend(cudnn.library.iter().chain(&cuda.library));
            }
            Component::Blas => {
                let blas = installs.blas.as_ref().ok_or(not_selected)?;
                inputs.include_dirs.extend(&blas.include_dir);
                inputs.libraries.extend(blas.iter_link_libraries());
                inputs.define = (blas.kind == BlasKind::Mkl).then_some("WITH_MKL");
            }
            Component::Python => {
                let python = installs.python.as_ref().ok_or(not_selected)?;
                // On other systems, an extension resolves Python's symbols from the interpreter.
                let needs_library = installs.os == Os::Windows;
                let missing_parts: Vec<InstallPart> = python
                    .missing_parts
                    .iter()
                    .copied()
                    .filter(|&part| {
                        part == InstallPart::Headers
                            || (part == InstallPart::Library && needs_library)
                    })
                    .collect();
                if !missing_parts.is_empty() {
                    return Err(SkipReason::MissingParts(missing_parts));
                }
                inputs.include_dirs.extend(&python.include_dir);
                if needs_library {
                    inputs.libraries.extend(&python.library);
                    inputs.define =
                        (python.is_free_threaded == Some(true)).then_some("Py_GIL_DISABLED");
                }
                inputs.is_python_extension = true;
            }
            Component::OpenCl => {
                let opencl = installs.opencl.as_ref().ok_or(not_selected)?;
                inputs.include_dirs.extend(&opencl.include_dir);
                inputs.libraries.extend(&opencl.library);
            }
        }
        Ok(inputs)
    }

    fn build_nvcc_command(&self, output_file: &str) -> Option<Vec<String>> {
        let mut args = vec![self.installs.cuda.as_ref()?.nvcc_path.as_ref()?.to_string()];
        if let Some(host_compiler) = self.installs.get_cuda_host_compiler() {
            args.push(format!("-ccbin={host_compiler}"));
        }
        args.extend(self.architectures.iter().flat_map(|arch| arch.format_gencode_flags()));
        args.extend_from_slice(&self.nvcc_override_flags);
        args.extend(["cuda.cu", "-o", output_file].map(String::from));
        if self.installs.os != Os::Windows {
            for directory in self.installs.list_runtime_dirs() {
                args.push(format!("-Xlinker=-rpath={directory}"));
            }
        }
        Some(args)
    }

    fn build_gnu_args(
        &self,
        source_file: String,
        output_file: &str,
        inputs: &CompileInputs,
    ) -> Vec<String> {
        let mut args = vec![source_file, "-o".into(), output_file.into()];
        args.extend(inputs.define.map(|name| format!("-D{name}")));
        args.extend(inputs.include_dirs.iter().map(|directory| format!("-I{directory}")));
        for library in &inputs.libraries {
            match library.get_file_name().strip_suffix(".framework") {
                Some(name) => args.extend(["-framework", name].map(String::from)),
                None => args.push(library.to_string()),
            }
        }
        let platform_args: &[&str] = match (self.installs.os, inputs.is_python_extension) {
            (Os::Linux, true) => &["-shared", "-fPIC"],
            (Os::Linux, false) => &["-ldl"],
            (Os::Macos, true) => &["-bundle", "-undefined", "dynamic_lookup"],
            (Os::Windows, true) => &["-shared", "-static"],
            _ => &[],
        };
        args.extend(platform_args.iter().map(ToString::to_string));
        if self.installs.os != Os::Windows {
            for directory in self.installs.list_runtime_dirs() {
                args.extend(
                    ["-Xlinker", "-rpath", "-Xlinker", directory.as_str()].map(String::from),
                );
            }
        }
        args
    }
}

fn build_msvc_args(source_file: String, output_file: &str, inputs: &CompileInputs) -> Vec<String> {
    let mut args = ["/nologo", "/EHsc", "/MD"].map(String::from).to_vec();
    args.extend([source_file, format!("/Fe{output_file}")]);
    if inputs.is_python_extension {
        args.push("/LD".into());
    }
    args.extend(inputs.define.map(|name| format!("/D{name}")));
    args.extend(inputs.include_dirs.iter().map(|directory| format!("/I{directory}")));
    // The libraries follow /link, so that cl also accepts MinGW's `.dll.a` import libraries.
    args.push("/link".into());
    args.extend(inputs.libraries.iter().map(ToString::to_string));
    args
}
