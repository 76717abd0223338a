//! What covers a target, and the harmless ways to get it out of the way.

use super::{escape_is_harmless, indicators, risk_of_name};
use crate::page::{NodeRef, Observation, Position, Role, Words, has_price, label_key, quote, words_of};
use crate::task::Consent;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockerKind {
    Consent,
    Modal,
    Spinner,
    Toast,
    Dropdown,
    Bar,
}

#[derive(Clone, Copy, Debug)]
pub struct Blocker<'a> {
    pub kind: BlockerKind,
    /// The part with the words and the buttons.
    pub content: NodeRef<'a>,
    /// The part that lies over the target.
    cover: NodeRef<'a>,
    target: Option<NodeRef<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit<'a> {
    Click(NodeRef<'a>),
    /// A click on something inert beside it: the sheet behind a dialog, or a heading.
    Backdrop(NodeRef<'a>),
    Escape,
    /// Takes the focus and the pointer away, which closes suggestions and hover menus.
    Leave,
}

impl<'a> Blocker<'a> {
    /// `hit` is what a click on `target` would meet. An inert page gives no such node, or only an ancestor.
    pub fn over(page: &'a Observation, target: NodeRef<'a>, hit: Option<NodeRef<'a>>) -> Option<Self> {
        let Some(hit) = hit.filter(|hit| !hit.contains(target)) else {
            let cover = floating_content(page, Some(target)).or_else(|| hit.filter(|hit| hit.size() < 200))?;
            return Some(Self::classify(cover, cover, Some(target)));
        };
        let apart = hit.lineage().take_while(|node| !node.contains(target));
        let cover = apart
            .clone()
            .filter(|node| node.floats() || node.style.position == Position::Sticky)
            .last()
            .or(apart.last())?;
        let is_bare = cover.text().is_empty() && !cover.subtree().any(|node| node.is_control() || node.tag == "iframe");
        let beside = || {
            let siblings = cover
                .parent()?
                .children()
                .filter(|node| node.index.abs_diff(cover.index) <= node.size().max(cover.size()) + 2);
            siblings
                .filter(|node| {
                    node.floats() && node.is_on_screen() && !node.text().is_empty() && !node.contains(target)
                })
                .last()
        };
        let is_spinner = indicators(page).any(|(sign, _)| cover.contains(sign));
        let content = (is_bare && !is_spinner).then(|| floating_content(page, Some(target)).or_else(beside)).flatten();
        Some(Self::classify(content.unwrap_or(cover), cover, Some(target)))
    }

    /// A consent banner or promotion, for which a page may be holding its content back.
    pub fn soliciting(page: &'a Observation) -> Option<Self> {
        let layer = page.fixed_layers().into_iter().rfind(|layer| layer.is_solicitation())?;
        let is_wall = layer.fills_viewport() || layer.subtree().any(|node| node.role() == Role::Dialog);
        Some(Self::classify(layer, layer, None)).filter(|blocker| blocker.kind == BlockerKind::Consent || is_wall)
    }

    fn classify(content: NodeRef<'a>, cover: NodeRef<'a>, target: Option<NodeRef<'a>>) -> Self {
        let has = |wanted: &[Role]| content.subtree().any(|node| node.is_visible() && wanted.contains(&node.role()));
        let names: Vec<String> = buttons(content).map(name_of).collect();
        let asks = buttons(content).map(meaning_of).any(|meaning| is_consent_choice(&meaning));
        let is_veil = cover.subtree().any(|node| node.is_visible() && node.fills_viewport());
        let is_waiting = || indicators(content.page).any(|(sign, _)| content.contains(sign));
        // A wide field has a wide list.
        let spans_window =
            content.rect.width >= 0.8 * content.page.root().rect.width && content.style.position != Position::Absolute;
        let kind = match () {
            () if content.talks_of_cookies() && asks => BlockerKind::Consent,
            () if is_waiting() && content.text().len() < 120 && (is_veil || names.is_empty()) => BlockerKind::Spinner,
            () if has(&[Role::Dialog]) => BlockerKind::Modal,
            () if has(&[Role::Menu, Role::Listbox, Role::Option, Role::Tooltip]) => BlockerKind::Dropdown,
            () if is_veil && (!content.text().is_empty() || content.subtree().any(|node| node.tag == "iframe")) => {
                BlockerKind::Modal
            }
            () if is_veil
                || (content.text().is_empty()
                    && names.is_empty()
                    && !content.subtree().any(|node| node.tag == "iframe")) =>
            {
                BlockerKind::Spinner
            }
            () if has(&[Role::Status, Role::Alert]) => BlockerKind::Toast,
            () if content.style.position == Position::Sticky || spans_window => BlockerKind::Bar,
            () if content.style.position == Position::Fixed && !content.is_solicitation() => BlockerKind::Toast,
            () => BlockerKind::Dropdown,
        };
        Self { kind, content, cover, target }
    }

    /// Its words are in a frame that has not been read.
    pub fn has_unread_frame(&self) -> bool {
        self.content.has_unread_frame()
    }

    pub fn describe(&self) -> String {
        let kind = match self.kind {
            BlockerKind::Consent => "consent banner",
            BlockerKind::Modal => "dialog",
            BlockerKind::Spinner if indicators(self.content.page).any(|(sign, _)| self.content.contains(sign)) => {
                "loading screen"
            }
            BlockerKind::Spinner => "blank cover",
            BlockerKind::Toast => "notice",
            BlockerKind::Dropdown => "pop-up",
            BlockerKind::Bar => "bar",
        };
        // What an unlisted origin says goes no further than this guard.
        let heading = self.content.subtree().find(|node| node.role() == Role::Heading && !node.text().is_empty());
        match heading
            .or_else(|| self.content.texts().find(|text| text.text().len() > 3))
            .filter(|title| !title.is_foreign())
        {
            Some(title) => format!("the {kind} {}", quote(title.text())),
            None => format!("a {kind}"),
        }
    }

    /// The ways out, best first. None of them agrees to anything that the task has not.
    pub fn exits(&self, consent: Consent) -> Vec<Exit<'a>> {
        let named = |test: &dyn Fn(&str) -> bool| -> Vec<Exit<'a>> {
            let name = if self.kind == BlockerKind::Consent { meaning_of } else { name_of };
            let mut found: Vec<_> = buttons(self.content).filter(|button| test(&name(*button))).collect();
            found.sort_by_key(|button| (leaves_page(*button), !button.is_control()));
            found.into_iter().take(2).map(Exit::Click).collect()
        };
        let closers = || self.closers().into_iter().map(Exit::Click).collect::<Vec<_>>();
        let escape = || match self.layer_of_target() {
            Some(layer) if self.kind != BlockerKind::Modal || layer.role() != Role::Dialog => vec![],
            _ if self.kind == BlockerKind::Modal || escape_is_harmless(self.content.page, None) => vec![Exit::Escape],
            _ => vec![],
        };
        let backdrop = || self.backdrop().map(Exit::Backdrop).into_iter().collect::<Vec<_>>();
        match self.kind {
            BlockerKind::Consent if consent == Consent::Accept => {
                let accepts = |name: &str| Words::Accept.occur_in(name) && !refuses_cookies(name) && !costs(name);
                [named(&|name| accepts(name) && Words::Everything.occur_in(name)), named(&accepts), closers(), escape()]
                    .concat()
            }
            BlockerKind::Consent => {
                let agrees = |sentence: &str| {
                    (Words::Terms.occur_in(sentence) || Words::Accept.occur_in(sentence))
                        && !Words::Reject.occur_in(sentence)
                };
                let may_close = !self
                    .content
                    .folded()
                    .split(". ")
                    .any(|sentence| Words::ClosingAccepts.occur_in(sentence) && agrees(sentence));
                let opens_settings = |name: &str| {
                    Words::Settings.occur_in(name)
                        && !Words::Accept.occur_in(name)
                        && !Words::SaveChoices.occur_in(name)
                };
                let settings = named(&opens_settings)
                    .into_iter()
                    .filter(|exit| !matches!(exit, Exit::Click(link) if leaves_page(*link)));
                let leave =
                    if may_close { [closers(), settings.collect(), escape()].concat() } else { settings.collect() };
                [named(&refuses_cookies), self.own_choice(), leave].concat()
            }
            BlockerKind::Modal => [closers(), named(&declines), escape(), self.acknowledgement(), backdrop()].concat(),
            BlockerKind::Dropdown if self.content.subtree().any(|node| node.role().is_option()) => {
                [escape(), vec![Exit::Leave], backdrop(), self.opener(), self.outside(), self.own_escape()].concat()
            }
            BlockerKind::Dropdown => [
                closers(),
                named(&declines),
                escape(),
                vec![Exit::Leave],
                self.acknowledgement(),
                backdrop(),
                self.opener(),
                self.outside(),
            ]
            .concat(),
            BlockerKind::Toast | BlockerKind::Bar => {
                let turns_down = |name: &str| Words::Refusal.begin(name) && declines(name);
                [closers(), named(&turns_down), vec![Exit::Leave], self.acknowledgement()].concat()
            }
            BlockerKind::Spinner => vec![],
        }
    }

    /// A tick box that floats over its own drawing is no pop-up.
    fn layer_of_target(&self) -> Option<NodeRef<'a>> {
        self.target?.layer().filter(|layer| Some(*layer) != self.target)
    }

    fn closers(&self) -> Vec<NodeRef<'a>> {
        let is_small = |node: &NodeRef| node.bounds().width <= 64.0 && node.bounds().height <= 64.0;
        let says_close = |name: &str| {
            let is_plain = risk_of_name(name).is_none() || Words::Offer.occur_in(name);
            Words::Close.begin(name) && is_plain && !Words::Accept.occur_in(name) && !has_price(name)
        };
        let looks_like_close = |node: &NodeRef| {
            let is_wordless = node.text().chars().count() <= 1 && node.accessible_name().chars().count() <= 1;
            is_small(node)
                && is_wordless
                && (Words::Close.occur_in(&node.clues()) || Words::CloseIcon.occur_in(&node.clues()))
        };
        // A chip's or a row's own cross removes it, so a closer is near the top of its box or at the end of a bar.
        let words = self
            .content
            .texts()
            .map(NodeRef::bounds)
            .reduce(|all, one| all.union(one))
            .unwrap_or(self.content.bounds());
        let is_at_corner = |node: &NodeRef| {
            node.bounds().y < words.y + 48.0
                && !node
                    .ancestors()
                    .take_while(|up| *up != self.content)
                    .any(|up| matches!(up.role(), Role::Row | Role::Option | Role::Combobox))
        };
        let crosses = self.content.texts().filter(|text| Words::CloseIcon.include(text.folded())).map(NodeRef::phrase);
        let icons =
            self.content.subtree().filter(|node| node.is_visible() && (node.invites_click() || node.tag == "svg"));
        let mut found: Vec<_> = buttons(self.content).filter(|button| says_close(&name_of(*button))).collect();
        found.extend(crosses.chain(icons.filter(looks_like_close)).filter(is_at_corner).filter(|node| {
            node.control().is_none_or(|control| {
                risk_of_name(&control.accessible_name()).is_none() && !Words::Accept.occur_in(&name_of(control))
            })
        }));
        let is_nameless_icon = |node: &NodeRef| {
            is_small(node) && node.names().is_empty() && node.nicknames().is_empty() && !leaves_page(*node)
        };
        let mut cornered = buttons(self.content)
            .filter(is_nameless_icon)
            .filter(|node| is_at_corner(node) && node.bounds().x > words.centre().x);
        found.extend(cornered.next().filter(|_| found.is_empty() && cornered.next().is_none()));
        found.truncate(1);
        found
    }

    /// On a page of cookie choices: untick the optional ones, then save.
    fn own_choice(&self) -> Vec<Exit<'a>> {
        let toggles = self
            .content
            .subtree()
            .filter(|node| matches!(node.role(), Role::Checkbox | Role::Switch) && node.is_usable_field());
        let is_optional =
            |toggle: &NodeRef| !toggle.is_disabled() && !Words::Necessary.occur_in(&label_key(&toggle.display_name()));
        let saves = |button: &NodeRef| {
            let name = name_of(*button);
            Words::SaveChoices.occur_in(&name) && !Words::Everything.occur_in(&name)
        };
        let Some(save) = buttons(self.content).find(saves).filter(|_| toggles.clone().next().is_some()) else {
            return vec![];
        };
        vec![Exit::Click(toggles.filter(is_optional).find(|toggle| toggle.is_ticked()).unwrap_or(save))]
    }

    /// The "Got it" of a notice that offers no choice and asks for nothing.
    fn acknowledgement(&self) -> Vec<Exit<'a>> {
        let words = self.content.folded();
        let is_question =
            words.contains('?') || has_price(words) || Words::Terms.occur_in(words) || self.content.is_solicitation();
        let has_field = self.content.subtree().any(NodeRef::is_usable_field);
        let mut choices =
            buttons(self.content).filter(|button| !Words::Previous.include(&name_of(*button)) && !leaves_page(*button));
        let only =
            choices.next().filter(|only| choices.next().is_none() && Words::Acknowledge.include(&name_of(*only)));
        only.filter(|_| !is_question && !has_field).map(Exit::Click).into_iter().collect()
    }

    fn backdrop(&self) -> Option<NodeRef<'a>> {
        let is_sheet = |node: &NodeRef| {
            node.is_visible() && node.fills_viewport() && node.control().is_none() && node.tag != "iframe"
        };
        self.cover.subtree().find(is_sheet).filter(|sheet| !sheet.style.pointer_cursor || sheet.size() == 1)
    }

    fn opener(&self) -> Vec<Exit<'a>> {
        let is_opener = |node: &NodeRef| {
            let is_linked =
                node.references("aria-controls").any(|list| self.content.contains(list) || list.contains(self.content));
            let is_beside = node.has_popup() && node.bounds().distance(self.content.bounds()) < 24.0;
            node.is("aria-expanded", "true") && (is_linked || is_beside) && !self.content.contains(*node)
        };
        self.content.page.nodes().find(is_opener).map(Exit::Click).into_iter().collect()
    }

    /// Most pop-ups close on a click anywhere else, and a plain heading is the safest place for one.
    fn outside(&self) -> Vec<Exit<'a>> {
        let is_plain = |node: &NodeRef| {
            let is_inert =
                !node.style.pointer_cursor && !node.lineage().chain(node.subtree()).any(NodeRef::invites_click);
            let is_clear = !node.bounds().overlaps(self.content.bounds()) && !node.lineage().any(NodeRef::is_record);
            node.role() == Role::Heading
                && node.is_on_screen()
                && is_inert
                && is_clear
                && node.layer() == self.layer_of_target()
        };
        self.content.page.nodes().find(is_plain).map(Exit::Backdrop).into_iter().collect()
    }

    /// A list that has the focus takes Escape for itself, even inside a dialog.
    fn own_escape(&self) -> Vec<Exit<'a>> {
        let has_focus = self.content.page.focus().is_some_and(|focus| self.content.contains(focus));
        has_focus.then_some(Exit::Escape).into_iter().collect()
    }
}

