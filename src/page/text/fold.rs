//! Comparing text as a person would.

const MINUS: [char; 2] = ['-', '−'];

/// How well a name fits what was asked for. Later variants are better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The wanted words are among its words.
    Partial,
    Whole,
}

fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

pub(in crate::page) fn push_space(out: &mut String) {
    if out.as_bytes().last().is_some_and(|last| *last != b' ') {
        out.push(' ');
    }
}

/// Most text is printable ASCII with single spaces inside, and can be copied whole.
fn is_plain(text: &str) -> bool {
    let mut previous = b' ';
    for byte in text.as_bytes() {
        if !(b'!'..=b'~').contains(byte) && (*byte != b' ' || previous == b' ') {
            return false;
        }
        previous = *byte;
    }
    true
}

pub(in crate::page) fn push_spaced(out: &mut String, text: &str) {
    if is_plain(text) {
        return out.push_str(text);
    }
    for letter in text.chars().filter(|letter| !is_invisible(*letter)) {
        if letter.is_whitespace() { push_space(out) } else { out.push(letter) }
    }
}

pub(in crate::page) fn push_folded(out: &mut String, text: &str) {
    if is_plain(text) {
        let start = out.len();
        out.push_str(text);
        return out[start..].make_ascii_lowercase();
    }
    for letter in text.chars().filter(|letter| !is_invisible(*letter)) {
        match letter {
            '‘' | '’' => out.push('\''),
            '“' | '”' => out.push('"'),
            '‐' | '‑' | '–' | '—' | '−' => out.push('-'),
            '…' => out.push_str("..."),
            _ if letter.is_whitespace() => push_space(out),
            _ if letter.is_ascii() => out.push(letter.to_ascii_lowercase()),
            _ => out.extend(letter.to_lowercase()),
        }
    }
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|letter: char| letter.is_whitespace() || is_invisible(letter))
}

pub(in crate::page) fn spaced(text: &str) -> String {
    let mut out = String::new();
    push_spaced(&mut out, trimmed(text));
    out
}

/// Lower case, with single spaces and plain punctuation.
pub fn fold(text: &str) -> String {
    let mut out = String::new();
    push_folded(&mut out, trimmed(text));
    out
}

/// For a page's text in a prompt or a reply: it cannot close the tag that fences it in, nor open one.
pub fn defused(text: &str) -> String {
    text.replace('<', "‹")
}

/// Arrows, dingbats, emoji and icon fonts, which decorate a name without being read as part of it.
fn is_ornament(letter: char) -> bool {
    matches!(letter, '‹' | '›' | '«' | '»' | '×' | '\u{2190}'..='\u{2bff}' | '\u{e000}'..='\u{f8ff}' | '\u{fe0f}')
        || ('\u{1f000}'..='\u{1faff}').contains(&letter)
}

/// A label without its case, spacing, colon, "required" mark and ornaments.
pub fn label_key(text: &str) -> String {
    let folded = fold(text);
    let mut key = folded.as_str();
    loop {
        let mut shorter = key.trim_matches(|letter| " *:：∗".contains(letter) || is_ornament(letter));
        for mark in ["(required)", "(optional)", "..."] {
            shorter = shorter.strip_suffix(mark).unwrap_or(shorter);
        }
        // As in a select's prompt, "-- Choose --".
        if shorter.starts_with('-') && shorter.ends_with('-') {
            shorter = shorter.trim_matches('-');
        }
        if shorter == key || shorter.is_empty() {
            return key.trim_end().into();
        }
        key = shorter;
    }
}

