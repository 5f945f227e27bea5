//! The hidden command with which detection loads a driver library in a child process.

use super::args::DriverQueryCommand;
use super::exit_code::{FAILURE_EXIT_CODE, SUCCESS_EXIT_CODE};
use super::print::{print_error, print_raw_text};
use crate::host::{query_cudnn_cuda_version, query_gpus};

pub fn run_driver_query_command(query: &DriverQueryCommand) -> u8 {
    let result = match query {
        DriverQueryCommand::Gpus { nvml } => query_gpus(nvml),
        DriverQueryCommand::Cudnn { library } => {
            query_cudnn_cuda_version(library).map(|version| version.to_string())
        }
    };
    match result {
        Ok(text) => {
            print_raw_text(&text);
            SUCCESS_EXIT_CODE
        }
        Err(error) => {
            print_error(&error);
            FAILURE_EXIT_CODE
        }
    }
}
