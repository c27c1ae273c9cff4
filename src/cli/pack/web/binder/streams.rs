//! Split-stream coding: each kind of operand in a module's code goes to a stream of its own.
//!
//! Runs of opcodes repeat far more often than whole instructions do, so the streams compress better
//! than the module.

/// The streams, in the order in which they are stored.
#[derive(Clone, Copy)]
enum Stream {
    BeforeCode,
    AfterCode,
    Opcodes,
    Labels,
    Functions,
    Locals,
    Offsets,
    /// There is one of these for each opcode, which holds the constants that come just before it. Those
    /// that are added, say, are alike.
    Constants,
}

const STREAMS: usize = Stream::Constants as usize + 256;

impl Stream {
    fn number(self, next_opcode: impl FnOnce() -> Option<u8>) -> usize {
        match self {
            Self::Constants => self as usize + usize::from(next_opcode().unwrap_or(0)),
            _ => self as usize,
        }
    }
}

/// Gives the streams of `module`, each after its length. `code` is where its code section is.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn split(module: &[u8], code: std::ops::Range<usize>) -> Vec<u8> {
    let mut streams = [const { Vec::new() }; STREAMS];
    streams[Stream::BeforeCode as usize].extend(&module[..code.start]);
    streams[Stream::AfterCode as usize].extend(&module[code.end..]);
    let mut bytes = module[code].iter().copied();
    walk(|stream| {
        let number = stream.number(|| bytes.clone().skip_while(|&byte| byte >= 0x80).nth(1));
        bytes.next().inspect(|&byte| streams[number].push(byte))
    });
    streams.map(|stream| [&(stream.len() as u32).to_le_bytes(), &*stream].concat()).concat()
}

/// Undoes `split`. `None` if the bytes are cut short.
#[cfg(any(test, target_family = "wasm"))]
pub(crate) fn join(mut bytes: &[u8]) -> Option<Vec<u8>> {
    let mut module = Vec::with_capacity(bytes.len());
    let mut streams: [&[u8]; STREAMS] = [&[]; STREAMS];
    for stream in &mut streams {
        let (length, rest) = bytes.split_first_chunk()?;
        (*stream, bytes) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    }
    module.extend(streams[Stream::BeforeCode as usize]);
    walk(|stream| {
        let number = stream.number(|| streams[Stream::Opcodes as usize].first().copied());
        streams[number].split_off_first().copied().inspect(|&it| module.push(it))
    });
    module.extend(streams[Stream::AfterCode as usize]);
    Some(module)
}

/// Tells `next` the stream of each byte of code, and is given that byte, until there are no more.
///
/// It knows only the commonest instructions, and takes any other's operands for opcodes. That is
/// harmless, since splitting and joining make the same mistakes.
fn walk(mut next: impl FnMut(Stream) -> Option<u8>) -> Option<()> {
    loop {
        let operand = match next(Stream::Opcodes)? {
            // br and br_if
            0x0c | 0x0d => Stream::Labels,
            // call
            0x10 => Stream::Functions,
            // local.get, local.set and local.tee
            0x20..=0x22 => Stream::Locals,
            // Loads and stores. The first operand is an alignment, which goes with the opcode.
            0x28..=0x3e => next(Stream::Opcodes).map(|_| Stream::Offsets)?,
            // i32.const and i64.const
            0x41 | 0x42 => Stream::Constants,
            _ => continue,
        };
        // In LEB128, every byte but the last has its high bit set.
        while next(operand)? >= 0x80 {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back_wherever_the_code_ends() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..500 {
            let module = Vec::from_iter((0..length).map(|_| random.u8(..)));
            let start = random.usize(..=length);
            let streams = split(&module, start..random.usize(start..=length));
            assert_eq!(join(&streams), Some(module));
            assert_eq!(join(&streams[..streams.len() - 1]), None);
        }
    }

    #[test]
    fn operands_leave_their_opcodes() {
        // local.get 7; i32.load align=4 offset=300; call 9
        let code = [0x20, 7, 0x28, 2, 0xac, 0x02, 0x10, 9];
        let streams = split(&code, 0..code.len());
        assert!(streams.windows(4).any(|run| run == [0x20, 0x28, 2, 0x10]), "{streams:x?}");
    }
}
