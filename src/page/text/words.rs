//! Word lists. The words themselves are data, in `words.txt`.

use std::sync::LazyLock;

use crate::page::has_phrase;

macro_rules! lists {
    ($($variant:ident,)*) => {
        /// A section of `words.txt`, which says what each is for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Words {
            $($variant,)*
        }

        const SECTIONS: &[&str] = &[$(stringify!($variant),)*];
    };
}

lists! {
    Pay, Delete, Send, Negation, CountUnit, Clear, SearchOrSignIn,
    Cookies, Reject, Accept, Everything, Settings, SaveChoices, Necessary, ClosingAccepts,
    Offer, Terms, Close, CloseIcon, Decline, Refusal, Perk, Acknowledge,
    Loading, NoResults, Create, Suggesting, Choose, Apply, Confirm,
    On, Off, Disabled, Transient,
    Next, Previous, Year, Month, Day, Time, Hour, Minute, HalfOfDay, Calendar, MonthNames,
    Increase, Decrease, Remove, IconNoise, Icon,
    Analytics, MaybeAnalytics, Question, Visit, Browsing,
    Failure, Objection, NoTrouble, Not, SignIn, SignOut, Undo, Lit, Secret, SecretField,
}

static LISTS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| SECTIONS.iter().map(|name| section(name)).collect());

fn section(name: &str) -> Vec<&'static str> {
    let header = format!("[{name}]");
    let lines = include_str!("words.txt").lines().skip_while(|line| *line != header).skip(1);
    let lines = lines.take_while(|line| !line.starts_with('[')).filter(|line| !line.starts_with('#'));
    lines.flat_map(|line| line.split('|')).map(str::trim).filter(|phrase| !phrase.is_empty()).collect()
}

impl Words {
    pub fn phrases(self) -> &'static [&'static str] {
        &LISTS[self as usize]
    }

    /// Whether folded text has one of the phrases among its words.
    pub fn occur_in(self, folded: &str) -> bool {
        self.phrases().iter().any(|phrase| has_phrase(folded, phrase))
    }

    /// The same for a list of single words and the output of [`crate::page::words_of`], and quicker.
    pub fn occur_in_words(self, words: &str) -> bool {
        words.split(' ').any(|word| self.phrases().contains(&word))
    }

    /// Whether a name speaks of paying, deleting or sending.
    pub fn are_risky(folded: &str) -> bool {
        [Self::Pay, Self::Delete, Self::Send].iter().any(|words| words.occur_in(folded))
    }

    pub fn begin(self, folded: &str) -> bool {
        self.phrases().iter().any(|phrase| folded.starts_with(phrase) && has_phrase(folded, phrase))
    }

    /// Whether folded text is one of the phrases, punctuation aside.
    pub fn include(self, folded: &str) -> bool {
        let bare: String = folded.chars().filter(|letter| !",.!".contains(*letter)).collect();
        self.phrases().contains(&bare.trim())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::fold;

    #[test]
    fn every_list_has_phrases_in_folded_form() {
        for (name, phrases) in SECTIONS.iter().zip(LISTS.iter()) {
            assert!(!phrases.is_empty(), "[{name}] is missing");
            for phrase in phrases {
                assert_eq!(fold(phrase), *phrase, "in [{name}]");
            }
        }
        let headers = include_str!("words.txt").lines().filter(|line| line.starts_with('[')).count();
        assert_eq!(headers, SECTIONS.len(), "a section that no code reads");
    }
}
