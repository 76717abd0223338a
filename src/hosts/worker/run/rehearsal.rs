//! A dry run's writes are blocked by the browser's own rules, which hold with no debugger and no worker.

use serde_json::{Value, json};

use crate::hosts::worker::chrome::cdp::Target;
use crate::hosts::worker::chrome::{self, tab_id, text};
use crate::hosts::worker::session;
use crate::run::Stance;

const OWN_TABS: u32 = 1;
/// What the task's sites send from a new tab or a service worker.
const ELSEWHERE: u32 = 2;
/// GraphQL reads by POST, so its requests are left to the debugger's pause while that is there to sort them.
const GRAPHQL: u32 = 3;
const LEAVING_MS: u32 = 100;
const MOST_LOOKS: u32 = 30;

/// A field may save itself over a socket, whose frames no rule can block.
const MUTE_SOCKETS: &str = "WebSocket.prototype.send = Object.assign(() => {}, { real: WebSocket.prototype.send.real ?? WebSocket.prototype.send })";
const UNMUTE_SOCKETS: &str = "WebSocket.prototype.send = WebSocket.prototype.send.real ?? WebSocket.prototype.send";

fn rule(id: u32, action: &str, mut condition: Value) -> Value {
    condition["requestMethods"] = json!(["post", "put", "patch", "delete", "other"]);
    condition["resourceTypes"] = json!(["main_frame", "sub_frame", "xmlhttprequest", "ping", "other"]);
    json!({ "id": id, "priority": id, "action": { "type": action }, "condition": condition })
}

async fn set_rules(rules: Vec<Value>) -> Result<(), String> {
    let change = json!({ "removeRuleIds": [OWN_TABS, ELSEWHERE, GRAPHQL], "addRules": rules });
    chrome::call("declarativeNetRequest.updateSessionRules", json!([change])).await.map(drop).map_err(String::from)
}

/// Makes the rules fit what the run is about to do. In any other run it does nothing.
pub async fn enforce() -> Result<(), String> {
    let state = session::live(|session| {
        let hosts = session
            .run
            .task()
            .origins
            .iter()
            .filter_map(|origin| Some(url::Url::parse(origin).ok()?.host_str()?.to_string()));
        let own = session.tabs.ids();
        Some((session.run.rehearsal()?, session.tabs.current, own, Vec::from_iter(hosts), session.tabs.is_attached()))
    });
    let Some((stance, tab, own, hosts, is_attached)) = state.flatten() else { return Ok(()) };
    let mut rules = Vec::new();
    if stance.withholds() {
        let all = chrome::call("tabs.query", json!([{}])).await?;
        let others: Vec<_> = all
            .as_array()
            .into_iter()
            .flatten()
            .map(|tab| tab_id(&tab["id"]))
            .filter(|tab| !own.contains(tab))
            .collect();
        rules.push(rule(OWN_TABS, "block", json!({ "tabIds": own })));
        rules.push(rule(ELSEWHERE, "block", json!({ "initiatorDomains": hosts, "excludedTabIds": others })));
    }
    if is_attached && matches!(stance, Stance::Browsing | Stance::Typing) {
        rules.push(rule(GRAPHQL, "allow", json!({ "tabIds": [tab], "regexFilter": "graphql|/gql" })));
    }
    set_rules(rules).await.map_err(|cause| format!("a dry run's writes could not be blocked: {cause}"))?;
    if let (true, Stance::Typing | Stance::SigningIn) = (is_attached, stance) {
        let expression = if stance == Stance::Typing { MUTE_SOCKETS } else { UNMUTE_SOCKETS };
        Target::tab(tab).send("Runtime.evaluate", json!({ "expression": expression })).await?;
    }
    Ok(())
}

/// A page may try its write again, so the rules stay for each tab until it has left that page.
pub async fn conclude(mut tabs: Vec<i32>) {
    tabs.iter().for_each(|tab| chrome::tell("tabs.update", json!([tab, { "url": "about:blank" }])));
    for _ in 0..MOST_LOOKS {
        chrome::sleep(LEAVING_MS).await;
        let all = chrome::call("tabs.query", json!([{}])).await.unwrap_or_default();
        // The address of an empty tab is not told.
        tabs.retain(|tab| {
            all.as_array()
                .into_iter()
                .flatten()
                .any(|it| tab_id(&it["id"]) == *tab && text(&it["url"]).starts_with("http"))
        });
        if tabs.is_empty() {
            break;
        }
    }
    if session::live(|session| session.run.rehearsal()).flatten().is_none() {
        let staying = (!tabs.is_empty()).then(|| rule(OWN_TABS, "block", json!({ "tabIds": tabs })));
        let _ = set_rules(staying.into_iter().collect()).await;
    }
}
