//! On Windows, a packed game opens no console. It uses that of the shell that started it, if any,
//! and otherwise shows a fatal error in a message box.

use std::io::{self, IsTerminal};
use std::panic::{self, AssertUnwindSafe};
use std::ptr::null_mut;

use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};

use crate::{AppError, attachment};

/// Runs `command`. A message box waits for a click, so there is one only if `is_for_player`: a
/// script names its command, and reads errors from standard error.
pub(crate) fn run<T>(
    is_for_player: bool,
    command: impl FnOnce() -> Result<T, AppError>,
) -> Result<T, AppError> {
    if !attachment::is_stamped() {
        return command();
    }
    // It fails if the parent has no console.
    #[expect(unsafe_code, reason = "it takes a number, and touches no memory")]
    let _ = unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
    if !is_for_player || io::stderr().is_terminal() {
        return command();
    }
    let outcome = panic::catch_unwind(AssertUnwindSafe(command)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        alert(text.or(panic.downcast_ref().copied()).unwrap_or("it panicked"));
        panic::resume_unwind(panic)
    });
    outcome.inspect_err(|error| alert(&error.to_string()))
}

fn alert(cause: &str) {
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().chain([0]));
    let (text, title) = (wide(cause), wide("The game cannot go on"));
    #[expect(unsafe_code, reason = "both strings end in a zero, and outlive the call")]
    let _ = unsafe {
        MessageBoxW(null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND)
    };
}
