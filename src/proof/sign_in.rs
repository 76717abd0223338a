//! Signing in: a write that vouches for nothing, and a page that a refused write is sent to.

use crate::page::{NodeRef, Observation, Role, Words, fold, words_of};

/// A user, a password and "Remember me", and perhaps an organisation.
const MOST_FIELDS: usize = 4;

pub fn is_sign_in_address(address: &str) -> bool {
    Words::SignIn.occur_in(&words_of(address.split(['?', '#']).next().unwrap_or_default()))
}

/// The form that a control is in, or else as much around it as has a field.
fn form_of(control: NodeRef) -> NodeRef {
    let has_field = |up: &NodeRef| up.subtree().any(|node| node != control && node.is_usable_field());
    control.form().or_else(|| control.ancestors().find(has_field)).unwrap_or(control)
}

fn passwords(form: NodeRef) -> usize {
    form.subtree().filter(|node| node.is_input(&["password"]) && node.is_usable_field()).count()
}

fn is_small(form: NodeRef) -> bool {
    form.subtree().filter(|node| node.is_usable_field()).nth(MOST_FIELDS).is_none()
}

/// Whether pressing this button, or Enter in this field, signs in.
pub fn signs_in(control: NodeRef) -> bool {
    let (form, page) = (form_of(control), control.page);
    let name = if control.role().is_field() { String::new() } else { fold(&control.display_name()) };
    let says_so = |text: &str| Words::SignIn.occur_in(&fold(text));
    // Many such forms say so in their heading or address, and "Continue" on their button.
    let is_in_such_form = || {
        let is_title = |node: &NodeRef| matches!(node.role(), Role::Heading | Role::Button);
        let is_named = control.heading().is_some_and(|heading| says_so(&heading))
            || form.subtree().filter(is_title).any(|title| says_so(&title.display_name()))
            || is_sign_in_address(&page.url);
        let is_default = control.role().is_field() || control.submits_form() || control.form().is_none();
        is_named && is_default && passwords(form) == 1 && !Words::are_risky(&name.replace("submit", ""))
    };
    is_small(form) && passwords(form) <= 1 && (Words::SignIn.begin(&name) || is_in_such_form())
}

pub fn signs_out(control: NodeRef) -> bool {
    Words::SignOut.occur_in(&fold(&control.display_name()))
}

pub fn asks_to_sign_in(page: &Observation) -> bool {
    let mut passwords = page.notable_nodes().filter(|node| node.is_input(&["password"]) && node.is_usable_field());
    passwords.any(signs_in)
}
