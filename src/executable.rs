//! As much of each system's format for programs as packing needs.

/// The system that a program is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    /// Linux's, and that of most other systems like Unix.
    Elf,
    /// macOS's.
    MachO,
    /// Windows's, with the offset of the two bytes that name the program's subsystem.
    Pe { subsystem: usize },
}

/// From a PE file's signature to its subsystem: past the COFF header, and into the optional one.
const SUBSYSTEM_AT: usize = 4 + 20 + 68;
/// The subsystem of a Windows program that gets no console.
const GUI: u16 = 2;

impl Format {
    /// `None` if these are not the bytes of a program.
    pub(crate) fn of(program: &[u8]) -> Option<Self> {
        match program.first_chunk()? {
            b"\x7fELF" => Some(Self::Elf),
            // For one 64-bit processor, or for several.
            b"\xcf\xfa\xed\xfe" | b"\xca\xfe\xba\xbe" => Some(Self::MachO),
            [b'M', b'Z', ..] => {
                let start = u32::from_le_bytes(*program.get(0x3c..)?.first_chunk()?) as usize;
                let headers = program.get(start..)?.get(..SUBSYSTEM_AT + 2)?;
                headers
                    .starts_with(b"PE\0\0")
                    .then_some(Self::Pe { subsystem: start + SUBSYSTEM_AT })
            }
            _ => None,
        }
    }

    /// What the name of such a program ends with.
    pub(crate) fn suffix(self) -> &'static str {
        if matches!(self, Self::Pe { .. }) { ".exe" } else { "" }
    }

    /// Changes a program of this format so that no console opens with it.
    pub(crate) fn remove_console(self, program: &mut [u8]) {
        if let Self::Pe { subsystem } = self {
            program[subsystem..][..2].copy_from_slice(&GUI.to_le_bytes());
        }
    }
}
