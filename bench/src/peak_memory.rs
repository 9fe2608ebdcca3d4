//! The peak resident memory of one `batch`, and of nothing else.
//! Linux starts a child's peak at its parent's size, and the benchmark is large,
//! so a fresh copy of this program launches the batch and reports on it.

use std::ffi::{OsStr, OsString};
use std::mem::MaybeUninit;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{env, io};

use anyhow::{Result, ensure};

use crate::binary::{Batch, standard_output};

pub const LAUNCHER_OPTION: &str = "peak-memory-of";
const BYTES_A_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

pub fn bytes(mut batch: Batch) -> Result<u64> {
    let command = batch.command();
    let printed = standard_output(
        Command::new(env::current_exe()?)
            .arg(format!("--{LAUNCHER_OPTION}"))
            .arg(command.get_program())
            .args(command.get_args()),
    )?;
    Ok(printed.trim().parse()?)
}

pub fn launch_and_print(program: &OsStr, arguments: &[OsString]) -> Result<()> {
    let mut batch = Batch::of(program, arguments);
    // A hook makes `Command` fork. Otherwise the child would share, and count, the launcher's code
    // pages. SAFETY: the hook does nothing.
    unsafe { batch.command().pre_exec(|| Ok(())) };
    batch.run()?;

    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the pointer is to a writable `rusage`.
    let status = unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr()) };
    ensure!(status == 0, "getrusage: {}", io::Error::last_os_error());
    // SAFETY: `rusage` holds only integers, and all were set.
    let peak = unsafe { usage.assume_init() }.ru_maxrss;
    println!("{}", u64::try_from(peak)? * BYTES_A_UNIT);
    Ok(())
}
