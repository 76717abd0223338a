//! Labels, values and secrets.

use surefoot::page::{Fit, fit, fold, has_phrase, label_key, numbers_in, quote, same_value, words_of};

use super::garble::cases;

#[test]
fn any_text_is_itself() {
    cases(3000, |dice| {
        let (text, other) = (dice.text(), dice.text());
        let (folded, key) = (fold(&text), label_key(&text));

        assert_eq!(fold(&folded), folded);
        assert_eq!(label_key(&key), key);
        assert!(folded.trim() == folded && !words_of(&text).contains("  "), "{text:?}");
        assert_eq!(fit(&format!(" {text}\u{200b}\n"), &key), (!key.is_empty()).then_some(Fit::Whole), "{text:?}");
        assert_eq!(has_phrase(&format!("({folded})"), &folded), !folded.is_empty());
        assert!(!has_phrase(&text, &other) || text.contains(&other));
        assert!(same_value(&format!("{text} \u{feff}"), &text));
        assert!(
            !same_value(&text, &other)
                || numbers_in(&other).iter().all(|number| *number == 0)
                || text.contains(char::is_numeric)
        );
        assert!(quote(&text).len() < 500);
    });
}

#[test]
fn a_formatted_amount_holds_its_value_and_no_other() {
    cases(3000, |dice| {
        let (group, point) = dice.pick(&[(",", "."), (".", ","), ("\u{a0}", ","), ("'", "."), ("", ".")]);
        let (thousands, units, cents) = (dice.pick(&[0, 0, 7, 45, 120]), dice.roll(1..1000), dice.roll(0..100));
        let whole = if thousands > 0 { format!("{thousands}{group}{units:03}") } else { units.to_string() };
        let (before, after) = dice.pick(&[("", ""), ("$", ""), ("", " €"), ("EUR ", ""), ("", " kg")]);
        let minus = dice.one_of("||-|−");
        let shown = format!("{before}{minus}{whole}{point}{cents:02}{after}");
        let size = thousands * 100_000 + units * 100 + cents;
        let value = f64::from(size) / if minus.is_empty() { 100.0 } else { -100.0 };

        assert!(same_value(&shown, &value.to_string()), "{shown} holds {value}");
        for other in [-value, value + 1.0, value * 10.0, value * 100.0, size.into()] {
            assert!(!same_value(&shown, &format!("{other:.2}")), "{shown} does not hold {other}");
        }
        assert!(!same_value(&shown, &size.to_string()), "{shown} does not hold {size}");
    });
}

#[cfg(feature = "services")]
#[test]
fn no_secret_is_left_in_any_text_or_spelling() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use surefoot::services::Redactor;
    use surefoot::task::percent_encode;

    cases(500, |dice| {
        // The part that no other text has, so that finding it is finding a leak.
        let secret = format!("{}qzjxqzjx{}", dice.text(), dice.text());
        let short = dice.text() + "w";
        let redactor = Redactor::new([(&"one".into(), &secret), (&"2".into(), &short)]);
        let spellings = [secret.clone(), percent_encode(secret.clone()), BASE64_STANDARD.encode(&secret)];
        let spelling = dice.pick(&spellings);
        let mut text = [dice.text(), spelling.clone(), dice.text(), short, dice.text(), secret].concat();

        assert!(redactor.find(&text).is_sorted_by(|(one, _), (next, _)| one.end < next.start));
        redactor.redact(&mut text);

        assert!(!text.contains(&spelling) && !text.contains('w') && !text.ends_with("qzjx"), "{text:?}");
    });
}
