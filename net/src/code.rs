//! The secret that lets a machine into a game.

use std::fmt::{self, Write};
use std::io;
use std::str::FromStr;

/// Crockford's base 32, which has no two letters that look alike.
const ALPHABET: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const BITS_PER_LETTER: usize = 5;
const LETTERS: usize = 20;
const LETTERS_PER_GROUP: usize = 4;
const BITS: usize = LETTERS * BITS_PER_LETTER;

/// A secret of 100 random bits, written like `7K3M-9QX2-0D4T-WB8H-5RNC`.
///
/// It is the key of the MAC on every packet, and is itself never sent. Parsing ignores letter case,
/// dashes and spaces, and reads `O` as 0 and `I` and `L` as 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Code(u128);

/// Text that is not a [`Code`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a code is 20 letters and digits, as the host prints it")]
pub struct ParseCodeError;

impl Code {
    /// A new one, from the system's source of randomness.
    pub fn random() -> io::Result<Self> {
        Ok(Self(u128::from_le_bytes(random_key()?) % (1 << BITS)))
    }

    /// It is never all zeros, which is the key of a socket that has no code.
    pub(crate) fn key(self) -> [u8; 16] {
        (self.0 | 1 << BITS).to_le_bytes()
    }
}

pub(crate) fn random_key() -> io::Result<[u8; 16]> {
    let mut key = [0; 16];
    getrandom::fill(&mut key).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(key)
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for place in (0..LETTERS).rev() {
            let digit = (self.0 >> (place * BITS_PER_LETTER)) as usize % ALPHABET.len();
            f.write_str(&ALPHABET[digit..=digit])?;
            if place > 0 && place.is_multiple_of(LETTERS_PER_GROUP) {
                f.write_char('-')?;
            }
        }
        Ok(())
    }
}

/// The secret stays out of logs.
impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Code(..)")
    }
}

impl FromStr for Code {
    type Err = ParseCodeError;

    fn from_str(text: &str) -> Result<Self, ParseCodeError> {
        let mut letters = text.chars().filter(|&it| it != '-' && !it.is_whitespace());
        let digit = |letter: char| match letter.to_ascii_uppercase() {
            'O' => Some(0),
            'I' | 'L' => Some(1),
            letter => ALPHABET.find(letter),
        };
        let number = (0..LETTERS).try_fold(0, |number: u128, _| {
            Some(number << BITS_PER_LETTER | digit(letters.next()?)? as u128)
        });
        number.filter(|_| letters.next().is_none()).map(Self).ok_or(ParseCodeError)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_back_however_it_is_typed() {
        let code = Code::random().unwrap();
        assert_ne!(code, Code::random().unwrap());
        assert_eq!(code.to_string().parse(), Ok(code));
        let typed: Code = " 7k3m9qx2 oDiT-wl8h-5RNC\r\n".parse().unwrap();
        assert_eq!(typed.to_string(), "7K3M-9QX2-0D1T-W18H-5RNC");
        for wrong in ["", "7K3M-9QX2", "7K3M-9QX2-0D1T-W18H-5RNC-1", "7K3M-9QX2-0D1T-W18H-5RNé"] {
            assert_eq!(wrong.parse::<Code>(), Err(ParseCodeError));
        }
    }
}
