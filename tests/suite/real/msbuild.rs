//! Evaluates the generated XML with real MSBuild. The Visual Studio and NVIDIA imports are mocks.

use std::process::Command;

use serde_json::Value;

use super::{get_tool_path, special_characters};
use crate::support::{ProcessOutput, Sandbox};

const TEMPLATES: [(&str, &str); 2] =
    [("Host", "-Xcompiler /Zi /FS"), ("Runtime", "nvcc %(Host) -c")];

fn wrap_in_project_element(content: &str) -> String {
    format!(
        "<Project xmlns='http://schemas.microsoft.com/developer/msbuild/2003'>{content}</Project>"
    )
}

#[test]
#[ignore = "needs MSBuild from the .NET SDK"]
fn retargeted_project_evaluates_to_selection() {
    let sandbox = Sandbox::with_mock_project("darknet");
    let template_elements =
        TEMPLATES.map(|(name, text)| format!("<{name}>{text}</{name}>")).concat();
    let props = format!(
        "<ItemDefinitionGroup><CudaCompile>{template_elements}</CudaCompile></ItemDefinitionGroup>"
    );
    sandbox
        .write_file("../vc/BuildCustomizations/CUDA 10.0.props", wrap_in_project_element(&props));
    for file in [
        "BuildCustomizations/CUDA 10.0.targets",
        "Microsoft.Cpp.Default.props",
        "Microsoft.Cpp.targets",
    ] {
        sandbox.write_file(&format!("../vc/{file}"), wrap_in_project_element(""));
    }
    let template_entries = TEMPLATES.map(|(name, text)| {
        format!("{{ item = 'CudaCompile', name = '{name}', text = '{text}' }}")
    });
    let machine = format!(
        r"format = 1
os = 'windows'
compiler = [{{ kind = 'msvc', version = '14.16.27023', windows_sdks = ['10.0.17763.0'] }}]
cuda = [{{ version = '10.0', vs_integration = ['2017'], zi_templates = [{}] }}]
cudnn = [{{ version = '7.6.5', cuda = '10.0', include = 'C:\R&D $(x) 100%\include' }}]
gpu = [{{ compute = '7.5', driver = '441.22' }}]",
        template_entries.join(", ")
    );
    sandbox.write_file("../machine.toml", machine);
    let values = special_characters::generate_values("[ -~éЖ]");
    let defines: Vec<String> = values
        .iter()
        .enumerate()
        .map(|(index, value)| format!("--set=define.D{index}={value}"))
        .collect();
    let generate = "generate --machine ../machine.toml --target darknet-sln \
                    --set debug_info=embedded --set arch=61,75";
    sandbox
        .run_with_args(generate, &defines.iter().map(String::as_str).collect::<Vec<_>>())
        .assert_exit_code(0);

    let mut msbuild = Command::new(get_tool_path("dotnet/lib/dotnet/dotnet"));
    msbuild.args(["msbuild", ".toolfit/default/darknet.vcxproj", "-p:Configuration=Release"]);
    msbuild.arg(format!("-p:VCTargetsPath={}", sandbox.get_path("../vc").display()));
    msbuild.arg("-getProperty:PlatformToolset,VCToolsVersion,WindowsTargetPlatformVersion");
    msbuild.args((0..values.len()).map(|index| format!("-getProperty:D{index}")));
    msbuild.arg("-getItem:ClCompile,CudaCompile").current_dir(&sandbox.checkout);
    msbuild
        .env("DOTNET_CLI_HOME", sandbox.get_path("../vc"))
        .env("HOME", sandbox.get_path("../vc"));
    msbuild.envs(
        ["NOLOGO", "CLI_TELEMETRY_OPTOUT", "SYSTEM_GLOBALIZATION_INVARIANT"]
            .map(|name| (format!("DOTNET_{name}"), "1")),
    );
    let evaluated: Value =
        ProcessOutput::capture_command(&mut msbuild).assert_exit_code(0).parse_json();

    let properties: Vec<&Value> = evaluated["Properties"].as_object().unwrap().values().collect();
    assert_eq!(properties[..3], ["v141", "14.16.27023", "10.0.17763.0"]);
    assert_eq!(properties[3..], values.iter().map(String::as_str).collect::<Vec<_>>());
    let c_item = &evaluated["Items"]["ClCompile"][0];
    let cuda_item = &evaluated["Items"]["CudaCompile"][0];
    assert_eq!(c_item["FullPath"], sandbox.get_path("src/darknet.c").to_str().unwrap());
    assert_eq!(c_item["PreprocessorDefinitions"], "CUDNN;GPU;");
    assert_eq!(c_item["DebugInformationFormat"], "OldStyle");
    assert!(
        c_item["AdditionalIncludeDirectories"]
            .as_str()
            .unwrap()
            .starts_with(r"C:\R&D $(x) 100%\include;")
    );
    assert_eq!(cuda_item["CodeGeneration"], "compute_61,sm_61;compute_75,sm_75");
    assert_eq!(cuda_item["Runtime"], "nvcc -Xcompiler /Z7 /FS -c");
}