/// Scripts that do not put spaces between words have no word boundary to respect.
fn joins_words(letter: char) -> bool {
    letter.is_alphanumeric() && !matches!(letter, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
}

/// Whether `phrase` is in `text` and does not begin or end inside a word or a number there.
pub fn has_phrase(text: &str, phrase: &str) -> bool {
    text.match_indices(phrase).any(|(start, _)| stands_whole(&text[..start], phrase, &text[start + phrase.len()..]))
}

/// The same for one place, between these texts.
pub fn stands_whole(before: &str, phrase: &str, after: &str) -> bool {
    let (Some(first), Some(last)) = (phrase.chars().next(), phrase.chars().next_back()) else { return false };
    let runs_on = |edge: char, beyond: &mut dyn Iterator<Item = char>| match beyond.next() {
        Some('.' | ',') => edge.is_ascii_digit() && beyond.next().is_some_and(|letter| letter.is_ascii_digit()),
        next => joins_words(edge) && next.is_some_and(joins_words),
    };
    !runs_on(first, &mut before.chars().rev()) && !runs_on(last, &mut after.chars())
}

/// How `name` fits `key`, which is a [`label_key`].
pub fn fit(name: &str, key: &str) -> Option<Fit> {
    let name = label_key(name);
    if name == key && !key.is_empty() { Some(Fit::Whole) } else { has_phrase(&name, key).then_some(Fit::Partial) }
}

/// The words of an identifier such as `btn-close` or `NextMonthIcon`, in lower case and separated by spaces.
pub fn words_of(identifier: &str) -> String {
    let mut words = String::new();
    let mut previous = ' ';
    for letter in identifier.chars() {
        if !letter.is_alphanumeric() || (letter.is_uppercase() && previous.is_lowercase()) {
            push_space(&mut words);
        }
        if letter.is_alphanumeric() {
            words.extend(letter.to_lowercase());
        }
        previous = letter;
    }
    words.trim_end().into()
}

/// The whole numbers in a text, in order.
pub fn numbers_in(text: &str) -> Vec<i64> {
    text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// Whether a field that shows `shown` holds `wanted`, allowing for what a mask adds: separators, a currency sign,
/// zeros after the decimal mark. Nothing that was asked for may be missing, and no number may have another value.
pub fn same_value(shown: &str, wanted: &str) -> bool {
    let (shown, wanted) = (spaced(shown), spaced(wanted));
    if shown == wanted {
        return true;
    }
    if wanted.is_empty() {
        // An empty mask shows its slots.
        return shown.contains('_') && !shown.chars().any(char::is_alphanumeric);
    }
    if is_negative(&shown) != is_negative(&wanted) {
        return false;
    }
    let significant = |text: &str| -> String { text.chars().filter(|letter| !" -/()".contains(*letter)).collect() };
    if let Some(amount) = plain_number(&wanted) {
        let is_digits = wanted.chars().all(|letter| letter.is_ascii_digit());
        let has_decimals = shown.rsplit_once(['.', ',']).is_some_and(|(whole, fraction)| {
            let is_short = whole.matches(['.', ',']).count() < 3 && digits(fraction).len() < 3;
            !whole.contains(['-', '/']) && (is_short || (!fraction.contains(['-', '/']) && has_both_marks(&shown)))
        });
        let same_digits = digits(&shown) == wanted && !shown.chars().any(char::is_alphabetic);
        let leads_with_zero = is_digits && wanted.len() > 2 && wanted.starts_with('0');
        return (is_digits && same_digits && !has_decimals) || (!leads_with_zero && amount_in(&shown) == Some(amount));
    }
    // Codes with digits in them are regrouped and put in capitals. Words are not.
    let has_digit = wanted.chars().any(|letter| letter.is_ascii_digit());
    let (shown, wanted) = (significant(&shown), significant(&wanted));
    let shown = shown.trim_end_matches('_');
    has_digit && (shown == wanted || shown == wanted.to_uppercase())
}

/// A minus sign stands before the first digit, as in `-5 kg`, `$-5` and `EUR -5`, but not `A-5`.
fn is_negative(text: &str) -> bool {
    let before = text.split_once(|letter: char| letter.is_ascii_digit()).unwrap_or_default().0;
    let is_apart = before.strip_suffix(MINUS).is_some_and(|rest| rest.ends_with(' '));
    is_apart || (before.contains(MINUS) && !before.chars().any(char::is_alphabetic))
}

/// Then the last is the decimal mark, however many digits follow it.
fn has_both_marks(number: &str) -> bool {
    number.contains('.') && number.contains(',')
}

fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

/// A number written with digits, a sign and a point alone, and short enough to be exact.
fn plain_number(text: &str) -> Option<f64> {
    let is_plain = text.trim_start_matches('-').chars().all(|letter| letter.is_ascii_digit() || letter == '.');
    text.parse().ok().filter(|_| is_plain && text.len() < 16)
}

/// The one amount in a text such as `$1,200.50`, `1.200,50 €` or `12 kg`.
fn amount_in(text: &str) -> Option<f64> {
    let start = text.find(|letter: char| letter.is_ascii_digit())?;
    let number = &text[start..=text.rfind(|letter: char| letter.is_ascii_digit())?];
    if !number.chars().all(|letter| letter.is_ascii_digit() || "., '".contains(letter)) {
        return None;
    }
    let before = &text[..start];
    let (whole, fraction) = match number.rsplit_once(['.', ',']) {
        Some((whole, fraction)) if fraction.len() != 3 || whole == "0" || has_both_marks(number) => (whole, fraction),
        // The point of `.5`, and not that of `Rs.5`.
        None if before.strip_suffix(['.', ',']).is_some_and(|rest| !rest.ends_with(char::is_alphabetic)) => {
            ("0", number)
        }
        _ => (number, "0"),
    };
    let sign = if before.contains(MINUS) { "-" } else { "" };
    format!("{sign}{}.{fraction}", digits(whole)).parse().ok()
}

/// Text for a message: in quotes, and cut between words so that the redactor still sees a whole secret.
pub fn quote(text: &str) -> String {
    quote_up_to(&spaced(text), 80)
}

/// The same for an application's own account of what is wrong.
pub fn quote_at_length(text: &str) -> String {
    quote_up_to(&spaced(text), 300)
}

/// The same for a value, with its spaces as they are and a sign for each line break.
pub fn quote_exactly(text: &str, limit: usize) -> String {
    quote_up_to(&text.replace('\n', "⏎").replace(char::is_control, " "), limit)
}

fn quote_up_to(text: &str, limit: usize) -> String {
    match text.char_indices().skip(limit).find(|(index, letter)| *letter == ' ' || *index > 4 * limit) {
        Some((cut, _)) => format!("\"{}…\"", &text[..cut]),
        None => format!("\"{text}\""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_lose_their_decoration() {
        for label in ["NAME *", "* name:", "Name\u{a0}:", "Name (required)", "→ Name ›", "Name…"] {
            assert_eq!(label_key(label), "name", "{label}");
        }
        assert_eq!(label_key("C++"), "c++");
        assert_eq!(label_key("×"), "×");
        assert_eq!(label_key("… (optional)"), "...");
    }

    #[test]
    fn a_phrase_does_not_end_inside_a_word_or_number() {
        assert!(has_phrase("locker 18, left", "locker 18"));
        assert!(!has_phrase("locker 187", "locker 18"));
        assert!(!has_phrase("javascript", "java"));
        assert!(!has_phrase("$14.50", "14"));
        assert!(has_phrase("注文を確定する", "確定"));
    }

    #[test]
    fn a_mask_may_format_a_value() {
        for (shown, wanted) in [
            ("(202) 555-0143", "2025550143"),
            ("4000 0012 3456 7899", "4000001234567899"),
            ("4000001234567899", "4000 0012 3456 7899"),
            ("$1,200.50", "1200.5"),
            ("1.200,50 €", "1200.50"),
            ("12.00", "12"),
            ("SW1A 1AA", "sw1a1aa"),
            ("(___) ___-____", ""),
            ("123.456.789-09", "12345678909"),
            ("1,234.567", "1234.567"),
            ("−5", "-5"),
            (".5", "0.5"),
            ("Rs.5", "5"),
            ("Ada \u{200b}", "Ada"),
        ] {
            assert!(same_value(shown, wanted), "{shown} holds {wanted}");
        }
    }

    #[test]
    fn a_mask_may_not_alter_a_value() {
        for (shown, wanted) in [
            ("ARTS-203", "ARTS-2031-0457"),
            ("12.50", "1250"),
            ("1250", "12.50"),
            ("5", "-5"),
            ("-5", "5"),
            ("−5", "5"),
            ("$-5", "5"),
            ("1,5", "-1,5"),
            (".5", "5"),
            ("1,234.567", "1234567"),
            ("123", "00123"),
            ("millbrook", "Millbrook"),
            ("ab@example.test", "a+b@example.test"),
            ("(202) 555-014_", "2025550143"),
            ("x", ""),
        ] {
            assert!(!same_value(shown, wanted), "{shown} does not hold {wanted}");
        }
    }
}
