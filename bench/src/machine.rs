//! Names the machine above the tables, since only ratios carry to another one.
//! Linux and macOS tell the CPU model in different ways.

use std::process::Command;
use std::{fs, thread};

pub fn describe() -> String {
    let model = linux_model().or_else(macos_model).unwrap_or_else(|| "An unknown CPU".to_owned());
    let cores = thread::available_parallelism().map_or(1, usize::from);
    format!("{}, {cores} cores", model.trim())
}

fn linux_model() -> Option<String> {
    let cpuinfo = fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = cpuinfo.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.to_owned())
}

fn macos_model() -> Option<String> {
    let output = Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
    String::from_utf8(output.stdout).ok().filter(|model| !model.is_empty())
}
