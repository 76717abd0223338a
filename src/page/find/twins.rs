//! Matches that do the same thing, so that any of them will do.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::page::{NodeRef, Role, label_key};

/// The one to follow, if all are links to one address. A link's data may give it another meaning, so it is a plain
/// one, unless all have the same.
pub(super) fn link_for_all<'a>(nodes: &[NodeRef<'a>]) -> Option<NodeRef<'a>> {
    let base = Url::parse(&nodes.get(1)?.page.url).ok()?;
    let describe = |node: &NodeRef<'a>| {
        let link = node.control().filter(|control| control.role() == Role::Link && !control.has("onclick"))?;
        // A fragment may be only a hook for a script, unless it spells what the link says.
        let spells = |href: &str| {
            label_key(&percent_decode_str(&href[1..]).decode_utf8_lossy()) == label_key(link.text())
                && link.text().contains(' ')
        };
        let href =
            link.attribute("href").filter(|href| !href.is_empty() && (!href.starts_with('#') || spells(href)))?;
        let address = base.join(href).ok().filter(|url| url.scheme() != "javascript")?;
        let data: Vec<_> = link.facts().attributes.iter().filter(|(name, _)| name.starts_with("data-")).collect();
        Some(((link.id.frame, address), data))
    };
    let links = nodes.iter().map(describe).collect::<Option<Vec<_>>>()?;
    let are_alike = links.iter().all(|(_, data)| *data == links[0].1);
    let index = links.iter().position(|(_, data)| are_alike || data.is_empty())?;
    links.iter().all(|(address, _)| *address == links[0].0).then_some(nodes[index])
}

/// Whether they are one form's or one bar's control, given once above its table and once below.
pub fn frame_one_table(above: NodeRef, below: NodeRef) -> bool {
    let kind = |node: NodeRef| {
        let options: Vec<_> = node.choices.iter().map(|choice| choice.value.clone()).collect();
        (
            node.role(),
            node.form().map(|form| form.index),
            node.heading(),
            options,
            node.attribute("formaction").map(String::from),
        )
    };
    let is_of_form = |node: NodeRef| {
        let is_listed =
            node.ancestors().any(|up| up.is_record() && up.is_listed() && !up.contains(above.common_ancestor(below)));
        let bar = |node: NodeRef| node.parent().map(|bar| bar.text().to_string()).filter(|words| words != node.text());
        let is_bar_repeated = node.role() == Role::Button && bar(above).is_some() && bar(above) == bar(below);
        (((node.submits_form() || node.tag == "select") && node.form().is_some()) || is_bar_repeated) && !is_listed
    };
    let mut between = above.page.nodes_in(above.index..below.index);
    is_of_form(above)
        && is_of_form(below)
        && kind(above) == kind(below)
        && between.any(|node| node.role() == Role::Table && !node.contains(below))
}