/// The topmost dialog, open list or consent banner that does not hold the target.
fn floating_content<'a>(page: &'a Observation, target: Option<NodeRef<'a>>) -> Option<NodeRef<'a>> {
    let apart = page.nodes().filter(|node| node.is_on_screen() && !target.is_some_and(|target| node.contains(target)));
    let last = |test: &dyn Fn(&NodeRef) -> bool| apart.clone().rfind(|node| test(node));
    last(&|node| node.modal)
        .or_else(|| {
            last(&|node| {
                matches!(node.role(), Role::Menu | Role::Listbox)
                    && node.lineage().take(4).any(NodeRef::floats)
                    && node.size() > 1
            })
        })
        .or_else(|| last(&|node| node.role() == Role::Dialog))
        .or_else(|| last(&|node| node.style.position == Position::Fixed && node.is_solicitation()))
}

/// The enabled things to press in an overlay, leaving out its tick boxes, tabs and folding headings.
fn buttons(content: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    content.subtree().filter(move |node| {
        let is_button =
            matches!(node.role(), Role::Button | Role::Link) && !node.has("aria-expanded") && node.tag != "summary";
        let is_lone = || node.control().is_none() && node.tag != "label" && !node.subtree().any(NodeRef::is_control);
        let is_makeshift =
            || *node != content && (node.invites_click() || node.tag == "a") && node.text().len() < 80 && is_lone();
        node.is_visible()
            && (is_button
                || is_makeshift()
                || (node.role() == Role::Button && node.is("aria-expanded", "false") && node.has_popup()))
            && !node.is_disabled()
    })
}

