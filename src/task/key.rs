//! Key names, such as `Enter` and `Control+a`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// As in `KeyboardEvent.key`.
    pub name: String,
    pub alt: bool,
    pub control: bool,
    pub meta: bool,
    pub shift: bool,
    /// It goes down and up and types nothing, so that an Enter reaches the page's script and submits no form.
    pub is_mute: bool,
}

/// The button of a click, and the keys that are held during it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chord {
    pub is_right: bool,
    /// A bit for each of [`Chord::KEYS`], as the debugger counts them.
    pub modifiers: u8,
}

impl Chord {
    pub const KEYS: [&str; 4] = ["Alt", "Control", "Meta", "Shift"];

    /// `None` if one of the names is not a modifier's.
    pub fn parse(is_right: bool, names: &[String]) -> Option<Self> {
        let key = Key::parse(&names.iter().map(|name| format!("{name}+")).chain(["a".into()]).collect::<String>())?;
        let held = [key.alt, key.control, key.meta, key.shift];
        Some(Self { is_right, modifiers: held.iter().enumerate().map(|(bit, it)| u8::from(*it) << bit).sum() })
    }

    pub fn keys(self) -> Vec<&'static str> {
        (0..).zip(Self::KEYS).filter(|(bit, _)| self.modifiers >> bit & 1 == 1).map(|(_, name)| name).collect()
    }
}

/// The keys that have a name, with their legacy `keyCode`.
const NAMED: [(&str, u32); 14] = [
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Escape", 27),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Insert", 45),
    ("Delete", 46),
];

/// The punctuation keys of a US keyboard: plain, shifted, `code` and `keyCode`.
const PUNCTUATION: [(char, char, &str, u32); 12] = [
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

impl Key {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The key that types `letter`, with Shift where a US keyboard needs it.
    pub fn typing(letter: char) -> Self {
        let is_shifted = |(plain, shifted, ..): &(char, char, &str, u32)| letter == *shifted && letter != *plain;
        let shift =
            letter.is_ascii_uppercase() || SHIFTED_DIGITS.contains(letter) || PUNCTUATION.iter().any(is_shifted);
        Self { name: letter.into(), shift, ..Self::default() }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut key = Self::default();
        let mut rest = text;
        while let Some((modifier, after)) = rest.split_once('+').filter(|(_, after)| !after.is_empty()) {
            match modifier.trim().to_ascii_lowercase().as_str() {
                "alt" | "option" => key.alt = true,
                "control" | "ctrl" => key.control = true,
                "meta" | "cmd" | "command" => key.meta = true,
                "shift" => key.shift = true,
                _ => return None,
            }
            rest = after;
        }
        key.name = match rest.trim().to_ascii_lowercase().as_str() {
            _ if rest.chars().count() == 1 => rest.into(),
            _ if rest.trim().chars().count() == 1 => rest.trim().into(),
            "space" => " ".into(),
            "esc" => "Escape".into(),
            "return" => "Enter".into(),
            name if function_number(name).is_some() => name.to_ascii_uppercase(),
            name => NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?.0.into(),
        };
        Some(key)
    }

    /// The character that the key types, if it types one.
    pub fn text(&self) -> Option<&str> {
        match self.name.as_str() {
            _ if self.control || self.meta || self.alt || self.is_mute => None,
            "Enter" => Some("\r"),
            name => (name.chars().count() == 1).then_some(name),
        }
    }

    /// Whether it presses the focused control or submits its form, as a click would.
    pub fn activates(&self) -> bool {
        matches!(self.name.as_str(), "Enter" | " ")
    }

    /// `KeyboardEvent.code` and `keyCode`; empty and 0 for a character that no US key types.
    pub fn codes(&self) -> (String, u32) {
        if let Some((name, code)) = NAMED.iter().find(|(name, _)| *name == self.name) {
            return ((*name).into(), *code);
        }
        if let Some(number) = function_number(&self.name) {
            return (self.name.clone(), 111 + number);
        }
        let letter = self.name.chars().next().unwrap_or_default().to_ascii_uppercase();
        let digit = letter.to_digit(10).or_else(|| SHIFTED_DIGITS.find(letter).map(|index| index as u32));
        match (digit, PUNCTUATION.iter().find(|(plain, shifted, ..)| letter == *plain || letter == *shifted)) {
            (Some(digit), _) => (format!("Digit{digit}"), 48 + digit),
            (_, Some((.., name, code))) => ((*name).into(), *code),
            _ if letter.is_ascii_uppercase() => (format!("Key{letter}"), letter as u32),
            _ => (String::new(), 0),
        }
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let held = Chord::KEYS.into_iter().zip([self.alt, self.control, self.meta, self.shift]);
        held.filter(|(_, is_held)| *is_held).try_for_each(|(name, _)| write!(formatter, "{name}+"))?;
        formatter.write_str(if self.name == " " { "Space" } else { &self.name })
    }
}

fn function_number(name: &str) -> Option<u32> {
    name.strip_prefix(['f', 'F'])
        .filter(|digits| !digits.starts_with(['0', '+']))?
        .parse()
        .ok()
        .filter(|number| (1..=12).contains(number))
}
