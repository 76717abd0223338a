//! Rules. A site's are one document, so that its bounds hold however many runs write at once.

use super::Memory;
use super::transaction::{self, Stored};
use crate::learn::{Author, Merit, Rule, RuleError, RuleHistory, Rulebook, Trial};
use crate::services::store::{Store, StoreError};
use crate::task::{origin_of, site_key};

#[derive(Debug, thiserror::Error)]
pub enum RuleFailure {
    #[error(transparent)]
    Refused(#[from] RuleError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Stored for Rulebook {
    const KIND: &'static str = "rules";
}

impl<S: Store> Memory<S> {
    /// By site, then the oldest first.
    pub async fn rules(&self) -> Result<Vec<Rule>, StoreError> {
        let books = transaction::list::<Rulebook>(&self.store).await?;
        let mut rules: Vec<Rule> = books.into_iter().flat_map(|book| self.without_lapsed(book).rules).collect();
        rules.sort_by(|one, other| one.site.cmp(&other.site));
        Ok(rules)
    }

    /// Those that belong in the prompt of a run of `goal`.
    pub async fn rules_for(&self, site: &str, goal: &str) -> Result<Vec<Rule>, StoreError> {
        let book = transaction::get(&self.store, &site_key(site)).await?.unwrap_or_default();
        Ok(self.without_lapsed(book).rules.into_iter().filter(|rule| rule.applies_to(goal)).collect())
    }

    /// A rule of the user's own, for the site that `url` is on.
    pub async fn add_rule(&self, url: &str, text: &str) -> Result<Rule, RuleFailure> {
        let site = site_key(&origin_of(url.trim()).ok_or(RuleError::BadSite)?);
        let rule = Rule::new(&site, text, Author::User, (self.clock)())?;
        self.change_rules(&site, |book| book.add(rule.clone())).await??;
        Ok(rule)
    }

    pub async fn edit_rule(&self, id: &str, text: &str) -> Result<Rule, RuleFailure> {
        let site = self.site_of_rule(id).await?.ok_or(RuleError::Unknown)?;
        Ok(self.change_rules(&site, |book| book.edit(id, text)).await??)
    }

    /// Answers whether there was such a rule.
    pub async fn delete_rule(&self, id: &str) -> Result<bool, StoreError> {
        let Some(site) = self.site_of_rule(id).await? else { return Ok(false) };
        self.change_rules(&site, |book| book.rules.extract_if(.., |rule| rule.id == id).count() > 0).await
    }

    /// Puts a model's rules on trial, and answers with those that were fit for it.
    pub async fn try_rules(&self, site: &str, texts: &[String], trial: &Trial) -> Result<Vec<String>, StoreError> {
        let (site, now) = (site_key(site), (self.clock)());
        let rules = texts.iter().filter_map(|text| Rule::new(&site, text, Author::Model, now).ok());
        let rules: Vec<Rule> = rules.map(|rule| Rule { trial: Some(trial.clone()), ..rule }).collect();
        self.change_rules(&site, |book| {
            rules.iter().filter_map(|rule| book.add(rule.clone()).ok().map(|()| rule.text.clone())).collect()
        })
        .await
    }

    /// Keeps or drops those of `tried` that are on trial.
    pub async fn settle_rules(&self, site: &str, tried: &[Rule], merit: Merit) -> Result<RuleHistory, StoreError> {
        self.change_rules(&site_key(site), |book| book.settle(tried, merit)).await
    }

    async fn site_of_rule(&self, id: &str) -> Result<Option<String>, StoreError> {
        Ok(self.rules().await?.into_iter().find(|rule| rule.id == id).map(|rule| rule.site))
    }

    async fn change_rules<T>(&self, site: &str, change: impl Fn(&mut Rulebook) -> T) -> Result<T, StoreError> {
        transaction::update(&self.store, async |transaction| {
            let old = transaction.get::<Rulebook>(site).await?.unwrap_or_default();
            let mut book = self.without_lapsed(old.clone());
            let outcome = change(&mut book);
            let expiries: Option<Vec<u64>> = book.rules.iter().map(Rule::expires_at).collect();
            match book.rules[..] {
                _ if book == old => {}
                [] => transaction.delete::<Rulebook>(site),
                _ => transaction.put(site, &book, expiries.and_then(|times| times.into_iter().max())),
            }
            Ok(outcome)
        })
        .await
    }

    fn without_lapsed(&self, mut book: Rulebook) -> Rulebook {
        book.rules.retain(|rule| self.is_live(rule.expires_at()));
        book
    }
}
