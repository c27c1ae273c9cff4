//! The names of keys and gamepad buttons, as `[keys]` writes them.

use std::fmt;

use gamma_engine::folded;

const NAMES: &str = "\
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9 \
    Left Right Up Down Space Enter Escape Tab Backspace CapsLock \
    LeftShift RightShift LeftCtrl RightCtrl LeftAlt RightAlt \
    Insert Delete Home End PageUp PageDown Pause \
    Backquote Minus Equal BracketLeft BracketRight Backslash IntlBackslash \
    Semicolon Quote Comma Period Slash \
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 \
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter \
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 MouseLeft MouseRight MouseMiddle \
    PadSouth PadEast PadWest PadNorth PadStart PadSelect PadL1 PadR1 PadL2 PadR2 PadL3 PadR3 \
    PadLeft PadRight PadUp PadDown StickLeft StickRight StickUp StickDown";

/// Other spellings, folded. With the prefixes below, they cover the web's `KeyboardEvent.code`.
const ALIASES: [(&str, &str); 13] = [
    ("esc", "Escape"),
    ("return", "Enter"),
    ("spacebar", "Space"),
    ("shift", "LeftShift RightShift"),
    ("ctrl", "LeftCtrl RightCtrl"),
    ("control", "LeftCtrl RightCtrl"),
    ("alt", "LeftAlt RightAlt"),
    ("shiftleft", "LeftShift"),
    ("shiftright", "RightShift"),
    ("controlleft", "LeftCtrl"),
    ("controlright", "RightCtrl"),
    ("altleft", "LeftAlt"),
    ("altright", "RightAlt"),
];
const PREFIXES: [&str; 3] = ["key", "digit", "arrow"];

/// A button of a gamepad or the mouse, or a key, named after what is at its place on a US keyboard.
///
/// ```
/// # use gamma_levels::Key;
/// let names: Vec<_> = Key::named("shift").map(Key::name).collect();
/// assert_eq!(names, ["LeftShift", "RightShift"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(&'static str);

impl Key {
    /// Every key and button.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.split(' ').map(Self)
    }

    /// What a name means, in any spelling: one key, both of a pair, or none if it is unknown.
    pub fn named(name: &str) -> impl Iterator<Item = Self> + use<> {
        let name = folded(name);
        let name = PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name);
        let alias = ALIASES.iter().find(|(alias, _)| *alias == name).map(|(_, keys)| *keys);
        let keys = alias.or_else(|| NAMES.split(' ').find(|key| key.eq_ignore_ascii_case(name)));
        keys.into_iter().flat_map(|keys| keys.split(' ')).map(Self)
    }

    /// Its usual name, such as `"Space"` or `"PadSouth"`.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// Whether it is on a gamepad.
    pub fn is_on_pad(self) -> bool {
        self.0.starts_with("Pad") || self.0.starts_with("Stick")
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}