fn name_of(button: NodeRef) -> String {
    let worded = Some(button.text()).filter(|text| text.chars().count() > 1).map(String::from);
    label_key(&worded.unwrap_or_else(|| button.accessible_name()))
}

fn is_consent_choice(name: &str) -> bool {
    [Words::Accept, Words::Reject, Words::SaveChoices].iter().any(|words| words.occur_in(name))
}

/// A consent button's name; or, in a language that has no word list, what its markup calls it, which is mostly English.
fn meaning_of(button: NodeRef) -> String {
    let name = name_of(button);
    let is_identifier = |key: &str| matches!(key, "id" | "class" | "name" | "value") || key.starts_with("data-");
    let marks = button.attributes.iter().filter(|(key, _)| is_identifier(key));
    let marks = marks.map(|(key, value)| words_of(&format!("{key} {value}")));
    let says =
        |words: Words| marks.clone().any(|mark| mark.split(' ').any(|word| word != "consent" && words.include(word)));
    match (says(Words::Reject), says(Words::Accept)) {
        _ if is_consent_choice(&name)
            || costs(&name)
            || Words::Close.begin(&name)
            || Words::Settings.occur_in(&name) =>
        {
            name
        }
        (true, false) => "reject".into(),
        (false, true) => "accept".into(),
        _ => name,
    }
}

fn leaves_page(node: NodeRef) -> bool {
    node.attribute("href")
        .is_some_and(|href| !href.is_empty() && !href.starts_with('#') && !href.starts_with("javascript:"))
}

fn costs(name: &str) -> bool {
    has_price(name) || Words::Pay.occur_in(name)
}

fn refuses_cookies(name: &str) -> bool {
    let accepts_all = Words::Accept.begin(name) && Words::Everything.occur_in(name);
    (Words::Reject.occur_in(name) || Words::Decline.include(name) && name.len() < 5)
        && !accepts_all
        && !costs(name)
        && !Words::Necessary.include(name)
}

fn declines(name: &str) -> bool {
    let is_pitch = has_price(name) || Words::Perk.occur_in(name) || name.contains(" miss ") || name.contains(" wait");
    Words::Decline.include(name) || (Words::Refusal.begin(name) && !is_pitch)
}
